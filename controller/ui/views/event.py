"""An event in words and grids, for its pages, its workbook and the terminal alike."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from controller.rules.games import opening_standing
from controller.rules.seats import Team
from controller.tournament.event import Event
from controller.tournament.knockout import unqualified
from controller.tournament.progress import is_over, missing_results, planned_rounds
from controller.tournament.rounds import Meeting, Round
from controller.tournament.setup import Entrant, Format, RuleBook, TieBreak
from controller.tournament.standings import RankingRow, outcome
from controller.ui.forms import Grid
from controller.ui.views import outcomes
from controller.words.names import TEAMS
from controller.words.text import Joined, Text
from controller.words.translation import plain_number

FORMATS = {
    Format.SWISS: Text("Swiss"),
    Format.ROUND_ROBIN: Text("Round robin"),
    Format.KNOCKOUT: Text("Knockout"),
    Format.ROTATING: Text("Rotating partners"),
}
RULE_BOOKS = {
    RuleBook.NATIONAL: Text("National"),
    RuleBook.HUAIAN: Text("Huai'an"),
    RuleBook.JIANGSU: Text("Jiangsu"),
}
POINTS, LEVEL_POINTS, WINS = Text("Points"), Text("Level points"), Text("Wins")
TIES = {
    TieBreak.LEVEL_POINTS: LEVEL_POINTS,
    TieBreak.OWN_MATCH: Text("Their own match"),
    TieBreak.WINS: WINS,
    TieBreak.NET_LEVELS: Text("Net levels"),
    TieBreak.OPPONENTS_POINTS: Text("Opponents' points"),
    TieBreak.PREVIOUS_RANK: Text("Previous rank"),
    TieBreak.MUTUAL_LEVEL_POINTS: Text("Level points among them"),
    TieBreak.OPPONENTS_LEVEL_POINTS: Text("Opponents' level points"),
    TieBreak.PROGRESSIVE: Text("Progressive points"),
    TieBreak.PROGRESSIVE_AFTER_FIRST: Text("Progressive points after round 1"),
    TieBreak.LEVELS_GAINED: Text("Levels gained"),
    TieBreak.LOT: Text("Lot"),
}
TABLE, BYE, CLUB, NAME = Text("Table"), Text("Bye"), Text("Club"), Text("Name")
MEMBERS = Text("Members")
# A score is never broken over two lines.
_COLON = "\xa0:\xa0"


def level_name(event: Event, level: int) -> object:
    """Return a final level as a score sheet has it, such as K or "Passed A"."""
    return outcomes.level_name(opening_standing(event.setup.rules), level)


def level_choices(event: Event) -> dict[int, object]:
    """Return every level at which a side can end, with its label."""
    return {level: level_name(event, level) for level in range(2, event.passed + 1)}


def round_name(played: Round) -> Text:
    if not played.knockout:
        return Text("Round {number}", number=played.number)
    left = len(played.by_entrant)
    return Text("The final") if left == 2 else Text("The last {count}", count=left)


def progress(event: Event) -> object:
    """Return a line that says how far the event has come."""
    if is_over(event):
        return Text("The event is over")
    if not (played := event.round):
        return Text("Entered: {count}", count=len(event.entrants))
    name = round_name(played)
    if not played.knockout:
        name = Text(
            "Round {number} of {count}",
            number=played.number,
            count=max(planned_rounds(event), played.number),
        )
    playing = len(played.unfinished)
    return Joined((name, Text("Tables still playing: {count}", count=playing))) if playing else name


def warnings(event: Event) -> list[Text]:
    """Return what is amiss with the event's results: those missing, and wrong qualifiers."""
    found = [
        Text(
            "Round {number} has no result for these tables: {tables}",
            number=number,
            tables=tuple(place.table for place in places),
        )
        for number, places in groupby(missing_results(event), lambda place: place.round)
    ]
    return found + [
        Text(
            "{names} went on to round {number} without a win",
            names=event.names(sorted(wrong)),
            number=played.number,
        )
        for played in event.rounds
        if (wrong := unqualified(event, played.number))
    ]


