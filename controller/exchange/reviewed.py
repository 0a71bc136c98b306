"""Reads a record as a finished deal, to replay it, to coach on it or to play it again."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated

from pydantic import BaseModel, Field

from controller.exchange.fields import CardsField, SeatField, describe
from controller.exchange.json_lines import Line
from controller.exchange.records import read_object, read_record
from controller.exchange.replay import Fault, referee, states_of
from controller.rules.finished import FinishedDeal
from controller.rules.games import Game
from controller.rules.moves import Bid
from controller.rules.results import Result
from controller.words.translation import Language, say


class _RecordedBid(BaseModel):
    seat: SeatField
    cards: Annotated[CardsField, Field(min_length=1, max_length=2)]


class _Extras(BaseModel):
    """The keys that only our own records have. Another program may mean something else by them."""

    players: tuple[str, str, str, str] = ("",) * 4
    bids: Annotated[tuple[_RecordedBid, ...], Field(max_length=8)] = ()


@dataclass(frozen=True, slots=True)
class RecordedDeal:
    game: Game
    deal: FinishedDeal
    result: Result
    players: tuple[str, ...]


def read_deal(line: Line) -> RecordedDeal | None:
    """Return a line's deal, or None if it has only a score. Raises ValueError if it is refused."""
    try:
        value = read_object(line.text())
        result = referee(record := read_record(value))
    except ValueError as error:
        raise ValueError(f"line {line.number}: {describe(error)}") from None
    if isinstance(result, Fault):
        place = "" if result.play is None else f", plays[{result.play}]"
        raise ValueError(f"line {line.number}{place}: {say(result.text, Language.ENGLISH)}")
    if not record.plays or isinstance(states := states_of(record), Fault):
        return None
    extras = _Extras()
    with suppress(ValueError):
        extras = _Extras.model_validate(value)
    deal = FinishedDeal(tuple(states), tuple(Bid(each.seat, each.cards) for each in extras.bids))
    return RecordedDeal(record.game, deal, result, extras.players)
