"""A fake PN5180 at the level of SPI bytes, with ISO 15693 tags in its field.

It runs in MicroPython beside the firmware, so it imports only what MicroPython has. Times are in
microseconds. Those on the air follow ISO 15693; how long the chip is busy is a guess.
"""

import struct

_SYSTEM_CONFIG, _IRQ_STATUS, _IRQ_CLEAR, _RX_STATUS, _RF_STATUS = 0x00, 0x02, 0x03, 0x13, 0x1D
_RX_DONE, _TX_DONE, _IDLE = 1 << 0, 1 << 1, 1 << 2
_REPLY_BEGUN, _HOT, _ERROR = 3 << 14, 1 << 16, 1 << 17
_BAD_CRC, _COLLISION = 1 << 16, 1 << 18

_SHORTEST_RESET, _BOOT = 10, 2500
# How long the chip is busy after loading a protocol, after switching the field, and otherwise.
_BUSY_FOR, _USUAL_BUSY = {0x11: 2000, 0x16: 400, 0x17: 400}, 60
_FRAME_MARKS, _BYTE, _REPLY_DELAY, _START_OF_FRAME, _REPLY, _GUARD = 113, 302, 321, 151, 3927, 309
# Tags listen once they have had power for the first time, and forget after the second without it.
_POWER_UP, _FORGET = 1000, 10_000


class FakeTag:
    """A sticker. A tag drowns others whose `strength` adds up to under a third of its own."""

    def __init__(self, uid: int, strength: float = 1, garbled: bool = False) -> None:
        self.uid, self.strength, self.garbled = uid, strength, garbled
        self.quiet = False


