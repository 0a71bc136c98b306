import itertools
from random import Random

import numpy as np
import pytest

from vision.dealing import DealingWatcher
from vision.fakes import HEAP, DealingWindow, Felt
from vision.names import PACK
from vision.pixels import Frame
from vision.render.deck import BACK
from vision.render.jokers import JokerStyle
from vision.reports import Fan, Gone
from vision.watcher import Watcher


class Table:
    """Keeps what the watcher has reported as lying, by number."""

    def __init__(self, felt, recogniser, calibration=None):
        self.felt, self.watcher = felt, Watcher(recogniser, calibration)
        self.clock, self.lying = itertools.count(0, 0.1), {}
        self.frames()

    def frames(self, count=12):
        reports = []
        for now in itertools.islice(self.clock, count):
            reports += self.watcher.step(self.felt.newest(now))
        for report in reports:
            if isinstance(report, Fan):
                self.lying |= {seen.number: seen.names[0][0] for seen in report.cards}
            elif isinstance(report, Gone):
                self.lying = {n: card for n, card in self.lying.items() if n not in report.numbers}
        return reports

    def new_cards(self):
        fans = [report for report in self.frames() if isinstance(report, Fan)]
        return sorted(seen.names[0][0] for fan in fans for seen in fan.cards if seen.new > 0.5)


@pytest.fixture
def felt():
    return Felt(2)


@pytest.fixture
def table(felt, recogniser):
    return Table(felt, recogniser, felt.calibration)


@pytest.mark.parametrize("seat", range(4))
def test_with_no_calibration_a_fan_is_read_once_and_given_to_its_seat(seat, recogniser):
    felt = Felt(seat)
    table = Table(felt, recogniser)
    felt.lay(seat, {1: "H5", 2: "H5", 3: "BJ"})
    felt.reach(seat, 0.4)
    (fan,) = table.frames(20)
    assert sorted(table.lying.values()) == ["BJ", "H5", "H5"]
    assert np.argmax(fan.seats) == seat


def test_a_card_face_down_is_not_reported(felt, table):
    felt.lay(0, {4: "SA"}, face_down=True)
    assert table.frames() == []


def test_a_hand_resting_on_old_cards_neither_lifts_them_nor_holds_up_another_play(felt, table):
    felt.lay(0, {1: "C3", 2: "D4"})
    table.frames()
    before = dict(table.lying)
    felt.reach(0)
    felt.lay(1, {3: "SK"})
    assert table.new_cards() == ["SK"]
    felt.withdraw(0)
    assert table.new_cards() == []
    assert before.items() < table.lying.items()


def test_cards_that_are_lifted_are_gone(felt, table):
    felt.lay(0, {1: "C3", 2: "D4"})
    felt.lay(2, {3: "S9"})
    table.frames()
    felt.lift(0)
    table.frames()
    assert list(table.lying.values()) == ["S9"]


def test_a_blurred_picture_is_waited_out(felt, table):
    felt.lay(0, {1: "C3"})
    felt.blur(6)
    assert table.frames(6) == []
    assert table.new_cards() == ["C3"]


def test_a_picture_of_another_size_starts_afresh(felt, table):
    felt.lay(0, {1: "C3"})
    table.frames()
    small = Frame(np.zeros((480, 640, 3), np.uint8), 9)
    assert table.watcher.step(small) == [Gone(tuple(table.lying))]


@pytest.mark.parametrize("keys", [[1], [1, 2, 3]])
def test_nudged_cards_are_not_new(felt, table, keys):
    felt.lay(0, dict(zip(keys, ["S8", "HJ", "DA"], strict=False)))
    table.frames()
    felt.nudge(0, keys, 22 - 14j)
    assert (table.new_cards(), len(table.lying)) == ([], len(keys))


@pytest.mark.parametrize("seed", range(3))
def test_spreading_adds_only_the_hidden_card(seed, recogniser):
    felt = Felt(seed)
    table = Table(felt, recogniser, felt.calibration)
    felt.lay(0, {1: "S8", 2: "H8", 3: "D8", 4: "C8"}, hidden=[2])
    table.frames()
    felt.spread(0)
    assert table.new_cards() == ["H8"]


def test_a_twin_laid_beside_a_leftover_is_new(felt, table):
    felt.lay(0, {1: "HA"})
    table.frames()
    felt.lay(0, {2: "HA"})
    assert (table.new_cards(), len(table.lying)) == (["HA"], 2)


def test_a_card_covered_for_a_while_is_not_new_when_it_shows_again(felt, table):
    felt.lay(0, {1: "HA"})
    table.frames()
    felt.lay(0, {2: "C2"})
    felt.cover(0, 1, by=2)
    assert table.new_cards() == ["C2"]
    felt.lift(0, [2])
    assert (table.new_cards(), list(table.lying.values())) == ([], ["HA"])


