"""A whole night in Chromium: the organiser's page, the big screen, slips and a player's phone."""

import io

from openpyxl import load_workbook
from playwright.sync_api import expect

from controller.rules.cards import Rank
from controller.rules.shengji.options import ShengjiRules
from controller.station.hall_client.membership import Membership
from controller.storage.event_files import EventFile
from controller.tournament.setup import Entrant, Setup
from harness.workbooks import workbook
from tests.browser.hall_page import WIDER, scanned
from tests.browser.phone import SIZES, action, type_into

TEAMS = [
    "<b>红队</b>",
    "蓝队",
    "Bartholomew Featherstone",
    "007",
    "工会一队",
    "工会二队",
    "欧阳上官司马诸葛东方",
]
ENTRIES = [["掼蛋周赛报名表"], ["序号", "单位", "队名", "姓名", "性别", "姓名", "性别"]] + [
    [n, "工会" * (n % 2), team, f"甲{n}", "男", f"乙{n}", "女"] for n, team in enumerate(TEAMS, 1)
]


def enter_the_list(desk):
    desk.ask("form new")
    desk.look_at_desk("new")
    desk.save(name="周五掼蛋赛", rounds="3", deals="2")
    upload = {"name": "报名表.xlsx", "mimeType": "application/octet-stream"}
    desk.page.set_input_files(
        "#list", upload | {"buffer": workbook([*ENTRIES, [8, "", "半队", "丙"]])}
    )
    desk.sees("dialog .scrolls p", "10")
    desk.look_at_desk("bad-row")
    desk.tap("dialog .cancel")
    desk.page.set_input_files("#list", upload | {"buffer": workbook(ENTRIES)})
    desk.sees("dialog tr", count=8)
    desk.look_at_desk("read")
    desk.save("enter")
    desk.ask("form check_in 1")
    desk.look_at_desk("entries")
    desk.ask("form check_in")
    desk.save("yes")


def score_on_slips(new_page, urls):
    south, east, alone = (
        new_page(urls[table], name) for table, name in ((0, "south"), (0, "east"), (1, "alone"))
    )
    south.sees(".side", count=2)
    south.look("sides")
    for phone, side in ((south, 0), (east, 0), (alone, 0)):
        phone.tap(".side", side)
    east.sees("header", wrong := south.page.inner_text("header small"))
    east.tap(".more")
    east.tap(".side", 1)
    expect(east.page.locator("header small")).not_to_have_text(wrong)
    for deal in range(2):
        south.choose(0)
        south.look(f"deal-{deal}")
        south.choose(2)
        east.sees(action("agree"), count=1)
        east.look(f"confirm-{deal}")
        east.choose("agree")
    south.sees(".panel", "8")
    south.look("over")
    east.choose("undo", "yes")
    east.sees(action("withdraw"), count=1)
    east.look("asked")
    south.choose("keep")
    east.sees(action("undo"), count=1)
    east.sees(".panel", "8")
    alone.choose(1, 3, "final")
    alone.page.select_option("#field-level0", index=7)
    alone.page.reload()
    alone.page.select_option("#field-level1", index=13)
    alone.look("final")
    alone.choose("done")
    alone.sees(".panel", "9")
    alone.look("for-now")
    return south


def test_three_rounds_from_a_workbook_to_the_printed_list(night):
    hall, new_page = night
    desk, screen = (
        new_page(hall.desk_url, "desk", (1100, 700)),
        new_page(f"{hall.url}/screen", "screen", (1280, 720)),
    )
    enter_the_list(desk)
    assert hall.secret not in desk.page.url
    desk.ask("form draw 1")
    desk.save("yes")
    desk.ask("form clock 1")
    draw = desk.printed("draw 1")[0]
    assert all(team in draw for team in TEAMS)
    old_phone = score_on_slips(new_page, list(map(scanned, desk.printed("slips 1")[1])))
    screen.sees("main", "8\xa0:\xa02")
    screen.look("round", {"small": SIZES["small"]}, WIDER)
    desk.look_at_desk("round")
    desk.ask("form table 1 3")
    desk.look_at_desk("result")
    desk.tap(".do-late")
    desk.look_at_desk("late")
    desk.page.locator(".flag").first.check()
    desk.save(start=2)

    for number in (2, 3):
        desk.ask(f"form draw {number}")
        desk.save("yes")
        for table in (1, 2, 3):
            desk.ask(f"form table {number} {table}")
            desk.save(one=table + number, other=4)
    old_phone.sees("#actions button", count=0)
    player = new_page(hall.url, "player")
    player.sees("tr", count=8)
    player.look("leaders")
    type_into(player.page.locator("#name"), "jia1")
    player.sees(".found", TEAMS[0])
    player.look("found")

    for tab in ("devices", "log", "standings"):
        desk.tap(f"[data-tab={tab}]")
        desk.look_at_desk(tab)
    with desk.page.expect_download() as saving:
        desk.ask("save workbook")
    assert saving.value.suggested_filename.endswith(" 周五掼蛋赛.xlsx")
    book = load_workbook(io.BytesIO(saving.value.path().read_bytes()))
    screen.look("standings", {}, WIDER)
    lines = [line.split("\t") for line in desk.printed("final")[0].splitlines() if "\t" in line][1:]
    assert sorted(line[1] for line in lines) == sorted(TEAMS)
    # Each table gives 2 and each bye 1.5. Of 级差分, a table gives 26, and a bye or a forfeit 17.
    assert sum(float(line[2]) for line in lines) == 9 * 2 + 3 * 1.5
    assert sum(int(line[3]) for line in lines) == 8 * 26 + 4 * 17
    assert [row[1] for row in book.worksheets[0].values][2:] == [line[1] for line in lines]


