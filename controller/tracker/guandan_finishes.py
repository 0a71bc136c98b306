"""Weighs the orders in which a Guandan deal's seats went out, when some cards went unseen."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, permutations, product
from math import inf, log, log2

from controller.rules.cards import Rank
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.guandan.readings import power
from controller.rules.moves import Pass, Play
from controller.rules.results import Finish
from controller.rules.seats import SEATS, Seat
from controller.tracker.costs import Costs, cost_of
from controller.tracker.evidence import LIKELY
from controller.tracker.tricks import CostedResult, Placement, TrickParser, is_flawless
from controller.tracker.unplayed import UnplayedSightings

# A card that is glimpsed within this many seconds of a play may lie under it.
GLIMPSED_WITHIN = 12.0
# Cards that come more than this many seconds after a seat's last play are no part of it.
SHOWN_AFTER = 4.0
# At least this share of last cards is held back, or cannot beat a single.
LAST_CARD_TOO_LOW = 0.06
# A seat with more cards than this on record is not taken to have gone out unseen.
MOST_UNSEEN = 16


def out_cost(parser: TrickParser, deal: GuandanDeal, short: int, gap: bool = False) -> float:
    """Return the cost that a seat is out, although `short` of its cards were never seen."""
    costs = parser.costs
    more = costs.more_out_unseen * log2(short) + costs.out_after_gap * gap
    return parser.unseen_cost(costs.out_unseen, deal) + more


def finishes(
    parser: TrickParser, deal: GuandanDeal, played: Sequence[Placement], unplayed: UnplayedSightings
) -> list[CostedResult]:
    """Return each finish that the deal may have had, with its cost.

    `played` is the placements of its plays, in order.
    """
    costs, plays = parser.costs, [action for action in deal.actions if isinstance(action, Play)]
    last_play = dict.fromkeys(SEATS, -1.0) | {play.seat: n for n, play in enumerate(plays)}
    holding = [seat for seat in SEATS if seat not in deal.out]
    laid_last = dict.fromkeys(SEATS, 0.0) | {each.seat: each.until for each in played}
    flawless = is_flawless(deal)

    @cache
    def if_out(seat: Seat, exit_time: float) -> float:
        later = (laid_last[other] for other in SEATS if last_play[other] > exit_time)
        cost = _if_out(parser, deal, seat, played, unplayed, min(later, default=inf))
        cost += costs.out_although_complete * (deal.result is not None)
        cost += costs.out_although_flawless * flawless
        return cost + costs.last_play_unseen * (exit_time > last_play[seat])

    # Silence is charged to seats that hold cards, or a hypothesis would gain by inventing passes.
    if_in = {
        seat: costs.in_yet_stopped_pressing * _stopped_pressing_cost(deal, seat)
        + costs.in_yet_let_singles_go * _let_singles_go(deal, seat, unplayed)
        for seat in holding
    }
    found = []
    for exit_times in _exit_times(
        [seat for seat in holding if deal.hands[seat].count <= MOST_UNSEEN], last_play
    ):
        when = {seat: last_play[seat] for seat in deal.out} | exit_times
        order = sorted(when, key=when.__getitem__)
        ends = (n for n, seat in enumerate(order, 1) if seat.partner in order[:n])
        if (places := next(ends, 0)) == 0 or not exit_times.keys() <= set(order[:places]):
            continue
        cost = sum(if_out(s, exit_times[s]) if s in exit_times else if_in[s] for s in holding)
        cost += costs.play_after_end * (len(plays) - 1 - int(when[order[places - 1]]))
        found.append(CostedResult(_with_losers(deal, order[:places]), cost))
    return found if deal.result else [*found, *_given_up(costs, deal, sum(if_in.values()))]


def _exit_times(seats: list[Seat], last_play: Mapping[Seat, float]) -> Iterator[dict[Seat, float]]:
    """Yield each choice of up to two seats that went out, with when each did.

    A time is the index of the seat's last play, or half a step after another seat's last play.
    """
    for size in range(3):
        for out in combinations(seats, size):
            choices = (
                [last_play[seat], *(at + 0.5 for at in last_play.values() if at > last_play[seat])]
                for seat in out
            )
            yield from (dict(zip(out, times, strict=True)) for times in product(*choices))


def _given_up(costs: Costs, deal: GuandanDeal, cost: float) -> Iterable[CostedResult]:
    """Return the finishes that the players may have agreed on without playing the deal out.

    They may stop at any time, and short hands tend to get the high places.
    """
    found: dict[object, CostedResult] = {}
    rest = sorted(set(SEATS) - set(deal.out), key=lambda seat: deal.hands[seat].count)
    for order in permutations(rest):
        finish = Finish((*deal.out, *order))
        conceded = finish.order[len(deal.out) : 2 if finish.double else 3]
        cards = sum(log2(1 + deal.hands[seat].count) for seat in conceded)
        unexpected = costs.given_up_to_other_seat * (order[0] is not _next_leader(deal))
        whole = cost + costs.given_up + costs.given_up_per_doubling * cards + unexpected
        found.setdefault(finish.gone_out, CostedResult(finish, whole))
    return found.values()


def _next_leader(deal: GuandanDeal) -> Seat:
    """Return the seat that leads next, if nobody plays to the open trick."""
    seat = deal.top.seat if deal.top else deal.turn
    return seat.partner if seat in deal.out else seat


def _with_losers(deal: GuandanDeal, out: list[Seat]) -> Finish:
    """Return the finish that begins with `out`, and ranks the other seats by fewest cards."""
    rest = (seat for seat in (deal.turn, *deal.turn.others) if seat not in out)
    return Finish((*out, *sorted(rest, key=lambda seat: deal.hands[seat].count)))


def _if_out(
    parser: TrickParser,
    deal: GuandanDeal,
    seat: Seat,
    played: Sequence[Placement],
    unplayed: UnplayedSightings,
    by: float,
) -> float:
    """Return the cost that a seat was out by the time `by`, although it has cards on record.

    Those cards may have been seen but taken for no play, spread as a claim, or never seen.
    """
    costs, short = parser.costs, deal.hands[seat].count
    own = [placement for placement in played if placement.seat is seat]
    set_aside = [each for each in unplayed.cards if each.seat is seat]
    chances = sorted(
        {each.card.id: each.played for each in set_aside if each.at < by}.values(), reverse=True
    )
    gap = unplayed.was_blind or any(trick.seat is seat for _, trick in deal.gaps)
    here = costs.out_in_noise * unplayed.noise
    alternatives = [out_cost(parser, deal, short, gap) + here]
    for count in range(1, min(short, len(chances)) + 1):
        chance = sum(chances[:count]) / count
        seen = costs.out_by_cards_seen * (cost_of(chance) + cost_of(chances[count - 1])) / 2
        rest = out_cost(parser, deal, short - count, gap) + here if count < short else None
        alternatives.append(seen + (costs.out_all_seen if rest is None else rest))
    later = (each for each in set_aside if own and each.at - own[-1].until > SHOWN_AFTER)
    shown = max((each.card.new * (1 - each.played * (each.at < by)) for each in later), default=0)
    cost = min(alternatives) + costs.out_yet_showed_cards * (shown if shown > LIKELY else 0)
    ended = played[-1].until if played else 0
    claims = (
        by == inf and seat is _next_leader(deal) and unplayed.shows_hand_first(seat, short, ended)
    )
    return (
        (min(cost, costs.out_by_claim) if claims else cost)
        + costs.out_by_card_glimpsed * _glimpsed_under(own, unplayed)
        + costs.out_yet_pressed_pass * min(sum(_pass_presses(deal, seat)[1]), 2)
    )


def _glimpsed_under(own: Sequence[Placement], unplayed: UnplayedSightings) -> bool:
    """Say whether a card of a play's rank was glimpsed while that play lay there."""
    return any(
        glimpse.seat is placement.seat
        and 0 <= glimpse.at - placement.at <= GLIMPSED_WITHIN
        and glimpse.card.faces[0].card.rank in (card.rank for card in placement.namings[0][0])
        for glimpse in unplayed.glimpses
        for placement in own
    )


