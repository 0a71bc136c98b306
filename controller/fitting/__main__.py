"""`make fit`: python -m controller.fitting [--only costs] [FOLDER...]"""

import json
from collections.abc import Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import asdict, replace
from enum import StrEnum
from functools import partial
from pathlib import Path
from random import Random
from typing import Annotated

import numpy as np
import typer

from controller.fitting.decisions import TrackedEvening, track_evening
from controller.fitting.evenings import simulate
from controller.fitting.examples import RoleExamples, examples_of
from controller.fitting.recordings import read_recording, recordings_in
from controller.tracker import fitted
from controller.tracker.endings import SURE
from controller.tracker.fitted import Fitted

FOLDER = Path(fitted.__file__).parent
# By sensor, the evenings that train its network, and the others that each round of costs takes.
FOR_NETWORK, FOR_COSTS = {"pads": 1200, "camera": 1600}, {"pads": 40, "camera": 30}
# For each of these, there is this share of an odd evening too.
ODD = 0.5
EPOCHS, ROUNDS = 12, 2


class FitTarget(StrEnum):
    NETWORKS = "networks"
    COSTS = "costs"


def _examples(sensor: str, usual: int, number: int) -> RoleExamples:
    evening = simulate(f"{sensor} {number}", sensor == "camera", odd=number >= usual)
    return examples_of(evening, Random(number))


def _recorded_examples(path: Path) -> RoleExamples:
    return examples_of(read_recording(path), Random(path.name))


def _tracked(model: Fitted, sensor: str, round_: int, usual: int, number: int) -> TrackedEvening:
    evening = simulate(f"{sensor} round {round_} {number}", sensor == "camera", number >= usual)
    return track_evening(evening, model)


def _tracked_recording(model: Fitted, path: Path) -> TrackedEvening:
    return track_evening(read_recording(path), model)


def _fit_networks(pool: Executor, share: float, recordings: Sequence[Path]) -> None:
    from controller.fitting.role_training import train

    tapes = [path for path in recordings if path.suffix == ".tape"]
    for sensor, count in FOR_NETWORK.items():
        parts = list(pool.map(_recorded_examples, tapes if sensor == "pads" else ()))
        usual = round(share * count)
        numbers = range(round(usual * (1 + ODD)))
        parts += pool.map(partial(_examples, sensor, usual), numbers, chunksize=10)
        Random(0).shuffle(parts)
        np.savez(FOLDER / f"{sensor}.npz", allow_pickle=False, **train(parts, EPOCHS).layers)


def _fit_costs(pool: Executor, share: float, recordings: Sequence[Path]) -> None:
    """Better costs keep other hypotheses in the beam, so each round follows new evenings."""
    from controller.fitting.likelihood import fit_costs

    model = fitted.shipped()
    for number in range(ROUNDS):
        tracked = list(pool.map(partial(_tracked_recording, model), recordings[number::ROUNDS]))
        for sensor, count in FOR_COSTS.items():
            usual = round(share * count)
            one = partial(_tracked, model, sensor, number, usual)
            tracked += pool.map(one, range(round(usual * (1 + ODD))))
        results = [result for each in tracked for result in each.results]
        sure = [right for chance, right in results if chance >= SURE]
        print(
            f"{len(results)} deals: {sum(sure)} right unaided, {sure.count(False)} silently wrong"
        )
        costs = fit_costs([one for each in tracked for one in each.decisions], model.costs)
        (FOLDER / "costs.json").write_text(json.dumps(asdict(costs), indent=2) + "\n")
        model = replace(model, costs=costs)


def main(
    folders: Annotated[list[Path] | None, typer.Argument(help="Recordings with results.")] = None,
    only: FitTarget | None = None,
    share: Annotated[float, typer.Option(min=0.01, help="Of the simulated evenings.")] = 1,
) -> None:
    """Fit the tracker's networks and costs, and write them into the package."""
    try:
        recordings = [path for folder in folders or () for path in recordings_in(folder)]
        with ProcessPoolExecutor() as pool:
            if only is not FitTarget.COSTS:
                _fit_networks(pool, share, recordings)
            if only is not FitTarget.NETWORKS:
                _fit_costs(pool, share, recordings)
    except (OSError, ValueError) as error:
        raise typer.BadParameter(str(error)) from None


if __name__ == "__main__":
    typer.run(main)
