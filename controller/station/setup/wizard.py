"""The guided set-up: press each button, see each lamp, lay a card on each pad."""

import sys
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from controller.rules.seats import SEATS, Seat
from controller.station.devices.fault_notices import fault_notice
from controller.station.settings import SEAT_KEYS, ReaderSettings, update_settings
from controller.station.setup.camera_choice import RIBBON, WHICH_CAMERA, camera_choices, webcams
from controller.station.setup.probe import Probe
from controller.station.station import Feature, Station, StopReason
from controller.table.buttons import Button, Press, PressDetector
from controller.ui.actions import (
    Action,
    FeaturePage,
    Invoke,
    Menu,
)
from controller.ui.forms import Choice, Form
from controller.ui.menus.common import Choices
from controller.words.names import BUTTONS, COMPASS
from controller.words.text import Joined, Text
from controller.words.translation import Language
from hardware.events import BUTTON_NAMES, ButtonEdge, Sweep
from hardware.gpio import SEAT_WIRING, PinError, Pins
from hardware.ports import serial_ports
from hardware.uhf_frames import Region

RESCAN_SECONDS = 2
STEADY_SWEEPS = 3
_SKIP, _BACK = Text("Skip"), Text("Back")
_Page = Callable[["Wizard"], Menu]
_GIVE_UP = Invoke(Station.stop, StopReason.RELOAD)
_REGIONS: dict[Region | None, Text] = {
    "china": Text("Mainland China"),
    "us": Text("North America"),
    "europe": Text("Europe"),
    "korea": Text("South Korea"),
    None: Text("Elsewhere"),
}


def finds_devices(pin_factory: Callable[[int | None], Any]) -> bool:
    """Return whether there are pins or serial ports to set up. A webcam does not count."""
    with suppress(PinError):
        Pins(SEAT_WIRING, pin_factory(None)).close()
        return True
    return bool(serial_ports())


