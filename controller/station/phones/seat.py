"""What one seated phone sees and does. It can act for its own seat alone."""

from dataclasses import asdict, replace

from controller.bots.view import SeatView, seat_view
from controller.rules.cards import COPIES, Card, Cards, contains, minus
from controller.rules.deal import Deal, Stage
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import CloseBidding
from controller.rules.seats import Seat
from controller.rules.shengji.deal import KITTY_SIZE, ShengjiDeal
from controller.station.hints.hand_changes import as_dealt, given_up, held_now, swapped_unseen
from controller.station.hints.private_hand import PrivateHand, positions
from controller.station.phones.seating import Seating
from controller.station.station import Station
from controller.table.buttons import Button, Press
from controller.table.commands import EnterCards, MakeMove
from controller.table.events import Refused
from controller.ui.views.faces import faces
from controller.ui.views.hints import cards_of
from controller.ui.views.shared_screen import what_is_legal
from controller.words.text import Text
from display.web.messages import Json

_NOT_NOW = Text("It is not your turn")


class PhoneSeat:
    """One seat's hand, hints and moves on its phone."""

    def __init__(self, station: Station, seating: Seating, seat: Seat) -> None:
        self._station, self._table = station, station.table
        self._seating, self._seat = seating, seat
        self._private = PrivateHand(station.advisor)
        self._asked_at: Deal | None = None
        self._known: tuple[object, Deal | None] = None, None
        # The seat's cards that have left its hand, in a trick that is not yet public.
        self._laid: Cards = ()

    @property
    def _deal(self) -> Deal | None:
        """The deal as this seat knows it, after any passes that would bring it the turn."""
        public = self._table.view.public
        if not public or public.deal.stage in (Stage.OVER, Stage.SCORING):
            return None
        if self._known[0] is not public and (known := self._table.known_to(self._seat)):
            deal, self._laid = self._table.deal_if_on_turn(self._seat) or known.deal, known.laid
            # A hint lasts for as long as the deal is the same object.
            before = self._known[1]
            self._known = public, before if before and self._is_same(before, deal) else deal
        return self._known[1]

    def _is_same(self, before: Deal, after: Deal) -> bool:
        """Say whether nothing has changed for this seat. Cards that others draw do not count."""
        if before.stage is Stage.DEALING and before.hands[self._seat] == after.hands[self._seat]:
            return replace(before, hands=after.hands, turn=after.turn) == after
        return before == after

    @property
    def _follows_backs(self) -> bool:
        """Whether the open trick has plays drawn as backs. A hint would give their faces away."""
        return self._table.view.public is not None and self._table.view.public.turn is not None

    @property
    def count(self) -> int:
        """How many cards the table counts in this seat's hand."""
        return self._count(deal) if (deal := self._deal) else 0

    @property
    def may_enter(self) -> bool:
        """Whether the player may enter a hand, which is when it has not been scanned whole."""
        return (deal := self._deal) is not None and self._can(deal)["enter"]

    def _count(self, deal: Deal) -> int:
        return max(0, deal.hands[self._seat].count - len(self._laid))

    @property
    def thinking(self) -> bool:
        """Whether a hint that this seat asked for is still being worked out."""
        deal = self._deal
        return (
            deal is not None and deal is self._asked_at and self._private.thinking(self._view(deal))
        )

    @property
    def stamp(self) -> str:
        """A token that changes with each of this seat's moves, so that no move counts twice."""
        public = self._table.view.public
        if not public:
            return ""
        own = sum(action.seat is self._seat for action in public.deal.actions)
        return f"{self._table.deal_id} {public.deal.stage.name} {own}"

    def _view(self, deal: Deal) -> SeatView:
        hand, dealt = deal.hands[self._seat], self._dealt()
        held = hand.known if hand.complete else hand.among or ()
        if not hand.complete and dealt is not None:
            held = held_now(deal, self._seat, dealt)
        return seat_view(deal, self._seat, minus(held, self._laid))

    def _dealt(self) -> Cards | None:
        """Return the hand as it was entered, or else as it was scanned before an unseen tribute."""
        if (entered := self._seating.hands.get(self._seat)) is not None:
            return tuple(map(Card, entered))
        states = self._table.match.states if self._table.match else ()
        scanned = (state.hands[self._seat] for state in states if state.stage is Stage.TRIBUTE)
        return next((hand.known for hand in scanned if hand.complete), None)

    def _question(self, deal: Deal, held: Cards) -> Text | None:
        """Return what to ask when cards have left the hand and the table cannot say which."""
        seat, seating = self._seat, self._seating
        is_old = seat in seating.before_tribute or seat not in seating.hands
        if held and is_old and swapped_unseen(deal, seat):
            return Text("Tap the card that you gave in tribute or return, if any")
        has_buried = self._banks(deal) and deal.stage is Stage.PLAY
        if held and has_buried and seat in seating.before_tribute:
            return Text("Tap the cards that you buried, if any are here")
        extra = len(held) - self._count(deal)
        if extra > 0 and deal.stage is Stage.PLAY and not deal.hands[seat].complete:
            return Text("Tap the cards that you no longer hold: {count}", count=extra)
        return None

    def _banks(self, deal: Deal | None) -> bool:
        return isinstance(deal, ShengjiDeal) and deal.banker is self._seat

    def _is_unfinished(self, deal: Deal, held: Cards) -> bool:
        """Say whether only a part of the hand is entered, although all of it has been drawn."""
        return 0 < len(held) < self._count(deal) and not deal.takes_bids

    def _can(self, deal: Deal) -> dict[str, bool]:
        """Return whether each of the phone's buttons may be used now."""
        mine, may_pass = self._seat in deal.waiting_for, deal.may_pass
        if self._follows_backs:
            mine, may_pass = self._count(deal) > 0, isinstance(deal, GuandanDeal)
        may_bank = isinstance(deal, ShengjiDeal) and deal.banker in (None, self._seat)
        has_hints = self._table.match is not None and self._table.match.setup.allows_hints
        return {
            "play": mine or deal.takes_bids,
            "pass": (mine and may_pass) or deal.challengeable,
            "kitty": may_bank and deal.stage is Stage.BIDDING,
            "hint": (has_hints and (mine or deal.takes_bids)) or self._may_reread,
            "enter": deal.stage is not Stage.DEALING and not deal.hands[self._seat].complete,
        }

    @property
    def _may_reread(self) -> bool:
        """Whether this seat's last play has another reading, which 提示 would switch to."""
        public = self._table.view.public
        others = public.deal.other_readings() if public else ()
        return bool(others) and others[0].seat is self._seat

    def view(self) -> Json | None:
        """Return the seat's private view as JSON, or None if no hand is being played."""
        if not (deal := self._deal):
            return None
        view, words = self._view(deal), self._station.words
        groups, count = self._private.groups(view), self._count(deal)
        differs = Text(
            "{held} cards here, but the table counts {count}", held=len(view.hand), count=count
        )
        return {
            "stamp": self.stamp,
            "deal": f"{self._station.store.match_number}.{self._table.deal_id}",
            "groups": [[asdict(face) for face in faces(group, deal)] for group in groups],
            "gone": given_up(deal, self._seat) + self._laid,
            "count": count,
            "note": words(differs) if view.hand and len(view.hand) != count else "",
            "question": words(self._question(deal, view.hand) or ""),
            "can": self._can(deal),
            "is_short": self._is_unfinished(deal, view.hand),
            "hint": self._hint(deal, view, tuple(card for group in groups for card in group)),
        }

    def _hint(self, deal: Deal, view: SeatView, shown: Cards) -> Json | None:
        match, words = self._table.match, self._station.words
        if deal is not self._asked_at or not match:
            return None
        public = self._table.view.public
        assert public
        asked = None if self._follows_backs else self._private.hint(view, match.standing)
        text, advice = asked or (what_is_legal(match, public), "")
        if self._is_unfinished(deal, view.hand):
            text = Text("Finish entering your hand first")
            advice = Text("{held} of {count} cards", held=len(view.hand), count=self._count(deal))
        elif self._can(deal)["kitty"] and not (asked and self._private.suggestion(view)):
            advice = Text("Once you have the kitty, tap Take the kitty for advice on burying")
        suggestion = self._private.suggestion(view) if asked else None
        marked = positions(cards_of(suggestion.move) if suggestion else (), shown)
        return {"text": words(text), "advice": words(advice), "marked": sorted(marked)}

    def ask_hint(self) -> None:
        """Start working out a hint, or move on to the next suggestion."""
        if deal := self._deal:
            self._asked_at, view = deal, self._view(deal)
            # Beside an unseen kitty, advice could name a card that is buried.
            in_doubt = self._question(deal, view.hand) or self._is_unfinished(deal, view.hand)
            if view.hand and not (in_doubt or self._follows_backs):
                self._private.ask(view, deal)

    def act(self, what: str, cards: Cards, now: float) -> Text | None:
        """Do what the phone's button `what` stands for. Return why it cannot be done, or None."""
        deal = self._deal
        if what == "sort":
            self._private.grouped = not self._private.grouped
        elif deal is None or not self._can(deal)[what]:
            return _NOT_NOW
        elif what == "enter":
            return self._enter(deal, cards)
        elif what == "kitty":
            return self._take_kitty()
        elif what == "hint" and not self._may_reread:
            self.ask_hint()
        elif what == "play" and cards:
            return self._play(deal, cards)
        else:
            self._station.send(Press(self._seat, Button(what), now))
        return None

    def _take_kitty(self) -> Text | None:
        """End the bidding, if this seat banks, and advise it on the burial."""
        deal = self._table.deal
        if not (isinstance(deal, ShengjiDeal) and deal.bid and self._banks(deal)):
            return Text("The table has seen no bid that makes you the banker")
        self._station.send(MakeMove(CloseBidding()))
        if self._table.match and self._table.match.setup.allows_hints:
            self.ask_hint()
        return None

    def _play(self, deal: Deal, cards: Cards) -> Text | None:
        held = self._view(deal).hand
        if not contains(held, cards):
            return Text("Those cards are not in your hand")
        events = self._station.send(EnterCards(self._seat, cards))
        refusal = next((event.why for event in events if isinstance(event, Refused)), None)
        if deal.stage is Stage.BURYING and not refusal:
            self._seating.hands[self._seat] = minus(held, cards)
        return refusal

    def _enter(self, deal: Deal, cards: Cards) -> Text | None:
        """Take the cards that the player entered as the hand. Return why not, or None."""
        most = deal.hand_size + KITTY_SIZE * isinstance(deal, ShengjiDeal)
        if len(cards) > most:
            return Text(
                "That is {count} cards. A hand has at most {most}", count=len(cards), most=most
            )
        # Only what everybody has seen may be held against an entry, or it could probe other hands.
        seen = self._table.view.public.deal.played if self._table.view.public else ()
        for card in cards:
            if cards.count(card) + seen.count(card) > COPIES:
                return Text("With those played, that makes more than two {card}", card=card)
        self._seating.hands[self._seat] = as_dealt(deal, self._seat, cards + self._laid)
        self._seating.before_tribute -= {self._seat}
        has_kitty = len(cards) > deal.hand_size
        if deal.stage not in (Stage.PLAY, Stage.TAKE_BACK) and not has_kitty:
            self._seating.before_tribute.add(self._seat)
        if has_kitty and deal.stage is Stage.BIDDING:
            self._take_kitty()
        return None
