"""Finds a clip's sound file, among the players' own recordings or else the shipped ones."""

from collections.abc import Iterator
from pathlib import Path

from controller.words.clips import CLIPS, SHIPPED
from controller.words.text import Text
from controller.words.translation import Language

FOLDER = "voices"
KINDS = (".wav", ".mp3", ".ogg", ".flac")
LARGEST_BYTES = 5_000_000
_NAMES = {each.casefold(): name for name, words in CLIPS.items() for each in (name, *words)}


def _clip_of(path: Path) -> str | None:
    """Return the clip that a file is named after. Case and a doubled suffix are ignored."""
    return _NAMES.get(path.name.partition(".")[0].strip().casefold())


def _fault(path: Path) -> Text | None:
    """Return why a recording cannot be used, or None if it can."""
    if _clip_of(path) is None:
        return Text("{file} is not named after any call", file=path.name)
    if path.suffix.lower() not in KINDS:
        return Text("{file} must be saved as WAV, MP3, Ogg or FLAC", file=path.name)
    if path.stat().st_size > LARGEST_BYTES:
        return Text("{file} is over 5 MB", file=path.name)
    return None


def _files(own: Path, language: Language) -> list[Path]:
    found = (own / language).glob("[!.]*")
    return sorted(p for p in found if p.is_file() and p.name not in ("Thumbs.db", "desktop.ini"))


def recordings_of(clip: str, language: Language, own: Path | None) -> Iterator[Path]:
    """Yield the files for a clip: the players' own from the folder `own`, then the shipped one.

    The folder is read only when the first file is asked for, which is on the speaker's thread.
    """
    for path in _files(own, language) if own else ():
        if _clip_of(path) == clip and not _fault(path):
            yield path
    yield SHIPPED / language / f"{clip}.ogg"


def faults(own: Path) -> list[Text]:
    """Return a message for each of the players' own recordings that cannot be used."""
    astray = [path for path in own.glob("[!.]*") if path.suffix.lower() in KINDS]
    found = (_fault(path) for language in Language for path in _files(own, language))
    moves = (Text("{file} belongs in the folder zh or en", file=path.name) for path in astray)
    return [*moves, *filter(None, found)]
