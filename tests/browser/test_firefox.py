"""The main jobs in Firefox."""

import shutil
import subprocess
from contextlib import closing

import pytest
from websocket import create_connection

from controller.hall.clock import Clock
from controller.hall.hall import Hall
from controller.hall.slips import slip_url
from controller.rules.moves import TrackingMode
from controller.storage.standings import MatchPoints
from controller.ui.actions import CloseAll
from controller.words.translation import Language
from harness.hall_process import PATIENCE, HallProcess
from harness.photos import photo_of
from harness.positions import SOUTH
from harness.table_with_phones import HAND, TableWithPhones
from tests.browser.firefox import ENTER, Firefox
from tests.browser.hall_page import DESK_FAULTS
from tests.browser.phone import action


@pytest.fixture
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs Firefox")
    options = "--headless", "--remote-debugging-port=0", "--profile", tmp_path_factory.mktemp("fx")
    with subprocess.Popen([program, *options], stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stderr if "ws://" in line).split()[-1]
            link = create_connection(f"{address}/session", PATIENCE, suppress_origin=True)
            with closing(link):
                yield Firefox(link)
        finally:
            process.terminate()


def at_a_table(firefox, room):
    firefox.do = room.meanwhile
    room.open_screen()
    firefox.go(f"http://127.0.0.1:{room.port}/")
    firefox.tap("#reach .seat")


def test_a_hand_is_photographed_and_played_from(firefox, tmp_path):
    room, hand = TableWithPhones(tmp_path, TrackingMode.WATCHED, Language.CHINESE), HAND.split()[:5]
    with closing(room.rig):
        at_a_table(firefox, room)
        room.confirm(SOUTH)
        room.rig.station.menus.follow(CloseAll())
        firefox.tap("#reach .enter", "main [data-card=D4]")
        (tmp_path / "hand.jpg").write_bytes(photo_of(hand))
        firefox.upload("#photo", tmp_path / "hand.jpg")
        firefox.sees("#message b", "6 / 27")
        assert firefox.faults() == []
        firefox.tap(".done", "#reach [data-card=D4]", "#actions .play")
        firefox.sees("main [data-card=D4]")
        assert (room.keeper.deal.top.cards, firefox.faults()) == (("D4",), [])


def test_a_match_is_begun_and_scored(firefox, tmp_path):
    room = TableWithPhones(tmp_path, None, has_sensors=False)
    with closing(room.rig):
        at_a_table(firefox, room)
        firefox.tap(*map(action, ("new", "players", 0)))
        firefox.type("#field-name", f"甲 Lee{ENTER}")
        firefox.tap(*map(action, ("done", "start", 1)))
        firefox.sees("#reach .chosen")
        firefox.back()
        firefox.tap(*map(action, (0, 2, 1)))
        firefox.sees("header .team0 b", "5")
        assert (room.keeper.match.players[0], firefox.faults()) == ("甲 Lee", [])


def test_an_event_is_begun_drawn_scored_on_a_slip_and_shown(firefox, tmp_path):
    with closing(HallProcess(tmp_path)) as hall:
        firefox.go(hall.desk_url)
        firefox.tap("[data-ask='form new']")
        firefox.type("#field-name", f"周赛{ENTER}")
        for pair in ("甲乙", "丙丁"):
            firefox.tap("[data-ask='form add']")
            firefox.type("#field-one", pair[0])
            firefox.type("#field-other", pair[1] + ENTER)
            firefox.sees("main table", pair[1])
        firefox.tap("[data-ask='form draw 1']", ".do-yes")
        firefox.sees("[data-ask='form table 1 1']")
        assert firefox.faults(DESK_FAULTS) == []
        firefox.go(
            slip_url(Hall(tmp_path, Language.ENGLISH, hall.url, Clock(), MatchPoints()), 1, 1)
        )
        firefox.tap(".side", action(0), action(2))
        firefox.sees(action("undo"))
        assert firefox.faults() == []
        firefox.go(f"{hall.url}/screen")
        firefox.sees("main", "5\xa0:\xa02")
