"""`Station`, which joins a table to its devices, and `Feature`, which adds to a station."""

import logging
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Protocol

from controller.bots.view import Suggestion, seat_view
from controller.rules.cards import Cards
from controller.rules.seats import SEATS, Seat
from controller.station.devices.fault_notices import (
    chattering,
    dead_tags,
    fault_notice,
    hindrance_notice,
    unknown_tag,
)
from controller.station.hints.advisor import Advisor, usable
from controller.storage import evidence, roster
from controller.storage.log_store import SqliteLogStore
from controller.storage.matches import open_log
from controller.table import commands, events
from controller.table.buttons import Button, Chatter, Press, PressDetector
from controller.table.commands import Command
from controller.table.config import TableConfig
from controller.table.events import Event
from controller.table.log import Fixture
from controller.table.notices import Notice
from controller.table.public_table import PublicTable
from controller.table.table import Table
from controller.tracker.evidence import Observation, Sighting
from controller.tracker.pads import SweepInterpreter
from controller.ui.actions import Action, CloseAll, Invoke
from controller.ui.kiosk import KioskMenus
from controller.ui.menus.entries import MenuEntry
from controller.ui.menus.main import table_entries
from controller.ui.views.shared_screen import Overlay, shared_scene
from controller.words.text import Text
from controller.words.translation import Language, Wording, say
from display import inputs
from display.scene import Scene
from hardware.events import ButtonEdge, DeviceFault, Indicators, Sweep
from vision.track.reports import Hindrance

SHORT_BEEP, LONG_BEEP = 0.04, 0.35
REPEAT_FAULT_SECONDS = 60
RETRY_SAVE_SECONDS = 10
_OTHER_LANGUAGE = {
    Language.CHINESE: (Language.ENGLISH, "English"),
    Language.ENGLISH: (Language.CHINESE, "中文"),
}

log = logging.getLogger("cardtable")


class StopReason(Enum):
    """Why a station stops. After QUIT and LEAVE the program ends; otherwise it builds another."""

    # By a signal, such as Ctrl+C or the service being stopped.
    QUIT = auto()
    # By Ctrl+Q, or by closing the window.
    LEAVE = auto()
    # The settings are to be read again.
    RELOAD = auto()
    # The guided set-up is to begin, or has just been completed.
    SET_UP = auto()
    SET_UP_DONE = auto()
    # A backup is unpacked, and is to replace the stored scores.
    RESTORE = auto()


@dataclass(frozen=True, slots=True)
class CameraState:
    """A camera that watches these zones has come online, or gone offline."""

    zones: tuple[int, ...]
    online: bool


@dataclass(frozen=True, slots=True)
class CameraHindered:
    """The overhead camera's picture is too poor to read any card, as with glare or blur."""

    since: float
    cause: Hindrance


# Whatever a device reports. A reader gives sweeps of tags, and a camera gives observations.
DeviceEvent = Sweep | ButtonEdge | DeviceFault | Observation | CameraState | CameraHindered


class EvidenceSource(Protocol):
    """A device that the station polls: a reader, a camera, the buttons or a recording."""

    def step(self, now: float) -> Sequence[DeviceEvent]:
        """Advance without blocking, and return what has happened."""

    def close(self) -> None:
        """Release the device."""


class Feature:
    """A part of the station beside the game itself, such as standings, phones or set-up.

    A subclass overrides the hooks that it needs, and is added to `Station.features`. It hears the
    table's events, and acts on the table only through `Station.send`.
    """

    @property
    def parts(self) -> Sequence[object]:
        """The objects whose methods the feature's pages may name."""
        return (self,)

    def entries(self) -> Sequence[MenuEntry]:
        """Return the feature's entries in the main menu."""
        return ()

    def step(self, now: float) -> None:
        """Do the feature's share of one pass of the main loop, without blocking."""

    def intercept(self, given: DeviceEvent | inputs.Input) -> bool:
        """Look at an input before the table does. Return True to keep it from the table."""
        return False

    def hear(self, event: Event) -> None:
        """React to one of the table's events. They come in order."""

    def decorate(self, scene: Scene) -> Scene:
        """Return the scene with whatever the feature adds to the shared screen."""
        return scene

    def close(self) -> None:
        """Release what the feature holds, when its station stops."""


