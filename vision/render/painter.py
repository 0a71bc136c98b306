"""Draws cards and hands into a picture of a table, and notes which of them each pixel shows."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import cv2
import numpy as np

from vision.detect.network_spec import SegmentClass
from vision.pixels import Box, Floats, Picture, Point
from vision.render.art import pixel
from vision.render.compose import clouds, lit, placing, put_card
from vision.render.deck import ADVERT, BACK, Deck, PrintedFace
from vision.render.glyphs import Colour, paint
from vision.render.hands import Bone, PosedHand, bones, draw_limb, paint_limbs
from vision.render.layouts import Pose, turn_by
from vision.render.view import View, frame, moved

SHADOW_SHRINK = 6


@dataclass(frozen=True)
class Lamp:
    """The light on a table, and the shadows that it casts."""

    paper: Colour
    """The colour of a card's paper under it."""
    fall: Point
    """Where the shadow of a point at unit height falls."""
    card_shade: float
    hand_shade: float
    softness: float
    """The blur of a hand's shadow, in millimetres."""

    @staticmethod
    def invented(rng: Random) -> "Lamp":
        white = rng.uniform(205, 255)
        return Lamp(
            (white * rng.uniform(0.88, 1), white * rng.uniform(0.96, 1), white),
            turn_by(rng.uniform(0, 6.3)) * rng.uniform(0.1, 0.9),
            rng.uniform(0.08, 0.6),
            rng.choice([0, 0.2, 0.3, 0.45, 0.6]),
            rng.uniform(3, 30),
        )


class PaintedItem(NamedTuple):
    """A card or a hand that was painted. Only a card has a face and a matrix."""

    kind: SegmentClass
    face: PrintedFace | None = None
    matrix: Floats | None = None
    """The matrix from the face's pixels to the picture's."""


