"""Learn one network's weights by self-play."""

import argparse
import pickle
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import torch

from controller.bots.guandan.playout import REWARDS_AT_ACE
from controller.bots.network import Array, trained
from controller.bots.training import guandan, shengji
from controller.bots.training.learner import Learner


@dataclass(frozen=True, slots=True)
class TrainingPlan:
    play_deals: Callable[[Learner, int], Array]
    rounds: int
    deals_a_round: int
    epochs: int
    # The shipped weights that it goes on from, in gentler steps.
    refines: str | None = None


PLANS = {
    "guandan": TrainingPlan(guandan.play_deals, rounds=700, deals_a_round=256, epochs=1),
    "guandan-ace": TrainingPlan(
        partial(guandan.play_deals, rewards=REWARDS_AT_ACE),
        rounds=300,
        deals_a_round=256,
        epochs=1,
        refines="guandan",
    ),
    "shengji": TrainingPlan(shengji.play_deals, rounds=800, deals_a_round=256, epochs=1),
}
# Both fade as the run goes on. A run that refines a network takes only a share of them.
_RATE, _ENTROPY_BONUS, _REFINING_SHARE = 1.5e-3, 0.03, 1 / 3
_SAVE_EVERY = 20


def train(plan: TrainingPlan, rounds: int, seed: int, out: Path, checkpoint: Path | None) -> None:
    done, learner = 0, Learner(seed, trained(plan.refines) if plan.refines else None)
    if checkpoint and checkpoint.exists():
        done, learner = pickle.loads(checkpoint.read_bytes())
    while done < rounds:
        fading = min(1.0, 1.4 * (1 - done / rounds) + 0.03)
        fading *= _REFINING_SHARE if plan.refines else 1
        rewards = plan.play_deals(learner, plan.deals_a_round)
        error = learner.learn(rewards, _RATE * fading, _ENTROPY_BONUS * fading, plan.epochs)
        done += 1
        if done % _SAVE_EVERY == 0 or done == rounds:
            learner.policy.exported().save(out)
            if checkpoint:
                checkpoint.write_bytes(pickle.dumps((done, learner)))
            spent = time.process_time()
            print(f"round {done}/{rounds}: critic's error {error:.3f}, {spent:.0f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m controller.bots.training", description=__doc__)
    parser.add_argument("game", choices=PLANS)
    parser.add_argument("--rounds", type=int, help="default: as for the shipped weights")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, help="default: over the shipped weights")
    parser.add_argument("--checkpoint", type=Path, help="save progress here, and resume from it")
    parser.add_argument("--refine", action="store_true", help="go on from the shipped weights")
    given = parser.parse_args()
    # Hopeless options have gradients so small that the processor would slow down on them.
    torch.set_flush_denormal(True)
    plan = replace(PLANS[given.game], refines=given.game) if given.refine else PLANS[given.game]
    out = given.out or Path(__file__).parents[1] / "weights" / f"{given.game}.npz"
    train(plan, given.rounds or plan.rounds, given.seed, out, given.checkpoint)


if __name__ == "__main__":
    main()
