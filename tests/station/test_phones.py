"""Phones on loopback, against the real server in its own process."""

import http.client
import io
import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from PIL import Image

from controller.rules.cards import Suit
from controller.rules.games import Game
from controller.rules.moves import ChooseLeader, NameTrump, TrackingMode
from controller.station.phones import connections
from controller.station.phones.connections import PhoneConnections
from controller.station.phones.seating import Seating
from controller.table.commands import DealAgain, MakeMove, StartMatch
from controller.table.log import NewMatch
from controller.ui.actions import CloseAll
from display.inputs import PushButton
from display.web.guards import RateLimit
from display.web.messages import LARGEST_PHOTO
from harness.forms import request
from harness.photos import photo_of
from harness.positions import (
    EAST,
    HOME,
    NORTH,
    SOUTH,
    finish,
    guandan_terms,
    shengji_terms,
)
from harness.table_with_phones import HAND, NAMES, TableWithPhones


@pytest.fixture
def room(tmp_path, request):
    opened = TableWithPhones(tmp_path, *getattr(request, "param", ()))
    yield opened
    opened.rig.close()


def own_cards(view):
    return [
        face["suit"] + face["rank"].replace("10", "T")
        for group in view["own"]["groups"]
        for face in group
    ]


def test_a_seat_is_taken_only_on_the_connect_screen_by_its_own_button(room, tmp_path):
    room.rig.wait(1)
    assert not room.listening()
    room.open_screen()
    token = room.call("/act", {"do": "sit", "seat": 0})["token"]
    assert room.call("/view", token=token)["code"] == room.rig.scene.panel.tiles[0].value
    assert "error" in room.call("/act", {"do": "sit", "seat": 0}), "nobody can slip in"
    room.confirm(EAST)
    room.rig.station.handle_input(PushButton("play"), room.rig.now)
    assert "own" not in room.call("/view", token=token)
    room.confirm(SOUTH)
    assert sorted(own_cards(room.call("/view", token=token))) == sorted(HAND.split())
    assert "error" in room.call("/act", {"do": "sit", "seat": 0}), "one phone a seat"
    assert token not in (tmp_path / "phones.json").read_text()
    room.rig.station.menus.choose("drop:0")
    assert "own" not in room.call("/view", token=token)
    room.rig.station.menus.follow(CloseAll())
    assert "error" in room.call("/act", {"do": "sit", "seat": 0})
    room.open_screen()
    room.rig.station.menus.choose("off")
    assert room.call("/view")["off"]
    room.until(lambda: not room.listening())


def test_a_phone_acts_for_its_own_seat_and_its_hints_stay_private(room):
    south, north = room.sit(SOUTH), room.sit(NORTH)
    assert [place.phone for place in room.rig.scene.places] == [True, False, True, False]
    spectator = room.call("/view")
    assert "error" in room.call("/act", {"do": "play", "cards": ["S3"]})
    assert "error" in room.act(north, "play", seat=0, cards=["S3"])
    assert "error" in room.act(south, "play", cards=["SQ"])
    hints = []
    for _ in range(2):
        room.call("/act", {"do": "hint"}, south)
        hints.append(room.call("/view", token=south)["own"]["hint"])
    assert hints[0]["advice"]
    assert hints[0]["marked"] != hints[1]["marked"]
    assert room.call("/view") == spectator
    room.rig.push(SOUTH, "hint")
    assert room.rig.scene.prompt.text.startswith("Lead any play")
    assert room.act(south, "play", cards=["S3"]) == {}
    assert room.keeper.deal.top.cards == ("S3",)


