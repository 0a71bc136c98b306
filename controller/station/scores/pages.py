"""Score sheets with their corrections, and the standings, on the kiosk and on phones."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from controller.rules.games import Game
from controller.rules.results import Result
from controller.station.scores.past import UNPLAYED, PastMatches
from controller.station.scores.ratings import RatingPages
from controller.station.scores.reviews import REVIEW, Reviews
from controller.station.scores.saving import save_new
from controller.station.station import DeviceEvent, Feature, Station
from controller.storage.club_standings import ClubStandings
from controller.storage.corrections import correction_for
from controller.storage.matches import RECENT, recent_matches
from controller.table import events, notices
from controller.table.commands import CorrectRecord
from controller.table.log import Correction, MendResult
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
from controller.ui.menus.common import CLOSE, MORE, Choices, FormKey
from controller.ui.menus.entries import MatchPhase, MenuEntry, MenuGroup
from controller.ui.phones import NARROW_COLUMNS
from controller.ui.views import sheets
from controller.ui.views.ratings import RATINGS
from controller.ui.views.standings import Ranking, standings_grid
from controller.words.names import GAMES
from controller.words.text import Joined, Seated, Text
from display import inputs
from display.scene import Scene
from hardware.events import ButtonEdge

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
_NOT_ACCEPTED = notices.info(Text("This deal can be reviewed once its result is accepted"))
_PAST = Text("Past matches")


class ScorePages(Feature):
    """The feature behind the menu's Scores group. Its pages name a match by its stored number."""

    def __init__(
        self, station: Station, club: ClubStandings | None = None, pictures: Path | None = None
    ) -> None:
        self._station, self._menus = station, station.menus
        self._club, self._pictures = club or ClubStandings(), pictures
        self._turn_page_at: float | None = None
        self._idle_pages = 0
        self._past = PastMatches(station)
        self._cache_until = 0.0
        self.reviews = Reviews(station, self._past, pictures)
        self.ratings = RatingPages(
            station, self._past, self._club, lambda number: FeaturePage(ScorePages.sheet, number)
        )

    @property
    def parts(self) -> Sequence[object]:
        return self, self.reviews, self.ratings

    @property
    def version(self) -> int:
        """It changes with anything that an open page may show, so that phones ask again."""
        return self._past.version

    def entries(self) -> Sequence[MenuEntry]:
        view, scores = self._station.view, MenuGroup.SCORES
        standings = FeaturePage(ScorePages.standings, Ranking(view.game))
        sheet = FeaturePage(ScorePages.sheet, self._station.store.match_number)
        ratings = FeaturePage(RatingPages.ratings, view.game)
        review = self._review_entry()
        # Between deals the first page has room for one of the two.
        ended = MatchPhase.OVER if review else MatchPhase.BETWEEN_DEALS | MatchPhase.OVER
        return [
            MenuEntry(
                "standings", Text("Standings"), standings, scores, MatchPhase.ALWAYS, on_phones=True
            ),
            *[MenuEntry("sheet", sheets.SCORE_SHEET, sheet, scores, ended, on_phones=True)]
            * bool(view.match and view.match.scored),
            *review,
            MenuEntry("past", _PAST, FeaturePage(ScorePages._earlier), scores, on_phones=True),
            MenuEntry("ratings", RATINGS, ratings, scores, on_phones=True),
        ]

    def _review_entry(self) -> list[MenuEntry]:
        if not (latest := self.reviews.latest):
            return []
        label, replay = Text("Review the last deal"), FeaturePage(Reviews.replay, latest, 0)
        action = _NOT_ACCEPTED if self._station.view.announced else replay
        phase = MatchPhase.BETWEEN_DEALS
        return [MenuEntry("review", label, action, MenuGroup.SCORES, phase, on_phones=True)]

    def hear(self, event: events.Event) -> None:
        if isinstance(event, events.HistoryChanged):
            self._past.forget()
            self._past.redraw()
            self.reviews.prepare()

    def close(self) -> None:
        self.reviews.close()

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
            self._past.forget()
            self._cache_until = now + CACHE_SECONDS
        self.reviews.step()
        self.ratings.step()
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
        choices["earlier"] = Choice(_PAST, FeaturePage(ScorePages._earlier), kiosk_only=True)
        choices["evening"] = Choice(
            Text("New evening"), Invoke(ScorePages._new_evening), kiosk_only=True
        )
        grid = self._grid(which)
        lines: tuple[Text, ...] = (
            () if grid else (Text("No finished match with named players yet"),)
        )
        lines += self._past.cached("damage", self._club.damage)
        return Form(which.title, choices, lines=lines, grid=grid, key="standings", lasting=True)

    def sheet(self, number: int) -> Menu | Notice:
        """Return a match's score sheet, with the choices to review, share and correct it."""
        if not (match := self._past.played(number)):
            return UNPLAYED
        choices: Choices = {"review": Choice(REVIEW, FeaturePage(Reviews.deals, number))}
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

        if not (match := self._past.played(number)):
            return None
        scene = sheets.result_picture(match, self._past.stored(number).day, self._station.language)
        return self._past.cached(
            (scene, size), lambda: as_png(scene, size) if size else as_png(scene)
        )

    def _grid(self, which: Ranking) -> Grid:
        def ranked() -> Grid:
            rows = self._club.standings(self._station.store.connection, *which)
            return standings_grid(which.game, rows) if rows else ()

        return self._past.cached(which, ranked)

    def _new_evening(self) -> Action:
        self._station.store.new_evening = True
        return notices.info(Text("Tonight's standings start afresh with the next match"))

    def _earlier(self, before: int | None = None) -> Menu:
        connection = self._station.store.connection
        recent = self._past.cached(("recent", before), lambda: recent_matches(connection, before))
        choices: Choices = {
            str(each.number): Choice(
                Joined((each.day.isoformat(), GAMES[each.match.setup.game]), " "),
                FeaturePage(ScorePages.sheet, each.number),
                Seated(sheets.standing_in_words(each.match), each.match.players),
            )
            for each in recent
            if each.match
        }
        if len(recent) == RECENT and recent[-1].number > 1:
            choices["more"] = Choice(MORE, FeaturePage(ScorePages._earlier, recent[-1].number))
        return Form(_PAST, choices or CLOSE, key="earlier", lasting=True)

    def _mend_result(self, number: int) -> Menu | Notice:
        if not (match := self._past.played(number)):
            return UNPLAYED
        mends = [Then(_mended, number, deal) for deal in range(len(match.scored))]
        return results.which_deal(match, mends)

    def _correct_names(self, number: int) -> Menu | Notice:
        match, correct = self._past.played(number), Then(_corrected, number)
        return players.names_of(self._station.view, match, correct) if match else UNPLAYED

    def _substitute(self, number: int) -> Menu | Notice:
        match = self._past.played(number)
        return players.substitute_in(match, Then(_corrected, number)) if match else UNPLAYED

    def correct(self, number: int, change: Correction) -> Action:
        """Correct any match, and show its sheet as it is then."""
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
        return save_new(self._pictures / "result-{}.png", self.picture(number) or b"")


def _mended(result: Result, number: int, deal: int) -> Action:
    return _corrected(MendResult(deal, result), number)


def _corrected(change: Correction, number: int) -> Action:
    return Invoke(ScorePages.correct, number, change)
