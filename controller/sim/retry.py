"""Sets a finished deal up again at one of its moments, with the seat on turn in the south."""

from dataclasses import dataclass, replace
from random import Random

from controller.rules.cards import PACK, Cards, minus
from controller.rules.deal import Deal, apply_all
from controller.rules.finished import FinishedDeal
from controller.rules.games import Terms, game_of
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Bury, Draw, Move, NameTrump, TrackingMode
from controller.rules.refusals import Refusal
from controller.rules.seats import SEATS, Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.table.commands import StartMatch
from controller.table.log import NewMatch
from controller.words.text import Text

TOO_INCOMPLETE = Text("Too much of that deal went unseen to play it again")
_MOST_TRIES = 50


@dataclass(frozen=True, slots=True)
class Retry:
    """The command that starts a match of that one deal, and the cards that it is dealt."""

    start: StartMatch
    hands: tuple[Cards, ...]
    kitty: Cards


def retry_from(deal: FinishedDeal, moment: int, rng: Random) -> Retry | None:
    """Return the deal up to a moment, or None if its record has holes before then.

    The hands are those after any tribute. Cards that were never seen are dealt at random.
    """
    own, first = deal.actions[moment].seat, deal.states[0]

    def turned(seat: Seat) -> Seat:
        return SEATS[(seat - own) % len(SEATS)]

    terms = _from_first_lead(first, turned(first.turn))
    known = [deal.hand(0, seat) for seat in (own, *own.others)]
    for _ in range(_MOST_TRIES):
        hands, kitty = _filled(known, deal.kitty, first.hand_size, rng)
        moves: list[Move] = [Draw(seat, card) for seat in SEATS for card in hands[seat]]
        if isinstance(first, ShengjiDeal):
            moves += [NameTrump(first.trump, turned(first.turn)), Bury(kitty)]
        moves += [replace(each, seat=turned(each.seat)) for each in deal.actions[:moment]]
        reached = apply_all(terms.open(TrackingMode.TRACKED), moves)
        if not isinstance(reached, Refusal) and reached.waiting_for == (Seat.SOUTH,):
            setup = NewMatch(game_of(terms.rules), terms.rules, TrackingMode.TRACKED, deals=1)
            start = StartMatch(setup, (first.level,) * 2, turned(first.turn), terms, tuple(moves))
            is_whole = all(hand.complete for hand in reached.hands)
            return Retry(start, hands, kitty) if is_whole else None
    return None


def _from_first_lead(first: Deal, leader: Seat) -> Terms:
    if isinstance(first, GuandanDeal):
        return replace(first.terms, previous=None, first_draw=leader)
    assert isinstance(first, ShengjiDeal)
    return replace(first.terms, banker=leader, first_draw=leader)


def _filled(
    known: list[Cards], kitty: Cards, size: int, rng: Random
) -> tuple[tuple[Cards, ...], Cards]:
    """Fill each hand up from the cards that are nowhere else. Return those, and what is left."""
    rest = list(minus(PACK, sum(known, kitty)))
    rng.shuffle(rest)
    hands = []
    for cards in known:
        short = max(size - len(cards), 0)
        hands.append((*cards, *rest[:short]))
        del rest[:short]
    return tuple(hands), (*kitty, *rest)
