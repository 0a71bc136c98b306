"""Cards that may be held, and the memory of where cards were held."""

import numpy as np
import pytest

from harness.watched_table import WatchedTable
from vision.classifiers import ClassifierQuestion, Classifiers, logit
from vision.render.fakes import FakeOverheadCamera
from vision.track.card_features import CardPositions
from vision.track.held import HeldPlaces


def cards(*placed):
    at = np.array([at for at, _ in placed], complex)
    odds = np.eye(54)[[name for _, name in placed]]
    return CardPositions(at, np.full(len(at), -30j), np.full(len(at), 1.7 + 2.5j), at, odds)


def test_a_fan_marks_its_place_and_a_card_that_lies_or_passes_by_does_not():
    held = HeldPlaces()
    for moment in range(20):
        held.note(cards((0, 1), (900, 2)), np.array([3, -3]), moment / 2)
    held.note(cards((900j, 3)), np.array([3]), 9.8)
    features = held.features(cards((10, 1), (10, 4), (900, 2), (900j, 3)), 10)
    assert (features["cards were held near it"] > 0.1).tolist() == [True, True, False, False]
    assert (features["its name was held near it"] > 0.1).tolist() == [True, False, False, False]


@pytest.mark.parametrize(("held", "reported"), [(0.001, ["H7"]), (0.03, [])])
def test_a_card_that_seems_to_lie_is_kept_back_if_it_may_be_held(
    recogniser, monkeypatch, held, reported
):
    fitted, given = (
        Classifiers.logits,
        {ClassifierQuestion.HELD: held, ClassifierQuestion.LYING: 0.999},
    )

    def logits(classifiers, question, features, subjects):
        if question in given:
            return np.full(len(subjects), logit(given[question]))
        return fitted(classifiers, question, features, subjects)

    monkeypatch.setattr(Classifiers, "logits", logits)
    camera = FakeOverheadCamera(0)
    table = WatchedTable(camera, recogniser, camera.calibration)
    camera.lay(0, {1: "H7"})
    assert table.new_cards() == reported
