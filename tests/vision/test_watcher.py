import itertools
from random import Random

import numpy as np
import pytest

from harness.watched_table import WatchedTable, alike_but_for_colour
from vision.detect import search
from vision.names import PACK
from vision.pixels import Frame
from vision.render.deck import BACK
from vision.render.fakes import HEAP, FakeDealingCamera, FakeOverheadCamera
from vision.render.jokers import JokerStyle
from vision.track.dealing import DealingWatcher
from vision.track.reports import CardsGone
from vision.track.watcher import OverheadWatcher


@pytest.fixture
def camera():
    return FakeOverheadCamera(2)


@pytest.fixture
def table(camera, recogniser):
    return WatchedTable(camera, recogniser, camera.calibration)


def test_a_card_face_down_is_not_reported(camera, table):
    camera.lay(0, {4: "SA"}, face_down=True)
    assert table.frames() == []


def test_a_hand_resting_on_old_cards_neither_lifts_them_nor_holds_up_another_play(camera, table):
    camera.lay(0, {1: "C3", 2: "D4"})
    table.frames()
    before = dict(table.lying)
    camera.reach(0)
    camera.lay(1, {3: "SK"})
    assert table.new_cards() == ["SK"]
    camera.withdraw(0)
    assert table.new_cards() == []
    assert before.items() < table.lying.items()


def test_a_corner_that_was_misread_beside_the_hand_is_read_again_when_the_hand_leaves(recogniser):
    table = WatchedTable(camera := FakeOverheadCamera(Random(7).randrange(1 << 30)), recogniser)
    camera.lay(0, {1: "SJ", 2: "DK"})
    camera.reach(0, 0.25)
    assert table.new_cards() == ["DK", "SJ"]


def test_cards_that_are_lifted_are_gone(camera, table):
    camera.lay(0, {1: "C3", 2: "D4"})
    camera.lay(2, {3: "S9"})
    table.frames()
    camera.lift(0)
    table.frames()
    assert list(table.lying.values()) == ["S9"]


def test_a_picture_of_another_size_starts_afresh(camera, table):
    camera.lay(0, {1: "C3"})
    table.frames()
    small = Frame(np.zeros((480, 640, 3), np.uint8), 9)
    assert table.watcher.step(small) == [CardsGone(tuple(table.lying))]


@pytest.mark.parametrize("keys", [[1], [1, 2, 3]])
def test_nudged_cards_are_not_new(camera, table, keys):
    camera.lay(0, dict(zip(keys, ["S8", "HJ", "DA"], strict=False)))
    table.frames()
    camera.nudge(0, keys, 22 - 14j)
    assert (table.new_cards(), len(table.lying)) == ([], len(keys))


def test_a_twin_laid_beside_a_leftover_is_new(camera, table):
    camera.lay(0, {1: "HA"})
    table.frames()
    camera.lay(0, {2: "HA"})
    assert (table.new_cards(), len(table.lying)) == (["HA"], 2)


def test_cards_that_lay_there_from_the_start_are_not_new(camera, recogniser):
    camera.lay(0, {1: "HA"})
    watcher = OverheadWatcher(recogniser)
    fans = watcher.step(camera.newest(0))
    assert [card.name for card in watcher.cards] == ["HA"]
    assert all(seen.new < 0.5 for fan in fans for seen in fan.cards)


def test_a_still_noisy_table_is_not_read_again(recogniser, monkeypatch):
    camera = FakeOverheadCamera(3, flicker=True)
    table = WatchedTable(camera, recogniser, camera.calibration)
    camera.lay(0, {1: "HA"})
    table.frames()
    searches, at_size = [], search.at_size
    monkeypatch.setattr(search, "at_size", lambda *a: searches.append(a) or at_size(*a))
    assert table.frames(15) == []
    assert len(searches) <= 1, "only the slow pass may look"


