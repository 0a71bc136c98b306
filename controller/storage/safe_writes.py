"""Writes that survive a power cut."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft file to write, and then put the draft in the place of `path`.

    A power cut or an error leaves the old file or the new one, never a part.
    """
    draft = path.with_name(f"{path.name}.new")
    try:
        yield draft
        sync(draft)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
    # FAT keeps a file's length beside its name, so under the new name it is empty until synced.
    sync(path)
    sync(path.parent)


def write_text(path: Path, text: str, private: bool = False) -> None:
    """Replace a file with this text, in UTF-8. Only its owner can read a `private` file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.touch(0o600 if private else 0o666)
        # As bytes, since text mode on Windows would turn an existing \r\n into \r\r\n.
        draft.write_bytes(text.encode())


def append_lines(path: Path, lines: Sequence[bytes], synced: bool = True) -> None:
    """Add all of these lines to a file or, raising OSError, none of them."""
    path.parent.mkdir(exist_ok=True)
    size = path.stat().st_size if path.exists() else 0
    try:
        with path.open("a+b") as file:
            file.seek(max(size - 1, 0))
            # An earlier power cut can have left half a line.
            is_torn = file.read() not in (b"", b"\n")
            file.write(b"\n" * is_torn + b"".join(line + b"\n" for line in lines))
        if synced:
            sync(path)
    except OSError:
        with suppress(OSError):
            os.truncate(path, size)
        raise
    if not size:
        sync(path.parent)


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of names, is on the disk."""
    # Windows cannot open a folder, and has no need to.
    with suppress(PermissionError):
        descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
