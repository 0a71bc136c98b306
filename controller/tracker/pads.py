"""Turns the sweeps of RFID pads into evidence: which cards came, and which left.

It says only what lies where. Whether that is a play is for the tracker to weigh.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf, prod

from controller.rules.seats import SEATS, Seat
from controller.tracker.evidence import (
    BLIND_SECONDS,
    Blind,
    CardId,
    Dealt,
    Glimpsed,
    Laid,
    Left,
    Observation,
    ShuffleSeen,
    Sighting,
)

# Zones 0 to 3 are the seats' pads.
DEALING_ZONE = 4
# How well a tag answers is judged from this many of its latest sweeps.
WINDOW = 8
# Cards that reach a pad within `SETTLE_SECONDS` of each other are reported together, but none waits
# longer than `PATIENCE_SECONDS`. A pad that is swept more slowly reports at once.
SETTLE_SECONDS, PATIENCE_SECONDS = 0.25, 0.8
# A tag has left once it has been silent this long, and leaving is far likelier than missed sweeps.
GONE_SECONDS, GONE_ODDS = 0.45, 150
# The share of sweeps that a tag in a stack answers, and the least that a clear tag misses.
FAINT, LEAST_MISSED = 0.4, 0.02
# Once a tag has come back this many times, each within this time, it is waited for ever longer.
RETURNS_WITHIN, RETURNS_BELIEVED = 30.0, 3
# It is a shuffle when this many tags change pads within this time,
# and this many are reported in all.
SHUFFLE_MOVED, SHUFFLE_SECONDS, SHUFFLE_TAGS = 10, 5.0, 36
# A longer pause than this starts the count for a shuffle again.
SHUFFLE_PAUSE = 2.5


@dataclass(slots=True, eq=False)
class _TagHistory:
    """One tag's answers on one pad."""

    card: Sighting
    # The times of the sweep before its first answer, of its first answer, and of its latest.
    since: float
    first_at: float
    last_at: float
    # How many times in a row it has left this pad and soon come back.
    returns: int
    # One bit for each of the latest sweeps, with the newest in the lowest bit.
    answers: int = 0
    sweeps: int = 0
    hits: int = 0
    # The sweeps that it has missed since its latest answer.
    misses: int = 0
    # The tags with which it was reported as laid, itself included. Empty until it is reported.
    reported_with: tuple["_TagHistory", ...] = ()

    @property
    def window(self) -> int:
        return min(self.sweeps, WINDOW)

    @property
    def patience(self) -> float:
        """The seconds for which it must be silent before it can count as gone."""
        return GONE_SECONDS * 3.0 ** min(max(self.returns - RETURNS_BELIEVED + 1, 0), 5)

    def missed(self, usual: float) -> float:
        """Return the share of sweeps that it misses while it lies there, starting from `usual`."""
        sweeps = self.sweeps - self.misses
        return (sweeps - self.hits + WINDOW / 2 * usual) / (sweeps + WINDOW / 2)

    def steadiness(self, usual: float) -> float:
        """Return how much likelier its latest answers are if it lies clear than in a stack."""
        hits = self.answers.bit_count()
        return ((1 - usual) / FAINT) ** hits * (usual / (1 - FAINT)) ** (self.window - hits)


@dataclass(slots=True)
class _Pad:
    """What one pad has read lately."""

    histories: dict[CardId, _TagHistory] = field(default_factory=dict)
    swept_at: float | None = None
    # The usual time between its sweeps.
    period: float | None = None
    # For each tag that has left: when, and how often it had come back by then.
    left: dict[CardId, tuple[float, int]] = field(default_factory=dict)


