"""The entries of a match's log, and the interface of the store that keeps them.

The stored form of these classes is spelled out in `controller/storage/`.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from controller.rules.cards import Rank
from controller.rules.games import Game, Rules, Terms
from controller.rules.moves import TrackingMode
from controller.rules.results import Result
from controller.rules.seats import Seat
from controller.tracker.evidence import Evidence
from controller.tracker.steps import Candidate, Step
from controller.words.errors import WordedError

# The highest limits that a match can be given.
MOST_DEALS, MOST_MINUTES = 99, 600


@dataclass(frozen=True, slots=True)
class Fixture:
    """A match's round, table and sides in an event of many tables."""

    # The event's id.
    event: str
    round: int
    table: int
    # The numbers of the entrants on each side.
    sides: tuple[tuple[int, ...], ...]
    hints: bool = False
    # A knockout needs a winner, so on equal levels play goes on past the limit.
    knockout: bool = False


@dataclass(frozen=True, slots=True)
class NewMatch:
    """Begins a match. It is the first entry of every log, and is also called the match's setup."""

    game: Game
    rules: Rules
    mode: TrackingMode = TrackingMode.WATCHED
    # By seat; an empty name is a guest.
    players: tuple[str, ...] = ("",) * 4
    # The match ends after this many deals or minutes, if nobody has won before.
    deals: int | None = None
    minutes: int | None = None
    fixture: Fixture | None = None

    @property
    def allows_hints(self) -> bool:
        return self.fixture is None or self.fixture.hints


@dataclass(frozen=True, slots=True)
class NamePlayers:
    """Corrects the names of the players who began the match, by seat."""

    players: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Substitute:
    """Gives a seat to another player, from the deal numbered `deal` (counted from 0) on."""

    seat: Seat
    name: str
    deal: int


@dataclass(frozen=True, slots=True)
class StartDeal:
    """Begins a deal, throwing in the deal in play if there is one."""

    terms: Terms
    mode: TrackingMode


@dataclass(frozen=True, slots=True)
class Rewrite:
    """Corrects the deal in play: its first `keep` steps stay, and `steps` replace the rest."""

    keep: int
    steps: tuple[Step, ...]
    # True if it does not count as a correction by the players, as when the tracker amends itself.
    automatic: bool = False


@dataclass(frozen=True, slots=True)
class Accept:
    """Scores the deal in play with this result."""

    result: Result
    # The time limit had been reached, so this is the last deal.
    time_up: bool = False
    # How sure the table was, the other possible results, and whether it asked the players.
    chance: float = 1
    rivals: tuple[Candidate, ...] = ()
    asked: bool = False


@dataclass(frozen=True, slots=True)
class MendResult:
    """Changes or confirms the result of a finished deal."""

    # Counted from 0 among the finished deals.
    deal: int
    result: Result
    # True if the table worked the result out from the next deal, and nobody corrected it.
    automatic: bool = False


Correction = NamePlayers | Substitute | MendResult


@dataclass(frozen=True, slots=True)
class CorrectEarlier:
    """Corrects an earlier match, and nothing here. The store copies it to that match's log."""

    # The earlier match, and the index that the correction gets in that match's log.
    match_id: str
    entry_index: int
    change: Correction


@dataclass(frozen=True, slots=True)
class SetLevels:
    """Sets both teams' levels, as a referee does."""

    levels: tuple[Rank, ...]
    # A seat of the team whose level is played next. In Shengji it is the banker (庄家).
    seat: Seat
    # The new levels hold only once the deal in play has been scored at the old levels.
    after_deal: bool = False


@dataclass(frozen=True, slots=True)
class SetTrackingMode:
    """Sets the tracking mode of the deals that begin from now on."""

    mode: TrackingMode


@dataclass(frozen=True, slots=True)
class Abandon:
    """Ends the match with no winner. It counts for nothing."""


@dataclass(frozen=True, slots=True)
class Stop:
    """Ends the match at the levels that it has reached. The higher level wins."""


@dataclass(frozen=True, slots=True)
class Undo:
    """Takes back this many of the latest entries that are still in force."""

    entries: int = 1


@dataclass(frozen=True, slots=True)
class LookedBack:
    """Notes that the players agreed to see this deal's past tricks. It changes nothing."""


@dataclass(frozen=True, slots=True)
class LostEntry:
    """Stands for a stored entry of which no undamaged copy is left."""

    # The entry is known to have held only steps and rewrites, and so no result.
    only_moves: bool = False


Change = (
    NewMatch
    | NamePlayers
    | Substitute
    | StartDeal
    | Step
    | Rewrite
    | Accept
    | MendResult
    | CorrectEarlier
    | SetLevels
    | SetTrackingMode
    | Abandon
    | Stop
    | Undo
    | LookedBack
    | LostEntry
)


@dataclass(frozen=True, slots=True)
class LogEntry:
    """The changes that were decided at one moment. They are saved and undone together."""

    changes: tuple[Change, ...]
    # Seconds of play so far, for time limits.
    played: float = 0
    # True if the table made the decision by itself, and not at the players' word.
    automatic: bool = False


@dataclass(frozen=True, slots=True)
class DealBegan:
    """The first note of a deal's evidence, with which the deal can be tracked without the log."""

    at: float
    terms: Terms
    mode: TrackingMode
    levels: tuple[Rank, ...]
    # A seat of the team whose level is played.
    seat: Seat


EvidenceNote = DealBegan | Evidence
"""Evidence as it is stored beside the log, so that a restart can rebuild the tracker."""


class SaveError(WordedError):
    """The disk refused an entry."""


class LogStore(Protocol):
    """Where a table saves its log entries and its evidence."""

    def append(self, entry: LogEntry, notes: Sequence[EvidenceNote]) -> None:
        """Save an entry and the evidence that led to it, or raise `SaveError` and save neither."""

    def note(self, notes: Sequence[EvidenceNote]) -> None:
        """Save evidence that has led to no entry yet. This never raises."""

    def defer(self) -> None:
        """Keep refused entries in memory instead of raising, until the disk takes them again."""
