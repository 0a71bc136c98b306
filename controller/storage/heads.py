"""The head of a log: how far the log has got, noted in a small file so that a lost end shows.

Checksums cannot show that entries are missing from a log's end, and SQLite drops the end of a
damaged write-ahead log without a word. So the database and each event have a `.tip` file.
"""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from controller.storage.checksums import checksum, is_intact
from controller.storage.safe_writes import sync

SUFFIX = ".tip"
# The file always has this size, so that it is overwritten in place even on a full disk.
_FILE_BYTES = 128


class Head(NamedTuple):
    """Which log is meant, how many lines it has, and a checksum that tells it from another."""

    log_id: str = ""
    length: int = 0
    # Of a match's last line, or of all of an event's lines. None if such a line is lost.
    checksum: int | None = None


def read(beside: Path) -> Head | None:
    """Return the head noted beside a database or a log. None if it is missing or damaged."""
    with suppress(OSError, ValueError, TypeError, LookupError):
        row = json.loads(beside.with_suffix(SUFFIX).read_bytes())
        return Head(*row[:-1]) if is_intact(SUFFIX, row) else None
    return None


def encode(head: Head) -> bytes:
    """Return the contents of a head's file."""
    return json.dumps([*head, checksum(SUFFIX, head)]).ljust(_FILE_BYTES).encode()


def write(beside: Path, head: Head) -> None:
    """Note a head, after the write that it describes. A disk that refuses is ignored.

    Only a new file is synced, so a power cut can leave the head behind its log but never ahead.
    """
    path = beside.with_suffix(SUFFIX)
    with suppress(OSError):
        is_new = not path.exists()
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o666), "wb") as file:
            file.write(encode(head))
            file.truncate()
        if is_new:
            sync(path)
