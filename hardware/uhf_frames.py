"""Frames of the M100, R200 and YRM100 UHF modules."""

from binascii import crc_hqx
from dataclasses import dataclass
from typing import Literal

Model = Literal["m100", "r200"]
COMMAND, REPLY, NOTICE = 0, 1, 2
POLL, POLL_MANY, STOP, ERROR = 0x22, 0x27, 0x28, 0xFF
SET_REGION, SET_POWER, GET_POWER = 0x07, 0xB6, 0xB7
Region = Literal["china", "us", "europe", "korea"]
REGIONS: dict[Region, bytes] = {"china": b"\1", "us": b"\2", "europe": b"\3", "korea": b"\6"}
NO_TAG = b"\x15"

_START_AND_END: dict[Model, tuple[int, int]] = {"m100": (0xBB, 0x7E), "r200": (0xAA, 0xDD)}
_OVERHEAD = 7
# The longest EPC is 62 bytes. A greater length is noise, and must not be waited for.
_LONGEST_PAYLOAD = 128


@dataclass(frozen=True, slots=True)
class UhfFrame:
    """A command, a reply or a notice of a tag, without its framing and checksum."""

    kind: int
    command: int
    payload: bytes = b""

    @property
    def is_refusal(self) -> bool:
        """Whether the frame is a real error. A round with no tag is sent as an error too."""
        return self.command == ERROR and self.payload[:1] != NO_TAG


def encode(frame: UhfFrame, model: Model) -> bytes:
    """Return a frame's bytes, between the start and end bytes of this model."""
    head, end = _START_AND_END[model]
    body = bytes((frame.kind, frame.command)) + len(frame.payload).to_bytes(2) + frame.payload
    return bytes((head, *body, sum(body) & 0xFF, end))


def split(received: bytes, model: Model) -> tuple[list[UhfFrame], int, bytes]:
    """Return the whole frames, the count of damaged ones, and the bytes of an unfinished frame.

    Nothing is escaped, so frames are cut by their length and never at an end byte.
    """
    head, end = _START_AND_END[model]
    frames: list[UhfFrame] = []
    damaged = 0
    while (start := received.find(head)) >= 0 and len(received) - start >= _OVERHEAD:
        received = received[start:]
        size = int.from_bytes(received[3:5])
        if size <= _LONGEST_PAYLOAD and len(received) < size + _OVERHEAD:
            return frames, damaged, received
        body = received[1 : size + 5]
        if size <= _LONGEST_PAYLOAD and received[size + 5 : size + 7] == bytes(
            (sum(body) & 0xFF, end)
        ):
            frames.append(UhfFrame(body[0], body[1], body[4:]))
            received = received[size + _OVERHEAD :]
        else:
            damaged += 1
            received = received[1:]
    return frames, damaged, received[start:] if start >= 0 else b""


def _tag_crc(pc_and_epc: bytes) -> bytes:
    return (crc_hqx(pc_and_epc, 0xFFFF) ^ 0xFFFF).to_bytes(2)


def tag_notice(epc: str, dbm: int) -> UhfFrame:
    """Return the notice that a module sends for a tag that it read at this signal strength."""
    data = bytes.fromhex(epc)
    data = (len(data) // 2 << 11).to_bytes(2) + data
    return UhfFrame(NOTICE, POLL, dbm.to_bytes(1, signed=True) + data + _tag_crc(data))


def tag_in(notice: UhfFrame) -> tuple[str, int] | None:
    """Return a notice's EPC and signal strength in dBm, or None if the tag's checksum is wrong."""
    payload = notice.payload
    if len(payload) <= 5 or _tag_crc(payload[1:-2]) != payload[-2:]:
        return None
    return payload[3:-2].hex().upper(), int.from_bytes(payload[:1], signed=True)
