import asyncio

from controller.sim.night import ROUNDS, play_night
from controller.tournament.draws import is_over
from tests.events import Night


def test_the_simulated_night_is_played_to_its_end(tmp_path):
    night = Night(tmp_path)
    asyncio.run(play_night(night.hall, night.router, pace=0))
    assert is_over(night.event)
    assert [len(each.tables) for each in night.event.rounds] == [12] * ROUNDS
