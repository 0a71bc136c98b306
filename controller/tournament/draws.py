"""Draws the next round of an event, in each format."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, product

from controller.tournament import knockout, pairing
from controller.tournament.changes import RoundDraw, Sides, sides_of
from controller.tournament.event import Event
from controller.tournament.lookahead import PairingOptions, Pairs, PastPairs, is_always_pairable
from controller.tournament.progress import is_over, missing_results, planned_rounds
from controller.tournament.setup import Format
from controller.tournament.standings import RankingRow, contenders
from controller.words.text import Text

# What a pairing costs: for a gap of half a match point, for two entrants of one club, and for
# rotating players who have been opponents before. Each place apart in the ranking costs 1.
_HALF_POINT, _SAME_CLUB, _OLD_OPPONENT = 10_000, 10**9, 200_000
# When the best pairs would block a later round, this many of the next best are tried.
_OTHERS_TRIED = 3
_NO_DRAW = Text("Every draw would repeat a meeting. End the event here")

PairingMethod = Callable[[Event, Sequence[RankingRow], PastPairs], Pairs]
"""Pairs the given entrants, repeating no past pair. It returns no pairs if that is impossible."""


def next_draw(event: Event) -> RoundDraw | Text:
    """Draw the next round, or say why it cannot be drawn."""
    last, number = event.round, len(event.rounds) + 1
    if is_over(event):
        return Text("The event is over")
    if missing := missing_results(event):
        return Text(
            "Round {number}, table {table} has no result",
            number=missing[0].round,
            table=missing[0].table,
        )
    if last and (table := min(last.unfinished, default=None)):
        return Text("Table {table} has no result yet", table=table)
    if len(event.playing) < event.setup.entrants_per_table:
        return Text("Too few are here to fill a table")
    if (last and last.knockout) or number > planned_rounds(event):
        return RoundDraw(number, knockout.draw(event), knockout=True)
    drawers = {Format.SWISS: _swiss, Format.ROUND_ROBIN: _round_robin, Format.ROTATING: _rotating}
    meetings = drawers[event.setup.format](event)
    return RoundDraw(number, tuple(meetings)) if meetings else _NO_DRAW


def rounds_possible(event: Event) -> int:
    """Return how many of the Swiss or rotating rounds that are planned can still be drawn."""
    wanted, byes_per_round = (
        max(planned_rounds(event) - len(event.rounds), 0),
        _byes_per_round(event),
    )
    if len(event.playing) <= byes_per_round or is_always_pairable(
        event.playing, event.met(), byes_per_round, wanted
    ):
        return wanted
    return len(_fair_options(event, wanted).with_any_byes(wanted).schedule(wanted))


def too_late_for_round_robin(event: Event) -> set[int]:
    """Return the entrants who came after a round robin began, and for whom it has no place."""
    if event.setup.format is not Format.ROUND_ROBIN or len(event.rounds) >= planned_rounds(event):
        return set()
    return {*event.playing}.difference(_round_robin_places(event))


def _byes_per_round(event: Event) -> int:
    return len(event.playing) % event.setup.entrants_per_table


def _byes_had(event: Event) -> dict[int, int]:
    """Return how many byes each entrant who plays on has had."""
    had = Counter(n for r in event.rounds for m in r.meetings if not m.table for n in m.entrants)
    return {number: had[number] for number in event.playing}


def _fair_options(event: Event, rounds: int) -> PairingOptions:
    """Return the pairings that are left for so many rounds, if byes are shared evenly."""
    return PairingOptions.sharing_byes(
        _byes_had(event), event.met(), _byes_per_round(event), rounds
    )


def _pair_with_lookahead(event: Event, ranked: list[RankingRow], pair_off: PairingMethod) -> Pairs:
    """Return the best pairs that still let as many of the planned rounds as possible be drawn.

    Where possible, the byes go to the lowest ranked of the entrants who have had the fewest byes.
    """
    met, byes, byes_per_round = event.met(), _byes_had(event), _byes_per_round(event)
    next_to_rest = sorted((row.entrant for row in reversed(ranked)), key=byes.__getitem__)
    field = [row for row in ranked if row.entrant not in next_to_rest[:byes_per_round]]
    best, wanted = pair_off(event, field, met), planned_rounds(event) - len(event.rounds)
    if is_always_pairable(event.playing, met, byes_per_round, wanted):
        return best
    # The field is small for the rounds that are left, so a greedy draw could block a later one.
    fair = _fair_options(event, wanted)
    if best and fair.after(best).allows(wanted - 1):
        return best
    # Plan all the rounds, with uneven byes only if that gives more, and try near misses first.
    plans = ((each, each.schedule(wanted)) for each in (fair, fair.with_any_byes(wanted)))
    options, plan = max(plans, key=lambda found: len(found[1]))
    points = {row.entrant: row.points for row in ranked}

    def badness(pairs: Pairs) -> tuple[list[bool], int]:
        """Order draws by whether the right entrants have the byes, and then by score gaps."""
        seated = set(chain.from_iterable(pairs))
        return [n in seated for n in next_to_rest], sum(
            _score_gap_cost(*map(points.__getitem__, two)) for two in pairs
        )

    def choices() -> Iterator[Pairs]:
        yield best
        others = (pair_off(event, field, {*met, frozenset(two)}) for two in best)
        nearest = sorted(filter(None, others), key=badness)[:_OTHERS_TRIED]
        yield from sorted((*nearest, *plan), key=badness)

    for pairs in filter(None, choices()):
        if pairs in plan or options.after(pairs).allows(len(plan) - 1):
            return pairs
    return []


def _byes_of_unpaired(ranked: list[RankingRow], pairs: Pairs) -> list[Sides]:
    """Return a bye for each entrant who is in no pair, or nothing if there are no pairs at all."""
    seated = set(chain.from_iterable(pairs))
    return [
        sides_of(row.entrant) for row in reversed(ranked) if pairs and row.entrant not in seated
    ]


def _score_gap_cost(one: float, other: float) -> int:
    """Return the cost of pairing two scores, which grows with the square of their gap."""
    return _HALF_POINT * round(2 * (one - other)) ** 2


def _swiss(event: Event) -> list[Sides]:
    """Draw a Swiss round (积分编排), with the leaders at the first tables and any bye last."""
    ranked = contenders(event)
    places = {row.entrant: place for place, row in enumerate(ranked)}
    pairs = _pair_with_lookahead(event, ranked, _by_near_scores)
    tables = sorted(sorted(map(places.__getitem__, two)) for two in pairs)
    meetings = [sides_of(*(ranked[place].entrant for place in table)) for table in tables]
    return meetings + _byes_of_unpaired(ranked, pairs)


def _by_near_scores(event: Event, field: Sequence[RankingRow], met: PastPairs) -> Pairs:
    """Pair entrants with near scores. In a seeded round 1, the top half meets the bottom half."""
    setup = event.setup
    apart = len(field) // 2 if setup.seeded and not event.rounds else 1
    clubs = [event.entrants[row.entrant].club_key if setup.clubs_apart else "" for row in field]

    def cost(one: int, other: int) -> int | None:
        if frozenset((field[one].entrant, field[other].entrant)) in met:
            return None
        same_club = bool(clubs[one]) and clubs[one] == clubs[other]
        return (
            _score_gap_cost(field[one].points, field[other].points)
            + _SAME_CLUB * same_club
            + abs(other - one - apart)
        )

    found = pairing.cheapest_pairs(len(field), cost, apart) or []
    return [(field[one].entrant, field[other].entrant) for one, other in found]


def _round_robin_places(event: Event) -> list[int | None]:
    """Return the field in the order of the Berger tables, with None for the bye's place.

    One entrant who comes late can take the bye's place.
    """
    field: list[int | None] = [
        *event.in_seeding(event.rounds[0].by_entrant if event.rounds else event.playing)
    ]
    since = {number for played in event.rounds for number in played.by_entrant}
    late = (since | event.playing).difference(field)
    return field + [min(late, key=lambda n: (n not in since, n), default=None)] * (len(field) % 2)


def _round_robin(event: Event) -> list[Sides]:
    """Draw a round of a round robin (循环赛). An entrant whose opponent has left has a bye."""
    tables = pairing.berger_round(_round_robin_places(event), len(event.rounds) + 1)
    meetings = (sides_of(*(n for n in table if n in event.playing)) for table in tables)
    return sorted(filter(None, meetings), key=len, reverse=True)


def _rotating(event: Event) -> list[Sides]:
    """Draw a round with rotating partners: choose new partners, and then their opponents."""
    ranked = contenders(event)
    pairs = _pair_with_lookahead(event, ranked, _new_partners)
    points = {row.entrant: row.points for row in ranked}
    pairs.sort(key=lambda pair: -sum(map(points.__getitem__, pair)))
    tables = (each for played in event.rounds for each in played.tables.values())
    opposed = Counter(frozenset(two) for each in tables for two in product(*each.sides))

    def cost(one: int, other: int) -> int:
        totals = (sum(map(points.__getitem__, pairs[each])) / 2 for each in (one, other))
        again = sum(opposed[frozenset(two)] for two in product(pairs[one], pairs[other]))
        return _score_gap_cost(*totals) + _OLD_OPPONENT * again + other - one

    found = pairing.cheapest_pairs(len(pairs), cost) or []
    return [
        *((pairs[one], pairs[other]) for one, other in found),
        *_byes_of_unpaired(ranked, pairs),
    ]


def _new_partners(event: Event, seated: Sequence[RankingRow], met: PastPairs) -> Pairs:
    """Give each player a new partner, following the Berger tables where that repeats no pair."""
    players = event.in_seeding(row.entrant for row in seated)
    tables = pairing.berger_round(players, len(event.rounds) + 1)
    field = [number for table in tables for number in table]

    def cost(one: int, other: int) -> int | None:
        return None if frozenset((field[one], field[other])) in met else int(one // 2 != other // 2)

    return [
        (field[one], field[other]) for one, other in pairing.cheapest_pairs(len(field), cost) or []
    ]
