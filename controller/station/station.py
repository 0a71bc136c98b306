"""Data goes one way: device, table, log, view. The caller supplies the time and shows the scene."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import Protocol

from controller.bots.view import Suggestion, seat_view
from controller.rules.cards import Card
from controller.rules.seats import SEATS, Seat
from controller.station.advisor import Advisor, usable
from controller.station.troubles import trouble_notice, unknown_tag
from controller.store.archive import open_log
from controller.store.journal import SqliteJournal
from controller.table.buttons import Buttons
from controller.table.desk import Cue, Customs, Desk
from controller.table.dialogue.dialog import Option
from controller.table.events import Button, Press, Scan, Sighting
from controller.table.notices import Notice
from controller.table.table import Table
from controller.views.shared import minutes_left, shared_scene
from controller.words.speech import Language, say
from controller.words.text import Text
from display import inputs
from display.scene import Scene
from hardware.events import Edge, Event, Signals, Sweep, Trouble

BEEP_SECONDS = {Cue.ACCEPTED: 0.04, Cue.REFUSED: 0.35}
REPEAT_TROUBLE_SECONDS = 60
RETRY_SAVE_SECONDS = 10
_OTHER_LANGUAGE = {
    Language.CHINESE: (Language.ENGLISH, "English"),
    Language.ENGLISH: (Language.CHINESE, "中文"),
}

log = logging.getLogger("cardtable")


class Ending(Enum):
    """Why a station stops: for good, or to be put together again."""

    QUIT = auto()
    RELOAD = auto()
    SET_UP = auto()
    SET_UP_DONE = auto()


class Source(Protocol):
    def step(self, now: float) -> Sequence[Event | Scan]: ...

    def close(self) -> None: ...


class Feature:
    """Something beside the game that has a place in the menu: standings, phones, set-up."""

    def options(self) -> Sequence[Option]:
        return ()

    def step(self, now: float) -> None:
        """Called on every pass of the main loop."""

    def takes(self, event: Event | Scan | inputs.Input) -> bool:
        """Whether the feature has used the event, so that the table must not see it."""
        return False

    def decorate(self, scene: Scene) -> Scene:
        return scene

    def close(self) -> None:
        """Called once, when the program ends."""


class Station:
    def __init__(
        self, journal: SqliteJournal, customs: Customs, language: Language, advisor: Advisor
    ) -> None:
        self.journal, self.language, self.advisor = journal, language, advisor
        self.sources: list[Source] = []
        self.signals: list[Signals] = []
        self.features: list[Feature] = []
        self.tags: Mapping[str, Card] = {}
        # Seats whose hints go to a private screen.
        self.private_seats: frozenset[Seat] = frozenset()
        self.ending: Ending | None = None
        self._warning: Text | None = None
        self.table = Table(Desk(customs, journal, open_log(journal.connection)), self._options)
        self._buttons = Buttons()
        self._told: dict[Notice, float] = {}
        self._settled: object = self
        self._retry_save_at = 0.0
        self._shown: tuple[object, Scene] | None = None

    def step(self, now: float) -> None:
        table = self.table
        table.tick(now)
        for source in self.sources:
            for event in source.step(now):
                if not any(feature.takes(event) for feature in self.features):
                    self._take(event, now)
        for press in self._buttons.holds(now):
            table.press(press)
        for feature in self.features:
            feature.step(now)
        self._keep_books(now)
        self._signal(now)

    def give(self, given: inputs.Input, now: float) -> None:
        """Touch, mouse and keyboard act as a shared panel does."""
        if any(feature.takes(given) for feature in self.features):
            return
        match given:
            case inputs.Push(button, held):
                self.table.press(Press(None, Button(button), now, held))
            case inputs.Choose(key, only_point):
                self.table.choose(key, only_point)
            case inputs.Typed(text):
                self.table.type_in(text)
        self._keep_books(now)

    def warn(self, fault: Text) -> None:
        """Show a fault for as long as the station runs. The first is the one that matters."""
        log.warning("%s", say(fault, Language.ENGLISH))
        self._warning = self._warning or fault

    def redraw(self) -> None:
        self._shown = None

    def scene(self) -> Scene:
        """The shared screen. It is the same object for as long as nothing has changed."""
        desk, suggestion = self.table.desk, self._open_suggestion()
        warning = self._warning or (
            Text("Play is not being saved") if self.journal.behind else None
        )
        clock = desk.match and minutes_left(desk.match, desk.played)
        state = self.table.revision, self.language, suggestion, warning, clock
        if self._shown is None or self._shown[0] != state:
            scene = shared_scene(self.table, self.language, suggestion)
            if warning:
                scene = replace(scene, warning=say(warning, self.language))
            for feature in self.features:
                scene = feature.decorate(scene)
            self._shown = state, scene
        return self._shown[1]

    def close(self) -> None:
        parts: list[Feature | Source | Advisor] = [*self.features, *self.sources, self.advisor]
        for part in parts:
            part.close()

    def _take(self, event: Event | Scan, now: float) -> None:
        match event:
            case Sweep():
                self.table.scan(self._identify(event))
            case Scan():
                self.table.scan(event)
            case Edge(place, name, down, at):
                seat = SEATS[place] if place < len(SEATS) else None
                if press := self._buttons.edge(seat, Button(name), down, at):
                    self.table.press(press)
            case Trouble():
                self._complain(trouble_notice(event), now)

    def _identify(self, sweep: Sweep) -> Scan:
        sightings = []
        for tag in sorted(sweep.tags):
            if card := self.tags.get(tag):
                sightings.append(Sighting(tag, card))
            else:
                self._complain(unknown_tag(tag, sweep.zone), sweep.at)
        return Scan(sweep.zone, sweep.at, tuple(sightings), sweep.health)

    def _complain(self, notice: Notice, now: float) -> None:
        self._told = {
            told: at for told, at in self._told.items() if now - at < REPEAT_TROUBLE_SECONDS
        }
        if notice not in self._told:
            self._told[notice] = now
            log.warning(
                "%s. %s", *(say(text, Language.ENGLISH) for text in (notice.text, notice.advice))
            )
            self.table.tell(notice)

    def _keep_books(self, now: float) -> None:
        match = self.table.desk.match
        if (
            match
            and (state := (match.book, match.abandoned) if match.over else None) != self._settled
        ):
            self._settled = state
            self.journal.settle(match)
        if self.journal.behind and now >= self._retry_save_at:
            self._retry_save_at = now + RETRY_SAVE_SECONDS
            self.journal.catch_up()

    def _signal(self, now: float) -> None:
        cues, lamps = self.table.desk.cues, frozenset(self.table.lamps)
        for signals in self.signals:
            signals.light(lamps)
            if cues:
                signals.beep(BEEP_SECONDS[cues[-1]], now)
        cues.clear()

    def _open_suggestion(self) -> Suggestion | None:
        hint, deal = self.table.hint, self.table.desk.deal
        if not (hint and deal and hint.openly and deal.hands[hint.seat].complete):
            return None
        if hint.seat in self.private_seats:
            return None
        advice = self.advisor.advise(seat_view(deal, hint.seat, deal.hands[hint.seat].known))
        return next(iter(usable(advice or (), deal)), None)

    def _options(self) -> list[Option]:
        other, name = _OTHER_LANGUAGE[self.language]

        def switch() -> None:
            self.language = other

        extras = [option for feature in self.features for option in feature.options()]
        return [*extras, Option("language", name, switch)]
