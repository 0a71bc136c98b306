"""Every kind of screen, reached by playing. `python -m tests.gallery FOLDER` draws them all."""

import sys
from pathlib import Path
from random import Random

from controller.rules.cards import Rank
from controller.rules.games import PRESETS, Game, default_preset
from controller.rules.moves import TrackingMode
from controller.rules.seats import Seat, Team
from controller.sim.mishaps import Mishaps
from controller.sim.simulated_table import SimulatedTable, SimulationOptions
from controller.sim.trial import Trial
from controller.sim.truth import plain_bot
from controller.sim.window import seat_bots
from controller.station.scores.pages import ScorePages
from controller.storage.roster import add_players
from controller.table.commands import EnterScore, StartMatch
from controller.table.log import NewMatch
from controller.tournament.sheet import foul_result
from controller.ui.actions import CloseAll
from controller.words.translation import Language
from display.inputs import PushButton
from display.kiosk.painter import as_png
from harness.menus import route

NAMES = ("Christopher Lee", "欧阳娜娜（二）", "Christopher Lee 2", "欧阳娜娜（三）")
CLUB = [f"{name}{n}" for name in ("Christopher Lee ", "南京分公司欧阳娜娜") for n in range(3, 61)]


def _busyness(scene):
    return sum(
        min(len(place.cards), 6) + bool(place.caption) + place.laid for place in scene.places
    )


def _played(game, language, mode):
    rig = SimulatedTable(
        SimulationOptions(mishaps=Mishaps.TYPICAL, seed=3, language=language),
        equip=lambda station: station.features.append(ScorePages(station)),
    )
    found = {}

    def look():
        scene = rig.scene
        name = scene.panel.key if scene.panel else scene.prompt.topic
        if name not in found or _busyness(scene) > _busyness(found[name]):
            found[name] = scene

    rig.on_tick = look
    add_players(rig.connection, [*NAMES, *CLUB])
    rig.wait(0.1)
    setup = NewMatch(game, PRESETS[game][default_preset(game)], mode, NAMES, deals=3)
    for number, _ in enumerate(Trial(rig, setup, plain_bot(Random(2))).deals(None)):
        if number == 1:
            _visit(rig, "sheet", "review", "1", "trick", "next")
            _visit(rig, "stop")
    for path in (["standings"], ["sheet"], ["mend_result", "0"], ["past"], ["substitute", "1"]):
        _visit(rig, *path)
    for last in ("partners", "matches"):
        _visit(rig, "ratings", "player", "0", last)
    rig.wait(1)
    for key in ("new", "players", "0"):
        rig.station.menus.choose(key)
        rig.wait(0.1)
    rig.close()
    return found


def _visit(rig, entry, *keys):
    rig.station.handle_input(PushButton("hint", held=True), rig.now)
    for key in (*route(rig.station.menus.form, entry), *keys):
        rig.wait(0.05)
        rig.station.menus.choose(key)
    rig.wait(0.05)
    rig.station.menus.follow(CloseAll())


def _with_a_person(game, language):
    rig = SimulatedTable(
        SimulationOptions(seed=5, language=language), game=game, mode=TrackingMode.TRACKED
    )
    bots, found = seat_bots(rig, watch=False), {}
    table = rig.station.table
    for key in ("rules", "done", "start"):
        rig.station.menus.choose(key)
        found[rig.scene.panel.key if rig.scene.panel else "dealing"] = rig.scene
    while len(table.deal.actions) < 22:
        assert rig.now < 600, "the deal does not go on"
        bots.act()
        if Seat.SOUTH in table.deal.waiting_for or rig.scene.prompt.topic == "bidding":
            rig.station.handle_input(PushButton("hint"), rig.now)
            rig.wait(0.1)
            if _busyness(rig.scene) >= _busyness(found.get("hand", rig.scene)):
                found["hand"] = rig.scene
            rig.station.handle_input(
                PushButton(
                    "play"
                    if rig.scene.hand.chosen
                    or rig.scene.prompt.topic != "hint"
                    or table.deal.takes_bids
                    else "pass"
                ),
                rig.now,
            )
            rig.wait(3.5)
            rig.station.menus.follow(CloseAll())
    rig.on_tick = lambda: (
        found.setdefault(rig.scene.panel.key, rig.scene) if rig.scene.panel else None
    )
    for path in (
        ["mend_last", "card:0", "5"],
        ["mend_play", "yes"],
        ["claim", "claim:0"],
        ["levels"],
    ):
        _visit(rig, *path)
    rig.close()
    return found


def _score_only(game, language):
    rig = SimulatedTable(SimulationOptions(language=language), has_sensors=False)
    setup = NewMatch(game, PRESETS[game][default_preset(game)], TrackingMode.SCORE_ONLY, NAMES)
    rig.station.send(StartMatch(setup, (Rank.ACE, Rank.TEN)))
    rig.station.send(EnterScore(foul_result(rig.station.table.match, Team.SOUTH_NORTH)))
    return {"score_only": rig.scene}


def scenes(game, language):
    watched = _played(game, language, TrackingMode.WATCHED) | _score_only(game, language)
    return watched | {
        f"own_{name}": scene for name, scene in _with_a_person(game, language).items()
    }


def main(folder):
    Path(folder).mkdir(parents=True, exist_ok=True)
    for game in Game:
        for language in Language:
            for name, scene in scenes(game, language).items():
                for size in ((800, 480), (1920, 1080)):
                    path = Path(folder, f"{game}-{language}-{name}-{size[1]}.png")
                    path.write_bytes(as_png(scene, size))


if __name__ == "__main__":
    main(*sys.argv[1:])
