"""A table top that gives the reports of an overhead camera, without drawing any picture."""

from bisect import insort
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from math import exp, inf
from random import Random

from controller.rules.cards import FACES, Card
from controller.rules.seats import SEATS
from controller.sim.mishaps import between
from controller.sim.surface import FANNED, PIECES, Lie, Piece, Surface
from controller.tracker.evidence import (
    Blind,
    CardId,
    Evidence,
    Guess,
    Laid,
    Left,
    Sighting,
    Stirred,
)

LOOK_SECONDS = 0.4
# The camera reports no card whose chance of being new is less than this.
NEGLIGIBLE = 0.03


class ReportingCamera(Surface):
    """It is late, doubtful and sometimes wrong, each by an amount that it draws for itself."""

    camera = True

    def __init__(self, chance: Random, clock: Callable[[], float], perfect: bool) -> None:
        super().__init__(chance, clock)
        self.piece_of: dict[CardId, Piece] = {}
        self._numbers, self._blind_until = count(1), 0.0
        self._due: list[tuple[float, Callable[[], Evidence | None]]] = []
        # The identities under which each card has been reported, and the cards seen before.
        self._shown: dict[Piece, list[CardId]] = {}
        self._old: dict[Piece, float] = {}
        poor = between(chance, 0.1, 2.5)
        # Of cards: it is missed, late, misread, reported again, or joined by a phantom.
        self._missed, self._late = poor * 0.003, poor * between(chance, 0.01, 0.15)
        self._misread, self._again = poor * 0.004, poor * between(chance, 0.02, 0.25)
        self._phantom = poor * between(chance, 0.01, 0.2)
        self._sureness, self._lag = chance.uniform(4, 8), chance.choice((0, *[0.3, 0.6] * 4))
        self._seat_doubt, self._sees_going = between(chance, 0.5, 4), chance.uniform(0.4, 1.3)
        self._sees_shuffle = chance.random() < 0.8
        # A pattern on the cloth or the cards may be taken for one card again and again.
        self._haunting = chance.choice((0, 0, between(chance, 0.02, 0.6))) * (not perfect)
        self._ghost = chance.choice((*FACES[-2:], chance.choice(FACES)))
        if self._haunting:
            self._due.append((0, self._see_ghost))
        if perfect:
            self._missed = self._late = self._misread = self._again = self._phantom = 0
            self._sureness, self._lag, self._sees_going = 8, chance.choice((0, 0.3)), 1

    def next_at(self) -> float:
        return self._due[0][0] if self._due else inf

    def report(self) -> list[Evidence]:
        evidence = self._due.pop(0)[1]()
        return [evidence] if evidence else []

    def unplug(self, seconds: float) -> None:
        since, self._blind_until = self._clock(), self._clock() + seconds
        self._after(seconds - 0.01, lambda: Blind(self._clock(), since))

    def lay(
        self, zone: int, pieces: Sequence[Piece], lie: Lie = FANNED, hidden: Sequence[Piece] = ()
    ) -> None:
        super().lay(zone, pieces)
        chance, now = self._chance, self._clock()
        if not lie.face_up or (lie.held and chance.random() < 0.9):
            return
        goes: dict[float, list[tuple[Piece, bool]]] = {}
        covered = max(lie.overlap - 0.6, 0) + self._missed + 0.004 * len(pieces)
        for piece in (p for p in pieces if p not in hidden and chance.random() > covered):
            moved = now - self._old.get(piece, -inf) < 30 and chance.random() < 0.8
            self._old[piece] = now
            late = round(between(chance, 1, 8)) * (chance.random() < self._late)
            goes.setdefault(LOOK_SECONDS * late, []).append((piece, not (moved or lie.held)))
            if chance.random() < self._again:
                goes.setdefault(LOOK_SECONDS * chance.randint(1, 12), []).append((piece, False))
        lag = self._lag * chance.uniform(0.5, 1.6)
        for delay, cards in goes.items():
            self._after(lag + delay, partial(self._laid, zone, cards, now))
        while chance.random() < self._phantom:
            self._after(between(chance, 0.3, 8), partial(self._see_phantom, zone))

    def spread(self, zone: int, pieces: Sequence[Piece]) -> None:
        cards = [(piece, True) for piece in pieces]
        self._after(self._lag, partial(self._laid, zone, cards, self._clock()))

    def scatter(self, zone: int, pieces: Sequence[Piece]) -> None:
        chance, now = self._chance, self._clock()
        if self._sees_shuffle and not zone and chance.random() < 0.08:
            self._after(1, lambda: Stirred(self._clock(), now))
        if chance.random() < self._phantom / 4:
            self._after(0.5, partial(self._see_phantom, zone))

    def lift(self, zone: int, pieces: Sequence[Piece] | None = None) -> None:
        chance, lifted = (
            self._chance,
            [p for p in self.lying[zone] if pieces is None or p in pieces],
        )
        super().lift(zone, pieces)
        goes: dict[float, list[CardId]] = {}
        for piece in filter(self._shown.__contains__, lifted):
            noticed = chance.random() < self._sees_going
            delay = self._lag * chance.randint(1, 2) if noticed else between(chance, 2, 40)
            goes.setdefault(delay, []).extend(self._shown.pop(piece))
            self._old[piece] = self._clock()
        for delay, card_ids in goes.items():
            self._after(delay, partial(self._left, card_ids))
        if len(lifted) > 3 and chance.random() < 0.001:
            self._after(1, lambda: Stirred(self._clock(), self._clock() - 1))

    def _after(self, delay: float, report: Callable[[], Evidence | None]) -> None:
        at = max(self._clock() + delay, self._blind_until - 0.01)
        insort(self._due, (at, report), key=lambda each: each[0])

    def _left(self, card_ids: list[CardId]) -> Left:
        return Left(self._clock(), tuple(card_ids))

    def _laid(self, zone: int, cards: list[tuple[Piece, bool]], since: float) -> Laid | None:
        sightings = []
        for piece, new in cards:
            seen = self._sighting(piece.card, new)
            if piece in self.lying[zone] and seen.new >= NEGLIGIBLE:
                self.piece_of[seen.id] = piece
                self._shown.setdefault(piece, []).append(seen.id)
                sightings.append(seen)
        return self._fan(zone, sightings, since) if sightings else None

    def _see_phantom(self, zone: int) -> Laid | None:
        """Report a card that is not there, or an old one that has come to light."""
        chance, lying = self._chance, [piece for pieces in self.lying for piece in pieces]
        face = chance.choice(chance.choice((lying or PIECES, PIECES, PIECES[-2:]))).card
        if (seen := self._sighting(face, False)).new < NEGLIGIBLE:
            return None
        self._after(between(chance, 0.4, 15), partial(self._left, [seen.id]))
        return self._fan(chance.choice((zone, chance.choice(SEATS))), [seen], self._clock() - 2)

    def _see_ghost(self) -> Laid | None:
        chance = self._chance
        self._after(chance.expovariate(self._haunting), self._see_ghost)
        ghosts = (self._sighting(self._ghost, False) for _ in range(chance.choice((1, 1, 1, 2, 3))))
        if not (seen := [each for each in ghosts if NEGLIGIBLE <= each.new < chance.random()]):
            return None
        self._after(between(chance, 0.4, 30), partial(self._left, [each.id for each in seen]))
        return self._fan(chance.choice(SEATS), seen, self._clock() - 2)

    def _sighting(self, face: Card, new: bool) -> Sighting:
        chance, faces = self._chance, [Guess(face, 1.0)]
        odds = chance.gauss(self._sureness, 2.4) if new else chance.gauss(-1.7, 1.9)
        if chance.random() < 5 * self._misread:
            alike = [c for c in FACES if (c.rank is face.rank) != (c.suit is face.suit)]
            doubt, other = between(chance, 0.03, 0.5), chance.choice(alike)
            order = (other, face) if chance.random() < doubt else (face, other)
            faces = [Guess(order[0], 1 - doubt), Guess(order[1], doubt)]
            faces = [Guess(other, 1.0)] if chance.random() < 0.1 else faces
        return Sighting(str(next(self._numbers)), tuple(faces), round(1 / (1 + exp(-odds)), 3))

    def _fan(self, zone: int, cards: list[Sighting], since: float) -> Laid:
        chance, now = self._chance, self._clock()
        odds = [exp(chance.gauss(9 * (s == zone), self._seat_doubt / 2) / 1.2) for s in SEATS]
        seats = tuple(round(each / sum(odds), 4) for each in odds)
        since = max(since - chance.uniform(0, self._lag), now - 2)
        return Laid(now, since, tuple(cards), seats, face_up=True)