def test_each_dealt_card_is_reported_once(recogniser):
    window, clock = FakeDealingCamera(1), itertools.count(0, 0.1)
    watcher = DealingWatcher(recogniser, window.calibration.index_height)

    def read():
        frames = map(window.newest, itertools.islice(clock, 3))
        return [seen.names[0][0] for frame in frames for seen in watcher.step(frame)]

    for card in ["S2", "S2", "LJ", "HT"]:
        # A card that is read doubtfully is not counted, so the player shows it again.
        dealt = []
        for _ in range(3):
            window.show(card)
            dealt += read()
        assert dealt == [card]
        window.show(card)
        assert read() == []
        window.clear()
        assert read() == []


@pytest.mark.parametrize("shift", [14, 25j, -45 + 20j])
def test_after_a_bump_old_cards_are_not_new_and_the_next_play_is_read(camera, table, shift):
    for zone, fan in enumerate(["S8 H8", "DK", "C4 C5 C6 C7 C8"]):
        camera.lay(zone, dict(enumerate(fan.split())))
    table.frames()
    camera.bump(shift)
    assert table.frames() == []
    camera.lay(0, {9: "HQ"})
    assert table.new_cards() == ["HQ"]


def test_jokers_with_the_same_red_letters_are_told_apart_once_both_have_been_seen(camera, table):
    alike_but_for_colour(camera.deck)
    names = [table.lay_alone(n, card).names[0] for n, card in enumerate(["BJ", "LJ"] * 2)]
    sure = {number: name for number, (name, chance) in enumerate(names) if chance > 0.9}
    assert sure.items() <= {(0, "BJ"), (1, "LJ"), (2, "BJ"), (3, "LJ")}
    assert set(sure.values()) == {"BJ", "LJ"}


def test_a_jokers_picture_is_remembered_as_the_rules_name_it(camera, table):
    alike_but_for_colour(camera.deck)
    # In this deck the coloured figure is 小王.
    first = table.lay_alone(1, "BJ")
    assert first.names[0][0] == "BJ"
    table.watcher.jokers.correct(first.number, "LJ")
    assert table.lay_alone(2, "BJ").names[0] == ("LJ", pytest.approx(0.99, abs=0.03))
    assert table.lay_alone(3, "LJ").names[0][0] == "BJ"


def test_a_dealt_joker_counts_although_a_finger_hides_one_corner(recogniser):
    window = FakeDealingCamera(2)
    face = window.deck.face("BJ").pixels
    face[len(face) // 3 :, -window.deck.width // 4 :] = 120, 155, 205
    watcher = DealingWatcher(recogniser, window.deck.index)
    window.show("BJ")
    dealt = [seen for now in range(3) for seen in watcher.step(window.newest(now))]
    assert [seen.names[0][0] for seen in dealt] == ["BJ"]


def test_a_face_down_card_with_a_white_rim_is_no_unread_card(camera, table):
    back = camera.deck.face(BACK).pixels
    back[:], back[9:-9, 9:-9] = 255, (120, 110, 200)
    back[:9, 30:60] = back[-9:, 30:60] = 120, 110, 200
    camera.lay(0, {1: "H5"})
    table.frames()
    camera.lay(2, {2: "SA"}, face_down=True)
    assert table.frames() == []


def test_a_figure_that_shows_again_when_a_card_is_taken_back_is_no_new_joker(recogniser):
    camera = FakeOverheadCamera(0, jokers=JokerStyle.PICTURE)
    table = WatchedTable(camera, recogniser)
    for turn in range(4):
        camera.throw(turn, dict(enumerate(PACK[6 * turn :][:6], 6 * turn)))
        table.frames(8)
    for key, card in (("joker", "BJ"), ("ace", "DA")):
        camera.lay(HEAP, {key: card})
        camera.cover(HEAP, 20, key)
        table.frames(8)
    camera.lift(HEAP, ["ace"])
    assert table.new_cards() == []
