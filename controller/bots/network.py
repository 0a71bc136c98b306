"""The small network that scores the options of a decision."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


def columns(*parts: ArrayLike) -> Array:
    """Features side by side. Each part has one row, or one number, for each case."""
    arrays = [np.asarray(part) for part in parts]
    return np.concatenate([a.reshape(len(a), -1) for a in arrays], axis=1, dtype=np.float32)


@dataclass(frozen=True, slots=True)
class Choices:
    """Several decisions: a row of `context` for each, and its run of rows in `options`."""

    context: Array
    options: Array
    sizes: Array

    @property
    def starts(self) -> Array:
        return np.asarray(np.cumsum(self.sizes) - self.sizes)

    def spread(self, values: Array) -> Array:
        """Each decision's value, once for each of its options."""
        return np.repeat(values, self.sizes, axis=0)

    def best(self, scores: Array) -> Array:
        """Return the row of each decision's option with the highest score."""
        tops = np.flatnonzero(scores == self.spread(np.maximum.reduceat(scores, self.starts)))
        return np.asarray(tops[np.searchsorted(tops, self.starts)])


@dataclass(frozen=True, slots=True)
class Network:
    """Two hidden layers. The context enters the first beside each option."""

    weights: dict[str, Array]

    def scores(self, choices: Choices) -> Array:
        weights = self.weights
        first = choices.options @ weights["options"]
        first += choices.spread(choices.context @ weights["context"] + weights["first_bias"])
        second = np.maximum(first, 0, out=first) @ weights["second"]
        second += weights["second_bias"]
        return np.asarray(np.maximum(second, 0, out=second) @ weights["score"])

    def save(self, path: Path) -> None:
        halves: dict[str, Any] = {name: w.astype(np.float16) for name, w in self.weights.items()}
        np.savez_compressed(path, **halves)


@cache
def trained(name: str) -> Network:
    source = files("controller.bots").joinpath("weights", f"{name}.npz")
    with source.open("rb") as file, np.load(file) as stored:
        return Network({key: stored[key].astype(np.float32) for key in stored})
