"""A station that is put together from a data folder, as `cardtable run` does it."""

import time

from controller.station.assembly import Installation, assemble
from controller.station.main_loop import _read_files
from controller.storage.history import History
from display.inputs import Choose, PushButton
from hardware.fakes.pins import FakePins
from hardware.gpio import SEAT_WIRING
from harness.menus import route


class AssembledStation:
    """A real station with its real drivers, on fake GPIO pins and under a simulated clock.

    `terminals` are the pseudo-terminals of fake readers, which are served while time passes.
    """

    def __init__(self, data, terminals=(), appliance=False):
        self.pins, self.terminals, self.now = FakePins(SEAT_WIRING), terminals, 0.0
        self.site = Installation(
            data, data / "settings.toml", appliance, lambda chip: self.pins.factory
        )
        self.history, self.station = History(data), None
        self.start(None)

    def start(self, after):
        """Close the station if there is one, and assemble it again from its files."""
        if self.station:
            self.station.close()
        settings, decks, _ = _read_files(self.site, not self.site.appliance)
        self.station = assemble(self.site, settings, decks, self.history, after)
        self.wait(0.1)

    @property
    def panel(self):
        return self.station.scene().panel

    def wait(self, seconds, happened=lambda: False):
        """Step for so many simulated seconds, or until `happened()`. Say whether it happened."""
        for _ in range(round(seconds * 50)):
            self.now += 0.02
            self.station.step(self.now)
            for terminal in self.terminals:
                terminal.pump(self.now)
            time.sleep(0.0003 * bool(self.terminals))
            if happened():
                return True
        return False

    def push(self, seat, name):
        """Press and release a seat's button, on its pin."""
        for down in (True, False):
            self.pins.push(seat, name, down)
            self.wait(0.2)

    def tap(self, *given):
        """Give inputs from the screen. A string chooses the choice with that key."""
        for each in given:
            self.station.handle_input(Choose(each) if isinstance(each, str) else each, self.now)
            self.wait(0.04)

    def menu(self, key, *inputs):
        """Open the menu, choose an entry wherever it is, and go on as `tap` does."""
        self.tap(PushButton("hint", held=True))
        self.tap(*route(self.station.menus.form, key), *inputs)
