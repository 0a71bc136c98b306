"""Fits the chances: follows the footage, notes every question with its true answer, and learns."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from torch import nn

from vision.chances import (
    Chances,
    Classifier,
    Classifiers,
    Features,
    Layer,
    Question,
    logit,
    table_of,
)
from vision.detect.cards import DetectedCard
from vision.detect.grouping import cards_of
from vision.pixels import Floats
from vision.track.follower import CardFollower, Grouper
from vision.training.footage import Footage
from vision.training.oracle import Oracle

HIDDEN, STEPS, BATCH, RATE = 32, 2500, 1024, 0.01
PLAINNESS, NOISE = 0.1, 0.05
_MATCHING = Question.LYING, Question.SAME_AS_KNOWN, Question.GONE
Rounds = Sequence[Sequence[Question]]
# Each round fits these questions. The order counts, since some answers are features of others.
DETECTING_ROUNDS: Rounds = (
    (Question.IS_PATCH,),
    (Question.SAME_CARD,),
    (Question.IS_CARD, Question.NAMED_RIGHT),
)
FOLLOWING_ROUNDS: Rounds = (
    (*_MATCHING, Question.SHUFFLE),
    (*_MATCHING, Question.NEW, Question.FROM_SEAT),
    (*_MATCHING, Question.NEW, Question.FROM_SEAT, Question.ONE_PLAY),
)
SNAPSHOTS_SKIPPED = 32
"""Successive snapshots share most of their patches."""

GroupedFilm = tuple[Footage, list[list[DetectedCard]]]


@dataclass
class Examples:
    names: list[str] = field(default_factory=list)
    rows: list[Floats] = field(default_factory=list)
    answers: list[Floats] = field(default_factory=list)


class Recorder(Chances):
    """Notes what is asked. It answers by what has been fitted, and otherwise by the truth."""

    def __init__(self, fitted: Classifiers) -> None:
        super().__init__(fitted)
        self.examples: dict[Question, Examples] = defaultdict(Examples)
        self.oracle: Oracle

    def logits(self, question: Question, features: Features, subjects: Sequence[object]) -> Floats:
        answers = np.array(self.oracle.answers(question, subjects), float)
        known, examples = ~np.isnan(answers), self.examples[question]
        examples.names = list(features)
        examples.rows.append(table_of(features, examples.names, len(subjects))[known])
        examples.answers.append(answers[known])
        if question in self._fitted:
            return super().logits(question, features, subjects)
        return logit(np.nan_to_num(answers, nan=0.5)) / 2


def fit(footages: Sequence[Footage]) -> Classifiers:
    """Fit every question. Each round answers by the last one's chances, and meets its faults."""
    fitted = Classifiers(by_question={})
    for questions in DETECTING_ROUNDS:
        fitted = _refitted(fitted, questions, record_detecting(footages, fitted))
    films = grouped(footages, fitted)
    for questions in FOLLOWING_ROUNDS:
        fitted = _refitted(fitted, questions, record_following(films, fitted))
    return fitted


def record_detecting(footages: Sequence[Footage], fitted: Classifiers) -> dict[Question, Examples]:
    recorder = Recorder(fitted)
    for footage in footages:
        recorder.oracle = Oracle(footage)
        filmed = dict.fromkeys(each.patches for each in footage.snapshots[::SNAPSHOTS_SKIPPED])
        for patches in filmed or [tuple(footage.sources)]:
            cards_of(patches, recorder)
    return recorder.examples


def grouped(footages: Sequence[Footage], fitted: Classifiers) -> list[GroupedFilm]:
    """Return each film with the cards of each of its snapshots."""
    groupers = ((each, Grouper(Chances(fitted))) for each in footages if each.snapshots)
    return [(film, list(map(grouper.cards, film.snapshots))) for film, grouper in groupers]


def record_following(films: Sequence[GroupedFilm], fitted: Classifiers) -> dict[Question, Examples]:
    recorder = Recorder(fitted)
    for footage, cards in films:
        recorder.oracle, follower = Oracle(footage), CardFollower(recorder)
        for recorder.oracle.moment, snapshot in enumerate(footage.snapshots):
            follower.follow(cards[recorder.oracle.moment], snapshot)
    return recorder.examples


def _refitted(
    fitted: Classifiers, questions: Sequence[Question], examples: dict[Question, Examples]
) -> Classifiers:
    learned = {question.name: learn(question, examples[question]) for question in questions}
    return Classifiers(by_question=fitted.by_question | learned)


def learn(question: Question, examples: Examples) -> Classifier:
    """Fit one classifier, with the scaling of its features folded into its first layer."""
    torch.manual_seed(0)
    rows = torch.from_numpy(np.concatenate(examples.rows)).float()
    answers = torch.from_numpy(np.concatenate(examples.answers)).float()
    mean, spread = rows.mean(0), rows.std(0) + 1e-3
    rows, rarer = (rows - mean) / spread, min(answers.sum(), (1 - answers).sum()).clamp(min=1)
    first, last = nn.Linear(rows.shape[1], HIDDEN), nn.Linear(HIDDEN, 1)
    network = nn.Sequential(first, nn.ReLU(), last)
    optimiser = torch.optim.Adam(network.parameters(), fused=True)
    # The fewer the examples, the plainer the classifier is kept. Real tables are unlike ours.
    penalty = PLAINNESS * (rarer / len(rows)) / rarer**0.5
    for step in range(STEPS):
        optimiser.param_groups[0]["lr"] = RATE * (1 + math.cos(math.pi * step / STEPS))
        batch = torch.randint(len(rows), (BATCH,))
        logits = network(rows[batch] + NOISE * torch.randn(BATCH, rows.shape[1]))[:, 0]
        loss = nn.functional.binary_cross_entropy_with_logits(logits, answers[batch])
        optimiser.zero_grad()
        torch.autograd.backward(
            loss + penalty * (first.weight.square().sum() + last.weight.square().sum())
        )
        optimiser.step()
    with torch.no_grad():
        wrong = int(((network(rows)[:, 0] > 0) != answers).sum())
        print(f"{question.name}: {len(rows)} examples, {int(answers.sum())} yes, {wrong} wrong")
        first.weight /= spread
        first.bias.sub_(first.weight @ mean)
    layers = [Layer(weights=_rounded(x.weight.T), biases=_rounded(x.bias)) for x in (first, last)]
    return Classifier(features=examples.names, layers=layers)


def _rounded(values: torch.Tensor) -> Any:
    return values.detach().double().numpy().round(4).tolist()
