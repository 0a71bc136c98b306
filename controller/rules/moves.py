"""Everything that can be decided within a deal."""

from dataclasses import dataclass
from enum import StrEnum

from controller.rules.cards import Card, Cards, Rank, Suit
from controller.rules.results import Result
from controller.rules.seats import Seat, Team


class TrackingMode(StrEnum):
    """How much the table learns."""

    WATCHED = "watched"
    TRACKED = "tracked"
    SCORE_ONLY = "score_only"


class PlayKind(StrEnum):
    SINGLE = "single"
    PAIR = "pair"
    TRIPLE = "triple"
    FULL_HOUSE = "full_house"
    STRAIGHT = "straight"
    TUBE = "tube"
    PLATE = "plate"
    BOMB = "bomb"
    STRAIGHT_FLUSH = "straight_flush"
    JOKER_BOMB = "joker_bomb"


@dataclass(frozen=True, slots=True)
class Reading:
    """What a Guandan play counts as. `rank` is the deciding one: a run's top card."""

    kind: PlayKind
    rank: Rank
    size: int


@dataclass(frozen=True, slots=True)
class Draw:
    """A card is dealt, or handed on from the seat that got it by mistake."""

    seat: Seat
    card: Card
    taken_from: Seat | None = None


@dataclass(frozen=True, slots=True)
class EndDealing:
    """Go on although cards were missed, forgetting the hands in doubt."""

    doubted: tuple[Seat, ...] = ()


@dataclass(frozen=True, slots=True)
class Play:
    seat: Seat
    cards: Cards
    reading: Reading | None = None
    # The whole of a throw that failed, of which only `cards` were played.
    attempted: Cards = ()
    # These were the seat's last cards, whatever the count says.
    out: bool = False
    # How many more cards it had, which nobody saw.
    unseen: int = 0
    # The players went on from it, so it stands even if the rules refuse it.
    forced: bool = False

    @property
    def size(self) -> int:
        return len(self.cards) + self.unseen


@dataclass(frozen=True, slots=True)
class Pass:
    seat: Seat
    # Taken as spoken because a later seat acted.
    implied: bool = False


@dataclass(frozen=True, slots=True)
class ChooseLeader:
    """Override a first deal's random leader, or say who leads after tribute done by hand."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class NewTrick:
    """`seat` leads, although the plays that were seen do not give it the lead."""

    seat: Seat
    # Shengji: it won the last trick that was seen, and not one that went unseen.
    won: bool = False


@dataclass(frozen=True, slots=True)
class PayTribute:
    seat: Seat
    card: Card


@dataclass(frozen=True, slots=True)
class ReturnTribute:
    seat: Seat
    card: Card


@dataclass(frozen=True, slots=True)
class Resist:
    """抗贡: the payers hold both big jokers."""


@dataclass(frozen=True, slots=True)
class GoOut:
    """Score-only Guandan: this seat takes the next place."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Bid:
    seat: Seat
    cards: Cards


@dataclass(frozen=True, slots=True)
class CloseBidding:
    """The banker takes the kitty."""


@dataclass(frozen=True, slots=True)
class NameTrump:
    """Trump without a bid: the banker's choice, or the kitty's first card."""

    suit: Suit | None
    banker: Seat


@dataclass(frozen=True, slots=True)
class Bury:
    """扣底. `cards` is empty where the table did not see them."""

    cards: Cards = ()


@dataclass(frozen=True, slots=True)
class Challenge:
    """A seat says that it can beat part of the throw just led."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Claim:
    """`team` takes the rest, by its own claim or by the other side's concession."""

    team: Team
    kitty_points: int = 0
    multiplier: int = 2


@dataclass(frozen=True, slots=True)
class AdjustPoints:
    change: int


@dataclass(frozen=True, slots=True)
class LetStand:
    """The players accept a foul that later cards proved."""

    seat: Seat
    play: int | None


@dataclass(frozen=True, slots=True)
class LowerTrackingMode:
    """Carry on in a way that needs less of the sensors."""

    mode: TrackingMode


@dataclass(frozen=True, slots=True)
class EnterResult:
    result: Result


Action = Play | Pass
Move = (
    Draw
    | EndDealing
    | Play
    | Pass
    | ChooseLeader
    | NewTrick
    | PayTribute
    | ReturnTribute
    | Resist
    | GoOut
    | Bid
    | CloseBidding
    | NameTrump
    | Bury
    | Challenge
    | Claim
    | AdjustPoints
    | LetStand
    | LowerTrackingMode
    | EnterResult
)
