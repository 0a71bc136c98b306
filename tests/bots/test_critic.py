"""The critics, which value a sampled deal where a search stops playing it."""

from random import Random

import numpy as np
import pytest

from controller.bots import coach
from controller.bots.guandan import playout as guandan
from controller.bots.guandan.critic_features import CriticFeatures
from controller.bots.opponents import Strength
from controller.bots.sampling import sampled_deals
from controller.bots.shengji import playout as shengji
from controller.bots.training.guandan import GuandanSelfPlay
from controller.bots.view import TO_THE_END, Playout
from controller.rules.cards import Rank
from controller.rules.games import Game
from harness.bot_deals import bot_of, finished_deal


# The seeds give bankers of both teams.
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("game", "engine"), [(Game.GUANDAN, guandan), (Game.SHENGJI, shengji)])
def test_a_critic_foresees_which_sampled_deals_go_well_for_either_side(game, engine, seed):
    rng = Random(seed)
    deal = finished_deal(game, bot_of(Strength.EXPERT, rng), rng)
    playouts = []
    for moment in (len(deal.actions) // 2, len(deal.actions) // 2 + 1):
        view = coach.view_at(deal, moment)
        samples = sampled_deals(view, 30, np.random.default_rng(seed))
        playouts.append(Playout(view, deal.actions[moment], samples))
    foreseen, reached = (np.ravel(engine.rewards(playouts, depth)) for depth in (4, TO_THE_END))
    assert (foreseen != reached).any()
    assert np.corrcoef(foreseen, reached)[0, 1] > 0.4


def test_guandan_hands_that_were_described_earlier_are_described_as_they_are_now():
    batch = GuandanSelfPlay(Rank.SEVEN, 5, np.random.default_rng(0))
    features = CriticFeatures(batch)
    for _ in range(12):
        deals, legal = guandan.play_forced(batch)
        kept, fresh = features.of(deals), CriticFeatures(batch).of(deals)
        np.testing.assert_allclose(kept.parts, fresh.parts, atol=1e-5)
        batch.play(deals, legal.argmax(axis=1))
