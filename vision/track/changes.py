"""Finds what has changed from snapshot to snapshot: cards laid, cards gone, and shuffles.

It sees no picture, so training can run it again and again on stored snapshots.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from vision.classifiers import ClassifierQuestion, Classifiers, cluster, logit
from vision.detect.cards import DetectedCard
from vision.detect.grouping import group_into_cards
from vision.detect.patches import Patch
from vision.pixels import Floats
from vision.track import card_features
from vision.track.seats import edge_chances
from vision.track.shuffles import ShuffleWatch
from vision.track.snapshot import Snapshot
from vision.track.tracks import NewCard, Tracks

LOOK_AGAIN_SECONDS = 0.35
"""How often a snapshot that holds nothing new is matched again."""


class LaidGroup(NamedTuple):
    """Cards that came to rest together at `since`, and the chance of each edge of the picture."""

    since: float
    arrivals: list[NewCard]
    edges: Floats


class Changes(NamedTuple):
    """The numbers of the cards that have gone, the groups laid, and when a shuffle began."""

    gone: list[int]
    laid: list[LaidGroup]
    shuffled_since: float | None


class CachingGrouper:
    """Groups each snapshot's patches into cards, and reuses the cards until the patches change."""

    def __init__(self, classifiers: Classifiers) -> None:
        self._classifiers = classifiers
        self._last: tuple[tuple[Patch, ...], list[DetectedCard]] = (), []

    def cards(self, snapshot: Snapshot, four_corners: bool | None = None) -> list[DetectedCard]:
        if snapshot.patches is not self._last[0]:
            self._last = (
                snapshot.patches,
                group_into_cards(snapshot.patches, self._classifiers, four_corners),
            )
        return self._last[1]


class ChangeFinder:
    """Keeps the tracks of the cards, and groups the new cards into plays."""

    def __init__(self, classifiers: Classifiers) -> None:
        self._classifiers, self._shuffles = classifiers, ShuffleWatch(classifiers)
        self.tracks = Tracks(classifiers)
        self._last: Snapshot | None = None

    def find(self, showing: Sequence[DetectedCard], snapshot: Snapshot) -> Changes:
        """Match the cards that show to the known ones, and say what has changed."""
        last, self._last = self._last, snapshot
        same = last and last.segments is snapshot.segments and last.patches is snapshot.patches
        # With nothing new to go by, only the passing of time could change an answer.
        if same and snapshot.at < self.tracks.updated_at + LOOK_AGAIN_SECONDS:
            return Changes([], [], self._shuffles.since(snapshot))
        arrivals, gone = self.tracks.update(showing, snapshot)
        fans = self._fans(arrivals, snapshot)
        cards = [[arrival.card for arrival in fan] for fan in fans]
        edges = edge_chances(cards, snapshot, self._classifiers) if fans else ()
        since = (_at_rest_since(fan, snapshot) for fan in cards)
        return Changes(
            gone, list(map(LaidGroup, since, fans, edges)), self._shuffles.since(snapshot)
        )

    def _fans(self, arrivals: list[NewCard], snapshot: Snapshot) -> list[list[NewCard]]:
        """Sort the new cards into groups that were laid together."""
        if len(arrivals) < 2:
            return [arrivals] if arrivals else []
        cards, pairs = [each.card for each in arrivals], np.triu_indices(len(arrivals), 1)
        edges = edge_chances([[card] for card in cards], snapshot, self._classifiers)
        new = logit([each.new for each in arrivals])
        features = card_features.of_neighbours(
            card_features.CardPositions.of(cards), new, edges, pairs
        )
        subjects = [(cards[a], cards[b]) for a, b in zip(*pairs, strict=True)]
        links = np.zeros((len(cards),) * 2)
        links[pairs] = links.T[pairs] = self._classifiers.logits(
            ClassifierQuestion.ONE_PLAY, features, subjects
        )
        fans = cluster(links, lambda one, other: links[one][:, other].sum() > 0)
        return [[arrivals[n] for n in fan] for fan in fans]


def _at_rest_since(fan: Sequence[DetectedCard], snapshot: Snapshot) -> float:
    """Return when the picture last moved at these cards, but at most two seconds ago."""
    corners = np.array([card.patches[0].at for card in fan])
    return max(float(snapshot.moved_at[snapshot.grid.cells(corners)].max()), snapshot.at - 2)
