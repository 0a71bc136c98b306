"""The stored measurements of a camera. The dealing camera needs them; the overhead one does not."""

from itertools import combinations
from pathlib import Path
from typing import Annotated, Literal, Self

import cv2
import numpy as np
from pydantic import Field, model_validator

from vision.detect.cards import DetectedCard
from vision.detect.quality import OVERVIEW_WIDTH, mask_of, overview, paper_colour_of
from vision.documents import Document, StoredPicture, read_document, write_document
from vision.pixels import Box, Picture

DEALING_ZONE = 4

Level = Annotated[float, Field(ge=0, le=255)]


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
        rows = max(1, round(self.size[1] * OVERVIEW_WIDTH / self.size[0]))
        if self.table.shape[:2] != (rows, OVERVIEW_WIDTH):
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


def calibrate_dealing(picture: Picture, card: DetectedCard) -> Calibration:
    """Measure the upward camera by one card, held at the height where cards will pass."""
    whole, small = Box.of(picture), overview(picture)
    blue, green, red = paper_colour_of(picture, [card])
    under = mask_of([card], OVERVIEW_WIDTH / whole.width, small.shape)
    return Calibration(
        size=(whole.width, whole.height),
        index_height=card.index_height,
        zones={DEALING_ZONE: whole},
        paper=(blue, green, red),
        table=cv2.inpaint(small, under.view(np.uint8), 3, cv2.INPAINT_TELEA),
    )
