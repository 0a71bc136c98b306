"""python -m vision.training: draw scenes, train the finder, then the reader on its mistakes."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import torch
import typer
from torch import Tensor, nn

from vision.shapes import MODELS
from vision.training.corpus import Corpus, some
from vision.training.export import export
from vision.training.fast_convolution import Convolution
from vision.training.finding import FinderLessons, proposals
from vision.training.networks import Finder, Reader
from vision.training.reading import ReaderLessons

# Asked of the driver, so that CUDA has not started when the scene painters fork.
GPU = torch.cuda.device_count() > 0
DEVICE = "cuda" if GPU else "cpu"
TILES, CROPS, MINED_SCENES = (128, 1024, 40_000) if GPU else (8, 64, 4000)


def fit(network: nn.Module, loss: Callable[[], Tensor], minutes: float) -> None:
    """The schedule follows the clock, so that a slow machine still finishes on time."""
    network.train()
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=GPU)
    started, steps, tenths, average = time.monotonic(), 0, 0, torch.zeros((), device=DEVICE)
    while (done := (time.monotonic() - started) / (60 * minutes)) < 1:
        steps += 1
        optimiser.param_groups[0]["lr"] = 3e-3 * min(steps / 100, 1, (1 - done) / 0.7)
        error = loss()
        optimiser.zero_grad()
        torch.autograd.backward(error)
        nn.utils.clip_grad_norm_(network.parameters(), 5)
        optimiser.step()
        average = average.lerp(error.detach(), max(0.01, 1 / steps))
        if done * 10 > tenths + 0.95:
            tenths += 1
            print(f"{type(network).__name__} {done:4.0%}: {steps} steps, loss {average:.4f}")


def main(
    scenes: Annotated[int, typer.Option(min=1, help="Each takes 1 MB of memory.")] = (
        40_000 if GPU else 12_000
    ),
    finder_minutes: Annotated[float, typer.Option(min=0.01)] = 2 if GPU else 35,
    reader_minutes: Annotated[float, typer.Option(min=0.01)] = 4 if GPU else 60,
    seed: Annotated[int, typer.Option(min=0)] = 0,
    resume: Annotated[Path | None, typer.Option(exists=True, help="Weights to start from.")] = None,
    weights: Annotated[Path, typer.Option(help="Where to keep the weights.")] = Path(
        "build/nets.pt"
    ),
    models: Annotated[Path, typer.Option(exists=True, file_okay=False)] = MODELS,
) -> None:
    """Rebuild finder.onnx and reader.onnx from generated scenes."""
    first = seed * 1_000_000
    corpus = Corpus.generate(range(first, first + scenes), DEVICE, os.cpu_count() or 1)
    torch.manual_seed(seed)
    torch.backends.cudnn.benchmark = True
    Convolution.fast = not GPU and torch.ops.mkldnn._is_mkldnn_bf16_supported()
    finder, reader = Finder(), Reader()
    both = nn.ModuleList([finder, reader])
    if resume:
        both.load_state_dict(torch.load(resume, "cpu"))
    both.to(DEVICE)

    finding = FinderLessons(corpus)
    fit(finder, lambda: finding.loss(finder, TILES), finder_minutes)
    reading = ReaderLessons(corpus, proposals(finder, corpus, TILES, MINED_SCENES))
    print(f"The finder raised {len(reading.alarms.poses)} false alarms")
    fit(reader, lambda: reading.loss(reader, CROPS), reader_minutes)

    weights.parent.mkdir(parents=True, exist_ok=True)
    torch.save(both.state_dict(), weights)
    export(finder, finding.batch(128)[0], [0, 1, 2], models / "finder.onnx")
    export(reader, reading.crops(some(reading.indices, 512)), [0], models / "reader.onnx")


if __name__ == "__main__":
    typer.run(main)
