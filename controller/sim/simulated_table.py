"""The real program on simulated hardware, under a virtual clock."""

import math
import sqlite3
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random
from typing import Any

from controller.rules.seats import SEATS, Seat
from controller.sim.mishaps import Mishaps
from controller.sim.options import Sensor
from controller.sim.pads import FakePads
from controller.sim.room import Room
from controller.sim.surface import Surface
from controller.station.hints.advisor import Advisor, InlineAdvisor
from controller.station.station import Station
from controller.storage import database
from controller.storage.log_store import SqliteLogStore
from controller.storage.roster import roster
from controller.table.config import TableConfig
from controller.words.translation import Language
from display.scene import Scene
from hardware.events import PANEL, ButtonName
from hardware.fakes.pins import FakePins
from hardware.gpio import PANEL_WIRING, SEAT_WIRING, Pins

TICK = 0.025
BOOT_SECONDS = 2.0


@dataclass(frozen=True, slots=True)
class SimulationOptions:
    sensor: Sensor = Sensor.RFID
    mishaps: Mishaps = Mishaps.NONE
    seed: int = 0
    language: Language = Language.ENGLISH
    panel: bool = False
    # The control: the sensors are not connected, so a fair measure must find the table wanting.
    blind: bool = False


def _surface_class(sensor: Sensor) -> type[Surface]:
    if sensor is Sensor.RFID:
        return FakePads
    from controller.sim.rendered_table import RenderedTable

    return RenderedTable


class SimulatedTable(Room):
    """Its database is in memory unless one is given, so it never mixes with a real table's."""

    def __init__(
        self,
        options: SimulationOptions,
        connection: sqlite3.Connection | None = None,
        advisor: Advisor | None = None,
        equip: Callable[[Station], None] = lambda station: None,
        **config: Any,
    ) -> None:
        rng = Random(f"surface {options.seed}")
        super().__init__(_surface_class(options.sensor)(rng, lambda: self.now))
        self.options, self._equip = options, equip
        self.begin(options.mishaps.evening(rng))
        self.connection = connection or database.in_memory()
        self.pins = FakePins(PANEL_WIRING if options.panel else SEAT_WIRING)
        seat_rng = Random(f"lots {options.seed}")
        usual = TableConfig(
            lambda: seat_rng.choice(SEATS),
            camera=self.surface.camera,
            dealing_pad=self.surface.deals_in_turn,
            roster=lambda: roster(self.connection),
        )
        self._config, self._advisor = replace(usual, **config), advisor or InlineAdvisor()
        # Runs after every tick: a window draws here, and keeps the clock to real time.
        self.on_tick: Callable[[], None] = lambda: None
        self._off_until, self._switched_on_at = 0.0, time.time()
        self.station = self._boot()

    @property
    def scene(self) -> Scene:
        return self.station.scene()

    def wait(self, seconds: float) -> None:
        for _ in range(math.ceil(seconds / TICK - 1e-6)):
            self.now += TICK
            self._carry_out_plans()
            if self.now >= self._off_until:
                self.station.step(self.now)
            self.on_tick()

    def wait_for(self, happened: Callable[[], object], seconds: float) -> bool:
        deadline = self.now + seconds
        while not happened():
            if self.now >= deadline:
                return False
            self.wait(2 * TICK)
        return True

    def push(self, seat: Seat, name: ButtonName, seconds: float = 2 * TICK) -> None:
        place = PANEL if self.options.panel else seat
        self.pins.push(place, name, down=True)
        self.wait(seconds)
        self.pins.push(place, name, down=False)
        self.wait(TICK)

    def restart(self) -> None:
        """Lose all but the database. The play goes on while the screen is dark."""
        self.station.close()
        self._off_until = self.now + BOOT_SECONDS
        self.station = self._boot()

    def close(self) -> None:
        self.station.close()

    def _boot(self) -> Station:
        store = SqliteLogStore(
            self.connection, lambda: self._switched_on_at + self.now, lambda: self.now
        )
        station = Station(store, self._config, self.options.language, self._advisor)
        pins = Pins(self.pins.wiring, self.pins.factory)
        if not self.options.blind:
            self.surface.connect(station)
        station.sources.append(pins)
        station.indicators.append(pins)
        self._equip(station)
        return station
