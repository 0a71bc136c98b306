"""Score sheets, result pictures and standings for phones. Anyone in the room may see them."""

from collections.abc import Callable
from typing import TypeVar, cast

from controller.station.station import Station
from controller.store.club import Club
from controller.store.matches import Stored, recent_matches, stored_matches
from controller.views import sheets
from controller.views.standings import Ranking, standings_grid
from controller.words.speech import Wording, shortened
from controller.words.text import Text
from display.painter import as_png
from display.web.messages import Json

T = TypeVar("T")
PICTURE_SIZE = 1280, 720
MOST_ROWS, NARROW_COLUMNS = 200, 6
_UNPLAYED = Text("No deal of it was finished")


class Records:
    def __init__(self, station: Station, club: Club) -> None:
        self._station, self._club = station, club
        # It changes with any score, so that phones know to ask again.
        self._changes = 0
        self._made: dict[object, object] = {}

    @property
    def version(self) -> str:
        station = self._station
        levels = station.table.match and station.table.match.standing.levels
        return (
            f"{station.store.match_number}.{self._changes}.{hash(levels or 0):x}.{station.language}"
        )

    def scores_changed(self) -> None:
        self._changes, self._made = self._changes + 1, {}

    def matches(self) -> Json:
        listed = [
            (number, " ".join((f"#{number}", *map(shortened, names))))
            for number, names in recent_matches(self._station.store.connection)
        ]
        return {"title": self._station.words(Text("Past matches")), "matches": listed}

    def sheet(self, number: int | None) -> Json | Text:
        """Of a recent match, or with no `number` of the one on the table."""
        stored = self._stored(number)
        if not (stored and (match := stored.match)):
            return _UNPLAYED
        words = Wording(self._station.language, match.setup.players)
        grid = (sheets.SHEET_HEADING, *sheets.sheet_rows(match))
        picture = f"/picture.png?match={stored.number}&v={self.version}"
        return {
            "title": words(sheets.standing_in_words(match)),
            "grid": [list(map(words, row)) for row in grid],
            "picture": picture if match.scored else "",
        }

    def picture(self, number: int | None) -> bytes | Text:
        stored, language = self._stored(number), self._station.language
        if not (stored and (match := stored.match) and match.scored):
            return _UNPLAYED
        scene = sheets.result_picture(match, stored.day, language)
        return self._once(scene, lambda: as_png(scene, PICTURE_SIZE))

    def standings(self, which: Ranking) -> Json:
        words, connection = self._station.words, self._station.store.connection
        rows = self._once(which, lambda: self._club.standings(connection, *which))
        grid = standings_grid(which.game, rows, slice(MOST_ROWS))
        return {
            "title": words(which.title),
            "grid": [list(map(words, row[:NARROW_COLUMNS])) for row in grid],
            "switches": [(words(label), to._asdict()) for label, to in which.switches().values()],
        }

    def _stored(self, number: int | None) -> Stored | None:
        latest, connection = self._station.latest, self._station.store.connection
        if number in (None, latest.number):
            return latest
        if number not in dict(recent_matches(connection)):
            return None
        return self._once(number, lambda: next(stored_matches(connection, number)))

    def _once(self, key: object, make: Callable[[], T]) -> T:
        """The table's own loop answers phones, so nothing slow is done twice."""
        if key not in self._made:
            self._made[key] = make()
        return cast(T, self._made[key])
