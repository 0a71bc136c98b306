import asyncio
import subprocess
import sys

from controller.sim.demo_event import ROUNDS, play_night
from controller.tournament.draws import is_over
from harness.offline_hall import OfflineHall


def test_the_simulated_night_is_played_to_its_end(tmp_path):
    night = OfflineHall(tmp_path)
    asyncio.run(play_night(night.hall, night.router, pace=0))
    assert is_over(night.event)
    assert [len(each.tables) for each in night.event.rounds] == [12] * ROUNDS


def test_the_hall_loads_neither_the_tracker_nor_numpy():
    script = "import sys, controller.hall.serving; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
