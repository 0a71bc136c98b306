"""An organiser who has to mend, undo, withdraw and enter late, on a laptop and on a phone."""

import re
import resource
import signal

import pytest
from playwright.sync_api import expect

from controller.storage.event_files import EventFile
from controller.tournament.setup import Format, Setup
from harness.events import COMPETITION, pairs
from harness.hall_process import until
from tests.browser.phone import type_into

SIZES = {"laptop": (1100, 700), "phone": (360, 640)}
either_size = pytest.mark.parametrize("size", SIZES)
JUMPS_AT_A_SIGNAL = """import signal, time
true_time, jumps = time.time, []
time.time = lambda: true_time() + 7200 * len(jumps)
signal.signal(signal.SIGUSR1, lambda *_: jumps.append(None))"""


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


@either_size
def test_six_pairs_get_their_fourth_round_and_a_hole_stops_the_final_list(night, size):
    hall, desk = at_the_desk(night, size, "ABCDEF", rounds=4)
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


@either_size
def test_a_round_robin_with_a_late_pair_and_with_a_bye(night, size):
    hall, desk = at_the_desk(night, size, "ABCD", format=Format.ROUND_ROBIN)
    draw(desk, 1)
    for table in (1, 2):
        result(desk, 1, table, 9, 2)
    desk.tap("[data-tab=entries]")
    desk.ask("form add")
    desk.save(one="戊", other="己")
    desk.ask("form draw 2")
    desk.sees("dialog", "戊")
    desk.save("yes")
    desk.sees("main tr", count=3)

    setup = Setup("轮空", COMPETITION, Format.ROUND_ROBIN, seeded=True)
    EventFile.create(hall.data, setup, pairs("EFG"))
    desk.sees("header", "轮空")
    desk.tap("[data-tab=entries]")
    draw(desk, 1)
    desk.tap("[data-tab=standings]")
    points = desk.page.locator("main td:nth-child(3)")
    expect(points).to_have_text(["0", "0", "0"])
    desk.tap("[data-tab=round]")
    result(desk, 1, 1, 9, 2)
    desk.tap("[data-tab=standings]")
    expect(points).to_have_text(["2", "1.5", "0"])


@either_size
def test_the_rounds_clock_ignores_the_computers_and_goes_at_the_end(night, size):
    night[0].close()
    night[0].start(JUMPS_AT_A_SIGNAL)
    hall, desk = at_the_desk(night, size, "ABCD", rounds=2, minutes=50)
    draw(desk, 1)
    desk.ask("form clock 1")
    started = hall.file.event.round.running_since
    hall.process.send_signal(signal.SIGUSR1)
    until(lambda: hall.file.event.round.running_since > started + 7000)
    desk.page.reload()
    expect(desk.page.locator(".clock")).to_have_text(re.compile(r"^4[89]:"))
    desk.ask("form settings")
    desk.tap(".do-end")
    desk.save("yes")
    expect(desk.page.locator(".clock")).to_have_text("")


@either_size
def test_saving_says_so_when_the_disk_refuses_or_the_hall_is_down(night, size):
    hall, desk = at_the_desk(night, size, "ABCD", rounds=2)
    draw(desk, 1)
    words = desk.page.evaluate("import('/state.js').then((m) => m.state.view.words)")
    desk.tap("[data-tab=standings]")
    usual = resource.prlimit(hall.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(hall.process.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
    desk.ask("save workbook")
    expect(warning := desk.page.locator(".note .warning")).to_be_visible()
    assert warning.inner_text() not in (words["busy"], words["offline"])
    desk.tap("[data-tab=round]")
    desk.ask("form table 1 1")
    desk.page.select_option("#field-one", index=7)
    desk.page.select_option("#field-other", index=0)
    desk.tap(".do-save")
    expect(warning := desk.page.locator("dialog .warning")).to_be_visible()
    assert warning.inner_text() not in (words["busy"], words["offline"])

    hall.kill()
    desk.tap(".do-save")
    expect(warning).to_have_text(words["offline"])
    hall.start()
    desk.save()
    assert hall.file.event.round.tables[1].sheet.levels == (9, 2)
