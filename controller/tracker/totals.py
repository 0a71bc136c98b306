"""The attackers' total, once a Shengji deal has ended and some cards may never have been seen."""

from collections.abc import Iterator, Sequence
from itertools import permutations
from math import exp, log, sqrt
from typing import NamedTuple

from controller.rules.cards import PACK, Card, Cards, minus
from controller.rules.moves import Play
from controller.rules.results import Points
from controller.rules.shengji.deal import KITTY_SIZE, ShengjiDeal
from controller.rules.shengji.order import points_in
from controller.tracker import costs
from controller.tracker.tabletop import Tabletop
from controller.tracker.tricks import Laying, Outcome, marks_of


class _Blank(NamedTuple):
    """The place of a card that was played unseen."""

    play: Play
    lead: Play
    attackers_won: bool


def totals(deal: ShengjiDeal, played: Sequence[Laying], tabletop: Tabletop) -> list[Outcome]:
    """Each unseen card is one of those that nobody was seen to play, and the rest is the kitty."""
    assert deal.banker is not None
    plays = [action for action in deal.actions if isinstance(action, Play)]
    blanks = [
        _Blank(play, plays[index - index % 4], deal.attacks(deal.winners[index // 4]))
        for index, play in enumerate(plays)
        for _ in range(play.unseen)
    ]
    pool, left = _never_seen(deal), deal.hands[deal.banker].count
    if left or len(blanks) > costs.NAMED_AT_MOST or len(pool) != KITTY_SIZE + len(blanks):
        scale = costs.OUT_AFTER_GAP if tabletop.was_blind or deal.gaps else costs.TRICKS_UNSEEN
        chances = _estimated(deal, pool, blanks)
        cost = costs.on(scale, left) if left else 0
    else:
        chances, cost = _named(deal, pool, blanks, played, tabletop), 0
    whole: dict[int, float] = {}
    for total, chance in chances:
        whole[total] = whole.get(total, 0) + chance
    return [
        Outcome(
            Points(deal.banker, total, deal.winners, hooked=deal.hooked),
            cost - log(chance / sum(whole.values())),
        )
        for total, chance in whole.items()
    ]


def _never_seen(deal: ShengjiDeal) -> Cards:
    """A third copy of a card was another card misread, most likely in its suit."""
    pool = deal.unplayed(PACK)
    for extra in minus(deal.played, PACK):
        pool = minus(pool, [card for card in pool if card.rank is extra.rank][:1])
    return pool


def _named(
    deal: ShengjiDeal,
    pool: Cards,
    blanks: list[_Blank],
    played: Sequence[Laying],
    tabletop: Tabletop,
) -> Iterator[tuple[int, float]]:
    spare = minus(pool, _shown_as_kitty(deal, played, tabletop))

    def cost(blank: _Blank, index: int) -> float:
        card, suit = pool[index], deal.order.suit
        in_kitty = pool[: index + 1].count(card) > spare.count(card)
        off_suit = bool(blank.lead.cards) and suit[card] is not suit[blank.lead.cards[0]]
        return (
            costs.SEEN_IN_KITTY * in_kitty
            + costs.OFF_SUIT * off_suit * (1 + (blank.play is blank.lead))
            + costs.GLIMPSED * _glimpses(card, blank.play, played, tabletop)
        )

    fits = [[cost(blank, index) for index in range(len(pool))] for blank in blanks]
    for names in permutations(range(len(pool)), len(blanks)):
        cards = tuple(pool[index] for index in names)
        won = tuple(card for card, b in zip(cards, blanks, strict=True) if b.attackers_won)
        kitty = points_in(pool) - points_in(cards)
        total = deal.points + points_in(won) + kitty * deal.kitty_multiplier
        yield total, exp(-sum(fit[index] for fit, index in zip(fits, names, strict=True)))


def _shown_as_kitty(deal: ShengjiDeal, played: Sequence[Laying], tabletop: Tabletop) -> Cards:
    """The cards of whichever batch outside the tricks looks most like the kitty."""
    spent = marks_of(played)
    ended = played[-1].until if played else 0
    shows = (
        tuple(card.faces[0].card for card in b.laid.cards if card.faces and card.mark not in spent)
        for b in tabletop.batches
        if b.at > ended or b.seat is deal.banker
    )
    return max((s for s in shows if KITTY_SIZE // 2 < len(s) <= KITTY_SIZE), key=len, default=())


def _glimpses(card: Card, play: Play, played: Sequence[Laying], tabletop: Tabletop) -> int:
    spent = marks_of(played)
    own = (each for each in played if each.seat is play.seat)
    at = next((each.at for each in own if any(play.cards == f for f, _ in each.faces)), None)
    seen = [
        at is not None and 0 <= glimpse.at - at <= costs.GLIMPSED_WITHIN
        for glimpse in tabletop.glimpses
        if glimpse.seat is play.seat
        and glimpse.card.faces[0].card is card
        and glimpse.card.mark not in spent
    ]
    return bool(seen) + any(seen)


def _estimated(deal: ShengjiDeal, pool: Cards, blanks: list[_Blank]) -> Iterator[tuple[int, float]]:
    """Too much went unseen to name it, so spread the missing points over what might have been."""
    assert deal.banker is not None
    left = 4 * deal.hands[deal.banker].count
    missing = points_in(pool)
    multiplier = 2 if left else deal.kitty_multiplier
    # Of cards in tricks that nobody saw, and of the kitty after them, half go to the attackers.
    theirs = sum(blank.attackers_won for blank in blanks) + left / 2
    theirs += KITTY_SIZE * multiplier / (2 if left else 1)
    mean = missing * theirs / len(pool)
    spread = 5 + sqrt(missing * 5) + (missing / 4 if left else 0)
    most = missing * max(multiplier, 1) if theirs else 0
    for more in range(0, most + 1, 5):
        yield deal.points + more, exp(-(((more - mean) / spread) ** 2) / 2) + 1e-9
