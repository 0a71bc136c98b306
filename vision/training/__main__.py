"""python -m vision.training: draw scenes, train the finder, then the reader on its mistakes."""

import os
from pathlib import Path
from typing import Annotated

import torch
import typer

from vision.shapes import MODELS
from vision.training.corpus import Corpus, some
from vision.training.export import export
from vision.training.fast_convolution import Convolution
from vision.training.finding import FinderLessons, proposals
from vision.training.fitting import fit
from vision.training.networks import Finder, Reader
from vision.training.reading import ReaderLessons

# Asked of the driver, so that CUDA has not started when the scene painters fork.
GPU = torch.cuda.device_count() > 0
DEVICE = "cuda" if GPU else "cpu"
TILES, CROPS, MINED_SCENES = (128, 1024, 40_000) if GPU else (8, 64, 4000)


def main(
    scenes: Annotated[int, typer.Option(min=1, help="Each takes 1 MB of memory.")] = 12_000,
    finder_steps: Annotated[int, typer.Option(min=1)] = 14_000,
    reader_steps: Annotated[int, typer.Option(min=1)] = 24_000,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    threads: Annotated[int, typer.Option(min=1)] = os.cpu_count() or 1,
    checkpoints: Annotated[
        Path, typer.Option(help="A stopped run goes on from here. Delete it to start afresh.")
    ] = Path("build/training"),
    models: Annotated[Path, typer.Option(exists=True, file_okay=False)] = MODELS,
) -> None:
    """Rebuild finder.onnx and reader.onnx from generated scenes."""
    checkpoints.mkdir(parents=True, exist_ok=True)
    first = seed * 1_000_000
    corpus = Corpus.generate(range(first, first + scenes), DEVICE, threads)
    torch.set_num_threads(threads)
    torch.manual_seed(seed)
    torch.backends.cudnn.benchmark = True
    Convolution.fast = not GPU and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    finder, reader = Finder().to(DEVICE), Reader().to(DEVICE)

    finding = FinderLessons(corpus)
    fit(finder, lambda: finding.loss(finder, TILES), finder_steps, checkpoints / "finder.pt")
    reading = ReaderLessons(corpus, proposals(finder, corpus, TILES, MINED_SCENES))
    print(f"The finder raised {len(reading.alarms.poses)} false alarms")
    fit(reader, lambda: reading.loss(reader, CROPS), reader_steps, checkpoints / "reader.pt")

    export(finder, finding.batch(128)[0], [0, 1, 2], models / "finder.onnx")
    export(reader, reading.crops(some(reading.indices, 512)), [0], models / "reader.onnx")


if __name__ == "__main__":
    typer.run(main)
