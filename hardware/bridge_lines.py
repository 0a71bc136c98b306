"""Encodes and decodes the bridge's lines of text. docs/hardware.md describes them."""

import re
from functools import reduce
from operator import xor
from typing import NamedTuple

from hardware.events import BUTTON_NAMES, ButtonEdge, Sweep

_LINE = re.compile(rb"\$([ -~]*)\*([0-9A-Fa-f]{2})")
_SCAN = re.compile(r"SCAN,([0-4]),([01])((?:,(?:[0-9A-Fa-f]{2})+)*),?")
_BUTTON = re.compile(r"BTN,([0-4]),(\w+),([01])")
_FAULT = re.compile(r"FAULT,([0-4]),(.*)")


class PadFault(NamedTuple):
    """A bridge cannot sweep one of its pads, and says why."""

    pad: int
    detail: str


def encode(*fields: object) -> bytes:
    """Return a line of these fields with its checksum, such as `$LAMP,2,1*13`."""
    body = ",".join(map(str, fields)).encode("ascii")
    return b"$%s*%02X\n" % (body, reduce(xor, body, 0))


def checked_body(line: bytes) -> str | None:
    """Return the text between `$` and `*`. Raises ValueError if the checksum is wrong.

    Return None for a line with no `$`, such as a board's boot message.
    """
    if not line.startswith(b"$"):
        return None
    match = _LINE.fullmatch(line.rstrip(b"\r\n"))
    if not match:
        raise ValueError("the line does not end in * and a checksum")
    if reduce(xor, match[1], 0) != int(match[2], 16):
        raise ValueError("wrong checksum")
    return match[1].decode("ascii")


def decode(line: bytes, now: float) -> Sweep | ButtonEdge | PadFault | None:
    """Return a line's event, or None for a line of another kind. Raises ValueError if damaged."""
    body = checked_body(line) or ""
    if scan := _SCAN.fullmatch(body):
        tags = frozenset(scan[3].upper().split(",")[1:])
        return Sweep(int(scan[1]), now, tags, "complete" if scan[2] == "1" else "partial")
    if (button := _BUTTON.fullmatch(body)) and (name := button[2]) in BUTTON_NAMES:
        return ButtonEdge(int(button[1]), name, button[3] == "1", now)
    if fault := _FAULT.fullmatch(body):
        return PadFault(int(fault[1]), fault[2])
    kind = body.partition(",")[0]
    if kind in ("SCAN", "BTN"):
        raise ValueError(f"a {kind} line has a wrong field")
    return None
