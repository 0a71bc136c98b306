"""The watcher on whole simulated films. `benchmarks.films` has the same trials at full size."""

from dataclasses import replace

from vision.render import tables
from vision.render.film import Conditions
from vision.training.trials import Score, judge

SMALL = Conditions((1280, 720), 28, tables.felt, fans_at=(1.6, 1.7), plain_deck=True)
HARD = [
    replace(SMALL, brightness=0.25, surface=tables.red),
    replace(SMALL, sway=3, surface=tables.patterned),
    replace(SMALL, fans_at=(0.9, 1), surface=tables.white),
]


def test_most_plays_are_read_under_hard_conditions_and_few_other_cards_are(recogniser):
    score = Score()
    for seed, conditions in enumerate(HARD * 2):
        judge(recogniser, f"test {seed}", conditions, 16, False, score)
    assert score.plays >= 18
    assert score.read >= 0.8 * score.plays
    assert score.held_cards == 0
    assert score.false_cards <= 8
