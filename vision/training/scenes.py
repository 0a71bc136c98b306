"""Labelled scenes. Each invents its own deck and table, so that neither can be memorised.

Close scenes train the finder and the reader. Wide scenes, of a whole table, train the segmenter.
"""

from functools import lru_cache
from random import Random

import cv2
import numpy as np

from vision.detect import network_spec
from vision.names import PACK
from vision.pixels import Floats, Picture, Point, grey
from vision.render import layouts
from vision.render.clutter import draw_wear
from vision.render.compose import clouds, lit, project
from vision.render.deck import BACK, Corner, Deck, PrintedFace
from vision.render.glyphs import paint, solid
from vision.render.layouts import turn_by
from vision.render.painter import Lamp, TablePainter
from vision.render.tables import any_surface, draw_table
from vision.render.view import View
from vision.training import arrangements
from vision.training.stock import training_stock

SIDE, WIDE_SIDE = 512, 320
MOST_LABELS = 96
COLUMNS = 11
X, Y, UP_X, UP_Y, HEIGHT, CENTRE_X, CENTRE_Y, CARD, LEGIBLE, RIGHT_HAND, WHOLE = range(COLUMNS)
"""The columns of a label, which is of one index or of a `WHOLE` face. Unused rows have no height.
"""
SCENES_PER_STOCK, WIDE_SCENES_PER_DECK = 100, 4
LARGEST_PRINT = 72


def draw_close_scene(seed: int) -> tuple[Picture, Floats]:
    """Return a picture of a few groups of cards, and its labels."""
    painter = paint_close_scene(seed)
    rows = sorted((row for row, _ in labels_of(painter)), key=lambda row: -row[LEGIBLE])
    labels = np.zeros((MOST_LABELS, COLUMNS), np.float32)
    labels[: len(rows)] = np.reshape(rows[:MOST_LABELS], (-1, COLUMNS))
    labels[:, [X, Y, HEIGHT, CENTRE_X, CENTRE_Y]] *= SIDE / len(painter.picture)
    scene = cv2.resize(painter.picture, (SIDE, SIDE), interpolation=cv2.INTER_AREA)
    heights = labels[(labels[:, HEIGHT] > 0) & (labels[:, WHOLE] == 0), HEIGHT]
    index = float(np.median(heights)) if len(heights) else 36
    return photograph(scene, Random(f"light {seed}"), index), labels


