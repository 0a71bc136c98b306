"""Glyphs as masks: cut from sheets, made lighter or bolder, and stamped in ink."""

from pathlib import Path

import cv2
import numpy as np

from vision.pixels import Picture, Point, resized

Colour = tuple[float, ...]
Typeface = dict[str, Picture]

LETTERS = "A23456789JQK10OER"
"""The characters of a typeface, in the order of a sheet's columns."""
CELL = 64
UNSEEN_SHEET = Path(__file__).parent / "unseen_type.png"


def trimmed(mask: Picture) -> Picture:
    """Return a mask without its empty border."""
    left, top, width, height = cv2.boundingRect((mask > 60).astype(np.uint8))
    return mask[top : top + height, left : left + width] if width else mask


def cut_sheet(path: Path) -> list[Picture]:
    """Return the glyphs of a sheet, row by row."""
    sheet = np.asarray(cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_GRAYSCALE))
    return [
        trimmed(sheet[top : top + CELL, left : left + CELL])
        for top in range(0, sheet.shape[0], CELL)
        for left in range(0, sheet.shape[1], CELL)
    ]


def typefaces(path: Path) -> list[Typeface]:
    """Return the typefaces of a sheet that has one in each row."""
    glyphs, across = cut_sheet(path), len(LETTERS)
    rows = (glyphs[at : at + across] for at in range(0, len(glyphs), across))
    return [dict(zip(LETTERS, row, strict=True)) for row in rows]


def emboldened(mask: Picture, pixels: int) -> Picture:
    """Return a mask with its strokes thickened by so many pixels."""
    if not pixels:
        return mask
    brush = np.ones((pixels + 1, pixels + 1), np.uint8)
    return trimmed(cv2.dilate(np.pad(mask, pixels), brush))


def side_by_side(masks: list[Picture], gap: int) -> Picture:
    """Join masks into one, from left to right."""
    height = masks[0].shape[0]
    parts = []
    for mask in masks:
        parts += [resized(mask, mask.shape[1], height), np.zeros((height, gap), np.uint8)]
    return np.hstack(parts[:-1])


def stamp(page: Picture, mask: Picture, centre: Point, size: Point, ink: Colour) -> None:
    """Print `mask`, stretched to `size`, clipped to the page."""
    mask = resized(mask, size.real, size.imag)
    height, width = mask.shape
    left, top = round(centre.real - width / 2), round(centre.imag - height / 2)
    under = page[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    if under.size:
        cover = mask[max(-top, 0) :, max(-left, 0) :][: under.shape[0], : under.shape[1]]
        paint(under, solid(under.shape, ink), cover.astype(np.float32) / 255)


def solid(shape: tuple[int, ...], colour: Colour) -> Picture:
    """Return a picture of one colour, with the rows and columns of `shape`."""
    page = np.empty((*shape[:2], 3), np.uint8)
    return cv2.rectangle(page, (0, 0), (shape[1], shape[0]), colour, -1)


def paint(under: Picture, over: Picture, cover: Picture) -> None:
    """Blend `over` into `under` in place, by `cover`, which runs from 0 to 1."""
    under[:] = cv2.blendLinear(over, under, cover, 1 - cover)
