"""Films simulated people at a table, and says what each frame truly shows."""

import cmath
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from vision.pixels import Box, Frame, Picture, Point
from vision.render.deck import Deck, PrintStock
from vision.render.habits import FilmedHabits
from vision.render.hands import PosedHand
from vision.render.layouts import Pose, turn_by
from vision.render.lens import Lens
from vision.render.painter import Lamp, TablePainter
from vision.render.players import FRAME_SECONDS, Movement, SeatedPlayers, TableCard
from vision.render.tables import Surface, draw_table
from vision.render.view import View


@dataclass(frozen=True)
class Conditions:
    """The camera, cloth and light of a film, and how its players hold their cards."""

    size: tuple[int, int]
    index_height: float
    surface: Surface | None = None
    """What draws the table. By default it is any table, with things on it."""
    brightness: float = 1
    sway: float = 0
    """How many pixels the camera swings to either side."""
    fans_at: tuple[float, float] = (0.8, 1.3)
    """How far out people hold their cards, as shares of the way to the picture's edge."""
    tremor: float = 0
    """How much their hands shake, in millimetres."""
    frames_held: int = 1
    """A slow camera gives each picture so many times."""
    plain_deck: bool = False

    @staticmethod
    def invented(rng: Random) -> "Conditions":
        """Return random conditions, from easy to hard."""
        rows = rng.choice([720, 720, 900, 1080])
        return Conditions(
            (rows * 16 // 9, rows),
            rows * rng.uniform(0.03, 0.042),
            brightness=rng.choice([1, 1.15, rng.uniform(0.25, 1)]),
            sway=rng.choice([0, 0, rng.uniform(0, 4)]),
            tremor=rng.choice([0, 0, rng.uniform(0, 2)]),
            frames_held=rng.choice([1] * 6 + [3, 5]),
            fans_at=rng.choices([(0.8, 1.3), (1.4, 2)], [7, 3])[0],
        )


@dataclass(frozen=True)
class Shot:
    """One frame of a film, with the truth about it."""

    frame: Frame
    painter: TablePainter
    """What was drawn, before the camera swayed by `shift`. Lying cards were drawn first."""
    shift: Point
    lying: tuple[TableCard, ...]


class Film:
    """A simulated table with its deck and four players, all invented from `seed`."""

    def __init__(self, seed: str, stock: PrintStock, conditions: Conditions) -> None:
        self._rng = rng = Random(seed)
        self._conditions, (width, height) = conditions, conditions.size
        deck = Deck(rng, stock, conditions.index_height, conditions.plain_deck)
        surface = conditions.surface or draw_table
        slant = rng.choice([0.15, 0.45]) * rng.random() * turn_by(rng.uniform(0, 6.3))
        centre = complex(width * rng.gauss(0.5, 0.03), height * rng.gauss(0.5, 0.03))
        distance = rng.uniform(650, 1100) * deck.mm
        view = View.above(centre, 1, distance, slant, turn_by(rng.gauss(0, 0.08)))
        self._bare = TablePainter(
            surface(rng, stock, conditions.size, deck.mm), view, deck, Lamp.invented(rng)
        )
        edges = [min(side / 2, 430 * deck.mm) for side in (height, width) * 2]
        self.room = SeatedPlayers(
            rng, deck, [edge * rng.uniform(*conditions.fans_at) for edge in edges]
        )
        self.habits, self._lens = FilmedHabits(self.room), Lens(rng, width, height)
        self._cards: tuple[list[tuple[str, Pose]], TablePainter] = [], self._bare
        self._resting: tuple[TablePainter, list[PosedHand], TablePainter] = (
            self._bare,
            [],
            self._bare,
        )
        self._last_hands: list[PosedHand] = []

    def shots(self, script: Movement, start: float, seconds: float) -> Iterator[Shot]:
        """Run the script, such as `habits.evening()`, for `start` seconds and then film it."""
        room, rng, conditions = self.room, self._rng, self._conditions
        exposure = aim = 1.0
        shot, knock, swing = None, 0j, rng.uniform(1, 6) + 1j * rng.uniform(1, 6)
        for number, _ in enumerate(script):
            room.now = now = number * FRAME_SECONDS
            if now > start + seconds:
                return
            aim = rng.uniform(0.75, 1.1) if rng.random() < 0.03 else aim
            exposure += (aim - exposure) * 0.4
            knock += complex(rng.gauss(0, 12), rng.gauss(0, 12)) * (rng.random() < 0.002)
            if now >= start and (shot is None or number % conditions.frames_held == 0):
                sway = complex(cmath.sin(swing.real * now).real, cmath.sin(swing.imag * now).real)
                painter, shift = self._draw(), knock + conditions.sway * sway
                picture = self._expose(painter.picture, shift, exposure)
                shot = Shot(Frame(picture, now), painter, shift, tuple(map(replace, room.cards)))
            if shot:
                yield replace(shot, frame=Frame(shot.frame.picture, now))

    def _expose(self, picture: Picture, shift: Point, exposure: float) -> Picture:
        if shift:
            matrix = np.array([[1, 0, shift.real], [0, 1, shift.imag]])
            picture = cv2.warpAffine(
                picture, matrix, self._conditions.size, borderMode=cv2.BORDER_REFLECT
            )
        return self._lens.expose(picture, Box.of(picture), exposure * self._conditions.brightness)

    def _draw(self) -> TablePainter:
        """Draw the room. The cards and the hands that keep still are drawn only once."""
        cards, (drawn, painter) = [(c.showing, c.pose) for c in self.room.cards], self._cards
        if cards != drawn:
            kept = len(drawn) if cards[: len(drawn)] == drawn else 0
            painter = (painter if kept else self._bare).copy()
            for face, pose in cards[kept:]:
                painter.draw_card(face, pose)
            self._cards = cards, painter
        hands = [hand for p in self.room.players for hand in (self._trembling(p.holder), p.hand)]
        resting = [hand for hand in hands if hand in self._last_hands]
        if self._resting[:2] != (painter, resting):
            self._resting = painter, resting, painter.copy()
            self._resting[2].draw_hands(resting)
        self._last_hands, painter = hands, self._resting[2].copy()
        painter.draw_hands([hand for hand in hands if hand not in resting])
        return painter

    def _trembling(self, hand: PosedHand) -> PosedHand:
        if not (tremor := self._conditions.tremor * self.room.deck.mm):
            return hand
        shake = complex(self._rng.gauss(0, tremor), self._rng.gauss(0, tremor))
        return replace(hand, grip=hand.grip._replace(at=hand.grip.at + shake))
