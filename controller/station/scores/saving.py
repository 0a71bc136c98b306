"""Saves a picture or a page that the players ask for on the kiosk."""

from pathlib import Path

from controller.storage import folder
from controller.table import notices
from controller.table.notices import Notice
from controller.words.text import Text


def save_new(pattern: Path, contents: bytes) -> Notice:
    """Write a file, with the first free number in place of `{}`, and say how that went."""
    path = folder.unused(pattern)
    try:
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(contents)
    except OSError as error:
        return notices.info(
            Text("It could not be saved"), Text("Cause: {detail}", detail=str(error))
        )
    return notices.info(
        Text("Saved as {path}", path=str(path)), Text("Connected phones can download it too")
    )
