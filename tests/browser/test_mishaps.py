"""What players and their phones do that the table does not expect."""

import os
import signal
import socket
from contextlib import ExitStack

from controller.rules.cards import Suit
from controller.rules.moves import ChooseLeader, NameTrump, TrackingMode
from controller.sim.simulated_table import BOOT_SECONDS
from controller.table.commands import MakeMove
from controller.ui.actions import CloseAll
from display.inputs import Choose as Tap
from display.inputs import PushButton
from harness.menus import tap_menu
from harness.positions import EAST, NORTH, SOUTH, WEST, finish, guandan_terms, shengji_terms
from harness.table_with_phones import HAND
from tests.browser.phone import compose


def give(room, *inputs):
    for each in inputs:
        room.rig.station.handle_input(each, room.rig.now)


def plays(room):
    return [action.cards for action in room.keeper.deal.actions if hasattr(action, "cards")]


def test_a_tribute_by_hand_a_play_laid_late_and_deal_again_undone(opened):
    room, new_phone = opened(TrackingMode.WATCHED, terms=guandan_terms(previous=finish(1, 2, 3, 0)))
    phone = new_phone("tribute").seated()
    phone.enter(HAND.split())
    room.rig.station.send(MakeMove(ChooseLeader(SOUTH)))
    phone.sees(".settle")
    phone.tap("#reach [data-card=BJ]")
    phone.look("gave")
    phone.tap(".settle", times=2)
    phone.reads("#message b", "26 / 27")
    phone.tap("main [data-card=H4]")
    phone.look("got")
    phone.tap(".done")
    phone.sees("#reach .card", 27)
    assert sorted(phone.cards("#reach .card")) == sorted([*HAND.split()[1:], "H4"])

    phone.tap("#reach [data-card=H4]")
    phone.tap("#actions .play", times=2)
    phone.sees("#reach .card", 26)
    room.rig.wait(7)
    room.lay(SOUTH, "H4")
    room.rig.wait(12)
    room.lay(SOUTH, "D4")
    room.lay(EAST, "S9", copy=1)
    phone.sees("#reach .card", 25)
    assert plays(room)[:2] == [("H4",), ("D4",)]

    tap_menu(room.rig.station, "redeal", "yes", now=room.rig.now)
    phone.sees("#reach .card", 0)
    give(room, PushButton("pass", held=True), Tap("yes"))
    phone.sees("#reach .card", 25)


def test_a_card_buried_on_the_phone_and_then_led_is_not_held_against_its_twin(opened):
    room, new_phone = opened(TrackingMode.WATCHED, terms=shengji_terms())
    phone = new_phone("burial").seated()
    room.rig.station.send(MakeMove(NameTrump(Suit.SPADES, SOUTH)))
    phone.enter([*HAND.split(), "CA", "CQ", "C9", "C7", "C6", "C5"])
    for card in ("C3", "C4", "C5", "C6", "C7", "C8", "C9", "CT"):
        phone.tap(f"#reach [data-card={card}]")
    phone.tap("#actions .play", times=2)
    phone.sees("#reach .card", 25)
    for seat, card in ((SOUTH, "C3"), (EAST, "CA"), (NORTH, "CK"), (WEST, "C3")):
        room.lay(seat, card, copy=int(seat is not SOUTH))
        room.rig.wait(2)
    phone.sees("main .card", 4)
    assert (len(plays(room)), room.keeper.deal.fouls()) == (4, [])
    phone.look("trick")


def test_only_a_seats_own_button_seats_a_phone_and_idle_connections_shut_none_out(opened, capfd):
    room, new_phone = opened(TrackingMode.TRACKED, own_buttons=False)
    room.rig.push(EAST, "hint")
    room.rig.restart()
    room.rig.wait(BOOT_SECONDS + 0.1)
    room.open_screen()
    phone = new_phone("bridge")
    phone.tap("#reach .seat")
    phone.sees(".code")
    room.rig.wait(1)
    give(room, Tap("yes"))
    room.rig.push(EAST, "play")
    assert "own" not in room.call("/view", token=phone.ask("localStorage.token"))
    room.confirm(SOUTH)
    room.rig.station.menus.follow(CloseAll())
    with ExitStack() as stack:
        for _ in range(1100):
            stack.enter_context(socket.create_connection(("127.0.0.1", room.port)))
        phone.do(phone.page.reload)
        phone.tap("#actions .hint")
        phone.do(lambda: phone.page.wait_for_selector("#reach .hinted"))
    assert capfd.readouterr().err == ""


def test_names_from_a_phone_that_has_no_seat(opened):
    room, new_phone = opened(None)
    phone = new_phone("names")
    phone.tap(".name")
    for name, is_taken in (("007", True), ("Guest", False), ("小美🐼", True), ("007", False)):
        phone.type("#field-name", name)
        phone.choose("add")
        phone.sees("#message.warn", int(not is_taken))
    phone.reads("#message", "007")
    phone.look("namesake")
    phone.type("#field-name", "")

    # The table changes while each letter is being composed.
    letters = compose(phone.page, phone.page.locator("#field-name"), "zhang", "张")
    while phone.do(lambda: next(letters, True) is None):
        room.rig.station.switch_language()
        room.rig.station.switch_language()
        room.rig.station.menus.choose("game")
        phone.do(lambda: phone.page.wait_for_timeout(200))
    assert room.keeper.config.roster() == ["007", "小美🐼"]
    phone.do(lambda: phone.page.keyboard.type("3\n"))
    room.until(lambda: "张3" in room.keeper.config.roster())


def test_a_server_that_hangs_takes_the_buttons_away_within_ten_seconds(opened):
    room, new_phone = opened(TrackingMode.TRACKED)
    phone = new_phone("hang").seated()
    phone.tap("#reach [data-card=S3]")
    server = room.rig.station.features[-1]._server._worker._process.pid
    os.kill(server, signal.SIGSTOP)
    try:
        phone.do(lambda: phone.page.wait_for_selector("#message.warn", timeout=10_000))
        phone.says("No connection to the table. Trying again…")
        phone.sees("#actions button", 0)
        phone.look("offline")
    finally:
        os.kill(server, signal.SIGCONT)
    phone.sees("#reach .chosen")


def test_one_phones_code_leaves_the_others_their_seats_and_no_phone_sees_the_kiosks_menu(opened):
    room, new_phone = opened(TrackingMode.WATCHED)
    first, second = new_phone("first"), new_phone("second")
    first.tap("#reach .seat")
    first.sees(".code")
    second.tap("#reach .seat", 1)
    second.says("Another phone is being seated. Try again in a moment")
    second.sees("#reach .seat:enabled", 4)
    room.confirm(SOUTH)
    tap_menu(room.rig.station, "abandon", now=room.rig.now)
    first.sees("#reach .enter")
    first.do(lambda: first.page.wait_for_timeout(500))
    assert room.rig.scene.panel.title not in first.ask("document.body.innerText")
