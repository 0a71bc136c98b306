"""The stored format of log entries and evidence, spelled out in full.

Every value is a JSON object with a `type` tag and all of its fields. The tags and keys here are
the format: a Python name or default is no part of it. To change one, raise `VERSION`, add a step
to `upgrades.py`, and add the new examples beside the old in `tests/store`.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any, NamedTuple

from pydantic_core import SchemaValidator, core_schema

from controller.rules import moves
from controller.rules.cards import FACES, Rank, Suit
from controller.rules.games import Game
from controller.rules.guandan.deal import GuandanTerms
from controller.rules.guandan.options import GuandanRules
from controller.rules.moves import Kind, Way
from controller.rules.results import Finish, Points
from controller.rules.seats import SEATS, TEAMS
from controller.rules.shengji.deal import ShengjiTerms
from controller.rules.shengji.options import ShengjiRules
from controller.store.upgrades import upgrade
from controller.table import log
from controller.table.log import Entry, Note, Unreadable
from controller.tracker import evidence
from controller.tracker.tricks import Step
from controller.tracker.verdict import Candidate

VERSION = 2


class _Shape(NamedTuple):
    """How one kind of value is checked and read, and how it is written."""

    schema: core_schema.CoreSchema
    write: Callable[[Any], Any] = lambda value: value


# Each stored class, with its tag and how it is written.
TAGS: dict[type, str] = {}
_WRITERS: dict[type, Callable[[Any], Any]] = {}


def _words(meanings: Mapping[Any, Any]) -> _Shape:
    spellings = {meaning: word for word, meaning in meanings.items()}
    known = core_schema.literal_schema(list(meanings))
    read = core_schema.no_info_after_validator_function(meanings.__getitem__, known)
    return _Shape(read, spellings.__getitem__)


def _same(*words: str | int) -> _Shape:
    return _words({word: word for word in words})


def _many(each: _Shape) -> _Shape:
    read = core_schema.no_info_after_validator_function(tuple, core_schema.list_schema(each.schema))
    return _Shape(read, lambda values: [each.write(value) for value in values])


def _maybe(shape: _Shape) -> _Shape:
    read = core_schema.nullable_schema(shape.schema)
    return _Shape(read, lambda value: None if value is None else shape.write(value))


def _object(tag: str, kind: type, /, **keys: _Shape) -> _Shape:
    """`keys` are the stored names of the class's fields, in the order that it declares them."""
    names = [field.name for field in fields(kind)]
    parts = list(zip(keys, names, keys.values(), strict=True))
    schemas = {"type": core_schema.literal_schema([tag])} | {k: s.schema for k, s in keys.items()}
    required = {key: core_schema.typed_dict_field(schema) for key, schema in schemas.items()}

    def write(value: Any) -> dict[str, Any]:
        return {"type": tag} | {key: s.write(getattr(value, name)) for key, name, s in parts}

    TAGS[kind], _WRITERS[kind] = tag, write
    read = core_schema.no_info_after_validator_function(
        lambda found: kind(**{name: found[key] for key, name, _ in parts}),
        core_schema.typed_dict_schema(required, extra_behavior="forbid"),
        metadata={"tag": tag},
    )
    return _Shape(read, write)


def _one_of(*objects: _Shape) -> _Shape:
    choices = {shape.schema["metadata"]["tag"]: shape.schema for shape in objects}
    read = core_schema.tagged_union_schema(choices, "type")
    return _Shape(read, lambda value: _WRITERS[type(value)](value))


