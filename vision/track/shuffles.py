"""Notices cards being washed about on the table, which is how a deal is seen to end."""

import math

import numpy as np

from vision.classifiers import ClassifierQuestion, Classifiers, sigmoid
from vision.detect.cards import SURE
from vision.detect.network_spec import SegmentClass
from vision.track.snapshot import Snapshot

MEMORY_SECONDS = 1.2


class ShuffleWatch:
    """Decides whether a shuffle (洗牌) is going on, from how much of each `SegmentClass` moves."""

    def __init__(self, classifiers: Classifiers) -> None:
        self._classifiers = classifiers
        self._areas, self._at = np.zeros(len(SegmentClass)), -math.inf
        self._since: float | None = None

    def since(self, snapshot: Snapshot) -> float | None:
        """Return when the shuffle began, if one is going on. Give it every snapshot in turn."""
        moving, cell_area = snapshot.moved_at >= snapshot.at, snapshot.cell_area
        areas = snapshot.segments[moving].sum(axis=0) * cell_area
        kept, self._at = math.exp((self._at - snapshot.at) / MEMORY_SECONDS), snapshot.at
        self._areas = kept * self._areas + (1 - kept) * areas
        shuffled = False
        if moving.any():
            features = {
                "backs": math.log1p(snapshot.segments[..., SegmentClass.BACK].sum() * cell_area)
            }
            for kind in SegmentClass:
                features[f"{kind.name.lower()} moving now"] = math.log1p(areas[kind])
                features[f"{kind.name.lower()} moving lately"] = math.log1p(self._areas[kind])
            shuffled = (
                sigmoid(self._classifiers.logits(ClassifierQuestion.SHUFFLE, features, [snapshot]))[
                    0
                ]
                > SURE
            )
        self._since = (self._since or snapshot.at - MEMORY_SECONDS) if shuffled else None
        return self._since
