"""How often an attempt at A succeeds, with the usual weights and with those for A.

OMP_NUM_THREADS=1 python -m benchmarks.ace --seed 1
"""

from collections.abc import Sequence

import numpy as np
import typer

from controller.bots.guandan.features import candidate_shapes, options_at
from controller.bots.guandan.shapes import SIZE
from controller.bots.network import Network, trained
from controller.bots.training.guandan import GuandanSelfPlay
from controller.rules.cards import Rank

PASSES = np.array([0, 1, 1, 0])
BATCH = 1000


def outcomes(networks: Sequence[Network], seed: Sequence[int]) -> np.ndarray:
    """For each deal, 1 if the first network's side would pass A, and -1 if the second's."""
    batch = GuandanSelfPlay(Rank.ACE, BATCH, np.random.default_rng(seed))
    while len(deals := batch.unfinished):
        options = options_at(batch, deals, candidate_shapes(batch, deals))
        seats = batch.turn[deals]
        choices = options.choices
        scores = np.choose(choices.spread(seats % 2), [each.scores(choices) for each in networks])
        goes_out = SIZE[options.shapes] == choices.spread(batch.left[deals, seats])
        order = np.lexsort((-scores, ~goes_out, choices.spread(deals)))
        batch.play(deals, options.shapes[order[choices.starts]])
    return batch.rewards(PASSES)


def main(seed: int = 1, thousands: int = 8) -> None:
    usual = trained("guandan")
    for name in ("guandan", "guandan-ace"):
        mirrored = [
            outcomes((trained(name), usual)[::side], (seed, batch)) * side
            for batch in range(thousands)
            for side in (1, -1)
        ]
        passed, allowed = (np.mean(np.concatenate(mirrored) == side) for side in (1, -1))
        print(f"{name}: passes A in {passed:.1%} of deals, and lets the others in {allowed:.1%}")


if __name__ == "__main__":
    typer.run(main)
