"""Plays many Shengji deals on in step, with all four hands and the kitty known."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from controller.bots.network import Array, trained
from controller.bots.shengji.candidates import candidates
from controller.bots.shengji.critic_features import critic_input
from controller.bots.shengji.features import Decisions
from controller.bots.shengji.layout import SUITS
from controller.bots.shengji.position import Position, position_of
from controller.bots.view import TO_THE_END, Playout
from controller.rules.cards import FACES, Cards
from controller.rules.moves import Play
from controller.rules.shengji import throws
from controller.rules.shengji.deal import ShengjiDeal
from controller.rules.shengji.options import TAKEOVER


def next_choices(positions: Sequence[Position], indices: Iterable[int]) -> dict[int, list[Cards]]:
    """Make the forced plays in some positions. Return the candidates of those that are not over."""
    return {index: found for index in indices if (found := _next_choice(positions[index]))}


def _next_choice(position: Position) -> list[Cards]:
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
    positions = [position for playout in playouts for position in _after_action(playout)]
    _play_on(positions, TO_THE_END)
    return _by_playout(playouts, -np.array([position.points for position in positions]))


def rewards(playouts: Sequence[Playout], depth: int) -> list[Array]:
    """Return the results as training values them. The critic takes over after `depth` decisions."""
    positions = [position for playout in playouts for position in _after_action(playout)]
    going = _play_on(positions, depth)
    results = bankers_rewards(np.array([position.points for position in positions]))
    if going:
        seen = critic_input([positions[index] for index in going])
        results[going] = seen.rewards(trained("shengji-critic"))
    return _by_playout(playouts, results)


def _play_on(positions: Sequence[Position], depth: int) -> list[int]:
    """Have each seat make the network's best play from its own hand, for so many decisions.

    Return the indices of the positions that have then come to another decision.
    """
    asked = next_choices(positions, range(len(positions)))
    for _ in range(depth):
        if not asked:
            break
        choices = Decisions([positions[index] for index in asked]).choices(list(asked.values()))
        best = choices.best(trained("shengji").scores(choices)) - choices.starts
        for (index, found), place in zip(asked.items(), best.tolist(), strict=True):
            positions[index].make(found[place])
        asked = next_choices(positions, asked)
    return list(asked)


def _by_playout(playouts: Sequence[Playout], for_bankers: Array) -> list[Array]:
    """Split the bankers' results by playout, and turn each to the side that made its action."""
    parts = np.split(for_bankers, np.cumsum([len(playout.samples) for playout in playouts]))
    views = [playout.view for playout in playouts]
    return [
        -part if isinstance(view.deal, ShengjiDeal) and view.deal.attacks(view.seat) else part
        for view, part in zip(views, parts, strict=False)
    ]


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
