"""A table top that gives the reports of an overhead camera, without drawing any picture."""

from bisect import insort
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from math import exp, inf
from random import Random

from controller.rules.cards import FACES, Card
from controller.rules.seats import SEATS
from controller.sim.mishaps import between
from controller.sim.surface import FANNED, PIECES, Arrangement, PhysicalCard, Surface
from controller.tracker.evidence import (
    Blind,
    CardId,
    Evidence,
    Guess,
    Laid,
    Left,
    ShuffleSeen,
    Sighting,
)

LOOK_SECONDS = 0.4
# The camera reports no card whose chance of being new is less than this.
NEGLIGIBLE = 0.03
# The usual log odds of being new that it gives to a card which is not.
OLD_ODDS = -1.7


class ReportingCamera(Surface):
    """It is late, doubtful and sometimes wrong, each by an amount that it draws for itself."""

    camera = True

    def __init__(self, rng: Random, clock: Callable[[], float], perfect: bool) -> None:
        super().__init__(rng, clock)
        self.card_by_id: dict[CardId, PhysicalCard] = {}
        self._numbers, self._blind_until = count(1), 0.0
        self._due: list[tuple[float, Callable[[], Evidence | None]]] = []
        # The identities under which each card has been reported, and the cards seen before.
        self._shown: dict[PhysicalCard, list[CardId]] = {}
        self._old: dict[PhysicalCard, float] = {}
        poor = between(rng, 0.1, 2.5)
        # Of cards: it is missed, late, misread, reported again, or joined by a phantom.
        self._missed, self._late = poor * 0.003, poor * between(rng, 0.01, 0.15)
        self._misread, self._again = poor * 0.004, poor * between(rng, 0.02, 0.25)
        self._phantom = poor * between(rng, 0.01, 0.2)
        # Of plays: the hand uncovers it bit by bit, or it shifts a card that lay there already.
        self._in_parts, self._shifts = rng.uniform(0, 0.5), poor * between(rng, 0.01, 0.1)
        self._sureness, self._lag = rng.uniform(4.5, 8.5), rng.choice((0, *[0.3, 0.6] * 4))
        self._seat_doubt, self._sees_going = between(rng, 0.5, 4), rng.uniform(0.4, 1.3)
        self._sees_shuffle = (rng.random() < 0.8) * between(rng, 0.05, 0.6)
        # Of cards: it is reported gone, and then as lying there after all.
        self._comes_back = poor * between(rng, 0.003, 0.05) * (not perfect)
        # A pattern on the cloth or the cards may be taken for one card again and again.
        self._recurring_rate = rng.choice((0, 0, between(rng, 0.02, 0.6))) * (not perfect)
        self._recurring_face = rng.choice((*FACES[-2:], rng.choice(FACES)))
        if self._recurring_rate:
            self._due.append((0, self._see_recurring_phantom))
        if perfect:
            self._missed = self._late = self._misread = self._again = self._phantom = 0
            self._in_parts = self._shifts = 0
            self._sureness, self._lag, self._sees_going = 8, rng.choice((0, 0.3)), 1

    def next_at(self) -> float:
        return self._due[0][0] if self._due else inf

    def report(self) -> list[Evidence]:
        evidence = self._due.pop(0)[1]()
        return [evidence] if evidence else []

    def unplug(self, seconds: float) -> None:
        since, self._blind_until = self._clock(), self._clock() + seconds
        self._after(seconds - 0.01, lambda: Blind(self._clock(), since))

    def lay(
        self,
        zone: int,
        pieces: Sequence[PhysicalCard],
        arrangement: Arrangement = FANNED,
        hidden: Sequence[PhysicalCard] = (),
    ) -> None:
        super().lay(zone, pieces)
        rng, now = self._rng, self._clock()
        if not arrangement.face_up or (arrangement.held and rng.random() < 0.9):
            return
        batches: dict[int, list[tuple[PhysicalCard, float]]] = {}
        covered = max(arrangement.overlap - 0.6, 0) + self._missed + 0.004 * len(pieces)
        parts, first = self._looks_of_parts(), rng.random()
        # What makes the camera doubt one card of a play makes it doubt the others too.
        sureness = rng.gauss(self._sureness, 1.5) - rng.expovariate(1) ** 2 / 2
        for piece in (p for p in pieces if p not in hidden and rng.random() > covered):
            moved = now - self._old.get(piece, -inf) < 30 and rng.random() < 0.8
            twin = any(p.card is piece.card and now - at < 30 for p, at in self._old.items())
            self._old[piece] = now
            late = round(between(rng, 1, 8)) * (rng.random() < self._late)
            look = late + (0 if rng.random() < first else rng.choice(parts))
            odds = OLD_ODDS if moved or arrangement.held else sureness - twin * rng.expovariate(0.7)
            batches.setdefault(look, []).append((piece, odds))
            if rng.random() < self._again:
                batches.setdefault(look + rng.randint(1, 12), []).append((piece, OLD_ODDS))
        beneath = [piece for piece in self._shown if piece not in pieces][-8:]
        while batches and beneath and rng.random() < self._shifts:
            shifted = beneath.pop(rng.randrange(len(beneath)))
            batches[rng.choice(list(batches))].append((shifted, OLD_ODDS))
        lag = self._lag * rng.uniform(0.5, 1.6)
        for look, cards in batches.items():
            self._after(lag + LOOK_SECONDS * look, partial(self._laid, zone, cards, now))
        while rng.random() < self._phantom:
            self._after(between(rng, 0.3, 8), partial(self._see_phantom, zone))

    def spread(self, zone: int, pieces: Sequence[PhysicalCard]) -> None:
        cards = [(piece, self._sureness) for piece in pieces]
        self._after(self._lag, partial(self._laid, zone, cards, self._clock()))

    def scatter(self, zone: int, cards: Sequence[PhysicalCard]) -> None:
        rng, now = self._rng, self._clock()
        if not zone and rng.random() < self._sees_shuffle:
            self._after(1, lambda: ShuffleSeen(self._clock(), now))
        if rng.random() < self._phantom / 4:
            self._after(0.5, partial(self._see_phantom, zone))

    def lift(self, zone: int, cards: Sequence[PhysicalCard] | None = None) -> None:
        rng = self._rng
        lifted = [p for p in self.lying[zone] if cards is None or p in cards]
        super().lift(zone, cards)
        parts: dict[float, list[CardId]] = {}
        for piece in filter(self._shown.__contains__, lifted):
            noticed = rng.random() < self._sees_going
            delay = self._lag * rng.randint(1, 2) if noticed else between(rng, 2, 40)
            parts.setdefault(delay, []).extend(self._shown.pop(piece))
            self._old[piece] = self._clock()
        for delay, card_ids in parts.items():
            self._after(delay, partial(self._left, card_ids))
        if len(lifted) > 3 and rng.random() < 0.001:
            self._after(1, lambda: ShuffleSeen(self._clock(), self._clock() - 1))

    def _looks_of_parts(self) -> list[int]:
        """Return at which later looks the rest of a play may come into view."""
        rng = self._rng
        if rng.random() >= self._in_parts:
            return [0]
        return rng.choice(([1], [1], [1, 2], [round(between(rng, 1, 10))]))

    def _after(self, delay: float, report: Callable[[], Evidence | None]) -> None:
        at = max(self._clock() + delay, self._blind_until - 0.01)
        insort(self._due, (at, report), key=lambda each: each[0])

    def _left(self, card_ids: list[CardId]) -> Left:
        return Left(self._clock(), tuple(card_ids))

    def _laid(
        self, zone: int, cards: list[tuple[PhysicalCard, float]], since: float
    ) -> Laid | None:
        """Report those of these cards that still lie there, each with its usual log odds."""
        sightings = []
        for piece, odds in cards:
            seen = self._sighting(piece.card, odds)
            if any(piece in lying for lying in self.lying) and seen.new >= NEGLIGIBLE:
                sightings.append(seen)
                if self._rng.random() < 2 * self._misread:
                    sightings[-1] = self._misread_at_first(zone, piece, odds)
                else:
                    self.card_by_id[seen.id] = piece
                    self._shown.setdefault(piece, []).append(seen.id)
                    if self._rng.random() < self._comes_back:
                        self._lose_for_a_while(zone, seen, piece)
        return self._fan(zone, sightings, since) if sightings else None

    def _misread_at_first(self, zone: int, piece: PhysicalCard, odds: float) -> Sighting:
        """Return a card under another name, which a second look will take back and put right."""
        wrong = self._sighting(self._alike(piece.card), odds)
        delay = between(self._rng, 0.4, 4)
        self._after(delay, partial(self._left, [wrong.id]))
        self._after(delay, partial(self._laid, zone, [(piece, odds)], self._clock()))
        return wrong

    def _lose_for_a_while(self, zone: int, seen: Sighting, piece: PhysicalCard) -> None:
        """Report a card gone, and later under its old identity if it still lies there."""
        rng, lost = self._rng, between(self._rng, 0.6, 15)
        again = replace(seen, new=self._sighting(piece.card, OLD_ODDS - rng.uniform(0, 4)).new)

        def back() -> Laid | None:
            lies = seen.id in self._shown.get(piece, ())
            return self._fan(zone, [again], self._clock() - 1) if lies else None

        self._after(lost, partial(self._left, [seen.id]))
        self._after(lost + between(rng, 0.4, 6), back)

    def _alike(self, face: Card) -> Card:
        alike = [c for c in FACES if (c.rank is face.rank) != (c.suit is face.suit)]
        return self._rng.choice(alike)

    def _see_phantom(self, zone: int) -> Laid | None:
        """Report a card that is not there, or an old one that has come to light."""
        rng = self._rng
        lying = [piece for cards in self.lying for piece in cards]
        face = rng.choice(rng.choice((lying or PIECES, PIECES, PIECES[-2:]))).card
        if (seen := self._sighting(face, OLD_ODDS)).new < NEGLIGIBLE:
            return None
        self._after(between(rng, 0.4, 15), partial(self._left, [seen.id]))
        return self._fan(rng.choice((zone, rng.choice(SEATS))), [seen], self._clock() - 2)

    def _see_recurring_phantom(self) -> Laid | None:
        rng = self._rng
        self._after(rng.expovariate(self._recurring_rate), self._see_recurring_phantom)
        phantoms = (
            self._sighting(self._recurring_face, OLD_ODDS) for _ in range(rng.choice((1, 1, 1, 2)))
        )
        if not (seen := [each for each in phantoms if NEGLIGIBLE <= each.new < rng.random()]):
            return None
        self._after(between(rng, 0.4, 30), partial(self._left, [each.id for each in seen]))
        return self._fan(rng.choice(SEATS), seen, self._clock() - 2)

    def _sighting(self, face: Card, usual_odds: float) -> Sighting:
        rng, faces = self._rng, [Guess(face, 1.0)]
        odds = rng.gauss(usual_odds, 1.9)
        if rng.random() < 5 * self._misread:
            doubt, other = between(rng, 0.03, 0.5), self._alike(face)
            order = (other, face) if rng.random() < doubt else (face, other)
            faces = [Guess(order[0], 1 - doubt), Guess(order[1], doubt)]
            faces = [Guess(other, 1.0)] if rng.random() < 0.1 else faces
        return Sighting(str(next(self._numbers)), tuple(faces), round(1 / (1 + exp(-odds)), 3))

    def _fan(self, zone: int, cards: list[Sighting], since: float) -> Laid:
        rng, now = self._rng, self._clock()
        odds = [exp(rng.gauss(9 * (s == zone), self._seat_doubt / 2) / 1.2) for s in SEATS]
        seats = tuple(round(each / sum(odds), 4) for each in odds)
        since = max(since - rng.uniform(0, self._lag), now - 2)
        return Laid(now, since, tuple(cards), seats, face_up=True)
