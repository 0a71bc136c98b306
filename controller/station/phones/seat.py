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
from controller.table.events import Button, Press
from controller.views.faces import faces
from controller.views.games import view_of
from controller.views.hints import cards_of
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

    @property
    def _deal(self) -> Deal | None:
        deal = self._table.desk.deal
        return deal if deal and deal.stage not in (Stage.OVER, Stage.SCORING) else None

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
            "hint": mine or deal.takes_bids or self._may_reread(deal),
            "enter": deal.stage is not Stage.DEALING and not deal.hands[self._seat].complete,
        }

    def _may_reread(self, deal: Deal) -> bool:
        return (
            bool(deal.other_readings())
            and deal.actions[-1].seat is self._seat
            and not self._table.dialog
        )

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
        match, language = self._table.desk.match, self._station.language
        if deal is not self._asked_at or not match:
            return None
        text, advice = self._private.hint(view) or (
            view_of(deal, match.standing).what_is_legal(),
            "",
        )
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
        elif what == "hint" and not self._may_reread(deal):
            self.ask_hint()
        elif what == "play" and cards:
            held = contains(self._view(deal).hand, cards)
            return (
                self._table.lay(self._seat, cards)
                if held
                else Text("Those cards are not in your hand")
            )
        else:
            self._table.press(Press(self._seat, Button(what), now))
        return None

    def _enter(self, deal: Deal, cards: Cards) -> Text | None:
        # Only what everybody has seen may be held against an entry, or it could probe other hands.
        for card in cards:
            if cards.count(card) + deal.played.count(card) > COPIES:
                return Text("With those played, that makes more than two {card}", card=card)
        self._seating.hands[self._seat] = as_dealt(deal, self._seat, cards)
        return None
