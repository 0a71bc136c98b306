"""A table's match in an event, by the same rules and scoring as at a table on its own."""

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
    """A table's whole sheet, so that one which is sent twice counts once."""

    fixture: Fixture
    sheet: Sheet


@dataclass(frozen=True, slots=True)
class TableOrder:
    """All that the hall wants of a table that keeps its own score."""

    # None while it has no match to play.
    setup: NewMatch | None = None
    # What the hall has of that match, for a table that comes to it in the middle.
    sheet: Sheet = field(default_factory=Sheet)
    # The result has been given in another way.
    closed: bool = False
    levels_set: tuple[LevelsRuling, ...] = ()
    fouls: tuple[Team, ...] = ()
    elapsed: float = 0
    running: bool = False
    # The report that this answers. The hall has stored it, or has no more use for it.
    acknowledged: TableReport | None = None


def place_of(fixture: Fixture) -> TableInRound:
    return TableInRound(fixture.round, fixture.table, fixture.sides)


def setup_of(event: Event, played: Round, table: int) -> NewMatch:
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
        running=played.running_since is not None,
    )


def match_of(
    event: Event, played: Round, table: int, deals: tuple[PlayedDeal, ...] | None = None
) -> Match:
    """From the rulings and the sheet's deals, or these `deals`; with the next deal begun."""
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
    return _applied(match, Step(EnterResult(deal.result)), Accept(deal.result, deal.time_up))


def _applied(match: Match, *changes: Change) -> Match:
    after = match.apply_all(changes)
    return after if isinstance(after, Match) else match
