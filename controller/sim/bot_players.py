"""Bots that keep a person company in the window. They lay cards and press pins as players do."""

from random import Random

from controller.bots.opponents import Strength, chosen
from controller.bots.view import SeatView
from controller.rules.cards import Cards, contains
from controller.rules.deal import Deal, Stage
from controller.rules.moves import Bid, Bury, Move, NameTrump, Pass, Play
from controller.rules.seats import SEATS, Seat
from controller.rules.shengji import throws
from controller.rules.shengji.bids import check_bid, possible_bids
from controller.rules.shengji.deal import ShengjiDeal
from controller.sim.button_presser import ButtonPresser
from controller.sim.packs import Pack
from controller.sim.retry import Retry
from controller.sim.scanning import scan_in
from controller.sim.simulated_table import SimulatedTable
from controller.sim.surface import FANNED, PIECES, STACKED, pieces_for
from controller.station.station import Feature
from controller.table import events
from controller.table.log import StartDeal
from controller.ui.menus.common import FormKey
from controller.ui.views.hints import cards_of

PAUSE_SECONDS = 0.7
# Time for the person to act first: after an undo, on a wildcard's reading, on a chance to bid.
COURTESY_SECONDS = 4.0
_SPECTATOR_ANSWERS: dict[str, str] = {
    FormKey.NEW_MATCH: "start",
    FormKey.RESULT: "accept",
    FormKey.MATCH_OVER: "new",
    FormKey.MISDEAL: "play_on",
}


