"""From a press to the frame, an idle kiosk, replay speed, and memory over many deals."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from statistics import median, quantiles

from controller.rules.games import PRESETS, Game, default_preset
from controller.rules.moves import Way
from controller.sim.pads import TAGS
from controller.sim.rig import Build, Rig
from controller.sim.trial import Trial
from controller.sim.truth import plain_bot
from controller.station.main_loop import PASS_SECONDS
from controller.store import database
from controller.store.tags import write_tags
from controller.table.commands import Choose
from controller.table.log import NewMatch
from controller.words.speech import Language
from display.kiosk import Kiosk
from hardware.fakes.feig import FakeFeig
from hardware.fakes.wire import Terminal
from hardware.feig import Antenna

CARDTABLE = [sys.executable, "-c", "from controller.cli.main import app; app()"]


def trial(rig, game):
    setup = NewMatch(game, PRESETS[game][default_preset(game)], Way.WATCHED)
    return Trial(rig, setup, plain_bot(Random(1)))


def process_use(pid):
    """CPU seconds so far, and resident megabytes."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    seconds = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
    return seconds, int(fields[21]) * resource.getpagesize() / 1e6


def press_to_frame(folder):
    """Every pass that commits something: the edge or sweep, the rules, the sync and the frame."""
    kiosk, times = Kiosk((1920, 1080)), []
    for game in Game:
        rig = Rig(Build(language=Language.CHINESE), database.connect(folder / f"{game}.sqlite3"))
        station, step = rig.station, rig.station.step

        def timed(now, station=station, step=step):
            before, started = station.table.keeper.log, time.perf_counter()
            step(now)
            kiosk.show(station.scene())
            if station.table.keeper.log is not before:
                times.append(1000 * (time.perf_counter() - started + PASS_SECONDS))

        station.step = timed
        list(trial(rig, game).deals(6))
        rig.close()
    kiosk.close()
    p99 = quantiles(times, n=100)[98]
    print(f"press to 1080p frame: median {median(times):.1f} ms, p99 {p99:.1f} ms ({len(times)})")


def idle(folder):
    terminals = [Terminal(FakeFeig([Antenna(zone)], lambda zone: [])) for zone in range(4)]
    reader = '[[reader]]\nprotocol = "feig"\nparity = "N"\nzone = {}\nport = "{}"\n'
    readers = "".join(reader.format(zone, each.path) for zone, each in enumerate(terminals))
    write_tags(folder / "decks" / "deck-1.csv", TAGS)
    (folder / "settings.toml").write_text(f"[screen]\nwindow = [1920, 1080]\n{readers}")
    rig = Rig(Build(), database.connect(folder / database.FILE_NAME))
    for key in ("start", "deal"):
        rig.station.send(Choose(key))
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
    """The database is on disk, and the kiosk draws each result and each next deal."""
    rig, kiosk = Rig(Build(), database.connect(folder / "memory.sqlite3")), Kiosk((1920, 1080))
    done, use = 0, []
    for game in [*Game] * 5:
        rig.on_tick = lambda: rig.scene.panel and kiosk.show(rig.scene)
        done += sum(1 for _ in trial(rig, game).deals(100))
        use.append(f"{process_use(os.getpid())[1]:.0f}")
    print(f"memory after each 100 of {done} simulated deals: {' '.join(use)} MB")


if __name__ == "__main__":
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    for name in sys.argv[1:] or ("press_to_frame", "idle", "replay", "memory"):
        with tempfile.TemporaryDirectory() as scratch:
            globals()[name](Path(scratch))
