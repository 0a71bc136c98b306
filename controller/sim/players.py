"""Four simulated people who act a deal out as they always have.

They never look at the screen, and need press nothing. Nothing here may read the table's state.
"""

from collections.abc import Sequence
from random import Random

from controller.rules.guandan.deal import GuandanDeal
from controller.rules.seats import SEATS, Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.sim import non_plays
from controller.sim.gestures import ActedDeal, Gestures, IntendedCard
from controller.sim.mishaps import between
from controller.sim.room import Room
from controller.sim.script import OpeningCards, Script
from controller.sim.surface import PhysicalCard
from controller.sim.trick_play import TrickPlay

# About as long as the play of a deal takes.
PLAY_SECONDS = 150
LEAST_BOMB = 4


class Players:
    def __init__(self, room: Room, chance: Random) -> None:
        self._room, self._chance = room, chance
        self._do = Gestures(room, chance)
        self.mishaps = self._do.mishaps

    def play(
        self, script: Script, scanned: bool = False, most_tricks: int | None = None
    ) -> ActedDeal:
        """Act from the draw, unless the hands have been `scanned`, until the cards are at rest."""
        do, acted = self._do, ActedDeal(script, self._room.now)
        do.hands, do.old_tricks = [list(hand) for hand in script.drawn], []
        if scanned:
            do.pause(2, 3)
        else:
            self._draw()
        acted.drawn = self._room.now
        if isinstance(script.deal, GuandanDeal):
            self._pay_tribute(acted)
        else:
            self._bid(acted)
        do.hands = [list(hand) for hand in script.hands]
        acted.thrown_in = not script.deal.actions or do.happens("dealt_again")
        if script.deal.actions:
            self._get_ready(script)
            TrickPlay(do, acted).run(self._chance.randint(0, 2) if acted.thrown_in else most_tricks)
        acted.ended = min(acted.ended, self._room.now)
        if most_tricks is None:
            self._talk_it_over(acted)
        return acted

    def shuffle(self, acted: ActedDeal) -> None:
        acted.shuffled = self._room.now
        non_plays.shuffle(self._do)

    def _draw(self) -> None:
        do, size = self._do, len(self._do.hands[0])
        piles = {seat: do.squared() for seat in SEATS if do.happens("drawn_onto_pad")}
        for number in range(size):
            for seat, lie in piles.items():
                do.put(seat, do.hands[seat][: number + 1], lie)
            self._room.wait(self._room.evening.tempo.draw / size)
        do.clear()
        for seat in SEATS:
            if do.happens("sorted_on_pad"):
                non_plays.sort_hand(do, seat)

    def _lay_shown(self, acted: ActedDeal, shown: OpeningCards) -> None:
        self._do.put(shown.seat, shown.pieces)
        number = -len(acted.meant) - 1
        acted.meant += [
            IntendedCard(self._room.now, p, shown.seat, None, number) for p in shown.pieces
        ]
        if self._do.happens("presses"):
            self._do.pause(0.1, 0.8)
            self._room.push(shown.seat, "play")

    def _pay_tribute(self, acted: ActedDeal) -> None:
        do, chance = self._do, self._chance
        do.pause(2, 6)
        if not acted.script.rounds or do.happens("tribute_by_hand"):
            return
        left_lying = do.happens("tribute_left_lying")
        for gifts in acted.script.rounds:
            for gift in gifts:
                self._lay_shown(acted, gift)
                do.pause(1, 2.5)
            do.pause(0.3, 2)
            for gift in gifts:
                if not left_lying:
                    do.take(gift.pieces)
                elif chance.random() < 0.7:
                    do.leave(gift.taker, gift.pieces, between(chance, 0.5, 8))
                else:
                    do.leave(gift.seat, gift.pieces, between(chance, 2, 20))
            do.pause(1, 5)

    def _bid(self, acted: ActedDeal) -> None:
        do = self._do
        for bid in acted.script.rounds[0] if acted.script.rounds else ():
            if not do.happens("bid_unseen"):
                self._lay_shown(acted, bid)
            do.pause(2, 8)
        self._room.wait(between(self._chance, 1, 25))
        do.clear()
        self._room.wait(between(self._chance, 3, 40))

    def _get_ready(self, script: Script) -> None:
        do, deal, room, uniform = self._do, script.deal, self._room, self._chance.uniform
        if isinstance(deal, ShengjiDeal) and deal.banker is not None and do.happens("kitty_on_pad"):
            do.put(deal.banker, script.kitty, do.squared())
            do.pause(0, 6)
        turns = [turn for trick in script.tricks() for turn in trick]
        for seat in SEATS:
            bombs = [t.pieces for t in turns if t.seat is seat and _is_bomb(t.pieces)]
            if bombs and do.happens("bomb_parked"):
                do.put(seat, self._chance.choice(bombs), do.squared())
                do.pause(0.5, 3)
        if do.happens("unplugged"):
            room.plan(uniform(0, PLAY_SECONDS), lambda: room.surface.unplug(uniform(1, 5)))
        if do.happens("restart"):
            room.plan(uniform(0, PLAY_SECONDS), room.restart)

    def _talk_it_over(self, acted: ActedDeal) -> None:
        do, chance, deal = self._do, self._chance, acted.script.deal
        last = acted.meant[-1].zone if acted.meant else Seat.SOUTH
        non_plays.show_the_rest(do, (*last.others, last))
        if isinstance(deal, ShengjiDeal) and deal.banker is not None and not acted.thrown_in:
            do.pause(0.5, 3)
            if chance.random() < 0.75:
                do.put(chance.choice((deal.banker, deal.winners[-1])), acted.script.kitty)
                do.pause(2, 5)
            self._count_points(deal)
        if do.old_tricks and do.happens("gone_over"):
            do.pause(1, 15)
            for trick in do.old_tricks[-chance.randint(1, 4) :]:
                non_plays.lay_out_again(do, trick)
        self._room.wait(between(chance, 2, 12) * chance.choice([1] * 12 + [10]))
        self._room.finish_plans()

    def _count_points(self, deal: ShengjiDeal) -> None:
        do = self._do
        won = zip(do.old_tricks, deal.winners, strict=False)
        pieces = [p for trick, seat in won if deal.attacks(seat) for _, some in trick for p in some]
        if do.happens("points_counted"):
            counter = self._chance.choice(SEATS)
            for piece in filter(TrickPlay.scores, pieces):
                do.put(counter, [piece])
                do.pause(0.2, 1)


def _is_bomb(pieces: Sequence[PhysicalCard]) -> bool:
    return len(pieces) >= LEAST_BOMB and len({piece.card.rank for piece in pieces}) < 3
