"""Keeps what the room may know up to date: the deal, its result, and why a play is refused."""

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
    """The part of the table's knowledge that may be shown or spoken. `update` refreshes it."""

    def __init__(self, keeper: Scorekeeper, recorder: DealRecorder) -> None:
        self._keeper, self._recorder = keeper, recorder
        # The deal in play, and its result once that is announced.
        self.public: PublicDeal | None = None
        self.announced: Result | None = None
        # The seat whose cards make no legal move, and why, if the room may be told.
        self.refused: tuple[Seat, Refusal] | None = None
        # Whether the players have asked to see the kitty with the announced result.
        self.kitty_wanted = False
        # The deal that was last searched for fouls, and what was found.
        self._found_fouls: tuple[Deal | None, tuple[Foul, ...]] = None, ()

    @property
    def fouls(self) -> tuple[Foul, ...]:
        """The fouls that are proved by the steps which the room knows of."""
        match, public = self._keeper.match, self.public
        if not (match and public):
            return ()
        if (deal := match.states[public.steps]) is not self._found_fouls[0]:
            self._found_fouls = deal, tuple(deal.fouls())
        return self._found_fouls[1]

    @property
    def kitty(self) -> tuple[Cards, int] | None:
        """The kitty (底牌) and its multiplier, once a Shengji result is announced.

        While the kitty is still secret, this is no cards and a multiplier of 0.
        """
        match, deal = self._keeper.match, self._keeper.deal
        if not (match and self.announced and isinstance(deal, ShengjiDeal) and deal.kitty):
            return None
        # An unpressed last trick may be only hands that were put down, so the kitty stays secret.
        is_open = self.kitty_wanted or match.steps[-1].public
        return (deal.kitty, deal.kitty_multiplier) if is_open else ((), 0)

    def update(self) -> None:
        """Work out again what the room may know, after the log or the tracker has changed."""
        match, refused = self._keeper.match, self._recorder.refused
        self.public = self._public(match) if match and self._keeper.deal else None
        self.announced = self._result(match, self.public) if match and self.public else None
        self.kitty_wanted &= self.announced is not None
        # The reason for a refusal would give away the unpressed cards that the play answers.
        self.refused = None if refused and self.lies_hidden_from(refused[0]) else refused

    def known_to(self, seat: Seat) -> SeatDeal | None:
        """Return the public deal with one seat's own plays shown.

        The deal still holds every hand that the table knows, so pass on only this seat's.
        """
        match, public = self._keeper.match, self.public
        return seat_deal(match, public, self._pads, seat) if match and public else None

    def deal_if_on_turn(self, seat: Seat) -> Deal | None:
        """Return the deal as `seat` would find it if it acted now, or None if it cannot act.

        It is also None while there are unpressed plays, since the seat may not know what it must
        beat.
        """
        known = self.known_to(seat)
        unshown = self.public is None or self.public.turn is not None
        return None if unshown or known is None else pass_round_to(known.deal, seat)

    def lies_hidden_from(self, seat: Seat) -> bool:
        """Say whether another seat's cards are shown only as backs."""
        return self.public is not None and any(self.public.backs[other] for other in seat.others)

    @property
    def _pads(self) -> Tracker | None:
        """The tracker, if its sensors are RFID pads, which can read hidden cards."""
        return None if self._keeper.config.camera else self._recorder.tracker

    def _public(self, match: Match) -> PublicDeal:
        keeper = self._keeper
        public = public_deal(match, keeper.gathered, self._pads, keeper.config.show_cards)
        # Hidden cards also change the doubt about trumps, so it is refreshed only when the room
        # learns of more steps.
        same = self.public if self.public and self.public.steps == public.steps else None
        guess = same.trump_is_guess if same else self._recorder.trump_in_doubt
        return replace(public, trump_is_guess=guess and bool(public.deal.actions))

    def _result(self, match: Match, public: PublicDeal) -> Result | None:
        """Return the deal's result, unless it depends on a card's face that is still hidden."""
        if public.counted is not public.deal and public.counted.result:
            return public.counted.result
        # With one card left in each hand, the result is the same whether those cards were played
        # or only put down.
        all_laid = not any(hand.count for hand in public.counted.hands) and max(public.backs) == 1
        return self._recorder.result if public.steps == len(match.steps) or all_laid else None
