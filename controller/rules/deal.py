"""The interface that both games implement, and the logic of a deal that they share."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import ClassVar, Self, TypeVar

from controller.rules.cards import COPIES, Card, Cards, Rank, Suit, minus
from controller.rules.hands import Hand
from controller.rules.moves import (
    Action,
    Draw,
    EndDealing,
    EnterResult,
    LetStand,
    LowerTrackingMode,
    Move,
    NewTrick,
    Pass,
    Play,
    TrackingMode,
)
from controller.rules.refusals import DealOver, Foul, NotHeld, NotNow, Refusal, ThirdCopy
from controller.rules.results import Result
from controller.rules.seats import SEATS, Seat, put


class Stage(Enum):
    """What a deal is waiting for."""

    # The hands are being scanned in. Only a tracked deal has this stage.
    DEALING = auto()
    # Guandan: paying tribute (进贡), and then returning a card (还贡).
    TRIBUTE = auto()
    RETURN = auto()
    # Shengji: bidding (亮主) or the banker's choice of trump, and then burying the kitty (扣底).
    BIDDING = auto()
    NAMING_TRUMP = auto()
    BURYING = auto()
    PLAY = auto()
    # Shengji: a throw (甩牌) has failed, and its leader must take most of it back.
    TAKE_BACK = auto()
    # The plays are not followed, and the deal waits for its result to be entered.
    SCORING = auto()
    OVER = auto()


@dataclass(frozen=True, slots=True, kw_only=True)
class Deal(ABC):
    """The state of one deal (一副牌). It never changes: `apply` returns a new state."""

    hand_size: ClassVar[int]
    largest_play: ClassVar[int]

    level: Rank
    mode: TrackingMode
    turn: Seat
    stage: Stage = Stage.DEALING
    hands: tuple[Hand, ...] = (Hand(0),) * 4
    # The plays and passes so far, in order.
    actions: tuple[Action, ...] = ()
    # Where in `actions` each trick begins, the open one included.
    trick_starts: tuple[int, ...] = (0,)
    # Every card that was seen to be played.
    played: Cards = ()
    # The fouls that the players have agreed to let stand.
    waived: frozenset[LetStand] = frozenset()
    # The fouls of plays that the rules refused, but that stand because the game went on.
    overruled: tuple[Foul, ...] = ()
    # Each place where plays went unseen: the number of actions before it, and who led after it.
    gaps: tuple[tuple[int, NewTrick], ...] = ()
    # A result that was given for the deal. It outranks the result of the recorded plays.
    entered: Result | None = None

    @abstractmethod
    def lay(self, seat: Seat, cards: Cards) -> Move | Refusal:
        """Return the move that `seat` means by laying `cards` at this stage.

        The move may still be illegal, which is for `apply` to judge.
        """

    @abstractmethod
    def decline(self, seat: Seat) -> Move:
        """Return the move that `seat` means by pressing 不出: a pass, or a challenge to a throw."""

    @abstractmethod
    def strength(self, card: Card) -> tuple[int, ...]:
        """Return a key that sorts a hand from weak to strong."""

    @abstractmethod
    def is_special(self, card: Card) -> bool:
        """Say whether the card is a wildcard (逢人配) or a trump (主牌), which screens mark."""

    def suit_of(self, card: Card) -> Suit | None:
        """Return the suit that a card counts as, or None for a trump and for any Guandan card."""
        return None

    @property
    @abstractmethod
    def to_beat(self) -> Play | None:
        """The play that the seat on turn must answer; None when it leads."""

    @abstractmethod
    def _apply(self, move: Move) -> Self | Refusal:
        """Apply a move that only this game has rules for."""

    @abstractmethod
    def _after_dealing(self) -> Self:
        """Return the deal at its first stage after the cards are dealt."""

    @abstractmethod
    def _computed_result(self) -> Result:
        """Return the result that the recorded moves give."""

    @abstractmethod
    def _proved_fouls(self) -> Iterable[Foul]:
        """Find the earlier moves that cards seen since then prove to be illegal."""

    @property
    def waiting_for(self) -> tuple[Seat, ...]:
        """The seats that must act next. Their lamps are lit."""
        return () if self.stage in (Stage.DEALING, Stage.SCORING, Stage.OVER) else (self.turn,)

    @property
    def takes_bids(self) -> bool:
        """Whether any seat may bid (亮主) now."""
        return False

    @property
    def challengeable(self) -> bool:
        """Whether pressing 不出 now would dispute the throw (甩牌) that was led."""
        return False

    @property
    def may_pass(self) -> bool:
        """Whether the seat on turn may pass."""
        return not isinstance(self.apply(Pass(self.turn)), Refusal)

    def other_readings(self) -> tuple[Play, ...]:
        """Return what else the play just made could count as, in the order that 提示 offers."""
        return ()

    @property
    def result(self) -> Result | None:
        """How the deal came out, or None until it is over."""
        return (self.entered or self._computed_result()) if self.stage is Stage.OVER else None

    @property
    def trick(self) -> tuple[Action, ...]:
        """The actions of the open trick. It is empty until the lead is made."""
        return self.actions[self.trick_starts[-1] :]

    @property
    def trick_on_table(self) -> tuple[Action, ...]:
        """The open trick or, until its lead is made, the trick that has just ended."""
        return self.trick or self.actions[self.trick_starts[-2:][0] :]

    def trick_number(self, action: int) -> int:
        """Return which trick, counted from 1, holds the action with this index."""
        return bisect_right(self.trick_starts, action)

    def fouls(self) -> list[Foul]:
        """Return the fouls that are proved and that nobody has let stand, oldest first."""
        found = {(f.seat, f.play): f for f in (*self._proved_fouls(), *self.overruled)}
        fouls = [foul for place, foul in found.items() if LetStand(*place) not in self.waived]
        return sorted(fouls, key=lambda foul: -1 if foul.play is None else foul.play)

    def held_before(self, action: int, seat: Seat) -> Cards:
        """Return the cards that `seat` provably held just before the action with this index.

        They are the cards that it has played since, and those that it is known to hold now.
        """
        return self.hands[seat].known + self.played_since(action, seat)

    def played_since(self, action: int, seat: Seat) -> Cards:
        """Return the cards that `seat` has played, from the action with this index on."""
        later = (a for a in self.actions[action:] if a.seat is seat and isinstance(a, Play))
        return sum((play.cards for play in later), ())

    def begin(self) -> Self:
        """Return a new deal at the first stage that its tracking mode follows."""
        if self.mode is TrackingMode.TRACKED:
            return self
        dealt = replace(self, hands=(Hand(self.hand_size),) * 4)
        if self.mode is TrackingMode.SCORE_ONLY:
            return replace(dealt, stage=Stage.SCORING)
        return dealt._after_dealing()

    def apply(self, move: Move) -> Self | Refusal:
        """Return the deal after `move`, or the reason why the move is not allowed."""
        match move:
            case Draw() if self.stage is Stage.DEALING:
                return self._draw(move)
            case EndDealing(doubted) if self.stage is Stage.DEALING:
                return self._end_dealing(doubted)
            case LetStand():
                return replace(self, waived=self.waived | {move})
            case EnterResult(result):
                return replace(self, stage=Stage.OVER, entered=result)
            case LowerTrackingMode(mode) if (
                self.stage is not Stage.OVER and self.mode is not TrackingMode.SCORE_ONLY
            ):
                return self._lower_tracking_mode(mode)
        return self._apply(move)

    def _not_now(self) -> Refusal:
        return DealOver() if self.stage is Stage.OVER else NotNow()

    def _with_foul(self, play: Play, refusal: Refusal) -> Self:
        """Record the foul of a play that stands although the rules refuse it.

        A card that the seat cannot hold was misread, which is not the player's foul.
        """
        if isinstance(refusal, NotHeld | ThirdCopy):
            return self
        foul = Foul(play.seat, len(self.actions), refusal)
        return replace(self, overruled=(*self.overruled, foul))

    def _check_held(self, seat: Seat, cards: Cards, elsewhere: Cards = ()) -> Refusal | None:
        """Say why `seat` cannot be holding `cards`, or return None if it can.

        `elsewhere` names cards that are neither played nor in a hand, such as the kitty.
        """
        hand = self.hands[seat]
        if not hand.could_hold(cards):
            return NotHeld()
        if hand.complete:
            return None
        seen = sum((self.hands[other].known for other in seat.others), self.played + elsewhere)
        for card in cards:
            if seen.count(card) + cards.count(card) > COPIES:
                return ThirdCopy(card)
        return None

    def _draw(self, draw: Draw) -> Self | Refusal:
        hands, card = self.hands, (draw.card,)
        if draw.taken_from is not None:
            if draw.card not in hands[draw.taken_from].known:
                return NotHeld()
            hands = put(hands, draw.taken_from, hands[draw.taken_from].without(card))
        if sum(hand.known.count(draw.card) for hand in hands) >= COPIES:
            return ThirdCopy(draw.card)
        hands = put(hands, draw.seat, hands[draw.seat].plus(card))
        deal = replace(self, hands=hands)
        return deal._after_dealing() if all(h.count == self.hand_size for h in hands) else deal

    def _end_dealing(self, doubted: tuple[Seat, ...]) -> Self:
        """Fill every hand up with unknown cards, forgetting doubted and overfull hands."""
        size = self.hand_size
        hands = tuple(
            Hand(size, () if seat in doubted or hand.count > size else hand.known)
            for seat, hand in zip(SEATS, self.hands, strict=True)
        )
        return replace(self, hands=hands)._after_dealing()

    def _lower_tracking_mode(self, mode: TrackingMode) -> Self:
        """Switch to `mode`, and keep only the count of each hand."""
        deal = self._end_dealing(SEATS) if self.stage is Stage.DEALING else self
        return replace(
            deal,
            mode=mode,
            hands=tuple(Hand(hand.count) for hand in deal.hands),
            stage=Stage.SCORING if mode is TrackingMode.SCORE_ONLY else deal.stage,
        )

    def unplayed(self, cards: Cards) -> Cards:
        """Return `cards` less those that have been played."""
        return minus(cards, self.played)


D = TypeVar("D", bound=Deal)


def apply_all(deal: D, moves: Iterable[Move]) -> D | Refusal:
    """Return the deal after all the moves, or the first refusal."""
    for move in moves:
        after = deal.apply(move)
        if isinstance(after, Refusal):
            return after
        deal = after
    return deal
