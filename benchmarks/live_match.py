"""Plays a two-deal match with scanned hands and no press into `cardtable run`, in real time.

`python -m benchmarks.live_match GAME [SEED]`. Nobody shuffles after the last deal.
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
from controller.rules.moves import TrackingMode
from controller.rules.seats import SEATS
from controller.sim.pads import TAGS
from controller.sim.players import Players
from controller.sim.scanning import scan_in
from controller.sim.script import play_on_paper
from controller.sim.simulated_table import SimulatedTable, SimulationOptions
from controller.sim.truth import plain_bot
from controller.storage import database
from controller.storage.roster import add_players
from controller.table.commands import StartMatch
from controller.table.log import NewMatch
from hardware.fakes.bridge import FakeBridge
from hardware.fakes.ports import PseudoTerminal
from harness.command import CARDTABLE
from harness.live_matches import LiveRoom, printed

DEALS, START_SECONDS, QUIET_SECONDS = 2, 6, 75
# The lamps are looked at so long after a play.
GLANCE_SECONDS = 0.8


def lamps_right(history, acted, game):
    """For each play, whether the next seat that holds cards was lit. A trick's last is left out."""
    plays = {card.play: card for card in acted.intended if card.trick is not None}
    left = [len(hand) for hand in acted.script.hands]
    for number, play in list(plays.items())[:-1]:
        left[play.zone] -= sum(card.play == number for card in acted.intended)
        if game is Game.GUANDAN or plays[number + 1].trick == play.trick:
            lit = next(lit for at, lit in history if at >= play.at + GLANCE_SECONDS)
            yield lit == {next(seat for seat in play.zone.others if left[seat])}


def main(data, game, seed="1"):
    game, chance = Game(game), Random(seed)
    room, rules = LiveRoom(chance), PRESETS[game][default_preset(game)]
    bridge, history = FakeBridge(room.surface.field), []
    terminal = PseudoTerminal(bridge)
    room.pump = lambda now: (terminal.pump(now), history.append((now, bridge.lit)))
    write_tags(data / "decks" / "deck-1.csv", TAGS)
    reader = f'[[reader]]\nprotocol = "bridge"\nport = "{terminal.path}"\n'
    (data / "settings.toml").write_text(reader)
    rig = SimulatedTable(SimulationOptions(), database.connect(data / database.FILE_NAME))
    names = tuple(seat.name.title() for seat in SEATS)
    add_players(rig.connection, list(names))
    rig.station.send(StartMatch(NewMatch(game, rules, TrackingMode.TRACKED, names, DEALS)))
    rig.close()
    players, standing, results, lamps = Players(room, chance), opening_standing(rules), [], []
    with subprocess.Popen([*CARDTABLE, "run", "--data", data]) as table:
        try:
            for number in range(1, DEALS + 1):
                room.wait(START_SECONDS)
                terms = standing.terms(chance.choice(SEATS))
                script = play_on_paper(terms, plain_bot(chance), chance)
                scan_in(room, script.drawn, terms.first_draw)
                acted = players.play(script, scanned=True)
                lamps += lamps_right(history, acted, game)
                results.append(result_json(script.deal.result))
                standing = standing.after(script.deal.result)
                players.shuffle(acted) if number < DEALS else room.wait(QUIET_SECONDS)
        finally:
            table.kill()
    records = printed("export", "--data", data)
    scored = [record.get("result") for record in records]
    known = [sum(map(bool, record.get("hands", ()))) for record in records]
    print(f"played: {results}\nscored: {scored}\nhands known: {known}")
    print(f"lamps right after {sum(lamps)} of {len(lamps)} plays")
    print(*printed("standings", "--data", data, "--json"), sep="\n")
    sys.exit(scored != results)


if __name__ == "__main__":
    os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *sys.argv[1:])
