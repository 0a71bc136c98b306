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
    """The time is now `now`, in seconds. Send it before anything that happened at that time."""

    now: float


@dataclass(frozen=True, slots=True)
class Observe:
    """A sensor saw something. The evidence is timed by the same clock as `Tick`."""

    evidence: Evidence


@dataclass(frozen=True, slots=True)
class SensorState:
    """These zones' sensors are offline now. Zones 0 to 3 are the seats, and 4 is for dealing."""

    offline: frozenset[int]


@dataclass(frozen=True, slots=True)
class StartMatch:
    """Begin a match, at level 2 unless `levels` are given, with `seat`'s team to deal first."""

    setup: NewMatch
    levels: tuple[Rank, ...] = ()
    seat: Seat = Seat.SOUTH
    # The first deal's terms, to use instead of the terms that follow from the levels.
    terms: Terms | None = None
    # The moves that have been made already in the deal with those terms.
    moves: tuple[Move, ...] = ()


@dataclass(frozen=True, slots=True)
class ChooseTrackingMode:
    """Use this tracking mode from the next deal on, or at once if the deal has no move yet."""

    mode: TrackingMode


@dataclass(frozen=True, slots=True)
class DealAgain:
    """Throw in the deal in play, and begin it again."""


@dataclass(frozen=True, slots=True)
class FinishDealing:
    """Stop scanning the hands and play on, although the scanned counts are wrong."""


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
    """A Guandan player has no cards left, whatever the table counts.

    Until the command is `confirmed`, the table only asks back, naming the player's place.
    """

    seat: Seat
    confirmed: bool = False


@dataclass(frozen=True, slots=True)
class ClaimRest:
    """Both sides agree that `team` takes the rest of the deal."""

    team: Team
    # The points in a Shengji kitty (底牌). With None, the table counts the cards it saw buried.
    kitty_points: int | None = None


@dataclass(frozen=True, slots=True)
class RecordedAction:
    """A play or pass that `ListPlays` found. It holds no card that the room has not seen."""

    # Its index among the deal's actions, and the number of its trick.
    index: int
    trick: int
    action: Action


@dataclass(frozen=True, slots=True)
class ListPlays:
    """List this deal's plays and passes, so that the players can choose one to mend.

    Looking at more than the last play shows past tricks, so it is noted in the log.
    """

    only_last: bool


@dataclass(frozen=True, slots=True)
class MendPlay:
    """Correct the cards of a recorded play. No cards means that the seat passed (不出)."""

    play: RecordedAction
    cards: Cards
    # What the cards count as, where they can be read in several ways. With None, the table asks.
    reading: Reading | None = None
    # The players have agreed to lose the later plays that no longer fit.
    confirmed: bool = False


@dataclass(frozen=True, slots=True)
class GoBackTo:
    """Take back a foul, and every play since."""

    foul: Foul


@dataclass(frozen=True, slots=True)
class UndoStep:
    """Undo all but the first `keep` entries of the log.

    With no number, the table names the last step and asks. Its answer carries the number.
    """

    keep: int | None = None


@dataclass(frozen=True, slots=True)
class EnterCards:
    """A seat has typed in the cards of its move. No cards means a pass (不出)."""

    seat: Seat
    cards: Cards


@dataclass(frozen=True, slots=True)
class GiveResult:
    """Give the result of a deal, which is counted from 0.

    A finished deal is mended at once. For the deal in play, the result is only announced.
    """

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
    """Give the result of the deal in play and score it at once, with no announcement."""

    result: Result


@dataclass(frozen=True, slots=True)
class UndoScore:
    """Take back the last result, or the end of a match that was stopped or abandoned."""


@dataclass(frozen=True, slots=True)
class CorrectRecord:
    """Correct the players' names or a finished deal's result, in this match or an earlier one."""

    change: Correction | CorrectEarlier


@dataclass(frozen=True, slots=True)
class ChooseLevels:
    """Set both teams' levels, and give `seat`'s team the next deal.

    A deal that is already under way is still scored at the old levels.
    """

    levels: tuple[Rank, ...]
    seat: Seat


@dataclass(frozen=True, slots=True)
class SetClock:
    """Set the seconds of play so far, to follow the clock of an event's round."""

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
    """Try again to save the decision that the disk refused."""

    # If the disk refuses again, make the decision anyway and save it later.
    or_keep_in_memory: bool = False


@dataclass(frozen=True, slots=True)
class ResumeLog:
    """Drop the entries of a damaged log that do not replay, and go on from the last good entry."""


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
"""A command about the deal in play. `play_commands.py` carries these out."""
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
"""A command about the score or the match. `score_commands.py` carries these out."""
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
    """Return the players' names that a command brings in, to add to the table's roster.

    A match that is started for an event gives none, since the event has its own entry list.
    """
    change = command.change if isinstance(command, CorrectRecord) else command
    match change.change if isinstance(change, CorrectEarlier) else change:
        case StartMatch(NewMatch(players=players, fixture=None)) | NamePlayers(players):
            return tuple(filter(None, players))
        case Substitute(name=name) if name:
            return (name,)
    return ()
