"""Imitations of Windows and macOS: their files, consoles, adapters, cameras and missing modules."""

import asyncio
import ctypes
import os
import plistlib
import socket
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import cv2
import ifaddr
import numpy as np
import pygame
import pytest

from controller.hall import broker
from controller.network import addresses
from controller.station.settings import read_settings, update_settings
from controller.station.station import StopReason
from display.web import serving
from display.web.guards import ConnectionLimit
from hardware import ports, sound_cards, speaker, sticks
from hardware.gpio import PinError
from harness.assembled_station import AssembledStation
from harness.command import CARDTABLE
from vision.capture import sources, webcams


def test_settings_with_windows_line_ends_outlast_many_changes(tmp_path):
    (path := tmp_path / "settings.toml").write_bytes(b"# ours\r\n[voice]\r\nvolume = 1\r\n")
    for volume in (2, 3, 4):
        update_settings(path, {"voice.volume": volume})
    assert (read_settings(path).voice.volume, b"\r\r" in path.read_bytes()) == (4, False)


def test_a_pipe_gets_utf_8_whatever_the_code_page(tmp_path):
    words = [*CARDTABLE, "players", "张三", "Zoë🐼", "--data", tmp_path]
    chinese_windows = os.environ | {"PYTHONIOENCODING": "gbk"}
    printed = subprocess.run(words, env=chinese_windows, capture_output=True, timeout=60).stdout
    assert sorted(printed.decode("utf-8").split()) == ["Zoë🐼", "张三"]


@pytest.mark.slow
def test_every_module_loads_without_those_that_only_unix_has():
    code = """
import importlib, pkgutil, sys
import asyncio, getpass, multiprocessing.pool, pathlib, serial.tools.list_ports, subprocess, uuid
sys.modules.update(dict.fromkeys(["fcntl", "termios", "tty", "pty", "pwd", "grp", "resource"]))
elsewhere = "training", "fitting", "voicing", "firmware", "subset_font", "capture.usb"
def load(package):
    for each in pkgutil.iter_modules(package.__path__, package.__name__ + "."):
        if not each.name.endswith(elsewhere):
            module = importlib.import_module(each.name)
            each.ispkg and load(module)
for name in ("controller", "display", "hardware", "vision"):
    load(importlib.import_module(name))
"""
    subprocess.run([sys.executable, "-c", code], check=True, timeout=120)


