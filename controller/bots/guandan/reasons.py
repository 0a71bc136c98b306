"""Why a Guandan move is worth making. Each reason states a fact that is checked here."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations

import numpy as np

from controller.bots.guandan.groups import plan_parts
from controller.bots.guandan.shapes import IS_BOMB, PASS, SHAPE_OF, grid_of, ranking_at
from controller.bots.network import Array
from controller.rules.cards import PACK, Card, Cards, Rank, contains, minus
from controller.rules.guandan.deal import PUBLIC_COUNT, GuandanDeal
from controller.rules.guandan.readings import bomb_tier, readings
from controller.rules.moves import Action, Play
from controller.rules.seats import Seat
from controller.words.text import Text

_NEARLY_OUT = 6


def is_bomb(play: Play) -> bool:
    return play.reading is not None and bomb_tier(play.reading) > 0


class Reasons:
    def __init__(self, deal: GuandanDeal, seat: Seat, hand: Cards, plays: Sequence[Play]) -> None:
        self._deal, self._seat, self._hand, self._plays = deal, seat, hand, plays
        self._ranking = ranking_at(deal.level)

    def of(self, action: Action) -> Text:
        if not isinstance(action, Play):
            return self._of_pass()
        rest = minus(self._hand, action.cards)
        if not rest:
            return Text("Go out with these")
        if self._deal.top and (stop := self._stops(self._deal.top.seat, action)):
            return stop
        if readings(rest, self._deal.level) and (is_bomb(action) or self._is_highest(action)):
            return Text("Fight for the lead: one more play and you are out")
        return self._of_follow(action) if self._deal.top else self._of_lead(action)

    def of_return(self, card: Card) -> Text:
        if self._splits_nothing((card,)):
            return Text("A spare card: your hand is tidier without it")
        return Text("One of the cards that your hand will miss least")

    def _of_pass(self) -> Text:
        ordinary = [play.cards for play in self._plays if not is_bomb(play)]
        if not self._plays:
            return Text("Nothing in your hand beats it")
        if self._deal.top and self._deal.top.seat is self._seat.partner:
            return Text("Let your partner's play stand")
        if not ordinary:
            return Text("Save your bomb for later")
        if not any(map(self._splits_nothing, ordinary)):
            return Text("Following would break up your hand")
        return Text("Keep your cards for a later trick")

    def _stops(self, holder: Seat, play: Play) -> Text | None:
        count = self._deal.hands[holder].count
        if holder is self._seat.partner or not 0 < count <= PUBLIC_COUNT:
            return None
        if is_bomb(play):
            return Text("Bomb {seat}, who is down to {count}", seat=holder, count=count)
        return Text("Stop {seat}, who is down to {count}", seat=holder, count=count)

    def _of_follow(self, play: Play) -> Text:
        if is_bomb(play):
            return Text("Bomb to fight for the lead")
        if self._is_highest(play):
            return Text("Only a bomb can beat this")
        if self._splits_nothing(play.cards):
            return Text("Beats it without breaking up your hand")
        return Text("Split a group to stay in the trick")

    def _of_lead(self, play: Play) -> Text:
        size, hands = len(play.cards), self._deal.hands
        if is_bomb(play):
            return Text("Only a higher bomb can beat this")
        if self._is_highest(play):
            return Text("Only a bomb can beat this")
        # Cards that suit the partner suit the opponent who plays first just as well.
        if hands[self._seat.partner].count == size != hands[self._seat.next].count:
            return Text("Feed your partner, who is down to {count}", count=size)
        for rival in self._seat.others[::2]:
            if 0 < (count := hands[rival].count) < min(size, _NEARLY_OUT):
                return Text("{seat} is down to {count}, too few to follow", seat=rival, count=count)
        singles = (other.cards[0] for other in self._plays if len(other.cards) == 1)
        highest = max(map(self._deal.strength, singles), default=(0,))[0]
        if (
            size == hands[self._seat.next].count == 1
            and self._deal.strength(play.cards[0])[0] == highest
        ):
            return Text("{seat} has one card: lead your highest", seat=self._seat.next)
        if self._splits_nothing(play.cards):
            return Text("Sheds a play and keeps the rest together")
        return Text("Split a group to lead this")

    @cached_property
    def _unseen_shapes(self) -> Array:
        unseen = minus(self._deal.unplayed(PACK), self._hand)
        return np.asarray(self._ranking.held(grid_of(unseen, self._deal.level)[None])[0])

    def _is_highest(self, play: Play) -> bool:
        """Whether all the unseen cards together make nothing higher of its kind."""
        assert play.reading
        higher = self._unseen_shapes & self._ranking.beats[SHAPE_OF[play.reading]] & ~IS_BOMB
        return not higher[:PASS].any()

    @cached_property
    def _plan_parts(self) -> dict[bool, list[Cards]]:
        """The hand's plan, by whether each part is a bomb."""
        found: dict[bool, list[Cards]] = {False: [], True: []}
        for cards in plan_parts(self._hand, self._deal.level):
            found[bomb_tier(readings(cards, self._deal.level)[0]) > 0].append(cards)
        return found

    def _ranks(self, cards: Cards) -> Counter[Rank | None]:
        return Counter(None if self._deal.is_special(card) else card.rank for card in cards)

    def _splits_nothing(self, cards: Cards) -> bool:
        """Whether `cards` are whole plain pieces of the plan, in suits that spare its flushes."""
        flushes = (bomb for bomb in self._plan_parts[True] if len(self._ranks(bomb)) > 2)
        if not contains(minus(self._hand, cards), sum(flushes, ())):
            return False
        wanted = self._ranks(cards)
        inside = [part for part in map(self._ranks, self._plan_parts[False]) if part <= wanted]
        choices = (c for count in range(len(inside)) for c in combinations(inside, count + 1))
        return any(sum(choice, Counter()) == wanted for choice in choices)
