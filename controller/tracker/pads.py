"""Turns the sweeps of RFID pads into evidence."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from math import inf, log

from controller.rules.seats import SEATS
from controller.tracker import costs
from controller.tracker.evidence import (
    Blind,
    Dealt,
    Glimpsed,
    Laid,
    Left,
    Mark,
    Observation,
    Sighting,
    Stirred,
)

DEALING_ZONE = 4


@dataclass(slots=True)
class _Trace:
    """One tag's recent answers on one pad."""

    card: Sighting
    first_at: float
    last_at: float
    # A bit for each of the last sweeps, the latest lowest.
    answers: int = 0
    sweeps: int = 0
    misses: int = 0
    reported: bool = False
    spread: bool = False
    weak: bool = False
    # It lay spread out here not long ago, so its faintness is no sign of a stack.
    old: bool = False

    @property
    def hits(self) -> int:
        return self.answers.bit_count()

    @property
    def faint(self) -> bool:
        return not (self.reported or self.old) and self.sweeps > 2 and 2 * self.hits < self.window

    @property
    def window(self) -> int:
        return min(self.sweeps, costs.PAD_WINDOW)


@dataclass(slots=True)
class _Pad:
    traces: dict[Mark, _Trace] = field(default_factory=dict)
    swept_at: float | None = None
    slow: bool = False
    # Its reader has more tags than time, so it cannot tell which have left.
    swamped: bool = False
    left_at: dict[Mark, float] = field(default_factory=dict)


