"""The real table's main loop."""

import gc
import logging
import signal
import time
from contextlib import ExitStack, closing

from controller.station.assembly import Site, assemble
from controller.station.screen import Screen
from controller.station.settings import Buttons, Settings, read_settings
from controller.station.station import Ending, Station
from controller.station.systemd import Watchdog
from controller.store import recovery
from controller.store.decks import read_decks
from controller.store.tags import TagMap
from controller.words.text import Text
from display.inputs import Quit

PASS_SECONDS = 0.008

log = logging.getLogger("cardtable")


def _read_files(site: Site) -> tuple[Settings, dict[str, TagMap], Text | None]:
    """A box with no terminal must show the fault, and still keep score by its usual buttons."""
    settings = Settings(buttons=Buttons(kind="seats"))
    try:
        settings = read_settings(site.settings_path)
        return settings, read_decks(site.data), None
    except ValueError as error:
        if not site.appliance:
            raise
        usable = settings.model_copy(update={"reader": ()})
        return usable, {}, Text("Cannot use {cause}", cause=str(error))


def serve(site: Site) -> None:
    settings, decks, fault = _read_files(site)
    with ExitStack() as stack:
        if lock := recovery.lock(site.data):
            stack.enter_context(closing(lock))
        opened = recovery.open_table(site.data)
        stack.enter_context(closing(opened.connection))
        screen, watchdog = stack.enter_context(closing(Screen(settings.screen))), Watchdog()
        ending = None
        while ending is not Ending.QUIT:
            if ending:
                settings, decks, fault = _read_files(site)
            with closing(assemble(site, settings, decks, opened, ending)) as station:
                if fault:
                    station.warn(fault)
                ending = _loop(station, screen, watchdog)


def _loop(station: Station, screen: Screen, watchdog: Watchdog) -> Ending:
    def stop(*_: object) -> None:
        station.ending = Ending.QUIT

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    # A full collection would stall a frame, going through all that start-up has loaded.
    gc.freeze()
    while station.ending is None:
        turn(station, screen, time.monotonic())
        watchdog.step(time.monotonic())
        time.sleep(PASS_SECONDS)
    return station.ending


def turn(station: Station, screen: Screen, now: float) -> None:
    """One pass. Whatever is decided is on the disk before it is on the screen."""
    for given in screen.poll(now):
        if isinstance(given, Quit):
            station.ending = Ending.QUIT
        station.give(given, now)
    station.step(now)
    screen.show(station.scene())
