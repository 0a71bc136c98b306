"""The fitted chances: one small network for each yes-or-no question that recognition asks.

`python -m vision.training chances` fits them to simulated tables, and writes `chances.json`.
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
"""No chance that is used as a feature is taken to be nearer than this to 0 or 1."""

Features = Mapping[str, ArrayLike]
"""Named columns, each with a value for every subject of a question, or one for them all."""


class ClassifierQuestion(StrEnum):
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
    weights: list[list[float]]
    biases: list[float]


class FittedClassifier(Document):
    features: list[str]
    layers: list[Layer]
    """With a rectifier between each and the next. The last gives one logit."""


class FittedClassifiers(Document):
    by_question: dict[str, FittedClassifier]


class Classifiers:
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
    return Classifiers(read_document(FittedClassifiers, models / FILE_NAME))


def feature_matrix(features: Features, names: Sequence[str], count: int) -> Floats:
    table = np.empty((count, len(names)))
    for column, name in enumerate(names):
        table[:, column] = features[name]
    return table


def sigmoid(logits: ArrayLike) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(np.divide(logits, 2)))


def logit(chances: ArrayLike) -> Floats:
    within = np.clip(chances, EPSILON, 1 - EPSILON)
    return np.asarray(np.log(within / (1 - within)))


NEVER, ALWAYS = float(logit(0)), float(logit(1))


def cluster(links: Floats, belong: Callable[[list[int], list[int]], bool]) -> list[list[int]]:
    """Join items into groups, the likeliest links first, if the two groups `belong` together.

    `links` has the log odds that each two items go together.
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
    """Pair rows with columns, each at most once, so that the logits of the pairs add up to most."""
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    rows = len(graph.add_nodes_from([None] * sum(logits.shape))) - logits.shape[1]
    likely = zip(*(axis.tolist() for axis in np.nonzero(logits > 0)), strict=True)
    graph.add_edges_from([(row, rows + n, round(logits[row, n] / EPSILON)) for row, n in likely])
    pairs = rustworkx.max_weight_matching(graph, weight_fn=int)
    return sorted((min(pair), max(pair) - rows) for pair in pairs)
