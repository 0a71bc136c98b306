"""What an organiser decides before the first draw, and who has entered."""

import unicodedata
from dataclasses import dataclass
from enum import StrEnum

from controller.rules.games import Rules
from controller.table.log import MOST_DEALS, MOST_MINUTES
from controller.words.text import Text

MOST_ENTRANTS, MOST_ROUNDS, LONGEST_TITLE = 5000, 99, 60


class Format(StrEnum):
    SWISS = "swiss"
    ROUND_ROBIN = "round_robin"
    KNOCKOUT = "knockout"
    ROTATING = "rotating"


class TieBreak(StrEnum):
    """What may part entrants who are equal on 场分."""

    LEVEL_POINTS = "level_points"
    OWN_MATCH = "own_match"
    WINS = "wins"
    NET_LEVELS = "net_levels"
    OPPONENTS_POINTS = "opponents_points"
    PREVIOUS_RANK = "previous_rank"
    MUTUAL_LEVEL_POINTS = "mutual_level_points"
    OPPONENTS_LEVEL_POINTS = "opponents_level_points"
    PROGRESSIVE = "progressive"
    PROGRESSIVE_AFTER_FIRST = "progressive_after_first"
    LEVELS_GAINED = "levels_gained"
    LOT = "lot"


@dataclass(frozen=True, slots=True)
class ScoringRules:
    tie_breaks: tuple[TieBreak, ...]
    # 场分.
    win: float = 2
    draw: float = 1
    loss: float = 0
    absence: float = 0
    bye: float = 1.5
    # 级差分 for a bye, and for the side whose opponents forfeit.
    bye_levels: int = 17
    forfeit_levels: int = 17


class RuleBook(StrEnum):
    NATIONAL = "national"
    HUAIAN = "huaian"
    JIANGSU = "jiangsu"


SCORING_BY_RULE_BOOK = {
    RuleBook.NATIONAL: ScoringRules(
        (
            TieBreak.LEVEL_POINTS,
            TieBreak.OWN_MATCH,
            TieBreak.WINS,
            TieBreak.NET_LEVELS,
            TieBreak.OPPONENTS_POINTS,
            TieBreak.PREVIOUS_RANK,
        )
    ),
    RuleBook.HUAIAN: ScoringRules(
        (
            TieBreak.LEVEL_POINTS,
            TieBreak.MUTUAL_LEVEL_POINTS,
            TieBreak.OPPONENTS_LEVEL_POINTS,
            TieBreak.LOT,
        ),
        forfeit_levels=18,
    ),
    RuleBook.JIANGSU: ScoringRules(
        (
            TieBreak.PROGRESSIVE,
            TieBreak.WINS,
            TieBreak.LEVEL_POINTS,
            TieBreak.LEVELS_GAINED,
            TieBreak.LOT,
        )
    ),
}


@dataclass(frozen=True, slots=True)
class Setup:
    name: str
    rules: Rules
    format: Format = Format.SWISS
    scoring: ScoringRules = SCORING_BY_RULE_BOOK[RuleBook.NATIONAL]
    # Before any knockout. None leaves it to the number of entrants.
    rounds: int | None = None
    deals: int | None = None
    minutes: int | None = None
    # So many of the best go on to a knockout.
    finalists: int | None = None
    # The first round follows the entry list's order, and not a lot.
    seeded: bool = False
    clubs_apart: bool = False
    hints: bool = False

    @property
    def is_for_singles(self) -> bool:
        return self.format is Format.ROTATING

    @property
    def entrants_per_table(self) -> int:
        return 4 if self.is_for_singles else 2

    def fault(self) -> Text | None:
        if not 0 < len(self.name) <= LONGEST_TITLE or not self.name.isprintable():
            return Text("An event's name has 1 to {count} characters", count=LONGEST_TITLE)
        limits = (
            (Text("Number of rounds"), self.rounds, 1, MOST_ROUNDS),
            (Text("Deals at most"), self.deals, 1, MOST_DEALS),
            (Text("Minutes at most"), self.minutes, 1, MOST_MINUTES),
            (Text("Finalists in a knockout"), self.finalists, 2, MOST_ENTRANTS),
        )
        for what, value, least, most in limits:
            if value is not None and not least <= value <= most:
                return Text("{what}: give {least} to {most}", what=what, least=least, most=most)
        if self.finalists and self.format in (Format.ROTATING, Format.KNOCKOUT):
            return Text("A knockout can follow only Swiss rounds or a round robin")
        return None


@dataclass(frozen=True, slots=True)
class Entrant:
    """A pair, or where partners rotate one player."""

    name: str
    # None of them, where the list gave only the pair's name.
    players: tuple[str, ...] = ()
    club: str = ""

    @staticmethod
    def of(players: tuple[str, ...], name: str = "", club: str = "") -> "Entrant":
        """With no `name`, it goes by its players."""
        return Entrant(name or "/".join(players), players, club)

    @property
    def club_key(self) -> str:
        """The same however it was typed."""
        return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", self.club).casefold()))

    @property
    def own_name(self) -> str:
        """Empty if it goes by its players."""
        return "" if self.name == Entrant.of(self.players).name else self.name
