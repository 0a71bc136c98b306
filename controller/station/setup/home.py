"""The set-up menu, and the test that ends the guided set-up."""

from collections.abc import Sequence

from controller.rules.seats import SEATS
from controller.station.setup.sticks import StickBackups
from controller.station.setup.tool import SetupTool
from controller.station.station import DeviceEvent, Feature, Station, StopReason
from controller.tracker.evidence import Laid
from controller.ui.actions import (
    FeaturePage,
    Invoke,
    Menu,
)
from controller.ui.forms import Choice, Form, Tile
from controller.ui.menus.common import CLOSE, Choices, confirm
from controller.ui.menus.entries import MatchPhase, MenuEntry, MenuGroup
from controller.words.names import BUTTONS
from controller.words.text import Joined, Text
from display import inputs
from hardware.events import ButtonEdge, Sweep

_TEST = Text("Test the table")


class SetupHome(Feature):
    """The feature that adds the Set-up menu, and its page for testing buttons and sensors."""

    def __init__(self, station: Station, tools: Sequence[SetupTool], sticks: StickBackups) -> None:
        self._station = station
        self._tools, self._sticks = tools, sticks
        self._read: dict[int, object] = {}
        self._pressed: ButtonEdge | None = None

    def open_unfinished(self, just_set_up: bool) -> None:
        """Open the test page after a guided set-up, and any set-up that is still needed."""
        if just_set_up:
            self._station.menus.follow(FeaturePage(SetupHome._test))
        for tool in self._tools:
            self._station.menus.follow(tool.unfinished())

    def entries(self) -> Sequence[MenuEntry]:
        page, phases = FeaturePage(SetupHome._menu), MatchPhase.NO_MATCH | MatchPhase.FIRST_DEAL
        return [MenuEntry("setup", Text("Set-up"), page, MenuGroup.TABLE, phases)]

    def intercept(self, event: DeviceEvent | inputs.Input) -> bool:
        """Show each press and each read on the test page, while that page is open."""
        if not self._station.menus.showing("test"):
            return False
        before = dict(self._read), self._pressed
        if isinstance(event, ButtonEdge) and event.down:
            self._pressed = event
        elif isinstance(event, Sweep):
            self._read[event.zone] = (
                Text("offline") if event.health == "offline" else len(event.tags)
            )
        elif isinstance(event, Laid):
            self._read[event.seat] = len(event.cards)
        if before != (self._read, self._pressed):
            self._station.redraw()
        # 出牌 is being tested too, so only 不出 leaves.
        return isinstance(event, ButtonEdge) and event.name == "play"

    def _menu(self) -> Menu:
        again, title = Text("Guided set-up"), Text("Set the buttons and sensors up again?")
        choices: Choices = {
            **{key: each for tool in self._tools for key, each in tool.setup_choices().items()},
            "test": Choice(_TEST, FeaturePage(SetupHome._test)),
            "wizard": Choice(
                again, confirm("wizard", title, again, Invoke(Station.stop, StopReason.SET_UP))
            ),
            **self._sticks.setup_choices(),
        }
        return Form(Text("Set-up"), choices, key="setup")

    def _test(self) -> Menu:
        pressed = self._pressed
        seat = SEATS[pressed.seat] if pressed and pressed.seat < len(SEATS) else None
        last = (
            Joined((Text("Panel") if seat is None else seat, BUTTONS[pressed.name]))
            if pressed
            else "…"
        )
        lines = (
            Text("Lay cards in each zone and press each button. Pass leaves"),
            Text("Last pressed: {button}", button=last),
        )
        tiles = tuple(Tile(each, self._read.get(each, "–"), each.team) for each in SEATS)
        return Form(_TEST, CLOSE, lines=lines, tiles=tiles, players=(), key="test")
