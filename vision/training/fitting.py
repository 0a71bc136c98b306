"""Fits the classifiers: replays the footage, notes each question with its truth, and learns."""

import math
import multiprocessing
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn

from vision.classifiers import (
    ClassifierQuestion,
    Classifiers,
    Features,
    FittedClassifier,
    FittedClassifiers,
    Layer,
    feature_matrix,
    logit,
)
from vision.detect.cards import LIKELY, DetectedCard
from vision.detect.grouping import group_into_cards
from vision.pixels import Floats
from vision.track.changes import CachingGrouper, ChangeFinder
from vision.training.footage import footage_in
from vision.training.oracle import Oracle

MEMBERS, HIDDEN = 4, 24
"""Each classifier is the mean of `MEMBERS` networks, since one fit is much a matter of luck."""
STEPS, BATCH, RATE = 4000, 1024, 0.01
PLAINNESS, NOISE = 0.2, 0.05
"""The strength of the weight penalty, and of the noise that is added to the features."""
MORE_PHANTOMS = 2
"""Real pictures are taken to have so many times the phantom cards of drawn ones."""
FORGOTTEN = 0.5
"""The share of questions about holding that are asked as if no hand had been seen before.

Otherwise a fan would be known only by its history, and be taken to lie on the table when it first
comes into view.
"""
_REMEMBERED = (
    *("held anywhere usually", "held usually", "hand usually", "body held usually"),
    *("cards were held near it", "its name was held near it"),
)
_MATCHING = (
    ClassifierQuestion.HELD,
    ClassifierQuestion.LYING,
    ClassifierQuestion.SAME_AS_KNOWN,
    ClassifierQuestion.GONE,
)
Rounds = Sequence[Sequence[ClassifierQuestion]]
# Each round fits these questions. The order counts, since some answers are features of others.
DETECTING_ROUNDS: Rounds = (
    (ClassifierQuestion.IS_PATCH,),
    (ClassifierQuestion.SAME_CARD,),
    (ClassifierQuestion.ONE_CARD,),
    (ClassifierQuestion.OWN_FACE,),
    (ClassifierQuestion.IS_CARD, ClassifierQuestion.NAMED_RIGHT),
)
FOLLOWING_ROUNDS: Rounds = (
    (*_MATCHING, ClassifierQuestion.SHUFFLE),
    (*_MATCHING, ClassifierQuestion.NEW, ClassifierQuestion.FROM_SEAT),
    (*_MATCHING, ClassifierQuestion.NEW, ClassifierQuestion.FROM_SEAT, ClassifierQuestion.ONE_PLAY),
)
SNAPSHOTS_SKIPPED = 32
"""Grouping is fitted on one snapshot in so many, since neighbours share most of their patches."""


@dataclass
class ClassifierExamples:
    """One question's training examples: the features' names, their rows, and the true answers."""

    names: list[str] = field(default_factory=list)
    rows: list[Floats] = field(default_factory=list)
    answers: list[Floats] = field(default_factory=list)


Recorded = dict[ClassifierQuestion, ClassifierExamples]


class Recorder(Classifiers):
    """Classifiers that note each question with its true answer.

    A question that has been fitted is answered by its classifier, and any other by the truth.
    """

    def __init__(self, fitted: FittedClassifiers) -> None:
        super().__init__(fitted)
        self.examples: Recorded = defaultdict(ClassifierExamples)
        self.oracle: Oracle
        self._asked: Counter[object] = Counter()
        self._chance = np.random.default_rng(0)

    def logits(
        self, question: ClassifierQuestion, features: Features, subjects: Sequence[Any]
    ) -> Floats:
        answers = np.array(self.oracle.answers(question, subjects), float)
        known, examples = ~np.isnan(answers), self.examples[question]
        if question in _MATCHING:
            known &= np.array([self._is_due(question, subject) for subject in subjects], bool)
        examples.names = list(features)
        rows = feature_matrix(features, examples.names, len(subjects))[known]
        if question is ClassifierQuestion.HELD and self._chance.random() < FORGOTTEN:
            rows[:, [examples.names.index(name) for name in _REMEMBERED]] = 0
        examples.rows.append(rows)
        examples.answers.append(answers[known])
        if question in self._fitted:
            return super().logits(question, features, subjects)
        return logit(np.nan_to_num(answers, nan=0.5)) / 2

    def _is_due(self, question: ClassifierQuestion, subject: Any) -> bool:
        """Say whether to note this example. Repeats are thinned, lest stuck cards rule the fit."""
        parts = subject if isinstance(subject, tuple) else (subject,)
        key = question, *(p.patches if isinstance(p, DetectedCard) else p.card for p in parts)
        self._asked[key] += 1
        return math.sqrt(self._asked[key]).is_integer()


