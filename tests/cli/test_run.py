"""`cardtable run` as a process of its own."""

import importlib.util
import json
import os
import re
import socket
import subprocess
import time
from pathlib import Path
from random import Random

import pytest

from controller.rules.games import Game
from controller.station.system.systemd import Watchdog
from controller.storage import database
from controller.storage.matches import stored_matches
from harness.bridge_players import BridgePlayers, KillPlan, play_with_kills
from harness.command import CARDTABLE, cardtable


def in_own_process(*words, **options):
    return subprocess.run(
        [*CARDTABLE, *map(str, words)], capture_output=True, text=True, timeout=60, **options
    )


@pytest.mark.parametrize("game", Game)
@pytest.mark.slow
def test_a_deal_over_the_bridge_is_killed_in_mid_deal_and_resumes(tmp_path, game):
    def start():
        return subprocess.Popen([*CARDTABLE, "run", "--data", tmp_path])

    killed, standing = play_with_kills(
        tmp_path, game, 1, start, KillPlan(3, 0.06), Random(1), deals=1
    )
    assert killed == 3
    stored = next(stored_matches(database.reader(tmp_path / database.FILE_NAME)))
    assert stored.match.standing == standing
    exported = in_own_process("export", "--data", tmp_path).stdout.splitlines()[0]
    replayed = in_own_process("replay", "-", "--json", input=exported)
    assert json.loads(replayed.stdout) == {"ok": True, "result": json.loads(exported)["result"]}


def test_systemd_hears_ready_and_the_watchdog_with_no_screen_and_a_second_copy_is_refused(tmp_path):
    players, settings = BridgePlayers(tmp_path, "guandan"), tmp_path / "settings.toml"
    players.terminal.close()
    # A closed terminal's name may go to another test at once.
    settings.write_text(settings.read_text().replace(players.terminal.path, str(tmp_path / "gone")))
    address, log = f"\0cardtable-test-{os.getpid()}", tmp_path / "said.txt"
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd, log.open("w") as said:
        systemd.bind(address)
        systemd.settimeout(60)
        service = {
            "NOTIFY_SOCKET": f"@{address[1:]}",
            "WATCHDOG_USEC": "100000",
            "SDL_VIDEODRIVER": "absent",
        }
        table = subprocess.Popen(
            [*CARDTABLE, "run", "--data", tmp_path], env=os.environ | service, stderr=said
        )
        try:
            assert [systemd.recv(100) for _ in range(3)] == [
                b"READY=1",
                b"WATCHDOG=1",
                b"WATCHDOG=1",
            ]
            second, deadline = cardtable("run", "--data", tmp_path), time.monotonic() + 60
            while "unplugged" not in log.read_text() and time.monotonic() < deadline:
                systemd.recv(100)
        finally:
            table.terminate()
            table.wait(timeout=60)
    assert table.returncode == 0
    assert "Switch the television on" in log.read_text()
    assert "unplugged or in use" in log.read_text()
    assert (second.exit_code, "already running" in second.stderr) == (2, True)


def test_a_bad_settings_file_is_named_and_nothing_is_created(tmp_path):
    (tmp_path / "settings.toml").write_text('[play]\ngame = "bridge"\n')
    done = cardtable("run", "--data", tmp_path)
    assert done.exit_code == 2
    assert (
        done.stderr == f"cardtable: {tmp_path}/settings.toml: play.game: "
        "Input should be 'guandan' or 'shengji'\n"
    )
    assert [path.name for path in tmp_path.iterdir()] == ["settings.toml"]


def test_the_watchdog_is_fed_every_second_of_its_twenty(monkeypatch):
    monkeypatch.setenv("WATCHDOG_USEC", "20000000")
    watchdog, sent = Watchdog(), []
    monkeypatch.setattr(watchdog, "_send", sent.append)
    for tenth in range(50):
        watchdog.step(tenth / 10)
    assert sent == ["READY=1", *["WATCHDOG=1"] * 5]


def test_the_installer_tries_modules_that_exist():
    script = (Path(__file__).parents[2] / "systemd" / "install.sh").read_text()
    modules = set(re.findall(r"\b(?:controller|vision)(?:\.[a-z_]+)+", script))
    assert modules
    assert all(importlib.util.find_spec(module) for module in modules)
