"""The demo, with a screen that presses its own keys."""

from controller.rules.games import Game
from controller.rules.moves import TrackingMode
from controller.sim import window
from controller.sim.simulated_table import SimulationOptions
from controller.table.log import NewMatch
from display.inputs import PushButton, Quit, SwitchTable
from hardware.fakes.speaker import FakeSpeaker
from harness.positions import HOME


class Visitor:
    """Each step waits for something to show, and then gives an input."""

    def __init__(self, *steps):
        self.steps, self.seen, self.scene, self.frames = list(steps), [], None, 0

    def show(self, scene):
        self.scene, self.frames = scene, self.frames + 1
        assert self.frames < 20_000, len(self.steps)

    def poll(self):
        if not self.steps[0][0](self.scene):
            return []
        self.seen.append(self.scene)
        return [self.steps.pop(0)[1]]

    def close(self):
        assert not self.steps


def has_a_hand(scene):
    return scene.hand and sum(map(len, scene.hand.groups)) == 27


def test_one_key_leads_to_a_camera_that_needs_nobody_and_back_to_the_same_hand(monkeypatch):
    visitor = Visitor(
        (has_a_hand, SwitchTable()),
        (lambda scene: scene.inset and any(place.cards for place in scene.places), SwitchTable()),
        (has_a_hand, PushButton("hint", held=True)),
        (lambda scene: scene.panel, Quit()),
    )
    speaker = FakeSpeaker(lambda: visitor.frames)
    monkeypatch.setattr(window, "Loudspeaker", lambda: speaker)
    monkeypatch.setattr(window.time, "sleep", lambda seconds: None)
    window.Window(
        visitor, SimulationOptions(), NewMatch(Game.GUANDAN, HOME, TrackingMode.TRACKED)
    ).run(True, False)
    own, camera, again, menu = visitor.seen
    assert (own.hand.in_columns, camera.hand, again.hand) == (True, None, own.hand)
    assert speaker.played
    assert "score_only" not in [choice.key for choice in menu.panel.choices]
