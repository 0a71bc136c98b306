"""A laptop's first start, and the settings on the kiosk."""

from dataclasses import replace

from controller.station.settings import read_settings
from controller.station.station import StopReason
from display.inputs import PushButton
from hardware.gpio import PinError
from harness.assembled_station import AssembledStation


def no_pins(chip):
    raise PinError("no header")


def test_a_laptop_with_no_devices_offers_phones_first_and_needs_no_set_up(tmp_path, monkeypatch):
    monkeypatch.setattr("controller.station.setup.wizard.serial_ports", list)
    monkeypatch.setattr("controller.station.phones.connections.local_addresses", list)
    box = AssembledStation(tmp_path)
    box.site = replace(box.site, pin_factory=no_pins)
    box.start(None)
    box.tap(PushButton("play"))
    assert box.panel.key == "phones"
    box.start(None)
    box.tap("here", "start")
    assert (box.panel.key, (tmp_path / "settings.toml").exists()) == ("go_out", False)
    box.start(None)
    assert box.panel.key == "go_out", "a match in play comes straight back"
    box.station.close()


def test_settings_changed_on_the_kiosk_are_kept_with_the_files_comments(tmp_path):
    (path := tmp_path / "settings.toml").write_text("[play]\nway = 'score_only' # ours\n")
    box = AssembledStation(tmp_path, appliance=True)
    box.menu("language")
    box.menu("settings")
    box.tap("calls", "volume", "close")
    assert box.station.stop_reason is None, "the voice changes in mid-play with no new start"
    box.tap("settings", "panel_hints", "win", "rotation", "close")
    kept = read_settings(path)
    assert (kept.language, kept.voice.calls, kept.voice.volume) == ("en", "every", 9)
    assert (kept.play.panel_hints, kept.standings.win, kept.screen.rotation) == (True, 3, 90)
    assert (box.station.stop_reason, "# ours" in path.read_text()) == (StopReason.RELOAD, True)
    box.station.close()
