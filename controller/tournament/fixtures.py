"""Links a table of an event to a `Match`, which is scored as at a table on its own.

`TableReport` and `TableOrder` are the two messages between the hall and a smart table, which is a
table with its own controller.
"""

from dataclasses import dataclass, field

from controller.rules.games import game_of
from controller.rules.moves import EnterResult, TrackingMode
from controller.rules.seats import Seat, Team
from controller.table.log import Accept, Change, Fixture, NewMatch, SetLevels, StartDeal
from controller.table.match import Match
from controller.tournament.changes import TableInRound
from controller.tournament.event import Event
from controller.tournament.rounds import Round
from controller.tournament.sheet import LevelsRuling, PlayedDeal, Sheet, rulings_before
from controller.tracker.steps import Step


@dataclass(frozen=True, slots=True)
class TableReport:
    """A smart table's message to the hall. It has the whole sheet, so a repeat does no harm."""

    fixture: Fixture
    sheet: Sheet


@dataclass(frozen=True, slots=True)
class TableOrder:
    """The hall's message to a smart table: the match to play, the rulings and the clock."""

    # None while the table has no match to play.
    setup: NewMatch | None = None
    # The hall's sheet of that match, for a table that joins in the middle.
    sheet: Sheet = field(default_factory=Sheet)
    # The result has been given in another way or the event has ended, so the table should stop.
    closed: bool = False
    levels_set: tuple[LevelsRuling, ...] = ()
    fouls: tuple[Team, ...] = ()
    # The round's clock, in seconds.
    elapsed: float = 0
    running: bool = False
    # The table's report that the hall has stored, or has no more use for.
    acknowledged: TableReport | None = None


def place_of(fixture: Fixture) -> TableInRound:
    """Return the round, table and sides that a match's fixture names."""
    return TableInRound(fixture.round, fixture.table, fixture.sides)


def setup_of(event: Event, played: Round, table: int) -> NewMatch:
    """Return the setup of one table's match in a round, in the score-only mode."""
    meeting, setup = played.tables[table], event.setup
    fixture = Fixture(event.id, played.number, table, meeting.sides, setup.hints, played.knockout)
    players = event.players_at(meeting)
    return NewMatch(
        game_of(setup.rules),
        setup.rules,
        TrackingMode.SCORE_ONLY,
        players,
        setup.deals,
        setup.minutes,
        fixture,
    )


def order_for(event: Event, table: int, now: float) -> TableOrder:
    """Return the order for a smart table in the latest round."""
    played = event.round
    if not played or table not in played.tables:
        return TableOrder()
    meeting = played.tables[table]
    return TableOrder(
        setup_of(event, played, table),
        meeting.sheet,
        meeting.closed or event.ended,
        meeting.levels_set,
        meeting.fouls,
        played.seconds_gone(now),
        running=played.running_since is not None and not event.ended,
    )


def match_of(
    event: Event, played: Round, table: int, deals: tuple[PlayedDeal, ...] | None = None
) -> Match:
    """Rebuild a table's match from its rulings and its deals, and begin the next deal.

    `deals` are used in place of the sheet's own, if they are given.
    """
    meeting, match = played.tables[table], Match.new(setup_of(event, played, table))
    deals = meeting.sheet.deals if deals is None else deals
    for number in range(len(deals) + 1):
        for ruling in rulings_before(meeting.levels_set, number, len(deals)):
            match = _applied(match, SetLevels(ruling.levels, ruling.seat))
        match = _applied(
            match, StartDeal(match.standing.terms(Seat.SOUTH), TrackingMode.SCORE_ONLY)
        )
        match = with_deal(match, deals[number]) if number < len(deals) else match
    return match


def with_deal(match: Match, deal: PlayedDeal) -> Match:
    """Return the match with its deal in play scored as `deal`."""
    return _applied(match, Step(EnterResult(deal.result)), Accept(deal.result, deal.time_up))


def _applied(match: Match, *changes: Change) -> Match:
    """Return the match after the changes, or unchanged if they are refused, as once it is over."""
    after = match.apply_all(changes)
    return after if isinstance(after, Match) else match