class TablePainter:
    """Paints cards and hands on `picture`. Places on the table are in the deck's pixels."""

    def __init__(self, picture: Picture, view: View, deck: Deck, lamp: Lamp) -> None:
        self.picture, self._view, self._deck, self._lamp = picture, view, deck, lamp
        self.drawn = [PaintedItem(SegmentClass.OTHER)]
        self.owner = np.zeros(picture.shape[:2], np.uint16)
        """For each pixel, its place in `drawn`."""

    def copy(self) -> "TablePainter":
        twin = copy.copy(self)
        twin.picture, twin.owner, twin.drawn = self.picture.copy(), self.owner.copy(), [*self.drawn]
        return twin

    def segments(self) -> Picture:
        """Return the true `SegmentClass` of each pixel."""
        return np.array([each.kind for each in self.drawn], np.uint8)[self.owner]

    def draw_card(self, card: str, pose: Pose, light: float = 1) -> None:
        """Draw a card that lies on the table, over all that was drawn before."""
        kind = SegmentClass.BACK if card in (BACK, ADVERT) else SegmentClass.LYING
        self._card(card, frame(), pose, kind, light)

    def draw_hands(self, hands: Sequence[PosedHand]) -> None:
        """Draw hands above all that lies on the table, with their shadows and their cards."""
        skeletons = [bones(hand, self._deck.mm) for hand in hands]
        for hand, (thumb, rest) in zip(hands, skeletons, strict=True):
            self._shadow(hand, thumb + rest)
        for hand, (thumb, rest) in zip(hands, skeletons, strict=True):
            faces_show = self._view.sees_front(hand.grip.plane)
            under, over = (rest, thumb) if hand.pinches else ([], rest + thumb)
            under, over = (under, over) if faces_show else (over, under)
            self._limbs(hand, under)
            self._held_cards(hand, faces_show)
            self._limbs(hand, over)

    def _held_cards(self, hand: PosedHand, faces_show: bool) -> None:
        rng = Random(hand.style)
        light, cupping = rng.uniform(0.78, 1.04), rng.choice([0, rng.uniform(0, 0.6)])
        for card, pose in hand.cards[:: 1 if faces_show else -1]:
            angle = float(np.angle(pose.turn))
            plane = hand.grip.plane @ frame(pose.centre, 0, pose.turn, 0, -cupping * angle)
            shown = card if self._view.sees_front(plane) else BACK
            self._card(shown, plane, Pose(0, 1), SegmentClass.HELD, light)

    def _card(self, card: str, plane: Floats, pose: Pose, kind: SegmentClass, light: float) -> None:
        deck, lamp = self._deck, self._lamp
        face = deck.face(card)
        matrix = self._view.homography(plane) @ placing(pose, deck.width, deck.height)
        paper = tuple(min(255, channel * light) for channel in lamp.paper)
        fall = lamp.fall * deck.mm * self._view.zoom * 2
        box, cover = put_card(self.picture, face.pixels, matrix, paper, lamp.card_shade, fall)
        self._own(box, cover, PaintedItem(kind, face, matrix))

    def _own(self, box: Box, cover: Picture, drawn: PaintedItem) -> None:
        """Note that the covered pixels of this box now show that item."""
        box.cut(self.owner)[cover > 0.5] = len(self.drawn)
        self.drawn.append(drawn)

    def _limbs(self, hand: PosedHand, limbs: list[Bone]) -> None:
        if not limbs:
            return
        ends, zooms = self._view.project(np.stack([bone.ends for bone in limbs]))
        radii = zooms * [bone.radii for bone in limbs]
        box = Box.around(ends.ravel().tolist(), radii.max()).within(Box.of(self.picture))
        if box.empty:
            return
        ends = ends - box.origin
        page, mask = box.cut(self.picture).copy(), np.zeros((box.height, box.width), np.uint8)
        for each in zip(ends.tolist(), radii.tolist(), strict=True):
            draw_limb(mask, *each, (255,))
        paint_limbs(page, limbs, ends, radii, hand.person, -self._lamp.fall)
        soft = 1 + 2 * round(self._deck.mm * self._view.zoom)
        blur = soft + round(abs(hand.smear.real)), soft + round(abs(hand.smear.imag))
        bumps = 2 + round(box.width / soft / 5), 2 + round(box.height / soft / 5)
        mottle = 1 + 0.035 * clouds(np.random.default_rng(hand.style), *mask.shape[::-1], *bumps)
        cover = cv2.blur(mask, (blur[0] - soft + 2, blur[1] - soft + 2)).astype(np.float32) / 255
        paint(box.cut(self.picture), cv2.blur(lit(page, mottle), blur), cover)
        self._own(box, cover, PaintedItem(SegmentClass.HAND))

    def _shadow(self, hand: PosedHand, limbs: list[Bone]) -> None:
        lamp, deck = self._lamp, self._deck
        if not lamp.hand_shade:
            return
        rows, columns = self.picture.shape[:2]
        mask = np.zeros((-(-rows // SHADOW_SHRINK), -(-columns // SHADOW_SHRINK)), np.uint8)

        def cast(points: Floats) -> tuple[Floats, Floats]:
            fallen = points + points[..., 2:] * (lamp.fall.real, lamp.fall.imag, -1)
            at, zooms = self._view.project(fallen)
            return at / SHADOW_SHRINK, zooms / SHADOW_SHRINK

        dark = (round(255 * lamp.hand_shade),)
        for bone, ends, zooms in zip(limbs, *cast(np.stack([b.ends for b in limbs])), strict=True):
            draw_limb(mask, ends.tolist(), (zooms * bone.radii).tolist(), dark)
        for _, pose in hand.cards:
            corners = np.array([(p.real, p.imag, 0) for p in pose.outline(deck.width, deck.height)])
            outline = [pixel(point) for point in cast(moved(hand.grip.plane, corners))[0]]
            cv2.fillConvexPoly(mask, np.array(outline, np.int32), dark)
        soft = 1 + round(lamp.softness * deck.mm * self._view.zoom / SHADOW_SHRINK)
        mask = cv2.blur(mask, (soft, soft))
        small = Box.bounding(mask)
        if not small.empty:
            under = small.scaled(SHADOW_SHRINK).cut(self.picture)
            light = cv2.resize(255 - small.cut(mask), under.shape[1::-1])
            under[:] = cv2.multiply(under, cv2.merge([light] * 3), scale=1 / 255)
