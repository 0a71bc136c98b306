"""Works out the commands that bring a table's match into line with the hall's order."""

from collections.abc import Iterator
from dataclasses import replace

from controller.rules.cards import Rank
from controller.rules.seats import Seat
from controller.table import commands
from controller.table.commands import Command
from controller.table.log import Fixture, NewMatch, SetLevels
from controller.table.match import Match
from controller.table.table import Table
from controller.tournament.fixtures import TableOrder, TableReport
from controller.tournament.sheet import foul_result, rulings_before, sheet_of

_AT_TWO = SetLevels((Rank.TWO, Rank.TWO), Seat.SOUTH)


def report_of(match: Match | None) -> TableReport | None:
    """Return the report to send to the hall, or None if the match is no event's or abandoned."""
    fixture = match and match.setup.fixture
    return (
        TableReport(fixture, sheet_of(match)) if match and fixture and not match.abandoned else None
    )


def is_same(one: Fixture | None, other: Fixture | None) -> bool:
    """Return whether two fixtures are the same, apart from hints, which may change mid-round."""
    return bool(one and other and replace(one, hints=other.hints) == other)


def is_round_in_play(order: TableOrder, fixture: Fixture) -> bool:
    """Return whether a match's round may still be going on at some table.

    It is over once the next round has been drawn, or the event has ended.
    """
    now = order.setup.fixture if order.setup else None
    is_latest = now is not None and (now.event, now.round) == (fixture.event, fixture.round)
    return is_latest and (order.running or not order.closed)


def steps(table: Table, order: TableOrder) -> Iterator[Command]:
    """Yield the commands that carry out an order: abandon a match, start one, or apply a ruling.

    Send each command before asking for the next. Call this only once the hall has the table's
    latest report, since a new match replaces that report.
    """
    match, wanted = table.match, order.setup
    own = match.setup.fixture if match else None
    is_wanted = wanted is not None and is_same(own, wanted.fixture)
    if match and own and not match.over and (order.closed or not is_wanted):
        yield commands.AbandonMatch()
    if not wanted or order.closed:
        return
    if not order.sheet.over and not (match and is_wanted and _can_go_on(match, wanted)):
        yield commands.StartMatch(
            replace(wanted, mode=table.config.nearest_mode(table.config.mode))
        )
        yield from _deals_so_far(order)
    elif match and is_wanted:
        yield from _rulings(match, order)


def _can_go_on(match: Match, wanted: NewMatch) -> bool:
    """Return whether to keep a match. One that has not begun is restarted if its set-up changed."""
    is_current = replace(wanted, mode=match.setup.mode) == match.setup
    return not match.abandoned and (is_current or bool(match.scored or match.steps))


def _deals_so_far(order: TableOrder) -> Iterator[Command]:
    """Yield the commands that enter the deals and level rulings that the hall already has."""
    deals = order.sheet.deals
    for number in range(len(deals) + 1):
        for ruling in rulings_before(order.levels_set, number, len(deals)):
            yield commands.ChooseLevels(ruling.levels, ruling.seat)
        yield from (commands.EnterScore(deal.result) for deal in deals[number : number + 1])


def _rulings(match: Match, order: TableOrder) -> Iterator[Command]:
    """Yield the command for the organiser's next ruling that the match lacks, if there is one."""
    done = [each for each in (*match.finished, match.next_levels) if isinstance(each, SetLevels)]
    wanted, have = (order.levels_set or (_AT_TWO,))[-1], (done or [_AT_TWO])[-1]
    differs = (wanted.levels, wanted.seat) != (have.levels, have.seat)
    called = sum(each.result.by_foul for each in match.scored)
    if called > len(order.fouls) and match.scored[-1].result.by_foul:
        yield commands.UndoScore()
    elif match.over:
        return
    elif len(order.levels_set) > len(done) or (differs and (order.levels_set or not match.scored)):
        yield commands.ChooseLevels(wanted.levels, wanted.seat)
    elif called < len(order.fouls):
        yield commands.EnterScore(foul_result(match, order.fouls[called]))
