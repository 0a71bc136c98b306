"""Why a move is not allowed. A refusal carries facts; the views choose the words."""

import re
from dataclasses import dataclass

from controller.rules.cards import Card, Cards, Suit
from controller.rules.moves import Reading
from controller.rules.seats import Seat


class Refusal:
    """The reason why a move is not allowed. It is returned as a value, and never raised."""

    @property
    def reason(self) -> str:
        """The refusal's name in machine-readable output, such as `does_not_beat`."""
        return re.sub(r"(?<=.)(?=[A-Z])", "_", type(self).__name__).lower()


@dataclass(frozen=True)
class NotNow(Refusal):
    """The move belongs to another stage of the deal, or to the other game."""


@dataclass(frozen=True)
class DealOver(Refusal):
    """The deal has already ended."""


@dataclass(frozen=True)
class OutOfTurn(Refusal):
    """It is the turn of the seat `expected`."""

    expected: Seat


@dataclass(frozen=True)
class MustPlay(Refusal):
    """The seat may not pass, because it leads or because the game is Shengji."""


@dataclass(frozen=True)
class NotHeld(Refusal):
    """The seat cannot be holding these cards."""


@dataclass(frozen=True)
class ThirdCopy(Refusal):
    """Both copies of `card` are already accounted for."""

    card: Card


@dataclass(frozen=True)
class WrongCount(Refusal):
    """The move needs another number of cards."""

    needed: int
    laid: int


@dataclass(frozen=True)
class NotAPlay(Refusal):
    """The cards make no Guandan play."""


@dataclass(frozen=True)
class WrongReading(Refusal):
    """The cards are a play, but not the play that was declared."""


@dataclass(frozen=True)
class DoesNotBeat(Refusal):
    """The play does not beat the trick's top play."""

    top: Reading


@dataclass(frozen=True)
class ShortTribute(Refusal):
    """The tribute is a wildcard, or is not the payer's highest card."""


@dataclass(frozen=True)
class BadReturn(Refusal):
    """The house rules do not allow this card as the return for tribute."""


@dataclass(frozen=True)
class CannotResist(Refusal):
    """The payers cannot hold both big jokers, so they may not refuse tribute (抗贡)."""


@dataclass(frozen=True)
class NotABid(Refusal):
    """The cards are not a level card, a pair of level cards or a pair of jokers."""


@dataclass(frozen=True)
class BidTooWeak(Refusal):
    """The bid is no stronger than the standing bid."""


@dataclass(frozen=True)
class OwnBid(Refusal):
    """The standing bidder may only add the twin of a single card (加固)."""


@dataclass(frozen=True)
class MixedLead(Refusal):
    """The cards of a Shengji lead are not all of one suit."""


@dataclass(frozen=True)
class NoThrows(Refusal):
    """The house rules allow no throws (甩牌)."""


@dataclass(frozen=True)
class ThrowFails(Refusal):
    """Another hand beat part of the throw, so only `forced` should have been played."""

    forced: Cards


@dataclass(frozen=True)
class ThrowStands(Refusal):
    """A throw was cut down as failed, although nobody could beat any part of it."""


@dataclass(frozen=True)
class KeepOneUnit(Refusal):
    """What is left of a failed throw is not the part that must be played."""


@dataclass(frozen=True)
class MustFollowSuit(Refusal):
    """The seat holds more cards of the suit led than it played."""

    # The suit led, or None for trump.
    suit: Suit | None


@dataclass(frozen=True)
class MustPlayPairs(Refusal):
    """Pairs were led, and the seat kept back a pair of that suit."""


@dataclass(frozen=True)
class MustPlayTractor(Refusal):
    """A tractor (拖拉机) was led, and the seat kept back a tractor of that suit."""


@dataclass(frozen=True, slots=True)
class Foul:
    """A move that was accepted, and that later cards prove illegal."""

    seat: Seat
    # The play's index in the deal's actions, or None for a foul in the tribute.
    play: int | None
    refusal: Refusal
