"""What an organiser decides before the first draw, and who has entered."""

import unicodedata
from dataclasses import dataclass
from enum import StrEnum

from controller.rules.games import Rules
from controller.table.log import MOST_DEALS, MOST_MINUTES
from controller.words.text import Text

MOST_ENTRANTS, MOST_ROUNDS, LONGEST_TITLE = 5000, 99, 60


class Format(StrEnum):
    """Swiss (积分编排), round robin (循环赛), knockout (淘汰赛), or rotating partners.

    In the rotating format, single players enter and have a new partner in each round.
    """

    SWISS = "swiss"
    ROUND_ROBIN = "round_robin"
    KNOCKOUT = "knockout"
    ROTATING = "rotating"


class TieBreak(StrEnum):
    """A way to rank entrants who are equal on match points (场分)."""

    # 级差分: for each match played, 13 plus the own level less the opponents' level.
    LEVEL_POINTS = "level_points"
    # Who won their match against each other, if exactly two are tied.
    OWN_MATCH = "own_match"
    WINS = "wins"
    # The own levels less the opponents' levels, in the matches that were played.
    NET_LEVELS = "net_levels"
    # 对手分: the total of the opponents' match points.
    OPPONENTS_POINTS = "opponents_points"
    # The rank after the round before.
    PREVIOUS_RANK = "previous_rank"
    # The level points from matches among the tied entrants.
    MUTUAL_LEVEL_POINTS = "mutual_level_points"
    OPPONENTS_LEVEL_POINTS = "opponents_level_points"
    # 累进分: the sum of the running totals of match points, which favours early wins.
    PROGRESSIVE = "progressive"
    # 去首累进分: the same without round 1.
    PROGRESSIVE_AFTER_FIRST = "progressive_after_first"
    # 升级数: the levels climbed from 2, over all the matches that were played.
    LEVELS_GAINED = "levels_gained"
    # 抽签.
    LOT = "lot"


@dataclass(frozen=True, slots=True)
class ScoringRules:
    """What each outcome of a match is worth, and the tie-breaks in the order that they apply."""

    tie_breaks: tuple[TieBreak, ...]
    # Match points (场分).
    win: float = 2
    draw: float = 1
    loss: float = 0
    absence: float = 0
    bye: float = 1.5
    # Level points (级差分) for a bye, and for the side whose opponents forfeit.
    bye_levels: int = 17
    forfeit_levels: int = 17


class RuleBook(StrEnum):
    """The competition rules whose scoring is built in: national, Huai'an (淮安), Jiangsu (江苏)."""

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
    """An event's settings."""

    name: str
    rules: Rules
    format: Format = Format.SWISS
    scoring: ScoringRules = SCORING_BY_RULE_BOOK[RuleBook.NATIONAL]
    # The rounds before any knockout. With None, the number of entrants decides.
    rounds: int | None = None
    # The limits of each match.
    deals: int | None = None
    minutes: int | None = None
    # This many of the best entrants go on to a knockout.
    finalists: int | None = None
    # The entry list's order is the seeding. Otherwise lots are drawn.
    seeded: bool = False
    # A Swiss draw avoids pairing two entrants of one club.
    clubs_apart: bool = False
    # Whether the tables may give hints (提示).
    hints: bool = False

    @property
    def is_for_singles(self) -> bool:
        """Whether single players enter, and not pairs."""
        return self.format is Format.ROTATING

    @property
    def entrants_per_table(self) -> int:
        return 4 if self.is_for_singles else 2

    def fault(self) -> Text | None:
        """Return what is wrong with these settings, or None if they are valid."""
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
    """An entry in an event: a pair or, where partners rotate, one player."""

    name: str
    # Empty if the entry list gave only the pair's name.
    players: tuple[str, ...] = ()
    club: str = ""

    @staticmethod
    def of(players: tuple[str, ...], name: str = "", club: str = "") -> "Entrant":
        """Return an entrant that is named after its players, unless a `name` is given."""
        return Entrant(name or "/".join(players), players, club)

    @property
    def club_key(self) -> str:
        """The club's name without case, width, spaces or punctuation, for comparing clubs."""
        return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", self.club).casefold()))

    @property
    def own_name(self) -> str:
        """The entrant's name, or an empty string if it is only named after its players."""
        return "" if self.name == Entrant.of(self.players).name else self.name
