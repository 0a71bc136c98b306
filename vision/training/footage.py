"""Runs the networks over simulated photos and films, and keeps what they read with the truth."""

import pickle
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from random import Random

import cv2
import numpy as np

from vision.detect import network_spec, search
from vision.detect.network_spec import STRIDE, SegmentClass
from vision.detect.networks import Networks
from vision.detect.patches import Patch, PatchProposal
from vision.detect.pyramid import Pyramid
from vision.detect.teaching import TaughtDeck
from vision.pixels import Box, Floats, Picture
from vision.render.compose import clouds, project
from vision.render.film import Conditions, Film, Shot
from vision.track.snapshot import Snapshot
from vision.track.snapshot_maker import SnapshotMaker
from vision.training import scenes
from vision.training.stock import training_stock
from vision.training.truth import CardState, SourceCard, source_of

FIRST_SEED = 1_000_000
"""The first seed of the footage, past those of the scenes that the networks were trained on."""
PHOTO_SIDE, FILM_SECONDS = 576, 40
CENTRE_ERROR = 0.08
"""The relative error that is added to `to_centre`, once for a deck and again for each index."""
READER_ERROR = 3.0
"""The most noise that is added to the reader's log odds."""
USUAL_FILMS = 260
"""Films after so many all have held fans well in view, since showing a held card is worst."""
JUMPS_EVERY = 3
"""In one film of so many, cards come and go between frames. The rest are of careless play."""
_YES_OR_NO = slice(network_spec.IS_INDEX, network_spec.RIGHT_HAND + 1)


@dataclass
class Footage:
    """What was read in one photo or one film, with the truth about it."""

    sources: dict[Patch, SourceCard | None] = field(default_factory=dict)
    """The card that each patch was read on, or None for a phantom."""
    snapshots: list[Snapshot] = field(default_factory=list)
    states: list[dict[object, CardState]] = field(default_factory=list)
    """For each snapshot, the cards on the table."""
    shuffled_for: list[float | None] = field(default_factory=list)
    """For each snapshot, how long a shuffle has gone on, or None if there is none."""


class FallibleNetworks(Networks):
    """The networks with noise in their answers, as on tables and decks that they never saw.

    Without the noise, the classifiers would learn to believe them and ignore every other feature.
    """

    def __init__(self, folder: Path, rng: Random) -> None:
        super().__init__(folder)
        self._noise = np.random.default_rng(rng.getrandbits(32))
        self._strength = rng.choice([0, 0.3, 0.6, 0.9])
        self._bias = self._noise.standard_normal(len(SegmentClass)) * 0.7
        self._places = self._noise.standard_normal((5, 8, len(SegmentClass)))
        self._skew = complex(*self._noise.normal(0, CENTRE_ERROR, 2))

    def propose(self, pyramid: Pyramid, shrink: float) -> list[PatchProposal]:
        proposals = super().propose(pyramid, shrink)
        errors = np.exp(
            self._skew + self._noise.normal(0, CENTRE_ERROR, (len(proposals), 2)) @ (1, 1j)
        )
        return [
            replace(s, to_centre=s.to_centre * e) for s, e in zip(proposals, errors, strict=True)
        ]

    def run(self, network: str, pixels: Picture) -> list[Floats]:
        answers = super().run(network, pixels)
        if network == "reader":
            noise = self._noise.normal(0, READER_ERROR * self._strength, answers[0].shape)
            for columns, share in (
                (_YES_OR_NO, 1),
                (network_spec.RANK, 0.4),
                (network_spec.SUIT, 0.4),
            ):
                answers[0][:, columns] += share * noise[:, columns]
        return answers

    def segment(self, picture: Picture, cells: Box) -> Floats:
        segments = super().segment(picture, cells)
        size = picture.shape[1] // STRIDE, picture.shape[0] // STRIDE
        passing = np.dstack([clouds(self._noise, *size, 12, 7) for _ in SegmentClass])
        error = cells.cut(self._bias + cv2.resize(self._places, size) + 0.7 * passing)
        odds = (segments + 1e-4) ** (1 / (1 + self._strength / 2)) * np.exp(self._strength * error)
        return np.asarray(odds / odds.sum(axis=2, keepdims=True), np.float32)


def recorded(make: Callable[[int], Footage], folder: Path, numbers: range) -> Path:
    """Return a file with the footage of these numbers, which is made unless it is there."""
    path = folder / f"{numbers.start}-{numbers.stop}.pickle"
    if not path.exists():
        draft = path.with_suffix(".draft")
        draft.write_bytes(pickle.dumps(list(map(make, numbers))))
        draft.replace(path)
    return path


