"""Learn one network's weights by self-play."""

import argparse
import pickle
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from controller.bots.guandan.playout import REWARDS_AT_ACE
from controller.bots.network import Array
from controller.bots.training import guandan, shengji
from controller.bots.training.learner import Learner
from controller.bots.training.torch_network import SHIPPED_WEIGHTS, speed_up_torch


@dataclass(frozen=True, slots=True)
class TrainingPlan:
    play_deals: Callable[[Learner, int], Array]
    rounds: int
    deals_a_round: int = 512
    # The shipped weights that it goes on from, in gentler steps.
    refines: str | None = None


PLANS = {
    "guandan": TrainingPlan(guandan.play_deals, rounds=760),
    "guandan-ace": TrainingPlan(
        partial(guandan.play_deals, rewards=REWARDS_AT_ACE), rounds=80, refines="guandan"
    ),
    "shengji": TrainingPlan(shengji.play_deals, rounds=600),
}
# The rate fades to almost nothing, and the bonus to half. A refining run takes a share of the rate.
_RATE, _ENTROPY_BONUS, _REFINING_SHARE = 3e-3, 0.04, 0.2
_SAVE_EVERY = 20


def train(name: str, plan: TrainingPlan, seed: int, out: Path, checkpoint: Path | None) -> None:
    """Play and learn the plan's rounds, and write the policy and its critic into `out`."""
    out.mkdir(parents=True, exist_ok=True)
    done, learner = 0, Learner(seed, plan.refines)
    if checkpoint and checkpoint.exists():
        done, learner = pickle.loads(checkpoint.read_bytes())
    while done < plan.rounds:
        fading = min(1.0, 1.2 * (1 - done / plan.rounds) + 0.01)
        fading *= _REFINING_SHARE if plan.refines else 1
        rewards = plan.play_deals(learner, plan.deals_a_round)
        error = learner.learn(rewards, _RATE * fading, _ENTROPY_BONUS * (1 + fading) / 2)
        done += 1
        if done % _SAVE_EVERY == 0 or done == plan.rounds:
            learner.policy.exported().save(out / f"{name}.npz")
            learner.critic.exported().save(out / f"{name}-critic.npz")
            if checkpoint:
                checkpoint.write_bytes(pickle.dumps((done, learner)))
            spent = time.process_time()
            print(f"round {done}: critic's error {error:.3f}, {spent:.0f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m controller.bots.training", description=__doc__)
    parser.add_argument("game", choices=PLANS)
    parser.add_argument("--rounds", type=int, help="default: as for the shipped weights")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, help="a folder; default: that of the shipped weights")
    parser.add_argument("--checkpoint", type=Path, help="save progress here, and resume from it")
    parser.add_argument("--refine", action="store_true", help="go on from the shipped weights")
    given = parser.parse_args()
    speed_up_torch()
    plan = PLANS[given.game]
    refines = given.game if given.refine else plan.refines
    plan = replace(plan, rounds=given.rounds or plan.rounds, refines=refines)
    out = given.out or SHIPPED_WEIGHTS
    train(given.game, plan, given.seed, out, given.checkpoint)


if __name__ == "__main__":
    main()
