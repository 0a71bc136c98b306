"""Frames of FEIG's ISO host protocol, in the standard and the advanced form."""

from binascii import crc_hqx
from dataclasses import dataclass

ANY_ADDRESS = 0xFF
ISO_COMMAND, RF_RESET, MULTIPLEX = 0xB0, 0x69, 0xBF
NEW_INVENTORY, NEXT_PAGE = b"\x01\x00", b"\x01\x80"
OK, NO_TAG, MORE_DATA = 0x00, 0x01, 0x94
# Corrupt tag data, unfinished anti-collision, RF warning, overflow, tag error, hardware warning.
INCOMPLETE = frozenset({0x02, 0x83, 0x84, 0x93, 0x95, 0xF1})
ISO_15693 = 0x03
TAG_RECORD = 10

_ADVANCED = 0x02
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class DamagedFrameError(ValueError):
    """The received bytes are not a valid frame, or not the expected reply."""


@dataclass(frozen=True, slots=True)
class FeigFrame:
    """A request or a reply, without its length and checksum."""

    address: int
    command: int
    # In a reply the first byte is the status.
    data: bytes = b""


def crc(data: bytes) -> bytes:
    """Return the CRC-16/MCRF4XX, low byte first. It is the mirror image of the CRC in binascii."""
    return crc_hqx(data.translate(_MIRRORED), 0xFFFF).to_bytes(2).translate(_MIRRORED)


def encode(frame: FeigFrame, advanced: bool = False) -> bytes:
    """Return a frame's bytes. A frame too long for the standard form takes the advanced one."""
    body = bytes((frame.address, frame.command)) + frame.data
    if advanced or len(body) + 3 > 0xFF:
        head = bytes((_ADVANCED,)) + (len(body) + 5).to_bytes(2)
    else:
        head = bytes((len(body) + 3,))
    return head + body + crc(head + body)


def decode(received: bytes) -> FeigFrame | None:
    """Return the frame that `received` begins with, or None until all of it has arrived."""
    if len(received) < 3:
        return None
    start, length = (
        (3, int.from_bytes(received[1:3])) if received[0] == _ADVANCED else (1, received[0])
    )
    if length < start + 4:
        raise DamagedFrameError(f"impossible length {length}")
    if len(received) < length:
        return None
    if crc(received[: length - 2]) != received[length - 2 : length]:
        raise DamagedFrameError("wrong checksum")
    return FeigFrame(received[start], received[start + 1], received[start + 2 : length - 2])


def tags_in(reply: FeigFrame) -> list[str]:
    """Return the UIDs in an inventory reply, each in hex with E0 first."""
    records = reply.data[2:]
    count = reply.data[1] if len(reply.data) > 1 else 0
    starts = range(0, len(records), TAG_RECORD)
    if len(records) != count * TAG_RECORD or any(records[i] != ISO_15693 for i in starts):
        raise DamagedFrameError("the reply is not a list of ISO 15693 tags")
    return [records[start + 2 : start + TAG_RECORD].hex().upper() for start in starts]


def select_antenna(multiplexer: int, channel: int) -> bytes:
    """Return the data that makes an ID ISC.ANT.MUX switch to `channel`, 1 to 8."""
    return bytes.fromhex("01 00 20 02 1F 02 DD FE") + bytes((multiplexer, channel, 0))
