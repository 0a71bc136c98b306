"""Numbers that know how they depend on each cost, so that the tracker itself yields features."""

from dataclasses import astuple, fields

import numpy as np
from numpy.typing import NDArray

from controller.tracker.costs import Costs

NAMES = tuple(field.name for field in fields(Costs))
Vector = NDArray[np.float64]


class Dual(float):
    """A float with its derivative by each of `NAMES`. Sums and multiples keep that."""

    __slots__ = ("gradient",)
    gradient: Vector

    def __new__(cls, value: float, gradient: Vector) -> "Dual":
        made = float.__new__(cls, value)
        made.gradient = gradient
        return made

    def __add__(self, other: float) -> "Dual":
        gradient = self.gradient + other.gradient if isinstance(other, Dual) else self.gradient
        return Dual(float.__add__(self, other), gradient)

    def __mul__(self, other: float) -> "Dual":
        gradient = self.gradient * float(other)
        gradient = gradient + other.gradient * float(self) if isinstance(other, Dual) else gradient
        return Dual(float.__mul__(self, other), gradient)

    def __sub__(self, other: float) -> "Dual":
        return self + other * -1

    def __rsub__(self, other: float) -> "Dual":
        return self * -1 + other

    __radd__, __rmul__ = __add__, __mul__


def with_gradients(costs: Costs) -> Costs:
    return Costs(*map(Dual, astuple(costs), np.eye(len(NAMES))))


def gradient_of(cost: float) -> Vector:
    return cost.gradient if isinstance(cost, Dual) else np.zeros(len(NAMES))