def fit(photos: Sequence[Path], films: Sequence[Path], workers: int) -> FittedClassifiers:
    """Fit a classifier for every question, in rounds.

    Each round runs on the classifiers fitted so far, and so learns to cope with their mistakes.
    """
    fitted = FittedClassifiers(by_question={})
    for questions in DETECTING_ROUNDS:
        fitted = fit_round(fitted, questions, record_detecting, [*photos, *films], workers)
    for questions in FOLLOWING_ROUNDS:
        fitted = fit_round(fitted, questions, record_following, films, workers)
    return fitted


def fit_round(
    fitted: FittedClassifiers,
    questions: Sequence[ClassifierQuestion],
    record: Callable[[FittedClassifiers, Path], Recorded],
    paths: Sequence[Path],
    workers: int,
) -> FittedClassifiers:
    """Record examples from these files, and return `fitted` with these questions fitted anew."""
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        recorded = list(pool.map(partial(record, fitted), paths))
        examples = ([share[question] for share in recorded] for question in questions)
        learned = zip(questions, pool.map(learn, questions, examples), strict=True)
        return FittedClassifiers(by_question=fitted.by_question | {q.name: c for q, c in learned})


def record_detecting(fitted: FittedClassifiers, path: Path) -> Recorded:
    """Group the patches in a file of footage into cards, and return the examples that gave."""
    recorder = Recorder(fitted)
    for footage in footage_in(path):
        recorder.oracle = Oracle(footage)
        filmed = dict.fromkeys(each.patches for each in footage.snapshots[::SNAPSHOTS_SKIPPED])
        for patches in filmed or [tuple(footage.sources)]:
            group_into_cards(patches, recorder)
    return recorder.examples


def record_following(fitted: FittedClassifiers, path: Path) -> Recorded:
    """Follow the cards through a file of films, and return the examples that gave."""
    recorder = Recorder(fitted)
    for film in footage_in(path):
        recorder.oracle, change_finder = Oracle(film), ChangeFinder(recorder)
        grouper = CachingGrouper(Classifiers(fitted))
        for recorder.oracle.moment, snapshot in enumerate(film.snapshots):
            laid = change_finder.find(grouper.cards(snapshot), snapshot).laid
            arrivals = (arrival for group in laid for arrival in group.arrivals)
            recorder.oracle.note_new(each.card for each in arrivals if each.new > LIKELY)
    return recorder.examples


def learn(question: ClassifierQuestion, shares: list[ClassifierExamples]) -> FittedClassifier:
    """Fit one classifier, with the scaling of its features folded into its first layer."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    rows = torch.from_numpy(np.concatenate([x for each in shares for x in each.rows])).float()
    answers = torch.from_numpy(np.concatenate([x for each in shares for x in each.answers])).float()
    mean, spread = rows.mean(0), rows.std(0) + 1e-3
    rows, rarer = (rows - mean) / spread, min(answers.sum(), (1 - answers).sum()).clamp(min=1)
    first, last = nn.Linear(rows.shape[1], MEMBERS * HIDDEN), nn.Linear(MEMBERS * HIDDEN, 1)

    def opinions(given: torch.Tensor) -> torch.Tensor:
        weighted: torch.Tensor = first(given).relu() * last.weight
        return weighted.view(-1, MEMBERS, HIDDEN).sum(2) + last.bias

    optimiser = torch.optim.Adam([*first.parameters(), *last.parameters()], fused=True)
    # Fewer examples get a stronger penalty, since real tables are unlike the simulated ones.
    penalty = PLAINNESS * (rarer / len(rows)) / rarer**0.5 / MEMBERS
    for step in range(STEPS):
        optimiser.param_groups[0]["lr"] = RATE * (1 + math.cos(math.pi * step / STEPS))
        batch = torch.randint(len(rows), (BATCH,))
        logits = opinions(rows[batch] + NOISE * torch.randn(BATCH, rows.shape[1]))
        wanted = answers[batch, None].expand_as(logits)
        loss = nn.functional.binary_cross_entropy_with_logits(logits, wanted)
        optimiser.zero_grad()
        torch.autograd.backward(
            loss + penalty * (first.weight.square().sum() + last.weight.square().sum())
        )
        optimiser.step()
    with torch.no_grad():
        said = torch.cat([opinions(some).mean(1) > 0 for some in torch.split(rows, BATCH)])
        wrong = int((said != answers).sum())
        print(f"{question.name}: {len(rows)} examples, {int(answers.sum())} yes, {wrong} wrong")
        last.weight /= MEMBERS
        last.bias.sub_(math.log(MORE_PHANTOMS) * (question is ClassifierQuestion.IS_CARD))
        first.weight /= spread
        first.bias.sub_(first.weight @ mean)
    layers = [Layer(weights=_rounded(x.weight.T), biases=_rounded(x.bias)) for x in (first, last)]
    return FittedClassifier(features=max(each.names for each in shares), layers=layers)


def _rounded(values: torch.Tensor) -> Any:
    return values.detach().double().numpy().round(4).tolist()
