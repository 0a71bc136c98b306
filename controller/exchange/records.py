"""The deal record: one JSON object a deal. docs/records.md describes it."""

import json
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, StrictBool, StrictInt, model_validator

from controller.exchange.fields import (
    CardField,
    CardsField,
    LevelField,
    RankField,
    RulesField,
    SeatField,
    SuitField,
    TeamField,
)
from controller.rules.cards import third_copy
from controller.rules.games import Game
from controller.rules.moves import PlayKind

Json = dict[str, Any]
MOST_ACTIONS = 1000


def _check_places(places: tuple[SeatField, ...]) -> None:
    """Raise ValueError unless the seats make a finishing order."""
    double = len(places) >= 2 and places[0].partner is places[1]
    if len(set(places)) != len(places) or not (len(places) == 4 or (len(places) == 2 and double)):
        raise ValueError("list all four seats once each, or two partners after a 双下")


class RecordedPlay(BaseModel):
    """One play or pass of a record."""

    seat: SeatField
    cards: Annotated[CardsField, Field(max_length=33)]
    kind: PlayKind | None = None
    rank: RankField | None = None
    attempted: Annotated[CardsField, Field(max_length=33)] | None = None
    out: StrictBool = False
    unseen: Annotated[StrictInt, Field(ge=0, le=33)] = 0
    forced: StrictBool = False


class RecordedGap(BaseModel):
    """A place in a record where plays went unseen: `leader` leads at index `play`."""

    play: StrictInt
    leader: SeatField
    won: StrictBool = False


class RecordedFoul(BaseModel):
    """A foul that the players let stand. `play` is None for a foul in the tribute."""

    seat: SeatField
    play: StrictInt | None


class RecordedClaim(BaseModel):
    """One team's claim of the remaining tricks."""

    team: TeamField
    kitty_points: Annotated[StrictInt, Field(ge=0, le=80)] = 0
    multiplier: Annotated[StrictInt, Field(ge=2, le=50)] = 2


class BaseRecord(BaseModel):
    """The keys that the records of both games have."""

    rules: RulesField = None
    level: LevelField
    hands: Annotated[tuple[CardsField | None, ...], Field(min_length=4, max_length=4)] | None = None
    plays: Annotated[tuple[RecordedPlay, ...], Field(max_length=MOST_ACTIONS)] | None = None
    gaps: Annotated[tuple[RecordedGap, ...], Field(max_length=MOST_ACTIONS)] = ()
    let_stand: tuple[RecordedFoul, ...] = ()
    claim: RecordedClaim | None = None
    # The result was given or worked out at the end, so the plays need not lead to it.
    entered: StrictBool = False

    def check_cards(self, hand_size: int, besides: CardsField = ()) -> None:
        """Raise ValueError if a hand has the wrong size, or a card is there three times."""
        for seat, hand in enumerate(self.hands or ()):
            if hand is not None and len(hand) != hand_size:
                raise ValueError(f"hands[{seat}]: has {len(hand)} cards, not {hand_size}")
        if card := third_copy(sum((hand or () for hand in self.hands or ()), besides)):
            raise ValueError(f"hands: {card} is there more than twice")


class RecordedTribute(BaseModel):
    """One payment of tribute (进贡), and the card that was given back (还贡)."""

    payer: SeatField = Field(alias="from")
    receiver: SeatField = Field(alias="to")
    card: CardField
    returned: CardField


class RecordedFinish(BaseModel):
    """A Guandan result: the seats in the order that they went out."""

    finish: tuple[SeatField, ...]

    @model_validator(mode="after")
    def _check_finish(self) -> Self:
        _check_places(self.finish)
        return self


class GuandanRecord(BaseRecord):
    """The record of one Guandan deal."""

    game: Literal[Game.GUANDAN]
    leader: SeatField | None = None
    previous_finish: Annotated[tuple[SeatField, ...], Field(min_length=4)] | None = None
    tribute: Annotated[tuple[RecordedTribute, ...], Field(max_length=2)] | None = None
    result: RecordedFinish | None = None

    @model_validator(mode="after")
    def _check_across_fields(self) -> Self:
        self.check_cards(27)
        if self.previous_finish and len(set(self.previous_finish)) != len(self.previous_finish):
            raise ValueError("previous_finish: list all four seats once each")
        if self.tribute is not None and self.previous_finish is None:
            raise ValueError("tribute: needs previous_finish")
        if self.plays is not None and self.leader is None:
            raise ValueError("leader: a deal with plays needs one")
        return self


class RecordedPoints(BaseModel):
    """A Shengji result: the attackers' points, and optionally who won each trick."""

    points: StrictInt
    winners: tuple[SeatField, ...] | None = None


class ShengjiRecord(BaseRecord):
    """The record of one Shengji deal."""

    game: Literal[Game.SHENGJI]
    trump: SuitField | None = None
    banker: SeatField
    kitty: Annotated[CardsField, Field(min_length=8, max_length=8)] | None = None
    adjustment: StrictInt = 0
    result: RecordedPoints | None = None

    @model_validator(mode="after")
    def _check_across_fields(self) -> Self:
        self.check_cards(25, self.kitty or ())
        if self.plays is not None and "trump" not in self.model_fields_set:
            raise ValueError("trump: give a suit letter, or null for no-trump")
        return self


Record = GuandanRecord | ShengjiRecord
_RECORDS: dict[Game, type[Record]] = {Game.GUANDAN: GuandanRecord, Game.SHENGJI: ShengjiRecord}


def read_object(text: str) -> Json:
    """Parse one JSON object. Raises ValueError with the cause in plain words."""
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"not JSON at column {error.colno}: {error.msg}") from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None
    if not isinstance(value, dict):
        raise ValueError("each line must be one JSON object")
    return value


def read_game(value: Json) -> Game:
    """Return the game that an object's `game` key names. Raises ValueError."""
    if value.get("game") not in tuple(Game):
        raise ValueError(f"game: must be {' or '.join(Game)}")
    return Game(value["game"])


def read_record(value: Json) -> Record:
    """Check a JSON object and return it as a record of its game. Raises ValueError."""
    return _RECORDS[read_game(value)].model_validate(value)
