"""Press anything, lay anything, unplug and restart at random, on the real drivers."""

import json

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from controller.exchange.export import records
from controller.exchange.records import read_record
from controller.exchange.replay import Fault, referee
from controller.rules.cards import Card, Suit
from controller.rules.deal import Stage
from controller.rules.games import PRESETS
from controller.rules.moves import TrackingMode
from controller.rules.seats import SEATS
from controller.sim.mishaps import Mishaps
from controller.sim.simulated_table import SimulatedTable, SimulationOptions
from controller.sim.surface import PIECES
from controller.station.scores.pages import ScorePages
from controller.storage.matches import open_log
from controller.table.commands import EnterCards, StartMatch
from controller.table.log import NewMatch
from controller.table.match_log import replay
from controller.ui.actions import CloseAll
from display.inputs import PushButton
from harness.menus import tap_menu
from harness.positions import EVERY_PRESET

seats = st.sampled_from(SEATS)
buttons = st.sampled_from(["play", "play", "pass", "hint"])
# The keys to choose, in order of preference, to get from any form to a scored deal.
TOWARDS_A_RESULT = [
    "resume",
    "accept",
    "new",
    "start",
    "play_on",
    "S",
    "40",
    "0",
    "1",
    "2",
    "3",
]


class RandomInput(RuleBasedStateMachine):
    """A simulated table and everything that players might do at it, sensible or not."""

    @initialize(
        preset=st.sampled_from(EVERY_PRESET),
        mode=st.sampled_from([TrackingMode.WATCHED, TrackingMode.WATCHED, *TrackingMode]),
        panel=st.booleans(),
    )
    def sit_down(self, preset, mode, panel):
        build = SimulationOptions(mishaps=Mishaps.HARSH, panel=panel)
        self.rig = SimulatedTable(
            build, equip=lambda station: station.features.append(ScorePages(station))
        )
        game, name = preset
        self.send(StartMatch(NewMatch(game, PRESETS[game][name], mode)))

    def send(self, command):
        self.rig.station.send(command)

    @property
    def table(self):
        return self.rig.station.table

    @rule(seat=seats, button=buttons, seconds=st.sampled_from([0.03, 0.1, 0.1, 1.2]))
    def press(self, seat, button, seconds):
        self.rig.push(seat, button, seconds)

    @rule(
        seat=seats,
        pieces=st.lists(st.sampled_from(PIECES), min_size=1, max_size=6, unique=True),
        press=st.booleans(),
    )
    def lay(self, seat, pieces, press):
        for zone in SEATS:
            self.rig.surface.lift(zone, pieces)
        self.rig.surface.lay(seat, pieces)
        if press:
            self.rig.push(seat, "play")

    @rule(piece=st.sampled_from(PIECES), times=st.integers(1, 6))
    def play_some_singles(self, piece, times):
        for number in range(times):
            deal = self.table.deal
            if deal and deal.stage is Stage.BIDDING:
                self.send(EnterCards(SEATS[0], (Card.of(deal.level, Suit.CLUBS),)))
            self.rig.surface.clear()
            seat = (*self.rig.station.menus.lamps, SEATS[0])[0]
            if self.rig.station.menus.lamps:
                self.rig.surface.lay(
                    seat, [PIECES[(PIECES.index(piece) + 5 * number) % len(PIECES)]]
                )
            self.rig.push(seat, "play")
            self.rig.wait(1)

    @rule(choices=st.lists(st.integers(0, 20), min_size=1, max_size=7), from_menu=st.booleans())
    def choose_at_random_in_the_menus(self, choices, from_menu):
        if from_menu:
            self.rig.station.handle_input(PushButton("hint", held=True), self.rig.now)
        for choice in choices:
            if panel := self.rig.scene.panel:
                self.rig.station.menus.choose(panel.choices[choice % len(panel.choices)].key)

    @rule(seat=seats)
    def lift(self, seat):
        self.rig.surface.lift(seat)

    @rule(seconds=st.sampled_from([0.1, 0.6, 2.5]))
    def wait(self, seconds):
        self.rig.wait(seconds)

    @rule()
    def shuffle(self):
        for turn in range(3):
            self.rig.surface.clear()
            for seat in SEATS:
                self.rig.surface.scatter(seat, PIECES[(seat + turn) % 4 :: 12])
            self.rig.wait(0.8)
        self.rig.surface.clear()
        self.rig.wait(4)

    @rule()
    def unplug(self):
        self.rig.surface.unplug(3)

    @rule()
    def restart(self):
        before = self.table.match
        self.rig.restart()
        assert self.table.match == before

    @invariant()
    def the_screen_says_something_and_the_log_is_saved(self):
        assert self.rig.scene.panel or self.rig.scene.prompt.text
        assert replay(open_log(self.rig.connection)) == self.table._keeper.log

    def teardown(self):
        if hasattr(self, "rig"):
            self._finish_a_deal()
            self.rig.close()

    def _finish_a_deal(self):
        """Score the deal by the menus, and check that the match's export replays."""
        table = self.table
        self.rig.station.menus.follow(CloseAll())
        for _ in range(40):
            if not (form := self.rig.station.menus.form):
                tap_menu(self.rig.station, "score_only", "yes", now=self.rig.now)
                continue
            placed = {key for key, choice in form.choices.items() if choice.value}
            offered = form.choices.keys() - (placed if form.key == "place" else set())
            key = next(key for key in TOWARDS_A_RESULT if key in offered)
            self.rig.station.menus.choose(key)
            if key == "accept":
                verdicts = [
                    referee(read_record(json.loads(json.dumps(record))))
                    for record in records(table.match)
                ]
                assert not any(isinstance(verdict, Fault) for verdict in verdicts), verdicts
                return
        raise AssertionError(f"there is no way on from {form}")


@pytest.mark.parametrize(
    ("matches", "steps"), [(8, 15), pytest.param(150, 40, marks=pytest.mark.slow)]
)
def test_whatever_the_players_do_all_is_saved_and_the_deal_can_be_scored(matches, steps):
    sized = settings(max_examples=matches, stateful_step_count=steps, phases=[Phase.generate])
    run_state_machine_as_test(RandomInput, settings=sized)
