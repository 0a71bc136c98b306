"""Who went out in which order, once a Guandan deal has ended and the counts may be short."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, permutations
from math import inf, log

from controller.rules.cards import Rank
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.guandan.readings import power
from controller.rules.moves import Pass, Play
from controller.rules.results import Finish
from controller.rules.seats import SEATS, Seat
from controller.tracker import costs
from controller.tracker.tabletop import Tabletop
from controller.tracker.tricks import Laying, Outcome, marks_of


def out_cost(deal: GuandanDeal, seat: Seat, blind: bool) -> float:
    """What it costs to hold that a seat is out, although cards of its were never seen."""
    scale = costs.OUT_AFTER_GAP if blind or deal.gaps else costs.OUT_UNSEEN
    return costs.on(scale, deal.hands[seat].count)


def finishes(deal: GuandanDeal, played: Sequence[Laying], tabletop: Tabletop) -> list[Outcome]:
    """A seat that is out went out at its last play. `played` is the plays' layings, in order."""
    plays = [action for action in deal.actions if isinstance(action, Play)]
    last_play = {play.seat: index for index, play in enumerate(plays)}
    unsure = {
        seat: out_cost(deal, seat, tabletop.was_blind)
        + _signs(seat, played, tabletop)
        + _let_singles_go(deal, seat)
        + costs.PRESS_IGNORED * min(sum(_pass_presses(deal, seat)[1]), costs.PASSES_IGNORED_AT_MOST)
        for seat in SEATS
        if seat not in deal.out
    }
    # Silence is charged to seats that hold cards, or an account would gain by inventing passes.
    holding = {seat: _stopped_pressing(deal, seat) for seat in unsure}
    found = []
    for also_out in _subsets(list(unsure)):
        order = sorted((*deal.out, *also_out), key=lambda seat: last_play.get(seat, len(plays)))
        ends = (n for n, seat in enumerate(order, 1) if seat.partner in order[:n])
        if (places := next(ends, 0)) == 0 or not set(also_out) <= set(order[:places]):
            continue
        cost = sum(unsure[seat] if seat in also_out else holding[seat] for seat in unsure)
        for index in range(last_play.get(order[places - 1], len(plays)) + 1, len(plays)):
            seat = plays[index].seat
            thrown_in = seat in deal.out and last_play[seat] == index
            cost += costs.HAND_THROWN_IN if thrown_in else costs.PLAY_AFTER_END
        if not also_out and played and _lifted_before_others_laid(played[-1], tabletop):
            cost += costs.LAST_PLAY_LIFTED_FIRST
        found.append(Outcome(_with_losers(deal, order[:places]), cost))
    return (
        found if deal.result else [*found, *_given_up(deal, costs.GIVEN_UP + sum(holding.values()))]
    )


def _given_up(deal: GuandanDeal, cost: float) -> Iterable[Outcome]:
    """The players may stop at any time, and agree on the places. Short hands tend to rank high."""
    found: dict[object, Outcome] = {}
    rest = sorted(set(SEATS) - set(deal.out), key=lambda seat: deal.hands[seat].count)
    for number, order in enumerate(permutations(rest)):
        finish = Finish((*deal.out, *order))
        found.setdefault(finish.gone_out, Outcome(finish, cost + log(1 + number)))
    return found.values()


def _subsets(seats: list[Seat]) -> Iterator[tuple[Seat, ...]]:
    for size in range(4):
        yield from combinations(seats, size)


def _with_losers(deal: GuandanDeal, out: list[Seat]) -> Finish:
    rest = (seat for seat in (deal.turn, *deal.turn.others) if seat not in out)
    return Finish((*out, *sorted(rest, key=lambda seat: deal.hands[seat].count)))


def _signs(seat: Seat, played: Sequence[Laying], tabletop: Tabletop) -> float:
    """For being out: a card glimpsed under a play. Against: cards shown after the last."""
    own = [laying for laying in played if laying.seat is seat]
    if not own:
        return 0
    spent = marks_of(played)
    unplayed = [
        (batch.at, card)
        for batch in tabletop.batches
        for card in batch.laid.cards
        if batch.seat is seat and card.mark not in spent and not batch.stayed(card)
    ]
    shown = (card for at, card in unplayed if at - own[-1].until > costs.UNFINISHED_FOR)
    if any(card.new > costs.CLEAR for card in shown):
        return costs.OUT_YET_SHOWED_CARDS
    glimpsed = [(g.at, g.card) for g in tabletop.glimpses if g.seat is seat]
    hidden = any(
        card.mark not in spent
        and 0 <= at - laying.at <= costs.GLIMPSED_WITHIN
        and card.faces[0].card.rank in (each.rank for each in laying.faces[0][0])
        for at, card in (*glimpsed, *unplayed)
        for laying in own
        if card.faces
    )
    return costs.GLIMPSED * hidden


def _let_singles_go(deal: GuandanDeal, seat: Seat) -> float:
    """A last card is played if it can be, so passing on a low single is a sign of having none."""
    lowest, top = 1.0, None
    for action in deal.actions if deal.hands[seat].count == 1 else ():
        if isinstance(action, Play):
            lowest, top = 1.0 if action.seat is seat else lowest, action
        elif action.seat is seat and top and top.size == 1 and top.seat.team is not seat.team:
            height = max((power(card.rank, deal.level) for card in top.cards), default=inf)
            lowest = min(lowest, sum(power(r, deal.level) <= height for r in Rank) / len(Rank))
    return log(max(lowest, costs.LAST_CARD_TOO_LOW))


def _stopped_pressing(deal: GuandanDeal, seat: Seat) -> float:
    """A player who presses 不出 as a rule goes on doing so until out, and no longer."""
    before, after = _pass_presses(deal, seat)
    habit = sum(before) / (len(before) + costs.HABIT_DOUBTED)
    return min(-after.count(False) * log(1 - habit), costs.SILENCE_AT_MOST)


def _pass_presses(deal: GuandanDeal, seat: Seat) -> tuple[list[bool], list[bool]]:
    """Whether each of a seat's passes was pressed: before its last play, and since."""
    own = [action for action in deal.actions if action.seat is seat]
    last = max((n for n, action in enumerate(own) if isinstance(action, Play)), default=0)
    before, after = (
        [not action.implied for action in part if isinstance(action, Pass)]
        for part in (own[:last], own[last:])
    )
    return before, after


def _lifted_before_others_laid(last: Laying, tabletop: Tabletop) -> bool:
    """A deal's last play is left lying, whereas a hand that was put down is picked up again."""
    gone_at = last.batches[-1].gone_at
    return gone_at is not None and any(
        batch.at > gone_at and not batch.returned and batch.clear for batch in tabletop.batches
    )
