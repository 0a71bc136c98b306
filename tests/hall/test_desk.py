import io

import pytest
from openpyxl import load_workbook

from controller.tournament.standings import standings
from tests.events import Night, totals


@pytest.fixture
def night(tmp_path):
    made = Night(tmp_path, rounds=2)
    assert made.draw() == {}
    return made


def test_only_the_organiser_can_change_the_event(night):
    before, ask = night.event, {"do": "form", "name": "end", "action": "yes"}
    for token in ("", night.hall.secret[:-1], night.slip(), "秘密\ud800"):
        assert "error" in night.router.act(token, ask)
        assert "tabs" not in night.view("desk", token)
    assert (night.event, night.router.workbook("")) == (before, None)
    assert (night.router.act(night.hall.secret, ask), night.event.ended) == ({}, True)


def test_no_public_page_holds_a_secret(night):
    public = repr([night.view("screen"), night.view("player", name="A"), night.view("desk")])
    assert night.hall.secret not in public
    assert night.slip().split(".")[2] not in public


@pytest.mark.parametrize(
    ("name", "about", "values"),
    [
        ("table", (1, 1), {"one": "Passed A", "other": "9"}),
        ("late", (1, 1), {"late1": "on"}),
        ("late", (1, 1), {"late1": "on", "late3": "on", "start": "forfeit"}),
        ("foul", (1, 2), {"who": "B"}),
        ("levels", (1, 1), {"one": "J", "dealer": "A"}),
        ("swap", (1,), {"one": "A", "other": "B"}),
        ("clock", (1,), {"left": "１０"}),
        ("add", (), {"one": "甲", "other": "乙"}),
        ("entrant", (1,), {"name": "红队", "club": "工会"}),
        ("entrant", (1,), {"action": "withdraw"}),
        ("fine", (1,), {"points": "0.5"}),
        ("settings", (), {"deals": 9, "hints": "on"}),
        ("scoring", (), {"draw": "0.5", "tie1": "Lot"}),
        ("end", (), {"action": "yes"}),
    ],
)
def test_every_change_is_logged_and_can_be_undone_and_so_can_that(
    night, tmp_path, name, about, values
):
    before = night.event
    assert night.desk(name, *about, **values) == {}
    changed = night.event
    assert changed != before
    assert (night.undo_last(), night.event) == ({}, before)
    log = night.view("desk", night.hall.secret, tab="log")["grid"]
    assert (log[1][3], log[2][4]) == ("Undo #3", "Undone")
    assert (night.undo_last(), Night(tmp_path).event) == ({}, changed)
    for tab in ("entries", "round", "standings", "devices"):
        assert night.view("desk", night.hall.secret, tab=tab)["tab"] == tab


@pytest.mark.parametrize(
    ("name", "about", "values", "message"),
    [
        ("table", (1, 1), {"one": "Passed A", "other": "Passed A"}, "cannot both"),
        ("table", (1, 9), {}, "cannot be done"),
        ("draw", (2,), {"action": "yes"}, "Table 1 has no result"),
        ("draw", (1,), {"action": "yes"}, "cannot be done"),
        ("late", (1, 1), {}, "Tick whoever"),
        ("late", (1, 1), {"late1": "on", "late3": "on"}, "both start at 2"),
        ("foul", (1, 1), {}, "Choose: Who"),
        ("add", (), {"one": "A1", "other": "乙"}, "A1 is on the list already"),
        ("add", (), {"one": "甲"}, "A name needs"),
        ("fine", (1,), {"points": "nan"}, "no number"),
        ("settings", (), {"minutes": 0}, "give 1 to 600"),
        ("settings", (), {"format": "Knockout"}, "cannot change"),
        ("undo", (1,), {"action": "yes"}, "Later changes rest on it"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(night, name, about, values, message):
    before = night.event
    assert message in night.desk(name, *about, **values)["error"]
    assert night.event is before


def test_a_correction_leaves_the_next_draw_alone(night):
    for table in (1, 2):
        night.desk("table", 1, table, one="5")
    night.draw()
    second = night.event.round
    assert night.desk("table", 1, 1, one="2", other="K") == {}
    assert (night.event.round, totals(night.event)[0]) == (second, ("C", 2, 24))
    assert night.hall.standings == standings(night.event)


def test_those_who_are_not_checked_in_are_left_out_and_a_late_pair_joins(tmp_path):
    night = Night(tmp_path, "ABC", rounds=2)
    for number in (1, 2):
        night.desk("check_in", number, action="yes")
    night.draw()
    night.desk("table", 1, 1, one="5")
    night.desk("check_in", 3, action="yes")
    night.desk("add", one="甲", other="乙")
    assert (set(night.event.round.by_entrant), night.draw()) == ({1, 2}, {})
    assert set(night.event.round.by_entrant) == {1, 2, 3, 4}


def test_a_player_is_found_by_name_or_pinyin(night):
    night.desk("entrant", 3, one="郑伟")
    for typed in ("郑", "zheng wei", "c2"):
        assert night.view("player", name=typed)["found"][0][:2] == [
            "C · 郑伟 C2",
            "Table 1 · East-West",
        ]
    assert "Nobody" in night.view("player", name="王")["found"][0][0]


def test_names_stay_text_in_the_workbook(night):
    night.desk("entrant", 1, name="=1+1", one="007")
    night.desk("table", 1, 1, one="10")
    book = load_workbook(io.BytesIO(night.router.workbook(night.hall.signature("workbook"))))
    first = [(cell.value, cell.data_type) for cell in book["Standings"][2]]
    assert first == [(1, "n"), ("=1+1", "s"), (2, "n"), (21, "n"), (1, "n"), ("007 A2", "s")]
    assert [cell.value for cell in book["Results"][2]] == [1, 1, "=1+1", "C", "10", 2, 21]
