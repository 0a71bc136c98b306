"""A whole night in Chromium: the organiser's page, the big screen, slips and a player's phone."""

import io
import os
import shutil
import time
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np
import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect, sync_playwright

from controller.rules.cards import Rank
from controller.rules.shengji.options import ShengjiRules
from controller.station.event_link.membership import Membership
from controller.store.event_files import EventFile
from controller.tournament.setup import Entrant, Setup
from controller.words.speech import Language
from tests.browser.conftest import FLAGS
from tests.browser.phone import FAULTS, IN_AN_APP, PAUSE_SECONDS, SIZES, type_into
from tests.hall_process import HallProcess
from tests.store.test_name_lists import workbook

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
WIDER = "() => document.documentElement.scrollWidth > innerWidth"
DESK_FAULTS = Path(__file__).with_name("desk_faults.js").read_text()


class Page:
    def __init__(self, browser, url, name, size):
        self.name, self.size, self.errors = name, size, []
        self.page = browser.new_page(viewport=dict(zip(("width", "height"), size, strict=True)))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.add_init_script(IN_AN_APP + "window.print = () => (window.printed = true);")
        self.page.goto(url)

    def tap(self, selector, index=0):
        self.page.locator(selector).nth(index).click()
        time.sleep(PAUSE_SECONDS)

    def ask(self, what):
        self.tap(f"[data-ask='{what}']")

    def save(self, action="save", **values):
        for name, value in values.items():
            field = self.page.locator(f"#field-{name}")
            if value is True:
                field.check()
            elif isinstance(value, int):
                field.select_option(index=value)
            else:
                type_into(field, value)
        self.tap(f".do-{action}")
        expect(self.page.locator("dialog")).to_be_hidden()

    def sees(self, selector, text=None, count=None):
        found = expect(self.page.locator(selector))
        found.to_have_count(count) if text is None else found.to_contain_text(text)

    def _keep(self, screen, **options):
        folder = os.environ.get("SCREENSHOTS")
        return self.page.screenshot(
            path=folder and Path(folder, f"{self.name}-{screen}.png"), **options
        )

    def look(self, screen, sizes=SIZES, faults=FAULTS):
        for name, (width, height) in {**sizes, "own": self.size}.items():
            self.page.set_viewport_size({"width": width, "height": height})
            if os.environ.get("SCREENSHOTS"):
                self._keep(f"{screen}-{name}")
            assert (self.page.evaluate(faults) or [], self.errors) == ([], []), (screen, name)

    def look_at_desk(self, screen):
        self.look(screen, {"small": SIZES["small"]}, DESK_FAULTS)

    def printed(self, what):
        """As on A4: the whole of it, and then each slip."""
        self.page.evaluate("window.printed = false")
        self.ask(f"print {what}")
        self.page.wait_for_function("() => window.printed")
        self.page.emulate_media(media="print")
        self.page.set_viewport_size({"width": 703, "height": 1030})
        self._keep(f"print-{what.split()[0]}", full_page=True)
        assert not self.page.evaluate(WIDER)
        text, slips = (
            self.page.inner_text("body"),
            [each.screenshot() for each in self.page.locator(".slip img").all()],
        )
        self.page.emulate_media(media="screen")
        self.page.set_viewport_size(dict(zip(("width", "height"), self.size, strict=True)))
        return text, slips


def scanned(picture):
    image = cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_GRAYSCALE)
    return cv2.QRCodeDetectorAruco().detectAndDecode(cv2.resize(image, None, fx=4, fy=4))[0]


@pytest.fixture(params=Language)
def night(request, tmp_path):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    expect.set_options(timeout=30_000)
    with closing(HallProcess(tmp_path, request.param)) as hall, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        yield (
            hall,
            lambda url, name, size=SIZES["small"]: Page(
                browser, url, f"{request.param}-hall-{name}", size
            ),
        )


def enter_the_list(desk):
    desk.ask("form new")
    desk.look_at_desk("new")
    desk.save(name="周五掼蛋赛", rounds="3", deals="2")
    upload = {"name": "报名表.xlsx", "mimeType": "application/octet-stream"}
    desk.page.set_input_files(
        "#list", upload | {"buffer": workbook([*ENTRIES, [8, "", "半队", "丙"]])}
    )
    desk.sees(".note .warning", "10")
    desk.look_at_desk("bad-row")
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
    for phone, side in ((south, 0), (east, 1), (alone, 0)):
        phone.tap(".side", side)
    for deal in range(2):
        south.tap("#reach .seat", 0)
        south.look(f"deal-{deal}")
        south.tap("#reach .seat", 2)
        east.sees(".agree", count=1)
        east.look(f"confirm-{deal}")
        east.tap(".agree")
    south.sees(".panel", "8")
    south.look("over")
    alone.tap(".final")
    alone.page.select_option("#level0", index=7)
    alone.page.select_option("#level1", index=13)
    alone.look("final")
    alone.tap(".done")
    alone.look("hand-over")
    alone.tap(".agree")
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
    saved = desk.page.request.get(hall.url + desk.page.get_attribute("a[href*=xlsx]", "href"))
    book = load_workbook(io.BytesIO(saved.body()))
    screen.look("standings", {}, WIDER)
    lines = [line.split("\t") for line in desk.printed("final")[0].splitlines() if "\t" in line][1:]
    assert sorted(line[1] for line in lines) == sorted(TEAMS)
    # Each table gives 2 and each bye 1.5. Of 级差分, a table gives 26, and a bye or a forfeit 17.
    assert sum(float(line[2]) for line in lines) == 9 * 2 + 3 * 1.5
    assert sum(int(line[3]) for line in lines) == 8 * 26 + 4 * 17
    assert [row[1] for row in book.worksheets[0].values][1:] == [line[1] for line in lines]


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


def test_the_other_forms_and_a_shengji_slip_under_house_rules(night):
    hall, new_page = night
    entrants = [Entrant(team, (f"甲{n}", f"乙{n}")) for n, team in enumerate(TEAMS)]
    EventFile.create(hall.data, Setup("升级赛", ShengjiRules(), seeded=True), entrants)
    desk = new_page(hall.desk_url, "desk", (1100, 700))
    rule_at_the_desk(desk, hall)
    phone = new_page(scanned(desk.printed("slips 1")[1][0]), "shengji")
    phone.tap(".side")
    phone.look("points")
    for _ in range(2):
        phone.tap(".band", 6)
    phone.look("more-points")
    phone.tap(".hooked")
    phone.sees(".undo:enabled", count=1)
    event = hall.file.event
    assert [each.sheet.levels for each in event.round.tables.values()][:2] == [(2, 6), (2, 5)]
    assert (event.minutes, event.setup.scoring.draw, event.fines[0].points) == (90, 0.5, 0.5)
    assert (event.round.tables[1].sides, event.round.elapsed) == (((1,), (2,)), 0)