@pytest.mark.parametrize("room", [(TrackingMode.WATCHED,)], indirect=True)
def test_a_seat_and_its_entered_hand_outlast_a_restart_but_not_a_change_of_seats(room):
    token = room.sit(SOUTH)
    assert "error" in room.call("/act", {"do": "enter", "cards": ["SA"] * 3}, token)
    room.call("/act", {"do": "enter", "cards": HAND.split()}, token)
    room.act(token, "play", cards=["BJ"])
    room.rig.restart()
    room.await_view()
    room.rig.wait(1)
    assert sorted(own_cards(room.call("/view", token=token))) == sorted(HAND.split()[1:])
    room.rig.station.send(DealAgain())
    assert own_cards(room.call("/view", token=token)) == []
    room.rig.station.send(StartMatch(NewMatch(Game.GUANDAN, HOME, players=NAMES)))
    assert room.call("/view", token=token)["seat"] == 0
    room.rig.station.send(StartMatch(NewMatch(Game.GUANDAN, HOME, players=NAMES[::-1])))
    assert "seat" not in room.call("/view", token=token)


def test_a_seat_taken_between_matches_is_for_the_next_match_only():
    seating, guests = Seating(), ("",) * 4
    seating.take(SOUTH, "phone", between_matches=True)
    seating.follow(1, guests, "")
    assert seating.phones == {SOUTH: "phone"}
    seating.follow(2, guests, "")
    assert seating.phones == {}


def test_what_the_server_refuses_and_a_photo_that_it_reads(room, tmp_path):
    token = room.sit(SOUTH)
    assert room.call("/view", Host="cardtable.example") == 403
    assert room.call("/act", {"do": "pass"}, token, Origin="http://cardtable.example") == 403
    assert room.call("/act", b"[[[", token) == 400
    assert room.call("/act", {"do": "shuffle"}, token)["error"].startswith("do:")
    assert room.call("/photo", b"x") == 403
    assert room.call("/photo", b"", token, **{"Content-Length": str(LARGEST_PHOTO + 1)}) == 413
    huge = io.BytesIO()
    Image.new("1", (9000, 6000)).save(huge, "PNG")
    assert (
        room.call("/photo", huge.getvalue(), token)
        == room.call("/photo", b"text", token)
        == {"error": "bad_photo"}
    )
    cards = ["SA", "H7", "H7", "C9", "DK"]
    assert sorted(room.call("/photo", photo_of(cards), token)["cards"]) == sorted(cards)
    assert [path.name for path in tmp_path.iterdir()] == ["phones.json"]

    def flood():
        connection = http.client.HTTPConnection("127.0.0.1", room.port, timeout=60)
        for _ in range(400):
            connection.request("POST", "/act", b"{}")
            response = connection.getresponse()
            response.read()
            if response.status == 429:
                return True
        return False

    assert room.meanwhile(flood)


def test_a_flood_from_one_phone_leaves_the_others_their_allowance():
    now = [0.0]
    allowance = RateLimit(lambda: now[0])
    assert sum(allowance.spend("one", 1) for _ in range(1000)) == 60
    assert allowance.spend("other", 1)
    now[0] += 1
    assert sum(allowance.spend("one", 1) for _ in range(1000)) == 20


def test_the_code_follows_the_box_to_another_network_and_can_join_the_hotspot(
    room, tmp_path, monkeypatch
):
    addresses = ["127.0.0.1"]
    monkeypatch.setattr(PhoneConnections, "_addresses", lambda self: addresses)
    monkeypatch.setattr(connections, "HOTSPOT", "127.0.0.1")
    (tmp_path / "hotspot.txt").write_text("123456789012\n")
    room.open_screen()
    page = room.rig.scene.panel
    room.rig.station.menus.choose("code")
    wifi = room.rig.scene.panel
    assert ("mobile data off" in page.lines[0], wifi.figure != page.figure) == (True, True)
    addresses.clear()
    room.until(lambda: "no network" in room.rig.scene.panel.lines[0])
    assert not room.listening()
    addresses.append("127.0.0.1")
    room.until(lambda: room.rig.scene.panel.figure)
    assert room.listening()


@pytest.fixture
def opened(tmp_path):
    with ExitStack() as stack:

        def open_room(*given, **more):
            room = TableWithPhones(tmp_path, *given, **more)
            stack.callback(room.rig.close)
            return room

        yield open_room


