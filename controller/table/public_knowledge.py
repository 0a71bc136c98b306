"""Keeps what the room may know in step with the tracker: the deal, its result, and any refusal."""

from dataclasses import replace

from controller.rules.cards import Cards
from controller.rules.deal import Deal
from controller.rules.refusals import Foul, Refusal
from controller.rules.results import Result
from controller.rules.seats import Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.table.amend import pass_round_to
from controller.table.match import Match
from controller.table.public_deal import PublicDeal, SeatDeal, public_deal, seat_deal
from controller.table.recorder import DealRecorder
from controller.table.scorekeeper import Scorekeeper
from controller.tracker.tracker import Tracker


class PublicKnowledge:
    def __init__(self, keeper: Scorekeeper, recorder: DealRecorder) -> None:
        self._keeper, self._recorder = keeper, recorder
        # The deal in play, and its result once that is announced.
        self.public: PublicDeal | None = None
        self.announced: Result | None = None
        # Why cards that the room can see are not a move.
        self.refused: tuple[Seat, Refusal] | None = None
        # Whether the players have asked to see the kitty with the announced result.
        self.kitty_wanted = False
        self._audited: tuple[Deal | None, tuple[Foul, ...]] = None, ()

    @property
    def fouls(self) -> tuple[Foul, ...]:
        """Those that the steps which the room knows of have proved."""
        match, public = self._keeper.match, self.public
        if not (match and public):
            return ()
        if (deal := match.states[public.steps]) is not self._audited[0]:
            self._audited = deal, tuple(deal.fouls())
        return self._audited[1]

    @property
    def kitty(self) -> tuple[Cards, int] | None:
        """The kitty and its multiplier, beside a result. It has no cards while they are secret."""
        match, deal = self._keeper.match, self._keeper.deal
        if not (match and self.announced and isinstance(deal, ShengjiDeal) and deal.kitty):
            return None
        # The last cards may be hands at rest, so the kitty waits for a press.
        is_open = self.kitty_wanted or match.steps[-1].public
        return (deal.kitty, deal.kitty_multiplier) if is_open else ((), 0)

    def update(self) -> None:
        match, refused = self._keeper.match, self._recorder.refused
        self.public = self._public(match) if match and self._keeper.deal else None
        self.announced = self._result(match, self.public) if match and self.public else None
        self.kitty_wanted &= self.announced is not None
        # Why a play is refused would tell of the unpressed cards before it.
        self.refused = None if refused and self.lies_hidden_from(refused[0]) else refused

    def known_to(self, seat: Seat) -> SeatDeal | None:
        """Return the deal in play as one seat may know it. Its hands are all still in it."""
        match, public = self._keeper.match, self.public
        return seat_deal(match, public, self._pads, seat) if match and public else None

    def deal_if_on_turn(self, seat: Seat) -> Deal | None:
        """Return the deal in which `seat` would act now, if it knows all that it must answer."""
        known = self.known_to(seat)
        unshown = self.public is None or self.public.turn is not None
        return None if unshown or known is None else pass_round_to(known.deal, seat)

    def lies_hidden_from(self, seat: Seat) -> bool:
        """Say whether another seat's cards are shown only as backs."""
        return self.public is not None and any(self.public.backs[other] for other in seat.others)

    @property
    def _pads(self) -> Tracker | None:
        return None if self._keeper.config.camera else self._recorder.tracker

    def _public(self, match: Match) -> PublicDeal:
        keeper = self._keeper
        public = public_deal(match, keeper.gathered, self._pads, keeper.config.show_cards)
        # The doubt moves with hidden cards too, so it is looked at only when the room learns more.
        same = self.public if self.public and self.public.steps == public.steps else None
        guess = same.trump_is_guess if same else self._recorder.trump_in_doubt
        return replace(public, trump_is_guess=guess and bool(public.deal.actions))

    def _result(self, match: Match, public: PublicDeal) -> Result | None:
        """Return the result, if the room may know it. No face that is still hidden decides that."""
        if public.counted is not public.deal and public.counted.result:
            return public.counted.result
        # Four last cards come to the same, whether they were played or only put down.
        all_laid = not any(hand.count for hand in public.counted.hands) and max(public.backs) == 1
        return self._recorder.result if public.steps == len(match.steps) or all_laid else None
