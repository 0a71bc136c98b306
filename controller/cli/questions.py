"""The questions about the rules that `cardtable ask` answers."""

from abc import abstractmethod
from typing import Annotated

from pydantic import BaseModel, Field, NonNegativeInt, StrictBool, StrictInt

from controller.exchange.fields import (
    CardsField,
    LevelField,
    RankField,
    SeatField,
    SuitField,
    TeamField,
)
from controller.exchange.records import Json, RecordedFinish
from controller.rules.cards import Cards, contains, third_copy
from controller.rules.games import Game, Rules
from controller.rules.guandan.options import GuandanRules
from controller.rules.guandan.readings import legal_readings, readings
from controller.rules.guandan.standing import GuandanStanding
from controller.rules.moves import PlayKind, Reading
from controller.rules.results import Finish, Points
from controller.rules.shengji import throws, tricks
from controller.rules.shengji.options import ShengjiRules
from controller.rules.shengji.order import CardOrder, order_of
from controller.rules.shengji.standing import ShengjiStanding

Held = Annotated[CardsField, Field(max_length=33)]
Laid = Annotated[CardsField, Field(min_length=1, max_length=33)]


class RulesQuestion(BaseModel):
    """One question of `cardtable ask`. Its fields are the keys of its JSON line."""

    @abstractmethod
    def answer(self, rules: Rules) -> Json:
        """Return the answer under these rules. Raises ValueError if there can be none."""


def reading_json(reading: Reading) -> Json:
    return {"kind": reading.kind.value, "rank": reading.rank.code}


def from_two_packs(field: str, cards: Cards) -> Cards:
    """Return the cards, or raise ValueError naming `field` if a card is there three times."""
    if card := third_copy(cards):
        raise ValueError(f"{field}: {card} is there more than twice")
    return cards


class Readings(RulesQuestion):
    """Guandan: which plays can these cards count as (牌型)?"""

    level: LevelField
    cards: Held

    def answer(self, rules: Rules) -> Json:
        found = readings(from_two_packs("cards", self.cards), self.level)
        return {"readings": [reading_json(reading) for reading in found]}


class Previous(BaseModel):
    """The play to beat. `kind` and `rank` choose its reading, where it has several."""

    cards: Laid
    kind: PlayKind | None = None
    rank: RankField | None = None


class Beats(RulesQuestion):
    """Guandan: can these cards beat the previous play?"""

    level: LevelField
    previous: Previous
    cards: Held

    def answer(self, rules: Rules) -> Json:
        for top in readings(self.previous.cards, self.level):
            if self.previous.kind in (None, top.kind) and self.previous.rank in (None, top.rank):
                cards = from_two_packs("cards", self.cards)
                return {"beats": bool(legal_readings(cards, self.level, top))}
        raise ValueError("previous: those cards are not that play")


class GuandanScore(RulesQuestion, RecordedFinish):
    """Guandan: what are the levels after a deal with this finishing order?"""

    levels: tuple[LevelField, LevelField]
    failures: tuple[NonNegativeInt, NonNegativeInt] = (0, 0)
    owner: TeamField | None

    def answer(self, rules: Rules) -> Json:
        assert isinstance(rules, GuandanRules)
        after = GuandanStanding(
            rules=rules, levels=self.levels, failures=self.failures, owner=self.owner
        ).after(Finish.of(self.finish))
        if after.winner is not None:
            return {"winner": after.winner}
        levels = [level.code for level in after.levels]
        return {"winner": None, "levels": levels, "failures": after.failures, "owner": after.owner}


class UnderTrump(RulesQuestion):
    """A Shengji question that depends on the level and the trump suit."""

    level: LevelField
    trump: SuitField | None

    def order_for(self, field: str, lead: Cards) -> CardOrder:
        """Return the order of the cards, after checking that the lead is of one suit."""
        order = order_of(self.level, self.trump)
        if not order.one_suit(from_two_packs(field, lead)):
            raise ValueError(f"{field}: a lead is of one suit")
        return order


class Follow(UnderTrump):
    """Shengji: may this hand follow this lead with this play (跟牌)?"""

    lead: Laid
    hand: Laid
    play: Held

    def answer(self, rules: Rules) -> Json:
        order, hand = self.order_for("lead", self.lead), from_two_packs("hand", self.hand)
        held = contains(hand, self.play)
        return {"legal": held and not tricks.check_follow(order, self.lead, hand, self.play)}


class Trick(UnderTrump):
    """Shengji: which of these four plays wins the trick?"""

    plays: tuple[Laid, Laid, Laid, Laid]

    def answer(self, rules: Rules) -> Json:
        if len({len(from_two_packs("plays", cards)) for cards in self.plays}) > 1:
            raise ValueError("plays: each seat plays as many cards as were led")
        return {"winner": tricks.winner(self.order_for("plays", self.plays[0]), self.plays)}


class Throw(UnderTrump):
    """Shengji: does this throw (甩牌) stand, and if not, what must be played?"""

    throw: Laid
    others: tuple[Held, Held, Held]

    def answer(self, rules: Rules) -> Json:
        assert isinstance(rules, ShengjiRules)
        order = self.order_for("throw", self.throw)
        if not rules.throws and throws.is_throw(order, self.throw):
            raise ValueError("throw: these rules allow no throws")
        beaten = throws.beaten_units(order, self.throw, self.others)
        if not beaten:
            return {"stands": True}
        forced = throws.forced_parts(order, rules, self.throw, beaten, certain=True)
        return {"stands": False, "forced": forced[0]}


class ShengjiScore(RulesQuestion):
    """Shengji: what are the levels, and who banks, after the attackers take these points?"""

    levels: tuple[LevelField, LevelField]
    banker: SeatField
    points: StrictInt
    hooked: StrictBool = False

    def answer(self, rules: Rules) -> Json:
        assert isinstance(rules, ShengjiRules)
        before = ShengjiStanding(rules=rules, levels=self.levels, banker=self.banker)
        after = before.after(Points(self.banker, self.points, hooked=self.hooked))
        if after.winner is not None:
            return {"winner": after.winner}
        levels = [level.code for level in after.levels]
        return {"winner": None, "levels": levels, "banker": after.banker}


QUESTIONS: dict[Game, dict[str, type[RulesQuestion]]] = {
    Game.GUANDAN: {"readings": Readings, "beats": Beats, "score": GuandanScore},
    Game.SHENGJI: {"follow": Follow, "trick": Trick, "throw": Throw, "score": ShengjiScore},
}
