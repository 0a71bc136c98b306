"""A pinhole camera above the table, and rigid frames in the room.

The table is the plane z = 0, with x to the right, y towards south and z upwards.
"""

import math
from dataclasses import dataclass

import numpy as np

from vision.pixels import Floats, Point


def frame(
    at: Point = 0, height: float = 0, turn: Point = 1, pitch: float = 0, roll: float = 0
) -> Floats:
    """Return the 4x4 matrix that rolls about y, raises the far edge by `pitch`, turns and moves."""
    cos, sin = math.cos(roll), math.sin(roll)
    rolled = np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
    cos, sin = math.cos(pitch), math.sin(pitch)
    pitched = np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]])
    turned = np.array([[turn.real, -turn.imag, 0], [turn.imag, turn.real, 0], [0, 0, 1]])
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = turned @ pitched @ rolled, (at.real, at.imag, height)
    return matrix


def moved(matrix: Floats, points: Floats) -> Floats:
    """Apply a frame to points whose last axis is x, y and z."""
    return np.asarray(points @ matrix[:3, :3].T + matrix[:3, 3])


@dataclass(frozen=True, eq=False)
class View:
    """A pinhole camera, which maps points of the room to pixels."""

    projection: Floats
    """The 3x4 camera matrix, scaled so that depth is 1 where the camera is aimed."""
    eye: Floats
    zoom: float
    """Pixels for one unit of the table, where the camera is aimed."""

    @staticmethod
    def above(
        centre: Point, zoom: float, distance: float, slant: Point = 0, roll: Point = 1
    ) -> "View":
        """Return a camera that is aimed at the table's origin, which falls on the pixel `centre`.

        The camera leans from the vertical by `abs(slant)` radians, in the direction of `slant`.
        """
        bearing = slant / abs(slant) / 1j if slant else 1
        camera = frame(turn=bearing, pitch=abs(slant)) @ frame(0, distance, roll / bearing)
        across, down = -centre.real / distance, -centre.imag / distance
        lens = np.array([[zoom, 0, across], [0, zoom, down], [0, 0, -1 / distance]])
        return View(lens @ np.linalg.inv(camera)[:3], camera[:3, 3], zoom)

    def project(self, points: Floats) -> tuple[Floats, Floats]:
        """Return each point's pixel as a complex number, and the zoom at its depth."""
        seen = moved(self.projection, points)
        depth = np.maximum(seen[..., 2], 0.25)
        return (seen[..., 0] + 1j * seen[..., 1]) / depth, self.zoom / depth

    def homography(self, plane: Floats) -> Floats:
        """Return the 3x3 matrix from the x and y of a frame to the picture."""
        return np.asarray(self.projection @ plane[:, [0, 1, 3]])

    def sees_front(self, plane: Floats) -> bool:
        """Say whether the camera sees the upper side of a frame's plane."""
        return bool(plane[:3, 2] @ (self.eye - plane[:3, 3]) > 0)
