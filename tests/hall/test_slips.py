from dataclasses import replace

import pytest

from controller.rules.cards import Rank
from controller.rules.seats import Team
from controller.tournament.setup import Format
from harness.events import totals
from harness.forms import offered, request
from harness.offline_hall import OfflineHall, final_levels
from harness.positions import STANDARD

DOUBLE, OTHERS_BY_ONE, OTHERS_DOUBLE = [0, 2], [1, 0, 2], [1, 3]


def begun(tmp_path, **setup):
    night = OfflineHall(tmp_path, **{"rounds": 2, **setup})
    night.draw()
    return night, night.slip()


def score(night, token, *orders):
    for order in orders:
        assert night.tap(token, *order) == {"form": None}


def test_one_phone_scores_each_deal_and_the_desk_sees_what_is_unconfirmed(tmp_path):
    night, phone = begun(tmp_path, deals=2)
    score(night, phone, DOUBLE)
    row = ["1", "A\nA1 A2", "5\xa0:\xa02", "C\nC1 C2", "Deal 2"]
    assert night.view("screen")["sections"][0]["grid"][1] == row
    assert night.view("slip", phone)["scene"]["header"]["subtitle"] == "Deal 2 · Level 5"
    score(night, phone, OTHERS_BY_ONE)
    assert night.form(phone)["lines"][:3] == ["A: 5", "C: 3", "A win the match!"]
    assert totals(night.event)[0] == ("A", 2, 15)
    assert "unconfirmed" in str(night.rows("round")[0])
    night.tap(night.slip(side=1), "agree")
    assert "unconfirmed" not in str(night.rows("round")[0])
    night.tap(phone, "undo", "yes")
    assert "disputed" in str(night.rows("round")[0])


def test_a_phone_that_changes_sides_can_neither_confirm_nor_grant_its_own_word(tmp_path):
    night, phone = begun(tmp_path)
    score(night, phone, DOUBLE)
    turned = night.slip(side=1, phone="0")
    night.router.act(turned, {"do": "side"})
    assert night.view("slip", turned)["progress"] == "You score for C"
    assert "agree" not in offered(night.form(turned))
    night.tap(night.slip(phone="other"), "agree")
    night.tap(turned, "undo", "yes")
    night.router.act(phone, {"do": "side"})
    assert ("grant" in offered(night.form(phone)), night.sheet().levels) == (False, (5, 2))


def test_a_phone_is_told_when_its_pair_is_moved_and_scores_for_nobody_else(tmp_path):
    night, phone = begun(tmp_path)
    half = night.tap(phone, 0)["form"]
    night.desk("swap", 1, one="A", other="B")
    assert night.view("slip", phone)["moved"] == "The draw has changed: A now play at table 2"
    assert "error" in night.router.act(phone, request(half, "2"))
    assert [night.sheet(table).levels for table in (1, 2)] == [(2, 2)] * 2


def test_a_slip_reports_only_its_own_table_and_round(tmp_path):
    night, phone = begun(tmp_path)
    number, _, signature, *_ = phone.split(".")
    half = request(night.tap(night.slip(2), 0)["form"], "2")
    side = night.slip(2).split(".")[3]
    assert "error" in night.router.act(f"{number}.2.{signature}.{side}.0", half)
    assert "error" in night.router.act(night.slip(2, number=2), half)
    assert "refused" in night.router.act(phone, half)
    night.tap(phone, *final_levels(15, 9))
    night.tap(night.slip(side=1), "agree")
    assert (night.sheet(1).levels, night.sheet(2).levels) == ((15, 9), (2, 2))
    assert offered(night.form(phone)) == []
    late = night.slip(2)
    night.result(1, 2, one="3")
    night.draw()
    assert "error" in night.router.act(late, half)
    assert "not for the round" in night.view("slip", phone)["notice"]


