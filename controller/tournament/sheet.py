"""A table's score sheet in one round of an event, and the rulings that change it."""

from collections.abc import Sequence
from dataclasses import dataclass

from controller.rules.cards import Rank
from controller.rules.results import Finish, Points, Result
from controller.rules.seats import Seat, Team
from controller.rules.shengji.options import TAKEOVER
from controller.rules.shengji.standing import ShengjiStanding, levels_won
from controller.table.match import Match

# A Shengji foul gives the other side this many levels, as a Guandan double win (双下) does.
_FOUL_GAIN = 3


@dataclass(frozen=True, slots=True)
class PlayedDeal:
    """A deal's result, and whether the round's time was up when the deal was scored."""

    result: Result
    time_up: bool = False


@dataclass(frozen=True, slots=True)
class Sheet:
    """One table's score in one round."""

    # Each side's level, from 2 up. A is 14, and having passed A (过A) is 15.
    levels: tuple[int, ...] = (2, 2)
    over: bool = False
    winner: Team | None = None
    # Empty where only the final levels were given.
    deals: tuple[PlayedDeal, ...] = ()


@dataclass(frozen=True, slots=True)
class LevelsRuling:
    """The organiser's setting of the levels after `after` deals. `seat`'s side deals next."""

    after: int
    levels: tuple[Rank, ...]
    seat: Seat


def rulings_before(rulings: Sequence[LevelsRuling], deal: int, played: int) -> list[LevelsRuling]:
    """Return the rulings that apply just before a deal, which is counted from 0.

    `played` is how many deals the sheet has now. A ruling that was made after more deals than that,
    of which some have been undone, applies before the next deal.
    """
    return [each for each in rulings if min(each.after, played) == deal]


def sheet_of(match: Match) -> Sheet:
    """Return the sheet of a match.

    A knockout that is level at its limit plays on. The extra deals decide the winner, but the sheet
    keeps the levels at the limit, so that they add no level points (级差分).
    """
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
    """Return the sheet of a match that ended at these levels, with any deals that were entered.

    The higher level wins. `on_equal_levels` names the winner of a level match, or None for a draw.
    """
    winner = on_equal_levels if levels[0] == levels[1] else max(Team, key=levels.__getitem__)
    return Sheet(levels, over=True, winner=winner, deals=deals)


def foul_result(match: Match, offenders: Team) -> Result:
    """Return the result of a deal that ends in a serious foul by `offenders`.

    In Guandan it is a double win (双下) for the others. In Shengji the others gain three levels, as
    far as the house rules let any deal give them.
    """
    if not isinstance(standing := match.standing, ShengjiStanding):
        return Finish((*offenders.other.seats, *offenders.seats), by_foul=True)
    banker, rules = standing.banker, standing.rules
    if banker is None or banker.team is not offenders:
        return Points(offenders.other.seats[0] if banker is None else banker, 0, by_foul=True)
    gain = min(_FOUL_GAIN, rules.largest_gain)
    total = next(low for low in rules.bands if low >= TAKEOVER and levels_won(low, rules) == gain)
    return Points(banker, total, banded=True, by_foul=True)
