"""Where the zones are, how large the cards are, and what the empty table looks like."""

import cmath
import statistics
from itertools import combinations
from pathlib import Path
from typing import Annotated, Literal, Self

import cv2
import numpy as np
from pydantic import Field, model_validator

from vision.documents import Document, StoredPicture, read_document, write_document
from vision.glance import BLURRED_EDGE, THUMBNAIL_WIDTH, edge_width, thumbnail
from vision.indices import Index, Pyramid
from vision.pixels import Box, Picture, Point
from vision.recogniser import Recogniser
from vision.sightings import Sighting

DEALING_ZONE = 4
LEAST_INDEX = 26
LEAST_ZONE = 4
"""A zone's shorter side, in index heights."""

Caution = Literal["glare", "blur", "small", "dark"]
Level = Annotated[float, Field(ge=0, le=255)]


class CalibrationError(ValueError):
    def __init__(self, reason: Literal["count", "layout"], seen: int, wanted: int) -> None:
        self.reason, self.seen, self.wanted = reason, seen, wanted
        advice = {"count": f"expected {wanted} cards but saw {seen}"}
        super().__init__(advice.get(reason, "lay one card before each seat, well apart"))


class Calibration(Document):
    version: Literal[1] = 1
    size: tuple[Annotated[int, Field(gt=0)], Annotated[int, Field(gt=0)]]
    index_height: float = Field(ge=8, le=1000)
    zones: dict[Annotated[int, Field(ge=0, le=DEALING_ZONE)], Box]
    paper: tuple[Level, Level, Level]
    table: StoredPicture = Field(repr=False)
    """A thumbnail of the table without cards, too small to read anything in."""

    @model_validator(mode="after")
    def _zones_fit(self) -> Self:
        if set(self.zones) not in ({0, 1, 2, 3}, {DEALING_ZONE}):
            raise ValueError("zones must be 0 to 3, or 4 alone")
        for number, box in self.zones.items():
            if box.within(self.picture) != box or min(box.width, box.height) < self.size[0] / 60:
                raise ValueError(f"zone {number} is empty or lies outside the picture")
        for one, other in combinations(self.zones, 2):
            if not self.zones[one].within(self.zones[other]).empty:
                raise ValueError(f"zones {one} and {other} overlap")
        rows = max(1, round(self.size[1] * THUMBNAIL_WIDTH / self.size[0]))
        if self.table.shape[:2] != (rows, THUMBNAIL_WIDTH):
            raise ValueError("the table's thumbnail does not match the picture's size")
        return self

    @staticmethod
    def load(path: Path) -> "Calibration":
        return read_document(Calibration, path)

    def save(self, path: Path) -> None:
        write_document(self, path)

    @property
    def picture(self) -> Box:
        return Box(0, 0, *self.size)

    def moved(self, zone: int, right: int, down: int) -> "Calibration":
        """As far as it can go, up to the edge of the picture or another zone."""
        return self._adjusted(zone, (right, down, right, down))

    def resized(self, zone: int, wider: int, taller: int) -> "Calibration":
        """Each side moves by half, or as far as it can."""
        changed = self
        for side, change in enumerate((-wider, -taller, wider, taller)):
            steps = [round(change / 2) * (at == side) for at in range(4)]
            changed = changed._adjusted(zone, tuple(steps))
        return changed

    def turned(self) -> "Calibration":
        """Each zone given to the seat before, for a camera whose bottom edge is not south."""
        if DEALING_ZONE in self.zones:
            return self
        return self.model_copy(update={"zones": {n: self.zones[(n + 1) % 4] for n in range(4)}})

    def _adjusted(self, zone: int, steps: tuple[int, ...]) -> "Calibration":
        box, pixels = self.zones[zone], max(map(abs, steps))
        for done in range(1, pixels + 1):
            sides = zip(self.zones[zone], steps, strict=True)
            tried = Box(*(side + round(step * done / pixels) for side, step in sides))
            if not self._has_room(zone, tried):
                break
            box = tried
        return self.model_copy(update={"zones": {**self.zones, zone: box}})

    def _has_room(self, zone: int, box: Box) -> bool:
        now = self.zones[zone]
        least = min(max(LEAST_ZONE * self.index_height, self.size[0] / 60), now.width, now.height)
        clear = all(box.within(other).empty for n, other in self.zones.items() if n != zone)
        return clear and box.within(self.picture) == box and min(box.width, box.height) >= least


def calibrate(picture: Picture, recogniser: Recogniser) -> Calibration:
    """From one card at each seat. Seat 0 is at the bottom of the picture, and 1 on the right."""
    cards = _cards(picture, recogniser, 4)
    return _measured(
        picture, cards, _zones([card.centre for card in cards], Box.of(picture), cards)
    )


