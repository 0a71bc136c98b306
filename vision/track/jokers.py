"""Tells 大王 from 小王 by their figures, and learns from the rules when it had them wrong."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from vision.detect import portraits
from vision.detect.cards import DetectedCard
from vision.detect.portraits import Portrait
from vision.documents import Document, read_document, write_document
from vision.names import JOKERS
from vision.pixels import Picture

CORRECTED, DEDUCED = 0.99, 0.96
"""The chance of a joker's name if the rules gave it, and if the other joker implies it."""
BY_LETTERS = 0.8
"""The chance that a joker with black letters and a coloured figure is 小王, at first sight."""
SAME_FIGURE, PLAINLY_BRIGHTER = 0.085, 0.07
"""The most that two portraits of one figure differ, and the lead in colour that makes 大王."""
FIGURES_KEPT, CARDS_KEPT = 6, 24


@dataclass(eq=False)
class _Figure:
    """A picture that has been seen on a joker."""

    pixels: Picture
    letters: str | None
    """The name that the corner's colour gives, or None if no corner was read."""
    corrected_name: str | None = None
    """The name that the rules gave, if the guess was wrong."""


class _CorrectedFigure(Document):
    """A figure as `jokers.json` holds it."""

    picture: Portrait
    letters: Literal["BJ", "LJ"] | None
    name: Literal["BJ", "LJ"]


class JokerCorrections(Document):
    """The contents of `jokers.json`: figures, of any deck, that the rules showed to be misnamed."""

    version: Literal[1] = 1
    figures: tuple[_CorrectedFigure, ...] = ()

    @staticmethod
    def load(path: Path) -> "JokerCorrections":
        return read_document(JokerCorrections, path)

    def save(self, path: Path) -> None:
        write_document(self, path)


class JokerFigures:
    """Remembers the figures that were seen on jokers, and names jokers by them.

    A deck tells its jokers apart by the colour of the corner, by that of the figure, or by neither.
    So a figure is named by comparing it with the other joker's, or by the rules.
    """

    def __init__(self, earlier: JokerCorrections | None = None) -> None:
        # These may be of another deck, so a figure counts only once it has been seen again.
        self._corrected = deque(
            (
                _Figure(f.picture, f.letters, f.name)
                for f in (earlier or JokerCorrections()).figures
            ),
            maxlen=CARDS_KEPT,
        )
        self._figures: deque[_Figure] = deque(maxlen=FIGURES_KEPT)
        # The number, the figure and the guessed name of each recent joker.
        self._guessed: deque[tuple[int, _Figure, str]] = deque(maxlen=CARDS_KEPT)

    def name(self, number: int, card: DetectedCard, picture: Picture) -> DetectedCard:
        """Return a joker named by what is known of its figure. Other cards are unchanged.

        `number` is the number under which the card is reported, which `correct` takes.
        """
        if card.name not in JOKERS:
            return card
        letters = card.indices[0].name if card.indices else None
        if not card.face:
            named = {self._name(each) for each in self._figures if each.letters == letters}
            # Where both jokers have such a corner, only the figure could tell.
            return card.as_joker(0.5) if set(JOKERS) <= named else card
        figure = self._recognised(portraits.portrait(picture, card), letters)
        if name := self._name(figure):
            chance = CORRECTED if figure.corrected_name else DEDUCED
            card = card.as_joker(chance if name == "BJ" else 1 - chance)
        elif letters == "LJ" and card.name == "BJ":
            card = card.as_joker(1 - BY_LETTERS)
        self._guessed.append((number, figure, card.name))
        return card

    def correct(self, number: int, name: str) -> bool:
        """Note that the rules found this card to be that joker. Return whether it was misnamed.

        A name that agrees with the guess is not kept, since the rules may only have accepted it.
        """
        for each, figure, guess in self._guessed:
            if each == number and guess != name and figure.letters in (*JOKERS, None):
                figure.corrected_name = name
                self._corrected.extend([] if figure in self._corrected else [figure])
                return True
        return False

    @property
    def corrections(self) -> JokerCorrections:
        """The corrected figures, to be stored for the next evening."""
        figures = [
            {"picture": f.pixels, "letters": f.letters, "name": f.corrected_name}
            for f in self._corrected
        ]
        return JokerCorrections.model_validate({"figures": figures})

    def _recognised(self, portrait: Picture, letters: str | None) -> _Figure:
        """Return the known figure that this portrait shows, or a new one, and mark it as seen."""
        lettered = (each for each in (*self._figures, *self._corrected) if each.letters == letters)
        like = (f for f in lettered if portraits.difference(f.pixels, portrait) < SAME_FIGURE)
        figure = next(like, None) or _Figure(portrait, letters)
        if figure in self._figures:
            self._figures.remove(figure)
        self._figures.append(figure)
        return figure

    def _name(self, figure: _Figure) -> str | None:
        """Return a figure's name, or None if neither the rules nor the other joker tell it."""
        # A deck's two jokers both have a mark in the corner, or neither has.
        kin = (each for each in self._figures if bool(each.letters) == bool(figure.letters))
        others = (each for each in reversed(list(kin)) if each is not figure)
        if figure.corrected_name or not (other := next(others, None)):
            return figure.corrected_name
        if figure.letters and set(JOKERS) <= {each.letters for each in self._figures}:
            return figure.letters
        if other.corrected_name:
            return JOKERS[other.corrected_name == JOKERS[0]]
        own, its = (portraits.colourfulness(each.pixels) for each in (figure, other))
        # One figure under glare can pass for two, so the paler must have hardly any colour.
        plain = max(own, its) > PLAINLY_BRIGHTER + 2 * min(own, its)
        return JOKERS[own < its] if plain else None