class SweepInterpreter:
    """Filters the pads' raw sweeps into `Laid`, `Left` and the other observations.

    A sweep cannot be taken as it is: a tag misses sweeps, is read by a neighbour's pad, and hardly
    answers from within a stack.
    """

    def __init__(self) -> None:
        self._pads = [_Pad() for _ in range(DEALING_ZONE + 1)]
        # For each tag: where and when it was last reported, and when it last changed pads.
        self._reported: dict[CardId, tuple[int, float]] = {}
        self._moved: dict[CardId, float] = {}
        self._shuffled_at = self._laid_at = self._busy_since = -inf
        # The share of sweeps that these readers miss of a tag that lies clear.
        self._missed = 0.08

    def resume(self, lying: Sequence[tuple[Seat, Sighting]], at: float) -> None:
        """Start from the cards that had been reported before a restart, so as not to repeat them.

        Those that no longer answer are then reported as having left, like any others.
        """
        for seat in SEATS:
            there = tuple(
                _TagHistory(card, at, at, at, returns=0, answers=0b111, sweeps=3, hits=3)
                for where, card in lying
                if where is seat
            )
            for history in there:
                history.reported_with = there
                self._pads[seat].histories[history.card.id] = history

    def sweep(
        self, zone: int, at: float, tags: Mapping[CardId, Sighting], complete: bool = True
    ) -> list[Observation]:
        """Take one sweep of one pad, and return the observations that it settles.

        A sweep that is not `complete` may lack tags that are there.
        """
        pad, found = self._pads[zone], list[Observation]()
        before, pad.swept_at = at if pad.swept_at is None else pad.swept_at, at
        if (gap := at - before) > max(BLIND_SECONDS, 3 * (pad.period or inf)):
            found.append(Blind(at, before))
        if gap:
            period = pad.period or gap
            pad.period = period + (min(gap, 2 * period) - period) / 4
        if tags or pad.histories:
            self._record_answers(pad, before, at, tags, complete)
            found += self._departures(zone, at)
            found += self._arrivals(zone, at)
        return found

    def _record_answers(
        self, pad: _Pad, before: float, at: float, tags: Mapping[CardId, Sighting], complete: bool
    ) -> None:
        """Add a sweep to each tag's history, and update the readers' usual share of misses."""
        for tag in sorted(tags.keys() - pad.histories.keys()):
            left_at, returns = pad.left.pop(tag, (-inf, 0))
            returns = returns + 1 if at - left_at < RETURNS_WITHIN else 0
            pad.histories[tag] = _TagHistory(tags[tag], before, at, at, returns)
        for tag, history in pad.histories.items():
            if not ((answered := tag in tags) or complete):
                continue
            if (
                answered
                and history.reported_with
                and history.hits > (1 - FAINT) * history.sweeps > 2
            ):
                self._missed += (bool(history.misses) - self._missed) / 300
                self._missed = max(self._missed, LEAST_MISSED)
            history.answers = (history.answers << 1 | answered) % (1 << WINDOW)
            history.sweeps, history.hits = history.sweeps + 1, history.hits + answered
            history.misses = 0 if answered else history.misses + 1
            history.last_at = at if answered else history.last_at
            if (
                history.answers == (1 << WINDOW) - 1
                and history.reported_with
                and self._was_faint(history)
            ):
                # Its stack has been spread out, so it is laid anew.
                pad.histories[tag] = _TagHistory(
                    history.card, before, -inf, at, history.returns + 1, 7, 3, 3
                )

    def _was_faint(self, history: _TagHistory) -> bool:
        """Say whether a tag answered as if from a stack, before its latest sweeps."""
        earlier = history.sweeps - WINDOW
        believed = history.returns < RETURNS_BELIEVED
        return believed and earlier >= WINDOW and history.hits - WINDOW < FAINT * earlier

    def _departures(self, zone: int, at: float) -> Iterator[Left | Glimpsed]:
        """Yield the tags that have left a pad. A tag that was never reported is only a glimpse."""
        pad, gone = self._pads[zone], list[CardId]()
        for history in [history for history in pad.histories.values() if history.misses]:
            silence = at - history.last_at
            if silence < history.patience or not self._has_gone(history, silence):
                continue
            del pad.histories[history.card.id]
            pad.left[history.card.id] = at, history.returns
            if history.reported_with:
                gone.append(history.card.id)
            elif zone != DEALING_ZONE:
                yield Glimpsed(at, SEATS[zone], history.card)
        if gone and zone != DEALING_ZONE:
            yield Left(at, tuple(gone))

    def _has_gone(self, history: _TagHistory, silence: float) -> bool:
        """Say whether a tag's silence is too long to be put down to missed sweeps.

        Cards that came together mostly leave together, so their silences are pooled.
        """
        if not history.reported_with:
            return history.misses >= WINDOW or silence > 2 * PATIENCE_SECONDS
        reported_with = [
            each for each in history.reported_with if each.last_at >= history.last_at - GONE_SECONDS
        ]
        silent = reported_with if all(each.misses for each in reported_with) else [history]
        return silence > GONE_ODDS * prod(t.missed(self._missed) ** t.misses for t in silent)

    def _arrivals(self, zone: int, at: float) -> Iterator[Laid | Dealt | ShuffleSeen]:
        """Yield the new tags on a pad as one `Laid`, once no more seem to be coming."""
        pad = self._pads[zone]
        slow = (pad.period or 0) > SETTLE_SECONDS
        waiting = [history for history in pad.histories.values() if not history.reported_with]
        ready = [t for t in waiting if not t.misses and t.answers.bit_count() > (not slow)]
        answering = len(ready)
        if not (ready := [history for history in ready if self._lies_here(pad, history)]):
            return
        first_at = min(history.first_at for history in ready)
        newest = max(history.first_at for history in waiting)
        settled = slow or (at - newest >= SETTLE_SECONDS and len(ready) == answering)
        if not (settled or at - max(first_at, ready[0].since) >= PATIENCE_SECONDS):
            return
        there = (
            *ready,
            *(t for t in waiting if t.misses == 1 < t.hits and self._on_no_other_pad(pad, t)),
        )
        others = sum(t.hits < (1 - FAINT) * t.sweeps for t in pad.histories.values())
        cards = []
        for history in there:
            for other in self._pads:
                if rival := other.histories.get(history.card.id):
                    rival.reported_with = there if rival is history else ()
            odds = history.steadiness(self._missed) * 8 / (1 + others)
            cards.append(replace(history.card, new=round(odds / (1 + odds), 3)))
        if zone == DEALING_ZONE:
            yield from (Dealt(at, card) for card in cards)
            return
        since = max(
            min(history.since for history in there), at - max(PATIENCE_SECONDS, pad.period or 0)
        )
        yield Laid(at, since, tuple(cards), tuple(float(seat == zone) for seat in SEATS))
        yield from self._shuffle_seen(zone, at, [card.id for card in cards])

    def _on_no_other_pad(self, pad: _Pad, history: _TagHistory) -> bool:
        return not any(
            history.card.id in other.histories for other in self._pads if other is not pad
        )

    def _lies_here(self, pad: _Pad, history: _TagHistory) -> bool:
        """Say whether a tag lies on this pad, although another may read it too.

        It lies where it answers more, or else where it was reported, or else with other new cards.
        """
        for other in self._pads:
            rival = other.histories.get(history.card.id)
            if rival is None or other is pad:
                continue
            silent = history.last_at - rival.last_at > GONE_SECONDS and rival.misses > 0
            ahead = history.hits / history.sweeps - rival.hits / rival.sweeps
            if not rival.reported_with:
                lead = ahead if abs(ahead) > FAINT / 2 else _unreported(pad) - _unreported(other)
                return silent or lead >= 0
            joins = len(rival.reported_with) == 1 < _unreported(pad) and rival.sweeps <= 2
            return ahead >= 0 and (silent or joins or (ahead > FAINT / 2 and history.sweeps > 2))
        return True

    def _shuffle_seen(self, zone: int, at: float, tags: list[CardId]) -> Iterator[ShuffleSeen]:
        """Note where these tags were reported, and yield a shuffle if many have changed pads."""
        if at - self._laid_at > SHUFFLE_PAUSE:
            self._busy_since = self._laid_at
        self._laid_at, recent = at, max(at - SHUFFLE_SECONDS, self._busy_since)
        for tag in tags:
            was, when = self._reported.get(tag, (zone, at))
            if was != zone and when > recent:
                self._moved[tag] = at
            self._reported[tag] = zone, at
        self._moved = {tag: when for tag, when in self._moved.items() if when > recent}
        if len(self._moved) < SHUFFLE_MOVED or at - self._shuffled_at < 1:
            return
        if sum(when > recent for _, when in self._reported.values()) >= SHUFFLE_TAGS:
            self._shuffled_at = at
            yield ShuffleSeen(at, min(self._moved.values()))


def _unreported(pad: _Pad) -> int:
    """Count the tags that answer on a pad and have not been reported yet."""
    return sum(not (history.reported_with or history.misses) for history in pad.histories.values())
