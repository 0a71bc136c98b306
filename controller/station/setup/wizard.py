"""The guided set-up: press each button, see each lamp, lay a card on each pad."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from controller.rules.seats import SEATS, Seat
from controller.station.settings import SEAT_KEYS, Reader, update_settings
from controller.station.setup.probe import Probe, serial_ports
from controller.station.setup.tool import LiveFeature
from controller.station.station import Ending, Station
from controller.table.buttons import Button, Buttons, Press
from controller.table.commands import Show
from controller.table.dialogue.dialog import Dialog, Next, Option, Swap
from controller.words.names import BUTTONS, COMPASS
from controller.words.speech import Language
from controller.words.text import Joined, Text
from hardware.events import BUTTON_NAMES, Edge, Sweep
from hardware.gpio import SEAT_WIRING, PinError, Pins
from hardware.uhf_frames import Region

RESCAN_SECONDS = 2
STEADY_SWEEPS = 3
_SKIP = Text("Skip")
_REGIONS: dict[Region, Text] = {
    "china": Text("Mainland China"),
    "us": Text("North America"),
    "europe": Text("Europe"),
    "korea": Text("South Korea"),
}


def cameras() -> list[str]:
    return [*map(str, sorted(Path("/dev/v4l/by-id").glob("*-index0"))), "ribbon"]


def finds_devices(pin_factory: Callable[[int | None], Any]) -> bool:
    """Whether there are pins or ports to set up. A laptop's own camera does not count."""
    with suppress(PinError):
        Pins(SEAT_WIRING, pin_factory(None)).close()
        return True
    return bool(serial_ports())


