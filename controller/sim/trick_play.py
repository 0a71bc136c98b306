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

    def __init__(self, gestures: Gestures, acted: ActedDeal) -> None:
        self._gestures, self._acted, self._rng = gestures, acted, gestures.rng
        self._room, self._tempo = gestures.room, gestures.room.evening.tempo
        self._tricks, deal = list(acted.script.tricks()), acted.script.deal
        self._shengji = deal if isinstance(deal, ShengjiDeal) else None
        self._trick = self._plays = 0
        self._lying: list[tuple[Seat, Sequence[PhysicalCard]]] = []
        self._lifts_at_next_turn = gestures.happens("lifted_at_next_turn")
        self._piles = {
            s: (list[PhysicalCard](), gestures.squared())
            for s in SEATS
            if gestures.happens("discards_on_pad")
        }
        self._keeps_points = self._rng.choice(SEATS) if gestures.happens("points_on_pad") else None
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
            if turns is not self._tricks[-1] or (self._shengji and self._rng.random() < 0.8):
                self._clear(self._winner(turns))

    def _winner(self, turns: Sequence[Turn]) -> Seat:
        if self._shengji:
            return self._shengji.winners[self._trick]
        return next(turn.seat for turn in reversed(turns) if turn.pieces)

    def _unbeaten_run(self, seat: Seat, first: int) -> list[Turn]:
        """Return the leads from a trick on with which a seat goes out, if nobody answers any."""
        run, left = [], len(self._gestures.hands[seat])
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
        gestures, rest = self._gestures, self._tricks[self._trick :]
        if not (deal := self._shengji):
            if (
                len(run := self._unbeaten_run(leader, self._trick)) != len(rest)
                or self._running is not None
            ):
                return False
            if any(turn.pieces for turn in rest[-1][1:]):
                return False
            claims = len(run) > 1 and gestures.happens("claimed")
            if not (claims or (len(run) > 1 and gestures.happens("conceded"))):
                return False
            gestures.pause_about(self._tempo.think)
            if claims:
                self._lay(leader, list(gestures.hands[leader]))
            self._acted.ended = self._room.now
            return True
        if len(rest) < 2 or len(gestures.hands[leader]) > MOST_CLAIMED:
            return False
        buried = any(map(self.scores, self._acted.script.kitty))
        doubled = not (buried and deal.kitty_multiplier not in (0, 2))
        claims = (
            set(deal.winners[self._trick :]) == {leader} and doubled and gestures.happens("claimed")
        )
        decided = not buried and not any(self.scores(p) for hand in gestures.hands for p in hand)
        if not (claims or (decided and gestures.happens("claimed"))):
            return False
        gestures.pause_about(self._tempo.think)
        self._acted.ended = self._room.now
        if claims or self._rng.random() < 0.5:
            gestures.put(leader, gestures.hands[leader])
            gestures.pause(0.5, 3)
        return True

    def _guandan_trick(self, turns: Sequence[Turn]) -> None:
        gestures, size = self._gestures, len(turns[0].pieces)
        last = next(turn for turn in reversed(turns) if turn.pieces)
        for turn in turns:
            if self._running is not None and not turn.pieces:
                continue
            if not self._hurried:
                non_plays.before_turn(gestures, turn.seat, size)
            if not turn.pieces:
                gestures.pause_about(self._tempo.passing)
                if gestures.happens("presses"):
                    self._room.push(turn.seat, "pass")
                continue
            self._think(1.3 if turn is turns[0] else 1)
            self._play(turn)
            runs = turn is last and self._unbeaten_run(turn.seat, self._trick + 1)
            runs_on = runs and (self._running is not None or gestures.happens("run_out"))
            self._running = turn.seat if runs_on else None

    def _shengji_trick(self, turns: Sequence[Turn]) -> None:
        gestures, (lead, *follows) = self._gestures, turns
        if not self._hurried:
            non_plays.before_turn(gestures, lead.seat, len(lead.pieces))
        self._think(1.3)
        self._play(lead)
        if at_once := gestures.happens("followed_at_once"):
            self._rng.shuffle(follows)
        for turn in follows:
            if at_once:
                gestures.pause(0, 0.8)
            else:
                non_plays.before_turn(gestures, turn.seat, len(lead.pieces))
                self._think(0.7)
            self._play(turn)

    def _think(self, share: float) -> None:
        if self._hurried:
            self._gestures.pause(0.3, 1.3)
        else:
            self._room.wait(0.2)
            self._gestures.pause_about(share * self._tempo.think)
        self._hurried = False

    def _play(self, turn: Turn) -> None:
        gestures, seat = self._gestures, turn.seat
        if any(map(gestures.lies, laid := [*turn.pieces, *turn.taken_back])):
            gestures.take(
                [p for p in gestures.hands[seat] if p in laid or self._rng.random() < 0.5]
            )
            gestures.pause(0.3, 2.5)
        if self._lifts_at_next_turn and not self._shengji:
            gestures.take([p for by, cards in self._lying if by is seat for p in cards])
        beaten = self._lying[-1][1] if self._lying else ()
        early_press = (presses := gestures.happens("presses")) and self._rng.random() < 0.15
        if early_press:
            self._room.push(seat, "play")
            gestures.pause(0, 1)
        self._lay(seat, turn.pieces, turn.taken_back)
        if presses and not early_press:
            gestures.pause(0.1, 0.9)
            self._room.push(seat, "play")
        if turn.taken_back:
            gestures.pause(1, 5)
            gestures.take(turn.taken_back)
        if not self._shengji and gestures.happens("lifted_when_beaten"):
            self._room.plan(self._rng.uniform(0, 2), lambda: gestures.take(beaten))
        if gestures.happens("lifted_early"):
            self._room.plan(self._rng.uniform(1.2, 4), lambda: gestures.take(turn.pieces))
        if self._running is None:
            non_plays.after_play(gestures, seat)

    def _lay(
        self, seat: Seat, cards: Sequence[PhysicalCard], more: Sequence[PhysicalCard] = ()
    ) -> None:
        gestures, rng, arrangement = self._gestures, self._rng, self._arrangement()
        zone = rng.choice(seat.others[::2]) if gestures.happens("on_another_pad") else seat
        several = len(cards) > 1 and not more
        hidden = [rng.choice(cards)] if several and gestures.happens("hidden") else []
        parts = [cards]
        if several and not hidden and gestures.happens("several_goes"):
            cut = rng.randrange(1, len(cards))
            singly = rng.random() < 0.5
            parts = [[piece] for piece in cards] if singly else [cards[:cut], cards[cut:]]
        for part in parts:
            self._room.wait(0 if part is parts[0] else between(rng, 0.3, 1.9))
            gestures.put(zone, [*part, *more], arrangement, hidden)
            intended = (
                IntendedCard(self._room.now, p, zone, self._trick, self._plays) for p in part
            )
            self._acted.intended += intended
        gestures.hands[seat] = [piece for piece in gestures.hands[seat] if piece not in cards]
        self._lying.append((seat, cards))
        self._plays += 1
        if hidden and rng.random() > NEVER_SPREAD:
            gestures.pause(0.8, 3)
            self._room.surface.spread(zone, hidden)
        elif gestures.happens("laid_again"):
            gestures.pause(0.7, 3)
            gestures.take(cards)
            gestures.pause(0.5, 2.5)
            gestures.put(zone, cards, arrangement)

    def _arrangement(self) -> Arrangement:
        gestures, headroom = self._gestures, self._room.evening.readers.headroom
        arrangement = replace(FANNED, overlap=self._rng.uniform(0.3, 0.5))
        if gestures.happens("unfanned"):
            arrangement = replace(arrangement, overlap=self._rng.uniform(0.7, 0.9))
        if gestures.happens("at_the_edge"):
            arrangement = replace(arrangement, distance=headroom * self._rng.uniform(0.2, 0.8))
        return (
            replace(arrangement, distance=10 * headroom)
            if gestures.happens("off_the_pad")
            else arrangement
        )

    def _clear(self, winner: Seat) -> None:
        gestures = self._gestures
        if self._running is not None:
            self._hurried = True
            return
        lying = sum(gestures.lies(piece) for _, cards in self._lying for piece in cards)
        habit = "shengji_left_lying" if self._shengji else "left_lying"
        if lying < MOST_LEFT_LYING and gestures.happens(habit):
            return
        gestures.pause_about(self._tempo.linger * (1 if self._shengji else self._rng.random()))
        trick, self._lying = self._lying, []
        gestures.old_tricks.append(trick)
        self._hurried = gestures.happens("led_before_clearing")
        seconds = self._gather(trick, winner, self._hurried * self._rng.uniform(0.7, 2.5))
        if not self._hurried:
            self._room.wait(seconds)
            if gestures.happens("looked_at_again"):
                gestures.pause(1, 4)
                non_plays.lay_out_again(gestures, trick)

    def _gather(
        self, trick: Sequence[tuple[Seat, Sequence[PhysicalCard]]], winner: Seat, delay: float
    ) -> float:
        """Plan how a trick leaves the pads, and return how long that takes."""
        gestures, rng, plan = self._gestures, self._rng, self._room.plan
        cards = [piece for _, some in trick for piece in some]
        if gestures.happens("gathered_on_pad"):
            arrangement = Arrangement(rng.uniform(0.5, 0.9), face_up=rng.random() < 0.5)
            plan(delay, lambda: gestures.leave(winner, cards, 9, arrangement))
            delay += between(rng, 0.4, 2.5)
        spread = rng.uniform(0.5, 1.8) if gestures.happens("cleared_one_by_one") else 0
        scoring = self._shengji is not None and self._shengji.attacks(winner)
        for seat in SEATS:
            own = [piece for by, some in trick if by is seat for piece in some]
            plan(delay + spread * rng.random(), partial(self._discard, seat, own))
        if scoring and (keeper := self._keeps_points) is not None:
            arrangement = Arrangement(rng.uniform(0.4, 0.7), rng.uniform(0, 8))
            won = list(filter(self.scores, cards))
            plan(delay + spread + 0.05, lambda: gestures.leave(keeper, won, 1e4, arrangement))
        return delay + spread + 0.05

    def _discard(self, seat: Seat, cards: Sequence[PhysicalCard]) -> None:
        self._gestures.take(cards)
        if seat in self._piles:
            pile, arrangement = self._piles[seat]
            pile += cards
            self._gestures.put(
                seat, pile, replace(arrangement, overlap=0.95, distance=2 * arrangement.distance)
            )
