"""Acts a recorded deal out on the simulated hardware, for `replay --through`."""

from collections.abc import Sequence
from dataclasses import replace

from controller.rules.cards import Cards, minus
from controller.rules.deal import Deal, Stage
from controller.rules.games import Game, Terms
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Action, Pass, Play, TrackingMode
from controller.rules.results import Result
from controller.rules.seats import Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.sim.scanning import scan_in
from controller.sim.simulated_table import SimulatedTable
from controller.sim.surface import PIECES, PhysicalCard, pieces_for
from controller.table.commands import StartMatch
from controller.table.dealing import DEALING_PAUSE
from controller.table.log import NewMatch

TURN_SECONDS = 0.7


class NotTakenError(Exception):
    """The table did not take an action as it was made."""

    def __init__(self, play: int | None, said: str) -> None:
        super().__init__(said)
        self.play, self.said = play, said


class RecordActor:
    """Lays each of a record's plays and presses for it, without looking at the screen."""

    def __init__(self, sim: SimulatedTable) -> None:
        self._sim = sim
        self._hands: list[list[PhysicalCard]] = []
        self._spare: list[PhysicalCard] = []

    def act_out(self, game: Game, first: Deal, last: Deal) -> Result:
        """From the deal at its first lead to the deal at its end. The result is the table's own."""
        self._spare = list(PIECES)
        self._hands = [self._take(hand.known) for hand in first.hands]
        self._begin(game, first)
        for index, action in enumerate(last.actions):
            if index and index in last.trick_starts:
                self._sim.surface.clear()
                self._sim.wait(TURN_SECONDS)
            self._make(action)
        self._sim.wait(2 * TURN_SECONDS)
        table = self._sim.station.table
        assert table.deal
        _compare(last.actions, table.deal.actions)
        if table.announced is None:
            raise NotTakenError(None, self._sim.scene.prompt.text)
        return table.announced

    def _take(self, cards: Cards) -> list[PhysicalCard]:
        pieces = pieces_for(cards, self._spare)
        self._spare = [piece for piece in self._spare if piece not in pieces]
        return pieces

    def _pieces(self, seat: Seat, cards: Cards) -> list[PhysicalCard]:
        hand = self._hands[seat]
        hand += self._take(minus(cards, (piece.card for piece in hand)))
        return pieces_for(cards, hand)

    def _begin(self, game: Game, first: Deal) -> None:
        sim, terms = self._sim, _terms_from_first_lead(first)
        scanned = all(hand.complete for hand in first.hands)
        setup = NewMatch(
            game, terms.rules, TrackingMode.TRACKED if scanned else TrackingMode.WATCHED
        )
        sim.station.send(StartMatch(setup, terms=terms))
        sim.wait(1)
        if scanned:
            scan_in(sim, self._hands, first.turn)
            deal = sim.station.table.deal
            sim.wait(DEALING_PAUSE + 1 if deal and deal.stage is Stage.DEALING else 1)
        if isinstance(first, ShengjiDeal):
            sim.station.menus.choose(first.trump or "none")
        sim.wait(1)

    def _make(self, action: Action) -> None:
        sim, seat = self._sim, action.seat
        if isinstance(action, Play):
            shown = self._pieces(seat, action.attempted or action.cards)
            kept = pieces_for(action.cards, shown)
            sim.surface.lift(seat)
            sim.surface.lay(seat, shown)
            sim.wait(TURN_SECONDS)
            sim.push(seat, "play")
            if action.attempted:
                sim.wait(2 * TURN_SECONDS)
                sim.surface.lift(seat, [piece for piece in shown if piece not in kept])
                sim.wait(2 * TURN_SECONDS)
            self._hands[seat] = [piece for piece in self._hands[seat] if piece not in kept]
        else:
            sim.push(seat, "pass")
        sim.wait(TURN_SECONDS / 2)


def _compare(made: Sequence[Action], read: Sequence[Action]) -> None:
    def laid(action: Action) -> list[object]:
        return [action.seat, *([] if isinstance(action, Pass) else sorted(action.cards))]

    for index, action in enumerate(made):
        if index == len(read):
            raise NotTakenError(index, "it was not read")
        if laid(action) != laid(read[index]):
            raise NotTakenError(index, "read as " + " ".join(map(str, laid(read[index])[1:])))


def _terms_from_first_lead(first: Deal) -> Terms:
    """A record's hands are those after tribute, and it need hold no bids."""
    if isinstance(first, GuandanDeal):
        return replace(first.terms, previous=None, first_draw=first.turn)
    assert isinstance(first, ShengjiDeal)
    return replace(first.terms, rules=replace(first.terms.rules, trump_choice="banker"))