def paint_close_scene(seed: int, side: int = SIDE) -> TablePainter:
    """Draw a close scene, at twice `side` where the cards would otherwise be aliased."""
    rng, stock = Random(seed), training_stock(seed // SCENES_PER_STOCK)
    # A few scenes are far too near or too far, as most levels of a photo's pyramid are.
    low, high = rng.choices([(21, 60), (7, 21), (60, 220)], [80, 11, 9])[0]
    index = low * (high / low) ** rng.random()
    deck = Deck(rng, stock, min(LARGEST_PRINT, max(24, index * 1.15)))
    zoom = index / deck.index
    table, span = draw_table(rng, stock, (side, side), zoom * deck.mm), side / zoom
    if zoom < 0.8:
        table, zoom = cv2.resize(table, (side * 2, side * 2)), zoom * 2
    tidy = rng.random() < 0.35
    slant = rng.choices([0.15, 0.7, 1.25], [4, 4, 2 + 5 * tidy])[0] * rng.random() ** 0.7
    distance = max(0.8 * span, 130 * 7 ** rng.random() * deck.mm)
    painter = _new_painter(rng, table, deck, zoom, slant, distance)
    if tidy:
        _lay(painter, rng, arrangements.set_out(rng, deck, span / 2 - deck.width * rng.random()))
        return painter
    heap = rng.random() < 0.2
    groups = rng.randint(4, 8) if heap else rng.choice([0, 1, 1, 2, 2, 2, 3, 3, 4, 4])
    spread = min(deck.height * 0.9, span * 0.33) if heap else span * 0.33
    spots = [_anywhere(rng, spread) for _ in range(groups + (span > 8 * deck.height) * 3)]
    for spot in spots:
        _lay(painter, rng, arrangements.any_group(rng, deck, spot))
    if rng.random() < 0.3:
        make = rng.choice([arrangements.open_hand] * 3 + [arrangements.holding_hand])
        at = rng.choice(spots or [0]) + _anywhere(rng, deck.width * 0.7)
        painter.draw_hands([make(rng, deck, at, rng.uniform(0, 6.3))])
    return painter


@lru_cache(maxsize=1)
def _small_deck(seed: int) -> Deck:
    return Deck(
        Random(f"deck {seed}"), training_stock(seed * WIDE_SCENES_PER_DECK // SCENES_PER_STOCK), 22
    )


def draw_wide_scene(seed: int) -> tuple[Picture, Picture]:
    """Return a small picture of a table with its players, and each pixel's `SegmentClass`."""
    rng, deck = Random(f"wide {seed}"), _small_deck(seed // WIDE_SCENES_PER_DECK)
    side = 2 * WIDE_SIDE
    zoom = 2 * network_spec.SEGMENTER_HEIGHT * 1.5 ** rng.triangular(-1.5, 1.2, 0) / deck.index
    table, span = draw_table(rng, deck.stock, (side, side), zoom * deck.mm), side / zoom
    slant = rng.choices([0.3, 0.8], [4, 1])[0] * rng.random()
    painter = _new_painter(rng, table, deck, zoom, slant, rng.uniform(550, 1200) * deck.mm)
    spots = [_anywhere(rng, span * 0.48) for _ in range(rng.randint(1, 8))]
    heap = [spots[0] + _anywhere(rng, deck.height) for _ in range(rng.choice([0, 0, 3, 9]))]
    tidy = rng.random() < 0.3
    if tidy:
        apart = arrangements.set_out(rng, deck, deck.height * rng.uniform(1, 4))
        _lay(painter, rng, [(card, pose.carried(spots[0])) for card, pose in apart])
    for spot in spots[1:3] if tidy else spots + heap:
        _lay(painter, rng, arrangements.any_group(rng, deck, spot))
    if rng.random() < 0.15:
        washed = layouts.pile(rng, deck, rng.randint(15, 50), rng.uniform(0.5, 1.8))
        _lay(painter, rng, [(BACK, pose.carried(spots[-1])) for pose in washed])
    hands = []
    for make in [arrangements.open_hand, arrangements.holding_hand] * rng.choice([0, 1, 2, 2, 3]):
        touching = make is arrangements.open_hand and rng.random() < 0.6
        at = (
            rng.choice(spots) + _anywhere(rng, deck.width) if touching else _anywhere(rng, span / 2)
        )
        hands.append(make(rng, deck, at, float(np.angle(at / 1j)) + rng.gauss(0, 0.6)))
    painter.draw_hands(hands)
    scene = cv2.resize(painter.picture, (WIDE_SIDE, WIDE_SIDE), interpolation=cv2.INTER_AREA)
    segments = painter.segments()[::2, ::2]
    if rng.random() < 0.6:
        scene = _with_textured_hands(scene, segments, rng, deck)
    return photograph(scene, rng, network_spec.SEGMENTER_HEIGHT), segments


def _with_textured_hands(scene: Picture, segments: Picture, rng: Random, deck: Deck) -> Picture:
    """Shade hands and sleeves with any pattern, for the creases and hair that drawn ones lack."""
    cloth = grey(any_surface(rng, deck.stock)(rng, deck.stock, scene.shape[1::-1], 0.4))
    texture = (cloth - cloth.mean()) / (cloth.std() + 4) * rng.uniform(0, 0.45) ** 2
    return lit(scene, 1 + texture * (segments == network_spec.SegmentClass.HAND))


def _anywhere(rng: Random, reach: float) -> Point:
    return complex(rng.uniform(-1, 1), rng.uniform(-1, 1)) * reach


def _new_painter(
    rng: Random, table: Picture, deck: Deck, zoom: float, slant: float, distance: float
) -> TablePainter:
    leaning = slant * turn_by(rng.uniform(0, 6.3))
    view = View.above(len(table) * (0.5 + 0.5j), zoom, distance, leaning)
    return TablePainter(table, view, deck, Lamp.invented(rng))


def _lay(painter: TablePainter, rng: Random, cards: arrangements.Placed) -> None:
    for card, pose in cards:
        painter.draw_card(card, pose, rng.uniform(0.94, 1))


def labels_of(painter: TablePainter) -> list[tuple[list[float], int]]:
    """Return a label for all that shows, each with its card's place in `painter.drawn`."""
    rows = []
    for number, (_, face, matrix) in enumerate(painter.drawn):
        if face is None or matrix is None or face.card not in PACK:
            continue
        middle = _middle(face)
        centre = project(matrix, middle.centre)
        for corner in face.corners:
            seen = _seen(painter.owner, number, corner, matrix)
            rank, suit = (seen[:5].mean() - 0.4) / 0.35, (seen[5:].mean() - 0.28) / 0.34
            card = face.corners_read_as or face.card
            rows.append(([*_label(card, corner, matrix, centre, min(rank, suit)), 0], number))
        shown = (_seen(painter.owner, number, middle, matrix).mean() - 0.55) / 0.25
        whole = Corner(middle.centre, 0, middle.height * network_spec.WHOLE_FACE, True, False)
        rows.append(([*_label(face.card, whole, matrix, centre, shown), 1], number))
    return [(row, number) for row, number in rows if row[LEGIBLE] > 0]


def _middle(face: PrintedFace) -> Corner:
    height, width = face.pixels.shape[:2]
    return Corner(complex(width, height) / 2, width, height, True, False)


def _seen(owner: Picture, number: int, part: Corner, matrix: Floats) -> Floats:
    """Return a grid of whether each bit of the part shows, from its top to its bottom."""
    xs, ys = np.meshgrid(np.linspace(-0.44, 0.44, 8), np.linspace(-0.46, 0.46, 9))
    offsets = np.dstack([xs * part.width, ys * part.height]) * (1 if part.upright else -1)
    points = cv2.perspectiveTransform(np.add(offsets, (part.centre.real, part.centre.imag)), matrix)
    inside = ((points >= 0) & (points < len(owner))).all(axis=2)
    x, y = np.clip(points, 0, len(owner) - 1).astype(int).transpose(2, 0, 1)
    return np.asarray(inside & (owner[y, x] == number))


def _label(card: str, part: Corner, matrix: Floats, centre: Point, shown: float) -> list[float]:
    """Return a label's columns up to `RIGHT_HAND` for one part of a card."""
    half: Point = part.height * (-0.5j if part.upright else 0.5j)
    at = project(matrix, part.centre)
    up = project(matrix, part.centre + half) - project(matrix, part.centre - half)
    across = project(matrix, part.centre + half * 1j) - project(matrix, part.centre - half * 1j)
    # A card that is seen nearly edge on cannot be read, however much of it shows.
    openness = abs((up.conjugate() * across).imag) / max(abs(up), abs(across)) ** 2
    legible = float(np.clip(min(shown, (openness - 0.2) / 0.15), 0, 1))
    pose = [at.real, at.imag, up.real / abs(up), up.imag / abs(up), abs(up)]
    return [*pose, centre.real, centre.imag, PACK.index(card), legible, part.right_hand]


def photograph(scene: Picture, rng: Random, index: float) -> Picture:
    """Add uneven light, shadows, glare, poor focus and compression. `index` is its height."""
    noise, size = np.random.default_rng(rng.getrandbits(32)), (scene.shape[1], scene.shape[0])
    if rng.random() < 0.25:
        draw_wear(scene, rng, min(index, 60) / 9)
    if rng.random() < 0.1:
        # Out of focus, so that the reader learns to doubt what it cannot make out.
        scene = cv2.GaussianBlur(scene, (0, 0), min(index, 60) * rng.uniform(0.025, 0.065))
    light = 1 + clouds(noise, *size, 3, 3) * rng.uniform(0, 0.18)
    if rng.random() < 0.35:
        edge = clouds(noise, *size, 4, 4) * rng.choice([2, 8, 30])
        light *= 1 - np.clip(edge, 0, 1) * rng.uniform(0.2, 0.6)
    scene = lit(scene, light)
    if rng.random() < 0.3:
        glare = clouds(noise, *size, 6, 6) - 0.3
        glare *= 1 + clouds(noise, *size, 200, 200) * rng.uniform(0, 0.25)
        paint(scene, solid(scene.shape, (255,) * 3), np.clip(glare, 0, 1) * rng.uniform(0.2, 0.68))
    if rng.random() < 0.7:
        _, jpeg = cv2.imencode(".jpg", scene, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(30, 92)])
        return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return scene
