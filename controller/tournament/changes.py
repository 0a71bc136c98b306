"""The entries of an event's log. Entrants are known by their numbers, and rounds count from 1."""

from dataclasses import dataclass
from enum import StrEnum

from controller.rules.seats import Team
from controller.tournament.setup import Entrant, Setup
from controller.tournament.sheet import LevelsRuling, Sheet

# The sides of a meeting, each as its entrants' numbers. A meeting with one side is a bye.
Sides = tuple[tuple[int, ...], ...]


def sides_of(*entrants: int | None) -> Sides:
    """Return sides of one entrant each, leaving out any None, which stands for an empty place."""
    return tuple((each,) for each in entrants if each is not None)


@dataclass(frozen=True, slots=True)
class Create:
    """Begins an event. It is the first entry of every log."""

    # Identifies the event to its score slips and smart tables, and seeds the drawing of lots.
    event_id: str
    setup: Setup


@dataclass(frozen=True, slots=True)
class Configure:
    """Replaces the event's settings."""

    setup: Setup


@dataclass(frozen=True, slots=True)
class Enter:
    """Adds entrants, numbered from `first`. An entrant whose number is taken is replaced."""

    first: int
    entrants: tuple[Entrant, ...]


@dataclass(frozen=True, slots=True)
class CheckIn:
    """Marks entrants as present, or as not present after all."""

    entrants: tuple[int, ...]
    present: bool


@dataclass(frozen=True, slots=True)
class Withdraw:
    """Takes an entrant out of the later draws, or with `withdrawn` false brings it back."""

    entrant: int
    withdrawn: bool


@dataclass(frozen=True, slots=True)
class Fine:
    """Takes match points (场分) and level points (级差分) off an entrant's totals."""

    entrant: int
    points: float
    level_points: int


@dataclass(frozen=True, slots=True)
class RoundDraw:
    """Adds the next round. Its tables are numbered in the order of `meetings`."""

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
    """Exchanges two entrants' places in the latest round."""

    round: int
    one: int
    other: int


@dataclass(frozen=True, slots=True)
class SetRoundClock:
    """Sets a round's clock to `elapsed` seconds, and starts or pauses it."""

    round: int
    elapsed: float
    running: bool


@dataclass(frozen=True, slots=True)
class TableInRound:
    """Names a table in a round. It includes the sides, so that it never fits a changed draw."""

    round: int
    table: int
    sides: Sides


@dataclass(frozen=True, slots=True)
class SetSheet:
    """Replaces a table's score sheet."""

    place: TableInRound
    sheet: Sheet
    # The sheet gives final levels. After that, only another closing sheet can change it.
    closes: bool = False


@dataclass(frozen=True, slots=True)
class Forfeit:
    """Marks entrants as absent. Each side that lacks an entrant forfeits the match."""

    place: TableInRound
    absent: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class RuleLevels:
    """Sets a table's levels by the organiser's ruling, as after a late arrival."""

    place: TableInRound
    ruling: LevelsRuling


@dataclass(frozen=True, slots=True)
class CallFoul:
    """Rules a serious foul, which ends the deal in play against the offenders."""

    place: TableInRound
    offenders: Team
    # The sheet with that deal scored, or None for a smart table, which scores the deal itself.
    sheet: Sheet | None


@dataclass(frozen=True, slots=True)
class TableLogin:
    """The login with which a smart table reaches the hall's MQTT broker."""

    user: str
    password_hash: str


@dataclass(frozen=True, slots=True)
class Connect:
    """Gives a table's number to a smart table, or with None takes it away."""

    table: int
    device: TableLogin | None


@dataclass(frozen=True, slots=True)
class End:
    """Ends the event, so that no more rounds are drawn."""


@dataclass(frozen=True, slots=True)
class UndoChange:
    """Undoes any earlier entry of the log, even an undo. Entries are counted from 0."""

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
    """Who made a change: the organiser, a player's phone or a smart table."""

    ORGANISER = "organiser"
    PHONE = "phone"
    TABLE = "table"


@dataclass(frozen=True, slots=True)
class LoggedChange:
    """One entry of an event's log: a change, who made it, and when."""

    change: Change
    by: Author
    # Seconds by the wall clock.
    at: float
