"""The entries of a match's log. Class and field names are stored, so they must not change."""

from dataclasses import dataclass
from typing import Protocol

from controller.rules.cards import Rank
from controller.rules.games import Game, Rules, Terms
from controller.rules.moves import Move, Way
from controller.rules.results import Result
from controller.rules.seats import Seat
from controller.table.events import Mark
from controller.words.text import Text


@dataclass(frozen=True, slots=True)
class NewMatch:
    game: Game
    rules: Rules
    way: Way = Way.WATCHED
    # By seat; an empty name is a guest.
    players: tuple[str, ...] = ("",) * 4
    # A round that ends after so many deals or minutes, if nobody has won before.
    deals: int | None = None
    minutes: int | None = None


@dataclass(frozen=True, slots=True)
class StartDeal:
    """Begin a deal, throwing in the one in play if there is any."""

    terms: Terms
    way: Way


@dataclass(frozen=True, slots=True)
class Step:
    """A move of the deal, with the physical cards that made it."""

    move: Move
    marks: tuple[Mark, ...] = ()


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


@dataclass(frozen=True, slots=True)
class MendResult:
    # Counted from 0 among the finished deals.
    deal: int
    result: Result


@dataclass(frozen=True, slots=True)
class SetLevels:
    levels: tuple[Rank, ...]
    # Whose deal comes next.
    seat: Seat


@dataclass(frozen=True, slots=True)
class Abandon:
    pass


@dataclass(frozen=True, slots=True)
class Undo:
    entries: int = 1


@dataclass(frozen=True, slots=True)
class LookedBack:
    """The players agreed to see this deal's past tricks. It changes nothing."""


@dataclass(frozen=True, slots=True)
class Unreadable:
    """Stands for a stored entry that could not be decoded."""


Change = (
    NewMatch
    | StartDeal
    | Step
    | Rewrite
    | Accept
    | MendResult
    | SetLevels
    | Abandon
    | Undo
    | LookedBack
    | Unreadable
)


@dataclass(frozen=True, slots=True)
class Entry:
    """What one action of the players decided, and what one undo takes back."""

    changes: tuple[Change, ...]
    # Seconds of play so far, for time limits.
    played: float = 0


class JournalError(Exception):
    def __init__(self, cause: Text) -> None:
        super().__init__(cause.template)
        self.cause = cause


class Journal(Protocol):
    def append(self, entry: Entry) -> None:
        """Return once the entry is safe, or raise JournalError."""

    def defer(self) -> None:
        """Stop raising, and keep entries in memory until they can be saved."""
