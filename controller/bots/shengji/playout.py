"""Plays many Shengji deals on in step, with all four hands and the kitty known."""

from collections.abc import Iterator, Sequence

import numpy as np

from controller.bots.network import Array, trained
from controller.bots.shengji.candidates import candidates
from controller.bots.shengji.features import Decisions
from controller.bots.shengji.layout import SUITS
from controller.bots.shengji.position import Position, position_of
from controller.bots.view import Playout
from controller.rules.cards import FACES, Cards
from controller.rules.moves import Play
from controller.rules.shengji import throws
from controller.rules.shengji.deal import ShengjiDeal
from controller.rules.shengji.options import TAKEOVER


def next_choice(position: Position) -> list[Cards]:
    """Make the forced plays, and return the next candidates; none when the deal is over."""
    while position.left[position.turn] > 0:
        found = candidates(position)
        if len(found) > 1:
            return found
        position.make(found[0])
    return []


def bankers_rewards(points: Array) -> Array:
    """Value the attackers' totals. Every point counts, but most the one that takes the bank."""
    margin = TAKEOVER - 2.5 - points
    return np.asarray(0.3 * np.sign(margin) + np.maximum(margin, -120) / 100)


def outcomes(playouts: Sequence[Playout]) -> list[Array]:
    """Return the points that each playout's side nets, by sample. All are moments of one deal."""
    return [side * points for side, points in _played_out(playouts)]


def rewards(playouts: Sequence[Playout]) -> list[Array]:
    """Return the same results as `outcomes`, valued as they were when the network was trained."""
    return [-side * bankers_rewards(points) for side, points in _played_out(playouts)]


def _played_out(playouts: Sequence[Playout]) -> Iterator[tuple[int, Array]]:
    """Yield 1 for an attacker's playout and -1 for the others', with the attackers' totals."""
    by_playout = [list(_after_action(playout)) for playout in playouts]
    going = [position for positions in by_playout for position in positions]
    while asked := [(position, found) for position in going if (found := next_choice(position))]:
        going, options = [position for position, _ in asked], [found for _, found in asked]
        choices = Decisions(going).choices(options)
        best = choices.best(trained("shengji").scores(choices)) - choices.starts
        for (position, found), index in zip(asked, best.tolist(), strict=True):
            position.make(found[index])
    for playout, positions in zip(playouts, by_playout, strict=True):
        side = 1 if positions[0].attacks(playout.view.seat) else -1
        yield side, np.array([position.points for position in positions])


def _after_action(playout: Playout) -> Iterator[Position]:
    """Yield each sampled deal after the playout's play. A throw (甩牌) fails in some of them."""
    deal, seat, play = playout.view.deal, playout.view.seat, playout.action
    assert isinstance(deal, ShengjiDeal)
    assert isinstance(play, Play)
    start, rules = position_of(deal, seat, playout.view.hand), deal.terms.rules
    layout, laid = start.layout, play.attempted or play.cards
    is_throw = not deal.trick and throws.is_throw(deal.order, laid)
    for sample in playout.samples[:, :, [FACES.index(face) for face in layout.faces]]:
        position, cards = start.copy(), laid
        *position.hands, position.buried = (bytearray(row) for row in sample.tolist())
        if is_throw:
            suit = SUITS.index(deal.order.suit[laid[0]])
            others = [layout.cards(position.hands[other], suit) for other in seat.others]
            if beaten := throws.beaten_units(deal.order, laid, others):
                cards = throws.forced_parts(deal.order, rules, laid, beaten, certain=True)[0]
                position.captured += rules.throw_penalty * (-1 if deal.attacks(seat) else 1)
        position.make(cards)
        yield position
