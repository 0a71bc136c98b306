"""What sets the coach's move apart from the player's. Each reason states a fact checked here."""

from collections.abc import Iterator

from controller.bots.guandan.groups import grouped
from controller.bots.view import SeatView, Suggestion
from controller.rules.cards import Cards, Rank, minus
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.guandan.readings import beats, bomb_tier, readings
from controller.rules.moves import Action, Move, Play
from controller.rules.shengji.deal import ShengjiDeal
from controller.rules.shengji.order import pairs_in
from controller.words.text import Text

_LOWER = Text("Play the lower one, and keep the higher for later")
_HIGHER = Text("A higher play is harder to beat")


def contrasted(view: SeatView, made: Action, better: Suggestion) -> Suggestion:
    """Return `better` with a reason that compares it with what was played, if there is one."""
    # Going out, points and an opponent's last cards say more than any comparison.
    is_urgent = {"count", "points"} & dict(better.reason.facts).keys()
    if is_urgent or not isinstance(made, Play) or not minus(view.hand, _cards(better.move)):
        return better
    if isinstance(deal := view.deal, GuandanDeal):
        found = _in_guandan(deal, view.hand, made, better.move)
    else:
        assert isinstance(deal, ShengjiDeal)
        found = _in_shengji(deal, view.hand, made.attempted or made.cards, _cards(better.move))
    return Suggestion(better.move, next(found, better.reason))


def _cards(move: Move) -> Cards:
    return move.cards if isinstance(move, Play) else ()


def _in_guandan(deal: GuandanDeal, hand: Cards, made: Play, better: Move) -> Iterator[Text]:
    """Yield the differences, the weightiest first."""
    played, ours = made.reading, better.reading if isinstance(better, Play) else None
    assert played
    if not (ours and bomb_tier(ours)):
        (plays, bombs), (more, fewer) = (
            _plays_and_bombs(minus(hand, cards), deal.level)
            for cards in (_cards(better), made.cards)
        )
        if bomb_tier(played):
            yield Text("Save your bomb for later")
        if fewer < bombs:
            yield Text("Your play left you a bomb short")
        if any(map(deal.is_special, made.cards)) and not any(map(deal.is_special, _cards(better))):
            yield Text("Your play spent a wildcard")
        if plays < more and bombs >= fewer:
            yield Text(
                "Plays left to get rid of, bombs aside: {count}, not {more}", count=plays, more=more
            )
    if ours and (ours.kind, ours.size) == (played.kind, played.size) and ours != played:
        yield _HIGHER if beats(ours, played, deal.level) else _LOWER


def _plays_and_bombs(hand: Cards, level: Rank) -> tuple[int, int]:
    """Count the plain plays and the bombs that 理牌 makes of a hand."""
    are_bombs = [bomb_tier(readings(cards, level)[0]) > 0 for cards in grouped(hand, level)]
    return are_bombs.count(False), sum(are_bombs)


def _in_shengji(deal: ShengjiDeal, hand: Cards, made: Cards, better: Cards) -> Iterator[Text]:
    """Yield the differences, the weightiest first."""
    order = deal.order

    def splits_a_pair(cards: Cards) -> bool:
        return any(cards.count(card) == 1 for card in pairs_in(hand))

    if splits_a_pair(made) and not splits_a_pair(better):
        yield Text("Your play split a pair")
    if order.of_suit(made, None) and not order.of_suit(better, None):
        yield Text("Save your trumps for later")
    if len(made) == len(better) and len({*made}) == len({*better}) == 1:
        is_lower = order.step[better[0]] < order.step[made[0]]
        if order.suit[made[0]] is order.suit[better[0]] and is_lower:
            yield _LOWER
