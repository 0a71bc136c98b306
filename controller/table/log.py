"""The entries of a match's log, and what a store of them must do."""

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

MOST_DEALS, MOST_MINUTES = 99, 600


@dataclass(frozen=True, slots=True)
class Fixture:
    """Where a match stands in an event of many tables."""

    # The event's origin, and the numbers of the entrants on each side.
    event: str
    round: int
    table: int
    sides: tuple[tuple[int, ...], ...]
    hints: bool = False
    # On equal levels, play goes on.
    knockout: bool = False


@dataclass(frozen=True, slots=True)
class NewMatch:
    game: Game
    rules: Rules
    mode: TrackingMode = TrackingMode.WATCHED
    # By seat; an empty name is a guest.
    players: tuple[str, ...] = ("",) * 4
    # A round that ends after so many deals or minutes, if nobody has won before.
    deals: int | None = None
    minutes: int | None = None
    fixture: Fixture | None = None

    @property
    def allows_hints(self) -> bool:
        return self.fixture is None or self.fixture.hints


@dataclass(frozen=True, slots=True)
class NamePlayers:
    """Corrects the names of those who began the match, by seat."""

    players: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Substitute:
    """Another player has this seat from a deal on, which is counted from 0."""

    seat: Seat
    name: str
    deal: int


@dataclass(frozen=True, slots=True)
class StartDeal:
    """Begin a deal, throwing in the one in play if there is any."""

    terms: Terms
    mode: TrackingMode


@dataclass(frozen=True, slots=True)
class Rewrite:
    """A correction: keep so many of the deal's steps, and go on with these."""

    keep: int
    steps: tuple[Step, ...]
    # The table amended its own reading; nobody corrected it.
    automatic: bool = False


@dataclass(frozen=True, slots=True)
class Accept:
    result: Result
    time_up: bool = False
    # How sure the table was, what else the result might be, and whether it asked the players.
    chance: float = 1
    rivals: tuple[Candidate, ...] = ()
    asked: bool = False


@dataclass(frozen=True, slots=True)
class MendResult:
    # Counted from 0 among the finished deals.
    deal: int
    result: Result
    # The next deal showed it; nobody corrected it.
    automatic: bool = False


Correction = NamePlayers | Substitute | MendResult


@dataclass(frozen=True, slots=True)
class CorrectEarlier:
    """It changes nothing in this match. The store adds it to the log of an earlier one."""

    # That match, as the store names it, and how many entries it has had.
    match_id: str
    entry_index: int
    change: Correction


@dataclass(frozen=True, slots=True)
class SetLevels:
    levels: tuple[Rank, ...]
    # Whose deal comes next.
    seat: Seat
    # They hold only once the deal in play has been scored at the old ones.
    after_deal: bool = False


@dataclass(frozen=True, slots=True)
class SetTrackingMode:
    """How the deals that begin from now on are played."""

    mode: TrackingMode


@dataclass(frozen=True, slots=True)
class Abandon:
    """Ends the match with no winner. It counts for nothing."""


@dataclass(frozen=True, slots=True)
class Stop:
    """Ends the match at the levels that it has reached. The higher level wins."""


@dataclass(frozen=True, slots=True)
class Undo:
    entries: int = 1


@dataclass(frozen=True, slots=True)
class LookedBack:
    """The players agreed to see this deal's past tricks. It changes nothing."""


@dataclass(frozen=True, slots=True)
class LostEntry:
    """Stands for a stored entry of which there is no sound copy."""

    # It is known to have done nothing but make or amend moves.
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
    """What was decided at one moment. It stands or falls as a whole."""

    changes: tuple[Change, ...]
    # Seconds of play so far, for time limits.
    played: float = 0
    # The table decided it from what it saw.
    automatic: bool = False


@dataclass(frozen=True, slots=True)
class DealBegan:
    """Heads a deal's evidence, so that it can be followed again without the log."""

    at: float
    terms: Terms
    mode: TrackingMode
    levels: tuple[Rank, ...]
    # Whose level is played.
    seat: Seat


EvidenceNote = DealBegan | Evidence


class SaveError(WordedError):
    """The disk refused an entry."""


class LogStore(Protocol):
    def append(self, entry: LogEntry, notes: Sequence[EvidenceNote]) -> None:
        """Return once the entry and the notes that led to it are safe, or raise SaveError."""

    def note(self, notes: Sequence[EvidenceNote]) -> None:
        """Keep evidence that has decided nothing yet. It never raises."""

    def defer(self) -> None:
        """Stop raising, and keep entries in memory until they can be saved."""
