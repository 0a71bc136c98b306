"""Turns frames from above the table into cards that come and go. It has no clock or thread."""

from dataclasses import replace
from itertools import compress, islice

import numpy as np

from vision.calibration import Calibration
from vision.detect.cards import LIKELY, DetectedCard
from vision.detect.network_spec import SegmentClass
from vision.detect.recogniser import Recogniser
from vision.edges import SIDES, PictureEdge
from vision.pixels import Box, Frame, Picture
from vision.track.card_features import BODY, CardPositions
from vision.track.changes import CachingGrouper, ChangeFinder, LaidGroup
from vision.track.hindrances import HindranceWatch
from vision.track.jokers import JokerFigures
from vision.track.reports import CardsGone, CardsLaid, Report, SeenCard, Shuffling
from vision.track.seats import seat_edges
from vision.track.snapshot import Snapshot
from vision.track.snapshot_maker import SnapshotMaker

LOOK_SECONDS = 0.18
"""How often to give the watcher a frame. The classifiers are fitted at this rate."""
MOST_METERED = 4


class OverheadWatcher:
    """Runs the whole pipeline on the frames of the camera above the table.

    It needs no calibration. A calibration of the picture's size tells it the cards' size at once.
    """

    def __init__(
        self,
        recogniser: Recogniser,
        calibration: Calibration | None = None,
        south: PictureEdge | None = None,
        jokers: JokerFigures | None = None,
    ) -> None:
        self._recogniser, self._calibration, self.south = recogniser, calibration, south
        self.jokers = jokers or JokerFigures()
        self._grouper, self._change_finder = (
            CachingGrouper(recogniser.classifiers),
            ChangeFinder(recogniser.classifiers),
        )
        self._hindrances = HindranceWatch()
        self._snapshot_maker: SnapshotMaker | None = None
        self._latest: tuple[Frame, Snapshot] | None = None

    def step(self, frame: Frame) -> list[Report]:
        """Take the next frame, and return what can now be reported.

        A frame that is no later than the last is ignored. A frame of another size starts afresh.
        """
        whole, gone = Box.of(frame.picture), []
        if not (self._snapshot_maker and self._latest) or whole != Box.of(self._latest[0].picture):
            stored, gone = self._fitting(whole), self._change_finder.tracks.clear()
            self._snapshot_maker = SnapshotMaker(
                self._recogniser.networks,
                self._recogniser.correct_patch,
                frame,
                stored.index_height if stored else None,
            )
        elif frame.at <= self._latest[0].at:
            return []
        snapshot = self._snapshot_maker.take(frame)
        self._latest = frame, snapshot
        cards = self._grouper.cards(snapshot, self._recogniser.deck.four_corners)
        changes = self._change_finder.find(cards, snapshot)
        reports: list[Report | None] = [
            CardsGone(tuple(gone + changes.gone)) if gone or changes.gone else None,
            None if changes.shuffled_since is None else Shuffling(changes.shuffled_since),
            *(self._fan(group, frame.picture) for group in changes.laid),
            self._hindrances.check(frame, snapshot),
        ]
        return list(filter(None, reports))

    @property
    def cards(self) -> list[DetectedCard]:
        """The lying cards that no hand passes over, in the latest picture's pixels."""
        if self._latest is None:
            return []
        snapshot = self._latest[1]
        tracks = self._change_finder.tracks
        cards = [track.card for track in tracks.lying if track.seen_at >= tracks.updated_at]
        body = snapshot.grid.cells(CardPositions.of(cards).points(BODY))
        hidden = snapshot.stale[body] | (snapshot.segments[(*body, SegmentClass.HELD)] > LIKELY)
        return list(map(self._placed, compress(cards, ~hidden.any(axis=1))))

    def card(self, number: int) -> DetectedCard | None:
        """Return the lying card that was reported under this number, covered or not."""
        found = (
            track.card for track in self._change_finder.tracks.lying if number in track.numbers
        )
        return next(map(self._placed, found), None)

    @property
    def in_plain_view(self) -> list[Box]:
        """Boxes on a few still cards, or else on a likely card, to set exposure and focus by."""
        if self._latest is None:
            return []
        frame, snapshot = self._latest
        grid, at_rest = snapshot.grid, ~snapshot.stale & (snapshot.moved_at < snapshot.at)
        lying = snapshot.segments[..., SegmentClass.LYING] * at_rest
        row, column = np.unravel_index(lying.argmax(), lying.shape)
        likeliest = [complex(column, row) * grid.cell] if lying.max() > LIKELY else []
        places = [card.centre for card in reversed(self.cards)] or likeliest
        boxes = (Box.around([at], 1.5 * snapshot.index_height) for at in places)
        within = (box.within(Box.of(frame.picture)) for box in boxes)
        clear = (box for box in within if box.scaled(1 / grid.cell).cut(at_rest).all())
        return list(islice(clear, MOST_METERED))

    def seat_edges(self, picture: Box) -> list[PictureEdge]:
        """Return each seat's edge of a picture of that size, south first."""
        stored = self._fitting(picture)
        return seat_edges(picture, self.south, stored.zones if stored else None)

    def _fitting(self, picture: Box) -> Calibration | None:
        """Return the calibration, if it is for a picture of this size."""
        stored = self._calibration
        return stored if stored and stored.picture == picture else None

    def _placed(self, card: DetectedCard) -> DetectedCard:
        """Return the card with its centre moved to where it is in the latest picture."""
        return replace(
            card, centre=card.centre + (self._snapshot_maker.offset if self._snapshot_maker else 0)
        )

    def _fan(self, group: LaidGroup, picture: Picture) -> CardsLaid:
        """Return the report of a laid group, with its jokers named and a chance for each seat."""

        def seen(number: int, card: DetectedCard, new: float) -> SeenCard:
            card = self._recogniser.deck.name_joker(picture, self._placed(card))
            return SeenCard(number, self.jokers.name(number, card, picture).names, round(new, 3))

        edges = (SIDES.index(edge.direction) for edge in self.seat_edges(Box.of(picture)))
        seats = tuple(round(float(group.edges[edge]), 4) for edge in edges)
        return CardsLaid(group.since, tuple(seen(*arrival) for arrival in group.arrivals), seats)
