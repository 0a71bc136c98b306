"""Sets four Picos up in a real `cardtable run`, and plays two deals on them: `GAME [SEED]`.

The Picos run the shipped firmware, on pseudo-terminals. Every step is taken with their buttons and
pads. One is unplugged for a few seconds in the first deal.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from controller.exchange.replay import result_json
from controller.exchange.tag_maps import write_tags
from controller.rules.games import PRESETS, Game, default_preset, opening_standing
from controller.rules.seats import SEATS
from controller.sim.pads import TAGS
from controller.sim.players import Players
from controller.sim.script import play_on_paper
from controller.sim.surface import PIECES
from controller.sim.truth import plain_bot
from controller.station.settings import read_settings
from hardware.fakes.ports import PseudoTerminal
from harness.live_matches import LiveRoom, printed
from harness.pico import PicoBridge

DEALS, UNPLUGGED_AFTER, UNPLUGGED_SECONDS = 2, 50, 6
PINS = {"play": 4, "pass": 5, "hint": 6}
# The real command, which looks for the names of serial ports in our folder.
RUN = """
import pathlib, sys
from hardware import ports
ports.LINKS = pathlib.Path(sys.argv.pop(1))
from controller.cli.main import app
app()
"""


class Picos:
    """A Pico under each seat's pad, in USB sockets whose order is not that of the seats."""

    def __init__(self, room, links, rng):
        self._room, self._plugged = room, {}
        self.links = [links / "by-path" / f"socket-{n}" for n in rng.sample(range(4), 4)]
        self.links[0].parent.mkdir(parents=True)
        for seat in SEATS:
            self.plug_in(seat)

    def plug_in(self, seat):
        bridge = PicoBridge(lambda pad: self._room.surface.field(seat))
        self._plugged[seat] = bridge, (terminal := PseudoTerminal(bridge))
        self.links[seat].symlink_to(terminal.path)

    def unplug(self, seat):
        bridge, terminal = self._plugged.pop(seat)
        self.links[seat].unlink()
        terminal.close()
        bridge.pico.close()

    def pump(self, now):
        for _, terminal in self._plugged.values():
            terminal.pump(now)

    def press(self, *names):
        """Press south's buttons, one after another."""
        for name in names:
            for act, seconds in (("add", 0.2), ("remove", 1.3)):
                self._plugged[0][0].pico.do(f"pico.grounded.{act}({PINS[name]})")
                self._room.wait(seconds)


def set_up(room, picos, game):
    room.wait(8)
    # The language, and then RFID pads.
    picos.press("play", "hint", "play")
    for seat in SEATS:
        room.surface.lay(seat, PIECES[:1])
        room.wait(1.5)
        room.surface.lift(seat)
        room.wait(1)
    room.wait(4)
    # Leave the test, choose the game, and start.
    picos.press("pass", *["hint", "play", *["hint"] * 7] * (game is Game.SHENGJI), "play")


def main(data, game, seed="1"):
    game, rng = Game(game), Random(seed)
    room = LiveRoom(rng)
    picos = Picos(room, data / "serial", rng)
    room.pump = picos.pump
    write_tags(data / "decks" / "deck-1.csv", TAGS)
    players, results = Players(room, rng), []
    standing = opening_standing(PRESETS[game][default_preset(game)])
    command = sys.executable, "-c", RUN, data / "serial", "run", "--data", data
    with subprocess.Popen(command) as table:
        try:
            set_up(room, picos, game)
            found = [each.port for each in read_settings(data / "settings.toml").reader]
            assert found == list(map(str, picos.links)), found
            seat = rng.choice(SEATS)
            room.plan(UNPLUGGED_AFTER, lambda: picos.unplug(seat))
            room.plan(UNPLUGGED_AFTER + UNPLUGGED_SECONDS, lambda: picos.plug_in(seat))
            for _ in range(DEALS):
                script = play_on_paper(standing.terms(rng.choice(SEATS)), plain_bot(rng), rng)
                players.shuffle(players.play(script, scanned=False))
                room.wait(6)
                results.append(result_json(script.deal.result))
                standing = standing.after(script.deal.result)
        finally:
            table.terminate()
    records = printed("export", "--data", data)
    scored = [record.get("result") for record in records]
    print(f"played: {results}\nscored: {scored}")
    print(f"asked about: {sum('unconfirmed' in record for record in records)}")
    sys.exit(scored != results)


if __name__ == "__main__":
    os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    os.environ["SDL_AUDIODRIVER"] = "dummy"
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *sys.argv[1:])
