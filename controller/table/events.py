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
    """A new match has begun."""

    setup: NewMatch


@dataclass(frozen=True, slots=True)
class DealStarted:
    """A deal has begun. Its number counts from 1, and recurs if it is thrown in or reopened."""

    number: int
    level: Rank


@dataclass(frozen=True, slots=True)
class MoveMade:
    """A move has become public. An unpressed play comes once it is gathered, without its faces."""

    move: Move


@dataclass(frozen=True, slots=True)
class MovesRetracted:
    """The last `count` moves that were reported no longer stand."""

    count: int
    # True if the players undid or mended the moves, and False if the tracker changed its mind.
    by_players: bool


@dataclass(frozen=True, slots=True)
class MoveRefused:
    """Cards that a seat has laid or typed make no legal move."""

    seat: Seat | None
    why: Text


@dataclass(frozen=True, slots=True)
class FoulCalled:
    """A foul has been proved. Each foul is reported once, and the play goes on."""

    foul: Foul


@dataclass(frozen=True, slots=True)
class ResultAnnounced:
    """The deal in play is over. It is scored at the shuffle, unless the result is retracted."""

    result: Result


@dataclass(frozen=True, slots=True)
class ResultRetracted:
    """The result that was announced no longer stands."""

    result: Result


@dataclass(frozen=True, slots=True)
class QuestionAsked:
    """The table is unsure of a deal's result. Its best guess comes first, and counts meanwhile."""

    number: int
    results: tuple[Result, ...]


@dataclass(frozen=True, slots=True)
class ScoreChanged:
    """A deal was scored, mended or taken back, or the levels or the players were set."""

    deals: int
    levels: tuple[Rank, ...]


@dataclass(frozen=True, slots=True)
class MatchEnded:
    """The match is over. With no winner it was drawn or abandoned. `ScoreChanged` may reopen it."""

    winner: Team | None


@dataclass(frozen=True, slots=True)
class EarlierMatchCorrected:
    """The players' names or a result of an earlier match were corrected."""


@dataclass(frozen=True, slots=True)
class Refused:
    """The command was not carried out."""

    why: Text


@dataclass(frozen=True, slots=True)
class AnswerNeeded:
    """The command needs an answer to a question before it can be carried out."""

    question: Text
    # Each answer's label, and the command to send if it is chosen.
    answers: tuple[tuple[object, Command], ...]
    # Details to show under the question.
    lines: tuple[object, ...] = ()


@dataclass(frozen=True, slots=True)
class PlaysListed:
    """The answer to `ListPlays`, with the latest first."""

    plays: tuple[RecordedAction, ...]


Reply = Refused | AnswerNeeded | PlaysListed
"""An event that is meant for whoever gave the command."""


@dataclass(frozen=True, slots=True)
class EntryRecorded:
    """An entry was added to the log. Never show this: even its timing may give a card away."""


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
