"""Labelled scenes. Each invents its own deck, so that no deck can be memorised."""

from random import Random

import cv2
import numpy as np

from vision.names import JOKERS, PACK
from vision.pixels import Floats, Picture, Point
from vision.render import layouts
from vision.render.compose import clouds, lit, placing, project, put_card, put_hand
from vision.render.deck import ADVERT, BACK, Corner, Deck, Face
from vision.render.layouts import Pose, turn_by
from vision.render.type import paint, solid
from vision.training.backdrops import draw_backdrop
from vision.training.stock import training_stock

SIDE = 512
MOST_LABELS = 48
X, Y, UP_X, UP_Y, HEIGHT, CARD, LEGIBLE, RIGHT_HAND = range(8)
"""A label's columns. Unused rows have no height."""
SCENES_PER_STOCK = 1000
LARGEST_PRINT = 72


def draw_scene(seed: int) -> tuple[Picture, Floats]:
    rng, noise = Random(seed), np.random.default_rng(seed)
    stock = training_stock(seed // SCENES_PER_STOCK)
    # A few scenes are far too near or too far, as most levels of a photo's pyramid are.
    low, high = rng.choices([(22, 60), (7, 22), (60, 220)], [78, 12, 10])[0]
    index = low * (high / low) ** rng.random()
    deck = Deck(rng, stock, min(LARGEST_PRINT, max(24, index * 1.15)))
    scene = draw_backdrop(rng, noise, stock, SIDE)
    zoom = index / deck.index
    if zoom < 0.8:
        scene = cv2.resize(scene, (SIDE * 2, SIDE * 2))
    view = _view(rng, zoom * len(scene) / SIDE, len(scene))
    labels = _deal(scene, rng, deck, _arrange(rng, deck, SIDE / zoom), view)
    labels[:, [X, Y, HEIGHT]] *= SIDE / len(scene)
    scene = cv2.resize(scene, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    return _photograph(scene, rng, noise, index), labels


def _view(rng: Random, zoom: float, side: int) -> Floats:
    """From the table, whose origin is in mid-picture, to the picture: at a slant, at times."""
    tilt = rng.choice([0, rng.uniform(0, 0.25), rng.uniform(0, 0.5)])
    lean = np.array([[zoom, 0, 0], [0, zoom * (1 - tilt), 0], [0, -tilt * zoom / side * 0.5, 1]])
    roll = placing(Pose(side * (0.5 + 0.5j), turn_by(rng.uniform(0, 6.3))), 0, 0)
    return np.asarray(roll @ lean)


def _arrange(rng: Random, deck: Deck, span: float) -> list[Pose]:
    poses: list[Pose] = []
    heap = rng.random() < 0.15
    groups = rng.randint(4, 7) if heap else rng.choice([1, 2, 2, 3, 4])
    spread = min(deck.height * 0.9, span * 0.33) if heap else span * 0.33
    for _ in range(groups + (span > 8 * deck.height) * 3):
        kind, least = rng.random(), layouts.readable_step(deck)
        if kind < 0.55:
            step = least * rng.choice([rng.uniform(0.8, 1.15), rng.uniform(1, 2.4)])
            bend = rng.choice([0, rng.uniform(0, 0.14), rng.uniform(0, 0.3)])
            group = layouts.fan(rng, deck, rng.randint(2, 9), step, bend)
        elif kind < 0.67:
            group = layouts.column(rng, deck, rng.randint(2, 5))
        else:
            spots = (complex(rng.gauss(0, 1), rng.gauss(0, 1)) for _ in range(rng.randint(1, 3)))
            group = [Pose(spot * deck.width * 0.7, turn_by(rng.uniform(0, 6.3))) for spot in spots]
        at = complex(rng.uniform(-1, 1), rng.uniform(-1, 1)) * spread
        turn = turn_by(rng.uniform(0, 6.3))
        poses += [pose.carried(at, turn) for pose in group]
    return poses


def _draw_card(rng: Random, previous: str) -> str:
    kinds = [previous, rng.choice(JOKERS), BACK, ADVERT, rng.choice(PACK)]
    return rng.choices(kinds, [14, 13, 4, 3, 66])[0]


def _deal(scene: Picture, rng: Random, deck: Deck, poses: list[Pose], view: Floats) -> Floats:
    owner = np.zeros(scene.shape[:2], np.uint8)
    white, shade = rng.uniform(205, 255), rng.uniform(0.08, 0.6)
    paper = (white * rng.uniform(0.9, 1), white * rng.uniform(0.97, 1), white)
    fall = turn_by(rng.uniform(0, 6.3)) * rng.choice([0.5, 1, 1, 3])
    card, laid = rng.choice(PACK), []
    for number, pose in enumerate(poses, 1):
        card = _draw_card(rng, card)
        face, matrix = deck.face(card), view @ placing(pose, deck.width, deck.height)
        light = rng.uniform(0.93, 1)
        tint = tuple(channel * light for channel in paper)
        box, cover = put_card(scene, face.pixels, matrix, tint, shade, fall)
        box.cut(owner)[cover > 0.5] = number
        laid.append((number, face, matrix))
    if rng.random() < 0.15:
        palm = complex(rng.random(), rng.random()) * len(scene)
        size = min(deck.width * 1.2, len(scene) / 3)
        owner[put_hand(scene, rng, palm, turn_by(rng.uniform(0, 6.3)), size) > 0] = 0
    rows = [
        _label(face, corner, matrix, _shown(owner, number, corner, matrix))
        for number, face, matrix in laid
        for corner in face.corners
    ]
    rows = sorted((row for row in rows if row[LEGIBLE] > 0), key=lambda row: -row[LEGIBLE])
    labels = np.zeros((MOST_LABELS, 8), np.float32)
    labels[: len(rows)] = np.reshape(rows[:MOST_LABELS], (-1, 8))
    return labels


def _shown(owner: Picture, number: int, corner: Corner, matrix: Floats) -> float:
    """1 where enough of the rank and of the suit show, falling to 0 where either is mostly hid."""
    xs, ys = np.meshgrid(np.linspace(-0.44, 0.44, 8), np.linspace(-0.46, 0.46, 9))
    offsets = np.dstack([xs * corner.width, ys * corner.height]) * (1 if corner.upright else -1)
    points = cv2.perspectiveTransform(
        np.add(offsets, (corner.centre.real, corner.centre.imag)), matrix
    )
    inside = ((points >= 0) & (points < len(owner))).all(axis=2)
    x, y = np.clip(points, 0, len(owner) - 1).astype(int).transpose(2, 0, 1)
    seen = inside & (owner[y, x] == number)
    rank, suit = (seen[:5].mean() - 0.4) / 0.35, (seen[5:].mean() - 0.28) / 0.34
    return float(np.clip(min(rank, suit), 0, 1))


def _label(face: Face, corner: Corner, matrix: Floats, legible: float) -> list[float]:
    half: Point = corner.height * (-0.5j if corner.upright else 0.5j)
    at = project(matrix, corner.centre)
    up = project(matrix, corner.centre + half) - project(matrix, corner.centre - half)
    pose = [at.real, at.imag, up.real / abs(up), up.imag / abs(up), abs(up)]
    return [*pose, PACK.index(face.card), legible, corner.right_hand]


def _photograph(scene: Picture, rng: Random, noise: np.random.Generator, index: float) -> Picture:
    if rng.random() < 0.1:
        # Out of focus, so that the reader learns to doubt what it cannot make out.
        scene = cv2.GaussianBlur(scene, (0, 0), min(index, 60) * rng.uniform(0.025, 0.065))
    light = 1 + clouds(noise, SIDE, SIDE, 3, 3) * rng.uniform(0, 0.18)
    if rng.random() < 0.35:
        edge = clouds(noise, SIDE, SIDE, 4, 4) * rng.choice([2, 8, 30])
        light *= 1 - np.clip(edge, 0, 1) * rng.uniform(0.2, 0.6)
    scene = lit(scene, light)
    if rng.random() < 0.3:
        glare = clouds(noise, SIDE, SIDE, 6, 6) - 0.3
        glare *= 1 + clouds(noise, SIDE, SIDE, 200, 200) * rng.uniform(0, 0.25)
        paint(scene, solid(scene.shape, (255,) * 3), np.clip(glare, 0, 1) * rng.uniform(0.2, 0.68))
    if rng.random() < 0.7:
        _, jpeg = cv2.imencode(".jpg", scene, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(30, 92)])
        return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return scene
