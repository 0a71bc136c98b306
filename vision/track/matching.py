"""Matches the cards that have come into view with the known cards that no longer show."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from vision.classifiers import NEVER, ClassifierQuestion, Classifiers, assign, logit, sigmoid
from vision.detect.cards import LEAST_RIVAL, DetectedCard
from vision.pixels import Floats
from vision.track import card_features
from vision.track.card_features import CardPositions, FeatureColumns
from vision.track.held import HeldPlaces
from vision.track.snapshot import Snapshot

SURELY = 0.75
"""The chance at which a card is taken to lie on the table, or to have left it."""
MAYBE_HELD = 0.02
"""A card with this chance of being held is not reported. Showing it is worse than missing it."""
NEGLIGIBLE = 0.03
"""A chance of lying, or of being new, that is too small to act on."""
PATIENCE_SECONDS = 0.7
"""A card waits at most this long for the hand to leave, so that its whole play is seen at once."""
ONE_PLAY_SECONDS = 1.0
"""Of cards that were first seen within this time of each other, either may be on top."""


@dataclass(eq=False)
class Track:
    """A card that has been seen lying on the table."""

    card: DetectedCard
    """The card as it was last seen."""
    first: DetectedCard
    """The card as it was first seen."""
    laid_at: float
    seen_at: float
    new: float
    """The chance, when the card was first seen, that it had just been laid."""
    numbers: list[int] = field(default_factory=list)
    """The numbers under which it was reported. It gets another whenever it may be a new twin."""
    gone_at: float | None = None


class CardMatch(NamedTuple):
    """A lying card, the known card that it seems to be, and its chance of being newly laid."""

    card: DetectedCard
    track: Track | None
    new: float


class Matching:
    """Compares one snapshot with the known cards. Call `matches`, and then `gone`.

    The caller has already set `seen_at` on the `tracks` that still show. The others are missing.
    """

    def __init__(
        self, classifiers: Classifiers, tracks: Sequence[Track], snapshot: Snapshot
    ) -> None:
        self._classifiers, self._snapshot = classifiers, snapshot
        self._tracks, self._all = tracks, CardPositions.of([track.card for track in tracks])
        times = [(t.laid_at, t.seen_at, np.inf if t.gone_at is None else t.gone_at) for t in tracks]
        self._laid_at, self._seen_at, self._gone_at = np.reshape(times, (-1, 3)).T
        self._lying, self._missing = np.isinf(self._gone_at), self._seen_at < snapshot.at
        # For each two known cards, whether the first was laid on the second and is still there.
        self._later = (self._laid_at[:, None] > self._laid_at) & self._lying[:, None]
        self._places = self._of_known()
        self._unmatched = self._missing & self._lying

    def matches(self, cards: Sequence[DetectedCard], held: HeldPlaces) -> list[CardMatch]:
        """Match these cards to the missing tracks, and return the cards that can be decided now.

        A card is left out if it may be held, does not surely lie, or waits for a hand to leave.
        """
        layout, snapshot = CardPositions.of(cards), self._snapshot
        # Simulated fans keep stiller than real ones, so a long rest must not tell against a card.
        own = card_features.of_places(layout, snapshot, PATIENCE_SECONDS) | card_features.of_blobs(
            layout, snapshot
        )
        own |= card_features.of_cards(cards, layout, snapshot) | held.features(layout, snapshot.at)
        own |= card_features.of_edges(layout, snapshot) | card_features.of_shapes(layout, self._all)
        own |= card_features.of_mates(layout, snapshot, own)
        own["held"] = self._classifiers.logits(ClassifierQuestion.HELD, own, cards)
        held.note(layout, own["held"], snapshot.at)
        lying = self._classifiers.logits(ClassifierQuestion.LYING, own, cards)
        if not (sigmoid(lying) > NEGLIGIBLE).any():
            return []
        company = self._of_company(layout) | card_features.of_clearing(layout, snapshot)
        still_for = card_features.still_for(layout, snapshot)
        company |= {"rank": own["rank"], "both ends": own["both ends"]}
        company["still for"] = card_features.age(still_for)
        links = self._links(cards, layout, company, sigmoid(lying) > NEGLIGIBLE)
        matched = dict(assign(links))
        self._unmatched[list(matched.values())] = False
        waiting = card_features.unsettled(layout, snapshot) & (still_for < PATIENCE_SECONDS)
        public = (sigmoid(lying) > SURELY) & (sigmoid(own["held"]) < MAYBE_HELD)
        if not (rows := np.flatnonzero(public & ~waiting).tolist()):
            return []
        features = (
            own | company | card_features.of_matches(links, matched, layout, company["arrived"])
        )
        left = (
            np.exp(np.minimum(self._gone_at - snapshot.at, 0) / card_features.LATELY) @ ~self._lying
        )
        features |= {"lying": lying, "left lately": np.full(len(cards), np.log1p(left))}
        earlier = np.full((2, len(cards)), NEVER)
        for row, track in ((row, self._tracks[column]) for row, column in matched.items()):
            earlier[:, row] = (
                logit(track.new),
                card_features.age(np.array(snapshot.at - track.laid_at)),
            )
        features |= {"matched was new": earlier[0], "matched laid ago": earlier[1]}
        new = self._classifiers.logits(
            ClassifierQuestion.NEW, _rows(features, rows), [cards[n] for n in rows]
        )
        return [
            CardMatch(cards[n], self._tracks[matched[n]] if n in matched else None, chance)
            for n, chance in zip(rows, sigmoid(new).tolist(), strict=True)
        ]

    def gone(self) -> list[Track]:
        """Return the missing tracks that were not matched and are not merely covered."""
        rows = np.flatnonzero(self._unmatched)
        tracks = [self._tracks[n] for n in rows.tolist()]
        gone = sigmoid(
            self._classifiers.logits(ClassifierQuestion.GONE, _rows(self._places, rows), tracks)
        )
        return [track for track, chance in zip(tracks, gone, strict=True) if chance > SURELY]

    def _of_known(self) -> FeatureColumns:
        """Describe the place of each known card, which says whether it is covered or gone."""
        snapshot, layout, showing = self._snapshot, self._all, ~self._missing
        together = abs(self._laid_at - self._laid_at[:, None]) < ONE_PLAY_SECONDS
        mates = together * np.exp(-layout.apart(layout) / card_features.NEARBY)
        earlier = self._laid_at[:, None] > self._laid_at
        beneath = layout.covers(layout.corner, card_features.INSIDE) & earlier
        covering = layout.covers(layout.corner, 1 / card_features.INSIDE) & self._later
        places = card_features.of_places(layout, snapshot) | self._of_faces()
        places |= {
            "was on top": np.array([bool(track.card.face) for track in self._tracks]),
            "showed both ends": np.array([track.card.shows_both_ends for track in self._tracks]),
            "earlier cards show within it": np.log1p(beneath @ (showing * 1.0)),
            "mates that show": np.log1p(mates @ showing),
            "mates that have gone": np.log1p(mates @ ~self._lying),
            "under a later card": covering.any(axis=0),
            "unseen for": card_features.age(snapshot.at - self._seen_at),
            "laid ago": card_features.age(snapshot.at - self._laid_at),
            "gone": ~self._lying,
        }
        return {f"known: {name}": column for name, column in places.items()}

    def _of_faces(self) -> FeatureColumns:
        """Describe the whole faces that show where a known card should lie on top of them."""
        layout = self._all
        faces = np.array([(bool(t.card.face), not t.first.face) for t in self._tracks], bool)
        whole, was_covered = (faces.reshape(-1, 2).T & ~self._missing)[..., None]
        no_later = whole & (self._laid_at[:, None] < self._laid_at + ONE_PLAY_SECONDS)
        on, well_on = (
            layout.covers(layout.corner, size) & no_later for size in (1, card_features.INSIDE)
        )
        near = np.exp(-layout.apart(layout)) * no_later
        pairs = {
            "on a face that is no later": on,
            "on a face that is earlier": on & self._later.T,
            "on a face that was covered": on & was_covered,
            "well on a face that was covered": well_on & was_covered,
            "near a face that is no later": near,
            "near a face that was covered": near * was_covered,
        }
        return {name: each.max(axis=0, initial=0) for name, each in pairs.items()}

    def _of_company(self, layout: CardPositions) -> FeatureColumns:
        seen, laid = (
            np.exp((at - self._snapshot.at) / card_features.LATELY)
            for at in (self._seen_at, self._laid_at)
        )
        new = laid * [track.new for track in self._tracks] * self._lying
        return card_features.of_company(layout, self._all, self._missing, seen, new)

    def _links(
        self,
        cards: Sequence[DetectedCard],
        layout: CardPositions,
        company: FeatureColumns,
        asked: Floats,
    ) -> Floats:
        """Return for each card and each known card the log odds that they are the same."""
        links = np.full((len(cards), len(self._tracks)), NEVER)
        alike = (layout.odds @ self._all.odds.T > LEAST_RIVAL) | (layout.apart(self._all) < 1)
        first, second = pairs = np.nonzero(alike & asked[:, None] & self._missing)
        if subjects := [(cards[a], self._tracks[b]) for a, b in zip(*pairs, strict=True)]:
            known = [track.card for track in self._tracks]
            features = card_features.of_links(cards, layout, known, self._all, (first, second))
            # A known card cannot show on top of one that was laid after it.
            under = (
                self._all.covers(layout.corner, card_features.INSIDE)[:, first]
                & self._later[:, second]
            )
            features["on later cards"] = np.log1p(under.sum(axis=0))
            features["on later cards that show"] = np.log1p(under[~self._missing].sum(axis=0))
            features |= _rows(company, first) | _rows(self._places, second)
            links[pairs] = self._classifiers.logits(
                ClassifierQuestion.SAME_AS_KNOWN, features, subjects
            )
        return links


def _rows(features: FeatureColumns, rows: Sequence[int] | Floats) -> FeatureColumns:
    return {name: column[rows] for name, column in features.items()}
