"""The guided set-up, enrolment, calibration and the doctor, on fake hardware."""

import shutil
import subprocess
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
import pytest
from typer.testing import CliRunner

from controller.cli.main import app
from controller.exchange.decks import read_decks
from controller.exchange.tag_maps import write_tags
from controller.rules.cards import Card
from controller.rules.games import Game
from controller.rules.seats import SEATS
from controller.sim.pads import TAGS
from controller.sim.surface import PIECES
from controller.station.devices.camera import CameraScanner
from controller.station.doctor import readers
from controller.station.main_loop import _read_files
from controller.station.settings import read_settings
from controller.station.setup import wizard
from controller.station.setup.aiming import CameraAiming
from controller.station.setup.calibrating import DealingCalibration
from controller.station.setup.enrolment import Enrolment
from controller.station.setup.home import SetupHome
from controller.station.setup.sticks import StickBackups
from controller.station.setup.teaching import DeckTeaching
from controller.station.station import StopReason
from controller.station.system.power import Power
from controller.table.commands import StartMatch
from controller.table.log import NewMatch
from controller.words.translation import Language, say
from display.inputs import PushButton
from hardware.events import BUTTON_NAMES, Sweep
from hardware.fakes.bridge import FakeBridge
from hardware.fakes.feig import FakeFeig
from hardware.fakes.ports import PseudoTerminal
from hardware.fakes.uhf import FakeUhf
from hardware.feig import Antenna
from hardware.gpio import SEAT_WIRING
from harness.assembled_station import AssembledStation
from harness.positions import HOME
from tests.boot import upkeep
from tests.boot.wireless import PHONES
from vision.calibration import Calibration
from vision.detect.recogniser import Recogniser
from vision.detect.teaching import TaughtDeck
from vision.render.fakes import FakeDealingCamera, FakeOverheadCamera


def test_the_guided_set_up_learns_crossed_wires_and_finds_each_reader(tmp_path, monkeypatch):
    lying = [[] for _ in SEATS]
    fakes = [
        FakeFeig([Antenna(0)], lying.__getitem__),
        FakeUhf(1, "r200", lying.__getitem__),
        FakeUhf(2, "m100", lying.__getitem__),
        FakeFeig([Antenna(3)], lying.__getitem__),
    ]
    terminals = [PseudoTerminal(fake) for fake in fakes]
    monkeypatch.setattr(wizard, "serial_ports", lambda: [terminal.path for terminal in terminals])
    box = AssembledStation(tmp_path, terminals)
    # Each seat is wired to the next seat's pins, and its lamp to the one opposite.
    box.push(1, "play")
    for seat in SEATS:
        for name in BUTTON_NAMES:
            assert say(seat, Language.CHINESE) in box.panel.title
            box.push(seat.next, name)
        if not seat:
            box.push(1, "play")
    for lamp in SEATS:
        assert box.pins.lit == {lamp}
        box.push(lamp.partner.next, "play")
    box.push(1, "hint")
    box.push(1, "play")
    for zone in (2, 0, 3, 1):
        title = box.panel.title
        lying[zone].append(PIECES[zone].tag)
        assert box.wait(20, lambda title=title: box.panel.title != title)
        lying[zone].clear()
    box.tap("europe")
    assert box.station.stop_reason is StopReason.SET_UP_DONE
    settings = read_settings(tmp_path / "settings.toml")
    found = [
        (reader.protocol, reader.port) for reader in sorted(settings.reader, key=lambda r: r.zone)
    ]
    assert found == [
        (name, terminals[n].path)
        for name, n in (("m100", 2), ("feig", 0), ("feig", 3), ("r200", 1))
    ]
    assert {r.protocol: r.region for r in settings.reader} == {
        "feig": None,
        "m100": "europe",
        "r200": "europe",
    }
    assert settings.buttons.wiring.buttons == {
        seat: SEAT_WIRING.buttons[seat.next] for seat in SEATS
    }
    assert settings.buttons.wiring.lamps == {
        seat: SEAT_WIRING.lamps[seat.partner] for seat in SEATS
    }
    box.start(StopReason.SET_UP_DONE)
    assert box.panel.key == "enrol"
    box.tap("close")
    lying[2] += [piece.tag for piece in PIECES[:3]]
    box.push(3, "hint")
    box.wait(2)
    assert (box.panel.key, box.panel.tiles[0].value, box.panel.lines[1]) == (
        "test",
        "3",
        "刚才按的：北家 · 提示",
    )
    box.station.close()


