"""Whole matches from phones alone, at a table with no sensors."""

from tests.room import NAMES


def levels(room):
    return "".join(level.code for level in room.keeper.match.standing.levels)


def start(phone, rules, deals):
    phone.tap(".new")
    for seat, name in enumerate(NAMES):
        phone.type(f"#player{seat}", name)
    phone.do(lambda: phone.page.select_option("#rules", index=rules))
    phone.type("#deals", deals)
    phone.look("start")
    phone.tap(".start", times=2)


def picture(phone):
    phone.do(lambda: phone.page.wait_for_function("() => document.images[0]?.naturalWidth"))
    address = phone.ask("document.images[0].src")
    assert address.startswith("http://")
    return phone.do(lambda: phone.page.request.get(address).body())


def test_a_guandan_match_between_two_phones(opened):
    room, new_phone = opened(None, has_sensors=False)
    south, east = new_phone("south"), new_phone("east")
    south.sees("#reach .seat", 4)
    south.look("seats")
    south.tap(".name")
    south.type("#name", "<i>戊")
    south.look("name")
    south.tap(".add", times=2)
    south.reads("#message.wait", "<i>戊")
    south.tap(".cancel")
    south.tap("#reach .seat")
    east.sees("#reach .seat:enabled", 3)
    east.tap("#reach .seat", 1)
    start(south, rules=1, deals="4")

    def double(scored):
        south.sees(".scoreboard")
        south.tap("#reach .seat", 0, times=2)
        south.tap("#reach .seat", 2)
        east.tap(".agree", times=2)
        room.until(lambda: len(room.keeper.match.scored) == scored)

    south.sees(".scoreboard")
    south.tap("#reach .seat", 1)
    south.tap("#reach .seat", 0)
    south.look("result")
    south.tap("#reach .seat", 2)
    east.sees(".agree")
    east.look("confirm")
    assert levels(room) == "22"
    east.tap(".agree")
    south.reads("header .team1 b", "3")
    south.look("deal-2")
    south.tap(".undo")
    east.tap(".agree")
    south.reads("header .team1 b", "2")
    double(1)
    east.tap(".more")
    east.tap(".sheet")
    east.sees("tr", 2)
    east.tap(".picture")
    first = picture(east)
    double(2)
    east.do(lambda: east.page.wait_for_timeout(1000))
    assert picture(east) != first
    east.look("picture")
    east.tap(".cancel")
    double(3)
    double(4)
    south.sees(".new")
    assert levels(room) == "A2"
    south.look("over")
    south.tap(".more")
    south.tap(".standings")
    south.sees("tr", 5)
    assert south.ask(
        "[...document.querySelectorAll('td:first-child')].map((td) => td.textContent)"
    ) == list("1133")
    south.look("standings")
    south.tap(".other", 1)
    south.sees("tr", 3)
    south.tap(".cancel")
    south.tap(".picture")
    last = picture(south)
    south.tap(".cancel")
    start(south, rules=0, deals="")
    south.sees(".scoreboard")
    south.tap(".more")
    south.tap(".past")
    south.sees(".entry", 2)
    south.look("past")
    south.tap(".entry", 1)
    south.sees("tr", 5)
    south.look("sheet")
    south.tap(".picture")
    assert picture(south) == last


def test_shengji_results_on_the_only_phone(opened):
    room, new_phone = opened(None, has_sensors=False)
    phone = new_phone("alone")
    phone.tap("#reach .seat")
    start(phone, rules=2, deals="")
    phone.sees(".scoreboard")
    phone.tap("#reach .seat", 1)
    phone.tap(".band", 1)
    phone.look("points")
    phone.tap(".done", times=2)
    phone.reads("header .team1 b", "4")
    phone.look("deal-2")
    phone.tap(".band", 4)
    phone.tap(".done")
    phone.reads("header .team0 b", "3")
    phone.tap(".undo", times=2)
    phone.tap(".agree")
    phone.reads("header .team0 b", "2")
    assert (levels(room), len(room.keeper.match.scored)) == ("24", 1)
