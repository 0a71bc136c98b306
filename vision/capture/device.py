"""What every kind of camera offers."""

import math
from abc import ABC, abstractmethod

from vision.pixels import Picture

READ_SECONDS = 3.0
"""A camera that gives no picture for this long is closed and opened again."""
FRAME_RATE = 15
LONGEST_EXPOSURE = 0.034
"""In seconds. Any longer, and a card that has just stopped is still smeared."""


class CameraError(OSError):
    """A camera cannot be opened, or has stopped giving pictures."""


class CameraDevice(ABC):
    """An open camera. It starts with its own automatic exposure and focus, where it has them."""

    focus_range: tuple[float, float] | None = None
    """None if the lens cannot be moved."""
    lens_frames = 8
    """How many pictures `read` may give after `focus` before one shows the new position."""

    @abstractmethod
    def read(self) -> Picture:
        """Wait for the next picture, or raise an error."""

    @abstractmethod
    def close(self) -> None: ...

    def expose(self, change: float, paper: tuple[float, float, float]) -> None:  # noqa: B027
        """Let in `change` times as much light, and hold it. `paper` should have looked white."""

    def focus(self, position: float) -> None:  # noqa: B027
        """Hold the lens at a position in `focus_range`."""


def steady_exposure(seconds: float, mains_hz: int) -> float:
    """The most of `seconds` that is whole pulses of a mains lamp, which then cannot flicker.

    Less than one pulse is left as it is: such light is mostly daylight, and cards must not clip.
    """
    pulse = 0.5 / mains_hz
    pulses = math.floor(min(seconds, LONGEST_EXPOSURE) / pulse + 1e-6)
    return pulses * pulse if pulses else seconds