class BotPlayers(Feature):
    """They play the cards that the table has on record, so an undo moves their hands too."""

    def __init__(self, sim: SimulatedTable, human: Seat | None) -> None:
        self._sim, self._human = sim, human
        self._table, self._buttons = sim.station.table, ButtonPresser(sim)
        self._rng = Random(f"bots {sim.options.seed}")
        self._packs: list[tuple[StartDeal, Pack]] = []
        self._changes = 0
        self._gathered: int | None = None
        self._undone = self._dealt = False
        self.strength = Strength.EXPERT

    def begin(self, retry: Retry) -> None:
        """Leave the match in play, and take a finished deal up again."""
        self._sim.station.send(retry.start)
        match, deal = self._table.match, self._table.deal
        if match and match.deal_log and deal:
            pack = Pack(deal.hand_size, self._rng, (*sum(retry.hands, ()), *retry.kitty))
            self._packs.append((match.deal_log.start, pack))

    def hear(self, event: events.Event) -> None:
        self._changes += isinstance(event, events.EntryRecorded)
        self._dealt |= isinstance(event, events.DealStarted)
        self._undone |= isinstance(event, events.MovesRetracted) and event.by_players

    @property
    def pack(self) -> Pack | None:
        match, deal = self._table.match, self._table.deal
        if not (match and match.deal_log and deal):
            return None
        if not any(start is match.deal_log.start for start, _ in self._packs):
            self._packs = [
                *self._packs[-3:],
                (match.deal_log.start, Pack(deal.hand_size, self._rng)),
            ]
        return next(pack for start, pack in reversed(self._packs) if start is match.deal_log.start)

    def lay(self, seat: Seat, cards: Cards) -> None:
        """Put these faces in a seat's zone, in place of whatever lies there."""
        surface = self._sim.surface
        match = self._table.match
        deal = self._table.deal
        pack = self.pack
        assert match
        assert deal
        assert pack
        if deal.stage is Stage.TAKE_BACK and contains((p.card for p in surface.lying[seat]), cards):
            kept = pieces_for(cards, surface.lying[seat])
            surface.lift(seat, [piece for piece in surface.lying[seat] if piece not in kept])
            return
        surface.lift(seat)
        spent = {
            card_id
            for step in match.steps
            if step.move in deal.actions
            for card_id in step.card_ids
        }
        lying = [piece for zone in surface.lying for piece in zone]
        own_first = (*pack.dealt[seat], *pack.kitty, *PIECES)
        free = dict.fromkeys(p for p in own_first if p.tag not in spent and p not in lying)
        burying = deal.stage is Stage.BURYING
        pack.buried = cards if burying else pack.buried
        if cards and contains((piece.card for piece in free), cards):
            surface.lay(
                seat, pieces_for(cards, free), STACKED if burying and surface.camera else FANNED
            )

    def act(self) -> None:
        """Make the next move that falls to a bot, or let a moment pass."""
        sim, deal, pack = self._sim, self._table.deal, self.pack
        if self._undone or self._dealt:
            undone, self._undone, self._dealt = self._undone, False, False
            self._gathered = None
            sim.surface.clear()
            self._pause(COURTESY_SECONDS if undone else 2 * PAUSE_SECONDS)
        elif self._buttons.panel:
            self._answer(self._buttons.panel)
        elif deal and pack and deal.stage is Stage.DEALING:
            left = [pack.undealt(deal, seat) for seat in SEATS]
            scan_in(sim, left, deal.turn)
            sim.wait(PAUSE_SECONDS)
        elif isinstance(deal, ShengjiDeal) and pack and deal.stage is Stage.BIDDING:
            self._bid(deal, pack)
        elif deal and pack:
            self._play(deal, pack)
        sim.wait(0.05)

    def _pause(self, seconds: float) -> bool:
        """Wait, and say whether the table is still as it was."""
        changes, panel = self._changes, self._buttons.panel
        return not self._sim.wait_for(
            lambda: self._changes != changes or self._buttons.panel != panel, seconds
        )

    def _think(self, view: SeatView) -> Move | None:
        advisor = self._sim.station.advisor
        self._sim.wait_for(lambda: advisor.advise(view) is not None, 30)
        # The person's partner always does its best.
        is_opponent = self._human is None or view.seat.team is not self._human.team
        strength = self.strength if is_opponent else Strength.EXPERT
        return chosen(advisor.advise(view) or (), strength, self._rng)

    def _answer(self, panel: str) -> None:
        deal, pack = self._table.deal, self.pack
        if deal and pack and deal.stage is Stage.NAMING_TRUMP and deal.turn is not self._human:
            move = self._think(pack.view(deal, deal.turn))
            if isinstance(move, NameTrump) and panel == "trump" and self._pause(2):
                self._buttons.choose(deal.turn, move.suit or "none")
        elif self._human is None and panel in _SPECTATOR_ANSWERS and self._pause(3):
            self._buttons.choose(Seat.SOUTH, _SPECTATOR_ANSWERS[panel])

    def _make(self, seat: Seat, cards: Cards) -> None:
        changes = self._changes
        self.lay(seat, cards)
        self._buttons.press(seat, "play")
        self._sim.wait_for(lambda: self._changes != changes, 8)

    def _gather(self) -> None:
        """Sweep away what lies there now, after the person has had a moment to see it."""
        surface = self._sim.surface
        lying = [list(cards) for cards in surface.lying]
        self._pause(2 * PAUSE_SECONDS)
        for seat in SEATS:
            if lying[seat]:
                surface.lift(seat, lying[seat])

    def _bid(self, deal: ShengjiDeal, pack: Pack) -> None:
        self._sim.surface.clear()
        for seat in SEATS:
            bid = None if seat is self._human else self._think(pack.view(deal, seat))
            if isinstance(bid, Bid):
                if self._pause(2 * PAUSE_SECONDS) and self._table.deal is deal:
                    self._make(seat, bid.cards)
                return
        if deal.bid and deal.banker is self._human:
            return
        if not self._pause(2 * COURTESY_SECONDS if self._human_can_bid(deal, pack) else 2):
            return
        if deal.bid and deal.banker is not None:
            self._buttons.press(deal.banker, "play")
            self._pause(3)
        else:
            self._buttons.press(Seat.NORTH, "pass")
            redeal = deal.terms.rules.no_bid == "redeal"
            self._buttons.choose(Seat.NORTH, "yes" if redeal else pack.kitty[0].card.suit or "none")

    def _human_can_bid(self, deal: ShengjiDeal, pack: Pack) -> bool:
        if (seat := self._human) is None:
            return False
        held = (
            cards for cards in possible_bids(deal.level) if contains(pack.hand(deal, seat), cards)
        )
        return any(not check_bid(Bid(seat, cards), deal.bid, deal.level) for cards in held)

    def _play(self, deal: Deal, pack: Pack) -> None:
        if deal.stage is Stage.PLAY and not deal.trick and self._gathered != len(deal.actions):
            self._gathered = len(deal.actions)
            self._gather()
            return
        if (
            isinstance(deal, ShengjiDeal)
            and deal.challengeable
            and len(deal.trick) == 1
            and _beaten(deal, pack)
        ):
            self._buttons.press(
                next(s for s in deal.trick[0].seat.others if s is not self._human), "pass"
            )
            return
        seat = next((seat for seat in deal.waiting_for if seat is not self._human), None)
        if seat is None:
            return
        courteous = deal.other_readings() and deal.actions[-1].seat is self._human
        move = self._choose(deal, pack, seat)
        if not self._pause(
            COURTESY_SECONDS if courteous else PAUSE_SECONDS * (1 + (not deal.trick))
        ):
            return
        if self._table.deal is not deal or self._buttons.panel or move is None:
            return
        if isinstance(move, Pass):
            self._buttons.press(seat, "pass")
            return
        self._make(seat, cards_of(move))
        if isinstance(move, Play):
            self._buttons.declare(seat, move.reading)
        elif isinstance(move, Bury) or deal.stage is Stage.TRIBUTE:
            self._sim.wait(PAUSE_SECONDS)
            self._sim.surface.lift(seat)

    def _choose(self, deal: Deal, pack: Pack, seat: Seat) -> Move | None:
        if isinstance(deal, ShengjiDeal) and deal.failed_throw:
            allowed = deal.forced_parts(seat, deal.failed_throw)
            return Play(
                seat, next((cards for cards in _beaten(deal, pack) if cards in allowed), allowed[0])
            )
        return self._think(pack.view(deal, seat))


def _beaten(deal: ShengjiDeal, pack: Pack) -> list[Cards]:
    """The parts of the throw on the table that the real hands beat."""
    lead = deal.to_beat or Play(deal.turn, deal.failed_throw)
    others = [pack.hand(deal, seat) for seat in lead.seat.others]
    return [unit.cards for unit in throws.beaten_units(deal.order, lead.cards, others)]
