"""Drives an NXP PN5180 over SPI as an ISO 15693 reader. Every wait has a time limit.

Commands and registers are named as in NXP's PN5180A0xx/C3,C4 datasheet, sections 11.4 and 11.9.
"""

import struct
import time

from machine import SPI, Pin

# Commands
WRITE_REGISTER_MULTIPLE, READ_REGISTER_MULTIPLE = 0x03, 0x05
SEND_DATA, READ_DATA = 0x09, 0x0A
LOAD_RF_CONFIG, RF_ON, RF_OFF = 0x11, 0x16, 0x17
# Registers, and the ways to write them
SYSTEM_CONFIG, IRQ_STATUS, IRQ_CLEAR, RX_STATUS, RF_STATUS = 0x00, 0x02, 0x03, 0x13, 0x1D
WRITE, OR_MASK, AND_MASK = 1, 2, 3
# Bits of IRQ_STATUS
RX_IRQ, TX_IRQ = 1 << 0, 1 << 1
RX_SOF_DET, RX_SC_DET, GENERAL_ERROR = 1 << 14, 1 << 15, 1 << 17
ALL_IRQS = 0xFFFFF
# Bits of RX_STATUS. The errors are a wrong CRC, a protocol error and a collision.
RX_LENGTH, RX_ERRORS = 0x1FF, 0b111 << 16
# The bit of RF_STATUS that says that the chip's own field is on
TX_RF_STATUS = 1 << 17
# ISO 15693 at 26 kbit/s with 100% ASK, for sending and for receiving
TX_ISO_15693, RX_ISO_15693 = 0x0D, 0x8D

# Times in microseconds
BUSY_LIMIT, TX_LIMIT, FIELD_LIMIT = 30_000, 10_000, 30_000
RESET_PULSE, BOOT, TAGS_POWER_UP = 100, 10_000, 5_000
BYTE_ON_AIR = 302
# From a request's end: a reply has begun by the first time. By the second, an inventory reply
# has ended and the tags listen again.
REPLY_BEGUN, REPLY_OVER = 700, 4_700

_PREPARE_TO_SEND = struct.pack(
    "<BBBIBBIBBI",
    WRITE_REGISTER_MULTIPLE,
    *(SYSTEM_CONFIG, AND_MASK, 0xFFFFFFF8),  # Idle, which also ends a reception that hangs
    *(SYSTEM_CONFIG, OR_MASK, 3),  # Transceive
    *(IRQ_CLEAR, WRITE, ALL_IRQS),
)
_READ_STATUS = bytes((READ_REGISTER_MULTIPLE, IRQ_STATUS, RX_STATUS, RF_STATUS))


class ChipError(Exception):
    """The chip did not do as it was told, and needs a reset. The message is for the builder."""


class PN5180:
    """One reader chip. Several may share the SPI bus and the reset pin."""

    def __init__(self, spi: SPI, nss: Pin, busy: Pin, rst: Pin) -> None:
        self._spi, self._nss, self._busy, self._rst = spi, nss, busy, rst

    def reset(self) -> None:
        """Restart the chip, which switches its field off."""
        self._rst.value(0)
        time.sleep_us(RESET_PULSE)
        self._rst.value(1)
        time.sleep_us(BOOT)

    def field_on(self) -> None:
        """Switch the field on, and wait until the tags have power. Raises ChipError."""
        # Loaded each time, since another pad's fault may have reset this chip too.
        self._write(bytes((LOAD_RF_CONFIG, TX_ISO_15693, RX_ISO_15693)))
        # The 1 skips collision avoidance, by which a neighbour's field would keep this one off.
        self._write(bytes((RF_ON, 1)))
        start = time.ticks_us()
        while not self._status()[2] & TX_RF_STATUS:
            if _since(start) > FIELD_LIMIT:
                raise ChipError("the PN5180 does not answer or its field stays off")
        time.sleep_us(TAGS_POWER_UP)

    def field_off(self) -> None:
        """Switch the field off. Raises ChipError."""
        self._write(bytes((RF_OFF, 0)))

    def exchange(self, request: bytes) -> bytes | None:
        """Send a request, to which the chip adds the CRC. Raises ChipError.

        Return the reply, or None if no tag answered, or no bytes if the reply was garbled.
        """
        self._write(_PREPARE_TO_SEND)
        self._write(bytes((SEND_DATA, 0)) + request)
        time.sleep_us(BYTE_ON_AIR * (len(request) + 2))
        start = time.ticks_us()
        while not self._status_in_field()[0] & TX_IRQ:
            if _since(start) > TX_LIMIT:
                raise ChipError("the PN5180 does not send")
        sent = time.ticks_us()
        time.sleep_us(REPLY_BEGUN)
        if not self._status_in_field()[0] & (RX_SOF_DET | RX_SC_DET | RX_IRQ):
            return None
        # The chip may give up on a collision early, but the tags are deaf until they have finished.
        time.sleep_us(max(REPLY_OVER - _since(sent), 0))
        irqs, received = self._status_in_field()
        length = received & RX_LENGTH
        # Until RX_IRQ is set, RX_STATUS describes an earlier reply.
        if not irqs & RX_IRQ or received & RX_ERRORS or not length:
            return b""
        self._write(bytes((READ_DATA, 0)))
        return self._read(length)

    def _status(self) -> tuple[int, ...]:
        """Return IRQ_STATUS, RX_STATUS and RF_STATUS."""
        self._write(_READ_STATUS)
        status: tuple[int, ...] = struct.unpack("<III", self._read(12))
        # A loose MISO wire reads as all ones, and so ends here too.
        if status[0] & GENERAL_ERROR:
            raise ChipError("the PN5180 reports an error or MISO is loose")
        return status

    def _status_in_field(self) -> tuple[int, int]:
        """Return IRQ_STATUS and RX_STATUS. Silence means nothing if the field has gone off."""
        irqs, received, radio = self._status()
        if not radio & TX_RF_STATUS:
            raise ChipError("the PN5180 lost its field")
        return irqs, received

    def _write(self, frame: bytes) -> None:
        self._select()
        self._spi.write(frame)
        self._nss.value(1)

    def _read(self, length: int) -> bytes:
        self._select()
        frame: bytes = self._spi.read(length, 0xFF)
        self._nss.value(1)
        return frame

    def _select(self) -> None:
        """Begin an SPI frame, once the chip has finished with the last one."""
        if self._busy.value():
            start = time.ticks_us()
            while self._busy.value():
                if _since(start) > BUSY_LIMIT:
                    raise ChipError("the PN5180 stays BUSY")
        self._nss.value(0)


def _since(start: int) -> int:
    return time.ticks_diff(time.ticks_us(), start)