def rule_at_the_desk(desk, hall):
    def fill_in(name, *path, action="save", **values):
        for selector in path:
            desk.tap(selector if selector[0] in ".[" else f"[data-ask='form {selector}']")
        desk.look_at_desk(name)
        desk.save(action, **values)

    fill_in("settings", "settings", minutes="90", clubs_apart=True)
    fill_in("rules", "settings", ".do-rules", most_levels=1, jack_hook=1)
    fill_in("scoring", "settings", ".do-scoring", win="1", draw="0.5")
    fill_in("add", "add", one="戊", other="己")
    fill_in("entrant", "entrant 1", club="工会")
    fill_in("fine", "entrant 2", ".do-fine", points="0.5")
    fill_in("draw", "draw 1", action="yes")
    fill_in("swap", "swap 1", one=1, other=2)
    fill_in("levels", "table 1 1", ".do-levels", one=Rank.JACK - 2, dealer=0)
    fill_in("foul", "table 1 2", ".do-foul", who=0)
    desk.tap("[data-ask='form clock 1']", 1)
    type_into(desk.page.locator("#field-left"), "4")
    desk.sees("dialog button:disabled", count=2)
    fill_in("clock", left="45")
    fill_in("undo", "[data-tab=log]", f"undo {len(hall.file.entries) - 1}", action="yes")
    desk.tap("[data-tab=devices]")
    code = hall.call("/act", {"do": "join", **Membership.new().application.model_dump()})["code"]
    desk.ask(f"form approve {code}")
    desk.look_at_desk("approve")
    desk.tap(".cancel")
    desk.look_at_desk("waiting")
    desk.tap("[data-tab=round]")


def test_the_preview_shows_the_columns_and_the_encoding_and_lets_them_be_changed(night):
    hall, new_page = night
    EventFile.create(hall.data, Setup("周赛", ShengjiRules()))
    desk = new_page(hall.desk_url, "desk", (1100, 700))
    desk.sees("[data-ask=upload]", count=1)
    saved = "x\r\n1,郑伟,谢谢\r\n2,陆平,卢英\r\n".encode("gbk")
    desk.page.set_input_files("#list", {"name": "a.csv", "mimeType": "text/csv", "buffer": saved})
    desk.sees("dialog .scrolls p", count=2)
    desk.page.select_option("#field-encoding", label="GBK")
    desk.tap(".do-again")
    desk.sees("label:has(#field-column1)", "郑伟")
    desk.look_at_desk("no-columns")
    for column in (1, 2):
        desk.page.select_option(f"#field-column{column}", index=0)
    type_into(desk.page.locator("#field-first_row"), "2")
    desk.page.keyboard.press("Enter")
    desk.sees("dialog tr", count=3)
    desk.look_at_desk("columns")
    desk.save("enter")
    assert [each.name for each in hall.file.event.entrants.values()] == ["郑伟/谢谢", "陆平/卢英"]


def test_the_other_forms_and_a_shengji_slip_under_house_rules(night):
    hall, new_page = night
    entrants = [Entrant(team, (f"甲{n}", f"乙{n}")) for n, team in enumerate(TEAMS)]
    EventFile.create(hall.data, Setup("升级赛", ShengjiRules(), seeded=True), entrants)
    desk = new_page(hall.desk_url, "desk", (1100, 700))
    rule_at_the_desk(desk, hall)
    phone = new_page(scanned(desk.printed("slips 1")[1][0]), "shengji")
    phone.tap(".side")
    phone.sees(action("exact"), count=1)
    phone.look("points")
    phone.choose(240)
    phone.look("hooked")
    phone.choose("True")
    phone.sees(action("undo"), count=1)
    event = hall.file.event
    assert [each.sheet.levels for each in event.round.tables.values()][:2] == [(2, 6), (2, 5)]
    assert (event.minutes, event.setup.scoring.draw, event.fines[0].points) == (90, 0.5, 0.5)
    assert (event.round.tables[1].sides, event.round.elapsed) == (((1,), (2,)), 0)
