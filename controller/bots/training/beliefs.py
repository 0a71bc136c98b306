"""Learn a belief network, which tells from the play of a deal where its hidden cards are."""

import argparse
import time
from functools import cache
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from controller.bots.dealing import splits_of
from controller.bots.training.hidden_cards import HiddenCards, guandan_moments, shengji_moments
from controller.bots.training.torch_network import (
    SHIPPED_WEIGHTS,
    TrainableNetwork,
    random_network,
    speed_up_torch,
)

MOMENTS = {"guandan": guandan_moments, "shengji": shengji_moments}
_ROUNDS, _DEALS_A_ROUND, _REPORT_EVERY = 80, 256, 10
_HIDDEN_SIZES, _BATCH_SIZE, _RATE = (96, 64), 128, 3e-3
# The rounds in which each place's bias is fitted, and the share of its error that a round mends.
_FITTING_ROUNDS, _FITTING_STEP = 5, 0.7
_IMPOSSIBLE = -1e4


def train(game: str, rounds: int, deals: int, seed: int, out: Path) -> list[float]:
    """Learn from so many rounds of new deals, and write the network into `out`.

    Return for each round by how many nats the network told the hidden cards better than a shuffle.
    """
    out.mkdir(parents=True, exist_ok=True)
    rng, gains = np.random.default_rng(seed), list[float]()
    example = MOMENTS[game](deals, rng)
    numbers = example.allowed.shape[-1:]
    network = TrainableNetwork(random_network(example.seen.as_choices, rng, _HIDDEN_SIZES, numbers))
    while len(gains) < rounds:
        moments = MOMENTS[game](deals, rng)
        count, rate = len(moments.held), _RATE * min(1, 1.2 * (1 - len(gains) / rounds) + 0.01)
        for rows in np.array_split(rng.permutation(count), max(count // _BATCH_SIZE, 1)):
            some = moments.picked(rows)
            scores = network(some.seen.as_choices).reshape(some.allowed.shape)
            network.descend(loss := _loss(scores, some), rate)
        gains.append(float(_loss(torch.zeros_like(scores), some) - loss.detach()))
        if len(gains) % _REPORT_EVERY == 0:
            gain, spent = np.mean(gains[-_REPORT_EVERY:]), time.process_time()
            print(f"round {len(gains)}: {gain:.2f} nats gained, {spent:.0f} s", flush=True)
    network.exported().save(out / f"{game}-beliefs.npz")
    return gains


def _loss(scores: Tensor, moments: HiddenCards) -> Tensor:
    """Return the true cards' negative log likelihood, as a mean over the moments.

    Each group of cards is split by itself. A bias for each place stands in for its fixed size.
    """
    held = torch.from_numpy(moments.held).float()
    _, places, _, numbers = scores.shape
    splits, log_ways, takes = _splits(places, numbers)
    scores = scores + _IMPOSSIBLE * torch.from_numpy(~moments.allowed)
    # By moment, group and split.
    logits = scores.transpose(1, 2).flatten(2) @ takes + log_ways
    logits = logits + _IMPOSSIBLE * (splits.sum(dim=1) != held.sum(dim=1)[:, :, None])
    logs = torch.log_softmax(logits + _bias(logits.detach(), splits, held.sum(dim=2)), 2)
    # Splits are compared as numbers that have a digit for each place.
    digits = numbers ** torch.arange(places).float()
    is_true = (held.transpose(1, 2) @ digits)[:, :, None] == splits @ digits
    loss: Tensor = -(logs * is_true).sum() / len(held)
    return loss


def _bias(logits: Tensor, splits: Tensor, room: Tensor) -> Tensor:
    """Return what to add to the logits, so that each place expects the cards that it has."""
    by_place = torch.log(room + 1e-6)
    for _ in range(_FITTING_ROUNDS):
        expected = torch.softmax(logits + (by_place @ splits.T)[:, None], 2).sum(dim=1) @ splits
        by_place += _FITTING_STEP * torch.log((room + 1e-2) / (expected + 1e-2))
    return (by_place @ splits.T)[:, None]


@cache
def _splits(places: int, numbers: int) -> list[Tensor]:
    """Return the splits of every size, their ways' logarithms, and the scores that each takes."""
    by_size = zip(*(splits_of(cards, places) for cards in range(numbers)), strict=True)
    splits, ways = map(np.concatenate, by_size)
    takes = np.eye(numbers)[splits].reshape(len(splits), -1).T
    return [torch.tensor(each, dtype=torch.float32) for each in (splits, np.log(ways), takes)]


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m controller.bots.training.beliefs", description=__doc__
    )
    parser.add_argument("game", choices=MOMENTS)
    parser.add_argument("--rounds", type=int, default=_ROUNDS)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=SHIPPED_WEIGHTS, help="a folder")
    given = parser.parse_args()
    speed_up_torch()
    train(given.game, given.rounds, _DEALS_A_ROUND, given.seed, given.out)


if __name__ == "__main__":
    main()
