"""The questions that `cardtable ask` puts to the hint engine."""

from typing import Annotated

from pydantic import Field

from controller.bots.view import Suggestion, seat_view
from controller.cli.questions import (
    Laid,
    RulesQuestion,
    UnderTrump,
    from_two_packs,
    reading_json,
)
from controller.exchange.fields import CardsField, SeatField
from controller.exchange.records import GuandanRecord, Json, Record, ShengjiRecord
from controller.exchange.replay import Fault, action_of, first_lead
from controller.rules.cards import Cards
from controller.rules.deal import Deal, Stage
from controller.rules.games import Game, Rules
from controller.rules.moves import Bury, NameTrump, Play, TrackingMode
from controller.rules.refusals import Refusal
from controller.rules.seats import Seat
from controller.rules.shengji.deal import KITTY_SIZE, ShengjiDeal, ShengjiTerms
from controller.rules.shengji.options import ShengjiRules
from controller.words.refusals import explain
from controller.words.translation import Language, say

_WITH_KITTY = ShengjiDeal.hand_size + KITTY_SIZE


def _best(deal: Deal, seat: Seat, hand: Cards) -> Json:
    """Return the hint engine's best move for a seat, as JSON."""
    # Imported late, so that the commands that need no numpy start fast.
    from controller.bots.advice import suggestions

    found = suggestions(seat_view(deal, seat, hand))
    if not found:
        raise ValueError("hand: it has too few cards for this trick")
    return _suggestion_json(found[0])


def _suggestion_json(suggestion: Suggestion) -> Json:
    move = suggestion.move
    return {
        "cards": move.cards if isinstance(move, Play | Bury) else (),
        **(reading_json(move.reading) if isinstance(move, Play) and move.reading else {}),
        "reason": say(suggestion.reason, Language.CHINESE),
        "reason_en": say(suggestion.reason, Language.ENGLISH),
    }


def _deal_so_far(record: Record) -> Deal:
    """Play a record's moves, and return the unfinished deal.

    Unlike `replay`, this lets a foul stand that only later cards prove, as the players did.
    """
    deal = first_lead(record.model_copy(update={"hands": None}))
    if isinstance(deal, Fault):
        raise ValueError(f"tribute: {say(deal.text, Language.ENGLISH)}")
    for index, recorded in enumerate(record.plays or ()):
        after = deal.apply(action_of(deal, recorded))
        if isinstance(after, Refusal):
            raise ValueError(f"plays[{index}]: {say(explain(after), Language.ENGLISH)}")
        deal = after
    return deal


class Hint(RulesQuestion):
    """What should `seat` play from `hand`, after the plays of a record (提示)?"""

    seat: SeatField
    hand: Laid

    def hint(self, record: Record, buried: Cards = ()) -> Json:
        """Check that the question fits the record, and return the best play."""
        deal = _deal_so_far(record)
        if deal.stage is not Stage.PLAY:
            raise ValueError("plays: they leave nothing to play")
        if deal.turn is not self.seat:
            raise ValueError(f"seat: it is the turn of seat {deal.turn:d}")
        if len(self.hand) > deal.hand_size:
            raise ValueError(f"hand: has more than {deal.hand_size} cards")
        from_two_packs("hand", self.hand + deal.played + buried)
        return _best(deal, self.seat, self.hand)


class GuandanHint(Hint, GuandanRecord):
    """The hint question for Guandan."""

    def answer(self, rules: Rules) -> Json:
        if self.leader is None:
            raise ValueError("leader: a hint needs one")
        return self.hint(self)


class ShengjiHint(Hint, ShengjiRecord):
    """The hint question for Shengji."""

    def answer(self, rules: Rules) -> Json:
        if "trump" not in self.model_fields_set:
            raise ValueError("trump: give a suit letter, or null for no-trump")
        if self.kitty and self.seat is not self.banker:
            raise ValueError("kitty: only the banker knows it")
        return self.hint(self, self.kitty or ())


class Burial(UnderTrump):
    """Which eight of these 33 cards should the Shengji banker bury (扣底)?"""

    hand: Annotated[CardsField, Field(min_length=_WITH_KITTY, max_length=_WITH_KITTY)]

    def answer(self, rules: Rules) -> Json:
        assert isinstance(rules, ShengjiRules)
        banker = Seat.SOUTH
        terms = ShengjiTerms(rules, self.level, banker, banker)
        deal = terms.open(TrackingMode.WATCHED).apply(NameTrump(self.trump, banker))
        assert isinstance(deal, ShengjiDeal)
        return _best(deal, banker, from_two_packs("hand", self.hand))


ADVICE: dict[Game, dict[str, type[RulesQuestion]]] = {
    Game.GUANDAN: {"hint": GuandanHint},
    Game.SHENGJI: {"hint": ShengjiHint, "bury": Burial},
}
