import errno
from datetime import date
from unittest.mock import Mock

import pytest

from controller.tournament.standings import standings
from harness.events import newest_event_file, totals
from harness.offline_hall import OfflineHall, final_levels


@pytest.fixture
def night(tmp_path):
    made = OfflineHall(tmp_path, rounds=2)
    assert made.draw() == {}
    return made


def test_only_the_organiser_can_change_the_event(night):
    before, ask = night.event, {"do": "form", "name": "end", "action": "yes"}
    for token in ("", night.hall.secret[:-1], night.slip(), "秘密\ud800"):
        assert night.router.act(token, ask).keys() & {"error", "refused"}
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
    assert (night.undo_last(), OfflineHall(tmp_path).event) == ({}, changed)
    for tab in ("entries", "round", "standings", "devices"):
        assert night.view("desk", night.hall.secret, tab=tab)["tab"] == tab


@pytest.mark.parametrize(
    ("name", "about", "values", "message"),
    [
        ("table", (1, 1), {"one": "Passed A", "other": "Passed A"}, "cannot both"),
        ("table", (1, 9), {}, "cannot be done"),
        ("draw", (2,), {"action": "yes"}, "Table 1 has no result"),
        ("draw", (1,), {"action": "yes"}, "draw has changed"),
        ("late", (1, 1), {}, "Tick whoever"),
        ("late", (1, 1), {"late1": "on", "late3": "on"}, "both start at 2"),
        ("foul", (1, 1), {}, "Choose: Who"),
        ("add", (), {"one": "A1", "other": "乙"}, "A1 is on the list already"),
        ("add", (), {"one": "甲"}, "A name needs"),
        ("fine", (1,), {"points": "nan"}, "no number"),
        ("settings", (), {"minutes": 0}, "give 1 to 600"),
        ("settings", (), {"format": "Knockout"}, "cannot change"),
        ("table", (1, 1), {}, "Choose: A"),
        ("clock", (1,), {"left": -5}, "give 0 to 600"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(night, name, about, values, message):
    before = night.event
    assert message in night.desk(name, *about, **values)["error"]
    assert night.event is before


def test_a_correction_leaves_the_next_draw_alone(night):
    for table in (1, 2):
        night.result(1, table, one="5")
    night.draw()
    second = night.event.round
    assert night.result(1, 1, one="2", other="K") == {}
    assert (night.event.round, totals(night.event)[0]) == (second, ("C", 2, 24))
    assert night.hall.current.standings == standings(night.event)


def test_those_who_are_not_checked_in_are_left_out_and_a_late_pair_joins(tmp_path):
    night = OfflineHall(tmp_path, "ABC", rounds=2)
    for number in (1, 2):
        night.desk("check_in", number, action="yes")
    night.draw()
    night.result(1, 1, one="5")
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
    night.result(1, 1, one="10")
    book = night.workbook()
    first = [(cell.value, cell.data_type) for cell in book["Standings"][3]]
    assert first == [(1, "n"), ("=1+1", "s"), (2, "n"), (21, "n"), (1, "n"), ("007 A2", "s")]
    assert [cell.value for cell in book["Results"][3]] == [1, 1, "=1+1", "C", "10", 2, 21]
    assert {sheet["A1"].value for sheet in book} == {f"周赛 · {date.fromtimestamp(night.now)}"}


def test_a_result_form_gives_no_win_to_a_pair_that_was_swapped_in(night):
    opened = night.ask("form", "table", 1, 1)
    night.desk("swap", 1, one="A", other="B")
    answer = night.send(opened, one="K", other="2")
    assert ("The draw has changed" in answer["stale"], night.sheet().over) == (True, False)
    assert answer["form"]["fields"][0]["label"] == "B"


@pytest.mark.parametrize(
    ("name", "about", "values"),
    [
        ("table", (1, 1), {"one": "K", "other": "2"}),
        ("foul", (1, 1), {"who": "A"}),
        ("swap", (1,), {"one": "A", "other": "B"}),
        ("fine", (1,), {"points": "1"}),
        ("add", (), {"one": "甲", "other": "乙"}),
        ("entrant", (1,), {"action": "withdraw"}),
        ("scoring", (), {"win": "3"}),
        ("new", (), {"name": "下周"}),
    ],
)
def test_a_form_that_is_sent_twice_is_taken_once(night, name, about, values):
    opened = night.ask("form", name, *about)
    assert night.send(opened, **values) == {}
    once = night.event
    assert ("stale" in night.send(opened, **values), night.event) == (True, once)


def test_an_undo_names_what_rests_on_it_and_can_take_that_along(night):
    night.result(1, 1, "9")
    form = night.ask("form", "undo", 2)["form"]
    assert form["grid"][1] == ["3", "Round 1 · Table 1 · A: 9 · C: 2"]
    assert (night.desk("undo", 2, action="all"), night.event.rounds) == ({}, ())


def test_a_result_that_is_undone_in_an_earlier_round_is_missed_until_somebody_decides(night):
    for number in (1, 2):
        night.result(number, 1, "9")
        night.result(number, 2, "9")
        night.draw()
    night.desk("undo", 4, action="yes")
    night.desk("settings", rounds=3)
    hole = "Round 1 has no result for these tables: 2"
    pages = night.view("desk", night.hall.secret), night.view("screen")
    assert [page["warning"] for page in pages] == [hole, hole]
    assert "Round 1, table 2" in night.draw()["error"]
    assert hole in night.ask("print", "final")["error"]
    assert hole in night.ask("form", "end")["form"]["lines"]
    night.desk("end", action="yes")
    assert hole in night.ask("print", "final")["printouts"][0]["note"]
    assert [*night.workbook()["Standings"].values][-1][0] == hole


def test_a_past_event_can_be_seen_printed_saved_and_mended_and_counts_for_the_club(night):
    night.result(1, 1, "9")
    opened = night.ask("form", "table", 1, 2)
    assert night.rows("club") == []
    night.desk("new", name="下周")
    assert [row[2] for row in night.rows("events")] == ["下周", "周赛"]
    assert night.send(opened, one="2", other="3") == night.result(1, 1, "2", "K", event=1) == {}
    assert [row[1] for row in night.rows("standings", event="1")] == [*"CDBA"]
    assert night.ask("print", "final", event=1)["printouts"][0]["grid"][1][1] == "C"
    assert night.workbook(1)["Standings"]["B3"].value == "C"
    assert (night.event.setup.name, night.event.rounds) == ("下周", ())
    assert night.rows("club")[0][:2] == ["1", "C1"]
    night.desk("screen", 0, action="yes")
    assert [each["grid"][1][1] for each in night.view("screen")["sections"]] == ["C1"]


def test_a_list_is_imported_again_after_a_correction_and_during_check_in(tmp_path):
    night = OfflineHall(tmp_path, "ABC")
    night.desk("entrant", 1, one="改过", name="红队")
    night.desk("check_in", 2, action="yes")
    rows = "队名,姓名,姓名", "A,A1,A2", "B,B1,B2", "C,C1,替补", "D,D1,D2", "E,E1,E2"
    opened = night.router._organiser.preview("\n".join(rows).encode(), 1)
    assert [line[-1] for line in opened["form"]["lines"]] == ["2", "C"]
    assert night.send(opened, "enter") == {}
    assert [each.name for each in night.event.entrants.values()] == ["红队", *"BCDE"]
    assert night.event.checked_in == {2}


@pytest.mark.parametrize("jump", [7200, -7200])
def test_a_jump_of_the_computers_clock_leaves_the_rounds_clock_alone(night, tmp_path, jump):
    night.desk("clock", 1, action="start")
    night.now += 600
    night.ahead = jump
    assert night.event.round.seconds_gone(night.hall.clock()) == 600
    night.hall.catch_up()
    night.now += 60
    assert night.event.round.seconds_gone(night.hall.clock()) == 660
    assert newest_event_file(tmp_path).event.round.seconds_gone(night.now + jump) == 660
    night.desk("end", action="yes")
    assert night.view("screen")["clock"] is None


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("重庆一队", "chongqing"),
        ("重庆市长江大桥乐行分行参赛队", "changjiang"),
        ("李长江", "lichangjiang"),
        ("吕子乔", "luziqiao"),
        ("吕子乔", "Lv Ziqiao"),
        ("José", "jose"),
        ("张伟（二）", "张伟(二)"),
    ],
)
def test_a_name_is_found_by_any_reading(night, name, typed):
    night.desk("entrant", 1, name=name)
    assert night.view("player", name=typed)["found"][0][0].startswith(name)


def test_a_search_says_when_there_are_more(tmp_path):
    night = OfflineHall(tmp_path, [f"队{number}" for number in range(9)])
    assert night.view("player", name="dui")["found"][-1] == ["3 more. Type more of the name"]


def test_fines_are_on_the_list(night):
    for _ in range(2):
        night.desk("fine", 1, points="0.5", level_points="2")
    assert night.rows("standings")[-1][1:6] == ["A", "-1", "-4", "0", "-1\xa0/\xa0-4"]


@pytest.mark.parametrize("failing", ["os.fsync", "tempfile._mkstemp_inner"])
def test_a_full_disk_is_named(night, monkeypatch, failing):
    monkeypatch.setattr(failing, Mock(side_effect=OSError(errno.ENOSPC, "full")))
    answer = night.desk("new", name="下周") if "sync" in failing else night.ask("save", "workbook")
    assert answer == {"error": "The disk is full"}


def test_the_deals_stay_when_the_final_levels_are_given(night):
    for table in (1, 2):
        night.tap(night.slip(table), 0, 2)
    night.result(1, 1, "9")
    night.tap(night.slip(2), *final_levels(9, 2))
    assert [(night.sheet(n).levels, len(night.sheet(n).deals)) for n in (1, 2)] == [((9, 2), 1)] * 2