@pytest.mark.parametrize("seed", [pytest.param(2, id="two-indices"), pytest.param(3, id="four")])
def test_the_card_that_is_left_of_a_fan_is_not_new(seed, recogniser):
    felt = Felt(seed)
    table = Table(felt, recogniser, felt.calibration)
    felt.lay(0, {1: "H7", 2: "H9", 3: "HJ"})
    table.frames()
    felt.lift(0, [2, 3])
    assert (table.new_cards(), list(table.lying.values())) == ([], ["H7"])


def test_cards_that_lay_there_from_the_start_are_not_new(felt, recogniser):
    felt.lay(0, {1: "HA"})
    (fan,) = Watcher(recogniser).step(felt.newest(0))
    assert fan.cards[0].new < 0.5


def test_a_still_noisy_table_is_not_read_again(recogniser, monkeypatch):
    felt = Felt(3, flicker=True)
    table = Table(felt, recogniser, felt.calibration)
    felt.lay(0, {1: "HA"})
    table.frames()
    monkeypatch.setattr(recogniser.search, "at_size", pytest.fail)
    assert table.frames(15) == []


def test_each_dealt_card_is_reported_once(recogniser):
    window, clock = DealingWindow(1), itertools.count(0, 0.1)
    watcher = DealingWatcher(recogniser, window.calibration.index_height)

    def read():
        frames = map(window.newest, itertools.islice(clock, 3))
        return [seen.names[0][0] for frame in frames for seen in watcher.step(frame)]

    for card in ["S2", "S2", "LJ", "HT"]:
        window.show(card)
        assert read() == [card]
        window.show(card)
        assert read() == []
        window.clear()
        assert read() == []


@pytest.mark.parametrize("shift", [14, 25j, -45 + 20j])
def test_after_a_bump_old_cards_are_not_new_and_the_next_play_is_read(felt, table, shift):
    for zone, fan in enumerate(["S8 H8", "DK", "C4 C5 C6 C7 C8"]):
        felt.lay(zone, dict(enumerate(fan.split())))
    table.frames()
    felt.bump(shift)
    assert table.frames() == []
    felt.lay(0, {9: "HQ"})
    assert table.new_cards() == ["HQ"]


@pytest.mark.parametrize(
    "fan", [pytest.param("BJ", id="alone"), "LJ LJ", "S7 S8 LJ S9 ST", "BJ H5", "D6 D6 BJ"]
)
def test_jokers_with_nothing_in_their_corners_are_found(recogniser, fan):
    felt = Felt(2, jokers=JokerStyle.PICTURE)
    table = Table(felt, recogniser)
    for zone, card in ((1, "H9"), (2, "D4")):
        felt.lay(zone, {0: card})
    table.frames()
    felt.lay(0, dict(enumerate(fan.split())))
    read = table.new_cards()
    assert [card[1] for card in sorted(read, key=lambda c: c[1])] == sorted(
        c[1] for c in fan.split()
    )
    assert read == ["BJ"] or fan != "BJ"


def test_each_fan_thrown_onto_a_heap_is_read_alone_and_given_to_the_arm_that_brought_it(
    felt, table
):
    pack = Random(0).sample(PACK[:52] * 2, 56)
    for turn in range(14):
        fan = {4 * turn + n: pack[4 * turn + n] for n in range(4)}
        felt.throw(turn % 4, fan)
        (read,) = [report for report in table.frames() if isinstance(report, Fan)]
        assert sorted(seen.names[0][0] for seen in read.cards if seen.new > 0.5) == sorted(
            fan.values()
        )
        assert np.argmax(read.seats) == turn % 4


def joker_odds(felt, table, key, card):
    felt.lift(0)
    table.frames(30)
    felt.lay(0, {key: card})
    (fan,) = [report for report in table.frames() if isinstance(report, Fan)]
    return fan.cards[0]


def test_jokers_with_the_same_red_letters_are_told_apart_once_both_have_been_seen(felt, table):
    felt.deck.inks["LJ"] = felt.deck.inks["BJ"] = felt.deck.inks["H"]
    names = [joker_odds(felt, table, n, card).names[0] for n, card in enumerate(["BJ", "LJ"] * 2)]
    assert [name for name, chance in names if chance > 0.9] == ["BJ", "LJ", "BJ", "LJ"]


def test_a_jokers_picture_is_remembered_as_the_rules_name_it(recogniser):
    felt = Felt(2, jokers=JokerStyle.PICTURE)
    table = Table(felt, recogniser, felt.calibration)
    # In this deck the coloured figure is 小王.
    first = joker_odds(felt, table, 1, "BJ")
    assert first.names[0][0] == "BJ"
    table.watcher.names.correct(first.number, "LJ")
    assert joker_odds(felt, table, 2, "BJ").names[0] == ("LJ", 0.99)
    assert joker_odds(felt, table, 3, "LJ").names[0] == ("BJ", 0.96)


