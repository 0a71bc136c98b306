"""What one table has played in one round."""

from collections.abc import Sequence
from dataclasses import dataclass

from controller.rules.cards import Rank
from controller.rules.results import Finish, Points, Result
from controller.rules.seats import Seat, Team
from controller.rules.shengji.options import TAKEOVER
from controller.rules.shengji.standing import ShengjiStanding, levels_won
from controller.table.match import Match

# Beyond it, a Shengji side that fouled would lose more than a 双下 costs.
_FOUL_GAIN = 3


@dataclass(frozen=True, slots=True)
class PlayedDeal:
    result: Result
    time_up: bool = False


@dataclass(frozen=True, slots=True)
class Sheet:
    # By side, from 2. Passing A is 15.
    levels: tuple[int, ...] = (2, 2)
    over: bool = False
    winner: Team | None = None
    # Empty where only the final levels were given.
    deals: tuple[PlayedDeal, ...] = ()


@dataclass(frozen=True, slots=True)
class LevelsRuling:
    """The organiser's ruling, made when so many deals had been played. `seat`'s side deals next."""

    after: int
    levels: tuple[Rank, ...]
    seat: Seat


def rulings_before(rulings: Sequence[LevelsRuling], deal: int, played: int) -> list[LevelsRuling]:
    """Those made just before a deal, counted from 0. One outlasts an undo of the deal before."""
    return [each for each in rulings if min(each.after, played) == deal]


def sheet_of(match: Match) -> Sheet:
    """A deal that only settles a level knockout adds no 级差分."""
    last = match.deal_at_limit
    deals = tuple(
        PlayedDeal(each.result, bool(each.deal_log.accepted and each.deal_log.accepted.time_up))
        for each in match.scored
    )
    counted = last.after if last and last is not match.scored[-1] else match.standing
    return Sheet(counted.reached, match.over and not match.abandoned, match.winner, deals)


def final_sheet(
    levels: tuple[int, ...], on_equal_levels: Team | None = None, deals: tuple[PlayedDeal, ...] = ()
) -> Sheet:
    """Return the sheet of a match that ended at these levels, with any deals that were entered."""
    winner = on_equal_levels if levels[0] == levels[1] else max(Team, key=levels.__getitem__)
    return Sheet(levels, over=True, winner=winner, deals=deals)


def foul_result(match: Match, offenders: Team) -> Result:
    """A serious foul ends the deal as a 双下 against them.

    In Shengji the others gain three levels, as far as the house rules let any deal give them.
    """
    if not isinstance(standing := match.standing, ShengjiStanding):
        return Finish((*offenders.other.seats, *offenders.seats), by_foul=True)
    banker, rules = standing.banker, standing.rules
    if banker is None or banker.team is not offenders:
        return Points(offenders.other.seats[0] if banker is None else banker, 0, by_foul=True)
    gain = min(_FOUL_GAIN, rules.largest_gain)
    total = next(low for low in rules.bands if low >= TAKEOVER and levels_won(low, rules) == gain)
    return Points(banker, total, banded=True, by_foul=True)
