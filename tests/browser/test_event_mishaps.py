"""The organiser's page and the big screen when things do not go to plan."""

import signal

from playwright.sync_api import expect

from controller.storage.event_files import EventFile
from controller.tournament import changes
from controller.tournament.draws import next_draw
from controller.tournament.setup import Entrant, Setup
from controller.tournament.sheet import final_sheet
from harness.events import COMPETITION, pairs
from tests.browser.hall_page import scanned
from tests.browser.phone import NO_STORAGE, action, compose, type_into

LAPTOP, PHONE = (1100, 700), (360, 640)
CUT_OFF = """() => [...document.querySelectorAll("td, th")].filter((each) => {
  const box = each.getBoundingClientRect(), room = each.closest(".scrolls").getBoundingClientRect();
  const isSmall = each.matches("td") && parseFloat(getComputedStyle(each).fontSize) < 26;
  const isOut = box.right > room.right + 1 || box.bottom > room.bottom + 1;
  return isSmall || isOut || each.scrollWidth > each.clientWidth + 1;
}).map((each) => each.textContent)"""


def begin(hall, entrants, name="周赛"):
    file = EventFile.create(hall.data, Setup(name, COMPETITION, rounds=2, seeded=True), entrants)
    file.commit(next_draw(file.event))
    return file


def score(file, *tables):
    places = map(file.event.round.place, tables)
    file.commit(*(changes.SetSheet(each, final_sheet((15, 9)), closes=True) for each in places))


def test_a_stale_form_and_a_hall_that_hangs_lose_nothing_that_still_holds(night):
    hall, new_page = night
    file = begin(hall, pairs("ABCD"))
    desk = new_page(hall.desk_url, "desk", PHONE, NO_STORAGE)
    desk.ask("form table 1 1")
    desk.page.select_option("#field-one", index=9)
    desk.page.select_option("#field-other", index=3)
    hall.desk("swap", 1, action="save", one="0", other="2")
    desk.tap(".do-save")
    desk.sees("dialog label >> nth=0", "B")
    expect(desk.page.locator("dialog .warning")).to_be_visible()
    assert [desk.page.input_value(f"#field-{name}") for name in ("one", "other")] == ["", "3"]
    desk.look_at_desk("stale")

    hall.process.send_signal(signal.SIGSTOP)
    try:
        offline = desk.page.evaluate("import('/state.js').then((m) => m.state.view.words.offline)")
        expect(desk.page.locator(".note .warning")).to_have_text(offline, timeout=20_000)
    finally:
        hall.process.send_signal(signal.SIGCONT)
    desk.sees(".note .warning", count=0)
    desk.save(one=0)
    file.catch_up()
    assert file.event.round.tables[1].sheet.levels == (2, 5)


def test_last_weeks_event_is_opened_mended_and_shown_in_the_clubs_standings(night):
    hall, new_page = night
    last_week = begin(hall, pairs("ABCD"), "上周")
    score(last_week, 1, 2)
    begin(hall, pairs("EFGH"))
    desk = new_page(hall.desk_url, "desk", LAPTOP)
    screen = new_page(f"{hall.url}/screen", "screen", (1280, 720))
    desk.sees("header", "周赛")
    desk.tap("[data-tab=events]")
    desk.look_at_desk("events")
    desk.tap("[data-look='1 standings']")
    desk.sees("header", "上周")
    desk.tap("[data-tab=round]")
    desk.ask("form table 1 1")
    desk.save(one=0, other=13)
    desk.tap("[data-tab=standings]")
    desk.look_at_desk("past")
    assert "上周" in desk.printed("final")[0]
    desk.page.emulate_media(media="print")
    expect(desk.page.locator("main tr >> nth=1")).to_contain_text("C", use_inner_text=True)
    expect(desk.page.locator("main td >> nth=1")).to_be_visible()
    desk.page.emulate_media(media="screen")
    desk.tap("[data-tab=log]")
    desk.ask("form undo 2")
    desk.sees("dialog tr", count=4)
    desk.look_at_desk("undo-all")
    desk.tap(".cancel")
    desk.tap("[data-tab=club]")
    desk.ask("form screen 0")
    desk.look_at_desk("club")
    screen.sees("main tr >> nth=1", "C1")


def test_sixty_pairs_with_long_names_that_are_alike_can_all_be_read(night):
    hall, new_page = night
    club = "某某电力工程咨询有限公司南京分公司"
    entrants = [
        Entrant(f"{club}{n}队", (f"欧阳娜娜{n}", f"Christopher Lee {n}"), club) for n in range(60)
    ]
    file = begin(hall, entrants)
    screen = new_page(f"{hall.url}/screen", "sixty", (1920, 1080))
    screen.sees("main tr >> nth=1", "Christopher Lee 30")
    screen.look("round", {}, CUT_OFF)
    desk = new_page(hall.desk_url, "sixty-desk", LAPTOP)
    desk.look_at_desk("round")
    assert entrants[-1].name in desk.printed("draw 1")[0]
    slip = new_page(scanned(desk.printed("slips 1")[1][-1]), "sixty-slip", PHONE)
    slip.sees(".side", count=2)
    slip.look("sides")
    slip.tap(".side")
    slip.choose(0, 2)
    slip.sees(action("undo"), count=1)
    slip.look("deal-2")
    slip.choose("final")
    slip.look("final")
    score(file, *range(1, 31))
    file.commit(changes.Fine(1, 0, 2))
    screen.sees("main th", count=8)
    screen.look("standings", {}, CUT_OFF)
    for tab in ("entries", "log", "standings"):
        desk.tap(f"[data-tab={tab}]")
        desk.look_at_desk(tab)
    assert entrants[-1].name in desk.printed("final")[0]
    player = new_page(hall.url, "sixty-player", PHONE)
    type_into(player.page.locator("#name"), "nanjing")
    player.sees(".found .panel >> nth=6", "54")
    player.look("found")


def test_a_slip_is_told_of_a_swap_and_the_desk_takes_composed_text(night):
    hall, new_page = night
    begin(hall, pairs("ABCD"))
    desk = new_page(hall.desk_url, "composing", LAPTOP)
    phone = new_page(scanned(desk.printed("slips 1")[1][0]), "moved", PHONE)
    phone.tap(".side")
    phone.choose(0)
    desk.ask("form settings")
    field = desk.page.locator("#field-name")
    for number, _ in enumerate(compose(desk.page, field, "bei", "杯")):
        if number == 1:
            hall.desk("swap", 1, action="save", one="0", other="2")
            phone.sees("#message.warn", "2")
    phone.sees("[data-action]", count=0)
    phone.look("moved")
    expect(desk.page.locator("dialog")).to_be_visible()
    desk.page.keyboard.press("Enter")
    desk.sees("header", "杯")
    assert "bei" not in hall.file.event.setup.name
