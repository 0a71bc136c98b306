"""From evidence to the frame, an idle kiosk, a restart, replay speed, and memory."""

import gc
import os
import resource
import socket
import subprocess
import sys
import tempfile
import time
from collections import deque
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median, quantiles

from controller.exchange.tag_maps import write_tags
from controller.rules.games import PRESETS, Game, default_preset
from controller.rules.moves import TrackingMode
from controller.sim.mishaps import Mishaps
from controller.sim.pads import TAGS
from controller.sim.simulated_table import SimulatedTable, SimulationOptions
from controller.sim.trial import Trial
from controller.sim.truth import plain_bot
from controller.station.main_loop import PASS_SECONDS
from controller.storage import database
from controller.table.commands import Observe
from controller.table.log import NewMatch
from controller.words.translation import Language
from display.kiosk.window import Kiosk
from hardware.fakes.feig import FakeFeig
from hardware.fakes.ports import PseudoTerminal
from hardware.feig import Antenna
from harness.bench import Bench
from harness.command import CARDTABLE
from harness.positions import WEST
from harness.tapes import record_tape


def trial(rig, game):
    setup = NewMatch(game, PRESETS[game][default_preset(game)], TrackingMode.WATCHED)
    return Trial(rig, setup, plain_bot(Random(1)))


def process_use(pid):
    """CPU seconds so far, and resident megabytes."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return seconds, int(fields[21]) * resource.getpagesize() / 1e6


def evidence_to_frame(folder):
    """Every pass in which a sensor gave evidence: the tracker, the sync and the frame."""
    kiosk, times, given = Kiosk((1920, 1080)), [], []

    def time_passes(station):
        step, send = station.step, station.send

        def timed(now):
            given.clear()
            started = time.perf_counter()
            step(now)
            kiosk.show(station.scene())
            if any(isinstance(command, Observe) for command in given):
                times.append(1000 * (time.perf_counter() - started + PASS_SECONDS))

        station.step, station.send = timed, lambda command: given.append(command) or send(command)

    for game in Game:
        build = SimulationOptions(mishaps=Mishaps.TYPICAL, language=Language.CHINESE)
        rig = SimulatedTable(build, database.connect(folder / f"{game}.sqlite3"), equip=time_passes)
        # As the main loop does.
        gc.freeze()
        list(trial(rig, game).deals(6))
        rig.close()
    kiosk.close()
    middle, p99 = median(times), quantiles(times, n=100)[98]
    print(f"evidence to 1080p frame: median {middle:.1f} ms, p99 {p99:.1f} ms ({len(times)})")


def start_to_first_frame(folder):
    """The table tells systemd that it is ready once its first frame is drawn."""
    (folder / "settings.toml").write_text("[screen]\nwindow = [1920, 1080]\n")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(str(folder / "notify"))
        systemd.settimeout(60)
        service = {"NOTIFY_SOCKET": str(folder / "notify"), "SDL_VIDEODRIVER": "dummy"}
        started = time.perf_counter()
        with subprocess.Popen(
            [*CARDTABLE, "run", "--data", folder], env=os.environ | service
        ) as table:
            systemd.recv(100)
            taken = time.perf_counter() - started
            table.terminate()
    (folder / "notify").unlink()
    return taken


def restart(folder):
    """Late in a deal after the first, so that nearly a whole deal's evidence is followed again."""
    for game in Game:
        (data := folder / game).mkdir()
        rig = SimulatedTable(SimulationOptions(mishaps=Mishaps.TYPICAL))

        def save_late_in_deal(rig=rig, data=data):
            match = rig.station.table.match
            if match and match.scored and match.deal and len(match.deal.played) > 70:
                with closing(database.connect(data / database.FILE_NAME)) as saved:
                    rig.connection.backup(saved)
                rig.on_tick = lambda: None

        rig.on_tick = save_late_in_deal
        list(trial(rig, game).deals(3))
        rig.close()
        assert (data / database.FILE_NAME).exists()
        slowest = max(start_to_first_frame(data) for _ in range(3))
        print(f"{game}, restart in mid-deal to first frame, slowest of 3: {slowest:.2f} s")


def idle(folder):
    terminals = [PseudoTerminal(FakeFeig([Antenna(zone)], lambda zone: [])) for zone in range(4)]
    reader = '[[reader]]\nprotocol = "feig"\nparity = "N"\nzone = {}\nport = "{}"\n'
    readers = "".join(reader.format(zone, each.path) for zone, each in enumerate(terminals))
    write_tags(folder / "decks" / "deck-1.csv", TAGS)
    (folder / "settings.toml").write_text(f"[screen]\nwindow = [1920, 1080]\n{readers}")
    rig = SimulatedTable(SimulationOptions(), database.connect(folder / database.FILE_NAME))
    rig.station.menus.choose("start")
    rig.close()

    def pump(seconds):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            time.sleep(0.002)
            for terminal in terminals:
                terminal.pump(time.monotonic())

    with subprocess.Popen([*CARDTABLE, "run", "--data", folder]) as table:
        pump(5)
        before, _ = process_use(table.pid)
        pump(20)
        after, megabytes = process_use(table.pid)
        table.terminate()
    print(f"idle, four FEIG readers: {(after - before) / 20:.1%} of a core, {megabytes:.0f} MB")


def replay(folder):
    records = ""
    for game in Game:
        words = ["simulate", "--json", "--game", game, "--deals", "10", "--seed", "1"]
        subprocess.run(
            [*CARDTABLE, *words, "--export", folder / "few.jsonl"], check=True, capture_output=True
        )
        records += (folder / "few.jsonl").read_text()
    (folder / "many.jsonl").write_text(records * 100)
    started = time.perf_counter()
    subprocess.run(
        [*CARDTABLE, "replay", folder / "many.jsonl", "--json"], check=True, capture_output=True
    )
    print(f"replay, start-up included: {2000 / (time.perf_counter() - started):.0f} deals a second")


def memory(folder):
    """`cardtable watch` on a tape of more than three hours."""
    tape = folder / "evening.tape"
    record_tape(tape, Game.SHENGJI, 52)
    with tape.open("rb") as lines:
        hours = float(deque(lines, 1)[0].split()[0]) / 3600
    words = ["watch", tape, "--game", "shengji", "--tags", folder / "tags.csv", "--json"]
    with subprocess.Popen([*CARDTABLE, *words], stdout=subprocess.PIPE) as watching:
        use = [f"{process_use(watching.pid)[1]:.0f}" for _ in watching.stdout]
    print(f"memory after every tenth deal of a {hours:.1f}-hour tape: {' '.join(use[::10])} MB")


def flicker(folder):
    """One unplayed tag comes and goes every second and a half, for three hours in mid-deal."""
    bench, use = Bench.guandan(connection=database.connect(folder / database.FILE_NAME)), []
    bench.act("S S3; E S4; N S5; sweep")
    card = bench.pieces("DK")
    for _ in range(6):
        for _ in range(600):
            bench.lay(WEST, card, wait=1.5)
            bench.lift(WEST, wait=1.5)
        use.append(f"{process_use(os.getpid())[1]:.0f}")
    print(f"memory after each half hour of a flickering tag: {' '.join(use)} MB")


if __name__ == "__main__":
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    every = "evidence_to_frame", "idle", "restart", "replay", "memory", "flicker"
    for name in sys.argv[1:] or every:
        with tempfile.TemporaryDirectory() as scratch:
            globals()[name](Path(scratch))