_FLAG = _Shape(core_schema.bool_schema(strict=True))
_WHOLE = _Shape(core_schema.int_schema(strict=True))
_NUMBER = _Shape(core_schema.float_schema(strict=True, allow_inf_nan=False))
_TEXT = _Shape(core_schema.str_schema(strict=True))
_SEAT, _TEAM = _words(dict(enumerate(SEATS))), _words(dict(enumerate(TEAMS)))
_CARD = _words({str(card): card for card in FACES})
_CARDS, _SEATS = _many(_CARD), _many(_SEAT)
_RANK = _words(dict(zip([*"23456789TJQKA", "LJ", "BJ"], Rank, strict=True)))
_SUIT = _words({"S": Suit.SPADES, "H": Suit.HEARTS, "C": Suit.CLUBS, "D": Suit.DIAMONDS})
_GAME = _words({"guandan": Game.GUANDAN, "shengji": Game.SHENGJI})
_WAY = _words({"watched": Way.WATCHED, "tracked": Way.TRACKED, "score_only": Way.SCORE_ONLY})
_KIND = _words(
    {
        "single": Kind.SINGLE,
        "pair": Kind.PAIR,
        "triple": Kind.TRIPLE,
        "full_house": Kind.FULL_HOUSE,
        "straight": Kind.STRAIGHT,
        "tube": Kind.TUBE,
        "plate": Kind.PLATE,
        "bomb": Kind.BOMB,
        "straight_flush": Kind.STRAIGHT_FLUSH,
        "joker_bomb": Kind.JOKER_BOMB,
    }
)

_GUANDAN_RULES = _object(
    "guandan_rules",
    GuandanRules,
    double_tribute=_same("by_place", "by_card"),
    ace_wins_in=_same("own_deal", "any_deal"),
    ace_fails_in=_same("own_deal", "any_deal"),
    ace_failures_to_reset=_maybe(_WHOLE),
    time_limit=_maybe(_WHOLE),
)
_SHENGJI_RULES = _object(
    "shengji_rules",
    ShengjiRules,
    trump_choice=_same("bidding", "banker"),
    throws=_FLAG,
    failed_throw=_same("beaten_unit", "smallest_card"),
    takeover_gain=_same(0, 1),
    kitty_multiplier=_same("cards", "longest_unit"),
    skip_ace=_FLAG,
    after_king_lost=_same("keep", "restart_at_2", "start_at_ace"),
    must_play=_many(_RANK),
    no_bid=_same("redeal", "turn_kitty"),
    throw_penalty=_WHOLE,
)
_FINISH = _object("finish", Finish, order=_SEATS)
_RESULT = _one_of(
    _FINISH, _object("points", Points, banker=_SEAT, total=_WHOLE, winners=_SEATS, banded=_FLAG)
)
_TERMS = _one_of(
    _object(
        "guandan_terms",
        GuandanTerms,
        rules=_GUANDAN_RULES,
        level=_RANK,
        first_draw=_SEAT,
        previous=_maybe(_FINISH),
    ),
    _object(
        "shengji_terms",
        ShengjiTerms,
        rules=_SHENGJI_RULES,
        level=_RANK,
        first_draw=_SEAT,
        banker=_maybe(_SEAT),
        any_beaten_unit=_FLAG,
    ),
)
_MOVE = _one_of(
    _object("draw", moves.Draw, seat=_SEAT, card=_CARD, taken_from=_maybe(_SEAT)),
    _object("end_dealing", moves.EndDealing, doubted=_SEATS),
    _object(
        "play",
        moves.Play,
        seat=_SEAT,
        cards=_CARDS,
        reading=_maybe(_object("reading", moves.Reading, kind=_KIND, rank=_RANK, size=_WHOLE)),
        attempted=_CARDS,
        out=_FLAG,
        unseen=_WHOLE,
        forced=_FLAG,
    ),
    _object("pass", moves.Pass, seat=_SEAT, implied=_FLAG),
    _object("choose_leader", moves.ChooseLeader, seat=_SEAT),
    _object("new_trick", moves.NewTrick, seat=_SEAT, won=_FLAG),
    _object("pay_tribute", moves.PayTribute, seat=_SEAT, card=_CARD),
    _object("return_tribute", moves.ReturnTribute, seat=_SEAT, card=_CARD),
    _object("resist", moves.Resist),
    _object("go_out", moves.GoOut, seat=_SEAT),
    _object("bid", moves.Bid, seat=_SEAT, cards=_CARDS),
    _object("close_bidding", moves.CloseBidding),
    _object("name_trump", moves.NameTrump, suit=_maybe(_SUIT), banker=_SEAT),
    _object("bury", moves.Bury, cards=_CARDS),
    _object("challenge", moves.Challenge, seat=_SEAT),
    _object("claim", moves.Claim, team=_TEAM, kitty_points=_WHOLE, multiplier=_WHOLE),
    _object("adjust_points", moves.AdjustPoints, change=_WHOLE),
    _object("let_stand", moves.LetStand, seat=_SEAT, play=_maybe(_WHOLE)),
    _object("lower", moves.Lower, way=_WAY),
    _object("enter_result", moves.EnterResult, result=_RESULT),
)
_STEP = _object("step", Step, move=_MOVE, marks=_many(_TEXT), public=_FLAG)
_CHANGE = _one_of(
    _object(
        "new_match",
        log.NewMatch,
        game=_GAME,
        rules=_one_of(_GUANDAN_RULES, _SHENGJI_RULES),
        way=_WAY,
        players=_many(_TEXT),
        deals=_maybe(_WHOLE),
        minutes=_maybe(_WHOLE),
    ),
    _object("start_deal", log.StartDeal, terms=_TERMS, way=_WAY),
    _STEP,
    _object("rewrite", log.Rewrite, keep=_WHOLE, steps=_many(_STEP), automatic=_FLAG),
    _object(
        "accept",
        log.Accept,
        result=_RESULT,
        time_up=_FLAG,
        chance=_NUMBER,
        rivals=_many(_object("candidate", Candidate, result=_RESULT, chance=_NUMBER)),
        asked=_FLAG,
    ),
    _object("mend_result", log.MendResult, deal=_WHOLE, result=_RESULT, automatic=_FLAG),
    _object("set_levels", log.SetLevels, levels=_many(_RANK), seat=_SEAT, after_deal=_FLAG),
    _object("set_way", log.SetWay, way=_WAY),
    _object("abandon", log.Abandon),
    _object("undo", log.Undo, entries=_WHOLE),
    _object("looked_back", log.LookedBack),
)
_ENTRY = _object("entry", Entry, changes=_many(_CHANGE), played=_NUMBER, automatic=_FLAG)

