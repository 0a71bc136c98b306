"""What one seated phone sees and does. It can act for its own seat alone."""

from dataclasses import asdict

from controller.bots.view import SeatView, seat_view
from controller.rules.cards import COPIES, Card, Cards, contains
from controller.rules.deal import Deal, Stage
from controller.rules.seats import Seat
from controller.station.holdings import as_dealt, held_now
from controller.station.phones.seating import Seating
from controller.station.private import PrivateHand, positions
from controller.station.station import Station
from controller.table.amend import turn_of
from controller.table.buttons import Button, Press
from controller.table.commands import NameCards
from controller.table.events import MoveRefused
from controller.views.faces import faces
from controller.views.hints import cards_of
from controller.views.shared import what_is_legal
from controller.words.speech import say
from controller.words.text import Text
from display.web.messages import Json

_NOT_NOW = Text("It is not your turn")


class PhoneSeat:
    def __init__(self, station: Station, seating: Seating, seat: Seat) -> None:
        self._station, self._table = station, station.table
        self._seating, self._seat = seating, seat
        self._private = PrivateHand(station.advisor)
        self._asked_at: Deal | None = None
        self._turn: tuple[Deal | None, Deal | None] = None, None

    @property
    def _deal(self) -> Deal | None:
        """The deal as this seat would act in it, the passes before it having been spoken."""
        deal, public = self._table.deal, self._table.public
        if not (deal and public) or public.deal.stage in (Stage.OVER, Stage.SCORING):
            return None
        if self._turn[0] is not deal:
            self._turn = deal, turn_of(deal, self._seat) or deal
        return self._turn[1]

    @property
    def thinking(self) -> bool:
        deal = self._deal
        return (
            deal is not None and deal is self._asked_at and self._private.thinking(self._view(deal))
        )

    def _view(self, deal: Deal) -> SeatView:
        hand, entered = deal.hands[self._seat], self._seating.hands.get(self._seat)
        if hand.complete or entered is None:
            return seat_view(deal, self._seat, hand.known if hand.complete else hand.among or ())
        return seat_view(deal, self._seat, held_now(deal, self._seat, tuple(map(Card, entered))))

    def _can(self, deal: Deal) -> dict[str, bool]:
        free, mine = not self._table.dialog, self._seat in deal.waiting_for
        return {
            "play": free and (mine or deal.takes_bids),
            "pass": free and ((mine and deal.may_pass) or deal.challengeable),
            "hint": mine or deal.takes_bids or self._may_reread,
            "enter": deal.stage is not Stage.DEALING and not deal.hands[self._seat].complete,
        }

    @property
    def _may_reread(self) -> bool:
        public = self._table.public
        others = public.deal.other_readings() if public and not self._table.dialog else ()
        return bool(others) and others[0].seat is self._seat

    def view(self) -> Json | None:
        if not (deal := self._deal):
            return None
        view, language = self._view(deal), self._station.language
        groups, count = self._private.groups(view), deal.hands[self._seat].count
        differs = Text(
            "{held} cards here, but the table counts {count}", held=len(view.hand), count=count
        )
        return {
            "groups": [[asdict(face) for face in faces(group, deal)] for group in groups],
            "count": count,
            "note": say(differs, language) if view.hand and len(view.hand) != count else "",
            "can": self._can(deal),
            "hint": self._hint(deal, view, tuple(card for group in groups for card in group)),
        }

    def _hint(self, deal: Deal, view: SeatView, shown: Cards) -> Json | None:
        match, language = self._table.match, self._station.language
        if deal is not self._asked_at or not match:
            return None
        assert self._table.public
        text, advice = self._private.hint(view) or (what_is_legal(match, self._table.public), "")
        suggestion = self._private.suggestion(view)
        chosen = positions(cards_of(suggestion.move) if suggestion else (), shown)
        return {
            "text": say(text, language),
            "advice": say(advice, language),
            "chosen": sorted(chosen),
        }

    def ask_hint(self) -> None:
        if deal := self._deal:
            self._asked_at, view = deal, self._view(deal)
            # Beside an unseen kitty, advice could name a card that is buried.
            if 0 < len(view.hand) <= deal.hands[self._seat].count:
                self._private.ask(view, deal)

    def act(self, what: str, cards: Cards, now: float) -> Text | None:
        """Says why, if it cannot be done."""
        deal = self._deal
        if what == "sort":
            self._private.grouped = not self._private.grouped
        elif deal is None or not self._can(deal)[what]:
            return _NOT_NOW
        elif what == "enter":
            return self._enter(deal, cards)
        elif what == "hint" and not self._may_reread:
            self.ask_hint()
        elif what == "play" and cards:
            if not contains(self._view(deal).hand, cards):
                return Text("Those cards are not in your hand")
            events = self._station.send(NameCards(self._seat, cards))
            return next((event.why for event in events if isinstance(event, MoveRefused)), None)
        else:
            self._station.send(Press(self._seat, Button(what), now))
        return None

    def _enter(self, deal: Deal, cards: Cards) -> Text | None:
        # Only what everybody has seen may be held against an entry, or it could probe other hands.
        seen = self._table.public.deal.played if self._table.public else ()
        for card in cards:
            if cards.count(card) + seen.count(card) > COPIES:
                return Text("With those played, that makes more than two {card}", card=card)
        self._seating.hands[self._seat] = as_dealt(deal, self._seat, cards)
        return None
