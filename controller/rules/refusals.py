"""Why a move is not allowed. A refusal carries facts; the views choose the words."""

import re
from dataclasses import dataclass

from controller.rules.cards import Card, Cards, Suit
from controller.rules.moves import Reading
from controller.rules.seats import Seat


class Refusal:
    @property
    def reason(self) -> str:
        """The name in machine-readable output, such as `does_not_beat`."""
        return re.sub(r"(?<=.)(?=[A-Z])", "_", type(self).__name__).lower()


@dataclass(frozen=True)
class NotNow(Refusal):
    """The move belongs to another stage of the deal, or to the other game."""


@dataclass(frozen=True)
class DealOver(Refusal):
    pass


@dataclass(frozen=True)
class OutOfTurn(Refusal):
    expected: Seat


@dataclass(frozen=True)
class MustPlay(Refusal):
    """A leader cannot pass, and in Shengji nobody can."""


@dataclass(frozen=True)
class NotHeld(Refusal):
    pass


@dataclass(frozen=True)
class ThirdCopy(Refusal):
    card: Card


@dataclass(frozen=True)
class WrongCount(Refusal):
    needed: int
    laid: int


@dataclass(frozen=True)
class NotAPlay(Refusal):
    pass


@dataclass(frozen=True)
class WrongReading(Refusal):
    """The cards are a play, but not the one declared."""


@dataclass(frozen=True)
class DoesNotBeat(Refusal):
    top: Reading


@dataclass(frozen=True)
class ShortTribute(Refusal):
    """Not the payer's highest card, or a wildcard."""


@dataclass(frozen=True)
class BadReturn(Refusal):
    pass


@dataclass(frozen=True)
class CannotResist(Refusal):
    pass


@dataclass(frozen=True)
class NotABid(Refusal):
    pass


@dataclass(frozen=True)
class BidTooWeak(Refusal):
    pass


@dataclass(frozen=True)
class OwnBid(Refusal):
    """The standing bidder may only add the twin of a single card (加固)."""


@dataclass(frozen=True)
class MixedLead(Refusal):
    pass


@dataclass(frozen=True)
class NoThrows(Refusal):
    pass


@dataclass(frozen=True)
class ThrowFails(Refusal):
    forced: Cards


@dataclass(frozen=True)
class ThrowStands(Refusal):
    """Nobody could beat any part of it."""


@dataclass(frozen=True)
class KeepOneUnit(Refusal):
    """What is left of a failed throw is not the part that must be played."""


@dataclass(frozen=True)
class MustFollowSuit(Refusal):
    # None is trump.
    suit: Suit | None


@dataclass(frozen=True)
class MustPlayPairs(Refusal):
    pass


@dataclass(frozen=True)
class MustPlayTractor(Refusal):
    pass


@dataclass(frozen=True, slots=True)
class Foul:
    """A move that was accepted, and that later cards prove illegal."""

    seat: Seat
    # An index into the deal's actions; None for tribute.
    play: int | None
    refusal: Refusal
