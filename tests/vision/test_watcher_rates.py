"""Hard scenes, each on a run of decks. The watcher must get a stated share of them right.

The shares are what the shipped models reach with either supported OpenCV, which draw the scenes
differently. Raise them when the models improve.
"""

from random import Random

import numpy as np
import pytest

from harness.watched_table import WatchedTable
from vision.names import JOKERS, PACK
from vision.render.fakes import FakeOverheadCamera
from vision.render.jokers import JokerStyle
from vision.track.reports import CardsLaid

MARKS = [style for style in JokerStyle if style is not JokerStyle.PICTURE]


def seats_of_new(reports):
    fans = (report for report in reports if isinstance(report, CardsLaid))
    new = ((fan, seen) for fan in fans for seen in fan.cards if seen.new > 0.5)
    return sorted((seen.names[0][0], np.argmax(fan.seats)) for fan, seen in new if seen.names)


def twins_under_a_hand_with_no_calibration(seed, recogniser):
    camera, seat = FakeOverheadCamera(seed), seed % 4
    table = WatchedTable(camera, recogniser)
    camera.lay(seat, {1: "H5", 2: "H5", 3: "BJ"})
    camera.reach(seat, 0.4)
    return seats_of_new(table.frames(14)) == [("BJ", seat), ("H5", seat), ("H5", seat)]


def with_fan(seed, recogniser, cards, hidden=(), jokers=None):
    camera = FakeOverheadCamera(seed, jokers=jokers)
    table = WatchedTable(camera, recogniser, camera.calibration)
    camera.lay(0, dict(enumerate(cards.split())), hidden)
    return camera, table, table.new_cards()


def spreading_shows_a_hidden_card(seed, recogniser):
    camera, table, _ = with_fan(seed, recogniser, "S8 H8 D8 C8", hidden=[1])
    camera.spread(0)
    return table.new_cards() == ["H8"]


def a_card_is_covered_and_shows_again(seed, recogniser):
    camera, table, _ = with_fan(seed, recogniser, "HA")
    camera.lay(0, {2: "C2"})
    camera.cover(0, 0, by=2)
    covering = table.new_cards()
    camera.lift(0, [2])
    return (covering, table.new_cards()) == (["C2"], [])


def most_of_a_fan_is_taken_back(seed, recogniser):
    camera, table, _ = with_fan(seed, recogniser, "H7 H9 HJ")
    camera.lift(0, [1, 2])
    return (table.new_cards(), list(table.lying.values())) == ([], ["H7"])


def a_pair_of_jokers_with_any_mark(seed, recogniser):
    return with_fan(seed, recogniser, "BJ BJ", jokers=MARKS[seed % len(MARKS)])[2] == ["BJ"] * 2


def a_joker_with_blank_corners_on_top(seed, recogniser):
    read = with_fan(seed, recogniser, "D6 D6 BJ", jokers=JokerStyle.PICTURE)[2]
    return read in [sorted(["D6", "D6", joker]) for joker in JOKERS]


def a_joker_against_an_old_card(seed, recogniser):
    camera, table, _ = with_fan(seed, recogniser, "CQ")
    camera.lay(0, {2: "BJ"})
    camera.cover(0, 0, 2)
    camera.nudge(0, [2], 100 + 10j)
    return table.new_cards() == ["BJ"]


def twins_of_jokers_just_lifted(seed, recogniser):
    camera, table, _ = with_fan(seed, recogniser, "LJ LJ")
    camera.lift(0)
    table.frames(20)
    camera.lay(2, {2: "LJ", 3: "LJ"})
    return len(table.new_cards()) == 2


def a_back_on_a_fan_is_no_card(seed, recogniser):
    camera, table, _ = with_fan(seed, recogniser, "S9 ST SJ SQ SK")
    camera.lay(0, {"back": "SA"}, face_down=True)
    camera.cover(0, 2, "back")
    return table.new_cards() == []


def a_card_laid_while_the_picture_is_blurred_lies_there_once(seed, recogniser):
    camera = FakeOverheadCamera(seed)
    table = WatchedTable(camera, recogniser)
    camera.lay(0, {1: "C3"})
    camera.blur(6)
    table.frames(14)
    return list(table.lying.values()) == ["C3"]


each_scene = pytest.mark.parametrize(
    ("scene", "decks", "least"),
    [
        (twins_under_a_hand_with_no_calibration, 8, 7),
        (spreading_shows_a_hidden_card, 6, 5),
        (a_card_is_covered_and_shows_again, 6, 4),
        (most_of_a_fan_is_taken_back, 6, 5),
        (a_pair_of_jokers_with_any_mark, 14, 12),
        (a_joker_with_blank_corners_on_top, 6, 5),
        (a_joker_against_an_old_card, 6, 6),
        (twins_of_jokers_just_lifted, 6, 5),
        (a_back_on_a_fan_is_no_card, 6, 6),
        (a_card_laid_while_the_picture_is_blurred_lies_there_once, 6, 4),
    ],
)


@each_scene
def test_a_hard_scene_is_read_rightly_with_some_deck(recogniser, scene, decks, least):
    assert any(scene(seed, recogniser) for seed in range(decks - least + 1))


@pytest.mark.slow
@each_scene
def test_a_hard_scene_is_read_rightly_with_most_decks(recogniser, scene, decks, least):
    assert sum(scene(seed, recogniser) for seed in range(decks)) >= least


@pytest.mark.parametrize("fans", [3, pytest.param(14, marks=pytest.mark.slow)])
def test_fans_thrown_onto_a_heap_are_read_alone_and_given_to_the_arm_that_brought_them(
    recogniser, fans
):
    camera, pack, right = FakeOverheadCamera(2), Random(0).sample(PACK[:52] * 2, 56), 0
    table = WatchedTable(camera, recogniser, camera.calibration)
    for turn in range(fans):
        fan = dict(enumerate(pack[4 * turn :][:4], 4 * turn))
        camera.throw(turn % 4, fan)
        right += seats_of_new(table.frames()) == [(card, turn % 4) for card in sorted(fan.values())]
    assert right >= fans - 1
