import time
from dataclasses import asdict
from random import Random

import pytest

from controller.exchange.decks import all_tags
from controller.rules.games import PRESETS, Game, default_preset
from controller.rules.moves import TrackingMode
from controller.rules.seats import SEATS
from controller.sim import simulated_table
from controller.sim.mishaps import Mishaps
from controller.sim.options import Sensor
from controller.sim.pads import TAGS, FakePads
from controller.sim.simulated_table import SimulatedTable, SimulationOptions
from controller.sim.trial import Trial, wrong_plays
from controller.sim.truth import plain_bot
from controller.sim.window import seat_bots
from controller.station.devices.drivers import open_readers
from controller.station.settings import ReaderSettings
from controller.table.log import NewMatch
from display.inputs import PickCard, PushButton, Sort
from hardware.fakes.feig import FakeFeig
from hardware.fakes.ports import PseudoTerminal
from hardware.fakes.uhf import FakeUhf
from hardware.feig import Antenna
from harness.positions import EVERY_PRESET, SOUTH, after, guandan


def trial(sim, game, mode, deals, preset=None):
    setup = NewMatch(game, PRESETS[game][preset or default_preset(game)], mode)
    run = Trial(sim, setup, plain_bot(Random(1)))
    list(run.deals(deals))
    sim.close()
    return run.summary


@pytest.mark.parametrize("mode", [TrackingMode.WATCHED, TrackingMode.TRACKED])
@pytest.mark.parametrize(("game", "preset"), EVERY_PRESET)
@pytest.mark.slow
def test_players_who_press_nothing_are_scored_unaided(game, preset, mode):
    summary = trial(SimulatedTable(SimulationOptions()), game, mode, 2, preset)
    assert summary.plays > 80
    assert (summary.unaided, summary.interventions, summary.wrong_plays) == (2, 0, 0)


@pytest.mark.parametrize("game", Game)
@pytest.mark.slow
def test_harsh_mishaps_give_no_wrong_score_without_a_question(game):
    summary = trial(
        SimulatedTable(SimulationOptions(mishaps=Mishaps.HARSH)), game, TrackingMode.WATCHED, 3
    )
    assert summary.mishaps > 40
    assert summary.silent_wrong == 0
    # A deal that lacks cards, and is shuffled away from the pads, waits for the next deal's cards.
    assert summary.stuck <= 1


@pytest.mark.parametrize("game", Game)
def test_a_blind_table_fails(game):
    summary = trial(SimulatedTable(SimulationOptions(blind=True)), game, TrackingMode.WATCHED, 3)
    assert (summary.stuck, summary.unaided, summary.wrong_plays) == (3, 0, summary.plays)


def test_the_players_do_the_same_whatever_the_table_makes_of_it():
    laid = []
    for blind in (False, True):
        sim = SimulatedTable(SimulationOptions(blind=blind))
        laid.append(seen := [])
        sim.surface.lay = lambda *args, lay=sim.surface.lay, seen=seen, sim=sim, **how: (
            seen.append((sim.now, args[:2])),
            lay(*args, **how),
        )
        trial(sim, Game.GUANDAN, TrackingMode.WATCHED, 1)
    assert laid[0] == laid[1]


@pytest.mark.slow
def test_a_seed_repeats_a_run():
    runs = [
        trial(
            SimulatedTable(SimulationOptions(mishaps=Mishaps.HARSH, seed=seed)),
            Game.GUANDAN,
            TrackingMode.WATCHED,
            1,
        )
        for seed in (5, 5, 6)
    ]
    assert asdict(runs[0]) == asdict(runs[1]) != asdict(runs[2])


def test_wrong_plays_counts_the_altered_and_the_missing():
    real = after(guandan(), "S3", "S4", "S5", "S6")
    assert wrong_plays(real, after(guandan(), "S3", "D4", "S5")) == 2


