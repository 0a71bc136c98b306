"""Score sheets with their review and corrections, and the standings, on the kiosk."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import product, starmap
from pathlib import Path

from controller.rules.games import Game
from controller.rules.results import Result
from controller.station.station import Feature, Signal, Station
from controller.store import folder
from controller.store.club import Club
from controller.store.corrections import for_match
from controller.store.matches import Stored, recent_matches, stored_matches
from controller.table import notices
from controller.table.commands import Correct, Show
from controller.table.dialogue.corrections import mend_earlier_result
from controller.table.dialogue.dialog import CLOSE, Dialog, Go, Key, Next, Option, Swap
from controller.table.dialogue.players import Players, seating
from controller.table.events import Recorded
from controller.table.log import Correction, MendResult, NamePlayers
from controller.table.match import Match
from controller.views import sheets
from controller.views.standings import Ranking, standings_grid
from controller.words.speech import shortened
from controller.words.text import Text
from display import inputs
from hardware.events import Edge

IDLE_SECONDS = 90
PAGE_SECONDS = 10
_PATIENCE: dict[str, float] = {
    Key.NEW_MATCH: IDLE_SECONDS,
    Key.MATCH_OVER: IDLE_SECONDS,
    Key.IDLE: PAGE_SECONDS,
}
ROWS_A_PAGE = 8
_STANDINGS = Text("Standings")
_SHEET = Text("Score sheet")


class Scores(Feature):
    def __init__(
        self, station: Station, club: Club | None = None, pictures: Path | None = None
    ) -> None:
        self._station, self._table = station, station.table
        self._club, self._pictures = club or Club(), pictures
        self._turn_page_at: float | None = None
        self._idle_pages = 0

    def options(self) -> Sequence[Option]:
        standings = Option(
            "standings", _STANDINGS, lambda: self.standings(Ranking(self._table.game))
        )
        sheet = Option("sheet", _SHEET, lambda: self._sheet(self._station.latest))
        return [sheet, standings] if self._table.match else [standings]

    def takes(self, event: Signal | inputs.Input) -> bool:
        if isinstance(event, Edge | inputs.Push | inputs.Choose):
            self._turn_page_at = None
        return False

    def step(self, now: float) -> None:
        """Left alone between matches, the kiosk leafs through the standings."""
        dialog = self._table.dialog
        patience = _PATIENCE.get(dialog.key) if dialog else None
        if patience is None or self._turn_page_at is None:
            self._turn_page_at = patience and now + patience
        elif dialog and now >= self._turn_page_at:
            self._turn_page_at = now + PAGE_SECONDS
            pages = [
                self.standings(Ranking(*each))
                for each in product(Game, (True, False), (False, True))
            ]
            if pages := [page for page in pages if page.grid]:
                page = pages[self._idle_pages % len(pages)]
                self._idle_pages += 1
                shown = Dialog(Key.IDLE, page.title, (CLOSE,), grid=page.grid)
                self._station.send(Show(Swap(shown) if dialog.key == Key.IDLE else shown))

    def standings(self, which: Ranking, page: int = 0) -> Dialog:
        rows = self._club.standings(self._station.store.connection, *which)

        def turn(key: str, label: Text, to: Ranking, page: int = 0) -> Option:
            return Option(key, label, lambda: Swap(self.standings(to, page).at(key)))

        options = [turn(key, *switch) for key, switch in which.switches().items()]
        first = page * ROWS_A_PAGE
        if len(rows) > ROWS_A_PAGE:
            following = page + 1 if first + ROWS_A_PAGE < len(rows) else 0
            options.append(turn("page", Text("More"), which, following))
        options += [
            Option("earlier", Text("Past matches"), self._earlier),
            Option("evening", Text("New evening"), self._new_evening),
        ]
        dialog = Dialog("standings", which.title, tuple(options))
        if not rows:
            return replace(dialog, lines=(Text("No finished match with named players yet"),))
        shown = slice(first, first + ROWS_A_PAGE)
        return replace(dialog, grid=standings_grid(which.game, rows, shown))

    def _new_evening(self) -> Next:
        self._station.store.new_evening = True
        return notices.info(Text("Tonight's standings start afresh with the next match"))

    def _earlier(self) -> Next:
        connection = self._station.store.connection

        def option(number: int, names: tuple[str, ...]) -> Option:
            def open_sheet() -> Next:
                return self._sheet(self._stored(number))

            return Option(
                str(number), f"#{number}", open_sheet, tuple(map(shortened, names)) or "…"
            )

        options = tuple(starmap(option, recent_matches(connection)))
        return Dialog("earlier", Text("Past matches"), options or (CLOSE,))

    def _sheet(self, stored: Stored) -> Next:
        if not ((match := stored.match) and match.scored):
            return notices.info(Text("No deal of it was finished"))
        more = []
        if self._pictures:
            more += [
                Option("picture", Text("Save a picture"), lambda: self._save(match, stored.day))
            ]
        if not match.setup.fixture:
            more += self._corrections(stored.number, match)
        return sheets.score_sheet(match, more)

    def _corrections(self, number: int, match: Match) -> list[Option]:
        def name(players: Players) -> Next:
            is_new = players != match.setup.players
            return self._correct(number, NamePlayers(players)) if is_new else Go.BACK

        def mend(deal: int, result: Result) -> Next:
            return self._correct(number, MendResult(deal, result))

        config = self._table.config
        return [
            Option("players", Text("Players"), lambda: seating(config, match.setup.players, name)),
            Option("mend_result", Text("Mend a result"), lambda: mend_earlier_result(match, mend)),
        ]

    def _correct(self, number: int, change: Correction) -> Next:
        """And show the sheet as it is then. If the disk refuses, the table's question shows."""
        station, store = self._station, self._station.store
        if number == store.match_number:
            happened = station.send(Correct(change))
        elif not store.behind and (found := for_match(store.connection, number, change)):
            happened = station.send(Correct(found))
        else:
            return notices.NOT_NOW
        if Recorded() not in happened:
            return None
        station.send(Show(None))
        return self._sheet(self._stored(number))

    def _stored(self, number: int) -> Stored:
        latest = self._station.latest
        if number == latest.number:
            return latest
        return next(stored_matches(self._station.store.connection, number))

    def _save(self, match: Match, day: date) -> Next:
        from display.painter import as_png

        assert self._pictures
        path = folder.unused(self._pictures / "result-{}.png")
        try:
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(as_png(sheets.result_picture(match, day, self._station.language)))
        except OSError as error:
            return notices.info(
                Text("The picture could not be saved"), Text("Cause: {detail}", detail=str(error))
            )
        return notices.info(
            Text("Saved as {path}", path=str(path)), Text("Connected phones can download it too")
        )
