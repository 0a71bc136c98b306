"""Reads the small text files that people edit: settings and tag maps."""

from pathlib import Path

LARGEST_FILE = 1_000_000


def read_text(path: Path) -> str:
    """Return a UTF-8 file of up to 1 MB. Raises ValueError, naming the file and the cause."""
    try:
        with path.open("rb") as file:
            raw = file.read(LARGEST_FILE + 1)
        if len(raw) > LARGEST_FILE:
            raise ValueError(f"{path}: the file is larger than 1 MB")
        return raw.decode("utf-8-sig")
    except OSError as error:
        raise ValueError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise ValueError(f"{path}: the text is not UTF-8; save the file as UTF-8") from None
