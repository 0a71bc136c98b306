"""Writes that survive a power cut."""

import os
from contextlib import suppress
from pathlib import Path


def write_text(path: Path, text: str, private: bool = False) -> None:
    """Replace a file so that a power cut leaves the old text or the new, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.new")
    draft.touch(0o600 if private else 0o666)
    draft.write_text(text, encoding="utf-8")
    sync(draft)
    draft.replace(path)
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
