"""What sensors and players tell the tracker. It is the same for pads and for a camera."""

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
    card: Card
    chance: float = 1.0


@dataclass(frozen=True, slots=True)
class Sighting:
    """One physical card."""

    id: CardId
    # The likeliest first. There are none for a card that is seen but unread.
    faces: tuple[Guess, ...]
    # The chance that it was just laid out as a play is, and is not a phantom, part of a
    # squared-up stack, or an old card that has come to light.
    new: float = 1.0
    deck: str = ""


@dataclass(frozen=True, slots=True)
class Laid:
    """Cards came to lie together. A card that is already known has moved, or has come back."""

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
        """The likeliest."""
        return max(SEATS, key=self.seats.__getitem__)


@dataclass(frozen=True, slots=True)
class Left:
    """Cards were lifted, swept away or turned over. One that is only covered has not left."""

    at: float
    ids: tuple[CardId, ...]


@dataclass(frozen=True, slots=True)
class Glimpsed:
    """A card was read before a seat too seldom to count. It may name one that was hidden."""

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
    """A sensor sees again, after seeing nothing for a while."""

    at: float
    since: float


@dataclass(frozen=True, slots=True)
class Pressed:
    """出牌, or with `declines` 不出. No seat is the shared panel."""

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
    # How many of them the room may know the effect of.
    gathered: int


Observation = Laid | Left | Glimpsed | Dealt | ShuffleSeen | Blind
Evidence = Observation | Pressed | Named | LeadCalled | Corrected


def still_lying(evidence: Sequence[Evidence], kept: Set[CardId] = frozenset()) -> list[Laid]:
    """Return each `Laid` with only the cards that have lain there ever since, and those `kept`."""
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
