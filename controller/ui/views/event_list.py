"""The events of a data folder, a line each."""

from datetime import date
from functools import lru_cache
from pathlib import Path

from controller.storage.database import StoreError
from controller.storage.event_copies import events_by_number, stamp
from controller.storage.event_files import EventFile
from controller.ui.forms import Grid
from controller.ui.views.event import NAME, progress
from controller.words.text import Joined, Text


def date_of(file: EventFile) -> date:
    return date.fromtimestamp(file.begun_at)


def events_grid(data: Path) -> Grid:
    """Return a heading, and then each event's number, date, name and progress, the newest first."""
    paths = reversed(events_by_number(data).items())
    rows = ((number, *_summary(path, stamp(path))) for number, path in paths)
    return ("#", Text("Date"), NAME, ""), *rows


@lru_cache(maxsize=1000)
def _summary(path: Path, stamp: object) -> tuple[object, ...]:
    try:
        file = EventFile(path)
    except StoreError as error:
        return "", "", error.cause
    return date_of(file), file.event.setup.name, Joined((progress(file.event), *file.damage))