@pytest.fixture
def banker(opened):
    room = opened(TrackingMode.WATCHED, terms=shengji_terms())
    token = room.sit(SOUTH)
    room.rig.station.send(MakeMove(NameTrump(Suit.SPADES, SOUTH)))
    room.act(token, "enter", cards=(held := [*HAND.split(), "CA", "CQ", "C9", "C7", "C6", "C5"]))
    return room, token, held


def test_too_many_cards_are_refused_in_plain_words(banker):
    room, token, held = banker
    too_many = room.act(token, "enter", cards=held + held[:11])
    assert too_many == {"error": "That is 44 cards. A hand has at most 33"}


def test_a_tap_that_is_sent_twice_does_one_thing(banker):
    room, token, held = banker
    stamp = room.call("/view", token=token)["own"]["stamp"]
    assert room.call("/act", {"do": "play", "cards": held[-8:], "stamp": stamp}, token) == {}
    again = room.call("/act", {"do": "play", "cards": ["BJ"], "stamp": stamp}, token)
    assert ("moved on" in again["error"], room.keeper.deal.actions) == (True, ())
    assert sorted(own_cards(room.call("/view", token=token))) == sorted(held[:-8])


def test_a_phone_asks_which_cards_went_in_a_burial_that_nothing_saw(banker):
    room, token, held = banker
    room.act(token, "play")
    room.act(token, "hint")
    own = room.call("/view", token=token)["own"]
    assert (own["question"], own["hint"]["marked"]) == (
        "Tap the cards that you no longer hold: 8",
        [],
    )
    room.act(token, "enter", cards=held[:25])
    assert room.call("/view", token=token)["own"]["question"] == ""


@pytest.mark.parametrize("mode", [TrackingMode.WATCHED, TrackingMode.TRACKED])
def test_a_phone_asks_what_changed_in_a_tribute_by_hand(opened, mode):
    room = opened(mode, terms=guandan_terms(previous=finish(1, 2, 3, 0)))
    token = room.sit(SOUTH)
    if mode is TrackingMode.WATCHED:
        room.act(token, "enter", cards=HAND.split())
    room.rig.station.send(MakeMove(ChooseLeader(SOUTH)))
    view = room.call("/view", token=token)
    assert ("tribute" in view["own"]["question"], len(own_cards(view))) == (True, 27)
    room.act(token, "enter", cards=[*HAND.split()[1:], "D3"])
    assert room.call("/view", token=token)["own"]["question"] == ""


@pytest.mark.slow
def test_idle_connections_shut_no_phone_out_and_photos_wait_their_turn(room, capfd):
    token = room.sit(SOUTH)
    with ExitStack() as stack:
        idle = [
            stack.enter_context(socket.create_connection(("127.0.0.1", room.port)))
            for _ in range(700)
        ]
        assert "own" in room.call("/view", token=token)
        idle[0].settimeout(30)
        with suppress(ConnectionResetError):
            assert idle[0].recv(1) == b""
    photo = photo_of(["SA", "H7"])

    def send(_):
        address = f"http://127.0.0.1:{room.port}/photo"
        request = Request(address, photo, {"Authorization": f"Bearer {token}"})
        return sorted(json.load(build_opener(ProxyHandler({})).open(request))["cards"])

    with ThreadPoolExecutor(2) as phones:
        assert room.meanwhile(lambda: list(phones.map(send, range(2)))) == [["H7", "SA"]] * 2
    assert capfd.readouterr().err == ""


def test_names_from_a_phone_that_has_no_seat(opened):
    room = opened(None)
    room.open_screen()
    room.rig.station.menus.follow(CloseAll())
    for key in ("players", "0"):
        room.rig.station.menus.choose(key)
    assert room.call("/view")["may_name"]
    form = room.call("/act", {"do": "name"})["form"]
    answers = [
        room.call("/act", request(form, "add", {"name": name}))
        for name in ("007", "小美🐼", "007", "guest")
    ]
    assert ["refused" in answer for answer in answers] == [False, False, True, True]
    assert "already" in answers[2]["refused"]
    assert room.rig.scene.panel.choices[1].value == "007"
    assert room.keeper.config.roster() == ["007", "小美🐼"]
