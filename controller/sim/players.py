"""Four simulated people who play a deal as they always have.

They never look at the screen, and need press nothing. Nothing here may read the table's state.
"""

from collections import Counter
from collections.abc import Sequence
from random import Random

from controller.rules.deal import Stage
from controller.rules.moves import Bid, Bury, CloseBidding, Move, NameTrump, Pass, Play
from controller.rules.seats import SEATS, Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.sim.rig import Rig
from controller.sim.surface import Piece, pieces_for
from controller.sim.truth import Bot, Truth

DRAW_SECONDS = 24
# About as long as the play of a deal takes.
PLAY_SECONDS = 150
# Of hidden cards, the share that nobody notices. Of deals, that in which the rest is shown.
NEVER_SPREAD, SHOWS_THE_REST = 0.2, 0.7


class NobodyBidError(Exception):
    """The cards must be dealt again."""


class Players:
    def __init__(self, rig: Rig, bot: Bot, chance: Random) -> None:
        self._rig, self._surface, self._bot, self._chance = rig, rig.surface, bot, chance
        self._rates = rig.build.rates
        self.mishaps: Counter[str] = Counter()

    def play(self, truth: Truth, drawn: bool) -> None:
        """From the draw, unless the hands are `drawn` already, to the last card."""
        self._truth = truth
        self._surface.held = lambda seat: truth.hands[seat]
        self._pause(2, 3) if drawn else self._pause(DRAW_SECONDS / 2, DRAW_SECONDS * 0.8)
        self._bid() if isinstance(truth.deal, ShengjiDeal) else self._pay_tribute()
        self._plan_accidents()
        while truth.deal.stage is not Stage.OVER:
            self._shengji_trick() if isinstance(truth.deal, ShengjiDeal) else self._guandan_turn()
        self._pause(1, 3)
        for seat in SEATS:
            if truth.hands[seat] and self._chance.random() < SHOWS_THE_REST:
                self._surface.lay(seat, truth.hands[seat])
                self._pause(0.5, 1.5)
        self._pause(3, 6)
        self._rig.finish_plans()

    def _pause(self, least: float, most: float) -> None:
        self._rig.wait(self._chance.uniform(least, most))

    def _happens(self, mishap: str) -> bool:
        happens = bool(self._chance.random() < getattr(self._rates, mishap))
        self.mishaps[mishap] += happens
        return happens

    def _plan_accidents(self) -> None:
        rig, uniform = self._rig, self._chance.uniform
        if self._happens("unplugged"):
            rig.plan(uniform(0, PLAY_SECONDS), lambda: self._surface.unplug(uniform(1, 5)))
        if self._happens("restart"):
            rig.plan(uniform(0, PLAY_SECONDS), rig.restart)

    def _choose(self, seat: Seat) -> Move:
        move = self._bot(self._truth.view(seat))
        assert move
        return move

    def _pay_tribute(self) -> None:
        truth = self._truth
        self._pause(3, 6)
        by_hand = truth.deal.stage is Stage.TRIBUTE and self._happens("tribute_by_hand")
        while (stage := truth.deal.stage) is not Stage.PLAY:
            while truth.deal.stage is stage:
                move = self._choose(seat := truth.deal.waiting_for[0])
                if not by_hand:
                    self._surface.lay(seat, truth.pieces(seat, move))
                truth.advance(move)
                self._pause(1, 2.5)
            self._pause(0.5, 2)
            self._surface.clear()
            self._pause(1, 3)

    def _bid(self) -> None:
        truth = self._truth
        while truth.deal.stage is Stage.BIDDING:
            bids = (self._bot(truth.view(seat)) for seat in self._chance.sample(SEATS, len(SEATS)))
            if not isinstance(bid := next(filter(None, bids), None), Bid):
                break
            lying = self._surface.lying[bid.seat]
            shown = pieces_for(bid.cards, dict.fromkeys((*lying, *truth.hands[bid.seat])))
            self._surface.lay(bid.seat, [piece for piece in shown if piece not in lying])
            truth.advance(bid)
            self._pause(3, 6)
        self._pause(2, 5)
        self._surface.clear()
        truth.advance(self._end_of_bidding())
        bury = self._choose(truth.deal.turn)
        assert isinstance(bury, Bury)
        truth.give_up(truth.deal.turn, truth.pieces(truth.deal.turn, bury))
        truth.advance(bury)
        self._pause(6, 12)

    def _end_of_bidding(self) -> Move:
        deal = self._truth.deal
        assert isinstance(deal, ShengjiDeal)
        if deal.stage is Stage.NAMING_TRUMP:
            return self._choose(deal.turn)
        if deal.bid:
            return CloseBidding()
        if deal.terms.rules.no_bid == "redeal":
            raise NobodyBidError
        return NameTrump(self._truth.kitty[0].card.suit, deal.turn)

    def _guandan_turn(self) -> None:
        truth, seat = self._truth, self._truth.deal.turn
        self._fidget(seat)
        move = self._choose(seat)
        if isinstance(move, Pass):
            self._pause(0.4, 1.4)
        else:
            self._pause(0.6, 3.5)
            self._lay(seat, self._take(seat, move))
        truth.advance(move)
        if isinstance(move, Pass) and not truth.deal.trick:
            self._pause(0.3, 1.2)
            for each in SEATS:
                lying = self._surface.lying[each]
                if lying and (len(lying) > 10 or not self._happens("leftover")):
                    self._surface.lift(each)

    def _shengji_trick(self) -> None:
        truth, leader = self._truth, self._truth.deal.turn
        self._fidget(leader)
        self._pause(1, 4)
        self._lead(leader)
        follows = []
        for seat in leader.others:
            move = self._choose(seat)
            follows.append((seat, self._take(seat, move)))
            truth.advance(move)
        if self._happens("any_order"):
            self._chance.shuffle(follows)
        for seat, pieces in follows:
            self._fidget(seat)
            self._pause(0.4, 2)
            self._lay(seat, pieces)
        self._pause(1.2, 2.5)
        self._surface.clear()

    def _lead(self, seat: Seat) -> None:
        truth, move = self._truth, self._choose(seat)
        laid = self._take(seat, move)
        self._lay(seat, laid)
        truth.advance(move)
        deal = truth.deal
        if isinstance(deal, ShengjiDeal) and deal.failed_throw:
            # Somebody says that they can beat it, and the leader takes the rest back.
            kept = deal.forced_parts(seat, deal.failed_throw)[0]
            back = [piece for piece in laid if piece not in pieces_for(kept, laid)]
            self._pause(1.5, 3)
            self._surface.lift(seat, back)
            truth.hands[seat] += back
            truth.advance(Play(seat, kept, attempted=deal.failed_throw))

    def _take(self, seat: Seat, move: Move) -> list[Piece]:
        pieces = self._truth.pieces(seat, move)
        self._truth.give_up(seat, pieces)
        return pieces

    def _lay(self, seat: Seat, pieces: Sequence[Piece]) -> None:
        surface, several = self._surface, len(pieces) > 1
        if several and self._happens("hidden"):
            surface.lay(seat, pieces, hidden=[self._chance.choice(pieces)])
            if self._chance.random() > NEVER_SPREAD:
                self._pause(1, 3)
                surface.spread(seat)
        elif several and self._happens("two_goes"):
            cut = self._chance.randrange(1, len(pieces))
            surface.lay(seat, pieces[:cut])
            self._pause(0.9, 1.8)
            surface.lay(seat, pieces[cut:])
        else:
            surface.lay(seat, pieces)
        self._pause(0.5, 0.9)

    def _fidget(self, seat: Seat) -> None:
        """What people do before a turn, which changes nothing in the game."""
        chance, surface, hands = self._chance, self._surface, self._truth.hands
        other = chance.choice(seat.others)
        if hands[seat] and self._happens("second_thoughts"):
            rank = chance.choice(hands[seat]).card.rank
            tried = [piece for piece in hands[seat] if piece.card.rank is rank][
                : chance.randint(1, 3)
            ]
            self._pause(0.5, 2)
            surface.lay(seat, tried)
            self._pause(1, 2.5)
            surface.lift(seat, tried)
        if hands[other] and self._happens("rested"):
            hand = list(hands[other])
            surface.lay(other, hand, stacked=True)
            self._pause(2, 6)
            surface.lift(other, hand)
        if self._happens("wrong_press"):
            self._rig.push(chance.choice(SEATS), chance.choice(("play", "pass")))
