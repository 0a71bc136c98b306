"""A deal in progress, with what its plays have shown about each hand."""

import copy
from functools import lru_cache
from typing import NamedTuple

from controller.bots.shengji.layout import SUITS, TRUMP, Counts, FaceLayout, layout_of
from controller.bots.shown import still_held
from controller.rules.cards import FACES, PACK, Cards
from controller.rules.moves import Play
from controller.rules.seats import Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.rules.shengji.order import CardOrder
from controller.rules.shengji.tricks import winner

# What a seat has shown that it lacks in a suit.
NO_PAIRS, VOID = 1, 2


class LeadShape(NamedTuple):
    size: int
    pairs: int
    longest: int
    is_throw: bool


class PastPlay(NamedTuple):
    """A play, with the trick as it lay before. A lead has no `lead` and no `best`."""

    seat: int
    cards: Cards
    takes: bool
    lead: Cards
    best: Cards
    partner_holds: bool
    points: int


@lru_cache(maxsize=4096)
def shape_of(order: CardOrder, lead: Cards) -> LeadShape:
    units = order.split(lead)
    return LeadShape(len(lead), pair_count(lead), units[0].pairs, len(units) > 1)


def pair_count(cards: Cards) -> int:
    return len(cards) - len(set(cards))


class Position:
    """All but `hands` and `buried` is public. A decision reads those only for its own seat."""

    def __init__(self, layout: FaceLayout, banker: int, throws: bool) -> None:
        self.layout, self.banker, self.throws = layout, banker, throws
        self.hands = [layout.counts(()) for _ in range(4)]
        self.buried = layout.counts(())
        self.to_bury = 0
        self.unplayed = layout.counts(PACK)
        self.left = [ShengjiDeal.hand_size] * 4
        # By seat, then suit.
        self.lacks = bytearray(4 * len(SUITS))
        self.times_led = bytearray(4 * len(SUITS))
        # The last card that it played without taking the trick: its face's index plus one, or 0 for
        # none, and whether it was a point card laid while an opponent held the trick.
        self.lost_with = bytearray(4 * len(SUITS))
        self.gave_points = bytearray(4 * len(SUITS))
        # By seat, then face: the cards that its bid or a failed throw has shown it to hold.
        self.shown = bytearray(4 * len(FACES))
        self.turn = self.holder = banker
        self.past: list[PastPlay] = []
        self.trick: list[Cards] = []
        self.best: Cards = ()
        self.trick_points = self.captured = self._last_size = 0

    def copy(self) -> "Position":
        """Return a position that can be played on without changing this one."""
        other = copy.copy(self)
        vars(other).update(
            (name, value.copy())
            for name, value in vars(self).items()
            if isinstance(value, list | bytearray)
        )
        other.hands = [hand.copy() for hand in self.hands]
        return other

    @property
    def points(self) -> int:
        """The attackers' total, once the deal is over and if the kitty is known."""
        faces = zip(self.layout.faces, self.buried, strict=True)
        kitty = sum(self.layout.points[face] * copies for face, copies in faces if copies)
        return self.captured + 2 * self._last_size * kitty * self.attacks(self.holder)

    def attacks(self, seat: int) -> bool:
        return (seat - self.banker) % 2 == 1

    def lack(self, seat: int, suit: int) -> int:
        return self.lacks[seat % 4 * len(SUITS) + suit]

    def unseen(self) -> Counts:
        """The cards that the seat on turn cannot place."""
        mine = self.hands[self.turn]
        if self.turn == self.banker:
            mine = bytearray(map(int.__add__, mine, self.buried))
        return bytearray([a - b if a > b else 0 for a, b in zip(self.unplayed, mine, strict=True)])

    def takes(self, cards: Cards) -> bool:
        """Whether `cards` would hold the trick so far."""
        if not self.trick:
            return True
        layout, lead = self.layout, self.trick[0]
        suit, to_beat = layout.suit[cards[0]], layout.suit[self.best[0]]
        if suit not in (to_beat, TRUMP) or pair_count(cards) < pair_count(lead):
            return False
        if len(lead) == 1 or (len(lead) == 2 and lead[0] is lead[1]):
            return suit != to_beat or layout.order.step[cards[0]] > layout.order.step[self.best[0]]
        return winner(layout.order, (lead, self.best, cards)) == 2

    def make(self, cards: Cards) -> None:
        """Bury these cards while any are to be buried, and otherwise play them."""
        self._last_size = len(cards)
        (self.bury if self.to_bury else self.play)(cards)

    def bury(self, cards: Cards) -> None:
        for card in cards:
            self.hands[self.banker][self.layout.index[card]] -= 1
            self.buried[self.layout.index[card]] += 1
        self.to_bury -= len(cards)

    def play(self, cards: Cards) -> None:
        layout, seat, hand = self.layout, self.turn, self.hands[self.turn]
        takes, lead = self.takes(cards), self.trick[0] if self.trick else ()
        partner_holds = self.holder == (seat + 2) % 4
        self.past.append(
            PastPlay(seat, cards, takes, lead, self.best, partner_holds, self.trick_points)
        )
        shown = seat * len(FACES)
        for card in cards:
            index = layout.index[card]
            hand[index] -= hand[index] > 0
            self.unplayed[index] -= self.unplayed[index] > 0
            self.shown[shown + index] -= self.shown[shown + index] > 0
            self.trick_points += layout.points[card]
        self.left[seat] -= len(cards)
        self._infer(seat, cards)
        if takes:
            self.best, self.holder = cards, seat
        else:
            top = max(cards, key=layout.index.__getitem__)
            at, against = seat * len(SUITS) + layout.suit[top], (seat - self.holder) % 2
            self.lost_with[at] = layout.index[top] + 1
            self.gave_points[at] = against and layout.points[top] > 0
        self.trick.append(cards)
        self.turn = (seat + 1) % 4
        if len(self.trick) == 4:
            self.captured += self.trick_points * self.attacks(self.holder)
            self.turn, self.trick, self.best, self.trick_points = self.holder, [], (), 0

    def _infer(self, seat: int, cards: Cards) -> None:
        lead = self.trick[0] if self.trick else cards
        suit = self.layout.suit[lead[0]]
        at = seat * len(SUITS) + suit
        if not self.trick:
            self.times_led[at] += 1
        elif any(self.layout.suit[card] != suit for card in cards):
            self.lacks[at] = VOID
        else:
            # A card of the suit undoes a void, which a misread card may have suggested.
            self.lacks[at] = (
                NO_PAIRS if self.lacks[at] or pair_count(cards) < pair_count(lead) else 0
            )


def position_of(deal: ShengjiDeal, seat: Seat, hand: Cards) -> Position:
    """Return a deal as a position, with only this seat's hand in it."""
    assert deal.banker is not None
    position = Position(layout_of(deal.order), deal.banker, deal.terms.rules.throws)
    for action in deal.actions:
        assert isinstance(action, Play)
        position.turn = action.seat
        position.play(action.cards)
    position.turn, position.captured = seat, deal.points
    position.left = [min(other.count, deal.hand_size) for other in deal.hands]
    position.unplayed = position.layout.counts(deal.unplayed(PACK))
    position.hands[seat] = position.layout.counts(hand)
    position.shown = bytearray().join(map(position.layout.counts, still_held(deal)))
    position.buried = position.layout.counts(deal.buried)
    return position
