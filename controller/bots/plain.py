"""Quick, legal and varied play, for exercising the table. It makes no attempt to win."""

from collections import Counter
from collections.abc import Iterator
from itertools import permutations
from random import Random

from controller.bots.view import SeatView
from controller.rules.cards import JOKERS, Cards, Rank, Suit, contains, minus
from controller.rules.deal import Stage
from controller.rules.guandan import tribute
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.guandan.readings import RUNS, bomb_tier, height, is_wild, legal_readings
from controller.rules.guandan.readings import runs_of as rank_runs
from controller.rules.moves import Bid, Bury, Move, NameTrump, Pass, PayTribute, Play, ReturnTribute
from controller.rules.shengji.bids import check_bid, possible_bids
from controller.rules.shengji.deal import KITTY_SIZE, ShengjiDeal
from controller.rules.shengji.order import pairs_in
from controller.rules.shengji.tricks import tractors_owed


def plain_move(view: SeatView, rng: Random) -> Move | None:
    """None where the seat has nothing to say, as when it cannot bid."""
    if isinstance(view.deal, GuandanDeal):
        return _guandan_move(view, view.deal, rng)
    assert isinstance(view.deal, ShengjiDeal)
    return _shengji_move(view, view.deal, rng)


def _guandan_move(view: SeatView, deal: GuandanDeal, rng: Random) -> Move:
    seat, hand, level = view.seat, view.hand, deal.level
    if deal.stage is Stage.TRIBUTE:
        return PayTribute(seat, tribute.tribute_due(hand, level))
    if deal.stage is Stage.RETURN:
        return ReturnTribute(seat, min(hand, key=deal.strength))
    if deal.top and deal.top.seat is seat.partner and rng.random() < 0.8:
        return Pass(seat)
    options = [
        (height(reading, level), Play(seat, cards, reading), bomb_tier(reading))
        for cards in _guandan_shapes(hand, level)
        for reading in legal_readings(cards, level, deal.top_reading)
    ]
    options.sort(key=lambda option: option[0])
    if deal.top is None:
        ordinary = [play for _, play, bomb in options if not bomb]
        size = rng.choice([len(play.cards) for play in ordinary])
        return next(play for play in ordinary if len(play.cards) == size)
    if not options or (options[0][2] and rng.random() < 0.6):
        return Pass(seat)
    return options[0][1]


def _guandan_shapes(hand: Cards, level: Rank) -> Iterator[Cards]:
    """One choice of suits for each shape, with wildcards filling the gaps."""
    wild = tuple(card for card in hand if is_wild(card, level))
    natural = minus(hand, wild)
    by_rank = {rank: tuple(c for c in natural if c.rank is rank) for rank in Rank}
    held = Counter(card.rank for card in natural)
    wants = [{rank: size} for rank in held for size in range(1, held[rank] + len(wild) + 1)]
    wants += [{a: 3, b: 2} for a, b in permutations(held, 2) if held[a] >= 3 and held[b] <= 2]
    wants += [dict.fromkeys(run, each) for span, each in RUNS.values() for run in rank_runs(span)]
    wants += [dict.fromkeys(JOKERS, 2), {level: 1}]
    for want in wants:
        cards = tuple(card for rank, count in want.items() for card in by_rank[rank][:count])
        gaps = sum(want.values()) - len(cards)
        if gaps <= len(wild):
            yield cards + wild[:gaps]


def _shengji_move(view: SeatView, deal: ShengjiDeal, rng: Random) -> Move | None:
    seat, hand = view.seat, view.hand
    if deal.takes_bids:
        bids = [Bid(seat, cards) for cards in possible_bids(deal.level) if contains(hand, cards)]
        legal = [bid for bid in bids if not check_bid(bid, deal.bid, deal.level)]
        return rng.choice(legal) if legal and rng.random() < 0.6 else None
    if deal.stage is Stage.NAMING_TRUMP:
        return NameTrump(rng.choice([*Suit, None]), seat)
    if deal.stage is Stage.BURYING:
        side_first = sorted(hand, key=lambda card: (deal.is_special(card), rng.random()))
        return Bury(tuple(side_first[:KITTY_SIZE]))
    if deal.to_beat:
        return Play(seat, _follow(deal, deal.to_beat.cards, hand, rng))
    units = deal.order.split(deal.order.of_suit(hand, deal.order.suit[rng.choice(hand)]))
    throw = deal.terms.rules.throws and rng.random() < 0.15
    return Play(seat, tuple(card for unit in units[: 2 if throw else 1] for card in unit.cards))


def _follow(deal: ShengjiDeal, lead: Cards, hand: Cards, rng: Random) -> Cards:
    shuffled = tuple(rng.sample(hand, len(hand)))
    suit = deal.order.of_suit(shuffled, deal.order.suit[lead[0]])
    cards = tuple(card for unit in tractors_owed(deal.order, lead, suit) for card in unit.cards)
    pairs_short = len(pairs_in(lead)) - len(cards) // 2
    cards += pairs_in(minus(suit, cards))[:pairs_short] * 2
    return (cards + minus(suit, cards) + minus(shuffled, suit))[: len(lead)]
