"""Small fitted classifiers, one for each yes-or-no question that recognition asks.

`python -m vision.training chances` fits them to simulated tables, and writes `chances.json`. The
module also has the helpers that turn their answers into groups and pairs.
"""

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from functools import cache
from pathlib import Path

import numpy as np
import rustworkx
from numpy.typing import ArrayLike

from vision.detect.network_spec import MODELS
from vision.documents import Document, read_document
from vision.pixels import Floats

FILE_NAME = "chances.json"
EPSILON = 1e-4
"""A small number that keeps chances away from 0 and 1, and divisors away from 0."""

Features = Mapping[str, ArrayLike]
"""A classifier's inputs by name. Each has a value for every subject, or one value for all.

The names are stored in `chances.json`, so a renamed feature must be fitted again.
"""


class ClassifierQuestion(StrEnum):
    """The questions that have a classifier. The members' names are keys in `chances.json`."""

    IS_PATCH = "Is this an index or a whole face at all?"
    SAME_CARD = "Are these two indices corners of one card?"
    ONE_CARD = "Are these two sets of corners all of one card?"
    OWN_FACE = "Is this whole face that card's?"
    IS_CARD = "Is this a card, and not a phantom or part of another?"
    NAMED_RIGHT = "Is this card's likeliest name right?"
    HELD = "Is this card in a hand?"
    LYING = "Does this card lie at rest on the table?"
    SAME_AS_KNOWN = "Is this card that known one?"
    NEW = "Has this card just been laid?"
    GONE = "Has this known card left its place?"
    ONE_PLAY = "Were these two cards laid together?"
    FROM_SEAT = "Did this seat lay these cards?"
    SHUFFLE = "Are the cards being shuffled?"


class Layer(Document):
    """One fully connected layer. `weights` has a row for each input."""

    weights: list[list[float]]
    biases: list[float]


class FittedClassifier(Document):
    """One classifier as it is stored: the names of its inputs, and its layers."""

    features: list[str]
    layers: list[Layer]
    """The layers in order, with a ReLU between them. The last gives one logit."""


class FittedClassifiers(Document):
    """The contents of `chances.json`."""

    by_question: dict[str, FittedClassifier]


class Classifiers:
    """Answers each `ClassifierQuestion` by running its fitted classifier."""

    def __init__(self, fitted: FittedClassifiers) -> None:
        self._fitted = {
            ClassifierQuestion[name]: (
                c.features,
                [(np.array(x.weights), np.array(x.biases)) for x in c.layers],
            )
            for name, c in fitted.by_question.items()
        }

    def logits(
        self, question: ClassifierQuestion, features: Features, subjects: Sequence[object]
    ) -> Floats:
        """Return the log odds of yes for each subject. Only fitting looks at the subjects."""
        names, layers = self._fitted[question]
        values = feature_matrix(features, names, len(subjects))
        for weights, biases in layers[:-1]:
            values = np.maximum(values @ weights + biases, 0)
        return np.asarray((values @ layers[-1][0] + layers[-1][1])[:, 0])


@cache
def load_classifiers(models: Path = MODELS) -> Classifiers:
    """Return the classifiers in a folder of models. Each folder is read only once."""
    return Classifiers(read_document(FittedClassifiers, models / FILE_NAME))


def feature_matrix(features: Features, names: Sequence[str], count: int) -> Floats:
    """Return the named features as columns, with a row for each of `count` subjects."""
    table = np.empty((count, len(names)))
    for column, name in enumerate(names):
        table[:, column] = features[name]
    return table


def sigmoid(logits: ArrayLike) -> Floats:
    """Turn log odds into chances."""
    return np.asarray(0.5 + 0.5 * np.tanh(np.divide(logits, 2)))


def logit(chances: ArrayLike) -> Floats:
    """Turn chances into log odds, which stay finite at 0 and 1."""
    within = np.clip(chances, EPSILON, 1 - EPSILON)
    return np.asarray(np.log(within / (1 - within)))


NEVER, ALWAYS = float(logit(0)), float(logit(1))
"""The least and the greatest log odds that `logit` gives."""


def cluster(links: Floats, belong: Callable[[list[int], list[int]], bool]) -> list[list[int]]:
    """Join items into groups, taking the likeliest links first.

    `links` has the log odds that each two items go together. Two lone items need only a likely
    link. Larger groups are joined only if `belong` also agrees.
    """
    group_of = [[item] for item in range(len(links))]
    first, second = np.nonzero(np.triu(links > 0, 1))
    for pair in np.argsort(-links[first, second]):
        one, other = group_of[first[pair]], group_of[second[pair]]
        if one is not other and (len(one) == len(other) == 1 or belong(one, other)):
            one += other
            for item in other:
                group_of[item] = one
    return list({id(group): group for group in group_of}.values())


def assign(logits: Floats) -> list[tuple[int, int]]:
    """Return the (row, column) pairs whose logits add up to most.

    Each row and column is used at most once, and only pairs with a positive logit are made.
    """
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    rows = len(graph.add_nodes_from([None] * sum(logits.shape))) - logits.shape[1]
    likely = zip(*(axis.tolist() for axis in np.nonzero(logits > 0)), strict=True)
    graph.add_edges_from([(row, rows + n, round(logits[row, n] / EPSILON)) for row, n in likely])
    pairs = rustworkx.max_weight_matching(graph, weight_fn=int)
    return sorted((min(pair), max(pair) - rows) for pair in pairs)
