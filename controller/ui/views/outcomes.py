"""A deal's result in words, with what it does to the levels and the next deal."""

from dataclasses import dataclass
from itertools import pairwise

from controller.rules.cards import Rank
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.guandan.standing import GuandanStanding, levels_won
from controller.rules.guandan.tribute import Payment
from controller.rules.results import Finish, Points
from controller.rules.seats import Seat, Team
from controller.rules.shengji.options import TAKEOVER, ShengjiRules
from controller.rules.shengji.standing import ShengjiStanding
from controller.rules.standing import BaseStanding
from controller.table.match import Match, ScoredDeal
from controller.ui.forms import Tile
from controller.words.names import PLACES
from controller.words.text import Joined, Text

ATTACKERS_POINTS = Text("Attackers' points")


@dataclass(frozen=True, slots=True)
class ResultSummary:
    """A deal's result in words: a headline, a short form for lists, and tiles for the screen."""

    title: Text
    brief: object
    tiles: tuple[Tile, ...]
    lines: tuple[object, ...] = ()
    """What the title does not tell, such as a failure at A."""


def outcome(scored: ScoredDeal) -> ResultSummary:
    """Return the summary of a finished deal."""
    return _of_guandan(scored) if isinstance(scored.result, Finish) else _of_shengji(scored)


def who_draws(match: Match) -> tuple[Text, ...]:
    """Return the line that says who draws first after the last deal, if another follows."""
    first = match.standing.terms(Seat.SOUTH).first_draw
    return () if match.over else (Text("{seat} draws first", seat=first),)


def last_deal(match: Match) -> tuple[object, ...]:
    """Return lines that recall the last deal's result, unless the levels have been set since."""
    if not match.scored or match.scored[-1].deal_log is not match.finished[-1]:
        return ()
    last = outcome(match.scored[-1])
    return Text("Last deal: {result}", result=last.title), *last.lines, *who_draws(match)


def victory(team: object) -> Text:
    return Text("{team} win the match!", team=team)


def ending(match: Match) -> Text:
    """Return how a match that is over came out."""
    if match.abandoned:
        return Text("Match abandoned")
    return verdict(match.winner)


def verdict(winner: Team | None) -> Text:
    """Return who wins the match, or that it is drawn."""
    return Text("The match is drawn") if winner is None else victory(winner)


def level_tiles(match: Match) -> tuple[Tile, ...]:
    """Return a tile with each team's level."""
    return tuple(Tile(team, match.standing.levels[team], team) for team in Team)


def level_name(standing: BaseStanding, level: int) -> object:
    """Return a level as a score sheet has it. One more than the last level means "Passed A"."""
    is_past = level == standing.passed
    return Text("Passed {level}", level=standing.last_level) if is_past else Rank(level)


def place_tiles(order: tuple[Seat, ...]) -> tuple[Tile, ...]:
    """Return a tile for each seat in `order`, labelled 头游, 二游 and so on."""
    return tuple(Tile(place, seat, seat.team) for place, seat in zip(PLACES, order, strict=False))


def receiver_of(deal: GuandanDeal, payment: Payment) -> object:
    """Return who receives a tribute, or "the winners" if that depends on which card is higher."""
    by_card = deal.terms.rules.double_tribute == "by_card" and len(deal.payments) > 1
    return Text("the winners") if by_card else payment.receiver


def tribute_owed(deal: GuandanDeal) -> Joined:
    """Return who pays tribute (进贡) to whom."""
    owed = (
        Text("{payer} pays {receiver}", payer=each.payer, receiver=receiver_of(deal, each))
        for each in deal.payments
    )
    return Joined(tuple(owed))


def band_names(rules: ShengjiRules) -> dict[int, str]:
    """Return the name of each band of points, by the lowest total in it."""
    between = {low: f"{low}–{above - 5}" for low, above in pairwise(rules.bands)}
    return between | {0: "0", rules.bands[-1]: f"{rules.bands[-1]}+"}


def band_name(points: Points, rules: ShengjiRules) -> str:
    return band_names(rules)[rules.band_of(points.total)]


def _of_guandan(scored: ScoredDeal) -> ResultSummary:
    finish, before, after = scored.result, scored.before, scored.after
    assert isinstance(finish, Finish)
    assert isinstance(before, GuandanStanding)
    assert isinstance(after, GuandanStanding)
    team, last = finish.order[0].team, before.last_level
    gain = min(levels_won(finish, before.rules), last - before.levels[team])
    if after.winner is not None:
        title = Text("{team} pass {level}!", team=after.winner, level=last)
    elif not gain:
        title = Text("{team} go out first", team=team)
    elif finish.double:
        title = Text("Double win: {team} go up {gain}", team=team, gain=gain)
    else:
        title = Text("{team} go up {gain}", team=team, gain=gain)
    lines = tuple(
        Text(
            "{team} fail at {level}, attempt {count}",
            team=each,
            level=last,
            count=after.failures[each],
        )
        if after.failures[each]
        else Text("{team} fail at {level} once too often and return to 2", team=each, level=last)
        for each in Team
        if after.failures[each] != before.failures[each] or after.levels[each] < before.levels[each]
    )
    placed = finish.order if before.rules.ranks_the_losers else finish.gone_out
    return ResultSummary(title, Joined(finish.gone_out, " > "), place_tiles(placed), lines)


def _of_shengji(scored: ScoredDeal) -> ResultSummary:
    points, before, after = scored.result, scored.before, scored.after
    assert isinstance(points, Points)
    assert isinstance(before, ShengjiStanding)
    shown = band_name(points, before.rules) if points.banded else points.total
    held = points.total < TAKEOVER
    team = points.banker.team if held else points.banker.team.other
    gain = after.levels[team] - before.levels[team]
    if after.winner is not None:
        title = victory(after.winner)
    elif held:
        title = Text("{team} hold the bank and go up {gain}", team=team, gain=gain)
    elif gain > 0:
        title = Text("{team} take the bank and go up {gain}", team=team, gain=gain)
    else:
        title = Text("{team} take the bank", team=team)
    banker = Tile(Text("Banker"), points.banker, points.banker.team)
    tiles = (banker, Tile(ATTACKERS_POINTS, shown, points.banker.team.other))
    brief = Joined((Text("{seat} banks", seat=points.banker), shown))
    hook = Text("Hooked by a jack: {team} return to 2", team=points.banker.team)
    return ResultSummary(
        title, brief, tiles, (hook,) * (points.hooked and before.can_be_hooked(points))
    )
