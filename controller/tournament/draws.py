"""Draws the next round, in each format."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product, zip_longest
from math import ceil, log2

from controller.tournament import pairing
from controller.tournament.changes import Draw, Sides
from controller.tournament.event import Event
from controller.tournament.setup import Format
from controller.tournament.standings import Row, standings
from controller.words.text import Text

# Costs, against 1 for each place between two in the ranking.
_HALF_POINT, _SAME_CLUB, _OLD_OPPONENT = 10_000, 10**9, 200_000
_NO_DRAW = Text("Every draw would repeat a meeting. End the event here")


def planned_rounds(event: Event) -> int:
    """Before any knockout."""
    setup = event.setup
    size = max(len(event.rounds[0].by_entrant if event.rounds else event.playing), 2)
    everybody = size - 1 + size % 2
    if setup.format is Format.KNOCKOUT:
        return 0
    if setup.format is Format.ROUND_ROBIN:
        return min(setup.rounds or everybody, everybody)
    return setup.rounds or min(ceil(log2(size)) + 1, everybody, size // 2 + 1)


def is_over(event: Event) -> bool:
    last = event.round
    if event.ended or last is None or not last.done:
        return event.ended
    if last.knockout:
        return sum(n in event.playing for each in last.meetings for n in each.winners) < 2
    return last.number >= planned_rounds(event) and not event.setup.finalists


def next_draw(event: Event) -> Draw | Text:
    last, number = event.round, len(event.rounds) + 1
    if is_over(event):
        return Text("The event is over")
    if last and (table := next(last.unfinished(), None)):
        return Text("Table {table} has no result yet", table=table)
    if len(event.playing) < 2 * (1 + event.setup.is_for_singles):
        return Text("Too few are here to fill a table")
    ranked = _ranked(event)
    if (last and last.knockout) or number > planned_rounds(event):
        return Draw(number, _knockout(event, ranked), knockout=True)
    drawers = {Format.SWISS: _swiss, Format.ROUND_ROBIN: _round_robin, Format.ROTATING: _rotating}
    meetings = drawers[event.setup.format](event, ranked)
    return meetings if isinstance(meetings, Text) else Draw(number, tuple(meetings))


def _ranked(event: Event) -> list[Row]:
    """Those who play, with equal ranks in the order of the seeding."""
    rows = {row.entrant: row for row in standings(event)}
    seeded = [rows[number] for number in event.in_seeding(event.playing)]
    return sorted(seeded, key=lambda row: row.rank) if event.rounds else seeded


def _sides(*entrants: int | None) -> Sides:
    return tuple((each,) for each in entrants if each is not None)


def _next_to_rest(event: Event, ranked: Sequence[Row]) -> list[Row]:
    """The lowest first, among those with the fewest byes."""
    byes = Counter(
        n for r in event.rounds for m in r.meetings if m.table is None for n in m.entrants
    )
    return sorted(ranked, key=lambda row: -byes[row.entrant])[::-1]


def _gap(one: float, other: float) -> int:
    return _HALF_POINT * round(2 * (one - other)) ** 2


def _swiss(event: Event, ranked: list[Row]) -> list[Sides] | Text:
    for resting in _next_to_rest(event, ranked) if len(ranked) % 2 else [None]:
        if tables := _by_near_scores(event, [row for row in ranked if row is not resting]):
            return tables + ([_sides(resting.entrant)] if resting else [])
    return _NO_DRAW


def _by_near_scores(event: Event, field: list[Row]) -> list[Sides]:
    """In a seeded first round, the top half meets the bottom half."""
    met, setup = event.met(), event.setup
    apart = len(field) // 2 if setup.seeded and not event.rounds else 1
    clubs = [event.entrants[row.entrant].plain_club if setup.clubs_apart else "" for row in field]

    def cost(one: int, other: int) -> int | None:
        if frozenset((field[one].entrant, field[other].entrant)) in met:
            return None
        same_club = bool(clubs[one]) and clubs[one] == clubs[other]
        return (
            _gap(field[one].points, field[other].points)
            + _SAME_CLUB * same_club
            + abs(other - one - apart)
        )

    found = pairing.cheapest(len(field), cost, apart) or []
    return [_sides(field[one].entrant, field[other].entrant) for one, other in found]


def _round_robin(event: Event, ranked: list[Row]) -> list[Sides] | Text:
    """Those of the first round keep their places. One who comes late can take that of the bye."""
    field: list[int | None] = [
        *event.in_seeding(event.rounds[0].by_entrant if event.rounds else event.playing)
    ]
    since = {number for played in event.rounds for number in played.by_entrant}
    late = sorted((since | event.playing).difference(field), key=lambda n: (n not in since, n))
    if len(field) % 2:
        field.append(late.pop(0) if late else None)
    if late:
        return Text(
            "A round robin that has begun has no room for {name}", name=event.names(late[:1])
        )
    tables = pairing.berger(field, len(event.rounds) + 1)
    meetings = (_sides(*(n for n in table if n in event.playing)) for table in tables)
    return sorted(filter(None, meetings), key=len, reverse=True)


def _knockout(event: Event, ranked: list[Row]) -> tuple[Sides, ...]:
    last = event.round
    if last and last.knockout:
        places = [next((n for n in m.winners if n in event.playing), None) for m in last.meetings]
    else:
        places = pairing.bracket([row.entrant for row in ranked[: event.setup.finalists]])
    meetings = tuple(filter(None, (_sides(*two) for two in zip_longest(places[::2], places[1::2]))))
    # Withdrawals can leave nothing but byes.
    return meetings if any(len(each) > 1 for each in meetings) else _in_twos(meetings)


def _in_twos(byes: Sequence[Sides]) -> tuple[Sides, ...]:
    return tuple(one + other for one, other in zip_longest(byes[::2], byes[1::2], fillvalue=()))


def _rotating(event: Event, ranked: list[Row]) -> list[Sides] | Text:
    resting = [row.entrant for row in _next_to_rest(event, ranked)[: len(ranked) % 4]]
    if not (pairs := _new_partners(event, event.playing.difference(resting))):
        return _NO_DRAW
    points = {row.entrant: row.points for row in ranked}
    pairs.sort(key=lambda pair: -sum(map(points.__getitem__, pair)))
    tables = (each for played in event.rounds for each in played.tables.values())
    opposed = Counter(frozenset(two) for each in tables for two in product(*each.sides))

    def cost(one: int, other: int) -> int:
        totals = (sum(map(points.__getitem__, pairs[each])) / 2 for each in (one, other))
        again = sum(opposed[frozenset(two)] for two in product(pairs[one], pairs[other]))
        return _gap(*totals) + _OLD_OPPONENT * again + other - one

    found = pairing.cheapest(len(pairs), cost) or []
    return [*((pairs[one], pairs[other]) for one, other in found), *map(_sides, resting)]


def _new_partners(event: Event, players: Iterable[int]) -> list[tuple[int, ...]]:
    """By the Berger tables where they allow, since those never lead to a dead end."""
    met, tables = event.met(), pairing.berger(event.in_seeding(players), len(event.rounds) + 1)
    field = [number for table in tables for number in table]

    def cost(one: int, other: int) -> int | None:
        return None if frozenset((field[one], field[other])) in met else int(one // 2 != other // 2)

    return [(field[one], field[other]) for one, other in pairing.cheapest(len(field), cost) or []]
