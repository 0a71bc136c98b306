"""Serial ports that lead to a fake device, in memory or through a pseudo-terminal."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from hardware.link import Port, SerialLink

# The tags that one sweep of a zone finds.
TagsInZone = Callable[[int], list[str]]


class FakeDevice(Protocol):
    """A fake reader or bridge, at the far end of a serial port."""

    def receive(self, data: bytes, now: float) -> None:
        """Take the bytes that the driver has sent."""

    def transmit(self, now: float) -> bytes:
        """Return the bytes that the device has ready to send by `now`."""


class FakePort:
    """An in-memory port that fails as pyserial's does when its cable is pulled."""

    def __init__(self, name: str, device: FakeDevice, clock: Callable[[], float]) -> None:
        self.name, self._device, self._clock = name, device, clock
        self._unplugged_until = float("-inf")

    def link(self) -> SerialLink:
        """Return a link that opens this port, for a driver to use."""
        return SerialLink(self.name, self._open)

    def unplug(self, seconds: float) -> None:
        """Make the port fail for the next so many seconds."""
        self._unplugged_until = self._clock() + seconds

    def read(self, size: int, /) -> bytes:
        return self._device.transmit(self._now_if_plugged())

    def write(self, data: bytes, /) -> int:
        self._device.receive(data, self._now_if_plugged())
        return len(data)

    def close(self) -> None:
        """Nothing is held open."""

    def _open(self) -> Port:
        self._now_if_plugged()
        return self

    def _now_if_plugged(self) -> float:
        now = self._clock()
        if now < self._unplugged_until:
            raise OSError("the device is unplugged")
        return now


class PseudoTerminal:
    """A fake device behind a real pseudo-terminal. Open `path` as 8N1, and keep pumping."""

    def __init__(self, device: FakeDevice) -> None:
        import tty  # Only Unix has it, and the in-memory wire must work everywhere.

        self._device = device
        self._ours, self._theirs = os.openpty()
        tty.setraw(self._theirs)
        os.set_blocking(self._ours, False)
        self.path = os.ttyname(self._theirs)

    def pump(self, now: float) -> None:
        """Carry the waiting bytes between the terminal and the device, in both directions."""
        with suppress(BlockingIOError):
            self._device.receive(os.read(self._ours, 4096), now)
        with suppress(BlockingIOError):
            os.write(self._ours, self._device.transmit(now))

    def close(self) -> None:
        os.close(self._ours)
        os.close(self._theirs)
