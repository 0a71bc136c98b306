"""Puts a real table together from its settings and its data folder."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from controller.rules.seats import SEATS
from controller.station.advisor import ProcessAdvisor
from controller.station.clock_watch import ClockWatch
from controller.station.equipment import open_readers
from controller.station.phones.connections import PhoneConnections
from controller.station.power import Power
from controller.station.saving import Saving
from controller.station.scores import Scores
from controller.station.settings import Settings
from controller.station.setup.enrolling import Enrolling
from controller.station.setup.home import SetupHome
from controller.station.setup.sticks import Sticks
from controller.station.setup.tool import Tool
from controller.station.setup.wizard import Wizard
from controller.station.station import Ending, Feature, Signal, Station
from controller.store.history import History
from controller.store.log_store import SqliteLogStore
from controller.store.roster import add_player, roster
from controller.store.standings import MatchPoints
from controller.store.tags import TagMap
from controller.table.commands import Show
from controller.table.config import TableConfig
from controller.table.dialogue.dialog import CLOSE, Dialog
from controller.tracker.pads import DEALING_ZONE
from controller.words.text import Text
from display.inputs import Input
from hardware.bridge import Bridge
from hardware.events import Sweep
from hardware.gpio import PinError, Pins, header_pins


@dataclass(frozen=True, slots=True)
class Site:
    """Where a real table keeps its files, and what it runs on."""

    data: Path
    settings_path: Path
    # Started by the service: it may switch the box off, and shows faults instead of exiting.
    appliance: bool = False
    pin_factory: Callable[[int | None], Any] = header_pins


def assemble(
    site: Site,
    settings: Settings,
    decks: dict[str, TagMap] | None,
    history: History,
    after: Ending | None,
) -> Station:
    """`after` is how the station before this one ended, if there was one.

    With `decks` that could not be read, no card is followed, and a bridge gives only its buttons.
    """
    station = Station(
        SqliteLogStore(history.connection),
        _config(settings, history, blind=decks is None),
        settings.language,
        ProcessAdvisor(),
    )
    station.features.append(Saving(station, history))
    if after is Ending.SET_UP or (after is None and not site.settings_path.exists()):
        station.features.append(Wizard(station, site.settings_path, site.pin_factory))
        return station
    _add_buttons(station, site, settings)
    tools = (
        _add_camera(station, site, settings)
        if settings.camera
        else _add_readers(station, site, settings, decks)
    )
    own_buttons, sticks = settings.buttons.kind == "seats", Sticks(station, site.data)
    station.features += [
        *tools,
        sticks,
        Scores(station, MatchPoints(**settings.standings.model_dump()), site.data / "pictures"),
        PhoneConnections(station, settings.phones, site.data, own_buttons),
        SetupHome(station, tools, sticks, just_set_up=after is Ending.SET_UP_DONE),
        ClockWatch(station),
        *([Power(station)] if site.appliance else []),
    ]
    if history.report:
        title = Text("The saved scores were mended")
        station.send(Show(Dialog("damaged", title, (CLOSE,), history.report)))
        history.report = ()
    elif after is Ending.RESTORE:
        count = Text("Matches: {count}", count=station.store.match_number)
        station.send(Show(Dialog("restored", Text("The backup is in place"), (CLOSE,), (count,))))
    return station


def _config(settings: Settings, history: History, blind: bool) -> TableConfig:
    camera, readers = settings.camera, bool(settings.reader) and not blind
    return TableConfig(
        draw_seat=lambda: secrets.choice(SEATS),
        camera=bool(camera),
        has_sensors=bool(camera or readers),
        can_track=bool(camera.dealing_source if camera else readers),
        dealing_pad=bool(camera) or DEALING_ZONE in settings.zones,
        house_rules=settings.house_rules,
        roster=lambda: roster(history.connection),
        add_player=lambda name: add_player(history.connection, name),
        **settings.play.model_dump(),
    )


def _add_buttons(station: Station, site: Site, settings: Settings) -> None:
    if not (wiring := settings.buttons.wiring):
        return
    try:
        pins = Pins(wiring, site.pin_factory(settings.buttons.chip))
    except PinError as error:
        station.warn(Text("The buttons do not work: {cause}", cause=str(error)))
        return
    station.sources.append(pins)
    station.signals.append(pins)


class _OnlyButtons(Feature):
    def takes(self, given: Signal | Input) -> bool:
        return isinstance(given, Sweep)


def _add_readers(
    station: Station, site: Site, settings: Settings, decks: dict[str, TagMap] | None
) -> list[Tool]:
    drivers = open_readers(settings.reader)
    station.sources += drivers
    station.signals += [driver for driver in drivers if isinstance(driver, Bridge)]
    if decks is None:
        station.features.append(_OnlyButtons())
        return []
    return [Enrolling(station, site.data, decks)] if drivers else []


def _add_camera(station: Station, site: Site, settings: Settings) -> list[Tool]:
    # OpenCV takes a second to load, which a table with readers need not spend.
    from controller.station.setup.cameras import add_cameras

    assert settings.camera
    return add_cameras(station, settings.camera, site.data, site.settings_path)