class Station:
    """Turns what devices give into the table's commands, and passes its events on.

    It has no clock and no screen: the caller gives `step` the time, and draws `scene`. So `run`,
    `watch` and `simulate` differ only in their sources and their clocks.
    """

    def __init__(
        self, store: SqliteLogStore, config: TableConfig, language: Language, advisor: Advisor
    ) -> None:
        self.store, self.language, self.advisor = store, language, advisor
        self.sources: list[EvidenceSource] = []
        self.indicators: list[Indicators] = []
        self.features: list[Feature] = []
        self.tags: Mapping[str, Sighting] = {}
        # Seats whose hints go to a private screen.
        self.private_seats: frozenset[Seat] = frozenset()
        # Gives the hands that a seat's phone was lately told of, each as it was dealt.
        self.entered_hands: Callable[[Seat], Sequence[Cards]] = lambda seat: ()
        self.stop_reason: StopReason | None = None
        # Saves keys or sections of the settings, on a table that has a file of them.
        self.save_settings: Callable[[Mapping[str, object]], None] = lambda changes: None
        # Says whether other tables may still be playing the round of an event's match.
        self.is_round_in_play: Callable[[Fixture], bool] = lambda fixture: False
        # Why the database is only in memory.
        self.unsaved: Text | None = None
        stored = open_log(store.connection), evidence.of_latest_deal(store.connection)
        self.table = Table(config, store, *stored, store.seconds_off)
        self.menus = KioskMenus(self, self._forget_scene)
        self._pads, self._buttons = SweepInterpreter(), PressDetector()
        self._has_started = False
        self._warning: Text | None = None
        self._reported_at: dict[Notice, float] = {}
        self._beep = self._retry_save_at = 0.0
        self._shown: tuple[object, Scene] | None = None

    @property
    def words(self) -> Wording:
        """The translator for the current language and the current players' names."""
        match = self.table.match
        return Wording(self.language, match.players if match else ())

    @property
    def view(self) -> PublicTable:
        """What everybody in the room may know of the table."""
        return self.table.view

    @property
    def parts(self) -> list[object]:
        """The objects whose methods a menu's choices may name."""
        return [self, *(part for feature in self.features for part in feature.parts)]

    def entries(self) -> list[MenuEntry]:
        """Return the entries of the main menu, as it stands now."""
        other = _OTHER_LANGUAGE[self.language][1]
        return [
            *table_entries(self.view),
            *(entry for feature in self.features for entry in feature.entries()),
            MenuEntry("language", other, Invoke(Station.switch_language, CloseAll()), None),
        ]

    def seconds_awaiting_press(self, press: Press) -> float | None:
        return self.table.seconds_awaiting_press(press)

    def send(self, command: Command) -> list[Event]:
        """Give the table a command. Its events go to every feature, and are returned."""
        happened = self.table.handle(command)
        if happened:
            self.menus.hear(happened, not isinstance(command, commands.Tick | commands.Observe))
        for event in happened:
            match event:
                case events.ScreenChanged():
                    self.redraw()
                case events.EntryRecorded() if names := commands.players_named(command):
                    with suppress(sqlite3.Error):
                        roster.add_players(self.store.connection, names)
                case events.ScoreChanged() | events.MatchEnded():
                    self._update_standings()
                case events.MoveRefused():
                    self.beep(LONG_BEEP)
                case events.MoveMade() if isinstance(command, Press):
                    self.beep(SHORT_BEEP)
            for feature in self.features:
                feature.hear(event)
        return happened

    def step(self, now: float) -> None:
        """Advance to the time `now`: poll the devices, run the features, and set the lamps."""
        self.menus.tick(now)
        self.send(commands.Tick(now))
        if not self._has_started:
            self._has_started = True
            self._pads.resume(self.table.lying, now)
        for source in self.sources:
            for event in source.step(now):
                if not any(feature.intercept(event) for feature in self.features):
                    self._handle_device_event(event, now)
        for press in self._buttons.holds(now):
            self.menus.press(press)
        for feature in self.features:
            feature.step(now)
        if self.store.behind and now >= self._retry_save_at:
            self._retry_save_at = now + RETRY_SAVE_SECONDS
            self.store.catch_up()
        self._update_indicators(now)

    def handle_input(self, given: inputs.Input, now: float) -> None:
        """Act on a touch, click or key. Their buttons count as those of a shared panel."""
        if any(feature.intercept(given) for feature in self.features):
            return
        match given:
            case inputs.PushButton(button, held):
                self.menus.press(Press(None, Button(button), now, held))
            case inputs.Choose(key, only_point):
                (self.menus.point if only_point else self.menus.choose)(key)
            case inputs.Typed(text):
                self.menus.enter_text(text)

    def switch_language(self, then: Action | None = None) -> Action | None:
        """Change between Chinese and English, and return the menu action `then`."""
        self.language = _OTHER_LANGUAGE[self.language][0]
        self.save_settings({"language": self.language.value})
        return then

    def stop(self, reason: StopReason) -> Action:
        """Ask the main loop to stop this station, and return the action that closes the menus."""
        self.stop_reason = reason
        return CloseAll()

    def beep(self, seconds: float) -> None:
        """Sound the buzzer at the end of this pass. Of several beeps, the longest counts."""
        self._beep = max(self._beep, seconds)

    def warn(self, fault: Text) -> None:
        """Log a fault, and show it for as long as the station runs. Only the first is shown."""
        log.warning("%s", say(fault, Language.ENGLISH))
        self._warning = self._warning or fault

    def redraw(self) -> None:
        """Rebuild the screen and its open form, because a feature's state has changed."""
        self.menus.refresh()

    def scene(self) -> Scene:
        """Return the shared screen. It is the same object for as long as nothing has changed."""
        table, suggestion = self.table, self._shared_hint()
        warning = self._saving_warning() or self._warning or dead_tags(table.dead_tags)
        state = self.language, suggestion, warning
        if self._shown is None or self._shown[0] != state:
            menus, form = self.menus, self.menus.form
            cursor = menus.cursor if form else 0
            overlay = Overlay(form, cursor, menus.can_go_back, menus.notice, suggestion)
            scene = shared_scene(table.view, overlay, self.words)
            if warning:
                scene = replace(scene, warning=say(warning, self.language))
            for feature in self.features:
                scene = feature.decorate(scene)
            self._shown = state, scene
        return self._shown[1]

    def close(self) -> None:
        """Close the features and devices, and try once more to save any unsaved play."""
        parts: list[Feature | EvidenceSource | Advisor] = [
            *self.features,
            *self.sources,
            self.advisor,
        ]
        for part in parts:
            part.close()
        self.store.catch_up()

    def _forget_scene(self) -> None:
        self._shown = None

    def _saving_warning(self) -> Text | None:
        if self.unsaved:
            return Text("Play is not being saved. {cause}", cause=self.unsaved)
        return Text("Play is not being saved") if self.store.behind else None

    def _handle_device_event(self, event: DeviceEvent, now: float) -> None:
        match event:
            case Sweep():
                self._handle_sweep(event)
            case CameraState(zones, online):
                self._set_online(zones, online)
            case ButtonEdge(place, name, down, at):
                seat = SEATS[place] if place < len(SEATS) else None
                meant = self._buttons.edge(seat, Button(name), down, at)
                if isinstance(meant, Chatter):
                    self._report_fault(chattering(meant), now)
                elif meant:
                    self.menus.press(meant)
            case CameraHindered(_, cause):
                self.menus.tell(hindrance_notice(cause))
            case DeviceFault():
                self._report_fault(fault_notice(event), now)
            case _:
                self.send(commands.Observe(event))

    def _handle_sweep(self, sweep: Sweep) -> None:
        self._set_online((sweep.zone,), sweep.health != "offline")
        if sweep.health == "offline":
            return
        known = {tag: self.tags[tag] for tag in sweep.tags if tag in self.tags}
        for tag in sorted(sweep.tags - known.keys()):
            self._report_fault(unknown_tag(tag, sweep.zone), sweep.at)
        for seen in self._pads.sweep(sweep.zone, sweep.at, known, sweep.health == "complete"):
            self.send(commands.Observe(seen))

    def _set_online(self, zones: Sequence[int], online: bool) -> None:
        was = self.table.offline
        if (offline := was.difference(zones) if online else was.union(zones)) != was:
            self.send(commands.SensorState(offline))

    def _report_fault(self, notice: Notice, now: float) -> None:
        """Log and show a device's fault, at most once a minute."""
        self._reported_at = {
            told: at for told, at in self._reported_at.items() if now - at < REPEAT_FAULT_SECONDS
        }
        if notice not in self._reported_at:
            self._reported_at[notice] = now
            log.warning(
                "%s. %s", *(say(text, Language.ENGLISH) for text in (notice.text, notice.advice))
            )
            self.menus.tell(notice)

    def _update_standings(self) -> None:
        if self.table.match:
            self.store.settle(self.table.match)

    def _update_indicators(self, now: float) -> None:
        for indicators in self.indicators:
            indicators.light(frozenset(self.menus.lamps))
            if self._beep:
                indicators.beep(self._beep, now)
        self._beep = 0

    def _shared_hint(self) -> Suggestion | None:
        """Return the hint for the shared screen, if a seat with no phone asked for one."""
        hint = self.view.hint
        if not (hint and hint.may_show_cards and hint.seat not in self.private_seats):
            return None
        if not (deal := self.table.deal_if_on_turn(hint.seat)):
            return None
        hand = deal.hands[hint.seat]
        advice = (
            self.advisor.advise(seat_view(deal, hint.seat, hand.known)) if hand.complete else ()
        )
        return next(iter(usable(advice or (), deal)), None)
