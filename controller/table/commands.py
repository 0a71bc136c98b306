"""Everything that a table can be told. `Table.handle` is the only way in."""

from dataclasses import dataclass

from controller.rules.cards import Cards, Rank
from controller.rules.games import Terms
from controller.rules.moves import Action, Move, Reading, TrackingMode
from controller.rules.refusals import Foul
from controller.rules.results import Result
from controller.rules.seats import Seat, Team
from controller.table.buttons import Press
from controller.table.log import CorrectEarlier, Correction, NamePlayers, NewMatch, Substitute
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
class ChooseTrackingMode:
    """Play the deals that begin from now on in this way."""

    mode: TrackingMode


@dataclass(frozen=True, slots=True)
class DealAgain:
    """Throw in the deal in play."""


@dataclass(frozen=True, slots=True)
class FinishDealing:
    """Play on, although the scanned counts are wrong."""


@dataclass(frozen=True, slots=True)
class MakeMove:
    """The players say that this move was made."""

    move: Move


@dataclass(frozen=True, slots=True)
class CallLead:
    """The players say that this seat leads a new trick."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class DeclareOut:
    """A Guandan player has no cards left, whatever the table counts."""

    seat: Seat
    confirmed: bool = False


@dataclass(frozen=True, slots=True)
class ClaimRest:
    """Both sides agree that `team` takes the rest of the deal."""

    team: Team
    # In Shengji. None leaves it to the table, which has read the kitty.
    kitty_points: int | None = None


@dataclass(frozen=True, slots=True)
class RecordedAction:
    """A play or pass of the deal in play, with no card that the room has not seen."""

    index: int
    trick: int
    action: Action


@dataclass(frozen=True, slots=True)
class ListPlays:
    """Ask for this deal's plays, to mend one. A look at more than the last is logged."""

    only_last: bool


@dataclass(frozen=True, slots=True)
class MendPlay:
    """These were the cards of a recorded play. No cards is 不出."""

    play: RecordedAction
    cards: Cards
    reading: Reading | None = None
    # The players have agreed to lose the later plays that no longer fit.
    confirmed: bool = False


@dataclass(frozen=True, slots=True)
class GoBackTo:
    """Take back every play since a foul."""

    foul: Foul


@dataclass(frozen=True, slots=True)
class UndoStep:
    """Keep only so many entries of the log. With no number, ask about the last step."""

    keep: int | None = None


@dataclass(frozen=True, slots=True)
class EnterCards:
    """A seat names its cards in private. No cards is 不出."""

    seat: Seat
    cards: Cards


@dataclass(frozen=True, slots=True)
class GiveResult:
    """This is the result of a deal, counted from 0. That of the deal in play is announced first."""

    deal: int
    result: Result


@dataclass(frozen=True, slots=True)
class AcceptResult:
    """Score the result that was announced."""

    result: Result


@dataclass(frozen=True, slots=True)
class ShowKitty:
    """Show the kitty beside the result that was announced."""


@dataclass(frozen=True, slots=True)
class EnterScore:
    """The players agree that this is the result of the deal in play. It is scored at once."""

    result: Result


@dataclass(frozen=True, slots=True)
class UndoScore:
    """Take back the last result, or the end of a match that was stopped or abandoned."""


@dataclass(frozen=True, slots=True)
class CorrectRecord:
    """Put the names or a finished deal's result right, in this match or an earlier one."""

    change: Correction | CorrectEarlier


@dataclass(frozen=True, slots=True)
class ChooseLevels:
    """The players or an event's organiser set the levels. `seat`'s team has the next deal."""

    levels: tuple[Rank, ...]
    seat: Seat


@dataclass(frozen=True, slots=True)
class SetClock:
    """So many seconds of the match have gone, by a clock that several tables share."""

    played: float


@dataclass(frozen=True, slots=True)
class StopMatch:
    """End the match now. The higher level wins, and a deal in play does not count."""


@dataclass(frozen=True, slots=True)
class AbandonMatch:
    """End the match with no winner."""


@dataclass(frozen=True, slots=True)
class SwitchOff:
    """The program is about to end, so a result that is on the screen counts now."""


@dataclass(frozen=True, slots=True)
class SaveAgain:
    """Try again to save what the disk refused."""

    or_keep_in_memory: bool = False


@dataclass(frozen=True, slots=True)
class ResumeLog:
    """Go on from the last entry of a damaged log that replays."""


PlayCommand = (
    DealAgain
    | FinishDealing
    | MakeMove
    | CallLead
    | DeclareOut
    | ClaimRest
    | ListPlays
    | MendPlay
    | GoBackTo
    | EnterCards
)
"""What the players say of the deal in play. `play_commands.py` carries these out."""
ScoreCommand = (
    ChooseTrackingMode
    | UndoStep
    | GiveResult
    | AcceptResult
    | EnterScore
    | UndoScore
    | ChooseLevels
    | StopMatch
    | AbandonMatch
    | CorrectRecord
    | ResumeLog
)
"""What they say of the score and the match. `score_commands.py` carries these out."""
Command = (
    Tick
    | Observe
    | SensorState
    | Press
    | StartMatch
    | PlayCommand
    | ScoreCommand
    | ShowKitty
    | SetClock
    | SwitchOff
    | SaveAgain
)


def players_named(command: Command) -> tuple[str, ...]:
    """Return the names that a command gives to the table's own players. An event has its own."""
    change = command.change if isinstance(command, CorrectRecord) else command
    match change.change if isinstance(change, CorrectEarlier) else change:
        case StartMatch(NewMatch(players=players, fixture=None)) | NamePlayers(players):
            return tuple(filter(None, players))
        case Substitute(name=name) if name:
            return (name,)
    return ()
