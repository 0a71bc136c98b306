"""Weighs the attackers' possible totals in a Shengji deal of which some cards went unseen."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log, log2, sqrt
from typing import NamedTuple

from controller.rules.cards import PACK, Card, Cards, minus
from controller.rules.moves import Play
from controller.rules.results import Points
from controller.rules.seats import Seat
from controller.rules.shengji.deal import KITTY_SIZE, ShengjiDeal
from controller.rules.shengji.order import points_in
from controller.tracker.costs import Costs, cost_of, either
from controller.tracker.tricks import CostedResult, Placement
from controller.tracker.unplayed import UnplayedCard, UnplayedSightings

# The kitty counts this many times when the attackers take the rest without playing it.
MULTIPLIER_OF_CLAIM = 2
# How readily a banker buries a scoring card, compared with another card.
SCORING_BURIED = 0.4
# The most unseen cards that are guessed at, and the most guesses that are kept.
MOST_NAMED, MOST_NAMINGS = 8, 12


class _MissingCard(NamedTuple):
    """A card that nobody was seen to play, with the last that the sensors saw of it."""

    card: Card
    points: int
    last_seen: UnplayedCard | None
    glimpsed_at: Sequence[Seat]


def totals(
    costs: Costs, deal: ShengjiDeal, played: Sequence[Placement], unplayed: UnplayedSightings
) -> list[CostedResult]:
    """Return each total that the attackers may have, with its cost.

    Each missing card was played unseen, is still in a hand, or is in the kitty.
    """
    assert deal.banker is not None
    missing, alternatives = _missing(deal, unplayed), defaultdict[int, list[float]](list)
    rest = list(_early_endings(costs, deal, missing, played, unplayed))
    for (won, named), cost in _unseen_points(costs, deal, missing, unplayed).items():
        left = max(sum(each.points for each in missing) - named, 0)
        if not rest:
            alternatives[deal.points + won + left * deal.kitty_multiplier].append(cost)
        for kitty, share, multiplier, more in rest:
            in_hands = 5 * round(share * max(left - kitty, 0) / 5)
            alternatives[deal.points + won + in_hands + min(kitty, left) * multiplier].append(
                cost + more
            )
    return [
        CostedResult(Points(deal.banker, total, deal.winners, hooked=deal.hooked), either(each))
        for total, each in alternatives.items()
    ]


def _missing(deal: ShengjiDeal, unplayed: UnplayedSightings) -> list[_MissingCard]:
    """Return the cards of the pack that are in no recorded play."""
    cards: Cards = deal.unplayed(PACK)
    # A third copy of a card was another card of its rank, with the suit misread.
    for extra in minus(deal.played, PACK):
        cards = minus(cards, [card for card in cards if card.rank is extra.rank][:1])
    seen = defaultdict[Card, list[UnplayedCard]](list)
    for last_seen in {each.card.id: each for each in unplayed.cards}.values():
        if last_seen.card.faces:
            seen[last_seen.card.faces[0].card].append(last_seen)
    for sightings in seen.values():
        sightings.sort(key=lambda each: each.card.new + each.played + each.in_kitty)
    glimpsed = defaultdict[Card, list[Seat]](list)
    for glimpse in unplayed.glimpses:
        glimpsed[glimpse.card.faces[0].card].append(glimpse.seat)
    return [
        _MissingCard(
            card, points_in((card,)), seen[card].pop() if seen[card] else None, glimpsed[card]
        )
        for card in cards
    ]


def _unseen_points(
    costs: Costs, deal: ShengjiDeal, missing: list[_MissingCard], unplayed: UnplayedSightings
) -> dict[tuple[int, int], float]:
    """Return the cost of each guess at the cards that were played unseen.

    A guess is the points that those cards won the attackers, and the points that they hold in all.
    """
    plays = [action for action in deal.actions if isinstance(action, Play)]
    blanks = [n for n, play in enumerate(plays) for _ in range(play.unseen)][:MOST_NAMED]
    available = Counter(each.points for each in missing)
    # The cost so far, by the points won and by the point values of the cards that have been named.
    states: dict[tuple[int, tuple[int, ...]], float] = {(0, ()): 0}
    for index in blanks[: len(missing)]:
        lead, attackers_won = plays[index - index % 4], deal.attacks(deal.winners[index // 4])
        fits = [
            (each, _naming_cost(costs, deal, each, plays[index], lead, unplayed))
            for each in missing
        ]
        by_value = {w: either(c for each, c in fits if each.points == w) for w in available}
        alternatives = defaultdict[tuple[int, tuple[int, ...]], list[float]](list)
        for (won, taken), cost in states.items():
            for value in (value for value in available if taken.count(value) < available[value]):
                fewer = cost_of(1 - taken.count(value) / available[value])
                state = won + value * attackers_won, tuple(sorted((*taken, value)))
                alternatives[state].append(cost + by_value[value] + fewer)
        ranked = sorted(
            ((either(each), state) for state, each in alternatives.items()), key=lambda e: e[0]
        )
        states = {state: cost for cost, state in ranked[:MOST_NAMINGS]}
    whole, merged = either(states.values()), defaultdict[tuple[int, int], list[float]](list)
    for (won, taken), cost in states.items():
        merged[won, sum(taken)].append(cost - whole)
    return {amounts: either(each) for amounts, each in merged.items()}


def _naming_cost(
    costs: Costs,
    deal: ShengjiDeal,
    missing: _MissingCard,
    play: Play,
    lead: Play,
    unplayed: UnplayedSightings,
) -> float:
    """Return what it costs that a missing card is the one that went unseen in a play."""
    card, suit, last_seen = missing.card, deal.order.suit, missing.last_seen
    off_suit = bool(lead.cards) and suit[card] is not suit[lead.cards[0]]
    cost = costs.named_off_suit * (off_suit * (1 + (play is lead)))
    cost += costs.named_glimpsed * (play.seat in missing.glimpsed_at)
    if last_seen:
        return cost + costs.named_read * (cost_of(last_seen.played) - cost_of(1 - last_seen.played))
    weak = costs.named_weak_tag * sqrt(min(unplayed.silence.get(card, 0), 1))
    return cost + costs.named_never_read + costs.named_scoring * bool(missing.points) + weak


def _early_endings(
    costs: Costs,
    deal: ShengjiDeal,
    missing: list[_MissingCard],
    played: Sequence[Placement],
    unplayed: UnplayedSightings,
) -> Iterator[tuple[int, float, int, float]]:
    """Yield each way to settle a deal that stopped early, or nothing if it was played out.

    A way is the kitty's points, the attackers' share of the points in the hands, the kitty's
    multiplier, and the cost.
    """
    leader = deal.turn
    if not (left := deal.hands[leader].count):
        return
    ended = played[-1].until if played else 0
    claimed = unplayed.shows_hand_first(leader, left, ended)
    stopping = costs.stopped_early + costs.stopped_per_doubling * log2(left)
    stopping += costs.stopped_by_claim * claimed
    stopping += costs.stopped_with_no_points * (not any(each.points for each in missing))
    divided = costs.rest_divided_after_claim if claimed else costs.rest_divided
    attacks = deal.attacks(leader)
    # The longer the hands, the less likely that one side takes all.
    alternatives = [(float(attacks), MULTIPLIER_OF_CLAIM * attacks, log2(1 + left / KITTY_SIZE))]
    for share in (0, 0.25, 0.5, 0.75, 1):
        alternatives += [(share, times, divided + log(10)) for times in (0, MULTIPLIER_OF_CLAIM)]
    whole = either(cost for _, _, cost in alternatives)
    for kitty, chance in _kitty_points(missing).items():
        for share, times, cost in alternatives if chance > 0.001 else ():
            yield kitty, share, times, stopping + cost - whole + cost_of(chance)


def _kitty_points(missing: list[_MissingCard]) -> dict[int, float]:
    """Return the chance of each number of points in the kitty, which is eight of these cards."""
    odds = [{0: 1.0}, *({} for _ in range(KITTY_SIZE))]
    for _, points, last_seen, _ in missing:
        usual = KITTY_SIZE / len(missing) * (SCORING_BURIED if points else 1)
        buried = min(max(last_seen.in_kitty if last_seen else usual, 0.002), 0.998)
        for count in reversed(range(KITTY_SIZE)):
            more = odds[count + 1]
            for total, weight in odds[count].items():
                more[total + points] = more.get(total + points, 0) + weight * buried / (1 - buried)
    full = odds[-1] or odds[0]
    return {total: weight / sum(full.values()) for total, weight in full.items()}
