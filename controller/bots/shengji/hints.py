"""Shengji suggestions for one seat."""

from itertools import islice

import numpy as np

from controller.bots.network import trained
from controller.bots.shengji import bidding, reasons
from controller.bots.shengji.candidates import candidates
from controller.bots.shengji.features import Decisions
from controller.bots.shengji.position import Position, position_of
from controller.bots.view import Suggestion
from controller.rules.cards import PACK, Cards, Rank, minus
from controller.rules.deal import Stage
from controller.rules.moves import Bury, Play
from controller.rules.seats import Seat
from controller.rules.shengji import throws
from controller.rules.shengji.deal import KITTY_SIZE, ShengjiDeal
from controller.words.text import Text

_MOST_PLAYS, _MOST_BURIALS = 5, 3


def suggest(deal: ShengjiDeal, seat: Seat, hand: Cards) -> tuple[Suggestion, ...]:
    if deal.takes_bids:
        return bidding.bids(deal, seat, hand)
    if seat not in deal.waiting_for:
        return ()
    if deal.stage is Stage.NAMING_TRUMP:
        return bidding.trump_names(deal.level, seat, hand)
    if deal.stage is Stage.TAKE_BACK:
        return _parts_to_leave(deal, seat, hand)
    position = position_of(deal, seat, hand)
    if deal.stage is Stage.BURYING:
        return _burials(position, hand)
    return tuple(
        Suggestion(Play(seat, cards), reasons.of_play(position, hand, cards), score)
        for cards, score in islice(_ranked(position).items(), _MOST_PLAYS)
    )


def _ranked(position: Position) -> dict[Cards, float]:
    """Return the candidates with the network's scores, the best first."""
    found = candidates(position)
    if len(found) < 2:
        return dict.fromkeys(found, 0.0)
    scores = trained("shengji").scores(Decisions([position]).choices([found]))
    return {found[index]: float(scores[index]) for index in np.argsort(-scores, kind="stable")}


def _burials(position: Position, hand: Cards) -> tuple[Suggestion, ...]:
    """Card by card. The alternatives differ in the last, which is the closest call."""
    if sum(position.hands[position.turn]) < KITTY_SIZE:
        return ()
    sure: Cards = ()
    position.to_bury = KITTY_SIZE
    while position.to_bury > 1:
        card = _to_bury(position)[0]
        position.bury(card)
        sure += card
    burials = (sure + last for last in _to_bury(position)[:_MOST_BURIALS])
    order = position.layout.order
    return tuple(Suggestion(Bury(c), reasons.of_burial(order, hand, c)) for c in burials)


def _to_bury(position: Position) -> list[Cards]:
    """Not a side suit's top card, which wins a trick and then leaves the same void."""
    order, ranked = position.layout.order, list(_ranked(position))
    top = Rank.KING if order.level is Rank.ACE else Rank.ACE
    return [c for c in ranked if c[0].rank is not top or order.suit[c[0]] is None] or ranked


def _parts_to_leave(deal: ShengjiDeal, seat: Seat, hand: Cards) -> tuple[Suggestion, ...]:
    """The part that the view proves beaten, or else those that unseen cards could beat."""
    throw, order = deal.failed_throw, deal.order
    parts = deal.forced_parts(seat, throw)
    if deal.terms.rules.failed_throw == "smallest_card":
        reason = Text("The throw failed: leave its lowest card")
    else:
        reason = Text("The throw failed: leave the lowest part that was beaten")
        unseen = minus(deal.unplayed(PACK), hand + deal.buried)
        if proved := deal.beaten_units(seat, throw):
            parts = throws.forced_parts(order, deal.terms.rules, throw, proved, certain=True)
        elif beatable := throws.beaten_units(order, throw, [unseen]):
            parts = [unit.cards for unit in beatable]
    return tuple(
        Suggestion(Play(seat, part, attempted=throw), reason) for part in dict.fromkeys(parts)
    )


def grouped(deal: ShengjiDeal, hand: Cards) -> tuple[Cards, ...]:
    """Suit by suit, trumps last: its singles, pairs and tractors, each from low to high."""
    order = deal.order
    groups: list[Cards] = []
    for suit in dict.fromkeys(order.suit[card] for card in sorted(hand, key=deal.strength)):
        groups += reversed([unit.cards for unit in order.split(order.of_suit(hand, suit))])
    return tuple(groups)