def test_a_dealt_joker_counts_although_a_finger_hides_one_corner(recogniser):
    window = DealingWindow(2)
    face = window.deck.face("BJ").pixels
    face[len(face) // 3 :, -window.deck.width // 4 :] = 120, 155, 205
    watcher = DealingWatcher(recogniser, window.deck.index)
    window.show("BJ")
    dealt = [seen for now in range(3) for seen in watcher.step(window.newest(now))]
    assert [seen.names[0][0] for seen in dealt] == ["BJ"]


@pytest.mark.parametrize("seed", [11, 12])
@pytest.mark.parametrize("style", [s for s in JokerStyle if s is not JokerStyle.PICTURE])
def test_a_pair_of_jokers_with_any_kind_of_mark_is_two_jokers(recogniser, style, seed):
    felt = Felt(seed, jokers=style)
    felt.deck.four_corners = seed == 12
    table = Table(felt, recogniser, felt.calibration)
    felt.lay(0, {1: "BJ", 2: "BJ"})
    assert table.new_cards() == ["BJ", "BJ"]


def test_a_joker_with_nothing_in_its_corners_is_found_on_a_heap(recogniser):
    felt = Felt(2, jokers=JokerStyle.PICTURE)
    table = Table(felt, recogniser)
    for turn in range(8):
        felt.throw(turn % 4, dict(enumerate(PACK[6 * turn :][:6], 6 * turn)))
        table.frames(8)
    felt.throw(0, {"joker": "BJ"})
    joker = felt.position(HEAP, "joker")
    under = min(range(48), key=lambda k: abs(felt.position(HEAP, k) - joker))
    felt.cover(HEAP, under, "joker")
    assert table.new_cards() == ["BJ"]


def test_a_card_thrown_face_down_onto_a_heap_is_no_joker(felt, table):
    for turn in range(4):
        felt.throw(turn, dict(enumerate(PACK[6 * turn :][:6], 6 * turn)))
        table.frames(8)
    felt.lay(HEAP, {"back": "SA"}, face_down=True)
    felt.cover(HEAP, 20, "back")
    assert table.new_cards() == []


def test_a_face_down_card_with_a_white_rim_is_no_unread_card(felt, table):
    back = felt.deck.face(BACK).pixels
    back[:], back[9:-9, 9:-9] = 255, (120, 110, 200)
    back[:9, 30:60] = back[-9:, 30:60] = 120, 110, 200
    felt.lay(0, {1: "H5"})
    table.frames()
    felt.lay(2, {2: "SA"}, face_down=True)
    assert table.frames() == []


def test_a_pair_of_jokers_is_new_although_their_twins_were_lifted_just_before(recogniser):
    felt = Felt(12, jokers=JokerStyle.STAR)
    table = Table(felt, recogniser, felt.calibration)
    for turn, zone in enumerate((0, 2, 1, 3, 0)):
        felt.lay(zone, {(turn, 1): "LJ", (turn, 2): "LJ"})
        (fan,) = [report for report in table.frames(6) if isinstance(report, Fan)]
        assert next(table.clock) - fan.since < 1
        assert [seen.new > 0.5 for seen in fan.cards] == [True, True]
        felt.lift(zone)
        table.frames(20)


@pytest.mark.parametrize("seed", [28, 32])
def test_a_tight_pair_of_jokers_is_counted_by_its_outline(recogniser, seed):
    felt = Felt(seed, index_height=32, jokers=JokerStyle.UPWARDS)
    table = Table(felt, recogniser)
    felt.lay(0, dict(enumerate(PACK[:5])))
    table.frames()
    for turn in range(1, 4):
        felt.lay(turn, {(turn, 0): "LJ", (turn, 1): "LJ"})
        assert len(table.new_cards()) == 2


@pytest.mark.parametrize("seed", [3, 4])
def test_a_joker_laid_against_an_old_card_is_one_joker(recogniser, seed):
    felt = Felt(seed)
    table = Table(felt, recogniser)
    felt.lay(0, {1: "CQ"})
    felt.lay(1, {3: "C4", 4: "D5"})
    table.frames()
    felt.lay(0, {2: "BJ"})
    felt.cover(0, 1, 2)
    felt.nudge(0, [2], 100 + 10j)
    assert table.new_cards() == ["BJ"]


def test_a_figure_that_shows_again_when_a_card_is_taken_back_is_no_new_joker(recogniser):
    felt = Felt(0, jokers=JokerStyle.PICTURE)
    table = Table(felt, recogniser)
    for turn in range(4):
        felt.throw(turn, dict(enumerate(PACK[6 * turn :][:6], 6 * turn)))
        table.frames(8)
    for key, card in (("joker", "BJ"), ("ace", "DA")):
        felt.lay(HEAP, {key: card})
        felt.cover(HEAP, 20, key)
        table.frames(8)
    felt.lift(HEAP, ["ace"])
    assert table.new_cards() == []
