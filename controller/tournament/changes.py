"""The entries of an event's log. Entrants are known by their numbers, and rounds count from 1."""

from dataclasses import dataclass
from enum import StrEnum

from controller.rules.seats import Team
from controller.tournament.setup import Entrant, Setup
from controller.tournament.sheet import LevelsRuling, Sheet

# One side alone has a bye.
Sides = tuple[tuple[int, ...], ...]


def sides_of(*entrants: int | None) -> Sides:
    """Give each entrant a side of its own. None stands for an empty place."""
    return tuple((each,) for each in entrants if each is not None)


@dataclass(frozen=True, slots=True)
class Create:
    # Names the event to its slips and tables, and settles its lots.
    event_id: str
    setup: Setup


@dataclass(frozen=True, slots=True)
class Configure:
    setup: Setup


@dataclass(frozen=True, slots=True)
class Enter:
    """The entrants are numbered from `first`. One whose number is taken is changed."""

    first: int
    entrants: tuple[Entrant, ...]


@dataclass(frozen=True, slots=True)
class CheckIn:
    entrants: tuple[int, ...]
    present: bool


@dataclass(frozen=True, slots=True)
class Withdraw:
    entrant: int
    withdrawn: bool


@dataclass(frozen=True, slots=True)
class Fine:
    entrant: int
    points: float
    level_points: int


@dataclass(frozen=True, slots=True)
class RoundDraw:
    round: int
    meetings: tuple[Sides, ...]
    knockout: bool = False


@dataclass(frozen=True, slots=True)
class Redraw:
    """Draws the latest round of a knockout again. A table whose sides stay keeps its score."""

    round: int
    meetings: tuple[Sides, ...]


@dataclass(frozen=True, slots=True)
class Swap:
    round: int
    one: int
    other: int


@dataclass(frozen=True, slots=True)
class SetRoundClock:
    round: int
    elapsed: float
    running: bool


@dataclass(frozen=True, slots=True)
class TableInRound:
    """A table in a round. With its sides, nothing meant for it can land on another draw."""

    round: int
    table: int
    sides: Sides


@dataclass(frozen=True, slots=True)
class SetSheet:
    place: TableInRound
    sheet: Sheet
    # From then on, only the organiser can change it.
    closes: bool = False


@dataclass(frozen=True, slots=True)
class Forfeit:
    """Of each side that lacks one of these entrants."""

    place: TableInRound
    absent: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class RuleLevels:
    place: TableInRound
    ruling: LevelsRuling


@dataclass(frozen=True, slots=True)
class CallFoul:
    place: TableInRound
    offenders: Team
    # With the deal that it ends. None for a table that keeps its own score, and will report that.
    sheet: Sheet | None


@dataclass(frozen=True, slots=True)
class TableLogin:
    """A table's own controller, as the broker knows it."""

    user: str
    password_hash: str


@dataclass(frozen=True, slots=True)
class Connect:
    table: int
    device: TableLogin | None


@dataclass(frozen=True, slots=True)
class End:
    """No more rounds are played."""


@dataclass(frozen=True, slots=True)
class UndoChange:
    """Of any earlier entry, counted from 0, and even of an undo."""

    entry: int


TableChange = SetSheet | Forfeit | RuleLevels | CallFoul
Change = (
    Create
    | Configure
    | Enter
    | CheckIn
    | Withdraw
    | Fine
    | RoundDraw
    | Redraw
    | Swap
    | SetRoundClock
    | TableChange
    | Connect
    | End
    | UndoChange
)


class Author(StrEnum):
    ORGANISER = "organiser"
    PHONE = "phone"
    TABLE = "table"


@dataclass(frozen=True, slots=True)
class LoggedChange:
    change: Change
    by: Author
    # By the wall clock.
    at: float
