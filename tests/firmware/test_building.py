"""A builder's first steps: flash a Pico, measure its pad, and set up a table."""

import threading
import time
from contextlib import closing, contextmanager

import pytest

from controller.cli import flash
from controller.station.doctor import readers
from controller.station.settings import read_settings
from controller.station.setup import wizard
from controller.station.station import StopReason
from hardware.fakes.ports import PseudoTerminal
from hardware.flashing import FIRMWARE
from harness.assembled_station import AssembledStation
from harness.command import cardtable
from harness.pico import Pico, PicoBridge, PicoPrompt

TAGS = [f"E0040150{number:08X}" for number in range(5)]


@contextmanager
def plugged_in(device):
    """Serve a device on a pseudo-terminal in real time, and yield its path."""
    terminal, stop = PseudoTerminal(device), threading.Event()

    def pump():
        while not stop.wait(0.001):
            terminal.pump(time.monotonic())

    (thread := threading.Thread(target=pump)).start()
    try:
        yield terminal.path
    finally:
        stop.set()
        thread.join(timeout=30)
        terminal.close()


def test_flash_copies_the_very_files_with_the_real_mpremote(monkeypatch):
    with closing(Pico()) as pico:
        with plugged_in(PicoPrompt(pico)) as port:
            monkeypatch.setattr(flash, "picos", lambda: [port])
            done = cardtable("flash", "--pads", 3)
        assert (done.exit_code, done.stderr) == (0, "")
        copied = pico.get("{name: open(name).read() for name in os.listdir() if name[0] != '.'}")
    assert "PADS = 3" in copied.pop("settings.py")
    assert copied == {f.name: f.read_text("utf-8") for f in FIRMWARE if f.name != "settings.py"}


@pytest.mark.parametrize(
    ("found", "told"), [([], "BOOTSEL"), (["COM3", "COM4"], "COM3 COM4"), (["gone"], "gone")]
)
def test_flash_says_what_is_missing(monkeypatch, found, told):
    monkeypatch.setattr(flash, "picos", lambda: found)
    done = cardtable("flash")
    assert (done.exit_code, told in done.stderr, done.stderr.count("\n")) == (2, True, 1)


@pytest.mark.parametrize(
    ("cards", "wiring", "told"),
    [
        (5, "pass", "read 5.0 of 5"),
        (10, "pass", "read 5.0 of 10"),
        (5, "pico.chips[0] = None", "Check the wires"),
    ],
)
def test_the_doctor_measures_one_pad_with_no_settings(tmp_path, monkeypatch, cards, wiring, told):
    bridge = PicoBridge(lambda pad: TAGS)
    bridge.pico.do(wiring)
    with closing(bridge.pico), plugged_in(bridge) as port:
        monkeypatch.setattr(readers, "serial_ports", lambda: [port])
        monkeypatch.setattr(readers, "LISTEN_SECONDS", 2)
        done = cardtable("doctor", "--stack", cards, "--data", tmp_path)
    assert (told in done.stdout, done.exit_code) == (True, int(told != "read 5.0 of 5"))


@pytest.mark.parametrize(("picos", "pads"), [(4, 1), (2, 2)])
def test_the_guided_set_up_learns_whose_pad_buttons_and_lamp_each_is(
    tmp_path, monkeypatch, picos, pads
):
    lying = {}
    bridges = [PicoBridge(lambda pad, n=n: lying.get((n, pad), []), pads) for n in range(picos)]
    terminals = list(map(PseudoTerminal, bridges))
    monkeypatch.setattr(wizard, "serial_ports", lambda: [each.path for each in terminals])
    box = AssembledStation(tmp_path, terminals)
    box.tap("en", "none", "rfid")
    places = [divmod(place, pads) for place in (2, 3, 0, 1)]
    for place, tag in zip(places, TAGS, strict=False):
        asked, lying[place] = box.panel.title, [tag]
        assert box.wait(5, lambda asked=asked: box.station.stop_reason or box.panel.title != asked)
    assert box.station.stop_reason is StopReason.SET_UP_DONE
    found = read_settings(tmp_path / "settings.toml").reader
    assert [(each.port, each.pad, each.zone) for each in found] == [
        (terminals[n].path, pad, seat) for seat, (n, pad) in enumerate(places)
    ]

    box.start(None)
    pressed = []
    monkeypatch.setattr(box.station.menus, "press", pressed.append)
    monkeypatch.setattr(type(box.station.menus), "lamps", (2,))
    bridges[0].pico.do("pico.grounded.add(4)")
    assert box.wait(2, lambda: pressed and bridges[0].is_lit)
    assert ([each.seat for each in pressed], sum(each.is_lit for each in bridges)) == ([2], 1)
    box.station.close()
    for bridge, terminal in zip(bridges, terminals, strict=True):
        bridge.pico.close()
        terminal.close()