def test_a_table_with_only_a_touch_screen_is_set_up_for_score_only(tmp_path):
    box = AssembledStation(tmp_path)
    box.tap("en", "none", "none")
    box.start(box.station.stop_reason)
    box.tap("close", "start")
    assert box.panel.title == "Press your own Play when you are out"
    box.station.close()


def test_an_appliance_shows_a_bad_settings_file_and_its_buttons_still_work(tmp_path):
    (tmp_path / "settings.toml").write_text("language = 3")
    box = AssembledStation(tmp_path, appliance=True)
    assert "settings.toml: language" in say(
        _read_files(box.site, strictly=False)[2], Language.ENGLISH
    )
    box.push(0, "play")
    assert box.panel.key == "go_out"
    box.station.close()


@pytest.mark.parametrize(
    ("places", "entry"), [(upkeep.SET_UP, "setup"), (upkeep.POWER, "power"), (PHONES, "phones")]
)
def test_the_boot_trial_knows_where_an_appliances_menu_has_its_entries(tmp_path, places, entry):
    (tmp_path / "settings.toml").write_text('language = "en"')
    box = AssembledStation(tmp_path, appliance=True)
    box.tap("start", PushButton("hint", held=True))
    for place in places[:-1]:
        box.tap(box.panel.choices[place].key)
    assert box.panel.choices[places[-1]].key == entry
    box.station.close()


def test_switching_off_needs_a_confirmation_and_says_when_it_fails(tmp_path):
    (tmp_path / "settings.toml").write_text('language = "en"')
    box = AssembledStation(tmp_path)
    box.station.features.append(Power(box.station, ("touch", tmp_path / "off")))
    box.menu("power", PushButton("play"))
    assert not (tmp_path / "off").exists()
    box.tap("power", "yes")
    assert (tmp_path / "off").exists()
    box.station.features[-1] = Power(box.station, ("false",))
    box.menu("power", "yes")
    assert box.station.scene().prompt.text == "Could not switch off"
    box.station.close()


def show(enrolment, *tags):
    for lying in [frozenset(tags)] * 4 + [frozenset()]:
        enrolment.take(Sweep(0, 0, lying, "complete"))
    return enrolment.remark and say(enrolment.remark, Language.ENGLISH)


def test_enrolment_catches_repeats_resumes_and_replaces_a_lost_card(tmp_path):
    tags = list(TAGS)
    enrolment = Enrolment(tmp_path, {}, "red")
    assert [show(enrolment, tag) for tag in (tags[0], tags[0], tags[1], tags[0])] == [
        None,
        None,
        None,
        "That tag is already ♠2 of red",
    ]
    assert show(enrolment, *tags[2:4]) == "One card at a time, please"
    enrolment = Enrolment(tmp_path, read_decks(tmp_path), "red")
    assert enrolment.wanted == "S4"
    for tag in tags[2:]:
        show(enrolment, tag)
    assert (enrolment.wanted, sorted(read_decks(tmp_path)["red"].values())) == (
        None,
        sorted(TAGS.values()),
    )
    enrolment.replace(Card("S2"))
    assert show(enrolment, tags[1]) == "That is not this deck's ♠2"
    show(enrolment, tags[54])
    show(enrolment, "AABBCCDD")
    assert {tag for tag, card in read_decks(tmp_path)["red"].items() if card == "S2"} == {
        tags[54],
        "AABBCCDD",
    }
    assert (
        show(Enrolment(tmp_path, read_decks(tmp_path), "blue"), tags[1])
        == "That tag is already ♠3 of red"
    )


@contextmanager
def bridge_on(data, field):
    terminal, stop = PseudoTerminal(FakeBridge(field, sweep_seconds=0.01)), threading.Event()
    data.mkdir(exist_ok=True)
    (data / "settings.toml").write_text(
        f'language = "en"\n[[reader]]\nprotocol = "bridge"\nport = "{terminal.path}"\n'
    )

    def pump():
        while not stop.wait(0.003):
            terminal.pump(time.monotonic())

    thread = threading.Thread(target=pump)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(timeout=30)
        terminal.close()


def cardtable(*words):
    return CliRunner().invoke(app, list(words), catch_exceptions=False)


