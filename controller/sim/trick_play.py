"""How the simulated players lay their plays, clear their tricks, and stop early."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from controller.rules.seats import SEATS, Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.rules.shengji.order import points_in
from controller.sim import non_plays
from controller.sim.gestures import ActedDeal, Gestures, IntendedCard
from controller.sim.mishaps import between
from controller.sim.script import Turn
from controller.sim.surface import FANNED, Arrangement, PhysicalCard

# Of hidden cards, the share that nobody notices.
NEVER_SPREAD = 0.2
MOST_RUN_OUT, MOST_CLAIMED, MOST_LEFT_LYING = 4, 8, 50


class TrickPlay:
    """Acts out the tricks of one deal."""

    def __init__(self, do: Gestures, acted: ActedDeal) -> None:
        self._do, self._acted, self._chance = do, acted, do.chance
        self._room, self._tempo = do.room, do.room.evening.tempo
        self._tricks, deal = list(acted.script.tricks()), acted.script.deal
        self._shengji = deal if isinstance(deal, ShengjiDeal) else None
        self._trick = self._plays = 0
        self._lying: list[tuple[Seat, Sequence[PhysicalCard]]] = []
        self._lifts_at_next_turn = do.happens("lifted_at_next_turn")
        self._piles = {
            s: (list[PhysicalCard](), do.squared()) for s in SEATS if do.happens("discards_on_pad")
        }
        self._keeps_points = self._chance.choice(SEATS) if do.happens("points_on_pad") else None
        self._running: Seat | None = None
        self._hurried = False

    @staticmethod
    def scores(piece: PhysicalCard) -> bool:
        return points_in((piece.card,)) > 0

    def run(self, most_tricks: int | None) -> None:
        for number, turns in enumerate(self._tricks[:most_tricks]):
            self._trick = number
            if self._stops_early(turns[0].seat):
                self._acted.stopped_after = self._plays
                return
            if self._shengji:
                self._shengji_trick(turns)
            else:
                self._guandan_trick(turns)
            if turns is self._tricks[-1]:
                self._acted.ended = self._room.now
            if turns is not self._tricks[-1] or (self._shengji and self._chance.random() < 0.8):
                self._clear(self._winner(turns))

    def _winner(self, turns: Sequence[Turn]) -> Seat:
        if self._shengji:
            return self._shengji.winners[self._trick]
        return next(turn.seat for turn in reversed(turns) if turn.pieces)

    def _unbeaten_run(self, seat: Seat, first: int) -> list[Turn]:
        """Return the leads from a trick on with which a seat goes out, if nobody answers any."""
        run, left = [], len(self._do.hands[seat])
        for lead, *others in self._tricks[first : first + MOST_RUN_OUT]:
            left -= len(lead.pieces)
            if lead.seat is not seat or (left and any(turn.pieces for turn in others)):
                break
            run.append(lead)
            if not left:
                return run
        return []

    def _stops_early(self, leader: Seat) -> bool:
        """Claim or concede the rest, but only where the result is what the play would give."""
        do, rest = self._do, self._tricks[self._trick :]
        if not (deal := self._shengji):
            if (
                len(run := self._unbeaten_run(leader, self._trick)) != len(rest)
                or self._running is not None
            ):
                return False
            if any(turn.pieces for turn in rest[-1][1:]):
                return False
            claims = len(run) > 1 and do.happens("claimed")
            if not (claims or (len(run) > 1 and do.happens("conceded"))):
                return False
            do.ponder(self._tempo.think)
            if claims:
                self._lay(leader, list(do.hands[leader]))
            self._acted.ended = self._room.now
            return True
        if len(rest) < 2 or len(do.hands[leader]) > MOST_CLAIMED:
            return False
        buried = any(map(self.scores, self._acted.script.kitty))
        doubled = not (buried and deal.kitty_multiplier not in (0, 2))
        claims = set(deal.winners[self._trick :]) == {leader} and doubled and do.happens("claimed")
        decided = not buried and not any(self.scores(p) for hand in do.hands for p in hand)
        if not (claims or (decided and do.happens("claimed"))):
            return False
        do.ponder(self._tempo.think)
        self._acted.ended = self._room.now
        if claims or self._chance.random() < 0.5:
            do.put(leader, do.hands[leader])
            do.pause(0.5, 3)
        return True

    def _guandan_trick(self, turns: Sequence[Turn]) -> None:
        do, size = self._do, len(turns[0].pieces)
        last = next(turn for turn in reversed(turns) if turn.pieces)
        for turn in turns:
            if self._running is not None and not turn.pieces:
                continue
            if not self._hurried:
                non_plays.before_turn(do, turn.seat, size)
            if not turn.pieces:
                do.ponder(self._tempo.passing)
                if do.happens("presses"):
                    self._room.push(turn.seat, "pass")
                continue
            self._think(1.3 if turn is turns[0] else 1)
            self._play(turn)
            runs = turn is last and self._unbeaten_run(turn.seat, self._trick + 1)
            runs_on = runs and (self._running is not None or do.happens("run_out"))
            self._running = turn.seat if runs_on else None

    def _shengji_trick(self, turns: Sequence[Turn]) -> None:
        do, (lead, *follows) = self._do, turns
        if not self._hurried:
            non_plays.before_turn(do, lead.seat, len(lead.pieces))
        self._think(1.3)
        self._play(lead)
        if at_once := do.happens("followed_at_once"):
            self._chance.shuffle(follows)
        for turn in follows:
            if at_once:
                do.pause(0, 0.8)
            else:
                non_plays.before_turn(do, turn.seat, len(lead.pieces))
                self._think(0.7)
            self._play(turn)

    def _think(self, share: float) -> None:
        if self._hurried:
            self._do.pause(0.3, 1.3)
        else:
            self._room.wait(0.2)
            self._do.ponder(share * self._tempo.think)
        self._hurried = False

    def _play(self, turn: Turn) -> None:
        do, seat = self._do, turn.seat
        if any(map(do.lies, laid := [*turn.pieces, *turn.taken_back])):
            do.take([p for p in do.hands[seat] if p in laid or self._chance.random() < 0.5])
            do.pause(0.3, 2.5)
        if self._lifts_at_next_turn and not self._shengji:
            do.take([p for by, pieces in self._lying if by is seat for p in pieces])
        beaten = self._lying[-1][1] if self._lying else ()
        early_press = (presses := do.happens("presses")) and self._chance.random() < 0.15
        if early_press:
            self._room.push(seat, "play")
            do.pause(0, 1)
        self._lay(seat, turn.pieces, turn.taken_back)
        if presses and not early_press:
            do.pause(0.1, 0.9)
            self._room.push(seat, "play")
        if turn.taken_back:
            do.pause(1, 5)
            do.take(turn.taken_back)
        if not self._shengji and do.happens("lifted_when_beaten"):
            self._room.plan(self._chance.uniform(0, 2), lambda: do.take(beaten))
        if do.happens("lifted_early"):
            self._room.plan(self._chance.uniform(1.2, 4), lambda: do.take(turn.pieces))
        if self._running is None:
            non_plays.after_play(do, seat)

    def _lay(
        self, seat: Seat, pieces: Sequence[PhysicalCard], more: Sequence[PhysicalCard] = ()
    ) -> None:
        do, chance, lie = self._do, self._chance, self._lie()
        zone = chance.choice(seat.others[::2]) if do.happens("on_another_pad") else seat
        several = len(pieces) > 1 and not more
        hidden = [chance.choice(pieces)] if several and do.happens("hidden") else []
        goes = [pieces]
        if several and not hidden and do.happens("several_goes"):
            cut = chance.randrange(1, len(pieces))
            singly = chance.random() < 0.5
            goes = [[piece] for piece in pieces] if singly else [pieces[:cut], pieces[cut:]]
        for go in goes:
            self._room.wait(0 if go is goes[0] else between(chance, 0.3, 1.9))
            do.put(zone, [*go, *more], lie, hidden)
            meant = (IntendedCard(self._room.now, p, zone, self._trick, self._plays) for p in go)
            self._acted.meant += meant
        do.hands[seat] = [piece for piece in do.hands[seat] if piece not in pieces]
        self._lying.append((seat, pieces))
        self._plays += 1
        if hidden and chance.random() > NEVER_SPREAD:
            do.pause(0.8, 3)
            self._room.surface.spread(zone, hidden)
        elif do.happens("laid_again"):
            do.pause(0.7, 3)
            do.take(pieces)
            do.pause(0.5, 2.5)
            do.put(zone, pieces, lie)

    def _lie(self) -> Arrangement:
        do, headroom = self._do, self._room.evening.readers.headroom
        lie = replace(FANNED, overlap=self._chance.uniform(0.3, 0.5))
        if do.happens("unfanned"):
            lie = replace(lie, overlap=self._chance.uniform(0.7, 0.9))
        if do.happens("at_the_edge"):
            lie = replace(lie, distance=headroom * self._chance.uniform(0.2, 0.8))
        return replace(lie, distance=10 * headroom) if do.happens("off_the_pad") else lie

    def _clear(self, winner: Seat) -> None:
        do = self._do
        if self._running is not None:
            self._hurried = True
            return
        lying = sum(do.lies(piece) for _, pieces in self._lying for piece in pieces)
        habit = "shengji_left_lying" if self._shengji else "left_lying"
        if lying < MOST_LEFT_LYING and do.happens(habit):
            return
        do.ponder(self._tempo.linger * (1 if self._shengji else self._chance.random()))
        trick, self._lying = self._lying, []
        do.old_tricks.append(trick)
        self._hurried = do.happens("led_before_clearing")
        seconds = self._gather(trick, winner, self._hurried * self._chance.uniform(0.7, 2.5))
        if not self._hurried:
            self._room.wait(seconds)
            if do.happens("looked_at_again"):
                do.pause(1, 4)
                non_plays.lay_out_again(do, trick)

    def _gather(
        self, trick: Sequence[tuple[Seat, Sequence[PhysicalCard]]], winner: Seat, delay: float
    ) -> float:
        """Plan how a trick leaves the pads, and return how long that takes."""
        do, chance, plan = self._do, self._chance, self._room.plan
        pieces = [piece for _, some in trick for piece in some]
        if do.happens("gathered_on_pad"):
            lie = Arrangement(chance.uniform(0.5, 0.9), face_up=chance.random() < 0.5)
            plan(delay, lambda: do.leave(winner, pieces, 9, lie))
            delay += between(chance, 0.4, 2.5)
        spread = chance.uniform(0.5, 1.8) if do.happens("cleared_one_by_one") else 0
        scoring = self._shengji is not None and self._shengji.attacks(winner)
        for seat in SEATS:
            own = [piece for by, some in trick if by is seat for piece in some]
            plan(delay + spread * chance.random(), partial(self._discard, seat, own))
        if scoring and (keeper := self._keeps_points) is not None:
            lie = Arrangement(chance.uniform(0.4, 0.7), chance.uniform(0, 8))
            won = list(filter(self.scores, pieces))
            plan(delay + spread + 0.05, lambda: do.leave(keeper, won, 1e4, lie))
        return delay + spread + 0.05

    def _discard(self, seat: Seat, pieces: Sequence[PhysicalCard]) -> None:
        self._do.take(pieces)
        if seat in self._piles:
            pile, lie = self._piles[seat]
            pile += pieces
            self._do.put(seat, pile, replace(lie, overlap=0.95, distance=2 * lie.distance))
