"""The watcher on whole simulated films. `benchmarks.films` has the same trials at full size."""

from dataclasses import replace

import pytest

from vision.render import tables
from vision.render.film import Conditions
from vision.training.film_scoring import FilmScore, score_film

SMALL = Conditions((1280, 720), 28, tables.felt, fans_at=(1.6, 1.7), plain_deck=True)
HARD = [
    replace(SMALL, brightness=0.25, surface=tables.red),
    replace(SMALL, sway=3, surface=tables.patterned),
    replace(SMALL, fans_at=(0.9, 1), surface=tables.white),
]


def test_a_short_film_is_read_and_no_held_card_is_reported(recogniser):
    score = FilmScore()
    score_film(recogniser, "test 2", HARD[2], 7, False, score)
    assert (score.read > 0, score.held_cards) == (True, 0)


@pytest.mark.slow
def test_most_plays_are_read_under_hard_conditions_and_few_other_cards_are(recogniser):
    score = FilmScore()
    for seed, conditions in enumerate(HARD * 2):
        score_film(recogniser, f"test {seed}", conditions, 16, False, score)
    assert score.plays >= 18
    assert score.read >= 0.8 * score.plays
    assert score.held_cards == 0
    assert score.false_cards <= 8


@pytest.mark.slow
def test_a_fan_is_kept_back_when_it_first_dips_into_view_with_its_hand_outside(recogniser):
    score, wide = (
        FilmScore(),
        replace(SMALL, size=(1920, 1080), index_height=36, fans_at=(1.5, 1.6)),
    )
    # In this film the first fan to show does so after 22 s, at the right edge.
    conditions = replace(wide, surface=tables.patterned)
    score_film(recogniser, "7101 patterned cloth 3", conditions, 25, False, score)
    assert score.held_cards == 0
