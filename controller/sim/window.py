"""The simulation in a window, in real time."""

import time
from contextlib import suppress

from controller.rules.seats import Seat
from controller.sim.bot_players import BotPlayers
from controller.sim.person import Person
from controller.sim.rig import Build, Rig
from controller.station.advisor import ProcessAdvisor
from controller.station.scores import Scores
from controller.station.station import Feature
from controller.table.commands import Choose
from controller.table.log import NewMatch
from display.inputs import Quit
from display.kiosk import Kiosk


class _ClosedError(Exception):
    pass


def seat_bots(rig: Rig, watch: bool) -> BotPlayers:
    bots = BotPlayers(rig, None if watch else Seat.SOUTH)
    features: list[Feature] = [Scores(rig.station), *rig.surface.features(rig.station)]
    rig.station.features += (
        [bots, *features] if watch else [bots, *features, Person(rig, bots, Seat.SOUTH)]
    )
    return bots


def play_in_window(kiosk: Kiosk, build: Build, setup: NewMatch, start: bool, watch: bool) -> Rig:
    rig = Rig(
        build,
        advisor=ProcessAdvisor(),
        game=setup.game,
        way=setup.way,
        house_rules={setup.game: setup.rules},
    )
    bots, started = seat_bots(rig, watch), time.monotonic()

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
        rig.station.send(Choose("start"))
    rig.on_tick = keep_time
    with suppress(_ClosedError, KeyboardInterrupt):
        while True:
            bots.act()
    rig.close()
    kiosk.close()
    return rig