class Wizard(LiveFeature):
    def __init__(
        self,
        station: Station,
        path: Path,
        pin_factory: Callable[[int | None], Any],
    ) -> None:
        super().__init__(station)
        self._path = path
        self._pins: Pins | None = None
        with suppress(PinError):
            self._pins = Pins(SEAT_WIRING, pin_factory(None))
        self._probes: dict[str, Probe] = {}
        self._rescan_at = float("-inf")
        self._gestures = Buttons()
        # Button pins as they were pressed: south's 出牌, 不出, 提示, then east's, and so on.
        self._buttons: list[int] = []
        self._lamps: dict[Seat, int] = {}
        self._lamp = 0
        self._readers: list[Reader] = []
        self._tags: dict[tuple[str, int], tuple[frozenset[str], int]] = {}
        self._page: Callable[[], Dialog] = self._language

    def step(self, now: float) -> None:
        if not self._table.can_go_back and not self._station.ending:
            self._station.send(Show(self._page()))
        if now >= self._rescan_at:
            self._rescan_at = now + RESCAN_SECONDS
            self._probes |= {
                port: Probe(port) for port in serial_ports() if port not in self._probes
            }
            self.refresh(self._page())
        for event in self._pins.step(now) if self._pins else ():
            assert isinstance(event, Edge)
            self._take_pin(
                SEAT_WIRING.buttons[event.seat][BUTTON_NAMES.index(event.name)], event.down, now
            )
        for port, probe in self._probes.items():
            for event in probe.step(now):
                if isinstance(event, Edge):
                    self._steer(Button(event.name), event.down, now)
                elif isinstance(event, Sweep) and probe.found and self._page == self._zones:
                    self._take_sweep(port, probe.found, event)
        if self._pins:
            self._pins.light(frozenset({self._lamp} if self._page == self._lamp_page else ()))

    def close(self) -> None:
        for probe in self._probes.values():
            probe.close()
        if self._pins:
            self._pins.close()

    def _go(self, page: Callable[[], Dialog]) -> Swap:
        self._page = page
        return Swap(page())

    def _to(self, key: str, label: object, page: Callable[[], Dialog]) -> Option:
        return Option(key, label, lambda: self._go(page))

    def _steer(self, button: Button, down: bool, now: float) -> None:
        if isinstance(press := self._gestures.edge(None, button, down, now), Press):
            self._station.send(Press(None, press.button, now))

    def _take_pin(self, pin: int, down: bool, now: float) -> None:
        learning = self._page == self._button_page or not self._buttons
        if pin in self._buttons:
            seat, button = divmod(self._buttons.index(pin), 3)
            if self._page == self._lamp_page and button == 0 and len(self._buttons) > 3:
                if down:
                    self._station.send(Show(self._lamp_is(SEATS[seat])))
            elif len(self._buttons) >= 3:
                self._steer(Button(BUTTON_NAMES[button]), down, now)
        elif learning and down:
            # The very first press of any button begins the lesson, as nothing else can yet.
            self._buttons += [pin] if self._page == self._button_page else []
            done = len(self._buttons) == 3 * len(SEATS)
            after_south = self._kind if len(self._buttons) == 3 else self._button_page
            self._station.send(Show(self._go(self._lamp_page if done else after_south)))

    def _language(self) -> Dialog:
        def option(language: Language, name: str) -> Option:
            def choose() -> Next:
                self._station.language = language
                return self._go(
                    self._button_page if self._pins and not self._buttons else self._sensor
                )

            return Option(language.value, name, choose)

        lines = (
            ("按任意按键开始 · Press any button to begin",)
            if self._pins and not self._buttons
            else ()
        )
        options = (option(Language.CHINESE, "中文"), option(Language.ENGLISH, "English"))
        return Dialog("wizard_language", "欢迎 · Welcome", options, lines)

    def _button_page(self) -> Dialog:
        seat, button = divmod(len(self._buttons), 3)
        title = Text(
            "Press {seat}'s {button} button",
            seat=COMPASS[seat],
            button=BUTTONS[BUTTON_NAMES[button]],
        )

        def no_more() -> Next:
            del self._buttons[3 if seat else 0 :]
            return self._go(self._lamp_page if self._buttons else self._sensor)

        label = Text("There is only one panel") if seat else Text("No buttons on the pins")
        lines = () if seat else (Text("South is the seat that faces this screen"),)
        return Dialog("wizard_buttons", title, (Option("none", label, no_more),), lines)

    def _kind(self) -> Dialog:
        def afresh() -> Next:
            self._buttons.clear()
            return self._go(self._button_page)

        def switch() -> Next:
            chinese = self._station.language is Language.CHINESE
            self._station.language = Language.ENGLISH if chinese else Language.CHINESE
            return self._go(self._kind)

        options = (
            self._to("seats", Text("Each seat has three"), self._button_page),
            self._to("panel", Text("There is only one panel"), self._lamp_page),
            Option("again", Text("Start again"), afresh),
            Option("language", "中文 / English", switch),
        )
        lines = (Text("Hint moves on, and Play confirms"),)
        return Dialog("wizard_kind", Text("How many buttons are there?"), options, lines)

    def _lamp_page(self) -> Dialog:
        def option(seat: Seat) -> Option:
            return Option(str(seat.value), seat, lambda: self._lamp_is(seat))

        none = Option("none", Text("None is lit"), lambda: self._lamp_is(None))
        title = Text("Lamp {number} of 4: whose is lit?", number=self._lamp + 1)
        lines = (
            (Text("That seat presses its Play. Pass if none is lit"),)
            if len(self._buttons) > 3
            else ()
        )
        return Dialog(
            "wizard_lamp",
            title,
            (*(option(s) for s in SEATS if s not in self._lamps), none),
            lines,
            back=none,
        )

    def _lamp_is(self, seat: Seat | None) -> Next:
        if seat is not None:
            self._lamps[seat] = SEAT_WIRING.lamps[self._lamp]
        self._lamp += 1
        return self._go(self._lamp_page if self._lamp < len(SEATS) else self._sensor)

    def _sensor(self) -> Dialog:
        self._readers = []
        options = [
            self._to("camera", Text("A camera"), self._camera),
            self._to("rfid", Text("RFID pads"), self._zones),
            Option("none", Text("Nothing: score only"), lambda: self._finish({})),
        ]
        if self._path.exists():
            options.append(
                Option("cancel", Text("Keep the old settings"), lambda: self._end(Ending.RELOAD))
            )
        return Dialog("wizard_sensor", Text("What reads the cards?"), tuple(options))

    def _camera(self) -> Dialog:
        def option(source: str) -> Option:
            name = Text("Ribbon camera") if source == "ribbon" else Path(source).name[:40]
            return Option(source, name, lambda: self._finish({"camera": {"source": source}}))

        back = self._to("back", Text("Back"), self._sensor)
        return Dialog(
            "wizard_camera",
            Text("Which camera is over the table?"),
            (*map(option, cameras()), back),
            back=back,
        )

    def _zones(self) -> Dialog:
        found = [probe.found.protocol for probe in self._probes.values() if probe.found]
        status = (
            Text("Readers found: {readers}", readers=Joined(tuple(found)))
            if found
            else Text("Looking for readers…")
        )
        title = Text("Lay one tagged card on {seat}'s pad", seat=COMPASS[len(self._readers)])
        back = self._to("back", Text("Back"), self._sensor)
        return Dialog("wizard_zones", title, (back,), (status,), back=back)

    def _take_sweep(self, port: str, reader: Reader, sweep: Sweep) -> None:
        last, times = self._tags.get((port, sweep.zone), (frozenset(), 0))
        times = times + 1 if sweep.tags == last else 1
        self._tags[port, sweep.zone] = sweep.tags, times
        seat = len(self._readers)
        if not sweep.tags or times < STEADY_SWEEPS:
            return
        # A bridge numbers its own zones, so there the card only proves the wiring.
        if reader.protocol == "bridge" and sweep.zone == seat:
            self._readers.append(reader)
        elif reader.protocol != "bridge" and all(other.port != port for other in self._readers):
            self._readers.append(reader.model_copy(update={"zone": seat}))
        else:
            return
        if len(self._readers) < len(SEATS):
            self._station.send(Show(self._go(self._zones)))
        elif any(reader.is_uhf for reader in self._readers):
            self._station.send(Show(self._go(self._region)))
        else:
            self._station.send(Show(self._finish_readers(None)))

    def _region(self) -> Dialog:
        def option(region: Region) -> Option:
            return Option(region, _REGIONS[region], lambda: self._finish_readers(region))

        other = Option("other", Text("Elsewhere"), lambda: self._finish_readers(None))
        lines = (Text("These readers must keep to the country's radio band"),)
        title = Text("Where is this table?")
        return Dialog("wizard_region", title, (*map(option, _REGIONS), other), lines)

    def _finish_readers(self, region: Region | None) -> Next:
        readers = (
            r.model_copy(update={"region": region}) if r.is_uhf else r for r in self._readers
        )
        sections = [reader.model_dump(exclude_defaults=True) for reader in dict.fromkeys(readers)]
        return self._finish({"reader": sections})

    def _wiring(self) -> dict[str, object]:
        if not self._buttons:
            return {"kind": "none"}
        keys = SEAT_KEYS if len(self._buttons) > 3 else ("panel",)
        pins = {key: self._buttons[3 * index : 3 * index + 3] for index, key in enumerate(keys)}
        lamps = [self._lamps.get(seat, "none") for seat in SEATS]
        return {"kind": "seats" if len(keys) > 1 else "panel", **pins, "lamps": lamps}

    def _finish(self, sensor: dict[str, object]) -> Next:
        changes = {
            "language": self._station.language.value,
            "buttons": self._wiring(),
            "reader": None,
            "camera": None,
        }
        try:
            update_settings(self._path, changes | sensor)
        except (OSError, ValueError) as error:
            self._page = self._sensor
            lines = (Text("Cause: {detail}", detail=str(error)[:120]),)
            options = (
                self._to("back", Text("Try again"), self._sensor),
                Option("skip", _SKIP, lambda: self._end(Ending.RELOAD)),
            )
            return Swap(
                Dialog("wizard_failed", Text("The settings could not be saved"), options, lines)
            )
        return self._end(Ending.SET_UP_DONE)

    def _end(self, ending: Ending) -> Next:
        self._station.ending = ending
        return None
