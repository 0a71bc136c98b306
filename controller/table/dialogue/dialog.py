"""A question with its answers, and the general kinds: confirm, choose a seat, step a number."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto

from controller.rules.cards import Cards
from controller.rules.deal import Deal
from controller.rules.seats import SEATS, Seat, Team
from controller.table.notices import Notice
from controller.words.text import Text


class Key(StrEnum):
    """The dialogs that other parts of the program look out for. The rest have any name."""

    NEW_MATCH = "new_match"
    MATCH_OVER = "match_over"
    RESULT = "result"
    QUESTION = "question"
    FOUL = "foul"
    MISDEAL = "misdeal"
    IDLE = "idle"
    PHONES = "phones"
    PHONE_CODE = "phone_code"
    ENROL = "enrol"
    TEST = "test"
    PLAYERS = "players"
    PLAYER = "player"


class Go(Enum):
    BACK = auto()


@dataclass(frozen=True, slots=True)
class Swap:
    """Put this dialog in place of the one on top, or of the `depth` on top."""

    dialog: "Dialog"
    depth: int = 1


@dataclass(frozen=True, slots=True)
class Option:
    key: str
    # A Text, or any fact that one may hold.
    label: object
    # Does it, and says what comes next: None closes every dialog, and so does a notice.
    act: Callable[[], "Next"]
    value: object = None
    cards: Cards = ()


@dataclass(frozen=True, slots=True)
class Tile:
    """A figure to be read from across the room."""

    label: object
    value: object
    team: Team | None = None


@dataclass(frozen=True, slots=True)
class Dialog:
    key: str
    title: object
    options: tuple[Option, ...]
    lines: tuple[object, ...] = ()
    tiles: tuple[Tile, ...] = ()
    # Rows of cards, each after its label.
    cards: tuple[tuple[object, Cards], ...] = ()
    # The deal whose wildcards or trumps are marked, if not the one in play.
    about: Deal | None = None
    # The names for its seats and teams, if not those of the match in play.
    players: tuple[str, ...] | None = None
    # A table whose first row is its heading.
    grid: tuple[tuple[object, ...], ...] = ()
    # A picture that the display knows how to draw.
    figure: object = None
    cursor: int = 0
    # What 不出 does where there is nothing to go back to.
    back: Option | None = None
    # If set, only these seats' own buttons answer.
    voters: tuple[Seat, ...] = ()
    # A seat's own 出牌 chooses the option that is named after that seat.
    by_own_button: bool = False
    # It is about the deal in play, and closes when another begins.
    of_deal: bool = False
    # It disputes the result that is shown, and closes if the play goes on instead.
    of_result: bool = False
    # Takes a line typed on a keyboard.
    typed: Callable[[str], "Next"] | None = None

    def at(self, key: str) -> "Dialog":
        keys = [option.key for option in self.options]
        return replace(self, cursor=keys.index(key)) if key in keys else self


Next = Dialog | Swap | Go | Notice | None

CANCEL = Option("cancel", Text("Cancel"), lambda: Go.BACK)
CLOSE = Option("close", Text("Close"), lambda: Go.BACK)


def of_players(players: tuple[str, ...], dialog: Dialog) -> Dialog:
    """It calls seats by these names, and so does whatever it leads to that has none of its own."""

    def leading_on(option: Option) -> Option:
        def act() -> Next:
            after = option.act()
            if isinstance(after, Swap):
                return replace(after, dialog=of_players(players, after.dialog))
            return of_players(players, after) if isinstance(after, Dialog) else after

        return replace(option, act=act)

    if dialog.players is not None:
        return dialog
    return replace(dialog, players=players, options=tuple(map(leading_on, dialog.options)))


def confirm(key: str, title: object, yes: Text, act: Callable[[], Next], *lines: object) -> Dialog:
    return Dialog(key, title, (Option("yes", yes, act), CANCEL), lines)


def choose_seat(
    key: str, title: object, act: Callable[[Seat], Next], seats: Iterable[Seat] = SEATS
) -> Dialog:
    def option(seat: Seat) -> Option:
        return Option(str(seat.value), seat, lambda: act(seat))

    return Dialog(key, title, tuple(map(option, seats)))


def step_number(
    key: str,
    title: Text,
    value: int,
    allowed: range,
    act: Callable[[int], Next],
    steps: tuple[int, ...] = (5, 20, -5, -20),
) -> Dialog:
    def step(change: int) -> Option:
        name = f"{change:+}"
        after = value + change if value + change in allowed else value
        return Option(
            name, name, lambda: Swap(step_number(key, title, after, allowed, act, steps).at(name))
        )

    done = Option("done", Text("Done"), lambda: act(value))
    return Dialog(key, title, (*map(step, steps), done), tiles=(Tile("", value),))
