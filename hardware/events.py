"""What devices report, and what they can be told."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, Protocol

# Zones and seats are 0-3. Zone 4 is the dealing pad, and seat 4 the shared panel.
PLACES = range(5)
ButtonName = Literal["play", "pass", "hint"]
BUTTON_NAMES: tuple[ButtonName, ...] = ("play", "pass", "hint")
# A collision or a pulled cable must never look like an empty zone.
Health = Literal["complete", "partial", "offline"]


@dataclass(frozen=True, slots=True)
class Sweep:
    """One inventory of one antenna. Tags are upper-case hex."""

    zone: int
    at: float
    tags: frozenset[str]
    health: Health


@dataclass(frozen=True, slots=True)
class ButtonEdge:
    seat: int
    name: ButtonName
    down: bool
    at: float


class FaultCause(Enum):
    PORT_LOST = auto()
    DAMAGED_FRAME = auto()
    NO_REPLY = auto()
    READER_ERROR = auto()


@dataclass(frozen=True, slots=True)
class DeviceFault:
    place: str
    cause: FaultCause
    detail: str = ""


DriverEvent = Sweep | ButtonEdge | DeviceFault


class Driver(Protocol):
    def step(self, now: float) -> list[DriverEvent]:
        """Advance without blocking, and return what has happened."""

    def close(self) -> None: ...


class Indicators(Protocol):
    def light(self, seats: frozenset[int]) -> None: ...

    def beep(self, seconds: float, now: float) -> None: ...
