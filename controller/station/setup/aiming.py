"""The overhead camera's live picture: what it reads, what to change, and which edge is south."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import NamedTuple

import numpy as np
import rustworkx

from controller.rules.cards import Card
from controller.rules.seats import SEATS, Seat
from controller.station.devices.camera import CameraScanner
from controller.station.devices.fault_notices import CAUTIONS
from controller.station.setup.viewfinder import Viewfinder, as_fractions
from controller.station.station import Station
from controller.storage.database import explain
from controller.ui.actions import (
    FeaturePage,
    Invoke,
    Menu,
)
from controller.ui.forms import Choice, Form
from controller.ui.menus.common import CLOSE, Choices
from controller.words.text import Joined, Text
from controller.words.translation import say
from display.scene import Outline
from vision.detect import quality
from vision.detect.cards import UNREAD, DetectedCard, Detection
from vision.edges import SIDES, PictureEdge
from vision.pixels import Box, Picture, Point

LOOK_SECONDS = 1.5


class _Analysis(NamedTuple):
    """What was found in one live picture."""

    cards: tuple[DetectedCard, ...] = ()
    glare: Point | None = None
    cautions: tuple[quality.Caution, ...] = ()


class CameraAiming(Viewfinder):
    """The page Set-up → Aim the camera (对准摄像头)."""

    key = "camera"

    def __init__(
        self, station: Station, scanner: CameraScanner, save: Callable[[PictureEdge], None]
    ) -> None:
        """Make the page. `save` stores south's edge, and may raise OSError or ValueError."""
        super().__init__(station, scanner)
        self._save, self._analysis, self._analyse_at = save, _Analysis(), float("-inf")
        self._unsaved: tuple[Text, ...] = ()

    def setup_choices(self) -> Choices:
        return {self.key: Choice(Text("Aim the camera"), FeaturePage(CameraAiming._screen))}

    def step(self, now: float) -> None:
        if self._menus.showing(self.key) and now >= self._analyse_at and self._scanner.frame:
            self._analyse_at = now + LOOK_SECONDS
            self._analyse(self._examine, self._examined, quietly=True)
        super().step(now)

    def _screen(self) -> Menu:
        return Form(
            Text("Lay a few cards face up"),
            {**CLOSE, "turn": Choice(Text("Turn the seats"), Invoke(CameraAiming._turn))},
            lines=self._unsaved or self._lines(),
            figure=self._figure(self._outlines()),
            key=self.key,
        )

    def _examine(self, picture: Picture) -> _Analysis:
        """Find the lying cards and the picture's faults. This runs on the scanner's thread."""
        # Only the watcher tells the cards that lie from those that people hold.
        cards = tuple(self._scanner.lying())
        read = Detection(cards) if cards else self._scanner.recogniser.read(picture)
        return _Analysis(
            cards, quality.glare(picture, cards), tuple(quality.cautions(picture, read))
        )

    def _examined(self, future: Future[_Analysis]) -> None:
        self._analysis = analysis = future.result()
        well = Text("All is well") if analysis.cards else Text("No card is seen yet")
        self._remarks = tuple(CAUTIONS[caution] for caution in analysis.cautions) or (well,)

    def _turn(self) -> None:
        """Move south to the next edge of the picture, if that can be saved."""
        edges = list(PictureEdge)
        south = edges[(edges.index(self._scanner.edge_of(Seat.SOUTH)) + 1) % len(edges)]
        try:
            self._save(south)
        except (OSError, ValueError) as error:
            self._unsaved = (
                explain(error)
                if isinstance(error, OSError)
                else Text("Cannot use {cause}", cause=str(error)),
            )
        else:
            self._unsaved = ()
            self._scanner.set_south(south)

    def _outlines(self) -> tuple[Outline, ...]:
        """Return what to draw on the picture: each group of cards, any glare, and the seats."""
        if not (frame := self._scanner.frame):
            return ()
        whole, language = Box.of(frame.picture), self._station.language

        def outline(label: object, corners: Sequence[Point], chosen: bool = False) -> Outline:
            return Outline(say(label, language), as_fractions(corners, whole), chosen)

        found = []
        for fan in _touching(self._analysis.cards):
            box = Box.around([corner for card in fan for corner in card.outline()])
            corners = [
                complex(x, y)
                for x, y in (box[:2], (box.right, box.top), box[2:], (box.left, box.bottom))
            ]
            names = Joined(tuple(map(_name, fan)), " ")
            found.append(outline(names, corners, not all(card.sure for card in fan)))
        if (glare := self._analysis.glare) is not None:
            ring = [glare + whole.height / 10 * direction for direction in SIDES]
            found.append(outline(Text("Glare"), ring, chosen=True))
        for seat in SEATS:
            direction = self._scanner.edge_of(seat).direction
            at = whole.centre + complex(
                direction.real * whole.width * 0.45 - 0.05 * whole.width,
                direction.imag * whole.height * 0.42 + 0.04 * whole.height,
            )
            found.append(outline(seat, [at], seat is Seat.SOUTH))
        return tuple(found)


def _name(card: DetectedCard) -> object:
    return "?" if card.name == UNREAD else Card(card.name)


def _touching(cards: Sequence[DetectedCard]) -> list[list[DetectedCard]]:
    """Return the cards in groups that overlap, each from left to right."""
    cards = sorted(cards, key=lambda card: card.centre.real)
    boxes = [Box.around(card.outline()) for card in cards]
    overlapping = [[not one.within(other).empty for other in boxes] for one in boxes]
    matrix = np.reshape(overlapping, (len(cards), len(cards))).astype(float)
    groups = rustworkx.connected_components(rustworkx.PyGraph.from_adjacency_matrix(matrix))
    return [[cards[n] for n in sorted(group)] for group in groups]