def test_the_enroll_command_finishes_a_deck(tmp_path):
    *most, (last, _) = TAGS.items()
    write_tags(tmp_path / "data" / "decks" / "deck-1.csv", dict(most))
    with bridge_on(tmp_path / "data", lambda zone: [last] * (zone == 2)):
        assert "All 108 cards are taught" in cardtable("enroll").stdout
    assert read_decks(tmp_path / "data") == {"deck-1": TAGS}


def test_an_unknown_tag_is_named_with_its_zone_and_changes_nothing(tmp_path):
    write_tags(tmp_path / "decks" / "deck-1.csv", TAGS)
    terminal = PseudoTerminal(FakeBridge(lambda zone: ["DEADBEEF"] * (zone == 1)))
    (tmp_path / "settings.toml").write_text(
        f'language = "en"\n[[reader]]\nprotocol = "bridge"\nport = "{terminal.path}"\n'
    )
    box = AssembledStation(tmp_path, [terminal])
    box.tap("start")
    assert box.wait(5, lambda: box.station.scene().prompt.topic == "device")
    scene = box.station.scene()
    assert (scene.prompt.text[:5], scene.prompt.advice, scene.places[1].laid) == (
        "East:",
        "Tag DEADBEEF is not in the tag map",
        0,
    )
    box.station.close()


def test_the_doctor_gives_a_remedy_for_each_fault(tmp_path, monkeypatch):
    monkeypatch.setattr(readers, "LISTEN_SECONDS", 0.3)
    data = tmp_path / "data"
    data.mkdir()
    (data / "settings.toml").write_text(
        f'[buttons]\nkind = "panel"\n[[reader]]\nprotocol = "bridge"\nport = "{tmp_path}/absent"\n'
    )
    (data / "table.sqlite3").write_bytes(b"junk" * 500)
    done = cardtable("doctor")
    lines = done.stdout.splitlines()
    faults = {
        line.split()[1].rstrip(":")
        for at, line in enumerate(lines)
        if line.startswith("FAULT") and "Remedy" in lines[at + 1]
    }
    assert (done.exit_code, faults - {"pins"}) == (1, {"screen", "zone", "deck", "database"})
    assert (data / "table.sqlite3").read_bytes() == b"junk" * 500


@pytest.mark.parametrize(("cards", "code"), [(4, 0), (6, 1)])
def test_the_doctor_measures_a_stack(tmp_path, monkeypatch, cards, code):
    monkeypatch.setattr(readers, "LISTEN_SECONDS", 1)
    with bridge_on(tmp_path / "data", lambda zone: list(TAGS)[:4] * (zone == 3)):
        done = cardtable("doctor", "--stack", str(cards))
    assert (done.exit_code, f"read 4.0 of {cards}" in done.stdout) == (code, True)


def camera_box(data):
    (data / "settings.toml").write_text('language = "en"')
    box, camera, saved = AssembledStation(data), FakeOverheadCamera(1), []
    scanner = CameraScanner(camera, Recogniser(), None)
    tools = [
        CameraAiming(box.station, scanner, saved.append),
        DeckTeaching(box.station, [scanner], data / "taught-deck.json"),
    ]
    box.station.sources.append(scanner)
    box.station.features = [
        *tools,
        SetupHome(box.station, tools, StickBackups(box.station, data)),
    ]
    return box, camera, saved


def test_the_kiosk_shows_what_the_camera_reads_and_is_told_which_edge_is_south(tmp_path):
    box, camera, saved = camera_box(tmp_path)
    box.menu("setup", "camera")
    box.wait(0.5)
    assert (box.panel.lines, box.panel.figure.size) == (("No card is seen yet",), (640, 360))
    camera.lay(1, {1: "SA"})
    box.wait(2)
    assert box.panel.lines == ("All is well",)
    box.tap("turn")
    card, south, *_ = box.panel.figure.outlines
    assert ("A" in card.label, south.label, south.corners[0][0] > 0.8) == (True, "South", True)
    assert saved == ["right"]
    box.station.close()


