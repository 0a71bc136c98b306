"""Finds out what is on a serial port by trying each protocol in turn."""

from collections.abc import Sequence
from itertools import cycle

from controller.station.devices.drivers import open_readers
from controller.station.settings import ReaderSettings
from hardware.events import ButtonEdge, DeviceFault, Driver, DriverEvent, FaultCause, Sweep

# Opening a port restarts an Arduino, which then needs a moment.
_TRIES: tuple[tuple[dict[str, object], float], ...] = (
    ({"protocol": "bridge"}, 4.0),
    ({"protocol": "feig", "zone": 0}, 1.0),
    ({"protocol": "feig", "zone": 0, "parity": "N"}, 1.0),
    ({"protocol": "feig", "zone": 0, "advanced": True}, 1.0),
    ({"protocol": "m100", "zone": 0}, 1.0),
    ({"protocol": "r200", "zone": 0}, 1.0),
)


class Probe:
    """Tries each reader protocol on one port until a device answers. `found` then describes it."""

    def __init__(self, port: str) -> None:
        self._port, self._tries = port, cycle(_TRIES)
        self._driver: Driver | None = None
        self._trying: ReaderSettings | None = None
        self._until = float("-inf")
        self.found: ReaderSettings | None = None
        # Why a bridge that has been found cannot read its pad.
        self.fault: DeviceFault | None = None

    def step(self, now: float) -> Sequence[DriverEvent]:
        """Advance the search. Return the device's events once it is found, and none before."""
        if self._driver is None or (self.found is None and now >= self._until):
            self.close()
            fields, seconds = next(self._tries)
            self._trying, self._until = (
                ReaderSettings.model_validate({"port": self._port, **fields}),
                now + seconds,
            )
            self._driver = open_readers([self._trying])[0]
        events = self._driver.step(now)
        for event in events:
            match event:
                case ButtonEdge():
                    self.found = self._trying
                case Sweep(health="complete"):
                    self.found, self.fault = self._trying, None
                case DeviceFault(cause=FaultCause.CHIP_FAILED):
                    self.found, self.fault = self._trying, event
        return events if self.found else ()

    def close(self) -> None:
        if self._driver:
            self._driver.close()
