"""Sorts a deck's jokers into two by their figures, and lets the rules say which is 大王."""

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
"""The chance of a joker's name: where the rules gave it, and where the other joker implies it."""
BY_LETTERS = 0.8
"""The chance that black letters round a coloured figure are 小王, until more has been seen."""
SAME_FIGURE, PLAINLY_BRIGHTER = 0.085, 0.07
"""The most that two portraits of one figure differ, and the lead in colour that makes 大王."""
FIGURES_KEPT, CARDS_KEPT = 6, 24


@dataclass(eq=False)
class _Figure:
    """A picture that has been seen on a joker."""

    pixels: Picture
    # What the colour of its corner says, if it has anything there.
    letters: str | None
    corrected_name: str | None = None


class _CorrectedFigure(Document):
    picture: Portrait
    letters: Literal["BJ", "LJ"] | None
    name: Literal["BJ", "LJ"]


class JokerCorrections(Document):
    """Jokers that the rules named otherwise than their looks did, of whatever decks."""

    version: Literal[1] = 1
    figures: tuple[_CorrectedFigure, ...] = ()

    @staticmethod
    def load(path: Path) -> "JokerCorrections":
        return read_document(JokerCorrections, path)

    def save(self, path: Path) -> None:
        write_document(self, path)


class JokerFigures:
    """Decks tell their jokers apart by the colour of the corner, of the figure, or by neither.

    So the figures are remembered. Each is named by the other, or by the rules of the game.
    """

    def __init__(self, earlier: JokerCorrections | None = None) -> None:
        # These may be another deck's, so one says nothing until it has been seen again.
        self._corrected = deque(
            (
                _Figure(f.picture, f.letters, f.name)
                for f in (earlier or JokerCorrections()).figures
            ),
            maxlen=CARDS_KEPT,
        )
        self._figures: deque[_Figure] = deque(maxlen=FIGURES_KEPT)
        # Recent jokers: each one's number, its figure, and the name that it was given.
        self._guessed: deque[tuple[int, _Figure, str]] = deque(maxlen=CARDS_KEPT)

    def name(self, number: int, card: DetectedCard, picture: Picture) -> DetectedCard:
        """Return a card of this picture, named by what is known of its figure if it is a joker."""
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

        Agreeing with a guess proves nothing.
        """
        for each, figure, guess in self._guessed:
            if each == number and guess != name and figure.letters in (*JOKERS, None):
                figure.corrected_name = name
                self._corrected.extend([] if figure in self._corrected else [figure])
                return True
        return False

    @property
    def corrections(self) -> JokerCorrections:
        """What to remember for the next evening."""
        figures = [
            {"picture": f.pixels, "letters": f.letters, "name": f.corrected_name}
            for f in self._corrected
        ]
        return JokerCorrections.model_validate({"figures": figures})

    def _recognised(self, portrait: Picture, letters: str | None) -> _Figure:
        lettered = (each for each in (*self._figures, *self._corrected) if each.letters == letters)
        like = (f for f in lettered if portraits.difference(f.pixels, portrait) < SAME_FIGURE)
        figure = next(like, None) or _Figure(portrait, letters)
        if figure in self._figures:
            self._figures.remove(figure)
        self._figures.append(figure)
        return figure

    def _name(self, figure: _Figure) -> str | None:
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
