"""The events that drivers report, and the interfaces that drivers implement."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, Protocol

# Zones and seats are 0-3. Zone 4 is the dealing pad, and seat 4 the shared panel.
PLACES = range(5)
PANEL = 4
ButtonName = Literal["play", "pass", "hint"]
BUTTON_NAMES: tuple[ButtonName, ...] = ("play", "pass", "hint")
# A collision or a pulled cable must never look like an empty zone.
Health = Literal["complete", "partial", "offline"]


@dataclass(frozen=True, slots=True)
class Sweep:
    """The tags that one antenna found in one inventory, each in upper-case hex."""

    zone: int
    at: float
    tags: frozenset[str]
    health: Health


@dataclass(frozen=True, slots=True)
class ButtonEdge:
    """A button went down or came up. Seat 4 is the shared panel."""

    seat: int
    name: ButtonName
    down: bool
    at: float


class FaultCause(Enum):
    """What has gone wrong with a reader or its cable."""

    PORT_LOST = auto()
    DAMAGED_FRAME = auto()
    NO_REPLY = auto()
    READER_ERROR = auto()
    # A bridge answers, but the reader chip behind it does not.
    CHIP_FAILED = auto()


@dataclass(frozen=True, slots=True)
class DeviceFault:
    """A fault to tell the players of. `place` is the name of the device's port."""

    place: str
    cause: FaultCause
    detail: str = ""


DriverEvent = Sweep | ButtonEdge | DeviceFault


class Driver(Protocol):
    """A device that the main loop polls."""

    def step(self, now: float) -> list[DriverEvent]:
        """Advance without blocking, and return what has happened."""

    def close(self) -> None:
        """Release the device."""


class Indicators(Protocol):
    """A device with turn lamps and a buzzer."""

    def light(self, seats: frozenset[int]) -> None:
        """Light the lamps of these seats, and put the others out."""

    def beep(self, seconds: float, now: float) -> None:
        """Start a beep of this length, without waiting for its end."""
