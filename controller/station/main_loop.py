"""The real table's main loop."""

import gc
import logging
import signal
import time
from contextlib import closing

from controller.exchange.decks import read_decks
from controller.exchange.tag_maps import TagMap
from controller.station.assembly import Installation, assemble
from controller.station.devices.screen import KioskScreen
from controller.station.settings import ButtonSettings, Settings, read_settings
from controller.station.station import Station, StopReason
from controller.station.system.systemd import Watchdog
from controller.storage import archive
from controller.storage.history import History
from controller.table.commands import SwitchOff
from controller.words.text import Text
from controller.words.translation import Language, say
from display.inputs import Quit

PASS_SECONDS = 0.008

log = logging.getLogger("cardtable")


def _read_files(
    site: Installation, strictly: bool
) -> tuple[Settings, dict[str, TagMap] | None, Text | None]:
    """Return the settings, the decks, and the fault in reading them if there was one.

    With `strictly`, a fault raises ValueError instead. A Pi with no terminal must show the fault on
    its screen, and still keep score by its usual buttons.
    """
    settings = Settings(buttons=ButtonSettings(kind="seats"))
    try:
        settings = read_settings(site.settings_path)
        return settings, read_decks(site.data), None
    except ValueError as error:
        if strictly:
            raise
        return settings, None, Text("Cannot use {cause}", cause=str(error))


def serve(site: Installation) -> StopReason:
    """Run the table until it is told to quit, and return why it stopped."""
    reason = None
    with closing(KioskScreen(Settings().screen)) as screen:
        while (reason := _serve_history(site, screen, reason)) is StopReason.RESTORE:
            archive.swap_in(site.data)
            # A Pi needs its buttons set up again after a backup that has no settings.
            if site.appliance and not site.settings_path.exists():
                reason = StopReason.SET_UP
    return reason


def _serve_history(
    site: Installation, screen: KioskScreen, reason: StopReason | None
) -> StopReason:
    """Open the stored scores, and run stations on them until the end or a restore."""
    settings, decks, fault = _read_files(site, strictly=not (site.appliance or reason))
    with closing(History(site.data)) as history:
        for line in filter(None, (*history.report, history.unsaved)):
            log.warning("%s", say(line, Language.ENGLISH))
        while True:
            screen.use(settings.screen)
            with closing(assemble(site, settings, decks, history, reason)) as station:
                if fault:
                    station.warn(fault)
                reason = _loop(station, screen, Watchdog())
            if reason in (StopReason.QUIT, StopReason.LEAVE, StopReason.RESTORE):
                return reason
            settings, decks, fault = _read_files(site, strictly=not site.appliance)


def _loop(station: Station, screen: KioskScreen, watchdog: Watchdog) -> StopReason:
    """Run one station until it stops, and return why it did."""

    def stop(*_: object) -> None:
        station.stop_reason = StopReason.QUIT

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    # A full collection would stall a frame, going through all that start-up has loaded.
    gc.freeze()
    while station.stop_reason is None:
        run_once(station, screen, time.monotonic())
        watchdog.step(time.monotonic())
        time.sleep(PASS_SECONDS)
    if station.stop_reason in (StopReason.QUIT, StopReason.LEAVE):
        station.send(SwitchOff())
    return station.stop_reason


def run_once(station: Station, screen: KioskScreen, now: float) -> None:
    """Make one pass: read the inputs, advance the station, and draw the screen.

    In this order, whatever is decided is on the disk before it is on the screen.
    """
    for given in screen.poll(now):
        if isinstance(given, Quit):
            station.stop_reason = station.stop_reason or StopReason.LEAVE
        station.handle_input(given, now)
    station.step(now)
    screen.show(station.scene())
