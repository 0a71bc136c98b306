"""Tries each part of a table for real, and gives the remedy for each fault."""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from controller.exchange.decks import read_decks
from controller.rules.cards import PACK
from controller.station.doctor.findings import STOP_FIRST, Finding
from controller.station.doctor.readers import check_readers
from controller.station.settings import Calls, Settings, read_settings
from controller.station.voice import clip_files
from controller.storage import database, folder, history
from controller.storage.backups import backups
from controller.storage.event_copies import event_paths
from controller.storage.event_files import DamagedEventError, EventFile, unreadable
from controller.storage.roster import roster
from controller.words.translation import Language, say
from hardware.gpio import PinError, Pins, header_pins
from hardware.sound_cards import preferred_cards

CAMERA_SECONDS = 5.0
LEAST_FREE_BYTES = 200_000_000
_SCREEN_REMEDY = (
    "Switch the screen on. On a bare console use Debian's pygame, as the installer does: "
    "sudo apt install python3-pygame libegl1 libegl-mesa0 libgles2 libgl1-mesa-dri. "
)
_CAMERA_REMEDY = (
    "Check the cable, and join the video group. "
    'A ribbon camera is source = "ribbon", and needs python3-picamera2. '
)
_EVENT_REMEDY = (
    "The hall's next start mends what any copy holds. "
    "Enter lost results again at the desk, or restore a backup."
)


def check_all(data: Path, path: Path) -> Iterator[Finding]:
    """Check every part of the table whose settings are at `path`."""
    try:
        settings = read_settings(path)
        found = str(path) if path.exists() else "none yet; the first start sets up"
        yield Finding("settings", found, private=path.exists())
    except ValueError as error:
        settings = Settings()
        yield Finding(
            "settings", str(error), "Mend it; `cardtable settings` prints an example.", private=True
        )
    yield _screen()
    yield from _sound(settings, data)
    yield from _pins(settings)
    yield from check_readers(settings.reader)
    yield from _decks(data) if settings.reader else ()
    yield from _cameras(settings, data)
    yield _disk(data)
    yield from _database_and_fonts(data)
    yield from _events(data)
    yield from _hotspot(data)


def _screen() -> Finding:
    from display.kiosk.window import BLIND_DRIVERS, Kiosk, NoScreenError

    try:
        with closing(Kiosk(None)) as kiosk:
            driver, size = kiosk.driver, kiosk.size
    except NoScreenError as error:
        return Finding("screen", str(error), _SCREEN_REMEDY + STOP_FIRST)
    found = f"{driver}, {size[0]}x{size[1]}"
    return Finding(
        "screen",
        found,
        "Unset SDL_VIDEODRIVER: this one shows nothing." if driver in BLIND_DRIVERS else None,
    )


def _sound(settings: Settings, data: Path) -> Iterator[Finding]:
    from hardware.speaker import open_device

    if settings.voice.calls is not Calls.OFF:
        # A table needs no loudspeaker, so having none is no fault.
        fault = open_device(preferred_cards(settings.voice.output))
        yield Finding("sound", f"none, so the table is silent: {fault}" if fault else "it opens")
    for unused in clip_files.faults(data / clip_files.FOLDER):
        remedy = "`cardtable voices` lists the names and where the files go."
        yield Finding("recording", say(unused, Language.ENGLISH), remedy, private=True)


def _pins(settings: Settings) -> Iterator[Finding]:
    if not (wiring := settings.buttons.wiring):
        return
    try:
        with closing(Pins(wiring, header_pins(settings.buttons.chip))) as pins:
            stuck = pins.held_down()
    except PinError as error:
        yield Finding(
            "pins",
            str(error),
            f"sudo apt install python3-lgpio, and join the gpio group. {STOP_FIRST}",
        )
        return
    if stuck:
        yield Finding(
            "pins", f"held down: {stuck}", "Free those buttons, or look for a short to ground."
        )
    else:
        yield Finding("pins", "all can be claimed, and no button is held down")


def _decks(data: Path) -> Iterator[Finding]:
    try:
        decks = read_decks(data)
    except ValueError as error:
        yield Finding(
            "decks",
            str(error),
            "Mend that line, or delete it and run `cardtable enroll`.",
            private=True,
        )
        return
    for number, (name, tags) in enumerate((decks or {"deck-1": {}}).items(), 1):
        whole = len(tags) == len(PACK)
        yield Finding(
            f"deck {number}",
            f"{len(tags)} of {len(PACK)} tags",
            None if whole else f"cardtable enroll --deck {name}",
        )


