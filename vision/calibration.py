"""What is stored about a camera's view. Only the dealing camera must be calibrated."""

from itertools import combinations
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from vision.documents import Document, read_document, write_document
from vision.pixels import Box


class Calibration(Document):
    """How large cards are in one camera's picture, and perhaps where the seats are."""

    retired_keys = ("paper", "table")

    version: Literal[1] = 1
    size: tuple[Annotated[int, Field(gt=0)], Annotated[int, Field(gt=0)]]
    """The picture's width and height in pixels."""
    index_height: float = Field(ge=8, le=1000)
    """The height of a card's corner index in pixels."""
    zones: dict[int, Box] = Field(default_factory=dict)
    """Each seat's part of the picture, as earlier versions stored it for the overhead camera."""

    @field_validator("zones")
    @classmethod
    def _only_seats(cls, zones: dict[int, Box]) -> dict[int, Box]:
        # Earlier versions stored the dealing camera's whole picture as zone 4.
        if set(zones) == {4}:
            return {}
        if zones and set(zones) != {0, 1, 2, 3}:
            raise ValueError("zones must be 0 to 3")
        return zones

    @model_validator(mode="after")
    def _zones_fit(self) -> Self:
        for number, box in self.zones.items():
            if box.within(self.picture) != box or min(box.width, box.height) < self.size[0] / 60:
                raise ValueError(f"zone {number} is empty or lies outside the picture")
        for one, other in combinations(self.zones, 2):
            if not self.zones[one].within(self.zones[other]).empty:
                raise ValueError(f"zones {one} and {other} overlap")
        return self

    @staticmethod
    def load(path: Path) -> "Calibration":
        return read_document(Calibration, path)

    def save(self, path: Path) -> None:
        write_document(self, path)

    @property
    def picture(self) -> Box:
        """The box of the whole picture."""
        return Box(0, 0, *self.size)
