"""The set-up menu, and the test that ends the guided set-up."""

from collections.abc import Sequence

from controller.rules.seats import SEATS
from controller.station.setup.sticks import Sticks
from controller.station.setup.tool import LiveFeature, Tool
from controller.station.station import Ending, Signal, Station
from controller.table.commands import Show
from controller.table.dialogue.dialog import CLOSE, Dialog, Key, Option, Tile, confirm
from controller.tracker.evidence import Laid
from controller.words.names import BUTTONS
from controller.words.text import Joined, Text
from display import inputs
from hardware.events import Edge, Sweep

_TEST = Text("Test the table")


class SetupHome(LiveFeature):
    def __init__(
        self, station: Station, tools: Sequence[Tool], sticks: Sticks, just_set_up: bool
    ) -> None:
        super().__init__(station)
        self._tools, self._sticks = tools, sticks
        self._read: dict[int, object] = {}
        self._pressed: Edge | None = None
        if just_set_up:
            self._station.send(Show(self._test()))
        for tool in tools:
            if dialog := tool.unfinished():
                self._station.send(Show(dialog))

    def options(self) -> Sequence[Option]:
        return [Option("setup", Text("Set-up"), self._menu)]

    def takes(self, event: Signal | inputs.Input) -> bool:
        if not self.showing(Key.TEST):
            return False
        before = dict(self._read), self._pressed
        if isinstance(event, Edge) and event.down:
            self._pressed = event
        elif isinstance(event, Sweep):
            self._read[event.zone] = (
                Text("offline") if event.health == "offline" else len(event.tags)
            )
        elif isinstance(event, Laid):
            self._read[event.seat] = len(event.cards)
        if before != (self._read, self._pressed):
            self.refresh(self._test())
        # 出牌 is being tested too, so only 不出 leaves.
        return isinstance(event, Edge) and event.name == "play"

    def _menu(self) -> Dialog:
        again = Text("Guided set-up")

        def start_again() -> None:
            self._station.ending = Ending.SET_UP

        options = (
            *(option for tool in self._tools for option in tool.setup_options()),
            Option("test", _TEST, self._test),
            Option(
                "wizard",
                again,
                lambda: confirm(
                    "wizard", Text("Set the buttons and sensors up again?"), again, start_again
                ),
            ),
            *self._sticks.setup_options(),
        )
        return Dialog("setup", Text("Set-up"), options)

    def _test(self) -> Dialog:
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
        return Dialog(Key.TEST, _TEST, (CLOSE,), lines, tiles, players=())
