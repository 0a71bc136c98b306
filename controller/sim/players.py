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
    def __init__(self, room: Room, rng: Random) -> None:
        self._room, self._rng = room, rng
        self._gestures = Gestures(room, rng)
        self.mishaps = self._gestures.mishaps

    def play(
        self, script: Script, scanned: bool = False, most_tricks: int | None = None
    ) -> ActedDeal:
        """Act from the draw, unless the hands have been `scanned`, until the cards are at rest."""
        gestures, acted = self._gestures, ActedDeal(script, self._room.now)
        gestures.hands, gestures.old_tricks = [list(hand) for hand in script.drawn], []
        if scanned:
            gestures.pause(2, 3)
        else:
            self._draw()
        acted.drawn = self._room.now
        if isinstance(script.deal, GuandanDeal):
            self._pay_tribute(acted)
        else:
            self._bid(acted)
        gestures.hands = [list(hand) for hand in script.hands]
        acted.thrown_in = not script.deal.actions or gestures.happens("dealt_again")
        if script.deal.actions:
            self._before_play(script)
            TrickPlay(gestures, acted).run(
                self._rng.randint(0, 2) if acted.thrown_in else most_tricks
            )
        acted.ended = min(acted.ended, self._room.now)
        if most_tricks is None:
            self._after_play(acted)
        return acted

    def shuffle(self, acted: ActedDeal) -> None:
        acted.shuffled = self._room.now
        non_plays.shuffle(self._gestures)

    def _draw(self) -> None:
        gestures, size = self._gestures, len(self._gestures.hands[0])
        piles = {seat: gestures.squared() for seat in SEATS if gestures.happens("drawn_onto_pad")}
        for number in range(size):
            for seat, arrangement in piles.items():
                gestures.put(seat, gestures.hands[seat][: number + 1], arrangement)
            self._room.wait(self._room.evening.tempo.draw / size)
        gestures.clear()
        for seat in SEATS:
            if gestures.happens("sorted_on_pad"):
                non_plays.sort_hand(gestures, seat)

    def _lay_shown(self, acted: ActedDeal, shown: OpeningCards) -> None:
        self._gestures.put(shown.seat, shown.pieces)
        number = -len(acted.intended) - 1
        acted.intended += [
            IntendedCard(self._room.now, p, shown.seat, None, number) for p in shown.pieces
        ]
        if self._gestures.happens("presses"):
            self._gestures.pause(0.1, 0.8)
            self._room.push(shown.seat, "play")

    def _pay_tribute(self, acted: ActedDeal) -> None:
        gestures, rng = self._gestures, self._rng
        gestures.pause(2, 6)
        if not acted.script.rounds or gestures.happens("tribute_by_hand"):
            return
        left_lying = gestures.happens("tribute_left_lying")
        for gifts in acted.script.rounds:
            for gift in gifts:
                self._lay_shown(acted, gift)
                gestures.pause(1, 2.5)
            gestures.pause(0.3, 2)
            for gift in gifts:
                if not left_lying:
                    gestures.take(gift.pieces)
                elif rng.random() < 0.7:
                    gestures.leave(gift.taker, gift.pieces, between(rng, 0.5, 8))
                else:
                    gestures.leave(gift.seat, gift.pieces, between(rng, 2, 20))
            gestures.pause(1, 5)

    def _bid(self, acted: ActedDeal) -> None:
        gestures = self._gestures
        for bid in acted.script.rounds[0] if acted.script.rounds else ():
            if not gestures.happens("bid_unseen"):
                self._lay_shown(acted, bid)
            gestures.pause(2, 8)
        self._room.wait(between(self._rng, 1, 25))
        gestures.clear()
        self._room.wait(between(self._rng, 3, 40))

    def _before_play(self, script: Script) -> None:
        gestures, deal, room, uniform = self._gestures, script.deal, self._room, self._rng.uniform
        if (
            isinstance(deal, ShengjiDeal)
            and deal.banker is not None
            and gestures.happens("kitty_on_pad")
        ):
            gestures.put(deal.banker, script.kitty, gestures.squared())
            gestures.pause(0, 6)
        turns = [turn for trick in script.tricks() for turn in trick]
        for seat in SEATS:
            bombs = [t.pieces for t in turns if t.seat is seat and _is_bomb(t.pieces)]
            if bombs and gestures.happens("bomb_parked"):
                gestures.put(seat, self._rng.choice(bombs), gestures.squared())
                gestures.pause(0.5, 3)
        if gestures.happens("unplugged"):
            room.plan(uniform(0, PLAY_SECONDS), lambda: room.surface.unplug(uniform(1, 5)))
        if gestures.happens("restart"):
            room.plan(uniform(0, PLAY_SECONDS), room.restart)

    def _after_play(self, acted: ActedDeal) -> None:
        gestures, rng, deal = self._gestures, self._rng, acted.script.deal
        last = acted.intended[-1].zone if acted.intended else Seat.SOUTH
        non_plays.show_the_rest(gestures, (*last.others, last))
        if isinstance(deal, ShengjiDeal) and deal.banker is not None and not acted.thrown_in:
            gestures.pause(0.5, 3)
            if rng.random() < 0.75:
                gestures.put(rng.choice((deal.banker, deal.winners[-1])), acted.script.kitty)
                gestures.pause(2, 5)
            self._count_points(deal)
        if gestures.old_tricks and gestures.happens("gone_over"):
            gestures.pause(1, 15)
            for trick in gestures.old_tricks[-rng.randint(1, 4) :]:
                non_plays.lay_out_again(gestures, trick)
        self._room.wait(between(rng, 2, 12) * rng.choice([1] * 12 + [10]))
        self._room.finish_plans()

    def _count_points(self, deal: ShengjiDeal) -> None:
        gestures = self._gestures
        won = zip(gestures.old_tricks, deal.winners, strict=False)
        cards = [p for trick, seat in won if deal.attacks(seat) for _, some in trick for p in some]
        if gestures.happens("points_counted"):
            counter = self._rng.choice(SEATS)
            for piece in filter(TrickPlay.scores, cards):
                gestures.put(counter, [piece])
                gestures.pause(0.2, 1)


def _is_bomb(cards: Sequence[PhysicalCard]) -> bool:
    return len(cards) >= LEAST_BOMB and len({piece.card.rank for piece in cards}) < 3
