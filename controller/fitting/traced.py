"""Numbers that know how they depend on each cost, so that the tracker itself yields features."""

from dataclasses import astuple, fields

import numpy as np
from numpy.typing import NDArray

from controller.tracker.costs import Costs

NAMES = tuple(field.name for field in fields(Costs))
Vector = NDArray[np.float64]


class Traced(float):
    """A float with its derivative by each of `NAMES`. Sums and multiples keep that."""

    __slots__ = ("slope",)
    slope: Vector

    def __new__(cls, value: float, slope: Vector) -> "Traced":
        made = float.__new__(cls, value)
        made.slope = slope
        return made

    def __add__(self, other: float) -> "Traced":
        slope = self.slope + other.slope if isinstance(other, Traced) else self.slope
        return Traced(float.__add__(self, other), slope)

    def __mul__(self, other: float) -> "Traced":
        slope = self.slope * float(other)
        slope = slope + other.slope * float(self) if isinstance(other, Traced) else slope
        return Traced(float.__mul__(self, other), slope)

    def __sub__(self, other: float) -> "Traced":
        return self + other * -1

    def __rsub__(self, other: float) -> "Traced":
        return self * -1 + other

    __radd__, __rmul__ = __add__, __mul__


def traced(costs: Costs) -> Costs:
    return Costs(*map(Traced, astuple(costs), np.eye(len(NAMES))))


def slope_of(cost: float) -> Vector:
    return cost.slope if isinstance(cost, Traced) else np.zeros(len(NAMES))
