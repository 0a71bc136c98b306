"""Whole matches from phones alone, at a table with no sensors."""

from datetime import date

from controller.rules.cards import Rank
from controller.rules.moves import TrackingMode
from controller.rules.seats import Team
from controller.storage.roster import add_players, roster
from controller.table.commands import ChooseLevels
from controller.ui.actions import CloseAll
from controller.words.names import COMPASS
from controller.words.text import Text
from harness.positions import SOUTH, guandan_terms
from harness.table_with_phones import NAMES
from tests.browser.phone import action

KEYS = """[...document.querySelectorAll("#reach > *")]
  .map((each) => [each.dataset.action, JSON.stringify(each.getBoundingClientRect())])"""
RANKS = "[...document.querySelectorAll('td:first-child')].map((td) => td.innerText)"
ALIKE = ("Christopher Lee", "欧阳娜娜（二）", "Christopher Lee 2", "欧阳娜娜（三）")


def levels(room):
    return "".join(level.code for level in room.keeper.match.standing.levels)


def name(phone, *names):
    for each in names:
        phone.type("#field-name", each)
        phone.choose("add")


def picture(phone):
    phone.do(lambda: phone.page.wait_for_function("() => document.images[0]?.naturalWidth"))
    address = phone.ask("document.images[0].src")
    assert address.startswith("http://")
    return phone.do(lambda: phone.page.request.get(address).body())


def facing(opened, label, names=NAMES, **limits):
    """Two phones of opposite sides, in a match that has begun."""
    room, new_phone = opened(None, has_sensors=False)
    room.begin(TrackingMode.SCORE_ONLY, guandan_terms(), names=names, **limits)
    phones = [new_phone(f"{label}-{side}") for side in ("south", "east")]
    for seat, phone in enumerate(phones):
        phone.tap("#reach .seat", seat)
        phone.sees(action(0))
    room.rig.station.menus.follow(CloseAll())
    return room, *phones


def test_a_guandan_match_between_two_phones(opened):
    room, new_phone = opened(None, has_sensors=False)
    south, east = new_phone("south"), new_phone("east")
    south.sees("#reach .seat", 4)
    south.look("seats")
    south.tap("#reach .seat")
    south.says("You sit {seat}", seat=COMPASS[SOUTH])
    south.look("seated")
    east.sees("#reach .seat:enabled", 3)
    east.tap("#reach .seat", 1)
    south.choose("new", "preset", "length", "players", "all")
    name(south, *NAMES[:2])
    south.type("#field-name", NAMES[2])
    south.look("name")
    south.do(south.page.reload)
    south.choose("add")
    name(south, NAMES[3])
    south.look("players")
    south.choose("done")
    south.do(south.page.go_back)
    south.choose("new")
    south.look("start")
    south.choose("start", times=2)
    assert (room.keeper.match.players, room.keeper.match.setup.deals) == (NAMES, 4)

    def double(scored):
        south.choose(0, 2, times=2)
        room.until(lambda: len(room.keeper.match.scored) == scored)
        east.choose("agree", times=2)

    south.sees(action(1))
    places = south.ask(KEYS)
    south.choose(1, 0)
    assert south.ask(KEYS) == places
    south.look("result")
    south.choose(2)
    east.sees(action("agree"))
    east.look("confirm")
    east.choose("agree")
    south.reads("header .team1 b", "3")
    south.says("{seat} draws first", "main", seat=room.keeper.deal.terms.first_draw)
    south.look("deal-2")
    south.choose("undo")
    south.look("undo")
    south.choose("yes")
    east.sees(action("grant"))
    east.look("request")
    assert levels(room) == "23"
    east.choose("grant")
    south.reads("header .team1 b", "2")
    double(1)
    east.menu("sheet")
    east.sees("tr", 2)
    east.choose("share")
    first = picture(east)
    south.choose(0, 2)
    east.do(lambda: east.page.wait_for_timeout(1000))
    assert picture(east) != first
    east.look("picture")
    for _ in range(3):
        east.tap(".cancel")
    east.choose("agree")
    double(3)
    double(4)
    south.sees(action("new"))
    assert levels(room) == "A2"
    south.look("over")
    south.choose("standings")
    south.sees("tr", 5)
    assert south.ask(RANKS) == list("1133")
    south.look("standings")
    south.tap(".cancel")
    south.choose("share")
    last = picture(south)
    south.tap(".cancel")
    south.choose("new", "start")
    south.sees(".scoreboard")
    south.menu("past")
    south.reads(action(1), date.today().isoformat())
    south.says("{team} win the match!", action(1), team=Team.SOUTH_NORTH)
    south.look("past")
    south.choose(1)
    south.sees("tr", 5)
    south.look("sheet")
    south.choose("share")
    assert picture(south) == last


