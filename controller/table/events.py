"""Everything that a table reports. No event holds a card that the room may not see."""

from dataclasses import dataclass

from controller.rules.cards import Rank
from controller.rules.moves import Move
from controller.rules.refusals import Foul
from controller.rules.results import Result
from controller.rules.seats import Seat, Team
from controller.table.commands import Command, RecordedAction
from controller.table.log import NewMatch
from controller.words.text import Text


@dataclass(frozen=True, slots=True)
class MatchStarted:
    setup: NewMatch


@dataclass(frozen=True, slots=True)
class DealStarted:
    """Deals are numbered from 1. A number comes again if its deal is thrown in or reopened."""

    number: int
    level: Rank


@dataclass(frozen=True, slots=True)
class MoveMade:
    """A play that only a pad has read comes once its trick is gathered, with its cards unseen."""

    move: Move


@dataclass(frozen=True, slots=True)
class MovesRetracted:
    """The last `count` moves that were reported no longer stand."""

    count: int
    # They were undone or mended. Otherwise the table has thought better of them.
    by_players: bool


@dataclass(frozen=True, slots=True)
class MoveRefused:
    seat: Seat | None
    why: Text


@dataclass(frozen=True, slots=True)
class FoulCalled:
    """Reported once. The play goes on."""

    foul: Foul


@dataclass(frozen=True, slots=True)
class ResultAnnounced:
    """The deal in play is over. It is scored at the shuffle, unless the result is retracted."""

    result: Result


@dataclass(frozen=True, slots=True)
class ResultRetracted:
    result: Result


@dataclass(frozen=True, slots=True)
class QuestionAsked:
    """The table is unsure of a deal's result. Its best guess is first, and stands meanwhile."""

    number: int
    results: tuple[Result, ...]


@dataclass(frozen=True, slots=True)
class ScoreChanged:
    """A deal was scored, mended or taken back, or the levels or the players were set."""

    deals: int
    levels: tuple[Rank, ...]


@dataclass(frozen=True, slots=True)
class MatchEnded:
    """With no winner it was drawn or abandoned. A `ScoreChanged` may yet reopen it."""

    winner: Team | None


@dataclass(frozen=True, slots=True)
class EarlierMatchCorrected:
    """Its players were named, or one of its results was mended."""


@dataclass(frozen=True, slots=True)
class Refused:
    """The command was not carried out."""

    why: Text


@dataclass(frozen=True, slots=True)
class AnswerNeeded:
    """The command needs one more answer. Each has a label, and the command that it stands for."""

    question: Text
    answers: tuple[tuple[object, Command], ...]
    lines: tuple[object, ...] = ()


@dataclass(frozen=True, slots=True)
class PlaysListed:
    """The answer to `ListPlays`, with the latest first."""

    plays: tuple[RecordedAction, ...]


Reply = Refused | AnswerNeeded | PlaysListed
"""An event that is meant for whoever gave the command."""


@dataclass(frozen=True, slots=True)
class EntryRecorded:
    """An entry was added to the log. It is for the program: even its time may tell of a card."""


@dataclass(frozen=True, slots=True)
class ScreenChanged:
    """The shared screen may need drawing again."""


Event = (
    MatchStarted
    | DealStarted
    | MoveMade
    | MovesRetracted
    | MoveRefused
    | FoulCalled
    | ResultAnnounced
    | ResultRetracted
    | QuestionAsked
    | ScoreChanged
    | MatchEnded
    | EarlierMatchCorrected
    | Reply
    | EntryRecorded
    | ScreenChanged
)
# After these, score sheets and standings may be out of date.
HistoryChanged = MatchStarted | ScoreChanged | MatchEnded | EarlierMatchCorrected
