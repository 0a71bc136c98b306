"""The whole bridge: it sweeps the pads, reports the buttons and sets the lamps."""

import time

import wiring
from machine import SPI, Pin
from pads import Pads
from pn5180 import PN5180
from usb_lines import UsbLines

BUTTON_NAMES = "play", "pass", "hint"
SHARED_PANEL = 4
DEBOUNCE_MS = 30
# The table repeats its lamps every two seconds. After so long without them, it is switched off.
LAMPS_LAST_MS = 6000


class Button:
    """One button, and the state that the table was last told."""

    def __init__(self, seat: int, name: str, pin: int) -> None:
        self._seat, self._name, self._pin = seat, name, Pin(pin, Pin.IN, Pin.PULL_UP)
        self._down, self._moved_at = False, time.ticks_ms()

    @property
    def is_down(self) -> bool:
        return not self._pin.value()

    def report(self, usb: UsbLines) -> None:
        """Tell the table if the button has moved. Its bounces after that are ignored."""
        # The clock wraps round, so that a move of days ago may seem to lie in the future.
        is_settled = not 0 <= time.ticks_diff(time.ticks_ms(), self._moved_at) < DEBOUNCE_MS
        down = self.is_down
        if down != self._down and is_settled and usb.send("BTN", self._seat, self._name, int(down)):
            self._down, self._moved_at = down, time.ticks_ms()


class Bridge:
    """A Pico with one to four pads. Call `step` until it is `stopped`."""

    def __init__(self, pads: int) -> None:
        self._usb = UsbLines()
        self._lamps = [Pin(pin, Pin.OUT, value=0) for pin in wiring.LAMPS[:pads]]
        self._lamps_at = time.ticks_ms()
        seats = range(pads) if pads <= len(wiring.BUTTONS) else [SHARED_PANEL]
        self._buttons = [
            Button(seat, name, wiring.BUTTONS[row][column])
            for row, seat in enumerate(seats)
            for column, name in enumerate(BUTTON_NAMES)
        ]
        self._pads = Pads(_chips(pads), self._usb)
        self.stopped = False

    def all_buttons_held(self) -> bool:
        """Return whether the first three buttons are all down."""
        return all(button.is_down for button in self._buttons[:3])

    def step(self) -> None:
        """Do a little of a sweep, and then look at the buttons and at what the table has sent."""
        self._pads.step()
        for button in self._buttons:
            button.report(self._usb)
        if fields := self._usb.receive():
            self._obey(fields)
        if self.stopped or time.ticks_diff(time.ticks_ms(), self._lamps_at) > LAMPS_LAST_MS:
            self._lamps_at = time.ticks_ms()
            for lamp in self._lamps:
                lamp.value(0)

    def _obey(self, fields: list[bytes]) -> None:
        if fields == [b"STOP"]:
            self._pads.reset()
            self.stopped = True
        for number, lamp in enumerate(self._lamps):
            if fields[:-1] == [b"LAMP", str(number).encode()]:
                self._lamps_at = time.ticks_ms()
                lamp.value(fields[-1] == b"1")


def _chips(count: int) -> list[PN5180]:
    sck, mosi, miso = Pin(wiring.SCK), Pin(wiring.MOSI), Pin(wiring.MISO)
    spi = SPI(0, wiring.SPI_HZ, polarity=0, phase=0, sck=sck, mosi=mosi, miso=miso)
    rst = Pin(wiring.RST, Pin.OUT, value=1)
    # BUSY is pulled down, since it floats while its chip is in reset or unplugged.
    return [
        PN5180(
            spi,
            Pin(wiring.NSS[pad], Pin.OUT, value=1),
            Pin(wiring.BUSY[pad], Pin.IN, Pin.PULL_DOWN),
            rst,
        )
        for pad in range(count)
    ]
