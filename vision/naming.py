"""The odds on a card's name, as a table that has been watching the deck would give them."""

from collections import deque
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from vision import jokers
from vision.documents import Document, read_document, write_document
from vision.jokers import PortraitPicture
from vision.names import JOKERS, PACK
from vision.pixels import Picture
from vision.sightings import UNREAD, Sighting

TEMPER = 0.75
"""The reader is surer than it should be, so its odds are raised to this power."""
LOOKALIKE = {True: 0.004, False: 0.1}
"""The least odds on the other black suit or the other joker, for a sure card and an unsure one."""
LEAST_ODDS = 0.003
RULED, DEDUCED = 0.99, 0.96
"""The chance of a joker's name: where the rules gave it, and where the other joker implies it."""
BY_LETTERS = 0.8
"""The chance that the colour of the letters is what tells a deck's jokers apart."""
PLAINLY_BRIGHTER, COLOURLESS = 0.07, 0.02
"""Shares of coloured print: the lead that makes a figure 大王, and what counts as none."""
PICTURES_KEPT, CARDS_KEPT, RULINGS_KEPT = 6, 24, 16
_LOOKALIKES = {"S": "C", "C": "S", "B": "L", "L": "B"}

Odds = tuple[tuple[str, float], ...]


@dataclass(eq=False)
class _Figure:
    """A picture that has been seen on a joker, or on a card that could not be read."""

    pixels: Picture
    # What the colour of its corner says, if it has anything there.
    letters: str | None
    ruled: str | None = None


class _RuledFigure(Document):
    picture: PortraitPicture
    letters: Literal["BJ", "LJ"] | None
    name: Literal["BJ", "LJ"]


class RuledJokers(Document):
    """Jokers that the rules named otherwise than their looks did, of whatever decks."""

    version: Literal[1] = 1
    figures: tuple[_RuledFigure, ...] = ()

    @staticmethod
    def load(path: Path) -> "RuledJokers":
        return read_document(RuledJokers, path)

    def save(self, path: Path) -> None:
        write_document(self, path)


class Names:
    """Decks tell their jokers apart by the colour of the corner, of the figure, or by neither.

    So the figures are remembered. Each is named by the other, or by the rules of the game.
    """

    def __init__(self, earlier: RuledJokers | None = None) -> None:
        # These may be another deck's, so one says nothing until it has been seen again.
        self._ruled = deque(
            (_Figure(f.picture, f.letters, f.name) for f in (earlier or RuledJokers()).figures),
            maxlen=RULINGS_KEPT,
        )
        self._figures: deque[_Figure] = deque(maxlen=PICTURES_KEPT)
        # Recent cards: each one's number, its figure, and the name that it was likeliest to have.
        self._guessed: deque[tuple[int, _Figure, str | None]] = deque(maxlen=CARDS_KEPT)

    def odds(self, number: int, card: Sighting, portrait: Picture | None) -> Odds:
        """The names that a card may have with their chances, the likeliest first.

        `portrait` is the middle of a joker or an unread card, if all of it shows.
        """
        if portrait is None:
            return self._by_corner(card)
        figure = self._recognised(portrait, _letters(card))
        name = self._name(figure) if card.card != UNREAD or figure.ruled else None
        odds = _either(name, RULED if figure.ruled else DEDUCED) if name else self._by_corner(card)
        self._guessed.append((number, figure, odds[0][0] if odds else None))
        return odds

    def correct(self, number: int, name: str) -> bool:
        """The rules found this card to be that joker. Returns whether it had been misnamed.

        Agreeing with a guess proves nothing.
        """
        for each, figure, guess in self._guessed:
            if each == number and guess != name:
                figure.ruled = name
                self._ruled.extend([] if figure in self._ruled else [figure])
                return True
        return False

    @property
    def ruled(self) -> RuledJokers:
        """What to give the next evening's `Names`."""
        figures = [
            {"picture": f.pixels, "letters": f.letters, "name": f.ruled} for f in self._ruled
        ]
        return RuledJokers.model_validate({"figures": figures})

    def _recognised(self, portrait: Picture, letters: str | None) -> _Figure:
        lettered = (each for each in (*self._figures, *self._ruled) if each.letters == letters)
        like = (each for each in lettered if jokers.is_same_figure(each.pixels, portrait))
        figure = next(like, None) or _Figure(portrait, letters)
        if figure in self._figures:
            self._figures.remove(figure)
        self._figures.append(figure)
        return figure

    def _name(self, figure: _Figure) -> str | None:
        # A deck's two jokers both have a mark in the corner, or neither has.
        kin = (each for each in self._figures if bool(each.letters) == bool(figure.letters))
        others = (each for each in reversed(list(kin)) if each is not figure)
        if figure.ruled or not (other := next(others, None)):
            return figure.ruled
        if figure.letters and self._letters_differ:
            return figure.letters
        if other.ruled:
            return _other(other.ruled)
        own, its = (jokers.colourfulness(each.pixels) for each in (figure, other))
        # One figure under glare can pass for two, so only a colourless one is 小王 by comparison.
        plain = min(own, its) < COLOURLESS * (1 if figure.letters else 2)
        return JOKERS[own < its] if plain and abs(own - its) > PLAINLY_BRIGHTER else None

    def _by_corner(self, card: Sighting) -> Odds:
        if card.card == UNREAD:
            return ()
        letters = _letters(card)
        named = {self._name(figure) for figure in self._figures if figure.letters == letters}
        if letters and set(JOKERS) <= named:
            # Both jokers have such a corner, and this one's figure does not show.
            return _either(letters, 0.5)
        if letters and letters != card.card and not card.sure:
            # Black letters round a coloured figure are 小王 in some decks, and 大王 in others.
            return _either(letters, DEDUCED if self._letters_differ else BY_LETTERS)
        return _as_read(card)

    @property
    def _letters_differ(self) -> bool:
        return set(JOKERS) <= {figure.letters for figure in self._figures}


def _letters(card: Sighting) -> str | None:
    index = card.indices[0]
    return index.card if index.card in JOKERS and index.was_read else None


def _other(joker: str) -> str:
    return JOKERS[joker == JOKERS[0]]


def _either(joker: str, chance: float) -> Odds:
    return (joker, chance), (_other(joker), round(1 - chance, 2))


def _as_read(card: Sighting) -> Odds:
    pooled = np.prod([index.odds ** (TEMPER * index.presence) for index in card.indices], axis=0)
    odds: dict[str, float] = dict(zip(PACK, pooled.tolist(), strict=True))
    best, top = card.card, max(odds.values())
    lookalike = _LOOKALIKES.get(best[0], best[0]) + best[1]
    odds[lookalike] = min(top, max(odds[lookalike], top * LOOKALIKE[card.sure]))
    odds[best] = top * 1.01
    whole = sum(odds.values())
    likeliest = sorted(odds, key=lambda name: -odds[name])[:3]
    return tuple((n, round(odds[n] / whole, 4)) for n in likeliest if odds[n] > LEAST_ODDS * top)