def _cameras(settings: Settings, data: Path) -> Iterator[Finding]:
    if not (camera := settings.camera):
        return
    from controller.station.setup.cameras import DEALING_FILE, DEALING_SIZE
    from vision.calibration import Calibration

    yield _camera(camera.source, camera.size, camera.mains_hz)
    if camera.dealing_source:
        yield _camera(camera.dealing_source, DEALING_SIZE, camera.mains_hz)
        try:
            Calibration.load(data / DEALING_FILE)
        except ValueError as error:
            yield Finding(
                "dealing camera", str(error), "Calibrate it: hold 提示, then Set-up.", private=True
            )


def _camera(name: str, size: tuple[int, int], mains_hz: int) -> Finding:
    from vision.capture.sources import open_source
    from vision.capture.stream import without_secrets

    with closing(open_source(name, size, mains_hz)) as source:
        deadline = time.monotonic() + CAMERA_SECONDS
        while not (frame := source.newest(time.monotonic())) and time.monotonic() < deadline:
            time.sleep(0.05)
    is_device = name.startswith(("/dev/", "ribbon")) or name.isdecimal()
    what = without_secrets(name)
    if frame is None:
        found = f"{what}: {source.fault or 'no picture'}"
        return Finding("camera", found, _CAMERA_REMEDY + STOP_FIRST, private=not is_device)
    rows, columns = frame.picture.shape[:2]
    return Finding("camera", f"{what}: {columns}x{rows}", private=not is_device)


def _disk(data: Path) -> Finding:
    place = next(path for path in (data, *data.resolve().parents) if path.exists())
    try:
        with tempfile.TemporaryFile(dir=place) as file:
            file.write(b"test")
    except OSError as error:
        return Finding(
            "disk",
            f"the data folder: {error.strerror}",
            "Free some space, make the folder writable, or replace the card.",
        )
    free = shutil.disk_usage(place).free
    return Finding(
        "disk",
        f"{free // 1_000_000} MB free",
        None if free >= LEAST_FREE_BYTES else "Free some space.",
    )


def _database_and_fonts(data: Path) -> Iterator[Finding]:
    from display.kiosk.lettering import font_for

    names: list[str] = []
    try:
        with history.reading(data) as (connection, report):
            names, lost = roster(connection), history.results_lost(connection)
            matches = connection.execute("SELECT count(*) FROM spare_matches").fetchone()[0]
        kept = len(folder.databases_set_aside(data))
        found = f"{matches} matches, {len(backups(data))} backups, {kept} old files set aside"
        told = [say(line, Language.ENGLISH) for line in report or filter(None, [lost])]
        remedy = "The next start mends it, and keeps the old file." if report else None
        yield Finding("database", ". ".join([found, *told]), remedy)
    except database.StoreError:
        yield Finding("database", "it was written by a newer cardtable", "Upgrade cardtable.")
    missing = "".join(sorted({c for c in "掼蛋♠" + "".join(names) if font_for(c) is None}))
    if missing:
        yield Finding(
            "fonts",
            f"no font has {missing}",
            "sudo apt install fonts-noto-cjk fonts-hanazono",
            private=True,
        )
    else:
        yield Finding("fonts", "every player's name can be drawn")


def _events(data: Path) -> Iterator[Finding]:
    """Open every event, and give a fault for each whose files are damaged."""
    whole = 0
    for path in event_paths(data):
        try:
            report = EventFile(path).damage
        except DamagedEventError as error:
            report = (error.cause,)
        except database.StoreError:
            found = f"event {path.name} was written by a newer cardtable"
            yield Finding("events", found, "Upgrade cardtable.")
            continue
        except OSError as error:
            report = (unreadable(path, error),)
        whole += not report
        if report:
            found = ". ".join(say(line, Language.ENGLISH) for line in report)
            yield Finding("events", found, _EVENT_REMEDY)
    if whole:
        yield Finding("events", f"{whole} whole")


def _hotspot(data: Path) -> Iterator[Finding]:
    if not (data / "hotspot.txt").exists():
        return
    states = ""
    with suppress(OSError, subprocess.SubprocessError):
        command = "env", "LC_ALL=C", "nmcli", "-g", "TYPE,STATE", "device"
        states = subprocess.run(command, capture_output=True, text=True, timeout=20).stdout
    radios = [
        line.removeprefix("wifi:") for line in states.splitlines() if line.startswith("wifi:")
    ]
    works = any(state != "unavailable" for state in radios)
    remedy = None if works else "Set the country: sudo raspi-config nonint do_wifi_country CN"
    yield Finding("Wi-Fi", ", ".join(radios) or "there is no radio", remedy)
