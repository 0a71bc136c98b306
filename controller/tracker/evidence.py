"""What sensors and players tell the tracker. The types are the same for pads and a camera.

Every `at` and `since` is a time in seconds.
"""

from collections.abc import Sequence, Set
from dataclasses import dataclass, replace

from controller.rules.cards import Card, Cards
from controller.rules.seats import SEATS, Seat

# What tells one physical card from its twin: a tag, or an identity in the camera's picture.
CardId = str
# A sensor that is silent for this long may have missed a play.
BLIND_SECONDS = 1.5
# The chance of being newly laid above which a card is likely to be so.
LIKELY = 0.5


@dataclass(frozen=True, slots=True)
class Guess:
    """A face that a card may have, with its chance."""

    card: Card
    chance: float = 1.0


@dataclass(frozen=True, slots=True)
class Sighting:
    """What a sensor makes of one physical card."""

    id: CardId
    # Its possible faces, the likeliest first. A card that is seen but unread has none.
    faces: tuple[Guess, ...]
    # The chance that it was just laid out like a play, and is not a phantom, part of a squared-up
    # stack, or an old card that has come to light.
    new: float = 1.0
    # The name of the tagged deck that it belongs to. A camera leaves this empty.
    deck: str = ""


@dataclass(frozen=True, slots=True)
class Laid:
    """Cards came to lie together. A card that was seen before has moved, or has come back."""

    at: float
    # When the sensor first noticed them.
    since: float
    cards: tuple[Sighting, ...]
    # The chance that each seat laid them.
    seats: tuple[float, ...]
    # Whether the room surely sees their faces. A pad cannot tell.
    face_up: bool = False

    @property
    def seat(self) -> Seat:
        """The seat that most likely laid the cards."""
        return max(SEATS, key=self.seats.__getitem__)


@dataclass(frozen=True, slots=True)
class Left:
    """Cards were lifted, swept away or turned over. A card that is only covered has not left."""

    at: float
    ids: tuple[CardId, ...]


@dataclass(frozen=True, slots=True)
class Glimpsed:
    """A card was read before a seat too seldom to count as laid. It may lie hidden in a play."""

    at: float
    seat: Seat
    card: Sighting


@dataclass(frozen=True, slots=True)
class Dealt:
    """A card passed the dealing pad or the dealing camera."""

    at: float
    card: Sighting


@dataclass(frozen=True, slots=True)
class ShuffleSeen:
    """Cards are being pushed about the whole table, as in a shuffle."""

    at: float
    since: float


@dataclass(frozen=True, slots=True)
class Blind:
    """A sensor sees again, after seeing nothing from `since` until `at`."""

    at: float
    since: float


@dataclass(frozen=True, slots=True)
class Pressed:
    """A player pressed 出牌, or 不出 if `declines`. A `seat` of None is the shared panel."""

    at: float
    seat: Seat | None
    declines: bool = False


@dataclass(frozen=True, slots=True)
class Named:
    """A seat typed its play in, on a phone or on the screen."""

    at: float
    seat: Seat
    cards: Cards


@dataclass(frozen=True, slots=True)
class LeadCalled:
    """The players say that the trick is over, and that `seat` leads."""

    at: float
    seat: Seat


@dataclass(frozen=True, slots=True)
class Corrected:
    """The players changed the record. Its first `steps` steps are now beyond doubt."""

    at: float
    steps: int
    # How many of those steps are in gathered tricks, so that their effects may be shown.
    gathered: int


Observation = Laid | Left | Glimpsed | Dealt | ShuffleSeen | Blind
Evidence = Observation | Pressed | Named | LeadCalled | Corrected


def still_lying(evidence: Sequence[Evidence], kept: Set[CardId] = frozenset()) -> list[Laid]:
    """Return each `Laid` cut down to the cards that still lie there or are in `kept`."""
    latest: dict[CardId, Laid] = {}
    for each in evidence:
        if isinstance(each, Laid):
            latest |= {card.id: each for card in each.cards}
        for card_id in each.ids if isinstance(each, Left) else ():
            latest.pop(card_id, None)
    return [
        replace(each, cards=cards)
        for each in evidence
        if isinstance(each, Laid)
        and (cards := tuple(c for c in each.cards if c.id in kept or latest.get(c.id) is each))
    ]