@pytest.mark.parametrize("routed", ["192.168.1.20", "10.8.0.2", None])
def test_the_rooms_network_comes_before_dead_and_virtual_adapters(monkeypatch, routed):
    named = {
        "169.254.7.7": "Bluetooth Device (Personal Area Network)",
        "172.20.0.1": "Hyper-V Virtual Ethernet Adapter",
        "10.8.0.2": "WireGuard Tunnel",
        "192.168.1.20": "Intel(R) Wi-Fi 6",
    }
    adapters = [ifaddr.Adapter("{ID}", n, [ifaddr.IP(ip, 24, n)]) for ip, n in named.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(addresses, "default_route_address", lambda: routed)
    first, *_, last = addresses.local_addresses()
    assert (first, last) == ("192.168.1.20", "169.254.7.7")


def test_of_two_real_adapters_the_default_routes_comes_first(monkeypatch):
    adapters = [ifaddr.Adapter("{ID}", "x", [ifaddr.IP(f"10.0.{n}.2", 24, "x")]) for n in (1, 2)]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(addresses, "default_route_address", lambda: "10.0.2.2")
    assert addresses.local_addresses() == ["10.0.2.2", "10.0.1.2"]


def test_a_server_listens_again_after_its_socket_is_closed_under_it(monkeypatch):
    monkeypatch.setattr(serving, "RELISTEN_SECONDS", 0.01)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    async def run():
        loop, servers = asyncio.get_running_loop(), []

        async def create_server(*given, create=loop.create_server, **more):
            servers.append(await create(*given, **more))
            return servers[-1]

        loop.create_server = create_server
        async with serving.listening([], "127.0.0.1", port, 100, ConnectionLimit(4)):
            (listener,) = servers[0]._sockets
            loop.remove_reader(listener)
            listener.close()
            async with asyncio.timeout(10):
                while len(servers) < 2:
                    await asyncio.sleep(0.01)
            _, writer = await asyncio.open_connection("127.0.0.1", port)
            writer.close()

    asyncio.run(run())


class FakeCapture:
    """OpenCV's capture on a computer whose webcams have the numbers in `present`."""

    present = ()

    def __init__(self, number, backend):
        self._is_open = number in self.present

    def isOpened(self):  # noqa: N802
        return self._is_open

    def read(self):
        return True, np.zeros((48, 64, 3), np.uint8)

    def set(self, setting, value):
        pass

    def release(self):
        pass


def no_pins(chip):
    raise PinError("no header")


@pytest.mark.parametrize("system", ["win32", "darwin"])
@pytest.mark.parametrize(("present", "taps"), [((0,), ()), ((0, 1), ("1",))])
def test_a_laptop_with_no_settings_starts_on_its_webcam(
    tmp_path, monkeypatch, system, present, taps
):
    for module in (webcams, sources):
        monkeypatch.setattr(module, "sys", SimpleNamespace(platform=system))
    monkeypatch.setattr(cv2, "VideoCapture", FakeCapture)
    monkeypatch.setattr("controller.station.setup.wizard.serial_ports", list)
    box = AssembledStation(tmp_path)
    box.site = replace(box.site, pin_factory=no_pins)
    box.start(None)
    box.tap("webcam")
    assert "again" in box.panel.choices[0].key
    monkeypatch.setattr(FakeCapture, "present", present)
    box.tap("again", *taps)
    assert box.station.stop_reason is StopReason.SET_UP_DONE
    assert read_settings(tmp_path / "settings.toml").camera.source == str(present[-1])
    box.start(StopReason.SET_UP_DONE)
    assert isinstance(box.station.sources[0]._scanner.source._open_device(), webcams.PlainWebcam)
    box.station.close()


def port(device, vid, pid=0):
    return SimpleNamespace(device=device, vid=vid, pid=pid)


def test_usb_serial_ports_are_found_by_the_systems_own_names(tmp_path, monkeypatch):
    found = [port("COM1", None), port("COM7", 0x2E8A, 5), port("COM4", 0x1A86)]
    monkeypatch.setattr(ports, "comports", lambda: found)
    monkeypatch.setattr(ports, "LINKS", tmp_path)
    assert (ports.serial_ports(), ports.picos()) == (["COM4", "COM7"], ["COM7"])


def test_on_linux_a_pico_is_named_by_its_number_and_an_adapter_by_its_socket(tmp_path, monkeypatch):
    found = [port(str(tmp_path / "ttyACM0"), 0x2E8A, 5), port(str(tmp_path / "ttyUSB0"), 0x1A86)]
    for kind in ("by-id", "by-path"):
        (tmp_path / kind).mkdir()
        for name, each in zip(("pico", "adapter"), found, strict=True):
            (tmp_path / kind / name).symlink_to(each.device)
    monkeypatch.setattr(ports, "comports", lambda: found)
    monkeypatch.setattr(ports, "LINKS", tmp_path)
    assert ports.serial_ports() == [f"{tmp_path}/by-id/pico", f"{tmp_path}/by-path/adapter"]


def test_sticks_are_found_on_windows_and_macos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("C:\\", "E:\\", "KINGSTON", "Macintosh HD", "Installer", "Share"):
        (tmp_path / name).mkdir()
    kernel = SimpleNamespace(GetDriveTypeW=lambda drive: 2 if drive[0] in "EF" else 3)
    monkeypatch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel), raising=False)
    monkeypatch.setattr(sticks, "sys", SimpleNamespace(platform="win32"))
    assert [each.name for each in sticks.mounted_sticks()] == ["E:\\"]
    monkeypatch.setattr(sticks, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(sticks, "MAC_MOUNTS", tmp_path)
    monkeypatch.setattr(os.path, "ismount", lambda path: path.name != "Macintosh HD")

    def diskutil(command, timeout):
        if bus := {"KINGSTON": "USB", "Installer": "Disk Image"}.get(command[-1].name):
            return plistlib.dumps({"BusProtocol": bus})
        raise subprocess.CalledProcessError(1, command)

    monkeypatch.setattr(subprocess, "check_output", diskutil)
    assert sticks.mounted_sticks() == [tmp_path / "KINGSTON"]


def test_apparmor_is_named_only_where_it_has_a_profile_for_mosquitto(tmp_path, monkeypatch):
    monkeypatch.setattr(broker, "APPARMOR_PROFILE", profile := tmp_path / "profile")
    (tmp_path / "mosquitto.log").write_text("Error: Unable to open config file x.")
    assert not broker.is_confined(tmp_path)
    profile.touch()
    assert broker.is_confined(tmp_path)


def test_a_pi_speaks_through_the_television_unless_the_menu_chooses_otherwise(
    tmp_path, monkeypatch
):
    for number, name in enumerate(("Headphones", "vc4hdmi0", "vc4hdmi1", "Webcam")):
        (card := tmp_path / f"card{number}").mkdir()
        (card / "id").write_text(f"{name}\n")
        (card / ("pcm0c" if name == "Webcam" else "pcm0p")).mkdir()
    monkeypatch.setattr(sound_cards, "CARDS", tmp_path)
    monkeypatch.setattr(sound_cards, "SYSTEM_CHOICE", tmp_path / "asound.conf")
    opened = []

    def init(*_, **__):
        if "hdmi0" in (device := os.environ.get("AUDIODEV", "default")):
            raise pygame.error("no television is on this socket")
        opened.append(device)

    monkeypatch.setattr(speaker.pygame.mixer, "init", init)
    monkeypatch.setattr(speaker.pygame.mixer, "get_init", lambda: None)
    (tmp_path / "settings.toml").touch()
    box = AssembledStation(tmp_path, appliance=True)
    (tmp_path / "asound.conf").touch()
    box.start(None)
    box.menu("settings", "output", "close")
    box.start(box.station.stop_reason)
    assert opened == ["sysdefault:CARD=vc4hdmi1", "default", "sysdefault:CARD=Headphones"]
    box.station.close()
