"""Everything that a table can be told. `Table.handle` is the only way in."""

from dataclasses import dataclass

from controller.rules.cards import Cards, Rank
from controller.rules.games import Terms
from controller.rules.results import Result
from controller.rules.seats import Seat
from controller.table.buttons import Press
from controller.table.dialogue.dialog import Dialog, Next
from controller.table.log import CorrectEarlier, Correction, NewMatch
from controller.table.notices import Notice
from controller.tracker.evidence import Evidence


@dataclass(frozen=True, slots=True)
class Tick:
    """Time has passed. It comes before anything that happened at `now`."""

    now: float


@dataclass(frozen=True, slots=True)
class Observe:
    """What a sensor saw, on the clock of the ticks."""

    evidence: Evidence


@dataclass(frozen=True, slots=True)
class SensorState:
    """The zones, 0 to 3 and 4 for dealing, whose sensor is offline now."""

    offline: frozenset[int]


@dataclass(frozen=True, slots=True)
class StartMatch:
    """Begin a match, from 2 unless `levels` are given. `seat`'s team has the first deal."""

    setup: NewMatch
    levels: tuple[Rank, ...] = ()
    seat: Seat = Seat.SOUTH
    # The first deal's terms, where they are not those that the levels give.
    terms: Terms | None = None


@dataclass(frozen=True, slots=True)
class Choose:
    """A tap on one of the dialog's options, or with `only_point` a move of the highlight."""

    key: str
    only_point: bool = False


@dataclass(frozen=True, slots=True)
class TypeText:
    text: str


@dataclass(frozen=True, slots=True)
class NameCards:
    """A seat names its cards in private. No cards is 不出."""

    seat: Seat
    cards: Cards


@dataclass(frozen=True, slots=True)
class EnterScore:
    """The players agree that this is the result of the deal in play. It is scored at once."""

    result: Result


@dataclass(frozen=True, slots=True)
class UndoScore:
    """Take back the last result, if `Table.can_undo_score`."""


@dataclass(frozen=True, slots=True)
class Correct:
    """Put the names or a finished deal's result right, in this match or an earlier one."""

    change: Correction | CorrectEarlier


@dataclass(frozen=True, slots=True)
class PutLevels:
    """An event's organiser has set the levels. `seat`'s team has the next deal."""

    levels: tuple[Rank, ...]
    seat: Seat


@dataclass(frozen=True, slots=True)
class SetClock:
    """So many seconds of the match have gone, by a clock that several tables share."""

    played: float


@dataclass(frozen=True, slots=True)
class EndMatch:
    """Leave the match with no winner."""


@dataclass(frozen=True, slots=True)
class SwitchOff:
    """The program is about to end, so a result that is on the screen counts now."""


@dataclass(frozen=True, slots=True)
class Show:
    """Open, swap or close a dialog on behalf of the program around the table."""

    outcome: Next


@dataclass(frozen=True, slots=True)
class Ask:
    """Open a dialog that no press already on its way may answer."""

    dialog: Dialog


@dataclass(frozen=True, slots=True)
class Tell:
    """Give a notice for a few seconds, leaving any dialog open."""

    notice: Notice


Command = (
    Tick
    | Observe
    | SensorState
    | Press
    | StartMatch
    | Choose
    | TypeText
    | NameCards
    | EnterScore
    | UndoScore
    | Correct
    | PutLevels
    | SetClock
    | EndMatch
    | SwitchOff
    | Show
    | Ask
    | Tell
)