def test_while_a_deal_is_in_play_the_live_picture_shows_no_card_that_is_held(tmp_path):
    box, camera, _ = camera_box(tmp_path)
    box.station.send(StartMatch(NewMatch(Game.GUANDAN, HOME)))
    camera.lay(1, {1: "SA"})
    camera.hold(3, ["H5", "H6", "D7", "C8", "S9", "HT", "DJ"])
    box.menu("setup", "camera")
    box.wait(3)
    figure = box.panel.figure
    shown = np.frombuffer(figure.rgb, np.uint8).reshape(*figure.size[::-1], 3)
    read = (
        Recogniser().read(p).names
        for p in (camera.picture(), cv2.resize(shown[..., ::-1], (1920, 1080)))
    )
    assert [len(names) > 3 for names in read] == [True, False]
    assert [outline.label for outline in figure.outlines[:-4]] == ["♠A"]
    box.station.close()


def test_the_kiosk_says_what_keeps_the_camera_from_reading(tmp_path, monkeypatch):
    box, camera, _ = camera_box(tmp_path)
    box.station.send(StartMatch(NewMatch(Game.GUANDAN, HOME)))
    covered = np.zeros((360, 640, 3), np.uint8)
    monkeypatch.setattr(camera, "picture", lambda now: covered)
    box.wait(5)
    assert box.station.scene().prompt.text == "It is too dark: add light"
    box.station.close()


def test_which_edge_is_south_is_kept_in_the_settings(tmp_path):
    (tmp_path / "settings.toml").write_text(
        f'[camera]\nsource = "{tmp_path}/none"\nmains_hz = 60\n'
    )
    box = AssembledStation(tmp_path)
    box.menu("setup", "camera", "turn", "turn")
    box.station.close()
    camera = read_settings(tmp_path / "settings.toml").camera
    assert (camera.south, camera.mains_hz) == ("top", 60)


def test_the_dealing_camera_is_calibrated_by_one_card(tmp_path):
    box, _, _ = camera_box(tmp_path)
    camera, path = FakeDealingCamera(0), tmp_path / "dealing-calibration.json"
    scanner = CameraScanner(camera, Recogniser(), dealing=True)
    tool = DealingCalibration(box.station, scanner, path)
    box.station.sources = [scanner]
    box.station.features = [
        tool,
        SetupHome(box.station, [tool], StickBackups(box.station, tmp_path)),
    ]
    box.menu("setup", "calibrate_dealing", "find")
    assert box.panel.lines[0] == "Cards wanted: 1. Seen: 0"
    camera.show("H3")
    box.wait(0.1)
    box.tap("find", "save")
    saved = Calibration.load(path)
    assert (saved.size, saved.index_height) == ((640, 480), pytest.approx(56, rel=0.1))
    assert scanner.calibration == saved
    box.station.close()


def test_the_jokers_are_taught_on_the_kiosk(tmp_path):
    box, camera, _ = camera_box(tmp_path)
    camera.lay(0, {1: "BJ"})
    camera.lay(2, {2: "LJ"})
    box.menu("setup", "teach")
    box.wait(0.5)
    box.tap("learn")
    assert "Spades" in box.panel.title
    assert set(TaughtDeck.load(tmp_path / "taught-deck.json").jokers) == {"BJ", "LJ"}
    box.station.close()


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_the_service_file_is_sound(tmp_path):
    unit = (Path(__file__).parents[2] / "systemd" / "cardtable.service").read_text()
    (tmp_path / "cardtable.service").write_text(
        unit.replace("/opt/cardtable/current/bin/cardtable", shutil.which("true"))
    )
    done = subprocess.run(
        ["systemd-analyze", "verify", tmp_path / "cardtable.service"],
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (done.returncode, "cardtable" in done.stderr) == (0, False), done.stderr


def test_with_a_bad_tag_map_an_appliance_keeps_score_by_the_bridges_buttons(tmp_path):
    bridge = FakeBridge(lambda zone: list(TAGS)[:1])
    terminal = PseudoTerminal(bridge)
    (tmp_path / "decks").mkdir()
    (tmp_path / "decks" / "deck-1.csv").write_text("tag,card\nnonsense")
    reader = f'[[reader]]\nprotocol = "bridge"\nport = "{terminal.path}"'
    (tmp_path / "settings.toml").write_text(reader)
    box = AssembledStation(tmp_path, [terminal], appliance=True)
    box.wait(1)
    for down in (True, False):
        bridge.push(0, "play", down)
    assert box.wait(2, lambda: box.panel.key == "go_out")
    assert box.station.menus.notice is None
    box.station.close()
    terminal.close()
