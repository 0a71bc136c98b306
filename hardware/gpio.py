"""Buttons, turn lamps and the buzzer on the Pi's pins."""

from collections import deque
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

from gpiozero import DigitalInputDevice, DigitalOutputDevice, Factory

from hardware.events import BUTTON_NAMES, PANEL, ButtonEdge, ButtonName, DriverEvent

# lgpio waits this long for a steady level, so a longer time would swallow quick taps.
BOUNCE_SECONDS = 0.02


class PinError(Exception):
    """The pins cannot be used. The message says why."""


@dataclass(frozen=True, slots=True)
class Wiring:
    """BCM pin numbers. Each seat's buttons are 出牌, 不出, 提示, wired to ground."""

    buttons: Mapping[int, tuple[int, ...]]
    lamps: Mapping[int, int] = field(default_factory=dict)
    buzzer: int | None = None


_LAMPS = {0: 12, 1: 13, 2: 19, 3: 21}
SEAT_WIRING = Wiring({0: (17, 27, 22), 1: (23, 24, 25), 2: (5, 6, 4), 3: (16, 26, 20)}, _LAMPS, 18)
PANEL_WIRING = Wiring({PANEL: (17, 27, 22)}, _LAMPS, 18)


def header_pins(chip: int | None = None) -> Factory:
    """Return gpiozero's factory for the real pins. Raises PinError.

    It uses lgpio, the only library that drives a Pi 5.
    """
    try:
        factory = import_module("gpiozero.pins.lgpio").LGPIOFactory
        return factory(chip=_header_chip() if chip is None else chip)
    # lgpio raises its own bare Exception, and its empty stand-in package an AttributeError.
    except Exception as error:
        raise PinError(f"{error}; on a Pi, install python3-lgpio with apt") from error


def _header_chip() -> int:
    """Return the number of the header's GPIO chip, found by label since kernels renumber it."""
    lgpio = import_module("lgpio")
    for path in sorted(Path("/dev").glob("gpiochip*")):
        number = int(path.name.removeprefix("gpiochip"))
        with suppress(lgpio.error):
            handle = lgpio.gpiochip_open(number)
            label = lgpio.gpio_get_chip_info(handle)[3]
            lgpio.gpiochip_close(handle)
            if label.startswith(("pinctrl-rp1", "pinctrl-bcm2")):
                return number
    raise OSError("no GPIO header was found, or this user is not in the gpio group")


class Pins:
    """The `Driver` and `Indicators` for the GPIO pins.

    Making one raises PinError if a pin is taken.
    """

    def __init__(self, wiring: Wiring, factory: Factory) -> None:
        self._edges: deque[tuple[int, ButtonName, bool]] = deque()
        self._silence_at: float | None = None
        self._lit: frozenset[int] = frozenset()
        # A button that nothing refers to goes dead.
        self._buttons: dict[int, DigitalInputDevice] = {}
        self._open = ExitStack()
        try:
            for seat, pins in wiring.buttons.items():
                for name, pin in zip(BUTTON_NAMES, pins, strict=True):
                    self._watch(seat, name, pin, factory)
            self._lamps = {seat: self._output(pin, factory) for seat, pin in wiring.lamps.items()}
            self._buzzer = None if wiring.buzzer is None else self._output(wiring.buzzer, factory)
        except Exception as error:
            self.close()
            raise PinError(str(error)) from error

    def step(self, now: float) -> list[DriverEvent]:
        if self._buzzer is not None and self._silence_at is not None and now >= self._silence_at:
            self._silence_at = None
            self._buzzer.off()
        events: list[DriverEvent] = []
        while self._edges:
            events.append(ButtonEdge(*self._edges.popleft(), now))
        return events

    def light(self, seats: frozenset[int]) -> None:
        if seats != self._lit:
            self._lit = seats
            for seat, lamp in self._lamps.items():
                lamp.value = seat in seats

    def beep(self, seconds: float, now: float) -> None:
        if self._buzzer is not None:
            self._buzzer.on()
            self._silence_at = now + seconds

    def held_down(self) -> list[int]:
        """Return the pins whose buttons are down now."""
        return [pin for pin, button in self._buttons.items() if button.is_active]

    def close(self) -> None:
        self._open.close()

    def _output(self, pin: int, factory: Factory) -> DigitalOutputDevice:
        return self._open.enter_context(DigitalOutputDevice(pin, pin_factory=factory))

    def _watch(self, seat: int, name: ButtonName, pin: int, factory: Factory) -> None:
        # All callbacks share one thread, which a single exception kills. So they only enqueue.
        def enqueue(down: bool) -> Callable[[], None]:
            return lambda: self._edges.append((seat, name, down))

        button = self._buttons[pin] = self._open.enter_context(
            DigitalInputDevice(pin, pull_up=True, bounce_time=BOUNCE_SECONDS, pin_factory=factory)
        )
        button.when_activated, button.when_deactivated = enqueue(True), enqueue(False)
