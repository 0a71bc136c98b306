"""Times the whole program on a rendered camera: python -m benchmarks.camera

It measures the delay from a hand leaving to the play being shown, and a still table's CPU load.
"""

import os
import resource
import time
from itertools import cycle
from statistics import median

from controller.rules.moves import Play
from controller.rules.seats import Seat
from controller.station.devices.camera import BackgroundScanner, CameraScanner
from controller.station.devices.screen import KioskScreen
from controller.station.hints.advisor import InlineAdvisor
from controller.station.main_loop import PASS_SECONDS, run_once
from controller.station.settings import ScreenSettings
from controller.station.station import Station
from controller.storage import database
from controller.storage.log_store import SqliteLogStore
from controller.table.config import TableConfig
from controller.words.translation import Language
from vision.detect.recogniser import Recogniser
from vision.pixels import Frame
from vision.render.fakes import FakeOverheadCamera


class Film:
    """Frames with fresh noise, rendered beforehand so that rendering is not measured."""

    fault = None

    def __init__(self, camera):
        self._camera = camera
        self.frames = self.shoot()

    def shoot(self):
        return cycle([self._camera.newest(0).picture.copy() for _ in range(3)])

    def newest(self, now):
        return Frame(next(self.frames), now)

    def close(self):
        pass


def main():
    camera = FakeOverheadCamera(1, flicker=True)
    film, screen = Film(camera), KioskScreen(ScreenSettings(window=(1920, 1080)))
    config = TableConfig(lambda: Seat.SOUTH, camera=True)
    station = Station(
        SqliteLogStore(database.in_memory()), config, Language.CHINESE, InlineAdvisor()
    )
    station.sources.append(BackgroundScanner(CameraScanner(film, Recogniser(), camera.calibration)))
    station.menus.choose("start")

    def run(seconds, done=lambda: False):
        started = time.monotonic()
        while time.monotonic() - started < seconds and not done():
            run_once(station, screen, time.monotonic())
            time.sleep(PASS_SECONDS)
        return time.monotonic() - started

    def plays():
        return [action for action in station.table.deal.actions if isinstance(action, Play)]

    delays = []
    run(1)
    for number, rank in enumerate("3456789TJQKA"):
        seat = number % 4
        camera.lift(seat)
        film.frames = film.shoot()
        run(1)
        camera.lay(seat, {suit: suit + rank for suit in "SCD"})
        camera.reach(seat)
        film.frames = film.shoot()
        camera.withdraw(seat)
        clear = film.shoot()
        run(0.5)
        film.frames = clear
        delays.append(run(3, lambda due=number + 1: len(plays()) == due))
        run(1)
    print(f"hand gone to the play shown: median {median(delays):.2f} s, worst {max(delays):.2f} s")
    run(1)
    used = time.process_time()
    seconds = run(15)
    print(f"a still table: {(time.process_time() - used) / seconds:.1%} of a core")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    print(f"peak memory, renderer included: {peak:.0f} MB")
    station.close()


if __name__ == "__main__":
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    main()