def test_final_levels_that_are_not_yet_confirmed_can_be_taken_back(tmp_path):
    night, phone = begun(tmp_path)
    score(night, phone, DOUBLE)
    night.tap(phone, *final_levels(9, 2))
    night.tap(night.slip(side=1), "wrong", 1, "yes")
    assert (night.sheet().levels, night.sheet().over) == ((5, 2), False)


def test_the_deal_in_play_when_the_shared_clock_runs_out_is_the_last(tmp_path):
    night, phone = begun(tmp_path, minutes=50)
    for action, seconds in (("start", 49 * 60), ("pause", 3600), ("start", 59)):
        night.desk("clock", 1, action=action)
        night.now += seconds
    score(night, phone, DOUBLE)
    assert not night.sheet().over
    night.now += 1
    score(night, phone, OTHERS_DOUBLE)
    assert (night.sheet().over, night.sheet().winner) == (True, None)


def test_a_level_knockout_plays_one_more_deal_which_adds_no_level_points(tmp_path):
    night, phone = begun(tmp_path, format=Format.KNOCKOUT, deals=2, names="AB")
    assert "needs a winner" in night.tap(phone, *final_levels(5, 5, winner="0"))["refused"]
    score(night, phone, DOUBLE, OTHERS_DOUBLE)
    assert not night.sheet().over
    score(night, phone, OTHERS_DOUBLE)
    assert totals(night.event) == [("B", 2, 13), ("A", 0, 13)]
    assert "B win the match!" in night.form(phone)["lines"]


def test_lateness_and_a_foul_reach_the_phones(tmp_path):
    night, phone = begun(tmp_path)
    night.desk("late", 1, 1, late1="on", start="start at 4")
    assert night.view("slip", phone)["scene"]["header"]["badges"][0]["value"] == "4"
    score(night, phone, DOUBLE)
    assert "pays" in str(night.form(phone)["lines"])
    night.desk("foul", 1, 1, who="A")
    night.tap(night.slip(side=1), "agree")
    form = night.form(phone)
    assert (night.sheet().levels, "pays" in str(form["lines"])) == ((5, 7), False)
    assert "undo" not in offered(form)


@pytest.mark.parametrize("ruling", ["late", "foul"])
def test_a_ruling_that_later_deals_have_built_on_is_not_undone_in_name_only(tmp_path, ruling):
    night, phone = begun(tmp_path)
    night.desk(ruling, 1, 1, who="A", late1="on")
    score(night, phone, DOUBLE)
    assert "played on" in night.desk("undo", 3, action="yes")["error"]


@pytest.mark.parametrize(("tie_goes_to", "winner"), [("nobody", None), ("bankers", Team.EAST_WEST)])
def test_shengji_on_equal_levels(tmp_path, tie_goes_to, winner):
    night, phone = begun(tmp_path, rules=replace(STANDARD, tie_goes_to=tie_goes_to), deals=1)
    assert night.form(phone)["key"] == "banker"
    night.tap(phone, 0, 80)
    assert (night.sheet().over, night.sheet().levels, night.sheet().winner) == (
        True,
        (2, 2),
        winner,
    )


@pytest.mark.parametrize(
    ("options", "offenders", "levels"),
    [
        ({}, "A", (3, 5)),
        ({}, "C", (6, 2)),
        ({"takeover_gain": 1, "most_levels": None}, "A", (3, 5)),
        ({"level_step": 20, "most_levels": 5}, "A", (3, 5)),
        ({"most_levels": 1}, "A", (3, 3)),
        ({"must_play": (Rank.FIVE,)}, "C", (5, 2)),
    ],
)
def test_a_shengji_foul_gives_three_levels_as_far_as_the_house_rules_allow(
    tmp_path, options, offenders, levels
):
    night, phone = begun(tmp_path, rules=replace(STANDARD, **options))
    night.tap(phone, 0, 40)
    assert (night.desk("foul", 1, 1, who=offenders), night.sheet().levels) == ({}, levels)