_SIGHTING = _object(
    "sighting",
    evidence.Sighting,
    mark=_TEXT,
    faces=_many(_object("guess", evidence.Guess, card=_CARD, chance=_NUMBER)),
    new=_NUMBER,
    deck=_TEXT,
)
_NOTE = _one_of(
    _object(
        "deal_began",
        log.DealBegan,
        at=_NUMBER,
        terms=_TERMS,
        way=_WAY,
        levels=_many(_RANK),
        seat=_SEAT,
    ),
    _object(
        "laid",
        evidence.Laid,
        at=_NUMBER,
        since=_NUMBER,
        cards=_many(_SIGHTING),
        seats=_many(_NUMBER),
        face_up=_FLAG,
    ),
    _object("left", evidence.Left, at=_NUMBER, marks=_many(_TEXT)),
    _object("glimpsed", evidence.Glimpsed, at=_NUMBER, seat=_SEAT, card=_SIGHTING),
    _object("dealt", evidence.Dealt, at=_NUMBER, card=_SIGHTING),
    _object("stirred", evidence.Stirred, at=_NUMBER, since=_NUMBER),
    _object("blind", evidence.Blind, at=_NUMBER, since=_NUMBER),
    _object("pressed", evidence.Pressed, at=_NUMBER, seat=_maybe(_SEAT), declines=_FLAG),
    _object("named", evidence.Named, at=_NUMBER, seat=_SEAT, cards=_CARDS),
    _object("lead_called", evidence.LeadCalled, at=_NUMBER, seat=_SEAT),
    _object("corrected", evidence.Corrected, at=_NUMBER, steps=_WHOLE, gathered=_WHOLE),
)
_READ_ENTRY, _READ_NOTE = SchemaValidator(_ENTRY.schema), SchemaValidator(_NOTE.schema)


def encode(value: Entry | Note) -> str:
    stored = {"v": VERSION, **_WRITERS[type(value)](value)}
    return json.dumps(stored, separators=(",", ":"), ensure_ascii=False)


def decode_entry(text: str | bytes) -> Entry:
    """An entry that cannot be read stands as such, so that the table can resume before it."""
    try:
        entry: Entry = _READ_ENTRY.validate_python(upgrade(json.loads(text), VERSION))
    except ValueError:
        return Entry((Unreadable(),))
    return entry if entry.changes else Entry((Unreadable(),))


def decode_note(text: str | bytes) -> Note:
    """Raises ValueError."""
    note: Note = _READ_NOTE.validate_python(upgrade(json.loads(text), VERSION))
    return note
