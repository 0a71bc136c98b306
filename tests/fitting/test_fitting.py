"""The parts of `make fit` that need no torch."""

import json
from dataclasses import fields, replace
from random import Random

import pytest
from typer.testing import CliRunner

from controller.cli.main import app
from controller.fitting.decisions import track_evening
from controller.fitting.dual_numbers import NAMES, gradient_of, with_gradients
from controller.fitting.evenings import simulate
from controller.fitting.examples import examples_of
from controller.fitting.recordings import read_recording
from controller.rules.games import Game
from controller.rules.moves import TrackingMode
from controller.rules.seats import Seat
from controller.storage.format import encode
from controller.table.log import DealBegan
from controller.tracker.costs import Costs, either
from controller.tracker.features import ArrivalFeatures
from controller.tracker.fitted import shipped
from controller.tracker.roles import Role
from harness.positions import finish, guandan_terms
from harness.tapes import record_tape


def test_a_traced_cost_knows_its_slope():
    def cost(costs):
        return either([2 * costs.foul - costs.void, costs.throw + 12])

    costs = Costs()
    nudged = replace(costs, foul=costs.foul + 1e-6)
    gradient = gradient_of(cost(with_gradients(costs)))[NAMES.index("foul")]
    assert gradient == pytest.approx((cost(nudged) - cost(costs)) / 1e-6, rel=1e-3)


@pytest.mark.parametrize("sensor", ["pads", "camera"])
def test_the_shipped_network_knows_most_roles_of_an_evening_that_it_never_saw(sensor):
    examples = examples_of(simulate(f"test {sensor}", sensor == "camera"), Random(0))
    ends = examples.counts.cumsum(dtype=int)
    rows = zip(examples.arrivals, ends, examples.counts.tolist(), strict=True)
    described = [
        ArrivalFeatures(row, examples.cards[end - count : end]) for row, end, count in rows
    ]
    answers = [roles.argmax() for roles, _ in shipped().networks[sensor].classify(described)]
    assert examples.roles[range(len(answers)), answers].mean() > 0.8


@pytest.mark.slow
def test_following_a_deal_gives_decisions_that_depend_on_the_costs():
    decisions = track_evening(simulate("test pads", False)[:1], shipped()).decisions
    assert all(each.gradients.shape == (len(each.costs), len(fields(Costs))) for each in decisions)
    assert any(each.gradients.std(axis=0).any() for each in decisions)


def test_a_folder_of_evidence_is_read_with_its_results_or_refused_with_the_cause(tmp_path):
    terms = guandan_terms()
    began = DealBegan(0, terms, TrackingMode.WATCHED, (terms.level,) * 2, Seat.SOUTH)
    (tmp_path / "club.evidence").write_text(encode(began) + "\n")
    (tmp_path / "club.truth").write_text(json.dumps({"result": {"finish": [1, 3]}}) + "\n")
    (deal,) = read_recording(tmp_path / "club.evidence")
    assert deal.result == finish(1, 3, 0, 2)
    (tmp_path / "club.truth").write_text("east won\n")
    with pytest.raises(ValueError, match=r"club\.truth, line 1"):
        read_recording(tmp_path / "club.evidence")


@pytest.mark.slow
def test_a_tape_is_labelled_by_the_times_in_its_records(tmp_path):
    tape = tmp_path / "club.tape"
    record_tape(tape, Game.SHENGJI, 1)
    words = ["watch", str(tape), "--game", "shengji", "--tags", str(tmp_path / "tags.csv")]
    record = json.loads(CliRunner().invoke(app, [*words, "--json"]).stdout)
    tape.with_suffix(".truth").write_text(json.dumps(record | {"played": record["plays"]}))
    (deal,) = read_recording(tape)
    roles = [label.playing for label in deal.labels if label.playing is not Role.OPENING]
    tricks = len(record["result"]["winners"])
    assert list(filter(None, roles)) == [Role.LEAD, *[Role.FOLLOW] * 3] * tricks
    tape.with_suffix(".truth").write_text(json.dumps(record))
    with pytest.raises(ValueError, match=r"club\.truth, line 1: played"):
        read_recording(tape)
