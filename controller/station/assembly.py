"""Puts a real table together from its settings and its data folder."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from controller.exchange.tag_maps import TagMap
from controller.rules.seats import SEATS
from controller.station.devices.drivers import open_readers
from controller.station.devices.fault_notices import settings_not_saved
from controller.station.hall_client.joining import HallClient
from controller.station.hints.advisor import ProcessAdvisor
from controller.station.phones.connections import PhoneConnections
from controller.station.scores.autosave import Autosave
from controller.station.scores.deal_reports import DealReports
from controller.station.scores.pages import ScorePages
from controller.station.settings import Settings, update_settings
from controller.station.setup.camera_choice import LaptopCamera
from controller.station.setup.enrolling import EnrolmentPages
from controller.station.setup.home import SetupHome
from controller.station.setup.preferences import Preferences
from controller.station.setup.sticks import StickBackups
from controller.station.setup.tool import SetupTool
from controller.station.setup.wizard import Wizard, finds_devices
from controller.station.station import DeviceEvent, Feature, Station, StopReason
from controller.station.system.clock_jumps import ClockJumpDetector
from controller.station.system.power import Power
from controller.station.voice import clip_files
from controller.station.voice.announcer import Announcer
from controller.storage.history import History
from controller.storage.log_store import SqliteLogStore
from controller.storage.roster import roster
from controller.table import notices
from controller.table.config import TableConfig
from controller.tracker.pads import DEALING_ZONE
from controller.ui.actions import (
    CloseAll,
    Invoke,
    Menu,
)
from controller.ui.forms import Choice, Form
from controller.ui.menus.common import CLOSE
from controller.words.text import Text
from display.inputs import Input
from hardware.bridge import Bridge
from hardware.events import Sweep
from hardware.gpio import PinError, Pins, header_pins
from hardware.sound_cards import preferred_cards, sound_cards
from hardware.speaker import Loudspeaker

# A laptop with no devices can keep score at once.
_WELCOME: Menu = Form(
    Text("How shall we keep score?"),
    {
        "phones": Choice(Text("Keep score on our phones"), Invoke(PhoneConnections.open, True)),
        "here": Choice(Text("Keep score on this screen"), CloseAll()),
        "setup": Choice(
            Text("Set up a camera or readers"), Invoke(Station.stop, StopReason.SET_UP)
        ),
        "webcam": Choice(Text("Read the cards with a webcam"), Invoke(LaptopCamera.choose)),
        "language": Choice("中文 / English", Invoke(Station.switch_language)),
    },
    key="welcome",
)


@dataclass(frozen=True, slots=True)
class Installation:
    """Where a real table keeps its files, and what it runs on."""

    data: Path
    settings_path: Path
    # Whether the service started it. It may then switch the Pi off, and shows faults on screen.
    appliance: bool = False
    pin_factory: Callable[[int | None], Any] = header_pins


def assemble(
    site: Installation,
    settings: Settings,
    decks: dict[str, TagMap] | None,
    history: History,
    after: StopReason | None,
) -> Station:
    """Build the station for a real table, with its devices and features.

    `after` is why the previous station of this run stopped, or None at the first start. `decks` is
    None if the settings or decks could not be read: then the readers follow no card, and a bridge
    gives only its buttons.
    """
    station = Station(
        SqliteLogStore(history.connection),
        _config(settings, history, blind=decks is None),
        settings.language,
        ProcessAdvisor(),
    )
    station.features.append(Autosave(station, history))
    is_laptop = after is None and _has_no_devices(site, settings)
    if after is StopReason.SET_UP or not (after or is_laptop or site.settings_path.exists()):
        station.features.append(Wizard(station, site.settings_path, site.pin_factory))
        return station
    station.save_settings = partial(_save_settings, station, site.settings_path)
    _add_buttons(station, site, settings)
    scores = ScorePages(station, settings.club(site.data), site.data / "pictures")
    station.features.append(scores)
    tools = (
        _add_camera(station, site, settings)
        if settings.camera
        else _add_readers(station, site, settings, decks)
    )
    sticks = StickBackups(station, site.data)
    own_buttons = settings.buttons.kind == "seats"
    phones = PhoneConnections(station, settings.phones, site.data, own_buttons, scores)
    if after is StopReason.SET_UP_DONE:
        phones.forget_buttons()
    # A desktop has its own setting for where the sound goes.
    cards = preferred_cards(settings.voice.output) if site.appliance else []
    voice = Announcer(station, Loudspeaker(cards), settings.voice, site.data / clip_files.FOLDER)
    station.features += [
        *tools,
        sticks,
        HallClient(station, site.data, settings.event),
        phones,
        voice,
        Preferences(
            station,
            settings,
            voice,
            all_settings=True,
            cards=sound_cards() if site.appliance else [],
        ),
        home := SetupHome(station, tools, sticks),
        ClockJumpDetector(station),
        LaptopCamera(station, site.settings_path),
        *([Power(station)] if site.appliance else []),
    ]
    home.open_unfinished(just_set_up=after is StopReason.SET_UP_DONE)
    match = station.table.match
    if is_laptop and (match is None or match.over):
        station.menus.follow(_WELCOME)
    if unused := clip_files.faults(site.data / clip_files.FOLDER):
        station.menus.tell(notices.info(Text("A recording is not used"), unused[0]))
    if history.report:
        title = Text("The saved scores were mended")
        station.menus.follow(Form(title, CLOSE, lines=history.report, key="damaged"))
        history.report = ()
    elif after is StopReason.RESTORE:
        count = Text("Matches: {count}", count=station.store.match_number)
        title = Text("The backup is in place")
        station.menus.follow(Form(title, CLOSE, lines=(count,), key="restored"))
    return station


def _has_no_devices(site: Installation, settings: Settings) -> bool:
    named = settings.camera or settings.reader or settings.buttons.wiring
    return not (site.appliance or named or finds_devices(site.pin_factory))


def _save_settings(station: Station, path: Path, changes: Mapping[str, object]) -> None:
    try:
        update_settings(path, changes)
    except (OSError, ValueError) as error:
        station.menus.tell(settings_not_saved(error))


def _config(settings: Settings, history: History, blind: bool) -> TableConfig:
    """Return what the referee needs to know of the settings. `blind` leaves the readers out."""
    camera, readers = settings.camera, bool(settings.reader) and not blind
    return TableConfig(
        draw_seat=lambda: secrets.choice(SEATS),
        camera=bool(camera),
        has_sensors=bool(camera or readers),
        can_track=bool(camera.dealing_source if camera else readers),
        dealing_pad=bool(camera) or DEALING_ZONE in settings.zones,
        house_rules=settings.house_rules,
        roster=lambda: roster(history.connection),
        **settings.play.model_dump(),
    )


def _add_buttons(station: Station, site: Installation, settings: Settings) -> None:
    if not (wiring := settings.buttons.wiring):
        return
    try:
        pins = Pins(wiring, site.pin_factory(settings.buttons.chip))
    except PinError as error:
        station.warn(Text("The buttons do not work: {cause}", cause=str(error)))
        return
    station.sources.append(pins)
    station.indicators.append(pins)


class _OnlyButtons(Feature):
    """Drops the readers' sweeps, so that only a bridge's buttons reach the table."""

    def intercept(self, given: DeviceEvent | Input) -> bool:
        return isinstance(given, Sweep)


def _add_readers(
    station: Station, site: Installation, settings: Settings, decks: dict[str, TagMap] | None
) -> list[SetupTool]:
    """Connect the RFID readers, and return the set-up pages that go with them."""
    drivers = open_readers(settings.reader)
    station.sources += drivers
    station.indicators += [driver for driver in drivers if isinstance(driver, Bridge)]
    if decks is None:
        station.features.append(_OnlyButtons())
        return []
    if not drivers:
        return []
    station.features.append(DealReports(station, site.data, record=None))
    return [EnrolmentPages(station, site.data, decks)]


def _add_camera(station: Station, site: Installation, settings: Settings) -> list[SetupTool]:
    """Connect the cameras, and return the set-up pages that go with them."""
    # OpenCV takes a second to load, which a table with readers need not spend.
    from controller.station.setup.cameras import add_cameras

    assert settings.camera
    return add_cameras(station, settings.camera, site.data, site.settings_path)
