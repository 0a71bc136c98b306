"""The interface that USB, ribbon and network cameras share."""

import math
from abc import ABC, abstractmethod

from vision.pixels import Picture

READ_SECONDS = 3.0
"""A camera that gives no picture for this long is closed and opened again."""
FRAME_RATE = 15
LONGEST_EXPOSURE = 0.034
"""The limit in seconds. With a longer exposure, a card that has just stopped is still smeared."""


class CameraError(OSError):
    """A camera cannot be opened, or has stopped giving pictures."""


class CameraDevice(ABC):
    """An open camera. It starts with its own automatic exposure and focus, where it has them."""

    focus_range: tuple[float, float] | None = None
    """The least and greatest position of the lens, or None if it cannot be moved."""
    lens_frames = 8
    """How many pictures `read` may give after `focus` before one shows the new position."""

    @abstractmethod
    def read(self) -> Picture:
        """Wait for the next picture, or raise an error."""

    @abstractmethod
    def close(self) -> None: ...

    def expose(self, change: float, paper: tuple[float, float, float]) -> None:  # noqa: B027
        """Let in `change` times as much light, and hold that exposure.

        `paper` is the blue, green and red of something that should have looked white.
        """

    def focus(self, position: float) -> None:  # noqa: B027
        """Hold the lens at a position in `focus_range`."""


def steady_exposure(seconds: float, mains_hz: int) -> float:
    """Round an exposure down to whole pulses of a mains lamp, so that the lamp cannot flicker.

    An exposure shorter than one pulse is left as it is. Such bright light is mostly daylight, and a
    longer exposure would burn out the cards.
    """
    pulse = 0.5 / mains_hz
    pulses = math.floor(min(seconds, LONGEST_EXPOSURE) / pulse + 1e-6)
    return pulses * pulse if pulses else seconds
