"""The stored matches as the pages read them, cached until a score changes."""

from collections.abc import Callable
from typing import TypeVar, cast

from controller.station.station import Station
from controller.storage.matches import StoredMatch, stored_matches
from controller.table import notices
from controller.table.match import Match
from controller.words.text import Text

T = TypeVar("T")
UNPLAYED = notices.info(Text("No deal of it was finished"))


class PastMatches:
    """Finds a match by its stored number, and keeps whatever the pages work out from the scores."""

    def __init__(self, station: Station) -> None:
        self._station = station
        self._cache: dict[object, object] = {}
        # It changes with anything that an open page may show, so that phones know to ask again.
        self.version = 0

    def forget(self) -> None:
        self._cache = {}

    def redraw(self) -> None:
        """Have the kiosk and the phones build their open pages again."""
        self.version += 1
        self._station.redraw()

    def played(self, number: int) -> Match | None:
        """Return a match, if any deal of it was finished."""
        match = self.stored(number).match
        return match if match and match.scored else None

    def stored(self, number: int) -> StoredMatch:
        store, nothing = self._station.store, StoredMatch(number, 0, None)
        if number == store.match_number:
            return StoredMatch(number, store.started, self._station.view.match)
        if not 0 < number < store.match_number:
            return nothing
        return self.cached(number, lambda: next(stored_matches(store.connection, number), nothing))

    def cached(self, key: object, make: Callable[[], T]) -> T:
        """Return `make()`, cached under `key`, since a page is built again at every change."""
        if key not in self._cache:
            self._cache[key] = make()
        return cast(T, self._cache[key])
