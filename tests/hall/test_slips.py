from dataclasses import replace

import pytest

from controller.rules.cards import Rank
from controller.rules.seats import Team
from controller.tournament.setup import Format
from tests.events import Night, totals
from tests.helpers import STANDARD

DOUBLE, OTHERS_BY_ONE, OTHERS_DOUBLE = [0, 2], [1, 0, 2], [1, 3]


def begun(tmp_path, **setup):
    night = Night(tmp_path, **{"rounds": 2, **setup})
    night.draw()
    return night, night.slip()


def score(night, token, *orders):
    for order in orders:
        assert night.tap(token, "result", order=order) == {}
        night.tap(token, "agree")


def test_one_phone_scores_each_deal_and_is_handed_over_for_the_last(tmp_path):
    night, phone = begun(tmp_path, deals=2)
    night.tap(phone, "result", order=DOUBLE)
    assert night.view("screen")["sections"][0]["grid"][1] == [
        "1",
        "A\nA1 A2",
        "5\xa0:\xa02",
        "C\nC1 C2",
        "Deal 2",
    ]
    night.tap(phone, "result", order=OTHERS_BY_ONE)
    assert night.view("slip", phone)["scoring"]["proposal"]["lines"][-3:] == [
        "A: 5",
        "C: 3",
        "Hand the phone to C",
    ]
    assert not night.sheet().over
    night.tap(phone, "agree")
    assert totals(night.event)[0] == ("A", 2, 15)
    night.tap(phone, "undo")
    night.tap(phone, "agree")
    assert (night.sheet().levels, night.sheet().over) == ((5, 2), False)


def test_the_other_side_confirms_while_its_phone_is_awake(tmp_path):
    night, phone = begun(tmp_path)
    night.view("slip", other := night.slip(side=1))
    stamp = night.view("slip", phone)["scoring"]["stamp"]
    answers = [
        night.router.act(phone, {"do": "result", "order": DOUBLE, "stamp": stamp}) for _ in "12"
    ]
    assert [bool(each) for each in (*answers, night.tap(phone, "agree"))] == [False, True, True]
    assert night.sheet().levels == (2, 2)
    night.tap(other, "agree")
    night.now += 60
    night.tap(phone, "result", order=DOUBLE)
    assert night.sheet().levels == (8, 2)


def test_a_slip_reports_only_its_own_table_and_round(tmp_path):
    night, phone = begun(tmp_path)
    number, _, signature, _ = phone.split(".")
    assert "error" in night.tap(f"{number}.2.{signature}.0", "final", levels=[9, 2])
    assert "error" in night.tap(night.slip(number=2), "final", levels=[9, 2])
    night.tap(phone, "final", levels=[15, 9])
    night.tap(phone, "agree")
    assert (night.sheet(1).levels, night.sheet(2).over) == ((15, 9), False)
    assert "error" in night.tap(phone, "result", order=DOUBLE)
    night.result(1, 2, one="3")
    night.draw()
    assert "error" in night.tap(phone, "final", levels=[9, 2])
    assert "not for the round" in night.view("slip", phone)["notice"][0]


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
    assert "needs a winner" in night.tap(phone, "final", levels=[5, 5])["error"]
    score(night, phone, DOUBLE, OTHERS_DOUBLE)
    assert not night.sheet().over
    score(night, phone, OTHERS_DOUBLE)
    assert totals(night.event) == [("B", 2, 13), ("A", 0, 13)]


def test_lateness_and_a_foul_reach_the_phones(tmp_path):
    night, phone = begun(tmp_path)
    night.desk("late", 1, 1, late1="on", start="start at 4")
    assert night.view("slip", phone)["scene"]["header"]["badges"][0]["value"] == "4"
    score(night, phone, DOUBLE)
    assert "pays" in night.view("slip", phone)["scoring"]["note"]
    night.desk("foul", 1, 1, who="A")
    scoring = night.view("slip", phone)["scoring"]
    assert (night.sheet().levels, scoring["note"], scoring["can_undo"]) == ((5, 7), "", False)
    assert "error" in night.tap(phone, "undo")


@pytest.mark.parametrize("ruling", ["late", "foul"])
def test_a_ruling_that_later_deals_have_built_on_is_not_undone_in_name_only(tmp_path, ruling):
    night, phone = begun(tmp_path)
    night.desk(ruling, 1, 1, who="A", late1="on")
    score(night, phone, DOUBLE)
    assert "played on" in night.desk("undo", 3, action="yes")["error"]


@pytest.mark.parametrize(("tie_goes_to", "winner"), [("nobody", None), ("bankers", Team.EAST_WEST)])
def test_shengji_on_equal_levels(tmp_path, tie_goes_to, winner):
    night, phone = begun(tmp_path, rules=replace(STANDARD, tie_goes_to=tie_goes_to), deals=1)
    assert night.view("slip", phone)["scoring"]["banker"] is None
    night.tap(phone, "result", seat=0, points=80)
    night.tap(phone, "agree")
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
    night.tap(phone, "result", seat=0, points=40)
    assert (night.desk("foul", 1, 1, who=offenders), night.sheet().levels) == ({}, levels)
