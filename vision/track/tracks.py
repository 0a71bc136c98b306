"""Keeps the identity of each card on the table from one snapshot to the next."""

import itertools
import math
from collections.abc import Sequence
from typing import NamedTuple

from vision.classifiers import Classifiers
from vision.detect.cards import LIKELY, SURE, DetectedCard
from vision.track.card_features import LONG_AGO
from vision.track.held import HeldPlaces
from vision.track.matching import NEGLIGIBLE, Matching, Track
from vision.track.snapshot import Snapshot

NUDGE = 7
"""The furthest that a card can be moved, in index heights, and still belong to its play.

Point cards that are laid out at the side move further.
"""
RENAME_SECONDS = 5.0
"""For so long, a card that was reported in doubt is reported afresh once it reads surely."""
MOST_TRACKS = 250


class NewCard(NamedTuple):
    """A card to report, with its number and its chance of being newly laid."""

    number: int
    card: DetectedCard
    new: float


class Tracks:
    """The known cards: those on the table, and those that have lately gone."""

    def __init__(self, classifiers: Classifiers) -> None:
        self._classifiers, self._numbers = classifiers, itertools.count(1)
        self._tracks: list[Track] = []
        self._gone_numbers: list[int] = []
        self._held = HeldPlaces()
        self.updated_at = -math.inf

    @property
    def lying(self) -> list[Track]:
        """The cards that are on the table, covered or not, the oldest first."""
        return [track for track in self._tracks if track.gone_at is None]

    def clear(self) -> list[int]:
        """Forget every card, and return the numbers of those that were lying."""
        lying, self._tracks = self.lying, []
        return [number for track in lying for number in track.numbers]

    def update(
        self, cards: Sequence[DetectedCard], snapshot: Snapshot
    ) -> tuple[list[NewCard], list[int]]:
        """Match the cards that show to the known cards.

        Return the cards to report, and the numbers of the cards that have gone.
        """
        self.updated_at = snapshot.at
        unchanged = {track.card.patches: track for track in self.lying}
        showing = [unchanged[card.patches] for card in cards if card.patches in unchanged]
        others = [card for card in cards if card.patches not in unchanged]
        for track in showing:
            track.seen_at = snapshot.at
        arrivals: list[NewCard] = []
        if others or len(showing) < len(unchanged):
            matching = Matching(self._classifiers, self._tracks, snapshot)
            matches = matching.matches(others, self._held) if others else []
            gone = matching.gone()
            arrivals += filter(None, [self._take(*match, snapshot.at) for match in matches])
            for track in gone:
                self._lose(track, snapshot.at)
        forgotten = snapshot.at - LONG_AGO
        kept = [t for t in self._tracks if t.gone_at is None or t.gone_at > forgotten]
        for track in kept[:-MOST_TRACKS]:
            self._lose(track, snapshot.at)
        numbers, self._tracks, self._gone_numbers = self._gone_numbers, kept[-MOST_TRACKS:], []
        return arrivals, numbers

    def _take(
        self, card: DetectedCard, track: Track | None, new: float, now: float
    ) -> NewCard | None:
        """Record a lying card, which may be that of `track`. Return what to report, if anything."""
        if track is None:
            return self._begin(card, new, now)
        first, recent = track.first, now - track.laid_at < RENAME_SECONDS
        if new >= LIKELY:
            # This replaces a recent, doubtful track of the card. Otherwise it is a twin on top.
            return self._begin(card, new, now, track if recent and track.new < LIKELY else None)
        doubted = card.name != first.name or max(track.new, first.presence) < SURE
        if recent and doubted and card.sure and not first.sure:
            new = min(track.new / first.presence, card.presence)
        elif abs(card.centre - first.centre) < NUDGE * card.index_height:
            return self._renew(track, card, new, now)
        # A moved or renamed card may always be a twin, which only the rules can tell.
        return self._begin(card, max(new, NEGLIGIBLE), now, track)

    def _begin(
        self, card: DetectedCard, new: float, now: float, replaced: Track | None = None
    ) -> NewCard | None:
        """Start a track for a card. The track that it replaces, if any, is reported gone."""
        if replaced:
            self._lose(replaced, now)
            self._tracks.remove(replaced)
        self._tracks.append(Track(card, card, now, now, new))
        return self._number(self._tracks[-1], new)

    def _renew(self, track: Track, card: DetectedCard, new: float, now: float) -> NewCard | None:
        """Note that a known card shows again. A card that was reported gone keeps its number."""
        back = track.gone_at is not None
        track.card, track.seen_at, track.gone_at = card, now, None
        if back and track.numbers:
            del track.numbers[1:]
            return NewCard(track.numbers[0], card, new)
        return self._number(track, new)

    def _number(self, track: Track, new: float) -> NewCard | None:
        """Give a track another number to be reported under, unless it is surely not new."""
        if new < NEGLIGIBLE:
            return None
        track.numbers.append(next(self._numbers))
        return NewCard(track.numbers[-1], track.card, new)

    def _lose(self, track: Track, now: float) -> None:
        """Mark a track as gone, and queue its numbers to be reported."""
        if track.gone_at is None:
            self._gone_numbers += track.numbers
            track.gone_at = now
