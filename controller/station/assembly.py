"""Puts a real table together from its settings and its data folder."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from controller.rules.seats import SEATS
from controller.station.advisor import ProcessAdvisor
from controller.station.care import Backups, ClockWatch, Power
from controller.station.equipment import open_readers
from controller.station.phones.desk import PhoneDesk
from controller.station.scores import Scores
from controller.station.settings import Settings
from controller.station.setup.enrolling import Enrolling
from controller.station.setup.home import SetupHome
from controller.station.setup.tool import Tool
from controller.station.setup.wizard import Wizard
from controller.station.station import Ending, Station
from controller.store.journal import SqliteJournal
from controller.store.roster import add_player, roster
from controller.store.standings import MatchPoints
from controller.store.tags import TagMap
from controller.store.vault import Opened
from controller.table.desk import Customs
from controller.table.dialogue.dialog import CLOSE, Dialog
from controller.table.events import DEALING_ZONE
from controller.table.tuning import CAMERA, RFID
from controller.words.text import Text
from hardware.bridge import Bridge
from hardware.gpio import PinError, Pins, header_pins


@dataclass(frozen=True, slots=True)
class Site:
    data: Path
    settings_path: Path
    # Started by the service: it may switch the box off, and shows faults instead of exiting.
    appliance: bool = False
    pin_factory: Callable[[int | None], Any] = header_pins


def assemble(
    site: Site, settings: Settings, decks: dict[str, TagMap], opened: Opened, after: Ending | None
) -> Station:
    """`after` is how the station before this one ended, if there was one."""
    station = Station(
        SqliteJournal(opened.connection),
        _customs(settings, opened),
        settings.language,
        ProcessAdvisor(),
    )
    if opened.unsaved:
        station.warn(Text("Play is not being saved. {cause}", cause=opened.unsaved))
    else:
        station.features.append(Backups(station, site.data))
    if after is Ending.SET_UP or (after is None and not site.settings_path.exists()):
        station.features.append(Wizard(station, site.settings_path, site.pin_factory))
        return station
    _add_buttons(station, site, settings)
    tools = (
        _add_camera(station, site, settings)
        if settings.camera
        else _add_readers(station, site, settings, decks)
    )
    own_buttons = settings.buttons.kind == "seats"
    station.features += [
        *tools,
        Scores(station, MatchPoints(**settings.standings.model_dump()), site.data / "pictures"),
        PhoneDesk(station, settings.phones, site.data, own_buttons),
        SetupHome(station, tools, just_set_up=after is Ending.SET_UP_DONE),
        ClockWatch(station),
        *([Power(station)] if site.appliance else []),
    ]
    if opened.report and after is None:
        station.table.show(
            Dialog("damaged", Text("The saved scores were damaged"), (CLOSE,), opened.report)
        )
    return station


def _customs(settings: Settings, opened: Opened) -> Customs:
    camera, connection = settings.camera, opened.connection
    return Customs(
        draw_seat=lambda: secrets.choice(SEATS),
        tuning=CAMERA if camera else RFID,
        has_sensors=bool(camera or settings.reader),
        can_track=bool(camera.dealing_source if camera else settings.reader),
        dealing_pad=bool(camera) or DEALING_ZONE in settings.zones,
        house_rules=settings.house_rules,
        roster=lambda: roster(connection),
        add_player=lambda name: add_player(connection, name),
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


def _add_readers(
    station: Station, site: Site, settings: Settings, decks: dict[str, TagMap]
) -> list[Tool]:
    drivers = open_readers(settings.reader)
    station.sources += drivers
    station.signals += [driver for driver in drivers if isinstance(driver, Bridge)]
    return [Enrolling(station, site.data, decks)] if drivers else []


def _add_camera(station: Station, site: Site, settings: Settings) -> list[Tool]:
    # OpenCV takes a second to load, which a table with readers need not spend.
    from controller.station.setup.cameras import add_cameras

    assert settings.camera
    return add_cameras(station, settings.camera, site.data)
