import itertools

import numpy as np
import pytest

from vision.fakes import DealingWindow, Felt
from vision.sources import Frame
from vision.watcher import Watcher


class Table:
    def __init__(self, camera, recogniser):
        self.camera, self.watcher = camera, Watcher(camera.calibration, recogniser)
        self.clock = itertools.count(0, 0.1)
        self.settled()

    def frames(self, count, zone=0):
        times = itertools.islice(self.clock, count)
        return [self.watcher.step(self.camera.newest(now), now)[zone] for now in times]

    def healths(self, count, zone=0):
        return {reading.health for reading in self.frames(count, zone)}

    def settled(self, zone=0):
        reading = self.frames(3, zone)[-1]
        assert reading.health == "complete"
        return {seen.place: seen.card for seen in reading.cards}


@pytest.fixture
def felt():
    return Felt(2)


@pytest.fixture
def table(felt, recogniser):
    return Table(felt, recogniser)


def test_cards_are_read_in_their_own_zone_only(felt, table):
    felt.lay(1, {1: "H5", 2: "H5", 3: "BJ"})
    felt.lay(0, {4: "SA"}, face_down=True)
    assert table.healths(2, zone=1) == {"partial"}
    assert sorted(table.settled(1).values()) == ["BJ", "H5", "H5"]
    assert [table.settled(zone) for zone in (0, 2, 3)] == [{}] * 3


@pytest.mark.parametrize("seed", range(4))
def test_a_resting_hand_keeps_the_zone_partial_and_changes_no_place(seed, recogniser):
    felt = Felt(seed)
    table = Table(felt, recogniser)
    felt.lay(seed, {1: "C3", 2: "D4"})
    before = table.settled(seed)
    felt.reach(seed)
    assert table.healths(20, seed) == {"partial"}
    assert table.healths(2, (seed + 1) % 4) == {"complete"}
    felt.withdraw(seed)
    assert table.settled(seed) == before


def test_a_blurred_zone_is_never_an_empty_one(felt, table):
    felt.lay(0, {1: "C3"})
    felt.blur(6)
    assert table.healths(6) == {"partial"}
    assert list(table.settled().values()) == ["C3"]


def test_an_unplugged_camera_is_offline_and_forgets_nothing(felt, table):
    felt.lay(0, {1: "C3"})
    before = table.settled()
    felt.unplug(0.45)
    assert table.healths(5) == {"offline"}
    assert table.settled() == before


def test_a_picture_of_another_size_is_offline(table):
    readings = table.watcher.step(Frame(np.zeros((480, 640, 3), np.uint8), 9), 9)
    assert {reading.health for reading in readings} == {"offline"}


@pytest.mark.parametrize("keys", [[1], [1, 2, 3]])
def test_nudged_cards_keep_their_places(felt, table, keys):
    felt.lay(0, dict(zip(keys, ["S8", "HJ", "DA"], strict=False)))
    before = table.settled()
    felt.nudge(0, keys, 22 - 14j)
    assert table.settled() == before


def test_spreading_adds_only_the_hidden_card(felt, table):
    felt.lay(0, {1: "S8", 2: "H8", 3: "D8", 4: "C8"}, hidden=[2])
    before = table.settled()
    felt.spread(0)
    after = table.settled()
    assert before.items() < after.items()
    assert [card for place, card in after.items() if place not in before] == ["H8"]


def test_a_twin_laid_beside_a_leftover_is_new(felt, table):
    felt.lay(0, {1: "HA"})
    before = table.settled()
    felt.lay(0, {2: "HA"})
    after = table.settled()
    assert before.items() < after.items()


def test_a_twin_in_the_very_spot_of_a_lifted_card_is_new(felt, table):
    empty = felt.picture()
    felt.lay(0, {1: "HA"})
    before = table.settled()
    now = next(table.clock)
    table.watcher.step(Frame(empty, now), now)
    after = table.settled()
    assert list(after.values()) == ["HA"]
    assert after != before


def test_a_card_covered_for_a_while_keeps_its_place(felt, table):
    felt.lay(0, {1: "HA"})
    before = table.settled()
    felt.lay(0, {2: "C2"})
    felt.cover(0, 1, by=2)
    assert list(table.settled().values()) == ["C2"]
    felt.lift(0, [2])
    assert table.settled() == before


def test_a_still_noisy_table_is_not_read_again(recogniser, monkeypatch):
    felt = Felt(3, flicker=True)
    felt.lay(0, {1: "HA"})
    table = Table(felt, recogniser)
    monkeypatch.setattr(recogniser, "look", pytest.fail)
    assert table.healths(15) == {"complete"}


def test_one_frame_handed_out_again_casts_no_vote(felt, table):
    felt.lay(0, {1: "HA"})
    frame = felt.newest(5)
    assert {table.watcher.step(frame, 5 + n / 10)[0].health for n in range(6)} == {"partial"}


def test_each_dealt_card_has_a_place_of_its_own(recogniser):
    window = DealingWindow(1)
    table, dealt = Table(window, recogniser), {}
    for card in ["S2", "S2", "LJ", "HT"]:
        window.show(card)
        dealt |= table.settled()
        window.show(card)
        dealt |= table.settled()
        window.clear()
        assert table.settled() == {}
    assert list(dealt.values()) == ["S2", "S2", "LJ", "HT"]
    assert table.frames(1)[0].zone == 4
