"""The simulation in a window, in real time."""

import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random

from controller.bots.opponents import Strength
from controller.rules.finished import FinishedDeal
from controller.rules.moves import TrackingMode
from controller.rules.seats import Seat
from controller.sim.bot_players import BotPlayers
from controller.sim.human_player import HumanPlayer
from controller.sim.options import Sensor
from controller.sim.retry import TOO_INCOMPLETE, Retry, retry_from
from controller.sim.simulated_table import SimulatedTable, SimulationOptions
from controller.sim.trial import Trial
from controller.sim.truth import strong_bot
from controller.station.hints.advisor import ProcessAdvisor
from controller.station.scores.pages import ScorePages
from controller.station.settings import Calls, Settings, VoiceSettings
from controller.station.setup.preferences import Preferences
from controller.station.station import DeviceEvent, Feature, Station
from controller.station.voice.announcer import Announcer
from controller.table import notices
from controller.table.log import NewMatch
from controller.ui.actions import (
    Action,
    CloseAll,
    Invoke,
)
from controller.ui.menus.common import FormKey
from controller.ui.menus.entries import MenuEntry, MenuGroup
from controller.words.text import Text
from display.inputs import Input, Quit, SwitchTable
from display.kiosk.window import Kiosk
from display.scene import Prompt, Scene
from hardware.speaker import Loudspeaker


class _ClosedError(Exception):
    pass


class _SwitchTableError(Exception):
    """The camera's table is left in the middle of whatever its players are doing."""


def seat_bots(sim: SimulatedTable, watch: bool) -> BotPlayers:
    bots = BotPlayers(sim, None if watch else Seat.SOUTH)
    scores = ScorePages(sim.station)
    scores.reviews.try_again = (
        None if watch else partial(_try_again, bots, Random(sim.options.seed))
    )
    features: list[Feature] = [scores, *sim.surface.features(sim.station)]
    sim.station.features += (
        [bots, *features] if watch else [bots, *features, HumanPlayer(sim, bots, Seat.SOUTH)]
    )
    return bots


def _try_again(bots: BotPlayers, rng: Random, deal: FinishedDeal, moment: int) -> Action:
    if not (retry := retry_from(deal, moment, rng)):
        return notices.info(TOO_INCOMPLETE)
    bots.begin(retry)
    return CloseAll()


class _Switch(Feature):
    """Offers the other table, by a key and on the screen."""

    def __init__(self, station: Station, label: Text) -> None:
        self._station, self._label, self.wanted = station, label, False

    def entries(self) -> Sequence[MenuEntry]:
        return [MenuEntry("switch", self._label, Invoke(_Switch._want), MenuGroup.TABLE)]

    def intercept(self, given: DeviceEvent | Input) -> bool:
        self.wanted |= isinstance(given, SwitchTable)
        return isinstance(given, SwitchTable)

    def decorate(self, scene: Scene) -> Scene:
        offer = self._station.words(Text("Key C: {table}", table=self._label))
        if scene.panel and scene.panel.key == FormKey.NEW_MATCH:
            return replace(scene, prompt=Prompt(offer))
        if scene.prompt.tone == "plain" and not (scene.panel or scene.hand or scene.prompt.advice):
            return replace(scene, prompt=replace(scene.prompt, advice=offer))
        return scene

    def _want(self) -> Action:
        self.wanted = True
        return CloseAll()


class Window:
    """Two tables that take turns on one screen: one to play at, and one that plays by itself."""

    def __init__(self, kiosk: Kiosk, options: SimulationOptions, setup: NewMatch) -> None:
        self._kiosk, self._options, self._setup = kiosk, options, setup
        self._speaker, self._voice = Loudspeaker(), VoiceSettings(calls=Calls.EVERY)

    def run(
        self, start: bool | Retry, watch: bool, strength: Strength = Strength.EXPERT
    ) -> SimulatedTable:
        """Play until the window is closed, and return the table that was played at.

        `start` skips the new-match screen, or gives the deal to begin in.
        """
        setup = self._setup
        sim = SimulatedTable(
            self._options,
            advisor=ProcessAdvisor(),
            game=setup.game,
            mode=setup.mode,
            house_rules={setup.game: setup.rules},
            can_only_score=False,
        )
        bots, switch = seat_bots(sim, watch), self._equip(sim, Text("Watch a camera keep score"))
        bots.strength = strength
        if isinstance(start, Retry):
            bots.begin(start)
        elif start:
            sim.station.menus.choose("start")
        with suppress(_ClosedError, KeyboardInterrupt):
            while True:
                bots.act()
                if switch.wanted:
                    switch.wanted = False
                    self._watch_the_camera(sim.station)
        sim.close()
        self._kiosk.close()
        return sim

    def _watch_the_camera(self, home: Station) -> None:
        match = home.table.match
        setup = replace(match.setup if match else self._setup, mode=TrackingMode.WATCHED)
        options = replace(self._options, sensor=Sensor.CAMERA, language=home.language)
        sim = SimulatedTable(options, can_only_score=False)
        sim.station.features += sim.surface.features(sim.station)
        switch = self._equip(sim, Text("Back to your own game"), skips_the_draw=True)
        keep_time = sim.on_tick

        def tick() -> None:
            keep_time()
            if switch.wanted:
                raise _SwitchTableError

        sim.on_tick = tick
        self._speaker.stop()
        with suppress(_SwitchTableError):
            for _ in Trial(sim, setup, strong_bot).deals(sys.maxsize):
                pass
        self._speaker.stop()

    def _equip(
        self, sim: SimulatedTable, other_table: Text, skips_the_draw: bool = False
    ) -> _Switch:
        """Give a table the screen, the voice, and the clock on the wall."""
        station, started = sim.station, time.monotonic()
        voice = Announcer(station, self._speaker, self._voice)
        switch = _Switch(station, other_table)
        preferences = Preferences(station, Settings(voice=self._voice), voice, all_settings=False)
        station.features += [voice, preferences, switch]

        def keep_time() -> None:
            nonlocal started
            self._voice = voice.settings
            self._kiosk.show(sim.scene)
            ahead = started + sim.now - time.monotonic()
            deal = station.table.deal
            is_drawing = deal is not None and not (deal.actions or any(sim.surface.lying))
            wait = 0 if skips_the_draw and is_drawing else max(ahead, 0)
            # A slow machine plays slowly, and does not rush afterwards.
            started -= ahead - wait
            time.sleep(wait)
            for given in self._kiosk.poll():
                if isinstance(given, Quit):
                    raise _ClosedError
                station.handle_input(given, sim.now)

        sim.on_tick = keep_time
        return switch
