"""An organiser who has to mend, undo, withdraw and enter late, on a laptop and on a phone."""

import pytest
from playwright.sync_api import expect

from controller.storage.event_files import EventFile
from controller.tournament.setup import Format, Setup
from harness.events import COMPETITION, pairs
from tests.browser.phone import type_into

SIZES = {"laptop": (1100, 700), "phone": (360, 640)}
either_size = pytest.mark.parametrize("size", SIZES)


def at_the_desk(night, size, names, **setup):
    hall, new_page = night
    EventFile.create(hall.data, Setup("周赛", COMPETITION, seeded=True, **setup), pairs(names))
    return hall, new_page(hall.desk_url, f"rulings-{size}", SIZES[size])


def draw(desk, number):
    desk.ask(f"form draw {number}")
    desk.save("yes")


def result(desk, number, table, one, other):
    desk.ask(f"form table {number} {table}")
    desk.save(one=one - 2, other=other - 2)


def refused(desk, action):
    """Take a form's action, which must be refused, and return the words."""
    desk.tap(f".do-{action}")
    expect(warning := desk.page.locator("dialog .warning")).to_be_visible()
    words = warning.inner_text()
    desk.tap(".cancel")
    return words


def test_six_pairs_get_their_fourth_round_and_a_hole_stops_the_final_list(night):
    hall, desk = at_the_desk(night, "laptop", "ABCDEF", rounds=4)
    rounds = [(5, 11), (10, 4), (7, 11)], [(9, 12), (11, 3), (11, 2)], [(9, 6), (10, 5), (5, 13)]
    for number, tables in enumerate(rounds, 1):
        draw(desk, number)
        for table, levels in enumerate(tables, 1):
            result(desk, number, table, *levels)
    draw(desk, 4)
    assert len(hall.file.event.met()) == 12
    desk.tap("[data-tab=log]")
    desk.ask("form undo 4")
    desk.save("yes")
    desk.page.reload()
    desk.tap("[data-tab=standings]")
    desk.sees(".note .warning", count=1)
    desk.look_at_desk("hole")
    desk.ask("print final")
    desk.sees(".note .warning", count=2)
    assert not desk.page.evaluate("window.printed")


@either_size
def test_a_mended_semi_final_and_a_finalist_that_withdraws(night, size):
    hall, desk = at_the_desk(night, size, "ABCD", format=Format.KNOCKOUT)
    draw(desk, 1)
    desk.ask("form table 1 1")
    refused(desk, "save")
    for table in (1, 2):
        result(desk, 1, table, 9, 2)
    draw(desk, 2)
    desk.sees("main td >> nth=1", "A")
    desk.tap("[data-round='1']")
    result(desk, 1, 1, 2, 9)
    desk.tap("[data-round='2']")
    desk.sees("main table", "D")
    assert "A" not in desk.page.inner_text("main tr >> nth=1")
    desk.look_at_desk("final")
    desk.tap("[data-tab=entries]")
    desk.ask("form entrant 4")
    desk.save("withdraw")
    desk.tap("[data-tab=standings]")
    desk.sees("main tr >> nth=1", "B")
    assert hall.file.event.withdrawn == {4}


@either_size
def test_a_list_comes_again_during_check_in_and_its_people_are_found(night, size):
    hall, desk = at_the_desk(night, size, ["重庆", "吕子乔", "José"], rounds=2, minutes=50)
    desk.ask("form entrant 1")
    desk.save(one="李长江")
    desk.ask("form check_in 1")
    rows = [f"{name},{name}1,{name}2" for name in ("重庆", "吕子乔", "José", "张伟（二）", "E")]
    text = "\r\n".join(["队名,姓名,姓名", *rows]).encode("utf-8-sig")
    desk.page.set_input_files("#list", {"name": "名单.csv", "mimeType": "text/csv", "buffer": text})
    desk.sees("dialog tr", count=3)
    desk.save("enter")
    assert (len(hall.file.event.entrants), hall.file.event.checked_in) == (5, {1})
    desk.ask("form entrant 2")
    desk.tap(".do-fine")
    desk.save(points="0.5")
    desk.ask("form check_in")
    desk.save("yes")
    draw(desk, 1)
    desk.tap("[data-ask='form clock 1']", 1)
    type_into(desk.page.locator("#field-left"), "-5")
    assert "600" in refused(desk, "save")

    desk.ask("form clock 1")
    desk.page.evaluate("() => void (Date.now = () => new Date().getTime() + 7_200_000)")
    desk.page.wait_for_timeout(1200)
    assert desk.page.inner_text(".clock").startswith("49:")
    desk.tap("[data-tab=standings]")
    desk.sees("main table", "-0.5")

    player = night[1](hall.url, f"search-{size}", SIZES[size])
    for typed, name in {
        "chongqing": "重庆",
        "luziqiao": "吕子乔",
        "lichangjiang": "李长江",
        "jose": "José",
        "张伟(二)": "张伟（二）",
    }.items():
        type_into(player.page.locator("#name"), typed)
        player.sees(".found", name)
