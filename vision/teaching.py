"""What the table remembers of one deck after being shown its cards."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, Field

from vision.documents import Document, read_document, write_document
from vision.indices import Index, Pyramid
from vision.jokers import Portrait, PortraitPicture, colourfulness, portrait
from vision.names import JOKERS, PACK, require_card
from vision.pixels import Floats
from vision.shapes import FEATURES
from vision.sightings import Sighting

FAMILIAR = (0.8, 0.93)
"""Likenesses to a taught index between which the lesson takes over from the reader."""
SHARPNESS = 60
SAME_CORNER = 0.93

Name = Annotated[str, AfterValidator(require_card)]
Features = Annotated[tuple[float, ...], Field(min_length=FEATURES, max_length=FEATURES)]


class TeachingError(ValueError):
    def __init__(self, reason: Literal["count", "covered"], seen: int, wanted: int) -> None:
        self.reason, self.seen, self.wanted = reason, seen, wanted
        advice = {"count": f"expected {wanted} cards but saw {seen}"}
        super().__init__(advice.get(reason, "lay the cards apart, so that each shows whole"))


class TaughtJoker(Document):
    picture: PortraitPicture
    across: float = Field(gt=0)
    down: float = Field(gt=0)


class TaughtDeck(Document):
    version: Literal[1] = 1
    reader: str = ""
    """Which reader's features these are; another's would mean nothing."""
    four_corners: bool | None = None
    features: dict[Name, Features] = Field(default_factory=dict)
    jokers: dict[Name, TaughtJoker] = Field(default_factory=dict)
    same_corner: bool = False
    """What the jokers' features said of their corners, where other models took them."""

    @staticmethod
    def load(path: Path) -> "TaughtDeck":
        return read_document(TaughtDeck, path)

    def save(self, path: Path) -> None:
        write_document(self, path)

    def for_reader(self, reader: str) -> "TaughtDeck":
        """What was taught to other models keeps all but its features, which mean nothing now."""
        if reader == self.reader:
            return self
        return TaughtDeck(
            reader=reader,
            four_corners=self.four_corners,
            jokers=self.jokers,
            same_corner=self.jokers_share_a_corner,
        )

    @cached_property
    def _examples(self) -> Floats:
        return np.array([self.features.get(card, (0,) * FEATURES) for card in PACK])

    def portraits(self) -> dict[str, Portrait]:
        return {
            name: Portrait(joker.picture, complex(joker.across, joker.down))
            for name, joker in self.jokers.items()
        }

    @property
    def jokers_share_a_corner(self) -> bool:
        if set(self.jokers) != set(JOKERS):
            return False
        taught = set(JOKERS) <= set(self.features)
        return (
            bool(self._examples[-1] @ self._examples[-2] > SAME_CORNER)
            if taught
            else self.same_corner
        )

    def recall(self, index: Index) -> Index:
        """The index as this deck's own cards say that it reads."""
        likeness = self._examples @ index.features
        trust = float(np.interp(likeness.max(), FAMILIAR, (0, 0.999)))
        taught = np.exp(SHARPNESS * (likeness - likeness.max()))
        odds = (1 - trust) * index.odds + trust * taught / taught.sum()
        if self.jokers_share_a_corner:
            odds[-2:] = odds[-2:].mean()
        return replace(index, odds=odds)


def learn(
    deck: TaughtDeck, pyramid: Pyramid, seen: Sequence[Sighting], cards: Sequence[str]
) -> TaughtDeck:
    """`deck` with these cards added, which lie in any order."""
    names = [require_card(card) for card in cards]
    if len(seen) != len(names) or not names:
        raise TeachingError("count", len(seen), len(names))
    features, portraits = dict(deck.features), dict(deck.jokers)
    for name, sighting in zip(_assigned(pyramid, seen, names), seen, strict=True):
        mean = np.mean([index.features for index in sighting.indices], axis=0, dtype=float)
        features[name] = tuple((mean / np.linalg.norm(mean)).round(4))
        if name in JOKERS:
            if not sighting.diagonal:
                raise TeachingError("covered", len(seen), len(names))
            picture, span = portrait(pyramid, sighting).pixels, sighting.span
            portraits[name] = TaughtJoker(picture=picture, across=span.real, down=span.imag)
    # Many decks print their jokers' index twice and all the others' four times.
    whole = [len(s.corners) > 2 for s in seen if s.diagonal and s.card not in JOKERS]
    four_corners = any(whole) if whole else deck.four_corners
    return TaughtDeck(
        reader=deck.reader,
        four_corners=four_corners,
        features=features,
        jokers=portraits,
        same_corner=deck.same_corner,
    )


def _assigned(pyramid: Pyramid, seen: Sequence[Sighting], names: list[str]) -> list[str]:
    """The names in the order that suits the sightings best, by swapping until no swap helps."""
    fit = np.array([np.log([i.odds + 1e-9 for i in s.indices]).mean(axis=0) for s in seen])
    for row, sighting in enumerate(seen):
        if sighting.card in JOKERS:
            # Where the letters are alike, the more colourful picture is 大王.
            colour = colourfulness(portrait(pyramid, sighting).pixels)
            fit[row, PACK.index("BJ")] += 10 * colour
    order, improved = [PACK.index(name) for name in names], True
    while improved:
        improved = False
        for a, b in combinations(range(len(order)), 2):
            if fit[a, order[b]] + fit[b, order[a]] > fit[a, order[a]] + fit[b, order[b]] + 1e-6:
                order[a], order[b], improved = order[b], order[a], True
    return [PACK[at] for at in order]