class FakePN5180:
    """The chip behind its NSS, BUSY and RST pins. `misuse` lists what the datasheet forbids."""

    def __init__(self) -> None:
        self.tags: list[FakeTag] = []
        self.misuse: list[str] = []
        # Whether another reader's field is there, and whether every request gets a garbled reply.
        self.neighbour = self.noise = False
        self.resets = 0
        self._reset_at: int | None = None
        self._field_at = self._busy_until = 0
        self.field, self._is_booting = False, True
        self._response: bytes | None = None
        self._restart(0)

    def lock_up(self, how: str, now: int) -> None:
        """Go wrong in one of the ways that builders have reported.

        Until a reset, "busy" holds BUSY high, and "deaf" sends nothing. With "start of frame",
        the next reply never ends. "hot" cuts the field, and "brown-out" restarts the chip.
        """
        if how == "brown-out":
            self._restart(now)
        elif how == "hot":
            self._switch_field(False, now)
            self._registers[_IRQ_STATUS] |= _HOT
        else:
            self._locked = how

    def set_reset_pin(self, high: bool, now: int) -> None:
        if not high:
            self._reset_at = now
        elif self._reset_at is not None:
            if now - self._reset_at >= _SHORTEST_RESET:
                self.resets += 1
                self._restart(self._reset_at)
                self._busy_until = now + _BOOT
            self._reset_at = None

    def is_busy(self, now: int) -> bool:
        return self._locked == "busy" or now < self._busy_until

    def transfer(self, sent: bytes, now: int) -> bytes:
        """Exchange one frame, between a fall and a rise of NSS."""
        if self.is_busy(now) or self._reset_at is not None:
            # A chip that has only just locked up can catch any host out.
            self.misuse += [] if self._locked or self._is_booting else ["a frame while BUSY"]
            return b"\xff" * len(sent)
        self._is_booting = False
        self._busy_until = now + _USUAL_BUSY
        if self._response is not None:
            response, self._response = self._response, None
            return (response + b"\xff" * len(sent))[: len(sent)]
        while self._pending and self._pending[0][0] <= now:
            self._happen(*self._pending.pop(0)[1:])
        self._busy_until = now + _BUSY_FOR.get(sent[0], _USUAL_BUSY)
        if not self._obey(sent[0], sent[1:], now):
            self._registers[_IRQ_STATUS] |= _ERROR
        return b"\xff" * len(sent)

    def _restart(self, now: int) -> None:
        self._switch_field(False, now)
        self._registers = {_SYSTEM_CONFIG: 0, _IRQ_STATUS: _IDLE, _RX_STATUS: 0, _RF_STATUS: 0}
        self._protocol, self._received, self._locked = b"", b"", ""
        self._response = None
        # What is on its way: when, the interrupts, and RX_STATUS with the bytes received.
        self._pending: list[tuple[int, int, int, bytes]] = []
        self._waits_to_send, self._is_booting = False, True
        self._tags_listen_at = 0
        self._busy_until = now + _BOOT

    def _happen(self, irqs: int, status: int, received: bytes) -> None:
        self._registers[_IRQ_STATUS] |= irqs
        if irqs & _RX_DONE:
            self._registers[_RX_STATUS], self._received = status, received

    def _obey(self, command: int, given: bytes, now: int) -> bool:
        """Carry out a command. Return False where the real chip would raise GENERAL_ERROR."""
        if command == 0x03 and given and len(given) % 6 == 0:
            writes = [struct.unpack("<BBI", given[at : at + 6]) for at in range(0, len(given), 6)]
            return all(self._write_register(*write) for write in writes)
        if command == 0x05 and given and all(each in self._registers for each in given):
            self._registers[_RF_STATUS] = self.field << 17 | self._waits_to_send << 24
            self._response = b"".join([struct.pack("<I", self._registers[n]) for n in given])
        elif command == 0x09 and given[:1] == b"\0" and self._waits_to_send:
            self._send(given[1:], now)
        elif command == 0x0A and given == b"\0":
            self._response = self._received
        elif command == 0x11 and len(given) == 2:
            self._protocol = given
        elif command == 0x16 and len(given) == 1:
            self._switch_field(bool(given[0] & 1) or not self.neighbour, now)
        elif command == 0x17 and len(given) == 1:
            self._switch_field(False, now)
        else:
            return False
        return True

    def _write_register(self, register: int, action: int, value: int) -> bool:
        if register == _IRQ_CLEAR and action == 1:
            self._registers[_IRQ_STATUS] &= ~value
            return True
        if register != _SYSTEM_CONFIG or action not in (1, 2, 3):
            return False
        old = self._registers[register]
        new = self._registers[register] = (value, old | value, old & value)[action - 1]
        if new & 7 == 0:
            self._pending, self._waits_to_send = [], False
        elif new & 7 == 3 and old & 7 == 0:
            self._waits_to_send = True
        return True

    def _switch_field(self, on: bool, now: int) -> None:
        if on and not self.field:
            self._tags_listen_at = now + _POWER_UP
            for tag in self.tags:
                tag.quiet = tag.quiet and now - self._field_at < _FORGET
        if on != self.field:
            self.field, self._field_at = on, now

    def _send(self, request: bytes, now: int) -> None:
        self._waits_to_send = False
        if self._locked == "deaf":
            return
        end = now + _FRAME_MARKS + _BYTE * (len(request) + 2)
        self._pending = [(end, _TX_DONE, 0, b"")]
        if not (self.field and self._protocol == b"\x0d\x8d" and now >= self._tags_listen_at):
            return
        answering = self._answering(request)
        if not (answering or self.noise):
            return
        begun, over = end + _REPLY_DELAY + _START_OF_FRAME, end + _REPLY_DELAY + _REPLY
        self._tags_listen_at = over + _GUARD
        self._pending.append((begun, _REPLY_BEGUN, 0, b""))
        if self._locked == "start of frame":
            self._locked = ""
            return
        answering.sort(key=lambda tag: -tag.strength)
        if self.noise or answering[0].strength <= 3 * sum(tag.strength for tag in answering[1:]):
            # The chip stops at the first bits that collide, while the tags go on.
            self._pending.append((begun + 3 * _BYTE, _RX_DONE, _COLLISION | 3, b"\0\0\xff"))
        else:
            tag = answering[0]
            reply = b"\0\0" + (tag.uid ^ tag.garbled << 40).to_bytes(8, "little")
            self._pending.append((over, _RX_DONE, 10 | _BAD_CRC * tag.garbled, reply))

    def _answering(self, request: bytes) -> list[FakeTag]:
        """Give the tags a one-slot inventory or a Stay Quiet, and return those that answer."""
        if request[:2] == b"\x22\x02" and len(request) == 10:
            addressed = int.from_bytes(request[2:], "little")
            for tag in self.tags:
                tag.quiet = tag.quiet or tag.uid == addressed
            return []
        if request[:2] != b"\x26\x01" or len(request) != 3 + (request[2] + 7) // 8:
            self.misuse.append("a request that no tag knows")
            return []
        mask, bits = int.from_bytes(request[3:], "little"), (1 << request[2]) - 1
        return [tag for tag in self.tags if not tag.quiet and tag.uid & bits == mask]
