"""The guided set-up and the appliance's own screens, on fake hardware."""

import shutil
import subprocess
from pathlib import Path

import pytest

from controller.rules.seats import SEATS
from controller.sim.pads import TAGS
from controller.sim.surface import PIECES
from controller.station.main_loop import _read_files
from controller.station.settings import read_settings
from controller.station.setup import wizard
from controller.station.station import StopReason
from controller.station.system.power import Power
from controller.words.translation import Language, say
from display.inputs import PushButton
from hardware.events import BUTTON_NAMES
from hardware.fakes.bridge import FakeBridge
from hardware.fakes.feig import FakeFeig
from hardware.fakes.ports import PseudoTerminal
from hardware.fakes.uhf import FakeUhf
from hardware.feig import Antenna
from hardware.gpio import SEAT_WIRING
from harness.assembled_station import AssembledStation
from tests.boot import upkeep
from tests.boot.wireless import PHONES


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
