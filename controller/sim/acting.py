"""Acts a recorded deal out on the simulated hardware, for `replay --through`."""

from collections.abc import Sequence
from dataclasses import replace

from controller.rules.cards import Cards, minus
from controller.rules.deal import Deal
from controller.rules.games import Game, Terms
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Action, Pass, Way
from controller.rules.results import Result
from controller.rules.seats import Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.sim.fingers import Fingers, shows
from controller.sim.rig import Rig
from controller.sim.surface import PIECES, Piece, pieces_for
from controller.table.log import NewMatch, StartDeal

WAITING_SECONDS = 12


class NotTakenError(Exception):
    """The table did not take an action as it was made."""

    def __init__(self, play: int | None, said: str) -> None:
        super().__init__(said)
        self.play, self.said = play, said


class Actor:
    """Lays a record's cards, spreading them when the table asks. It picks none by hand."""

    def __init__(self, rig: Rig) -> None:
        self._rig, self._fingers = rig, Fingers(rig)
        self._desk = rig.station.table.desk
        self._hands: list[list[Piece]] = []
        self._spare: list[Piece] = []

    def act_out(self, game: Game, first: Deal, actions: Sequence[Action]) -> Result:
        """`first` is the deal at its first lead."""
        self._spare = list(PIECES)
        self._hands = [self._take(hand.known) for hand in first.hands]
        self._begin(game, first)
        for index, action in enumerate(actions):
            self._make(index, action)
        self._rig.wait(0.1)
        deal = self._desk.deal
        if deal is None or deal.result is None or self._fingers.panel != "result":
            raise NotTakenError(None, self._said())
        self._check_cards(deal, actions)
        return deal.result

    def _take(self, cards: Cards) -> list[Piece]:
        pieces = pieces_for(cards, self._spare)
        self._spare = [piece for piece in self._spare if piece not in pieces]
        return pieces

    def _pieces(self, seat: Seat, cards: Cards) -> list[Piece]:
        hand = self._hands[seat]
        hand += self._take(minus(cards, (piece.card for piece in hand)))
        return pieces_for(cards, hand)

    def _said(self) -> str:
        scene = self._rig.scene
        return scene.panel.title if scene.panel else scene.prompt.text

    def _begin(self, game: Game, first: Deal) -> None:
        rig, fingers = self._rig, self._fingers
        terms, way = _terms_from_first_lead(first), Way.TRACKED if any(self._hands) else Way.WATCHED
        rig.surface.clear()
        rig.wait(1)
        self._desk.commit(NewMatch(game, terms.rules, way))
        rig.station.table.show(self._desk.commit(StartDeal(terms, way)))
        if way is Way.TRACKED:
            if all(self._hands) or not rig.surface.deals_in_turn:
                fingers.count_in(self._hands, first.turn, 1 if rig.surface.deals_in_turn else 3)
            if fingers.dealing:
                fingers.from_menu(Seat.SOUTH, "end_dealing", "play_on")
        if isinstance(first, ShengjiDeal):
            fingers.answer(first.turn, first.trump or "none")
            if first.buried:
                rig.surface.lay(first.turn, self._take(first.buried), face_down=True)
            rig.wait(1)
            fingers.press(first.turn, "play")
            rig.wait_for(lambda: rig.scene.prompt.topic == "lead", WAITING_SECONDS)
            rig.surface.clear()
        rig.wait(2.5)

    def _actions(self) -> int:
        return len(self._desk.deal.actions) if self._desk.deal else 0

    def _make(self, index: int, action: Action) -> None:
        rig, seat = self._rig, action.seat
        if isinstance(action, Pass):
            self._fingers.press(seat, "pass")
        else:
            rig.surface.lift(seat)
            # A camera must see the bare table, or it takes a card's twin for the card itself.
            rig.wait(0.1 if rig.surface.tuning.lasting_marks else 0.6)
            shown = self._pieces(seat, action.attempted or action.cards)
            kept = pieces_for(action.cards, shown)
            rig.surface.lay(seat, shown)
            self._confirm(seat, action.attempted or action.cards)
            if action.attempted:
                if rig.scene.prompt.topic != "take_back":
                    self._fingers.press(seat.next, "pass")
                rig.surface.lift(seat, [piece for piece in shown if piece not in kept])
                rig.wait(0.8)
                self._confirm(seat, action.cards)
            self._hands[seat] = [piece for piece in self._hands[seat] if piece not in kept]
            self._fingers.declare(seat, action.reading)
        if not rig.wait_for(lambda: self._actions() == index + 1, 1):
            raise NotTakenError(index, self._said())

    def _confirm(self, seat: Seat, cards: Cards) -> None:
        """Press once the screen shows the right count, and with a camera the right cards."""
        rig, ledger = self._rig, self._desk.ledger

        def taken() -> bool:
            return self._desk.ledger is not ledger

        def looks_right() -> bool:
            place = rig.scene.places[seat]
            faces_right = not place.laid_cards or shows(place.laid_cards, cards)
            return taken() or (place.laid == len(cards) and faces_right)

        for _ in range(4):
            if rig.wait_for(looks_right, 3):
                break
            rig.surface.spread(seat)
        for _ in range(2):
            if not taken():
                self._fingers.press(seat, "play")
                rig.wait_for(lambda: taken() or rig.scene.prompt.tone == "warn", WAITING_SECONDS)

    def _check_cards(self, deal: Deal, actions: Sequence[Action]) -> None:
        def laid(action: Action) -> list[str]:
            return [] if isinstance(action, Pass) else sorted(action.cards)

        for index, (made, read) in enumerate(zip(actions, deal.actions, strict=True)):
            if laid(made) != laid(read):
                raise NotTakenError(index, f"read as {' '.join(laid(read))}")


def _terms_from_first_lead(first: Deal) -> Terms:
    """A record's hands are those after tribute, and it need hold no bids."""
    if isinstance(first, GuandanDeal):
        return replace(first.terms, previous=None, first_draw=first.turn)
    assert isinstance(first, ShengjiDeal)
    return replace(first.terms, rules=replace(first.terms.rules, trump_choice="banker"))
