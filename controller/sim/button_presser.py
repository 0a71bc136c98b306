"""Working the table as a person does: by the three buttons, and by what the screen shows."""

from controller.rules.moves import Reading
from controller.rules.seats import Seat
from controller.sim.simulated_table import SimulatedTable
from controller.table.buttons import LOCKOUT_SECONDS
from controller.words.translation import say
from hardware.events import ButtonName


class ButtonPresser:
    def __init__(self, sim: SimulatedTable) -> None:
        self._sim = sim
        self._last: tuple[ButtonName, float] = ("hint", 0)

    @property
    def panel(self) -> str:
        panel = self._sim.scene.panel
        return panel.key if panel else ""

    def press(self, seat: Seat, name: ButtonName) -> None:
        sim = self._sim
        if name != "hint" and self._last[0] == name:
            sim.wait_for(lambda: sim.now - self._last[1] > LOCKOUT_SECONDS, 1)
        sim.push(seat, name)
        self._last = name, sim.now

    def choose(self, seat: Seat, *keys: str) -> bool:
        """Move to each option in turn and confirm it. False if one is not on the screen."""
        for key in keys:
            panel = self._sim.scene.panel
            offered = [choice.key for choice in panel.choices] if panel else []
            if not panel or key not in offered:
                return False
            for _ in range((offered.index(key) - panel.cursor) % len(offered)):
                self.press(seat, "hint")
            now = self._sim.scene.panel
            if not now or now.choices[now.cursor].key != key:
                return False
            self.press(seat, "play")
        return True

    def declare(self, seat: Seat, reading: Reading | None) -> None:
        """Press 提示 until the screen names the play as it was meant."""
        wanted = say(reading, self._sim.station.language)
        for _ in range(6):
            scene = self._sim.scene
            if reading is None or scene.panel or scene.places[seat].caption == wanted:
                return
            self.press(seat, "hint")
