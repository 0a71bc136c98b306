"""Trains the networks and fits the classifiers. A stopped training goes on where it was."""

import multiprocessing.pool
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch
from rich.progress import track

from vision.classifiers import FILE_NAME
from vision.documents import write_document
from vision.pixels import Floats
from vision.training import scenes
from vision.training.corpus import Corpus, Pictures, Poses, some
from vision.training.export import export
from vision.training.finder_training import FinderTrainer, proposals
from vision.training.fitting import fit
from vision.training.footage import Footage, read_photo, recorded, watch_film
from vision.training.networks import FinderNetwork, ReaderNetwork, SegmenterNetwork
from vision.training.optimiser import TrainingRun
from vision.training.reader_training import ReaderTrainer
from vision.training.segmenter_training import SegmenterTrainer

GPU = torch.cuda.is_available()
DEVICE = torch.device("cuda" if GPU else "cpu")
TILES, CROPS, WIDE_TILES = (160, 1920, 126) if GPU else (8, 96, 14)
ROUNDS = 80
"""Each round draws new scenes, and trains all three networks on them."""
CLOSE_SCENES, WIDE_SCENES = (2200, 1400) if GPU else (400, 100)
STEPS = {"finder": 450, "reader": 550, "segmenter": 550}
PHOTOS, FILMS = 4000, 370

Drawing = Callable[[int], tuple[Floats, ...]]


@dataclass(frozen=True)
class Recipe:
    """One training run, which writes its results to the folder `models`."""

    work: Path
    """Where the checkpoint and the footage are kept."""
    models: Path
    threads: int
    share: float = 1
    """The share of the usual number of rounds, photos and films."""

    def __post_init__(self) -> None:
        self.work.mkdir(parents=True, exist_ok=True)
        torch.set_num_threads(1 if GPU else self.threads)
        torch.manual_seed(0)
        torch.backends.cudnn.benchmark = True

    def networks(self) -> None:
        """Train the finder, the reader and the segmenter, and export them."""
        finder, reader, segmenter = FinderNetwork(), ReaderNetwork(), SegmenterNetwork()
        networks: list[torch.nn.Module] = [finder, reader, segmenter]
        rounds, checkpoint = self._count(ROUNDS), self.work / "networks.pt"
        runs = [
            TrainingRun(network.to(DEVICE), rounds * steps)
            for network, steps in zip(networks, STEPS.values(), strict=True)
        ]
        done = _resume(runs, checkpoint) if checkpoint.exists() else 0
        # The scenes of one more round show the quantiser what to expect.
        for number, (close, wide) in enumerate(self._scenes(range(done, rounds + 1)), done):
            torch.manual_seed(number)
            corpus = Corpus(Pictures(close[0]), close[1])
            finding, segmenting = FinderTrainer(corpus), SegmenterTrainer(*wide)
            reading = ReaderTrainer(corpus, proposals(finder, corpus.pictures, TILES, DEVICE))
            if number == rounds:
                break
            reading.try_alarms(reader, CROPS)
            losses = (
                partial(finding.loss, finder, TILES),
                partial(reading.loss, reader, CROPS),
                partial(segmenting.loss, segmenter, WIDE_TILES),
            )
            errors = map(TrainingRun.run, runs, losses, STEPS.values())
            summary = ", ".join(
                f"{name} {error:.4f}" for name, error in zip(STEPS, errors, strict=True)
            )
            print(f"Round {number + 1} of {rounds}: {summary}", flush=True)
            _save(runs, number + 1, checkpoint)
        crops = reading.crops(Poses.joined([some(reading.indices, 448), some(reading.faces, 64)]))
        export(finder, finding.batch(128)[0], [0, 1, 2], self.models / "finder.onnx")
        export(reader, crops, [0], self.models / "reader.onnx")
        export(segmenter, segmenting.batch(98)[0], [0, 1, 2], self.models / "segmenter.onnx")

    def chances(self) -> None:
        """Run the networks over new photos and films, and fit the classifiers to what they read."""
        photos = self._footage("photos", read_photo, PHOTOS, scenes.SCENES_PER_STOCK)
        films = self._footage("films", watch_film, FILMS, 1)
        write_document(fit(photos, films, self.threads), self.models / FILE_NAME)

    def _footage(
        self, kind: str, make: Callable[[Path, int], Footage], usual: int, per_file: int
    ) -> list[Path]:
        """Return the files of footage for the present networks, making those that are missing."""
        networks = b"".join(path.read_bytes() for path in sorted(self.models.glob("*.onnx")))
        folder = self.work / f"{kind}-{zlib.crc32(networks):08x}"
        folder.mkdir(exist_ok=True)
        parts = [range(at, at + per_file) for at in range(0, self._count(usual), per_file)]
        with self._pool() as pool:
            paths = pool.imap(partial(recorded, partial(make, self.models), folder), parts)
            return list(track(paths, f"Reading {kind}", len(parts)))

    def _count(self, usual: int) -> int:
        return max(1, round(usual * self.share))

    def _pool(self) -> multiprocessing.pool.Pool:
        # Spawned, since a forked child cannot use its parent's CUDA or thread pools.
        workers = max(1, self.threads - 2 * GPU)
        return multiprocessing.get_context("spawn").Pool(workers, cv2.setNumThreads, (1,))

    def _scenes(self, rounds: range) -> Iterator[list[list[torch.Tensor]]]:
        """Yield each round's close and wide scenes, while those of the next two are drawn."""
        kinds = (scenes.draw_close_scene, CLOSE_SCENES), (scenes.draw_wide_scene, WIDE_SCENES)
        with self._pool() as pool:
            orders = (
                [
                    pool.map_async(
                        partial(_draw_stock, draw),
                        range(number * count, (number + 1) * count, scenes.SCENES_PER_STOCK),
                        1,
                    )
                    for draw, count in kinds
                ]
                for number in rounds
            )
            waiting = deque(islice(orders, 2))
            while waiting:
                drawn = [order.get() for order in waiting.popleft()]
                waiting.extend(islice(orders, 1))
                yield [
                    [
                        torch.cat([torch.from_numpy(x).to(DEVICE) for x in xs])
                        for xs in zip(*stocks, strict=True)
                    ]
                    for stocks in drawn
                ]


def _draw_stock(draw: Drawing, first: int) -> list[Floats]:
    """Draw the scenes that share one stock of type and art, and stack each of their arrays."""
    drawn = map(draw, range(first, first + scenes.SCENES_PER_STOCK))
    return [np.stack(arrays) for arrays in zip(*drawn, strict=True)]


def _save(runs: list[TrainingRun], rounds: int, path: Path) -> None:
    draft = path.with_suffix(".draft")
    torch.save((rounds, [run.state() for run in runs]), draft)
    draft.replace(path)


def _resume(runs: list[TrainingRun], path: Path) -> int:
    rounds, states = torch.load(path, DEVICE)
    for run, state in zip(runs, states, strict=True):
        run.resume(state)
    return int(rounds)
