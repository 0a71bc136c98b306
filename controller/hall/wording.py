"""The words on the hall's pages, and what they all show of the event."""

from collections.abc import Iterable

from controller.exchange.lists.rows import TOO_LARGE
from controller.hall.hall import Hall
from controller.hall.open_event import OpenEvent
from controller.ui.views.event import progress
from controller.ui.views.page_words import PAGE_WORDS
from controller.words.text import Text
from display.web.messages import Json

_OWN = {
    "offline": Text("No connection to the hall. Trying again…"),
    "busy": Text("The hall is busy. Try again"),
    "find": Text("Your name, or your pair's"),
    "scan": Text("Scan to find your table"),
    "paused": Text("Paused"),
    "time_up": Text("Time: finish this deal"),
    "which_side": Text("Which side are you?"),
    "change_side": Text("Change"),
    "too_large": TOO_LARGE,
}
_WORDS = {key: PAGE_WORDS[key] for key in ("cancel", "back")} | _OWN


def common_view(hall: Hall, opened: OpenEvent | None = None) -> Json:
    """Return what every page shows: its fixed words, and an event's title, progress and clock.

    The event is the newest, unless another is given.
    """
    words, opened = hall.words, opened or hall.newest
    common = {"language": words.language.value, "words": {k: words(v) for k, v in _WORDS.items()}}
    if not opened:
        return common | {"title": words(Text("No event has begun")), "progress": "", "clock": None}
    event, played = opened.event, opened.event.round_in_play
    clock = None
    if played and event.minutes and opened is hall.newest:
        clock = {"left": 60 * event.minutes - played.elapsed, "since": played.running_since}
    return common | {"title": event.setup.name, "progress": words(progress(event)), "clock": clock}


def worded(hall: Hall, grid: Iterable[Iterable[object]]) -> list[list[str]]:
    """Return a grid with every cell as text in the hall's language."""
    return [list(map(hall.words, row)) for row in grid]