class Pads:
    """A tag misses sweeps, strays to a neighbour's pad, and is all but mute in a stack."""

    def __init__(self) -> None:
        self._pads = [_Pad() for _ in range(DEALING_ZONE + 1)]
        # For each tag lately read: where and when, and when it last changed pads.
        self._read: dict[Mark, tuple[int, float]] = {}
        self._moved: dict[Mark, float] = {}
        self._stirred_at = float("-inf")
        self._miss = costs.MISS_AT_FIRST

    def sweep(
        self, zone: int, at: float, tags: Mapping[Mark, Sighting], complete: bool = True
    ) -> list[Observation]:
        """What one sweep settles. One that is not `complete` says nothing of the tags it lacks."""
        pad, found = self._pads[zone], list[Observation]()
        if pad.swept_at is not None:
            pad.slow = at - pad.swept_at > costs.PAD_SLOW
            pad.swamped = pad.slow and not complete
            if at - pad.swept_at > costs.BLIND:
                found.append(Blind(at, pad.swept_at))
        pad.swept_at = at
        if tags or pad.traces:
            self._trace(pad, at, tags, complete)
            found += self._stirring(zone, at, tags)
            found += self._departures(zone, at)
            found += self._arrivals(zone, at)
        return found

    def _trace(self, pad: _Pad, at: float, tags: Mapping[Mark, Sighting], complete: bool) -> None:
        for mark in sorted(tags.keys() - pad.traces.keys()):
            old = at - pad.left_at.get(mark, -inf) < costs.PAD_REMEMBERS
            pad.traces[mark] = _Trace(tags[mark], at, at, old=old)
        for mark, trace in pad.traces.items():
            if (answered := mark in tags) and trace.reported and not trace.weak:
                # Whether the sweep before this answer was missed is a fair sample of the reader.
                self._miss += costs.MISS_LEARNED * (bool(trace.misses) - self._miss)
                self._miss = min(max(self._miss, costs.MISS_LEAST), costs.MISS_MOST)
            if answered or complete:
                trace.answers = (trace.answers << 1 | answered) % (1 << costs.PAD_WINDOW)
                trace.sweeps += 1
                trace.misses = 0 if answered else trace.misses + 1
            if answered:
                trace.last_at = at
                trace.weak = trace.hits <= costs.READ_CROWDED * (1 - self._miss) * trace.window

    def _stirring(self, zone: int, at: float, tags: Mapping[Mark, Sighting]) -> Iterator[Stirred]:
        recent = at - costs.STIR_SECONDS
        for mark in tags:
            was, when = self._read.get(mark, (zone, at))
            # A tag that two pads read at once has not moved.
            before = self._pads[was].traces.get(mark)
            has_left = before is None or before.misses or self._pads[was].swamped
            if was != zone and at - when < costs.MOVED_WITHIN and has_left:
                self._moved[mark] = at
            self._read[mark] = zone, at
        if len(self._moved) < costs.STIR_MOVED or at - self._stirred_at < costs.STIR_REPORTED_EVERY:
            return
        self._moved = {mark: when for mark, when in self._moved.items() if when > recent}
        read = sum(when > recent for _, when in self._read.values())
        moving = any(when > self._stirred_at for when in self._moved.values())
        if moving and len(self._moved) >= costs.STIR_MOVED and read >= costs.STIR_TAGS:
            self._stirred_at = at
            yield Stirred(at, min(self._moved.values()))

    def _departures(self, zone: int, at: float) -> Iterator[Left | Glimpsed]:
        traces = self._pads[zone].traces
        faint = sum(trace.faint for trace in traces.values())
        for mark, trace in list(traces.items()):
            if not trace.reported and trace.misses > 1 and at - trace.last_at > costs.PAD_FORGET:
                del traces[mark]
                if zone != DEALING_ZONE and faint <= costs.NAMED_AT_MOST:
                    yield Glimpsed(at, SEATS[zone], trace.card)
        silent = [trace for trace in traces.values() if trace.reported and trace.misses > 1]
        gone = [trace for trace in silent if self._has_gone(trace, at)]
        # Cards that are lifted together fall silent a sweep or two apart.
        if gone and (len(gone) == len(silent) or at - gone[0].last_at > costs.PAD_PATIENCE):
            for trace in gone:
                del traces[trace.card.mark]
                self._pads[zone].left_at[trace.card.mark] = at if trace.spread else -inf
            if zone != DEALING_ZONE:
                yield Left(at, tuple(trace.card.mark for trace in gone))

    def _has_gone(self, trace: _Trace, at: float) -> bool:
        misses = log(costs.PAD_GONE_CHANCE) / log(self._miss)
        misses *= costs.PAD_WEAK_GONE if trace.weak else 1
        return trace.misses >= misses and at - trace.last_at >= costs.PAD_GONE_SECONDS

    def _arrivals(self, zone: int, at: float) -> Iterator[Laid | Dealt]:
        pad = self._pads[zone]
        waiting = [trace for trace in pad.traces.values() if not trace.reported]
        least = costs.PAD_SLOW_HITS if pad.slow else costs.PAD_HITS
        steady = [trace for trace in waiting if trace.hits >= least and trace.misses < 2]
        if not steady:
            return
        faint = sum(trace.faint for trace in waiting)
        chances = ((trace, _spread(trace, faint - trace.faint, 1 - self._miss)) for trace in steady)
        there = [
            (trace, chance)
            for trace, chance in chances
            if chance >= costs.LEAST_SPREAD and self._lies_here(zone, trace)
        ]
        if not there:
            return
        times = [trace.first_at for trace, _ in there]
        coming = any(t.sweeps <= costs.PAD_YOUNG + t.hits and t.hits < least for t in waiting)
        unsettled = coming or at - max(times) < costs.PAD_SETTLE
        if unsettled and at - min(times) < costs.PAD_PATIENCE:
            return
        for trace, chance in there:
            trace.spread = trace.old or chance > costs.CLEAR
            for other in self._pads:
                if rival := other.traces.get(trace.card.mark):
                    rival.reported = rival is trace
        cards = tuple(replace(trace.card, new=round(chance, 3)) for trace, chance in there)
        if zone == DEALING_ZONE:
            yield from (Dealt(at, card) for card in cards)
        else:
            since = max(min(times), at - costs.PAD_PATIENCE)
            yield Laid(at, since, cards, tuple(float(seat == zone) for seat in SEATS))

    def _lies_here(self, zone: int, trace: _Trace) -> bool:
        """A tag that two pads read lies where it answers more, or else with its fellows."""
        for pad in self._pads:
            rival = pad.traces.get(trace.card.mark)
            if rival is None or rival is trace or rival.misses > 1:
                continue
            if abs(lead := rival.hits - trace.hits) > 1 + rival.reported:
                return lead < 0
            if rival.reported or _unreported(pad) > _unreported(self._pads[zone]):
                return False
        return True


def _unreported(pad: _Pad) -> int:
    return sum(not trace.reported and not trace.faint for trace in pad.traces.values())


def _spread(trace: _Trace, faint_others: int, usual: float) -> float:
    """The chance that a tag lies spread out, and not in a stack."""

    def likelihood(share: float) -> float:
        rate = share * usual
        return rate**trace.hits * (1 - rate) ** (trace.window - trace.hits)

    spread = likelihood(1) + costs.CROWDED_SHARE * likelihood(costs.READ_CROWDED)
    odds = costs.on(costs.SPREAD_ODDS, faint_others) * spread / likelihood(costs.READ_STACKED)
    return odds / (1 + odds)
