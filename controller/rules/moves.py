"""The moves: everything that can happen within a deal, as values for `Deal.apply`."""

from dataclasses import dataclass
from enum import StrEnum

from controller.rules.cards import Card, Cards, Rank, Suit
from controller.rules.results import Result
from controller.rules.seats import Seat, Team


class TrackingMode(StrEnum):
    """How much of a deal the table follows."""

    # It sees the plays, and learns the hands only as they are played.
    WATCHED = "watched"
    # It also knows the hands, because they are scanned as they are dealt.
    TRACKED = "tracked"
    # It sees no cards, and the players enter each result.
    SCORE_ONLY = "score_only"


class PlayKind(StrEnum):
    """The kinds of Guandan play (牌型)."""

    # 单张, 对子 and 三张.
    SINGLE = "single"
    PAIR = "pair"
    TRIPLE = "triple"
    # 三带二: a triple with a pair.
    FULL_HOUSE = "full_house"
    # 顺子: five ranks in a row.
    STRAIGHT = "straight"
    # 三连对 (木板): three pairs in a row.
    TUBE = "tube"
    # 钢板: two triples in a row.
    PLATE = "plate"
    # 炸弹, 同花顺 and 四大王 (天王炸), which are all bombs.
    BOMB = "bomb"
    STRAIGHT_FLUSH = "straight_flush"
    JOKER_BOMB = "joker_bomb"


@dataclass(frozen=True, slots=True)
class Reading:
    """What a Guandan play counts as. `rank` decides its height, and is a run's top card."""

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
    """End the dealing although cards were missed, and forget the `doubted` seats' hands."""

    doubted: tuple[Seat, ...] = ()


@dataclass(frozen=True, slots=True)
class Play:
    """A seat plays cards to the trick (出牌)."""

    seat: Seat
    cards: Cards
    # Guandan only: what the cards count as.
    reading: Reading | None = None
    # Shengji only: the whole of a throw that failed, of which only `cards` were played.
    attempted: Cards = ()
    # Whether these were the seat's last cards, whatever its count says.
    out: bool = False
    # How many more cards the play had, which no sensor saw.
    unseen: int = 0
    # Whether the game went on from this play, so that it stands even if the rules refuse it.
    forced: bool = False

    @property
    def size(self) -> int:
        return len(self.cards) + self.unseen


@dataclass(frozen=True, slots=True)
class Pass:
    """A seat lets the trick go (不出, 过)."""

    seat: Seat
    # Whether the pass was only inferred, because a later seat acted.
    implied: bool = False


@dataclass(frozen=True, slots=True)
class ChooseLeader:
    """Override a first deal's random leader, or say who leads after tribute done by hand."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class NewTrick:
    """`seat` leads, although the plays that were seen do not give it the lead."""

    seat: Seat
    # Shengji only: whether `seat` won the last recorded trick,
    # rather than a trick that went unseen.
    won: bool = False


@dataclass(frozen=True, slots=True)
class PayTribute:
    """A loser of the last deal pays tribute (进贡)."""

    seat: Seat
    card: Card


@dataclass(frozen=True, slots=True)
class ReturnTribute:
    """A receiver of tribute returns a card (还贡)."""

    seat: Seat
    card: Card


@dataclass(frozen=True, slots=True)
class Resist:
    """The payers refuse tribute (抗贡), because they hold both big jokers."""


@dataclass(frozen=True, slots=True)
class GoOut:
    """In score-only Guandan, `seat` takes the next place."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Bid:
    """A seat shows cards to name trump (亮主), or to overbid (反主)."""

    seat: Seat
    cards: Cards


@dataclass(frozen=True, slots=True)
class CloseBidding:
    """The bidding ends, and the banker (庄家) takes the kitty (底牌)."""


@dataclass(frozen=True, slots=True)
class NameTrump:
    """Trump is named without a bid: by the banker, or by the kitty's first card.

    A `suit` of None is no trump (无主).
    """

    suit: Suit | None
    banker: Seat


@dataclass(frozen=True, slots=True)
class Bury:
    """The banker buries the kitty (扣底). `cards` is empty if the table did not see them."""

    cards: Cards = ()


@dataclass(frozen=True, slots=True)
class Challenge:
    """A seat says that it can beat part of the throw just led."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class Claim:
    """`team` takes the rest of the deal, by its own claim or by the other side's concession."""

    team: Team
    # For Shengji's attackers: the points in the kitty, and how many times they count.
    kitty_points: int = 0
    multiplier: int = 2


@dataclass(frozen=True, slots=True)
class AdjustPoints:
    """The players add to or take from the attackers' total in Shengji."""

    change: int


@dataclass(frozen=True, slots=True)
class LetStand:
    """The players accept a foul that later cards proved. The fields are those of the `Foul`."""

    seat: Seat
    play: int | None


@dataclass(frozen=True, slots=True)
class LowerTrackingMode:
    """The deal carries on in a mode that needs less of the sensors."""

    mode: TrackingMode


@dataclass(frozen=True, slots=True)
class EnterResult:
    """The deal ends with this result, whatever the recorded plays say."""

    result: Result


# The moves that make up a trick.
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
