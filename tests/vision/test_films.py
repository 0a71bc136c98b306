"""The watcher on whole simulated films. `benchmarks.films` has the same trials at full size."""

from dataclasses import replace

import pytest

from vision.render import tables
from vision.render.film import Conditions
from vision.training.trials import Score, judge

SMALL = Conditions((1280, 720), 28, tables.felt, fans_at=(1.6, 1.7), plain_deck=True)
HARD = [
    replace(SMALL, brightness=0.25, surface=tables.red),
    replace(SMALL, sway=3, surface=tables.patterned),
    replace(SMALL, fans_at=(0.9, 1), surface=tables.white),
]


@pytest.mark.parametrize("conditions", HARD, ids=["dim-red", "swaying-patterned", "fans-white"])
def test_most_plays_are_read_under_hard_conditions_and_few_other_cards_are(recogniser, conditions):
    score = Score()
    for seed in range(2):
        judge(recogniser, f"test {seed}", conditions, 16, False, score)
    assert score.plays >= 6
    assert score.read >= 0.85 * score.plays
    assert score.held_cards <= 2
    assert score.false_cards <= 5
