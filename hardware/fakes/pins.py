"""Fake buttons and lamps, on gpiozero's mock pins."""

from gpiozero.pins.mock import MockFactory

from hardware.events import BUTTON_NAMES, ButtonName
from hardware.gpio import Wiring


class FakePins:
    """Mock pins with this wiring. Give `factory` to the `Pins` driver."""

    def __init__(self, wiring: Wiring) -> None:
        self.wiring = wiring
        self.factory = MockFactory()
        # All mock factories share one set of pins.
        self.factory.reset()

    def push(self, seat: int, name: ButtonName, down: bool) -> None:
        """Press or release a button."""
        pin = self.factory.pin(self.wiring.buttons[seat][BUTTON_NAMES.index(name)])
        if down:
            pin.drive_low()
        else:
            pin.drive_high()
        # Mock pins remember every change, which a long simulation cannot afford.
        for each in self.factory.pins.values():
            del each.states[:-1]

    @property
    def lit(self) -> frozenset[int]:
        """The seats whose lamps are on."""
        return frozenset(s for s, pin in self.wiring.lamps.items() if self.factory.pin(pin).state)
