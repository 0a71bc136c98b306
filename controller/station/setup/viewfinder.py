"""A page with the camera's live picture, and work on that picture that runs off the main loop."""

from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import Any, TypeVar

import cv2

from controller.rules.deal import Stage
from controller.station.devices.camera import CameraScanner
from controller.station.setup.tool import SetupTool
from controller.station.station import Station
from controller.words.text import Text
from display.scene import Outline, Picture
from vision import pixels

T = TypeVar("T")
REFRESH_SECONDS = 0.25
PREVIEW_WIDTH = 640


def as_fractions(
    points: Iterable[pixels.Point], whole: pixels.Box
) -> tuple[tuple[float, float], ...]:
    """Return points as fractions of the picture's width and height, as an `Outline` holds them."""
    return tuple((point.real / whole.width, point.imag / whole.height) for point in points)


def preview(
    picture: pixels.Picture, outlines: tuple[Outline, ...] = (), width: int = PREVIEW_WIDTH
) -> Picture:
    """Return a camera's picture scaled to `width`, in the form that the display draws."""
    size = width, max(1, picture.shape[0] * width // picture.shape[1])
    small = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    return Picture(size, cv2.cvtColor(small, cv2.COLOR_BGR2RGB).tobytes(), outlines)


class Viewfinder(SetupTool):
    """The base of the set-up pages that show a camera's live picture."""

    key: str
    """The key of the page's form, by which the viewfinder knows that it is showing."""

    def __init__(self, station: Station, scanner: CameraScanner) -> None:
        super().__init__(station)
        self._scanner = scanner
        self._remarks: tuple[Text, ...] = ()
        self._work: tuple[Future[Any], Callable[[Future[Any]], None]] | None = None
        self._quiet, self._refresh_at = False, float("-inf")

    def step(self, now: float) -> None:
        is_due = now >= self._refresh_at
        if self._work and self._work[0].done():
            (future, then), self._work, is_due = self._work, None, True
            then(future)
        if is_due and self._menus.showing(self.key):
            self._refresh_at = now + REFRESH_SECONDS
            self._station.redraw()

    def _figure(self, outlines: tuple[Outline, ...] = ()) -> Picture | None:
        """Return the live picture. During a deal it is blurred, except for the lying cards."""
        if not (frame := self._scanner.frame):
            return None
        private = self._hands_may_be_held
        return preview(
            self._scanner.blur_hands(frame.picture) if private else frame.picture, outlines
        )

    @property
    def _hands_may_be_held(self) -> bool:
        deal = self._station.table.deal
        return deal is not None and deal.stage is not Stage.OVER

    def _lines(self) -> tuple[Text, ...]:
        """Return the page's text: the camera's fault, "Looking…", or the latest remarks."""
        if self._scanner.frame is None:
            cause = Text("Cause: {detail}", detail=self._scanner.source.fault or "…")
            return Text("The camera gives no picture"), cause
        return (Text("Looking…"),) if self._work and not self._quiet else self._remarks

    def _analyse(
        self,
        work: Callable[[pixels.Picture], T],
        then: Callable[[Future[T]], None],
        quietly: bool = False,
    ) -> None:
        """Run `work` on the latest picture on the scanner's thread, and `then` on the main loop.

        Nothing is started while other work runs. With `quietly`, no "Looking…" is shown.
        """
        if (frame := self._scanner.frame) and not self._work:
            self._quiet = quietly
            self._work = self._scanner.submit(lambda: work(frame.picture)), then
