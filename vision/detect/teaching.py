"""What the table remembers of one deck after being shown its cards."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import AfterValidator, Field

from vision.classifiers import EPSILON, assign
from vision.detect.cards import POSSIBLE, DetectedCard
from vision.detect.network_spec import FEATURES
from vision.detect.patches import Patch
from vision.detect.portraits import Portrait, colourfulness, difference, portrait
from vision.documents import Document, read_document, write_document
from vision.names import JOKERS, PACK, require_card
from vision.pixels import Floats, Picture

FAMILIAR = (0.8, 0.93)
"""The likenesses to a taught index at which the lesson begins to count, and wholly counts."""
SHARPNESS = 60
"""How strongly the most alike taught index is preferred to the next."""
SAME_CORNER = FAMILIAR[1]

Name = Annotated[str, AfterValidator(require_card)]
Features = Annotated[tuple[float, ...], Field(min_length=FEATURES, max_length=FEATURES)]


class TeachingError(ValueError):
    """A lesson's picture shows the wrong number of cards, or a joker that is covered."""

    def __init__(self, reason: Literal["count", "covered"], seen: int, wanted: int) -> None:
        self.reason, self.seen, self.wanted = reason, seen, wanted
        advice = {"count": f"expected {wanted} cards but saw {seen}"}
        super().__init__(advice.get(reason, "lay the cards apart, so that each shows whole"))


class TaughtJoker(Document):
    """What is kept of a joker that was taught."""

    retired_keys = ("across", "down")

    picture: Portrait


class TaughtDeck(Document):
    """What was taught of one deck, as `taught-deck.json` holds it."""

    version: Literal[1] = 1
    reader: str = ""
    """The checksum of the reader network whose features these are."""
    four_corners: bool | None = None
    """Whether a card has four indices and not two, or None if that is not known."""
    features: dict[Name, Features] = Field(default_factory=dict)
    """The reader's mean embedding of each taught card's indices."""
    jokers: dict[Name, TaughtJoker] = Field(default_factory=dict)
    same_corner: bool = False
    """Whether the jokers' corners were read alike when they were taught."""

    @staticmethod
    def load(path: Path) -> "TaughtDeck":
        return read_document(TaughtDeck, path)

    def save(self, path: Path) -> None:
        write_document(self, path)

    def for_reader(self, reader: str) -> "TaughtDeck":
        """Return the deck for that reader network. Another reader's features are dropped."""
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

    @property
    def jokers_share_a_corner(self) -> bool:
        """Whether both jokers were taught, and their corners cannot tell them apart."""
        if set(self.jokers) != set(JOKERS):
            return False
        likeness = float(self._examples[-1] @ self._examples[-2])
        return self.same_corner or likeness > SAME_CORNER

    def correct_patch(self, patch: Patch) -> Patch:
        """Return an index with its chances moved towards the taught card that it resembles."""
        if patch.is_face or not self.features:
            return patch
        likeness = self._examples @ patch.embedding
        trust = float(np.interp(likeness.max(), FAMILIAR, (0, 1 - EPSILON)))
        taught = np.exp(SHARPNESS * (likeness - likeness.max()))
        return replace(patch, odds=(1 - trust) * patch.odds + trust * taught / taught.sum())

    def name_joker(self, picture: Picture, card: DetectedCard) -> DetectedCard:
        """Return a joker named by its taught corner or picture. Other cards are unchanged."""
        if card.name not in JOKERS or set(self.jokers) != set(JOKERS):
            return card
        if card.indices and not self.jokers_share_a_corner:
            big, little = card.indices[0].odds[-2:]
            return card.as_joker(big / (big + little))
        if not card.face:
            return card.as_joker(0.5)
        figure = portrait(picture, card)
        big, little = (difference(figure, self.jokers[name].picture) ** 8 for name in JOKERS)
        return card.as_joker(little / (big + little) if big + little else 0.5)


def learn(
    deck: TaughtDeck, picture: Picture, seen: Sequence[DetectedCard], cards: Sequence[str]
) -> TaughtDeck:
    """Return `deck` with a lesson added, or raise `TeachingError`.

    `seen` are the cards that were found in the picture, and `cards` their true names in any order.
    """
    names = [require_card(card) for card in cards]
    if len(seen) != len(names) or not names:
        raise TeachingError("count", len(seen), len(names))
    features, jokers = dict(deck.features), dict(deck.jokers)
    same_corner = deck.same_corner
    for name, card in _assigned(picture, seen, names):
        if card.indices:
            same_corner |= name in JOKERS and card.indices[0].name != name
            mean = np.mean([index.embedding for index in card.indices], axis=0, dtype=float)
            features[name] = tuple((mean / np.linalg.norm(mean)).round(4))
        if name in JOKERS:
            if not card.shows_both_ends:
                raise TeachingError("covered", len(seen), len(names))
            jokers[name] = TaughtJoker(picture=portrait(picture, card))
    # Many decks print their jokers' index twice and all the others' four times.
    whole = [len(c.indices) > 2 for c in seen if c.shows_both_ends and c.name not in JOKERS]
    return TaughtDeck(
        reader=deck.reader,
        four_corners=any(whole) if whole else deck.four_corners,
        features=features,
        jokers=jokers,
        same_corner=same_corner,
    )


def _assigned(
    picture: Picture, seen: Sequence[DetectedCard], names: list[str]
) -> list[tuple[str, DetectedCard]]:
    """Match the names to the cards that they suit best, using every name once."""
    odds = (card.patches[0].odds for card in seen)
    # However sure the reader is of a joker's letters, they must not outweigh its picture.
    least = np.where(np.isin(names, JOKERS), POSSIBLE**2, EPSILON**2)
    fit = np.log(np.array(list(odds))[:, [PACK.index(name) for name in names]] + least)
    for row, card in enumerate(seen):
        if card.name in JOKERS:
            # Where the letters are alike, the more colourful picture is 大王.
            fit[row] += np.equal(names, "BJ") * 10 * colourfulness(portrait(picture, card))
    return [(names[column], seen[row]) for row, column in assign(fit - fit.min() + 1)]
