"""Guandan suggestions for one seat."""

from collections.abc import Iterator

import numpy as np

from controller.bots.guandan.deal_batch import ONLY, batch_of
from controller.bots.guandan.features import candidate_shapes, options_at, preferences
from controller.bots.guandan.plans import planner_for
from controller.bots.guandan.playout import network_name
from controller.bots.guandan.reasons import Reasons, is_bomb
from controller.bots.guandan.shapes import (
    PASS,
    SHAPES,
    cards_in,
    grid_of,
    ranking_at,
)
from controller.bots.network import trained
from controller.bots.view import Suggestion
from controller.rules.cards import BIG_JOKER, COPIES, Card, Cards, minus
from controller.rules.deal import Stage
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.guandan.readings import power, readings
from controller.rules.guandan.tribute import may_pay
from controller.rules.moves import Action, Pass, PayTribute, Play, Resist, ReturnTribute
from controller.rules.seats import Seat
from controller.words.text import Text

_MOST_PLAYS, _MOST_RETURNS = 5, 4
# What a step of power is worth to whoever gets the card, as a plan's cost.
_GIFT_WORTH = 0.02


def suggest(deal: GuandanDeal, seat: Seat, hand: Cards) -> tuple[Suggestion, ...]:
    if seat not in deal.waiting_for:
        return ()
    if deal.stage is Stage.TRIBUTE:
        return _tributes(deal, seat, hand)
    if deal.stage is Stage.RETURN:
        return _returns(deal, seat, hand)
    if not hand and deal.top is None:
        return ()
    scores = dict(_ranked(deal, seat, hand))
    best, *others = scores
    if not deal.top and deal.hands[seat.next].count == deal.hands[seat.partner].count == 1:
        best, *others = _without_feeding_opponent(deal, list(scores))
        # So that no search undoes the rule.
        scores[best] = np.inf
    # Whoever asks again wants a plainer play, and not to spend a bomb.
    ranked = [best, *sorted(others, key=lambda each: isinstance(each, Play) and is_bomb(each))]
    plays = [action for action in ranked if isinstance(action, Play)]
    reasons = Reasons(deal, seat, hand, plays)
    # One full house for each triple is enough.
    best_of = {play.reading: play for play in reversed(plays)}
    varied = [play for play in plays if best_of[play.reading] is play][:_MOST_PLAYS]
    shown = (action for action in ranked if isinstance(action, Pass) or action in varied)
    return tuple(Suggestion(action, reasons.of(action), scores[action]) for action in shown)


def _without_feeding_opponent(deal: GuandanDeal, ranked: list[Action]) -> list[Action]:
    """A low single for the partner's last card would let the next player out first."""
    best = ranked[0]
    if not (isinstance(best, Play) and best.size == 1):
        return ranked

    def safety(action: Action) -> tuple[bool, int]:
        """Plain plays of several cards, then singles from the highest, then bombs."""
        assert isinstance(action, Play)
        single = power(action.cards[0].rank, deal.level) if action.size == 1 else 0
        return action.size > 1 and not is_bomb(action), single

    return sorted(ranked, key=safety, reverse=True)


def _ranked(deal: GuandanDeal, seat: Seat, hand: Cards) -> Iterator[tuple[Action, float]]:
    """Yield the plays, and the pass if it is legal, with their scores and the best first."""
    batch = batch_of(deal, seat, hand)
    options = options_at(batch, ONLY, candidate_shapes(batch, ONLY))
    shapes, scores = options.shapes, preferences(batch, ONLY, options, trained(network_name(deal)))
    for row in np.argsort(-scores, kind="stable"):
        if shapes[row] == PASS:
            yield Pass(seat), float(scores[row])
            continue
        cards, reading = cards_in(options.taken[row], deal.level), SHAPES[shapes[row]].reading
        # Five cards of one suit are never a plain straight.
        if reading in readings(cards, deal.level):
            yield Play(seat, cards, reading), float(scores[row])


def _least_missed(deal: GuandanDeal, hand: Cards, cards: set[Card], per_power: float) -> list[Card]:
    """`cards` by the cost of the hand without them, plus `worth` for each step of power."""
    if not (faces := sorted(cards)):
        return []
    rests = np.array([grid_of(minus(hand, (card,)), deal.level) for card in faces])
    costs = planner_for(ranking_at(deal.level)).plan(rests).cost
    costs += [per_power * power(card.rank, deal.level) for card in faces]
    return [faces[index] for index in np.argsort(costs, kind="stable")]


def _tributes(deal: GuandanDeal, seat: Seat, hand: Cards) -> tuple[Suggestion, ...]:
    if hand.count(BIG_JOKER) == COPIES:
        return (Suggestion(Resist(), Text("Both big jokers: you may refuse tribute")),)
    due = {card for card in hand if may_pay(card, hand, deal.level)}
    reason = Text("Tribute is your highest card, wildcards aside")
    return tuple(Suggestion(PayTribute(seat, c), reason) for c in _least_missed(deal, hand, due, 0))


def _returns(deal: GuandanDeal, seat: Seat, hand: Cards) -> tuple[Suggestion, ...]:
    allowed = {card for card in hand if deal.may_return(seat, card, hand)}
    # A level card is allowed, but is among the best in any hand.
    allowed = {card for card in allowed if card.rank is not deal.level} or allowed
    to_partner = any(p.receiver is seat and p.payer is seat.partner for p in deal.payments)
    cards = _least_missed(deal, hand, allowed, 0 if to_partner else _GIFT_WORTH)
    reasons = Reasons(deal, seat, hand, [])
    return tuple(
        Suggestion(ReturnTribute(seat, card), reasons.of_return(card))
        for card in cards[:_MOST_RETURNS]
    )
