"""The driver for a bridge: any microcontroller or program that sends tags and buttons as text."""

from collections.abc import Iterable

from hardware import bridge_lines
from hardware.events import DriverEvent, FaultCause, Sweep
from hardware.link import SerialLink

SILENCE_SECONDS = 2.0
LONGEST_LINE = 4096


class Bridge:
    """The `Driver` and `Indicators` for a bridge. A zone that falls silent is reported offline."""

    def __init__(self, link: SerialLink, zones: Iterable[int] = range(4)) -> None:
        self._link = link
        self._heard: dict[int, float | None] = dict.fromkeys(zones)
        self._received = b""
        self._lit: frozenset[int] = frozenset()
        self._lamps_due = float("-inf")

    def step(self, now: float) -> list[DriverEvent]:
        events: list[DriverEvent] = []
        if self._link.connected(now):
            events += self._read(now)
            self._write_lamps(now)
        for zone, heard in self._heard.items():
            if heard is None:
                self._heard[zone] = now
            elif now - heard >= SILENCE_SECONDS:
                self._heard[zone] = now
                events.append(Sweep(zone, now, frozenset(), "offline"))
        return [*self._link.take_faults(), *events]

    def light(self, seats: frozenset[int]) -> None:
        if seats != self._lit:
            self._lit, self._lamps_due = seats, float("-inf")

    def beep(self, seconds: float, now: float) -> None:
        """Do nothing, since the bridge's protocol has no line for sound."""

    def close(self) -> None:
        self._link.close()

    def _read(self, now: float) -> list[DriverEvent]:
        *lines, self._received = (self._received + self._link.read()).split(b"\n")
        if len(self._received) > LONGEST_LINE:
            self._received = b""
            self._link.report(FaultCause.DAMAGED_FRAME, "no end of line; is the speed 115200?")
        events: list[DriverEvent] = []
        for line in lines:
            try:
                event = bridge_lines.decode(line, now)
            except ValueError as error:
                self._link.report(FaultCause.DAMAGED_FRAME, str(error))
                continue
            if isinstance(event, Sweep):
                self._heard[event.zone] = now
            if event:
                events.append(event)
        return events

    def _write_lamps(self, now: float) -> None:
        # Repeated, because a board that restarts forgets its lamps.
        if now >= self._lamps_due:
            self._lamps_due = now + SILENCE_SECONDS
            lines = (bridge_lines.encode("LAMP", s, int(s in self._lit)) for s in range(4))
            self._link.write(b"".join(lines))
