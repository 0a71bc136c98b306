"""The interface behind which both games sit, and the part of a deal that they share."""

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
    DEALING = auto()
    TRIBUTE = auto()
    RETURN = auto()
    BIDDING = auto()
    NAMING_TRUMP = auto()
    BURYING = auto()
    PLAY = auto()
    TAKE_BACK = auto()
    SCORING = auto()
    OVER = auto()


@dataclass(frozen=True, slots=True, kw_only=True)
class Deal(ABC):
    hand_size: ClassVar[int]
    largest_play: ClassVar[int]

    level: Rank
    mode: TrackingMode
    turn: Seat
    stage: Stage = Stage.DEALING
    hands: tuple[Hand, ...] = (Hand(0),) * 4
    actions: tuple[Action, ...] = ()
    # Where in `actions` each trick begins, the open one included.
    trick_starts: tuple[int, ...] = (0,)
    played: Cards = ()
    waived: frozenset[LetStand] = frozenset()
    # Plays that the rules refused and the players went on from.
    overruled: tuple[Foul, ...] = ()
    # Each break in the record, after the number of actions before it.
    gaps: tuple[tuple[int, NewTrick], ...] = ()
    entered: Result | None = None

    @abstractmethod
    def lay(self, seat: Seat, cards: Cards) -> Move | Refusal:
        """The move that `seat` means by laying `cards` now. `apply` judges it."""

    @abstractmethod
    def decline(self, seat: Seat) -> Move:
        """The move that `seat` means by 不出."""

    @abstractmethod
    def strength(self, card: Card) -> tuple[int, ...]:
        """A key that sorts a hand from weak to strong."""

    @abstractmethod
    def is_special(self, card: Card) -> bool:
        """Whether players want the card marked: a wildcard, or a trump."""

    def suit_of(self, card: Card) -> Suit | None:
        """The suit that a card follows. None is trump, or any card where suits are not followed."""
        return None

    @property
    @abstractmethod
    def to_beat(self) -> Play | None:
        """The play that the seat on turn must answer; None when it leads."""

    @abstractmethod
    def _apply(self, move: Move) -> Self | Refusal: ...

    @abstractmethod
    def _after_dealing(self) -> Self: ...

    @abstractmethod
    def _computed_result(self) -> Result: ...

    @abstractmethod
    def _proved_fouls(self) -> Iterable[Foul]: ...

    @property
    def waiting_for(self) -> tuple[Seat, ...]:
        """The seats whose lamps are lit."""
        return () if self.stage in (Stage.DEALING, Stage.SCORING, Stage.OVER) else (self.turn,)

    @property
    def takes_bids(self) -> bool:
        return False

    @property
    def challengeable(self) -> bool:
        """Whether 不出 would now dispute the lead."""
        return False

    @property
    def may_pass(self) -> bool:
        return not isinstance(self.apply(Pass(self.turn)), Refusal)

    def other_readings(self) -> tuple[Play, ...]:
        """What else the play just made could count as, in the order that 提示 offers."""
        return ()

    @property
    def result(self) -> Result | None:
        return (self.entered or self._computed_result()) if self.stage is Stage.OVER else None

    @property
    def trick(self) -> tuple[Action, ...]:
        return self.actions[self.trick_starts[-1] :]

    @property
    def trick_on_table(self) -> tuple[Action, ...]:
        """The open trick, or until its lead the one just ended."""
        return self.trick or self.actions[self.trick_starts[-2:][0] :]

    def trick_number(self, action: int) -> int:
        return bisect_right(self.trick_starts, action)

    def fouls(self) -> list[Foul]:
        """Fouls that the cards seen so far prove and that nobody has let stand, oldest first."""
        found = {(f.seat, f.play): f for f in (*self._proved_fouls(), *self.overruled)}
        fouls = [foul for place, foul in found.items() if LetStand(*place) not in self.waived]
        return sorted(fouls, key=lambda foul: -1 if foul.play is None else foul.play)

    def held_before(self, action: int, seat: Seat) -> Cards:
        """The cards that `seat` provably held before an action: those played or seen since."""
        later = (a for a in self.actions[action:] if a.seat is seat and isinstance(a, Play))
        return sum((play.cards for play in later), self.hands[seat].known)

    def begin(self) -> Self:
        """Skip the stages that this way of playing does not watch."""
        if self.mode is TrackingMode.TRACKED:
            return self
        dealt = replace(self, hands=(Hand(self.hand_size),) * 4)
        if self.mode is TrackingMode.SCORE_ONLY:
            return replace(dealt, stage=Stage.SCORING)
        return dealt._after_dealing()

    def apply(self, move: Move) -> Self | Refusal:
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
        """Note a forced play's foul. A card that cannot be there was misread, which is no foul."""
        if isinstance(refusal, NotHeld | ThirdCopy):
            return self
        foul = Foul(play.seat, len(self.actions), refusal)
        return replace(self, overruled=(*self.overruled, foul))

    def _check_held(self, seat: Seat, cards: Cards, elsewhere: Cards = ()) -> Refusal | None:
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
        size = self.hand_size
        hands = tuple(
            Hand(size, () if seat in doubted or hand.count > size else hand.known)
            for seat, hand in zip(SEATS, self.hands, strict=True)
        )
        return replace(self, hands=hands)._after_dealing()

    def _lower_tracking_mode(self, mode: TrackingMode) -> Self:
        deal = self._end_dealing(SEATS) if self.stage is Stage.DEALING else self
        return replace(
            deal,
            mode=mode,
            hands=tuple(Hand(hand.count) for hand in deal.hands),
            stage=Stage.SCORING if mode is TrackingMode.SCORE_ONLY else deal.stage,
        )

    def unplayed(self, cards: Cards) -> Cards:
        return minus(cards, self.played)


D = TypeVar("D", bound=Deal)


def apply_all(deal: D, moves: Iterable[Move]) -> D | Refusal:
    for move in moves:
        after = deal.apply(move)
        if isinstance(after, Refusal):
            return after
        deal = after
    return deal
