"""Asks for a deal's result: Guandan's places, or Shengji's banker and points."""

from collections.abc import Sequence
from dataclasses import replace

from controller.rules.deal import Stage
from controller.rules.games import Standing
from controller.rules.guandan.standing import GuandanStanding
from controller.rules.results import Finish, Points, Result
from controller.rules.seats import SEATS, Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.rules.shengji.options import TAKEOVER
from controller.rules.shengji.standing import ShengjiStanding
from controller.table import commands, notices
from controller.table.match import Match, ScoredDeal
from controller.table.notices import Notice
from controller.table.public_table import PublicTable
from controller.ui.actions import Action, Back, Menu, Page, Then
from controller.ui.forms import Choice, Form
from controller.ui.menus.common import Choices, choose_seat, step_number
from controller.ui.rule_choices import YES_NO
from controller.ui.views.outcomes import ATTACKERS_POINTS, band_name, band_names, outcome
from controller.words.names import PLACES
from controller.words.text import Joined, Seated, Text

POINTS_ALLOWED = range(-200, 2000)


def give(result: Result, deal: int) -> Action:
    """Return the command that sets the result of the match's deal at this index."""
    return commands.GiveResult(deal, result)


def of_deal_in_play(table: PublicTable, known: Result | None) -> Page:
    """Return the page that asks for this deal's result. `known` is the table's own reckoning."""
    assert table.match
    banker = table.deal.banker if isinstance(table.deal, ShengjiDeal) else None
    return _page(table.match.standing, Then(give, len(table.match.scored)), known, banker)


def of_scored(scored: ScoredDeal, then: Then[Result]) -> Page:
    """Return the page that asks again for the result of a finished deal, in any match."""
    return _page(scored.before, then, scored.result, None)


def which_to_mend(table: PublicTable) -> Menu | Notice:
    """Ask which finished deal of the match on the table is wrong."""
    if not (table.match and table.match.scored):
        return notices.NOT_NOW
    return which_deal(table.match, [Then(give, n) for n in range(len(table.match.scored))])


def which_deal(match: Match, mends: Sequence[Then[Result]]) -> Menu:
    """Ask which finished deal is wrong. `mends[n]` is given the right result of deal `n`."""
    choices: Choices = {
        str(number): Choice(
            Text("Deal {number}", number=number + 1),
            of_scored(scored, mends[number]),
            Seated(outcome(scored).brief, match.players_in(number)),
        )
        for number, scored in reversed(list(enumerate(match.scored)))
    }
    return Form(Text("Which deal?"), choices, key="results")


def telling_apart(standing: Standing, results: Sequence[Result]) -> tuple[Text, Sequence[object]]:
    """Return the question that tells these results apart, and the answer that goes with each."""
    if isinstance(standing, ShengjiStanding):
        totals = [result for result in results if isinstance(result, Points)]
        bands = [band_name(each, standing.rules) for each in totals]
        title = Text("How many points did the attackers take?")
        if len({each.banker for each in totals}) == 1:
            return title, bands
        banks = (Text("{seat} banks", seat=each.banker) for each in totals)
        return title, [Joined(parts) for parts in zip(banks, bands, strict=True)]
    finishes = [result for result in results if isinstance(result, Finish)]
    by_place = zip(*(each.order for each in finishes), strict=True)
    place = next((n for n, seats in enumerate(by_place) if len(set(seats)) > 1), 0)
    answers = [Joined(each.gone_out, " > ") for each in finishes]
    return Text("Who was {place}?", place=PLACES[place]), answers


def _page(
    standing: Standing, then: Then[Result], known: Result | None, banker: Seat | None
) -> Page:
    if isinstance(standing, GuandanStanding):
        return Page(_places, standing.rules.ranks_the_losers, then, ())
    if isinstance(known, Points):
        return Page(_points, standing, then, known.banker, known.total)
    return Page(_points, standing, then, banker, TAKEOVER)


def _places(
    _: PublicTable, ranks_the_losers: bool, then: Then[Result], order: tuple[Seat, ...]
) -> Menu:
    """Ask who went out next after the seats in `order`. Choosing one of those takes it back."""
    left = [seat for seat in SEATS if seat not in order]

    def choice(seat: Seat) -> Choice[Action]:
        if seat in order:
            return Choice(seat, Back(len(order) - order.index(seat)), PLACES[order.index(seat)])
        finish = Finish((*order, seat, *(other for other in left if other is not seat)))
        is_enough = len(left) == 2 or (len(order) == 1 and finish.double and not ranks_the_losers)
        following = Page(_places, ranks_the_losers, then, (*order, seat))
        return Choice(seat, then(finish) if is_enough else following)

    title = Text("Who was {place}?", place=PLACES[len(order)])
    choices = {str(seat.value): choice(seat) for seat in SEATS}
    return Form(title, choices, key="place", focus=str(left[0].value))


def _points(
    table: PublicTable,
    standing: ShengjiStanding,
    then: Then[Result],
    banker: Seat | None,
    total: int,
) -> Menu:
    """Ask for the banker (庄家) if unknown, or else for the band of points.

    The page for exact points starts at `total`.
    """
    if banker is None:
        pages = ((seat, Page(_points, standing, then, seat, total)) for seat in SEATS)
        return choose_seat("banker", Text("Who banks?"), pages)
    choices: Choices = {
        str(lowest): Choice(
            name, _hooked(Points(banker, lowest, banded=lowest > 0), standing, then)
        )
        for lowest, name in band_names(standing.rules).items()
    }
    exactly = Then(_exact, banker, standing, then)
    exact = Page(step_number, ATTACKERS_POINTS, total, POINTS_ALLOWED, exactly)
    choices["exact"] = Choice(Text("Exact points"), exact, minor=True)
    other = Page(_points, standing, then, None, total)
    choices["banker"] = Choice(Text("Other banker"), other, minor=True)
    lines = [Text("{seat} banks. Count the kitty in", seat=banker)]
    deal = table.deal
    if isinstance(deal, ShengjiDeal) and deal.stage is Stage.SCORING and deal.actions:
        lines.append(Text("{points} counted before the table stopped watching", points=deal.points))
    return Form(ATTACKERS_POINTS, choices, lines=tuple(lines), key="points")


def _exact(total: int, banker: Seat, standing: ShengjiStanding, then: Then[Result]) -> Action:
    return _hooked(Points(banker, total), standing, then)


def _hooked(points: Points, standing: ShengjiStanding, then: Then[Result]) -> Action:
    """Ask whether a jack took the last trick (勾到底) if that matters, and then call `then`."""
    if not standing.can_be_hooked(points):
        return then(points)
    choices = {
        str(hooked): Choice(YES_NO[hooked], then(replace(points, hooked=hooked)))
        for hooked in (False, True)
    }
    return Form(Text("Did a jack take the last trick?"), choices, key="hooked")
