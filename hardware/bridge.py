"""The driver for a bridge: any microcontroller or program that sends tags and buttons as text."""

from collections.abc import Mapping
from dataclasses import replace

from hardware import bridge_lines
from hardware.events import PANEL, ButtonEdge, DriverEvent, FaultCause, Sweep
from hardware.link import SerialLink

SILENCE_SECONDS = 2.0
LONGEST_LINE = 4096


class Bridge:
    """The `Driver` and `Indicators` for a bridge. A zone that falls silent is reported offline.

    `zones` gives the zone of each pad that is in use, by the bridge's own number for that pad. The
    buttons and the lamp that have a pad's number belong to the same seat.
    """

    def __init__(self, link: SerialLink, zones: Mapping[int, int]) -> None:
        self._link, self._zones = link, zones
        self._heard: dict[int, float | None] = dict.fromkeys(zones.values())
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
            match event:
                case Sweep(pad) if pad in self._zones:
                    self._heard[self._zones[pad]] = now
                    events.append(replace(event, zone=self._zones[pad]))
                case ButtonEdge(pad) if pad in self._zones or pad == PANEL:
                    events.append(replace(event, seat=self._zones.get(pad, PANEL)))
                case bridge_lines.PadFault(pad, detail) if pad in self._zones:
                    self._link.report(FaultCause.CHIP_FAILED, detail)
        return events

    def _write_lamps(self, now: float) -> None:
        # Repeated, because a board that restarts forgets its lamps.
        if now >= self._lamps_due:
            self._lamps_due = now + SILENCE_SECONDS
            seated = {pad: zone for pad, zone in self._zones.items() if zone != PANEL}
            lines = (bridge_lines.encode("LAMP", n, int(z in self._lit)) for n, z in seated.items())
            self._link.write(b"".join(lines))