def players_of(entrant: Entrant) -> str:
    """Return an entrant's players, or nothing if its name is already made of theirs."""
    between = " / " if " " in "".join(entrant.players) else " "
    return between.join(entrant.players) if entrant.own_name else ""


def levels_at(event: Event, meeting: Meeting) -> list[object]:
    """Return each side's level at a table, or which side was absent."""
    if meeting.absent:
        return [Text("Absent") if meeting.forfeits(team) else "✓" for team in Team]
    return [level_name(event, level) for level in meeting.sheet.levels]


def state_of(event: Event, meeting: Meeting) -> object:
    """Return a finished table's match points (场分), or the number of its deal in play."""
    if not meeting.done:
        deals = len(meeting.sheet.deals)
        return Text("Deal {number}", number=deals + 1) if deals else ""
    scoring = event.setup.scoring
    points = (min(outcome(meeting, n, scoring).points for n in side) for side in meeting.sides)
    return Joined(tuple(points), _COLON)


def with_players(event: Event, side: tuple[int, ...]) -> str:
    """Return a side's name, with its players on a second line."""
    below = (players_of(event.entrants[number]) for number in side)
    return "\n".join(filter(None, (event.names(side), *below)))


def tables_grid(event: Event, played: Round, players: bool = False) -> Grid:
    """Return the tables in order, and then the byes, with or without the players' names."""
    named = partial(with_players, event) if players else event.names
    rows = [
        (
            table,
            named(each.sides[0]),
            Joined(tuple(levels_at(event, each)), _COLON),
            named(each.sides[1]),
            state_of(event, each),
        )
        for table, each in played.tables.items()
    ]
    byes = [(BYE, named(each.entrants), "", "", "") for each in played.meetings if not each.table]
    return ((TABLE, TEAMS[0], Text("Levels"), TEAMS[1], POINTS), *rows, *byes)


def _fines(event: Event) -> dict[int, Joined]:
    """Return what has been taken off each entrant's 场分 and 级差分."""
    totals: dict[int, tuple[float, int]] = {}
    for each in event.fines:
        points, level_points = totals.get(each.entrant, (0, 0))
        totals[each.entrant] = points - each.points, level_points - each.level_points
    return {number: Joined(both, "\xa0/\xa0") for number, both in totals.items()}


def status_of(event: Event, entrant: int) -> object:
    """Return "Disqualified", "Withdrawn" or nothing."""
    if entrant in event.disqualified:
        return Text("Disqualified")
    return Text("Withdrawn") if entrant in event.withdrawn else ""


def ranking_grid(event: Event, rows: Sequence[RankingRow], narrow: bool = False) -> Grid:
    """Return the ranking under a heading. A `narrow` grid has only the first four columns."""
    heading = (Text("Rank"), NAME, POINTS, LEVEL_POINTS, WINS, Text("Fine"), MEMBERS, CLUB, "")
    fines = _fines(event)
    body = (
        (
            row.rank,
            who.name,
            plain_number(row.points),
            row.level_points,
            row.wins,
            fines.get(row.entrant, ""),
            players_of(who),
            who.club,
            status_of(event, row.entrant),
        )
        for row in rows
        for who in (event.entrants[row.entrant],)
    )
    return (
        tuple(row[:4] for row in (heading, *body)) if narrow else _without_blanks((heading, *body))
    )


def entrants_grid(entrants: Sequence[tuple[int, Entrant]]) -> Grid:
    """Return numbered entrants under a heading."""
    body = ((number, each.name, players_of(each), each.club) for number, each in entrants)
    return _without_blanks((("#", NAME, MEMBERS, CLUB), *body))


def _without_blanks(grid: Grid) -> Grid:
    """Return the grid without the columns that are empty, except the first two."""
    kept = [n for n in range(len(grid[0])) if n < 2 or any(row[n] != "" for row in grid[1:])]
    return tuple(tuple(row[n] for n in kept) for row in grid)
