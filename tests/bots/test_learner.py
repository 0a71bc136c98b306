"""The learner learns, resumes and exports. These tests skip without the `train` extra.

They import torch inside a fixture, so that a run which leaves them out does not wait for it.
"""

from dataclasses import replace
from importlib import import_module

import numpy as np
import pytest

from controller.bots.critic import CriticInput
from controller.bots.network import Choices, trained

pytestmark = pytest.mark.slow
NETWORKS = ["guandan", "guandan-ace", "shengji"]


@pytest.fixture
def learning():
    pytest.importorskip("pytorch_optimizer")
    return import_module("controller.bots.training.learner")


@pytest.fixture
def training(learning):
    return import_module("controller.bots.training.__main__")


@pytest.mark.parametrize("name", NETWORKS)
def test_torch_and_numpy_give_the_same_scores_before_and_after_a_step(learning, name):
    rng, shipped = np.random.default_rng(0), trained(name)
    context, options = (
        rng.random((rows, len(shipped.weights[part])), np.float32)
        for rows, part in ((3, "context"), (7, "options"))
    )
    choices, network = (
        Choices(context, options, np.array([2, 1, 4])),
        learning.TrainableNetwork(shipped),
    )
    before = network(choices)
    # The optimiser's first step only takes the gradients' measure.
    for _ in range(2):
        network.descend(network(choices).sum(), rate=0.001)
    after = network(choices)
    assert after.sum() < before.sum()
    np.testing.assert_allclose(before.detach(), shipped.scores(choices), atol=1e-4)
    np.testing.assert_allclose(after.detach(), network.exported().scores(choices), atol=1e-4)


def test_both_sides_learn_to_take_the_option_that_pays_and_the_critic_to_expect_it(learning):
    learner, deals, errors = learning.Learner(0), np.arange(200), []
    sizes = 2 + deals % 3
    options = np.vstack([np.eye(4, dtype=np.float32)[:size] for size in sizes])
    blank = np.ones((len(deals), 1), np.float32)
    seen = CriticInput(blank, blank[:, None], (1 - 2 * (deals[:, None] % 2)).astype(np.float32))
    for _ in range(40):
        chosen = learner.choose(deals, deals % 4, Choices(blank, options, sizes), seen)
        assert (chosen < sizes).all()
        rewards = (chosen == 1) * (1 - 2 * (deals % 2))
        errors.append(learner.learn(rewards, rate=3e-3, entropy_bonus=0.01))
    assert (chosen == 1).mean() > 0.9
    assert errors[-1] < errors[0] / 2


@pytest.mark.parametrize("name", NETWORKS)
def test_training_resumes_exactly_and_fits_the_shipped_weights(training, name, tmp_path):
    plan, checkpoint = replace(training.PLANS[name], rounds=3, deals_a_round=6), tmp_path / "saved"
    straight, resumed = tmp_path / "straight", tmp_path / "resumed"
    training.train(name, plan, 0, straight, None)
    training.train(name, replace(plan, rounds=1), 0, resumed, checkpoint)
    training.train(name, plan, 0, resumed, checkpoint)
    for network in (name, f"{name}-critic"):
        with (
            np.load(straight / f"{network}.npz") as one,
            np.load(resumed / f"{network}.npz") as other,
        ):
            for part, shipped in trained(network).weights.items():
                assert one[part].shape == shipped.shape
                np.testing.assert_array_equal(one[part], other[part])


@pytest.mark.usefixtures("learning")
@pytest.mark.parametrize("game", ["guandan", "shengji"])
def test_beliefs_are_learned_and_fit_the_shipped_weights(game, tmp_path):
    gains = import_module("controller.bots.training.beliefs").train(game, 8, 40, 0, tmp_path)
    assert gains[-1] > gains[0] + 0.3
    with np.load(tmp_path / f"{game}-beliefs.npz") as learned:
        shipped = trained(f"{game}-beliefs").weights
        assert all(learned[part].shape == each.shape for part, each in shipped.items())