def test_a_locked_phone_disputes_on_its_return_and_the_match_is_stopped_with_a_substitute(opened):
    room, south, east = facing(opened, "locked", ALIKE)
    shown = south.ask("[...document.querySelectorAll('#reach b')].map((each) => each.innerText)")
    assert len(set(shown)) == 4
    south.look("alike")
    with east.locked():
        south.choose(0, 2, 1)
        room.rig.wait(40)
        south.reads("header .team0 b", "5")
        south.choose(0, 2, 1)
        south.reads("header .team0 b", "8")
    east.choose("wrong")
    east.look("which")
    east.choose(1, 1, 0, 2)
    east.choose("agree")
    south.sees(action("agree"))
    south.look("corrected")
    south.choose("agree")
    assert levels(room) == "53"

    east.menu("substitute", 1)
    name(east, "戊")
    east.look("from-deal")
    east.choose(1)
    assert [room.keeper.match.players_in(deal)[1] for deal in (0, 1)] == [ALIKE[1], "戊"]
    east.tap(".more")
    east.look("menu")
    east.choose("stop")
    east.look("stop")
    east.choose("yes")
    south.choose("agree")
    east.says("{team} win the match!", team=Team.SOUTH_NORTH)
    east.choose("new", "start")
    south.menu("abandon")
    south.look("abandon")
    south.choose("yes")
    assert room.keeper.match.abandoned


def test_every_screen_tells_of_a_third_failure_at_a(opened):
    room, south, east = facing(opened, "ace")
    room.rig.station.send(ChooseLevels((Rank.ACE, Rank.TWO), SOUTH))
    south.reads("header .team0 b", "A")
    for scored in (1, 2, 3):
        south.choose(0, 1, 3)
        room.until(lambda due=scored: len(room.keeper.match.scored) == due)
        south.sees("#reach .chosen", 0)
    dropped = "{team} fail at {level} once too often and return to 2"
    facts = {"team": Team.SOUTH_NORTH, "level": Rank.ACE}
    for phone in (south, east):
        phone.says(dropped, "main", **facts)
        phone.look("dropped")
    assert room.rig.station.words(Text(dropped, **facts)) in str(room.rig.scene)


def test_shengji_results_on_the_only_phone(opened):
    room, new_phone = opened(None, has_sensors=False)
    phone = new_phone("alone")
    phone.tap("#reach .seat")
    phone.choose("new", "game")
    phone.look("start")
    phone.choose("start", 1)
    phone.look("points")
    assert "?" not in phone.ask("document.querySelector('header').innerText")
    phone.choose(5, times=2)
    phone.reads("header .team1 b", "4")
    phone.look("deal-2")
    phone.choose("exact", "+20", "+20")
    phone.look("exact")
    phone.choose("done")
    phone.reads("header .team0 b", "3")
    phone.choose("undo", "yes", times=2)
    phone.reads("header .team0 b", "2")
    assert (levels(room), len(room.keeper.match.scored)) == ("24", 1)


def test_a_match_left_for_a_week_is_abandoned_and_tonight_begins_afresh(opened):
    room, south, east = facing(opened, "week", deals=1)
    south.choose(0, 2, 1)
    east.choose("agree", "new", "start")
    south.sees(".scoreboard")
    room.rig.now += 7 * 24 * 3600
    east.menu("abandon", "yes")
    south.choose("agree", "new", "start")
    east.choose(1, 3, 0, "standings")
    east.sees("tr", 5)
    # With last week's match, all four would share the first place.
    assert east.ask(RANKS) == list("1133")


def test_a_restart_gives_no_minutes_back(opened):
    room, south, _ = facing(opened, "restart", minutes=30)
    south.says("{count} min left", "main", count=30)
    room.rig.now += 10.5 * 60
    room.rig.restart()
    south.says("{count} min left", "main", count=20)


def test_a_name_in_other_capitals_and_a_match_to_six(opened):
    room, new_phone = opened(None, has_sensors=False)
    add_players(room.rig.connection, ["Amy"])
    phone = new_phone("capitals")
    phone.tap("#reach .seat")
    phone.choose("new", "players", 0)
    name(phone, "amy")
    phone.choose("done", "rules", "last_level", "last_level", "done")
    phone.says("To {level}", action("length"), level=Rank.SIX)
    phone.choose("start")
    assert (room.keeper.match.players[0], roster(room.rig.connection)) == ("Amy", ["Amy"])
