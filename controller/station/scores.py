"""The score sheet, the review of a finished deal, and the standings, on the kiosk."""

from collections.abc import Sequence
from datetime import date
from itertools import product, starmap
from pathlib import Path

from controller.rules.games import Game
from controller.station.station import Feature, Signal, Station
from controller.store import folder
from controller.store.matches import Stored, recent_matches, stored_matches
from controller.store.standings import MatchPoints, standings
from controller.table import notices
from controller.table.commands import Show
from controller.table.dialogue.dialog import CLOSE, Dialog, Key, Next, Option, Swap
from controller.table.match import Match
from controller.views import sheets
from controller.views.standings import PAIRS, TONIGHT, standings_grid, standings_title
from controller.words.names import GAMES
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
        self, station: Station, worth: MatchPoints | None = None, pictures: Path | None = None
    ) -> None:
        self._station, self._table = station, station.table
        self._worth, self._pictures = worth or MatchPoints(), pictures
        self._turn_page_at: float | None = None
        self._idle_pages = 0

    def options(self) -> Sequence[Option]:
        standings = Option("standings", _STANDINGS, lambda: self.standings(self._table.game))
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
                self.standings(g, t, p) for g, t, p in product(Game, (True, False), (False, True))
            ]
            if pages := [page for page in pages if page.grid]:
                page = pages[self._idle_pages % len(pages)]
                self._idle_pages += 1
                shown = Dialog(Key.IDLE, page.title, (CLOSE,), grid=page.grid)
                self._station.send(Show(Swap(shown) if dialog.key == Key.IDLE else shown))

    def standings(
        self, game: Game, tonight: bool = True, pairs: bool = False, page: int = 0
    ) -> Dialog:
        rows = standings(self._station.store.connection, game, tonight, pairs, self._worth)
        other = next(each for each in Game if each is not game)

        def turn(
            key: str, label: object, game: Game, tonight: bool, pairs: bool, page: int = 0
        ) -> Option:
            return Option(
                key, label, lambda: Swap(self.standings(game, tonight, pairs, page).at(key))
            )

        options = [
            turn("when", TONIGHT[not tonight], game, not tonight, pairs),
            turn("who", PAIRS[not pairs], game, tonight, not pairs),
            turn("game", GAMES[other], other, tonight, pairs),
        ]
        first = page * ROWS_A_PAGE
        if len(rows) > ROWS_A_PAGE:
            options.append(
                turn(
                    "page",
                    Text("More"),
                    game,
                    tonight,
                    pairs,
                    (page + 1) * (first + ROWS_A_PAGE < len(rows)),
                )
            )
        options += [
            Option("earlier", Text("Past matches"), self._earlier),
            Option("evening", Text("New evening"), self._new_evening),
        ]
        title = standings_title(game, tonight, pairs)
        if not rows:
            return Dialog(
                "standings",
                title,
                tuple(options),
                (Text("No finished match with named players yet"),),
            )
        return Dialog(
            "standings",
            title,
            tuple(options),
            grid=standings_grid(game, rows, slice(first, first + ROWS_A_PAGE)),
        )

    def _new_evening(self) -> Next:
        self._station.store.new_evening = True
        return notices.info(Text("Tonight's standings start afresh with the next match"))

    def _earlier(self) -> Next:
        connection = self._station.store.connection

        def option(number: int, names: tuple[str, ...]) -> Option:
            def open_sheet() -> Next:
                return self._sheet(next(stored_matches(connection, number)))

            return Option(
                str(number), f"#{number}", open_sheet, tuple(map(shortened, names)) or "…"
            )

        options = tuple(starmap(option, recent_matches(connection)))
        return Dialog("earlier", Text("Past matches"), options or (CLOSE,))

    def _sheet(self, stored: Stored) -> Next:
        if not ((match := stored.match) and match.scored):
            return notices.info(Text("No deal of it was finished"))
        more = (
            [Option("picture", Text("Save a picture"), lambda: self._save(match, stored.day))]
            if self._pictures
            else []
        )
        return sheets.score_sheet(match, more)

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
