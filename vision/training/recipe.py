"""Trains the networks and fits the chances. A stopped training goes on where it was."""

from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import torch
from rich.progress import track

from vision.chances import FILE_NAME
from vision.documents import write_document
from vision.training import corpus, scenes
from vision.training.corpus import Corpus, Poses, some
from vision.training.descent import descend
from vision.training.export import export
from vision.training.fast_convolution import Convolution
from vision.training.finding import FinderLessons, proposals
from vision.training.fitting import fit
from vision.training.footage import read_photo, watch_film
from vision.training.networks import Finder, Reader, Segmenter
from vision.training.reading import ReaderLessons
from vision.training.segmenting import SegmenterLessons

GPU = torch.cuda.is_available()
DEVICE = "cuda" if GPU else "cpu"
TILES, CROPS, WIDE_TILES = (128, 1020, 224) if GPU else (8, 96, 14)
CLOSE_SCENES, WIDE_SCENES = 12_000, 6_000
PHOTOS, FILMS = 1600, 98
FINDER_STEPS, SEGMENTER_STEPS = 16_000, 12_000


class ReaderStage(NamedTuple):
    """The reader trains `until` a step of so many `planned`, on this finder's proposals."""

    until: int
    planned: int
    finder_steps: int
    scenes: slice
    faintest: float


READER_STAGES = (
    ReaderStage(13_300, 17_000, FINDER_STEPS // 6, slice(-5000, None), 0.06),
    ReaderStage(19_500, 19_500, FINDER_STEPS, slice(3500), 0.12),
)


@dataclass(frozen=True)
class Recipe:
    work: Path
    """Where the scenes and the checkpoints are kept."""
    models: Path
    threads: int
    share: float = 1
    """Of the usual number of scenes and steps."""

    def __post_init__(self) -> None:
        self.work.mkdir(parents=True, exist_ok=True)
        torch.set_num_threads(self.threads)
        torch.manual_seed(0)
        Convolution.fast = not GPU and torch.ops.mkldnn._is_mkldnn_bf16_supported()

    def finder(self) -> None:
        finder, lessons = self._train_finder(FINDER_STEPS)
        export(finder, lessons.batch(128)[0], [0, 1, 2], self.models / "finder.onnx")

    def reader(self) -> None:
        """Train the reader on a young finder's many mistakes, and then on the finished one's."""
        reader, checkpoint = Reader().to(DEVICE), self.work / "reader.pt"
        for stage in READER_STAGES:
            lessons = ReaderLessons(self._close(), self._proposals(stage))
            if stage is not READER_STAGES[0]:
                lessons.try_alarms(reader, CROPS)
            loss, steps = partial(lessons.loss, reader, CROPS), self._count(stage.planned)
            descend(reader, loss, steps, checkpoint, self._count(stage.until))
        examples = Poses.joined([some(lessons.indices, 448), some(lessons.faces, 64)])
        export(reader, lessons.crops(examples), [0], self.models / "reader.onnx")

    def segmenter(self) -> None:
        folder, seeds = self.work / "wide", range(self._count(WIDE_SCENES))
        corpus.draw_all(scenes.draw_wide_scene, seeds, folder, self.threads)
        network, lessons = (
            Segmenter().to(DEVICE),
            SegmenterLessons(*corpus.load_all(folder, DEVICE)),
        )
        steps, checkpoint = self._count(SEGMENTER_STEPS), self.work / "segmenter.pt"
        descend(network, lambda: lessons.loss(network, WIDE_TILES), steps, checkpoint)
        export(network, lessons.batch(96)[0], [0, 1, 2], self.models / "segmenter.onnx")

    def chances(self) -> None:
        """Run the networks over new photos and films, and fit the chances to what they read."""
        with corpus.pool(self.threads) as pool:
            films = pool.imap(partial(watch_film, self.models), range(self._count(FILMS)))
            photos = pool.imap(partial(read_photo, self.models), range(self._count(PHOTOS)), 20)
            footages = list(track(chain(films, photos), "Watching", self._count(FILMS + PHOTOS)))
        write_document(fit(footages), self.models / FILE_NAME)

    def _count(self, usual: int) -> int:
        return max(1, round(usual * self.share))

    def _close(self) -> Corpus:
        folder, seeds = self.work / "close", range(self._count(CLOSE_SCENES))
        corpus.draw_all(corpus.close_scene_and_half, seeds, folder, self.threads)
        return Corpus(*corpus.load_all(folder, DEVICE))

    def _train_finder(self, until: int) -> tuple[Finder, FinderLessons]:
        finder, lessons = Finder().to(DEVICE), FinderLessons(self._close())
        steps, until = self._count(FINDER_STEPS), self._count(until)
        descend(finder, lambda: lessons.loss(finder, TILES), steps, self.work / "finder.pt", until)
        return finder, lessons

    def _proposals(self, stage: ReaderStage) -> Poses:
        file = self.work / f"proposals-{stage.finder_steps}.pt"
        if not file.exists():
            finder, lessons = self._train_finder(stage.finder_steps)
            mined = torch.arange(len(lessons.corpus.labels), device=DEVICE)[stage.scenes]
            found = proposals(finder, lessons.corpus, TILES, mined, stage.faintest)
            torch.save((found.scene, found.at, found.up), file)
        return Poses(*torch.load(file, DEVICE))
