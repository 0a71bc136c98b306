"""Score sheets with their review and corrections, and the standings, on the kiosk and on phones."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import TypeVar, cast

from controller.rules.games import Game
from controller.rules.results import Result
from controller.station.station import DeviceEvent, Feature, Station
from controller.storage import folder
from controller.storage.club_standings import ClubStandings
from controller.storage.corrections import correction_for
from controller.storage.matches import RECENT, StoredMatch, recent_matches, stored_matches
from controller.table import events, notices
from controller.table.commands import CorrectRecord
from controller.table.log import Correction, MendResult
from controller.table.match import Match
from controller.table.notices import Notice
from controller.ui.actions import (
    Action,
    CloseAll,
    FeaturePage,
    Invoke,
    Menu,
    OnPhone,
    Replace,
    Then,
)
from controller.ui.forms import Choice, Form, Grid
from controller.ui.kiosk import ROWS_A_PAGE
from controller.ui.menus import players, results
from controller.ui.menus.common import CLOSE, Choices, FormKey
from controller.ui.menus.entries import MatchPhase, MenuEntry, MenuGroup
from controller.ui.menus.review import review
from controller.ui.phones import NARROW_COLUMNS
from controller.ui.views import sheets
from controller.ui.views.standings import Ranking, standings_grid
from controller.words.names import GAMES
from controller.words.text import Joined, Seated, Text
from display import inputs
from display.scene import Scene
from hardware.events import ButtonEdge

T = TypeVar("T")

IDLE_SECONDS, PAGE_SECONDS = 90, 10
IDLE = "idle"
_IDLE_LIMITS: dict[str, float] = {
    FormKey.NEW_MATCH: IDLE_SECONDS,
    FormKey.MATCH_OVER: IDLE_SECONDS,
    IDLE: PAGE_SECONDS,
}
# A hall that shares the data folder changes the standings without a word.
CACHE_SECONDS = 60
ROWS_FOR_THE_WINNERS = 4
PHONE_PICTURE = 1280, 720
_PAST, _REVIEW = Text("Past matches"), Text("Review a deal")
_UNPLAYED = notices.info(Text("No deal of it was finished"))


class ScorePages(Feature):
    """The feature behind the menu's Scores group. Its pages name a match by its stored number."""

    def __init__(
        self, station: Station, club: ClubStandings | None = None, pictures: Path | None = None
    ) -> None:
        self._station, self._menus = station, station.menus
        self._club, self._pictures = club or ClubStandings(), pictures
        self._turn_page_at: float | None = None
        self._idle_pages = 0
        self._cache: dict[object, object] = {}
        self._cache_until = 0.0
        # It changes with any score, so that phones know to ask again.
        self.version = 0

    def entries(self) -> Sequence[MenuEntry]:
        view, scores = self._station.view, MenuGroup.SCORES
        standings = FeaturePage(ScorePages.standings, Ranking(view.game))
        sheet = FeaturePage(ScorePages.sheet, self._station.store.match_number)
        ended = MatchPhase.BETWEEN_DEALS | MatchPhase.OVER
        return [
            MenuEntry(
                "standings", Text("Standings"), standings, scores, MatchPhase.ALWAYS, on_phones=True
            ),
            *[MenuEntry("sheet", sheets.SCORE_SHEET, sheet, scores, ended, on_phones=True)]
            * bool(view.match and view.match.scored),
            MenuEntry("past", _PAST, FeaturePage(ScorePages._past), scores, on_phones=True),
        ]

    def hear(self, event: events.Event) -> None:
        if isinstance(event, events.HistoryChanged):
            self._cache, self.version = {}, self.version + 1

    def intercept(self, event: DeviceEvent | inputs.Input) -> bool:
        if isinstance(event, ButtonEdge | inputs.PushButton | inputs.Choose):
            self._turn_page_at = None
        return False

    def decorate(self, scene: Scene) -> Scene:
        """Put tonight's leaders on the winners' screen."""
        if not (scene.panel and scene.panel.key == FormKey.MATCH_OVER):
            return scene
        rows = self._grid(Ranking(self._station.view.game))[: 1 + ROWS_FOR_THE_WINNERS]
        grid = tuple(tuple(map(self._station.words, row[:NARROW_COLUMNS])) for row in rows)
        return replace(scene, panel=replace(scene.panel, grid=grid))

    def step(self, now: float) -> None:
        """Page through the standings when the kiosk has been left alone between matches."""
        if now >= self._cache_until:
            self._cache, self._cache_until = {}, now + CACHE_SECONDS
        form = self._menus.form
        limit = _IDLE_LIMITS.get(form.key) if form else None
        if limit is None or self._turn_page_at is None:
            self._turn_page_at = limit and now + limit
        elif form and now >= self._turn_page_at:
            self._turn_page_at = now + PAGE_SECONDS
            every = (Ranking(*each) for each in product(Game, (True, False), (False, True)))
            if ranked := list(filter(self._grid, every)):
                which = ranked[self._idle_pages % len(ranked)]
                self._idle_pages += 1
                page = Form(which.title, CLOSE, grid=self._grid(which)[: 1 + ROWS_A_PAGE], key=IDLE)
                self._menus.follow(Replace(page) if form.key == IDLE else page)

    def standings(self, which: Ranking) -> Menu:
        """Return the page of the club's standings."""
        choices: Choices = {
            key: Choice(label, Replace(FeaturePage(ScorePages.standings, to)))
            for key, (label, to) in which.switches().items()
        }
        choices["earlier"] = Choice(_PAST, FeaturePage(ScorePages._past), kiosk_only=True)
        choices["evening"] = Choice(
            Text("New evening"), Invoke(ScorePages._new_evening), kiosk_only=True
        )
        grid = self._grid(which)
        lines: tuple[Text, ...] = (
            () if grid else (Text("No finished match with named players yet"),)
        )
        lines += self._cached("damage", self._club.damage)
        return Form(which.title, choices, lines=lines, grid=grid, key="standings", lasting=True)

    def sheet(self, number: int) -> Menu | Notice:
        """Return a match's score sheet, with the choices to review, share and correct it."""
        if not (match := self._played(number)):
            return _UNPLAYED
        choices: Choices = {"review": Choice(_REVIEW, FeaturePage(ScorePages._reviews, number))}
        if self._pictures:
            saving = Invoke(ScorePages._save_picture, number)
            choices["picture"] = Choice(Text("Save a picture"), saving, kiosk_only=True)
        choices["share"] = replace(self.sharing(number), minor=False)
        if not match.setup.fixture:
            choices |= {
                key: Choice(label, FeaturePage(method, number), kiosk_only=True)
                for key, label, method in (
                    ("mend_result", Text("Mend a result"), ScorePages._mend_result),
                    ("players", Text("Correct the names"), ScorePages._correct_names),
                    ("substitute", Text("A substitute"), ScorePages._substitute),
                )
            }
        return Form(
            sheets.SCORE_SHEET,
            choices | CLOSE,
            lines=(sheets.standing_in_words(match), *sheets.substitutions(match)),
            grid=sheets.sheet_grid(match),
            figure=sheets.chart(match),
            players=match.players,
            latest_rows_first=True,
            key="sheet",
            lasting=True,
        )

    def sharing(self, number: int) -> Choice[Action]:
        """Return the choice that shows a match's picture on a phone."""
        address = f"/picture.png?match={number}"
        return Choice(Text("Result picture"), OnPhone("picture", address), minor=True)

    def picture(self, number: int, size: tuple[int, int] | None = None) -> bytes | None:
        """Return a match's result as a PNG, or None if no deal of it was finished."""
        from display.kiosk.painter import as_png

        if not (match := self._played(number)):
            return None
        scene = sheets.result_picture(match, self._stored(number).day, self._station.language)
        return self._cached((scene, size), lambda: as_png(scene, size) if size else as_png(scene))

    def _grid(self, which: Ranking) -> Grid:
        def ranked() -> Grid:
            rows = self._club.standings(self._station.store.connection, *which)
            return standings_grid(which.game, rows) if rows else ()

        return self._cached(which, ranked)

    def _new_evening(self) -> Action:
        self._station.store.new_evening = True
        return notices.info(Text("Tonight's standings start afresh with the next match"))

    def _past(self) -> Menu:
        recent = self._cached("recent", lambda: recent_matches(self._station.store.connection))
        choices: Choices = {
            str(each.number): Choice(
                Joined((each.day.isoformat(), GAMES[each.match.setup.game]), " "),
                FeaturePage(ScorePages.sheet, each.number),
                Seated(sheets.standing_in_words(each.match), each.match.players),
            )
            for each in recent
            if each.match
        }
        return Form(_PAST, choices or CLOSE, key="earlier", lasting=True)

    def _reviews(self, number: int) -> Menu | Notice:
        if not (match := self._played(number)):
            return _UNPLAYED
        choices: Choices = {
            str(deal): Choice(
                Text("Deal {number}", number=deal + 1),
                FeaturePage(ScorePages.review, number, deal, 0),
                Seated(sheets.brief(scored), match.players_in(deal)),
            )
            for deal, scored in reversed(list(enumerate(match.scored)))
        }
        return Form(_REVIEW, choices, key="review_which", lasting=True)

    def review(self, number: int, deal: int, done: int) -> Menu | Notice:
        """Return the review of a match's deal, after its first `done` actions."""
        if not ((match := self._played(number)) and deal < len(match.scored)):
            return _UNPLAYED
        last = self._cached((number, deal), lambda: match.scored[deal].deal_log.states()[-1])
        if not last.actions:
            return notices.info(Text("Only the score of that deal was kept"))
        return review(last, done, match.players_in(deal), Then(_review_at, number, deal))

    def _mend_result(self, number: int) -> Menu | Notice:
        if not (match := self._played(number)):
            return _UNPLAYED
        mends = [Then(_mended, number, deal) for deal in range(len(match.scored))]
        return results.which_deal(match, mends)

    def _correct_names(self, number: int) -> Menu | Notice:
        match, correct = self._played(number), Then(_corrected, number)
        return players.names_of(self._station.view, match, correct) if match else _UNPLAYED

    def _substitute(self, number: int) -> Menu | Notice:
        match = self._played(number)
        return players.substitute_in(match, Then(_corrected, number)) if match else _UNPLAYED

    def correct(self, number: int, change: Correction) -> Action:
        """Correct any recent match, and show its sheet as it is then."""
        station, store = self._station, self._station.store
        if number == store.match_number:
            happened = station.send(CorrectRecord(change))
        elif not store.behind and (found := correction_for(store.connection, number, change)):
            happened = station.send(CorrectRecord(found))
        else:
            return notices.NOT_NOW
        self._menus.follow(CloseAll())
        # If the disk has refused, the table's own question shows.
        return (
            FeaturePage(ScorePages.sheet, number)
            if events.EntryRecorded() in happened
            else CloseAll()
        )

    def _save_picture(self, number: int) -> Action:
        assert self._pictures
        path = folder.unused(self._pictures / "result-{}.png")
        try:
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(self.picture(number) or b"")
        except OSError as error:
            return notices.info(
                Text("The picture could not be saved"), Text("Cause: {detail}", detail=str(error))
            )
        return notices.info(
            Text("Saved as {path}", path=str(path)), Text("Connected phones can download it too")
        )

    def _played(self, number: int) -> Match | None:
        """Return a recent match, if any deal of it was finished."""
        latest = self._station.store.match_number
        match = self._stored(number).match if max(latest - RECENT, 0) < number <= latest else None
        return match if match and match.scored else None

    def _stored(self, number: int) -> StoredMatch:
        store = self._station.store
        if number == store.match_number:
            return StoredMatch(number, store.started, self._station.view.match)
        return self._cached(number, lambda: next(stored_matches(store.connection, number)))

    def _cached(self, key: object, make: Callable[[], T]) -> T:
        """Return `make()`, cached under `key`, since a page is built again at every change."""
        if key not in self._cache:
            self._cache[key] = make()
        return cast(T, self._cache[key])


def _review_at(done: int, number: int, deal: int) -> Action:
    return Replace(FeaturePage(ScorePages.review, number, deal, done))


def _mended(result: Result, number: int, deal: int) -> Action:
    return _corrected(MendResult(deal, result), number)


def _corrected(change: Correction, number: int) -> Action:
    return Invoke(ScorePages.correct, number, change)
