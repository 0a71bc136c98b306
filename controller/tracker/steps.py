"""What the tracker has recorded: moves, and the results that a deal may have had."""

from dataclasses import dataclass

from controller.rules.moves import Move
from controller.rules.results import Result
from controller.tracker.evidence import CardId


@dataclass(frozen=True, slots=True)
class Step:
    """A move of the deal, with the physical cards that made it."""

    move: Move
    card_ids: tuple[CardId, ...] = ()
    # Whether it may be shown to everybody. A play that only a pad has read may lie face down.
    public: bool = True


@dataclass(frozen=True, slots=True)
class Candidate:
    """A result that a deal may have had, with its chance."""

    result: Result
    chance: float
