"""Phones on loopback, against the real server in its own process."""

import http.client
import io
import json
import os
import shutil
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import pytest
from PIL import Image

from controller.rules.games import Game
from controller.rules.moves import Way
from controller.sim.rig import BOOT_SECONDS, Build, Rig
from controller.station.phones import connections
from controller.station.phones.connections import PhoneConnections
from controller.station.phones.seating import Seating
from controller.station.settings import Phones
from controller.table.commands import Choose, Show, StartMatch
from controller.table.log import NewMatch
from controller.words.speech import Language
from display.inputs import Push
from display.web.guards import Allowance
from display.web.messages import LARGEST_PHOTO
from tests.helpers import EAST, HOME, NORTH, SOUTH, draws, filled, guandan_terms
from vision.fakes import Felt

NAMES = ("<b>甲</b>", "乙", "丙", "丁")
HAND = "BJ LJ SA HA DA SK CK HQ DJ ST S9 H9 C8 D7 S6 S5 H5 C4 D4 S3 H3 C3 H2 D2 CJ CT D8"


class Room:
    """A simulated table that is stepped while phones talk to it."""

    def __init__(self, data, way=Way.TRACKED, language=Language.ENGLISH):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        settings = Phones(address="127.0.0.1", port=self.port)
        self.rig = Rig(
            Build(language=language),
            equip=lambda station: station.features.append(
                PhoneConnections(station, settings, data, True)
            ),
        )
        self.pool = ThreadPoolExecutor(1)
        self.rig.station.send(
            StartMatch(NewMatch(Game.GUANDAN, HOME, way, NAMES), terms=guandan_terms())
        )
        if way is Way.TRACKED:
            self.keeper.move(*draws(filled(27, HAND, "", "", "")))
        self.rig.station.send(Show(None))

    @property
    def keeper(self):
        return self.rig.station.table._keeper

    def until(self, happened):
        deadline = time.monotonic() + 60
        while not happened():
            assert time.monotonic() < deadline
            self.rig.wait(0.025)
            time.sleep(0.01)

    def meanwhile(self, work):
        future = self.pool.submit(work)
        self.until(future.done)
        return future.result()

    def listening(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def open_screen(self):
        self.rig.station.give(Push("hint", held=True), self.rig.now)
        self.rig.station.send(Choose("phones"))
        self.until(lambda: self.rig.scene.panel.figure)

    def call(self, path, body=None, token="", **headers):
        def send():
            connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
            data = json.dumps(body).encode() if isinstance(body, dict) else body
            connection.request(
                "GET" if body is None else "POST",
                path,
                data,
                {"Authorization": f"Bearer {token}", **headers},
            )
            response = connection.getresponse()
            return response.status, response.read()

        self.rig.wait(0.05)
        time.sleep(0.06 if body is None else 0.2)
        status, raw = self.meanwhile(send)
        return json.loads(raw) if status == 200 and raw.startswith(b"{") else status

    def confirm(self, seat):
        self.until(lambda: self.rig.scene.panel.key == "phone_code")
        self.rig.wait(1)
        self.rig.push(seat, "play")

    def sit(self, seat):
        self.open_screen()
        token = self.call("/act", {"do": "sit", "seat": seat})["token"]
        self.confirm(seat)
        self.rig.station.send(Show(None))
        return token


@pytest.fixture
def room(tmp_path, request):
    opened = Room(tmp_path, *getattr(request, "param", ()))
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
    room.rig.station.give(Push("play"), room.rig.now)
    assert "own" not in room.call("/view", token=token)
    room.confirm(SOUTH)
    assert sorted(own_cards(room.call("/view", token=token))) == sorted(HAND.split())
    assert "error" in room.call("/act", {"do": "sit", "seat": 0}), "one phone a seat"
    assert token not in (tmp_path / "phones.json").read_text()
    room.rig.station.send(Choose("drop:0"))
    assert "own" not in room.call("/view", token=token)
    room.rig.station.send(Show(None))
    assert "error" in room.call("/act", {"do": "sit", "seat": 0})
    room.open_screen()
    room.rig.station.send(Choose("off"))
    assert not room.listening()


def test_a_phone_acts_for_its_own_seat_and_its_hints_stay_private(room):
    south, north = room.sit(SOUTH), room.sit(NORTH)
    assert [place.phone for place in room.rig.scene.places] == [True, False, True, False]
    spectator = room.call("/view")
    assert "error" in room.call("/act", {"do": "play", "cards": ["S3"]})
    assert "error" in room.call("/act", {"do": "play", "seat": 0, "cards": ["S3"]}, north)
    assert "error" in room.call("/act", {"do": "play", "cards": ["SQ"]}, south)
    hints = []
    for _ in range(2):
        room.call("/act", {"do": "hint"}, south)
        hints.append(room.call("/view", token=south)["own"]["hint"])
    assert hints[0]["advice"]
    assert hints[0]["chosen"] != hints[1]["chosen"]
    assert room.call("/view") == spectator
    room.rig.push(SOUTH, "hint")
    assert room.rig.scene.prompt.text.startswith("Lead any play")
    assert room.call("/act", {"do": "play", "cards": ["S3"]}, south) == {}
    assert room.keeper.deal.top.cards == ("S3",)


@pytest.mark.parametrize("room", [(Way.WATCHED,)], indirect=True)
def test_a_seat_and_its_entered_hand_outlast_a_restart_but_not_a_change_of_seats(room):
    token = room.sit(SOUTH)
    assert "error" in room.call("/act", {"do": "enter", "cards": ["SA"] * 3}, token)
    room.call("/act", {"do": "enter", "cards": HAND.split()}, token)
    room.call("/act", {"do": "play", "cards": ["BJ"]}, token)
    room.rig.restart()
    room.until(room.listening)
    room.rig.wait(1)
    assert sorted(own_cards(room.call("/view", token=token))) == sorted(HAND.split()[1:])
    room.keeper.start_deal()
    room.rig.station.send(Show(None))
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


def photo_of(cards):
    """As a phone held upright saves it: on its side, with a tag that says so."""
    felt, file = Felt(1, index_height=48), io.BytesIO()
    felt.lay(0, dict(enumerate(cards)))
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(cv2.cvtColor(felt.picture(), cv2.COLOR_BGR2RGB)).rotate(90, expand=True).save(
        file, "JPEG", exif=exif, quality=92
    )
    return file.getvalue()


def test_what_the_server_refuses_and_a_photo_that_it_reads(room, tmp_path):
    token = room.sit(SOUTH)
    assert room.call("/view", Host="cardtable.example") == 403
    assert room.call("/act", {"do": "pass"}, token, Origin="http://cardtable.example") == 403
    assert room.call("/act", b"[[[", token) == 400
    assert room.call("/act", {"do": "undo"}, token)["error"].startswith("do:")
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
    allowance = Allowance(lambda: now[0])
    assert sum(allowance.spend("one", 1) for _ in range(1000)) == 60
    assert allowance.spend("other", 1)
    now[0] += 1
    assert sum(allowance.spend("one", 1) for _ in range(1000)) == 20


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
@pytest.mark.parametrize("room", [(Way.WATCHED, Language.CHINESE)], indirect=True)
def test_the_page_in_chromium_at_phone_size(room, tmp_path):
    """With SCREENSHOTS set to a folder, it saves what the phone showed."""
    from playwright.sync_api import expect, sync_playwright

    shots = Path(os.environ.get("SCREENSHOTS", tmp_path))
    expect.set_options(timeout=30_000)
    do = room.meanwhile
    room.open_screen()
    playwright = do(lambda: sync_playwright().start())
    try:
        flags = ["--disable-background-networking", "--disable-component-update"]
        browser = do(
            lambda: playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        )
        page = do(
            lambda: browser.new_page(
                viewport={"width": 375, "height": 720},
                is_mobile=True,
                has_touch=True,
                device_scale_factor=2,
            )
        )

        def tap(selector):
            time.sleep(0.1)
            do(lambda: page.locator(selector).first.tap())

        def sees(selector, count, shot):
            do(lambda: expect(page.locator(selector)).to_have_count(count))
            assert do(lambda: page.evaluate("document.documentElement.scrollWidth")) <= 375
            do(lambda: page.screenshot(path=shots / f"phone-{shot}.png"))

        do(lambda: page.goto(f"http://127.0.0.1:{room.port}/"))
        sees("#own button", 4, "seats")
        do(lambda: page.fill("#name", "<i>戊"))
        tap("#add")
        room.until(lambda: room.keeper.config.roster() == ["<i>戊"])
        tap("#own button")
        sees(".code", 1, "code")
        room.confirm(SOUTH)
        room.rig.station.send(Show(None))
        tap(".enter")
        (tmp_path / "hand.jpg").write_bytes(photo_of(HAND.split()[2:9]))
        do(lambda: page.set_input_files("#photo", tmp_path / "hand.jpg"))
        sees(".pack .held", 7, "photo")
        for card in HAND.split()[:2] + HAND.split()[9:]:
            do(lambda card=card: page.locator(f'.pack [data-card="{card}"]').tap())
        tap(".buttons .play")
        tap(".buttons .hint:text('提示')")
        do(lambda: expect(page.locator(".hand .chosen").first).to_be_visible())
        sees(".hand .card", 27, "hint")
        assert do(lambda: page.locator(".place b, #saved i").count()) == 0
        spots = do(lambda: [place.bounding_box() for place in page.locator(".place").all()])
        assert spots[0]["y"] > spots[1]["y"] == spots[3]["y"] > spots[2]["y"], (
            "one's own seat is nearest"
        )
        assert NAMES[0] in do(lambda: page.inner_text(".places"))
        tap(".buttons .play")
        room.until(lambda: room.keeper.deal.top)
        room.rig.restart()
        room.rig.wait(BOOT_SECONDS + 0.1)
        room.rig.push(EAST, "pass")
        sees(".caption:text('不出')", 1, "played")
        do(page.reload)
        sees(".hand .card", room.keeper.deal.hands[SOUTH].count, "reloaded")
    finally:
        do(playwright.stop)


def test_the_code_follows_the_box_to_another_network_and_can_join_the_hotspot(
    room, tmp_path, monkeypatch
):
    addresses = ["127.0.0.1"]
    monkeypatch.setattr(PhoneConnections, "_addresses", lambda self: addresses)
    monkeypatch.setattr(connections, "HOTSPOT", "127.0.0.1")
    (tmp_path / "hotspot.txt").write_text("123456789012\n")
    room.open_screen()
    page = room.rig.scene.panel
    room.rig.station.send(Choose("code"))
    wifi = room.rig.scene.panel
    assert ("mobile data off" in page.lines[0], wifi.figure != page.figure) == (True, True)
    addresses.clear()
    room.until(lambda: "no network" in room.rig.scene.panel.lines[0])
    assert not room.listening()
    addresses.append("127.0.0.1")
    room.until(lambda: room.rig.scene.panel.figure)
    assert room.listening()
