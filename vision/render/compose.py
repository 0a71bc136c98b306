"""Draws a card into a picture in perspective, and adds shadows and uneven light."""

from functools import lru_cache

import cv2
import numpy as np

from vision.pixels import Box, Floats, Picture, Point
from vision.render.glyphs import Colour, paint, solid
from vision.render.layouts import Pose

PAD = 4


def placing(pose: Pose, width: int, height: int) -> Floats:
    """Return the 3x3 matrix from the pixels of a face at this pose to those of the table."""
    shift, turn = pose.centre - pose.turn * complex(width, height) / 2, pose.turn
    return np.array(
        [[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag], [0, 0, 1]]
    )


def project(matrix: Floats, point: Point) -> Point:
    """Return a point as a 3x3 perspective matrix maps it."""
    x, y, depth = matrix @ (point.real, point.imag, 1)
    return complex(x / depth, y / depth)


@lru_cache(maxsize=8)
def _rounded(width: int, height: int) -> Picture:
    """Return the mask of a card with rounded corners."""
    mask, radius = np.zeros((height, width), np.uint8), max(1, round(height * 0.04))
    cv2.rectangle(mask, (radius, 0), (width - radius - 1, height), 255, -1)
    cv2.rectangle(mask, (0, radius), (width, height - radius - 1), 255, -1)
    for x in (radius, width - radius - 1):
        for y in (radius, height - radius - 1):
            cv2.circle(mask, (x, y), radius, 255, -1)
    return mask


def put_card(
    table: Picture, face: Picture, matrix: Floats, paper: Colour, shade: float, fall: Point
) -> tuple[Box, Picture]:
    """Draw a card over its shadow, which is offset by `fall`.

    Return the box that was drawn in, and how much of each of its pixels the card covers.
    """
    height, width = face.shape[:2]
    outline = [project(matrix, p) for p in (0, width, complex(width, height), height * 1j)]
    box = Box.around(outline, PAD + abs(fall)).within(Box.of(table))
    edge_on = abs(((outline[1] - outline[0]).conjugate() * (outline[3] - outline[0])).imag) < 1
    if box.empty or edge_on:
        return box, np.zeros((box.height, box.width), np.float32)
    # OpenCV counts from pixel centres, and everything here from pixel corners.
    local = _shift(-box.origin - (0.5 + 0.5j)) @ matrix @ _shift(0.5 + 0.5j)
    tinted = cv2.multiply(face, solid(face.shape, paper), scale=1 / 255)
    size = (box.width, box.height)
    warped = cv2.warpPerspective(tinted, local, size, borderMode=cv2.BORDER_REPLICATE)
    cover = cv2.warpPerspective(_rounded(width, height), local, size).astype(np.float32) / 255
    cast_shadow(box.cut(table), cover, shade, fall, softness=2 + round(abs(fall)))
    paint(box.cut(table), warped, cover)
    return box, cover


def cast_shadow(under: Picture, cover: Picture, shade: float, fall: Point, softness: int) -> None:
    """Darken `under` with the shape of `cover`, offset by `fall` and blurred."""
    shadow = cv2.warpAffine(cover, _shift(fall)[:2], cover.shape[::-1])
    paint(under, np.zeros_like(under), cv2.blur(shadow, (softness, softness)) * shade)


def clouds(noise: np.random.Generator, width: int, height: int, across: int, down: int) -> Floats:
    """Return smooth noise of about unit strength, with so many bumps across and down."""
    coarse = noise.standard_normal((down, across), np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def lit(picture: Picture, light: Floats) -> Picture:
    """Return the picture with each pixel multiplied by the `light` there."""
    return cv2.multiply(picture, cv2.merge([light.astype(np.float32)] * 3), dtype=cv2.CV_8U)


def _shift(by: Point) -> Floats:
    return np.array([[1, 0, by.real], [0, 1, by.imag], [0, 0, 1]])
