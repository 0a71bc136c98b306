"""Sets a camera's exposure and focus by the cards on the table, and then holds them.

Left automatic, a camera exposes for the cloth, which burns out the cards, and it refocuses whenever
an arm passes.
"""

import statistics
from collections.abc import Generator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from vision.capture.device import FRAME_RATE, CameraDevice
from vision.detect.quality import edge_width, paper_colour
from vision.documents import Document, DocumentError, read_document, write_document
from vision.pixels import Box, Picture, grey

DARKEST, WANTED, BRIGHTEST, CLIPPED = 165, 205, 236, 250
"""Levels of a card's paper: the least allowed, the aim, the most allowed, and burnt out."""
GAMMA = 2.2
CHECKS_TO_AGREE = 3
"""How many checks in a row must agree, so that a passing shadow or hand changes nothing."""
SHARP_EDGE, SOFTER = 3.8, 1.4
"""In focus, an edge is at most `SHARP_EDGE` pixels wide, or `SOFTER` times the sharpest found."""
COARSE_STEPS, FINE_STEPS = 9, 5


class SavedFocus(Document):
    """The lens's sharpest position, and how many pixels wide an edge was there."""

    version: Literal[1] = 1
    position: float
    edge_width: float


class Tuner:
    """Adjusts one device's exposure and focus. The focus is kept in `focus_file`, if given."""

    def __init__(self, device: CameraDevice, focus_file: Path | None = None) -> None:
        self._device, self._focus_file = device, focus_file
        self._wait, self._metered, self._ill_lit, self._blurred = 0, False, 0, 0
        self._sweep: Generator[float, Sequence[Picture], SavedFocus] | None = None
        self._boxes: Sequence[Box] = ()
        self._focused, self._sharp = False, SHARP_EDGE
        if device.focus_range and focus_file and focus_file.exists():
            self._restore(focus_file)

    @property
    def focusing(self) -> bool:
        """Whether the lens is being swept, so that the pictures are not worth reading."""
        return self._sweep is not None

    def step(self, picture: Picture, cards: Sequence[Box]) -> None:
        """Take the device's next picture, with the boxes where cards lie in plain view."""
        self._wait -= 1
        self._boxes = self._boxes if self._sweep else cards
        patches = [patch for box in self._boxes if min((patch := box.cut(picture)).shape[:2]) >= 8]
        if self._wait > 0 or not patches:
            return
        self._wait = FRAME_RATE // 2
        if self._sweep:
            self._go_on_focusing(patches)
        elif not self._meter(patches) and self._device.focus_range:
            self._check_focus(patches, self._device.focus_range)

    def _meter(self, patches: Sequence[Picture]) -> bool:
        """Correct the exposure if it needs that, and return whether it was changed."""
        paper = np.maximum(paper_colour([patch[::2, ::2] for patch in patches]), 8)
        level = float(paper.max())
        self._ill_lit = 0 if DARKEST <= level <= BRIGHTEST else self._ill_lit + 1
        if self._metered and self._ill_lit < CHECKS_TO_AGREE:
            return False
        if level >= CLIPPED:
            self._device.expose(0.45, (1, 1, 1))
        else:
            blue, green, red = (paper**GAMMA).tolist()
            self._device.expose(min((WANTED / level) ** GAMMA, 4), (blue, green, red))
        # A dark room leaves a camera at its limit, where it must still get its turn to focus.
        self._metered, self._ill_lit = True, CHECKS_TO_AGREE if level >= CLIPPED else 0
        return True

    def _check_focus(self, patches: Sequence[Picture], reach: tuple[float, float]) -> None:
        """Begin a sweep if the lens has never been focused, or the cards stay blurred."""
        self._blurred = self._blurred + 1 if _edge(patches) > self._sharp else 0
        if not self._focused or self._blurred >= CHECKS_TO_AGREE:
            # The position that a USB camera reports under autofocus is often an old one.
            self._sweep = _sweep(*reach)
            self._move_lens(next(self._sweep))

    def _go_on_focusing(self, patches: Sequence[Picture]) -> None:
        assert self._sweep
        try:
            self._move_lens(self._sweep.send(patches))
        except StopIteration as done:
            self._sweep = None
            self._hold(done.value)
            if self._focus_file:
                self._save(done.value, self._focus_file)

    def _move_lens(self, position: float) -> None:
        self._device.focus(position)
        self._wait = self._device.lens_frames + 1

    def _hold(self, focus: SavedFocus) -> None:
        self._move_lens(focus.position)
        self._focused, self._blurred = True, 0
        self._sharp = max(SHARP_EDGE, SOFTER * focus.edge_width)

    def _restore(self, path: Path) -> None:
        # The focus is found again in seconds, so a damaged file or a full disk is no loss.
        with suppress(DocumentError):
            self._hold(read_document(SavedFocus, path))

    def _save(self, focus: SavedFocus, path: Path) -> None:
        with suppress(OSError):
            write_document(focus, path)


def _edge(patches: Sequence[Picture]) -> float:
    return statistics.median(map(edge_width, patches))


def _contrast(patches: Sequence[Picture]) -> float:
    return statistics.median(
        float(cv2.Laplacian(grey(p), cv2.CV_32F, ksize=5).std()) for p in patches
    )


def _sweep(least: float, most: float) -> Generator[float, Sequence[Picture], SavedFocus]:
    """Search for the sharpest position of the lens, coarsely and then finely.

    The generator yields each position to try, and is sent crops of the cards as they look there.
    """
    tried: dict[float, tuple[float, float]] = {}
    low, high = least, most
    for steps in (COARSE_STEPS, FINE_STEPS):
        for position in np.linspace(low, high, steps).tolist():
            if position not in tried:
                patches = yield position
                tried[position] = _contrast(patches), _edge(patches)
        best, gap = max(tried, key=tried.__getitem__), (high - low) / (steps - 1)
        low, high = max(least, best - 0.6 * gap), min(most, best + 0.6 * gap)
    return SavedFocus(position=best, edge_width=tried[best][1])