def calibrate_dealing(picture: Picture, recogniser: Recogniser) -> Calibration:
    """From one card held over the upward camera, at the height where cards will pass."""
    return _measured(picture, _cards(picture, recogniser, 1), {DEALING_ZONE: Box.of(picture)})


def cautions(picture: Picture, recogniser: Recogniser) -> list[Caution]:
    """What would make this picture hard to read. It should show some cards."""
    cards = recogniser.read(picture).sightings
    indices = [index for card in cards for index in card.indices]
    patches = [_patch(picture, index) for index in indices]
    height = statistics.median(index.height for index in indices) if indices else None
    blur = statistics.median(map(edge_width, patches)) if patches else edge_width(picture)
    found: dict[Caution, bool] = {
        "glare": _has_glare(picture, cards, patches),
        "blur": blur > 0.8 * BLURRED_EDGE * (height or 1.5 * LEAST_INDEX),
        "small": height is not None and height < LEAST_INDEX,
        "dark": int(thumbnail(picture).max()) < 80,
    }
    return [caution for caution, present in found.items() if present]


def _has_glare(picture: Picture, cards: tuple[Sighting, ...], patches: list[Picture]) -> bool:
    """Ink washed pale, or a burnt-out patch of table."""
    small = thumbnail(picture)
    burnt = (small.min(axis=2) > 248) & (_card_mask(picture, cards) == 0)
    washed = (np.percentile(p.min(axis=2), 2) > 0.62 * np.percentile(p, 90) for p in patches)
    return bool(burnt.mean() > 0.002) or any(washed)


def _cards(picture: Picture, recogniser: Recogniser, wanted: int) -> tuple[Sighting, ...]:
    cards = recogniser.read(picture).sightings
    if len(cards) != wanted:
        raise CalibrationError("count", len(cards), wanted)
    return cards


def _zones(centres: list[Point], picture: Box, cards: tuple[Sighting, ...]) -> dict[int, Box]:
    middle = sum(centres) / 4
    # Anticlockwise as seen from above, starting from the card nearest the bottom.
    south = max(centres, key=lambda centre: centre.imag)
    turn = {c: cmath.phase((south - middle) / (c - middle + 1e-9)) % cmath.tau for c in centres}
    seats = sorted(centres, key=lambda centre: (centre != south, turn[centre]))
    zones = dict.fromkeys(range(4), picture)
    for one, other in combinations(range(4), 2):
        zones[one], zones[other] = _parted(zones[one], seats[one], zones[other], seats[other])
    margin = 1.5 * statistics.median(card.height for card in cards)
    if not all(zones[n].grown(-margin).holds(seats[n]) for n in zones):
        raise CalibrationError("layout", 4, 4)
    return zones


def _parted(one: Box, at: Point, other: Box, other_at: Point) -> tuple[Box, Box]:
    """Both boxes, cut back to a line between their cards unless they are already apart."""
    if one.within(other).empty:
        return one, other
    gap, middle = other_at - at, (at + other_at) / 2
    # An upright line is preferred, since it gives the side seats the picture's full height.
    if abs(gap.real) > 0.5 * abs(gap.imag):
        near, far, line = "right", "left", round(middle.real)
        forwards = gap.real > 0
    else:
        near, far, line, forwards = "bottom", "top", round(middle.imag), gap.imag > 0
    first, second = (one, other) if forwards else (other, one)
    first = first._replace(**{near: min(line, getattr(first, near))})
    second = second._replace(**{far: max(line, getattr(second, far))})
    return (first, second) if forwards else (second, first)


def _measured(picture: Picture, cards: tuple[Sighting, ...], zones: dict[int, Box]) -> Calibration:
    patches = [_patch(picture, index) for card in cards for index in card.indices]
    blue, green, red = np.median([np.percentile(p, 85, axis=(0, 1)) for p in patches], axis=0)
    return Calibration(
        size=(picture.shape[1], picture.shape[0]),
        index_height=statistics.median(card.height for card in cards),
        zones=zones,
        paper=(blue, green, red),
        table=cv2.inpaint(thumbnail(picture), _card_mask(picture, cards), 3, cv2.INPAINT_TELEA),
    )


def _patch(picture: Picture, index: Index) -> Picture:
    """The index, upright, at the picture's own scale."""
    size = round(index.height * 0.6), round(index.height * 1.2)
    return Pyramid(picture).upright(index.at, index.up * 1j / index.height, *size)


def _card_mask(picture: Picture, cards: tuple[Sighting, ...]) -> Picture:
    mask, scale = (
        np.zeros(thumbnail(picture).shape[:2], np.uint8),
        THUMBNAIL_WIDTH / picture.shape[1],
    )
    for card in cards:
        outline = [(card.centre + (point - card.centre) * 1.25) * scale for point in card.outline()]
        cv2.fillPoly(
            mask, [np.array([(p.real, p.imag) for p in outline]).round().astype(np.int32)], 1
        )
    return mask