def footage_in(path: Path) -> list[Footage]:
    """Load a file that `recorded` wrote."""
    return list(pickle.loads(path.read_bytes()))


def read_photo(models: Path, number: int) -> Footage:
    """Draw the photo of this number and read it. Odd numbers are read with noise."""
    seed = FIRST_SEED + number
    painter = scenes.paint_close_scene(seed, PHOTO_SIDE)
    picture = cv2.resize(painter.picture, (PHOTO_SIDE,) * 2, interpolation=cv2.INTER_AREA)
    picture, zoom = scenes.photograph(picture, Random(seed), 36), len(painter.picture) / PHOTO_SIDE
    picture, footage = _in_any_light(picture, Random(f"lamp {seed}")), Footage()
    networks = FallibleNetworks(models, Random(seed)) if number % 2 else Networks(models)
    for patch in search.at_any_size(networks, picture, Box.of(picture), 1):
        found = source_of(patch, patch.at * zoom, painter, zoom)
        footage.sources[patch] = found and SourceCard(*found)
    return footage


def _in_any_light(picture: Picture, rng: Random) -> Picture:
    """Now and then, return the picture as a dim or amber lamp would show it."""
    amber = rng.choice([0, 0, 0, rng.uniform(0, 1.6)]) * np.array([1, 0.35, 0])
    gains = np.exp(-amber) * rng.choice([1, 1, rng.uniform(0.25, 1)])
    grain = np.random.default_rng(rng.getrandbits(32)).standard_normal(picture.shape, np.float32)
    # The lamp's strongest colour spills from the paper into the ink, which reddens black.
    spill = rng.uniform(0, 0.5) * np.tanh(amber[::-1] * 2)
    lit = picture * (1 - spill) + cv2.GaussianBlur(picture, (0, 0), 6) * spill
    return np.asarray((lit * gains + grain * rng.uniform(0, 3)).clip(0, 255), np.uint8)


def watch_film(models: Path, number: int) -> Footage:
    """Shoot the film of this number, and take a snapshot of each frame."""
    rng, footage = Random(f"conditions {number}"), Footage()
    conditions = Conditions.invented(rng)
    if number >= USUAL_FILMS:
        conditions = replace(conditions, fans_at=(0.7, 1.1), brightness=rng.uniform(0.25, 1.15))
    film = Film(f"film {number}", training_stock(FIRST_SEED + number), conditions)
    networks, snapshot_maker = FallibleNetworks(models, rng), None
    reach = complex(*conditions.size) / 2 - film.room.deck.height * (0.5 + 0.5j)
    script = film.habits.evening() if number % JUMPS_EVERY else film.habits.jumps(reach)
    for shot in film.shots(script, rng.choice([0, 0, rng.uniform(0, 20)]), FILM_SECONDS):
        snapshot_maker = snapshot_maker or SnapshotMaker(
            networks, TaughtDeck().correct_patch, shot.frame, None
        )
        snapshot = snapshot_maker.take(shot.frame)
        for patch in (patch for patch in snapshot.patches if patch not in footage.sources):
            footage.sources[patch] = _source(
                patch, patch.at + snapshot_maker.offset - shot.shift, shot
            )
        since = film.room.shuffled_since
        footage.shuffled_for.append(None if since is None else snapshot.at - since)
        footage.states.append(_states(shot, snapshot_maker.offset))
        footage.snapshots.append(snapshot)
    return footage


def _source(patch: Patch, at: complex, shot: Shot) -> SourceCard | None:
    if not (found := source_of(patch, at, shot.painter)):
        return None
    number, name, corners = found
    # Held cards are told apart by their names alone.
    return SourceCard(
        shot.lying[number - 1].key if number <= len(shot.lying) else name, name, corners
    )


def _states(shot: Shot, offset: complex) -> dict[object, CardState]:
    """Return the true state of each card on the table, by its key."""
    states: dict[object, CardState] = {}
    for card, (_, face, matrix) in zip(shot.lying, shot.painter.drawn[1:], strict=False):
        assert face
        assert matrix is not None
        centre = project(matrix, complex(*face.pixels.shape[1::-1]) / 2) + shot.shift - offset
        lying = card.face_up and card.at_rest
        states[card.key] = CardState(
            centre, lying, card.face_up, card.laid_at, card.play, card.seat
        )
    return states
