"""The table at one moment, with no picture in it: the patches that show, and coarse maps."""

from dataclasses import dataclass

import numpy as np

from vision.detect.patches import Patch
from vision.pixels import Floats, Picture, Point


@dataclass(frozen=True)
class Grid:
    """Lays the maps' cells over the picture. Places are in pixels of the first picture seen."""

    origin: Point
    cell: int
    """The side of a cell in pixels."""
    rows: int
    columns: int

    @property
    def size(self) -> Point:
        return complex(self.columns, self.rows) * self.cell

    def cells(self, points: Floats) -> tuple[Floats, Floats]:
        """Return the row and column of each point, or of the nearest cell."""
        at = (points - self.origin) / self.cell
        return at.imag.astype(int).clip(0, self.rows - 1), at.real.astype(int).clip(
            0, self.columns - 1
        )

    def depth(self, points: Floats) -> Floats:
        """Return how far each point lies within the picture, which is negative beyond its edge."""
        off, half = points - self.origin - self.size / 2, self.size / 2
        return np.asarray(np.minimum(half.real - abs(off.real), half.imag - abs(off.imag)))

    def outward(self, points: Floats) -> Floats:
        """Return places as measured from the middle, with 1 at each edge of the picture."""
        offset = 2 * (points - self.origin) - self.size
        return np.asarray(offset.real / self.size.real + 1j * offset.imag / self.size.imag)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """What is known of the table at the time `at`."""

    at: float
    grid: Grid
    patches: tuple[Patch, ...]
    """The patches that show. It is the same tuple until something is read or dropped."""
    index_height: float
    segments: Floats
    """For each cell, the chance of each `SegmentClass`, as last segmented."""
    segments_lately: Floats
    """The running mean of `segments` over the last few seconds."""
    segments_usually: Floats
    """The running mean over the last few plays, which shows where people keep their hands."""
    moved_at: Floats
    """When each cell last moved."""
    stale: Picture
    """Which cells have changed since they were last read."""

    @property
    def cell_area(self) -> float:
        """The area of a cell in square index heights."""
        return (self.grid.cell / self.index_height) ** 2