@pytest.mark.parametrize(
    ("game", "protocol"), [(Game.GUANDAN, "feig"), (Game.SHENGJI, "feig"), (Game.GUANDAN, "r200")]
)
@pytest.mark.slow
def test_a_whole_deal_over_real_pseudo_terminals(monkeypatch, game, protocol):
    terminals = []

    class Cabled(FakePads):
        def connect(self, station):
            fakes = (
                FakeFeig([Antenna(s)], self.field)
                if protocol == "feig"
                else FakeUhf(s, protocol, self.field)
                for s in SEATS
            )
            terminals.extend(map(PseudoTerminal, fakes))
            station.tags = all_tags({"deck": TAGS})
            station.sources += open_readers(
                [
                    ReaderSettings(protocol=protocol, port=t.path, zone=z, parity="N")
                    for z, t in enumerate(terminals)
                ]
            )

    def pump():
        time.sleep(0.0002)
        for terminal in terminals:
            terminal.pump(sim.now)

    monkeypatch.setattr(simulated_table, "_surface_class", lambda sensor: Cabled)
    sim = SimulatedTable(SimulationOptions())
    sim.on_tick = pump
    summary = trial(sim, game, TrackingMode.WATCHED, 1)
    for terminal in terminals:
        terminal.close()
    assert (summary.deals, summary.wrong_plays, summary.wrong_scores, summary.stuck) == (1, 0, 0, 0)


@pytest.mark.slow
def test_the_camera_reads_a_rendered_deal():
    summary = trial(
        SimulatedTable(SimulationOptions(Sensor.CAMERA, seed=3)),
        Game.SHENGJI,
        TrackingMode.WATCHED,
        1,
    )
    assert (summary.unaided, summary.wrong_plays <= 1) == (1, True)


def sit_down(game, mode, watch):
    sim = SimulatedTable(SimulationOptions(seed=2), game=game, mode=mode)
    bots = seat_bots(sim, watch)
    sim.station.menus.choose("start")
    return sim, bots


@pytest.mark.parametrize(
    ("game", "mode"), [(Game.GUANDAN, TrackingMode.WATCHED), (Game.SHENGJI, TrackingMode.TRACKED)]
)
@pytest.mark.slow
def test_four_bots_play_on_by_themselves(game, mode):
    sim, bots = sit_down(game, mode, watch=True)
    while len(sim.station.table.match.scored) < 2:
        assert sim.now < 1500
        bots.act()
    assert sim.scene.hand is None
    sim.close()


@pytest.mark.parametrize(
    ("game", "mode"), [(Game.GUANDAN, TrackingMode.TRACKED), (Game.SHENGJI, TrackingMode.WATCHED)]
)
@pytest.mark.slow
def test_a_person_plays_a_deal_by_following_the_hints(game, mode):
    sim, bots = sit_down(game, mode, watch=False)
    station, table = sim.station, sim.station.table
    while not table.match.scored:
        assert sim.now < 1500
        bots.act()
        if sim.scene.panel:
            station.handle_input(PushButton("play"), sim.now)
        elif SOUTH in table.deal.waiting_for or (
            table.deal.takes_bids and table.deal.banker is SOUTH
        ):
            station.handle_input(PushButton("hint"), sim.now)
            sim.wait(0.1)
            station.handle_input(
                PushButton("play" if sim.scene.hand.chosen or table.deal.takes_bids else "pass"),
                sim.now,
            )
            sim.wait(2)
    assert any(
        action.seat is SOUTH for action in table.match.scored[0].deal_log.states()[-1].actions
    )
    sim.close()


def test_the_person_picks_and_sorts_cards():
    sim, bots = sit_down(Game.GUANDAN, TrackingMode.WATCHED, watch=False)
    by_strength = sim.scene.hand.groups
    sim.station.handle_input(PickCard(3), sim.now)
    assert sim.scene.hand.chosen == {3}
    assert all(len({face.rank for face in column}) == 1 for column in by_strength)
    sim.station.handle_input(Sort(), sim.now)
    assert sim.scene.hand.groups != by_strength
    assert sorted(map(repr, sum(sim.scene.hand.groups, ()))) == sorted(
        map(repr, sum(by_strength, ()))
    )
    assert bots.pack
    sim.close()


@pytest.mark.slow
def test_a_claim_at_which_all_show_their_hands_is_not_scored_as_a_throw_without_asking():
    sim = SimulatedTable(SimulationOptions(mishaps=Mishaps.TYPICAL, seed=149))
    setup = NewMatch(Game.SHENGJI, PRESETS[Game.SHENGJI][default_preset(Game.SHENGJI)])
    run = Trial(sim, setup, plain_bot(Random(149)))
    list(run.deals(2))
    sim.close()
    assert (run.summary.mishaps_by_kind["claimed"], run.summary.silent_wrong) == (2, 0)
