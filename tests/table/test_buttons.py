"""From the edges of real buttons to presses."""

from controller.table.buttons import Button, PressDetector
from hardware.events import ButtonEdge
from harness.bench import Bench
from harness.positions import EAST, SOUTH


def test_a_double_press_counts_once_and_another_seats_press_still_counts():
    buttons = PressDetector()
    presses = [
        buttons.edge(seat, Button.PLAY, True, at)
        for seat, at in [(SOUTH, 0), (SOUTH, 0.2), (EAST, 0.25), (EAST, 1)]
    ]
    assert [press is not None for press in presses] == [True, False, True, True]


def test_a_held_button_is_not_also_a_press():
    buttons = PressDetector()
    assert buttons.edge(SOUTH, Button.PASS, True, 0) is None
    assert not buttons.holds(0.9)
    assert [press.held for press in buttons.holds(1.1)] == [True]
    assert buttons.edge(SOUTH, Button.PASS, False, 1.2) is None


class LooseWire:
    """A source of events in which North's Pass button closes twenty times a second."""

    def step(self, now):
        return [ButtonEdge(2, "pass", n % 2 == 0, now + n * 0.025) for n in range(4)]


def test_a_button_that_chatters_is_named_and_ignored_until_it_stops():
    bench = Bench.guandan()
    bench.station.sources.append(LooseWire())
    bench.wait(1)
    assert bench.scene.prompt.text == "North: the Pass button is ignored"
    bench.play("S3", "S4", "S5")
    assert bench.record == ["S S3", "E S4", "N S5"]
    buttons = PressDetector()
    for n in range(20):
        buttons.edge(SOUTH, Button.PLAY, True, n / 20)
    assert buttons.edge(SOUTH, Button.PLAY, True, 4).at == 4