class Wizard(Feature):
    """The feature that leads through the guided set-up, and then writes the settings file.

    Each page is a method that returns a form, and `_page` is the method for the current page.
    """

    def __init__(
        self,
        station: Station,
        path: Path,
        pin_factory: Callable[[int | None], Any],
    ) -> None:
        self._station, self._menus, self._path = station, station.menus, path
        self._pins: Pins | None = None
        with suppress(PinError):
            self._pins = Pins(SEAT_WIRING, pin_factory(None))
        self._probes: dict[str, Probe] = {}
        self._rescan_at = float("-inf")
        self._gestures = PressDetector()
        # Button pins as they were pressed: south's 出牌, 不出, 提示, then east's, and so on.
        self._buttons: list[int] = []
        self._lamps: dict[Seat, int] = {}
        self._lamp = 0
        self._readers: list[ReaderSettings] = []
        self._tags: dict[tuple[str, int], tuple[frozenset[str], int]] = {}
        self._cameras: list[str] = []
        self._failure = ""
        self._page: _Page = Wizard._language

    def step(self, now: float) -> None:
        if not self._menus.can_go_back and not self._station.stop_reason:
            self._menus.follow(FeaturePage(Wizard._current))
        if now >= self._rescan_at:
            self._rescan_at = now + RESCAN_SECONDS
            self._probes |= {
                port: Probe(port) for port in serial_ports() if port not in self._probes
            }
            self._station.redraw()
        for event in self._pins.step(now) if self._pins else ():
            assert isinstance(event, ButtonEdge)
            self._take_pin(
                SEAT_WIRING.buttons[event.seat][BUTTON_NAMES.index(event.name)], event.down, now
            )
        for port, probe in self._probes.items():
            for event in probe.step(now):
                if isinstance(event, ButtonEdge):
                    self._steer(Button(event.name), event.down, now)
                elif isinstance(event, Sweep) and probe.found and self._page is Wizard._zones:
                    self._take_sweep(port, probe.found, event)
        if self._pins:
            self._pins.light(frozenset({self._lamp} if self._page is Wizard._lamp_page else ()))

    def close(self) -> None:
        for probe in self._probes.values():
            probe.close()
        if self._pins:
            self._pins.close()

    def _current(self) -> Menu:
        return self._page(self)

    def _go_to(self, page: _Page) -> None:
        self._page = page
        self._station.redraw()

    def _steer(self, button: Button, down: bool, now: float) -> None:
        """Pass a button on to the menus, as if it were on a shared panel."""
        if isinstance(press := self._gestures.edge(None, button, down, now), Press):
            self._menus.press(Press(None, press.button, now))

    def _take_pin(self, pin: int, down: bool, now: float) -> None:
        """Learn a new button from a pin, or use a known button to answer the current page."""
        learning = self._page is Wizard._button_page or not self._buttons
        if pin in self._buttons:
            seat, button = divmod(self._buttons.index(pin), 3)
            if self._page is Wizard._lamp_page and button == 0 and len(self._buttons) > 3:
                if down:
                    self._assign_lamp(SEATS[seat])
            elif len(self._buttons) >= 3:
                self._steer(Button(BUTTON_NAMES[button]), down, now)
        elif learning and down:
            # The very first press of any button begins the lesson, as nothing else can yet.
            self._buttons += [pin] if self._page is Wizard._button_page else []
            done = len(self._buttons) == 3 * len(SEATS)
            after_south = (
                Wizard._button_kind_page if len(self._buttons) == 3 else Wizard._button_page
            )
            self._go_to(Wizard._lamp_page if done else after_south)

    def _language(self) -> Menu:
        names = {Language.CHINESE: "中文", Language.ENGLISH: "English"}
        choices: Choices = {
            language.value: Choice(name, Invoke(Wizard._choose_language, language))
            for language, name in names.items()
        }
        lines = ("按任意按键开始 · Press any button to begin",) if self._has_pins_to_learn else ()
        return Form("欢迎 · Welcome", choices, lines=lines, key="wizard_language")

    @property
    def _has_pins_to_learn(self) -> bool:
        return self._pins is not None and not self._buttons

    def _choose_language(self, language: Language) -> None:
        self._station.language = language
        self._go_to(Wizard._button_page if self._has_pins_to_learn else Wizard._sensor)

    def _button_page(self) -> Menu:
        seat, button = divmod(len(self._buttons), 3)
        title = Text(
            "Press {seat}'s {button} button",
            seat=COMPASS[seat],
            button=BUTTONS[BUTTON_NAMES[button]],
        )
        label = Text("There is only one panel") if seat else Text("No buttons on the pins")
        choices = {"none": Choice(label, Invoke(Wizard._keep_buttons, 3 if seat else 0))}
        lines = () if seat else (Text("South is the seat that faces this screen"),)
        return Form(title, choices, lines=lines, key="wizard_buttons")

    def _keep_buttons(self, count: int) -> None:
        del self._buttons[count:]
        self._go_to(Wizard._lamp_page if self._buttons else Wizard._sensor)

    def _button_kind_page(self) -> Menu:
        choices: Choices = {
            "seats": _link_to(Text("Each seat has three"), Wizard._button_page),
            "panel": _link_to(Text("There is only one panel"), Wizard._lamp_page),
            "again": Choice(Text("Start again"), Invoke(Wizard._start_again)),
            "language": Choice("中文 / English", Invoke(Station.switch_language)),
        }
        lines = (Text("Hint moves on, and Play confirms"),)
        return Form(Text("How many buttons are there?"), choices, lines=lines, key="wizard_kind")

    def _start_again(self) -> None:
        self._buttons.clear()
        self._go_to(Wizard._button_page)

    def _lamp_page(self) -> Menu:
        choices: Choices = {
            str(seat.value): Choice(seat, Invoke(Wizard._assign_lamp, seat))
            for seat in SEATS
            if seat not in self._lamps
        }
        choices["none"] = Choice(Text("None is lit"), Invoke(Wizard._assign_lamp, None))
        title = Text("Lamp {number} of 4: whose is lit?", number=self._lamp + 1)
        has_seats = len(self._buttons) > 3
        lines = (Text("That seat presses its Play. Pass if none is lit"),) if has_seats else ()
        return Form(title, choices, lines=lines, key="wizard_lamp", back="none")

    def _assign_lamp(self, seat: Seat | None) -> None:
        if seat is not None:
            self._lamps[seat] = SEAT_WIRING.lamps[self._lamp]
        self._lamp += 1
        self._go_to(Wizard._lamp_page if self._lamp < len(SEATS) else Wizard._sensor)

    def _sensor(self) -> Menu:
        choices: Choices = {
            "camera": Choice(Text("A camera"), Invoke(Wizard._find_cameras)),
            "rfid": Choice(Text("RFID pads"), Invoke(Wizard._find_readers)),
            "none": Choice(Text("Nothing: score only"), Invoke(Wizard._finish, {})),
        }
        if self._path.exists():
            choices["cancel"] = Choice(Text("Keep the old settings"), _GIVE_UP)
        return Form(Text("What reads the cards?"), choices, key="wizard_sensor")

    def _find_cameras(self) -> None:
        self._cameras = [*webcams(), *[RIBBON] * (sys.platform == "linux")]
        self._go_to(Wizard._camera)

    def _camera(self) -> Menu:
        choices = camera_choices(
            self._cameras, lambda source: Invoke(Wizard._finish, {"camera": {"source": source}})
        )
        choices["back"] = _link_to(_BACK, Wizard._sensor)
        return Form(WHICH_CAMERA, choices, key="wizard_camera", back="back")

    def _find_readers(self) -> None:
        self._readers = []
        self._go_to(Wizard._zones)

    def _zones(self) -> Menu:
        counts = Counter(probe.found.protocol for probe in self._probes.values() if probe.found)
        found = [name if count == 1 else f"{name} × {count}" for name, count in counts.items()]
        status = (
            Text("Readers found: {readers}", readers=Joined(tuple(found)))
            if found
            else Text("Looking for readers…")
        )
        title = Text("Lay one tagged card on {seat}'s pad", seat=COMPASS[len(self._readers)])
        choices = {"back": _link_to(_BACK, Wizard._sensor)}
        faults = (probe.fault for probe in self._probes.values() if probe.fault)
        notices = [fault_notice(fault) for fault in faults]
        lines = status, *(text for each in notices[:1] for text in (each.text, each.advice))
        return Form(title, choices, lines=lines, key="wizard_zones", back="back")

    def _take_sweep(self, port: str, reader: ReaderSettings, sweep: Sweep) -> None:
        """Assign a pad to the next seat, once a card has lain still on it."""
        last, times = self._tags.get((port, sweep.zone), (frozenset(), 0))
        times = times + 1 if sweep.tags == last else 1
        self._tags[port, sweep.zone] = sweep.tags, times
        seat = len(self._readers)
        if not sweep.tags or times < STEADY_SWEEPS:
            return
        pad = sweep.zone if reader.protocol == "bridge" else 0
        if any((other.port, other.pad) == (port, pad) for other in self._readers):
            return
        self._readers.append(reader.model_copy(update={"zone": seat, "pad": pad}))
        if len(self._readers) < len(SEATS):
            self._go_to(Wizard._zones)
        elif any(reader.is_uhf for reader in self._readers):
            self._go_to(Wizard._region)
        else:
            self._menus.follow(self._finish_readers(None))

    def _region(self) -> Menu:
        choices: Choices = {
            region or "other": Choice(name, Invoke(Wizard._finish_readers, region))
            for region, name in _REGIONS.items()
        }
        lines = (Text("These readers must keep to the country's radio band"),)
        return Form(Text("Where is this table?"), choices, lines=lines, key="wizard_region")

    def _finish_readers(self, region: Region | None) -> Action | None:
        readers = (
            r.model_copy(update={"region": region}) if r.is_uhf else r for r in self._readers
        )
        sections = [reader.model_dump(exclude_defaults=True) for reader in readers]
        return self._finish({"reader": sections})

    def _wiring(self) -> dict[str, object]:
        """Return the `[buttons]` section for the buttons and lamps that were found."""
        if not self._buttons:
            return {"kind": "none"}
        keys = SEAT_KEYS if len(self._buttons) > 3 else ("panel",)
        pins = {key: self._buttons[3 * index : 3 * index + 3] for index, key in enumerate(keys)}
        lamps = [self._lamps.get(seat, "none") for seat in SEATS]
        return {"kind": "seats" if len(keys) > 1 else "panel", **pins, "lamps": lamps}

    def _finish(self, sensor: dict[str, object]) -> Action | None:
        """Save the settings with this sensor's section, and stop the station so that they apply."""
        changes = {
            "language": self._station.language.value,
            "buttons": self._wiring(),
            "reader": None,
            "camera": None,
        }
        try:
            update_settings(self._path, changes | sensor)
        except (OSError, ValueError) as error:
            self._failure = str(error)[:120]
            self._go_to(Wizard._failed)
            return None
        return self._station.stop(StopReason.SET_UP_DONE)

    def _failed(self) -> Menu:
        choices = {
            "back": _link_to(Text("Try again"), Wizard._sensor),
            "skip": Choice(_SKIP, _GIVE_UP),
        }
        title = Text("The settings could not be saved")
        lines = (Text("Cause: {detail}", detail=self._failure),)
        return Form(title, choices, lines=lines, key="wizard_failed")


def _link_to(label: Text, page: _Page) -> Choice[Action]:
    """Return a choice that goes to another page of the wizard."""
    return Choice(label, Invoke(Wizard._go_to, page))
