"""The simulation in a window, in real time."""

import time
from contextlib import suppress

from controller.rules.seats import Seat
from controller.sim.company import Company
from controller.sim.person import Person
from controller.sim.rig import Build, Rig
from controller.station.advisor import ProcessAdvisor
from controller.station.scores import Scores
from controller.station.station import Feature
from controller.table.log import NewMatch
from display.inputs import Quit
from display.kiosk import Kiosk


class _ClosedError(Exception):
    pass


def seat_company(rig: Rig, watch: bool) -> Company:
    company = Company(rig, None if watch else Seat.SOUTH)
    features: list[Feature] = [Scores(rig.station), *rig.surface.features(rig.station)]
    rig.station.features += features if watch else [*features, Person(rig, company, Seat.SOUTH)]
    return company


def play_in_window(kiosk: Kiosk, build: Build, setup: NewMatch, start: bool, watch: bool) -> Rig:
    rig = Rig(
        build,
        advisor=ProcessAdvisor(),
        game=setup.game,
        way=setup.way,
        house_rules={setup.game: setup.rules},
    )
    company, started = seat_company(rig, watch), time.monotonic()

    def keep_time() -> None:
        nonlocal started
        kiosk.show(rig.scene)
        ahead = started + rig.now - time.monotonic()
        # A slow machine plays slowly, and does not rush afterwards.
        started -= min(ahead, 0)
        time.sleep(max(ahead, 0))
        for given in kiosk.poll():
            if isinstance(given, Quit):
                raise _ClosedError
            rig.station.give(given, rig.now)

    if start:
        rig.station.table.choose("start")
    rig.on_tick = keep_time
    with suppress(_ClosedError, KeyboardInterrupt):
        while True:
            company.act()
    rig.close()
    kiosk.close()
    return rig
