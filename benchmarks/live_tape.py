"""Plays a tape in real time into `cardtable run`, kills it in mid-deal, and compares with `watch`.

`python -m benchmarks.live_tape GAME [TAPE TAGS]`. With no tape, the simulated players make one.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from controller.rules.games import Game
from controller.ui.kiosk import GUARD_SECONDS
from hardware import bridge_lines
from hardware.fakes.ports import PseudoTerminal
from harness.command import CARDTABLE
from harness.tapes import record_tape

START_SECONDS = 6
# The pads stay bare after the tape for long enough that its last deal is scored.
AFTER_SECONDS = 60


class Player:
    """A bridge that says what the tape says, each line at its time."""

    def __init__(self, tape):
        stamped = (line.split(b" ", 1) for line in tape.read_bytes().splitlines(keepends=True))
        press = [(-GUARD_SECONDS, bridge_lines.encode("BTN", 0, "play", down)) for down in (1, 0)]
        lines = [*press, *((float(at), said) for at, said in stamped)]
        self.length, self._lines = lines[-1][0], lines[::-1]

    def receive(self, data, now):
        pass

    def transmit(self, now):
        said = b""
        while self._lines and self._lines[-1][0] <= now:
            said += self._lines.pop()[1]
        return said


def results(*words):
    done = subprocess.run([*CARDTABLE, *words], check=True, stdout=subprocess.PIPE)
    records = map(json.loads, done.stdout.splitlines())
    return [(r["level"], r.get("banker"), r["result"]) for r in records if "result" in r]


def play(data, game, tape, kills):
    player = Player(tape)
    terminal = PseudoTerminal(player)
    reader = f'[[reader]]\nprotocol = "bridge"\nport = "{terminal.path}"\n'
    (data / "settings.toml").write_text(f'[play]\ngame = "{game}"\n{reader}')
    zero = time.monotonic() + START_SECONDS
    for until in (*kills, player.length + AFTER_SECONDS):
        with subprocess.Popen([*CARDTABLE, "run", "--data", data]) as table:
            try:
                while (now := time.monotonic() - zero) < until:
                    terminal.pump(now)
                    time.sleep(0.005)
            finally:
                table.kill()
    terminal.close()


def main(data, game, tape=None, tags=None):
    if tape is None:
        tape, tags = data / "evening.tape", data / "tags.csv"
        record_tape(tape, Game(game), 2)
    words = ["watch", tape, "--game", game, "--tags", tags, "--json"]
    watched = subprocess.run([*CARDTABLE, *words], check=True, stdout=subprocess.PIPE).stdout
    deals = [json.loads(line)["plays"] for line in watched.splitlines()]
    times = [[play["at"] for play in plays if play["cards"]] for plays in deals]
    kills = [each[len(each) // 2] + 0.3 for each in times]
    (data / "decks").mkdir()
    shutil.copy(tags, data / "decks" / "deck-1.csv")
    play(data, game, Path(tape), kills)
    live, expected = results("export", "--data", data), results(*words)
    print(f"killed at {kills} s\nrun:   {live}\nwatch: {expected}")
    sys.exit(not expected or live != expected)


if __name__ == "__main__":
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *sys.argv[1:])