def _let_singles_go(deal: GuandanDeal, seat: Seat, unplayed: UnplayedSightings) -> float:
    """Return what it costs that a seat with one card left passed on an opponent's single.

    A last card is played if it can be, so it must be as low as that single. That costs nothing
    if such a card has been seen before the seat.
    """
    lowest, top = inf, None
    for action in deal.actions if deal.hands[seat].count == 1 else ():
        if isinstance(action, Play):
            lowest, top = inf if action.seat is seat else lowest, action
        elif action.seat is seat and top and top.size == 1 and top.seat.team is not seat.team:
            lowest = min([lowest, *(power(card.rank, deal.level) for card in top.cards)])
    seen = (s.card for s in unplayed.cards if s.seat is seat and s.card.new > LIKELY)
    if any(power(g.card.rank, deal.level) <= lowest for card in seen for g in card.faces[:1]):
        return 0
    share = sum(power(rank, deal.level) <= lowest for rank in Rank) / len(Rank)
    return -log(max(share, LAST_CARD_TOO_LOW))


def _stopped_pressing_cost(deal: GuandanDeal, seat: Seat) -> float:
    """Return the cost that a seat still holds cards, although it has stopped pressing 不出.

    A player who usually presses to pass goes on doing so until out.
    """
    before, after = _pass_presses(deal, seat)
    habit = sum(before) / (len(before) + 2)
    return min(-after.count(False) * log(1 - habit), 5)


def _pass_presses(deal: GuandanDeal, seat: Seat) -> tuple[list[bool], list[bool]]:
    """Return whether each of a seat's passes was pressed: before its last play, and since."""
    own = [action for action in deal.actions if action.seat is seat]
    last = max((n for n, action in enumerate(own) if isinstance(action, Play)), default=0)
    before, after = (
        [not action.implied for action in part if isinstance(action, Pass)]
        for part in (own[:last], own[last:])
    )
    return before, after
