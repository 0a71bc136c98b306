"""python -m vision.training: train the three networks, and then fit the chances."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from vision.detect.network_spec import MODELS
from vision.training.recipe import Recipe


class TrainingTarget(StrEnum):
    """The two parts of training, each of which is a method of `Recipe`."""

    NETWORKS = "networks"
    CHANCES = "chances"


def main(
    parts: Annotated[list[TrainingTarget] | None, typer.Argument(help="Both, if left out.")] = None,
    share: Annotated[float, typer.Option(min=0.01, help="Of the usual rounds and footage.")] = 1,
    threads: Annotated[int, typer.Option(min=1)] = os.cpu_count() or 1,
    work: Annotated[
        Path, typer.Option(help="A stopped run goes on from here. Delete it to start afresh.")
    ] = Path("build/training"),
    models: Annotated[Path, typer.Option(exists=True, file_okay=False)] = MODELS,
) -> None:
    """Rebuild the files in vision/models from generated scenes."""
    recipe = Recipe(work, models, threads, share)
    for part in parts or TrainingTarget:
        getattr(recipe, part)()


if __name__ == "__main__":
    typer.run(main)
