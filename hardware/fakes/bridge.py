"""A microcontroller that speaks the text bridge: four pads, buttons and lamps."""

from hardware import bridge_lines
from hardware.events import ButtonName
from hardware.fakes.ports import TagsInZone


class FakeBridge:
    """A `FakeDevice` that scans its zones at a steady rate. `lit` is the seats with lamps on."""

    def __init__(self, tags_in: TagsInZone, sweep_seconds: float = 0.1, zones: int = 4) -> None:
        self._tags_in, self._sweep_seconds, self._zones = tags_in, sweep_seconds, zones
        self._sweep_at = float("-inf")
        self._received = b""
        self._unsent = b"booting\r\n"
        self.lit: frozenset[int] = frozenset()

    def push(self, seat: int, name: ButtonName, down: bool) -> None:
        """Press or release a button."""
        self._unsent += bridge_lines.encode("BTN", seat, name, int(down))

    def receive(self, data: bytes, now: float) -> None:
        *lines, self._received = (self._received + data).split(b"\n")
        for line in lines:
            match (bridge_lines.checked_body(line) or "").split(","):
                case ["LAMP", seat, on]:
                    self.lit = self.lit | {int(seat)} if on == "1" else self.lit - {int(seat)}

    def transmit(self, now: float) -> bytes:
        if now >= self._sweep_at:
            self._sweep_at = now + self._sweep_seconds
            for zone in range(self._zones):
                self._unsent += bridge_lines.encode("SCAN", zone, 1, *self._tags_in(zone))
        sent, self._unsent = self._unsent, b""
        return sent
