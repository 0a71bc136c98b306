"""Scans in; out comes what is newly laid in each zone, and whether that reading has settled."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto

from controller.rules.cards import Card, Cards
from controller.table.events import DEALING_ZONE, Health, Mark, Scan, Sighting
from controller.table.tuning import Tuning

# A card set aside counts as new again once it has been away this long.
LIFTED_SECONDS = 1.5
SURE_SECONDS = 1.0
# Past this many tags a sweep is so slow that players would wait for it.
CROWDED = 14
EXPECTED_SCANS = 100
_HISTORY = 0xFF


class Aside(Enum):
    """Why a card that lies in a zone is not new. 出牌 can still confirm it."""

    # It was part of a play that was taken back, and may be part of that play's next try.
    UNDONE = auto()
    # It lay there for another purpose: a bid, tribute, proof against a throw, a resting hand.
    SHOWN = auto()


def faces(sightings: Iterable[Sighting]) -> Cards:
    return tuple(sighting.card for sighting in sightings)


def marks(sightings: Iterable[Sighting]) -> tuple[Mark, ...]:
    return tuple(sighting.mark for sighting in sightings)


@dataclass(frozen=True, slots=True)
class Laid:
    new: tuple[Sighting, ...] = ()
    undone: tuple[Sighting, ...] = ()
    shown: tuple[Sighting, ...] = ()
    # Cards glimpsed too seldom to count yet.
    glimpsed: int = 0
    settled: bool = False
    # Unsettled by more than a stray tag, so worth showing as being read.
    arriving: bool = False
    # Settled for so long that no press need say so.
    sure: bool = False
    offline: bool = False
    crowded: bool = False
    # When the first and the last of the new cards arrived.
    since: float = 0
    latest: float = 0
    # Until when the zone was surely without them. A slow or offline reader sees cards late.
    not_before: float = 0


@dataclass(slots=True)
class _Trace:
    sighting: Sighting
    first_at: float
    first_scan: int
    not_before: float
    hits: int = 0
    misses: int = 0
    # One bit for each of the last eight scans.
    history: int = 0
    lay_when_set_aside: bool = False


@dataclass(slots=True)
class _Zone:
    traces: dict[Mark, _Trace] = field(default_factory=dict)
    health: Health = "partial"
    # Complete scans so far, and their number when the zone last came online.
    scans: int = 0
    online_scan: int = 0
    # Their number when an unplayed card last left. It may only have been missed.
    left_scan: int = 0
    # When the last few complete scans were.
    times: tuple[float, ...] = (float("-inf"),)
    # Cards that turn up by this scan were already lying there.
    old_until: int = -1
    old_as: Aside = Aside.SHOWN
    # Cards that are played already, but have yet to be seen; and by which scan.
    expected: list[Card] = field(default_factory=list)
    expected_until: int = -1


class Zones:
    def __init__(self, tuning: Tuning) -> None:
        self.tuning = tuning
        self._zones = [_Zone() for _ in range(DEALING_ZONE + 1)]
        self._laid = [Laid()] * len(self._zones)
        self._spent: frozenset[Mark] = frozenset()
        self._aside: dict[Mark, Aside] = {}
        self._aside_seen: dict[Mark, float] = {}
        self._now = 0.0

    def __getitem__(self, zone: int) -> Laid:
        return self._laid[zone]

    def scans(self, zone: int) -> int:
        return self._zones[zone].scans

    def still_lying(self, zone: int, wanted: Iterable[Mark]) -> bool:
        return all(mark in self._zones[zone].traces for mark in wanted)

    def add(self, scan: Scan) -> bool:
        """Take in a scan, and say whether the zone's reading changed."""
        zone, self._now = self._zones[scan.zone], scan.at
        zone.health = scan.health
        if scan.health == "offline":
            zone.online_scan = zone.scans
        else:
            self._trace(zone, scan)
        if self._aside:
            self._forget_lifted()
        before, self._laid[scan.zone] = self._laid[scan.zone], self._read(zone)
        return before != self._laid[scan.zone]

    def spend(self, spent: frozenset[Mark]) -> None:
        """Tell which cards have been played. They are never new, wherever they lie."""
        self._spent = spent
        self._reread()

    def set_aside(self, wanted: Iterable[Mark], why: Aside) -> None:
        for mark in wanted:
            for zone in self._zones:
                if mark in zone.traces:
                    self._put_aside(zone.traces[mark], why)
        self._reread()

    def set_all_aside(self, zone: int, why: Aside = Aside.SHOWN, unseen_too: bool = False) -> None:
        """Set aside what lies in a zone; with `unseen_too`, also what the next few scans find."""
        state = self._zones[zone]
        if unseen_too:
            state.old_until, state.old_as = state.scans + self.tuning.settle, why
        self.set_aside([mark for mark in state.traces if mark not in self._spent], why)

    def expect(self, zone: int, cards: Cards) -> None:
        """These were named without a sensor, so when they turn up they are not new."""
        state = self._zones[zone]
        state.expected, state.expected_until = list(cards), state.scans + EXPECTED_SCANS

    def _put_aside(self, trace: _Trace, why: Aside) -> None:
        mark, trace.lay_when_set_aside = trace.sighting.mark, True
        self._aside[mark], self._aside_seen[mark] = why, self._now

    def _reread(self) -> None:
        self._laid = [self._read(zone) for zone in self._zones]

    def _trace(self, zone: _Zone, scan: Scan) -> None:
        if scan.health == "complete":
            for trace in zone.traces.values():
                trace.misses += 1
                trace.history = trace.history << 1 & _HISTORY
        for sighting in scan.sightings:
            mark = sighting.mark
            if mark not in zone.traces:
                zone.traces[mark] = _Trace(sighting, scan.at, zone.scans, zone.times[0])
                if zone.scans < zone.old_until:
                    self._put_aside(zone.traces[mark], zone.old_as)
            trace = zone.traces[mark]
            trace.sighting, trace.misses = sighting, 0
            trace.hits += 1
            trace.history |= 1
            awaited = zone.scans < zone.expected_until and sighting.card in zone.expected
            if awaited and trace.hits == self.tuning.hits and mark not in self._spent:
                zone.expected.remove(sighting.card)
                self._put_aside(trace, Aside.SHOWN)
            if mark in self._aside and trace.hits >= self.tuning.hits:
                self._aside_seen[mark] = scan.at
                if not trace.lay_when_set_aside:
                    # It was picked up and laid again, perhaps as part of a play.
                    self._aside[mark] = Aside.UNDONE
        if scan.health == "complete":
            zone.scans, zone.times = zone.scans + 1, (*zone.times, scan.at)[-self.tuning.settle :]
        for mark in [mark for mark, trace in zone.traces.items() if self._has_left(trace)]:
            if zone.traces.pop(mark).hits >= self.tuning.hits > 1 and mark not in self._spent:
                zone.left_scan = zone.scans

    def _has_left(self, trace: _Trace) -> bool:
        tuning = self.tuning
        return trace.misses >= (tuning.gone if trace.hits >= tuning.hits else tuning.stray_misses)

    def _forget_lifted(self) -> None:
        for mark, seen in list(self._aside_seen.items()):
            if self._now - seen > LIFTED_SECONDS and all(mark not in z.traces for z in self._zones):
                del self._aside[mark], self._aside_seen[mark]

    def _lies_elsewhere(self, mark: Mark, trace: _Trace) -> bool:
        """A tag that two antennas read lies on just one: the one that reads it more often."""
        rivals = (zone.traces[mark] for zone in self._zones if mark in zone.traces)
        return max(rivals, key=lambda rival: (rival.history.bit_count(), rival.hits)) is not trace

    def _may_have_moved_here(self, mark: Mark, trace: _Trace) -> bool:
        """A returned card can reach a zone before the one that it left has given it up."""
        tuning = self.tuning
        rivals = (zone.traces[mark] for zone in self._zones if mark in zone.traces)
        return (
            trace.hits >= tuning.hits
            and trace.misses < tuning.fading
            and mark not in self._spent
            and any(rival.misses >= tuning.fading for rival in rivals)
            and self._lies_elsewhere(mark, trace)
        )

    def _read(self, zone: _Zone) -> Laid:
        if zone.health == "offline":
            return Laid(offline=True)
        tuning = self.tuning
        live = [
            trace
            for mark, trace in zone.traces.items()
            if mark not in self._spent and not self._lies_elsewhere(mark, trace)
        ]
        there = [trace for trace in live if trace.hits >= tuning.hits]
        new = [trace for trace in there if trace.sighting.mark not in self._aside]
        calm = zone.health == "complete" and all(
            trace.hits >= tuning.hits and trace.misses < tuning.fading for trace in live
        )
        still = zone.scans - max(
            [zone.online_scan, *(max(trace.first_scan, zone.left_scan) for trace in new)]
        )
        contested = any(self._may_have_moved_here(*traced) for traced in zone.traces.items())
        settled = calm and not contested and still >= tuning.settle
        latest = max((trace.first_at for trace in new), default=0)
        return Laid(
            new=tuple(trace.sighting for trace in new),
            undone=self._set_aside_as(Aside.UNDONE, there),
            shown=self._set_aside_as(Aside.SHOWN, there),
            glimpsed=len(live) - len(there),
            arriving=not settled and any(trace.hits >= min(2, tuning.hits) for trace in live),
            settled=settled,
            sure=settled and (still >= tuning.sure or self._now - latest >= SURE_SECONDS),
            crowded=tuning.reads_backs and len(zone.traces.keys() & self._spent) > CROWDED,
            since=min((trace.first_at for trace in new), default=0),
            latest=latest,
            not_before=min((trace.not_before for trace in new), default=0),
        )

    def _set_aside_as(self, why: Aside, there: list[_Trace]) -> tuple[Sighting, ...]:
        return tuple(t.sighting for t in there if self._aside.get(t.sighting.mark) is why)
