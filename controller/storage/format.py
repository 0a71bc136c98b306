"""The stored format of log entries and evidence, spelled out in full.

Every value is a JSON object with a `type` tag and all of its fields. The tags and keys here are
the format: a Python name or default is no part of it. A new field, such as a house rule, is wrapped
in `codecs.added` and needs no new version. To rename or reshape a field, raise `VERSION`, add a
step to `upgrades.py`, and add the new examples beside the old in `tests/storage`.
"""

import json

from pydantic_core import SchemaValidator, from_json

from controller.rules import moves
from controller.rules.cards import FACES, Rank, Suit
from controller.rules.games import Game
from controller.rules.guandan.deal import GuandanTerms
from controller.rules.guandan.options import GuandanRules
from controller.rules.moves import PlayKind, TrackingMode
from controller.rules.results import Finish, Points
from controller.rules.seats import SEATS, TEAMS
from controller.rules.shengji.deal import ShengjiTerms
from controller.rules.shengji.options import ShengjiRules
from controller.storage.codecs import (
    FLAG,
    NUMBER,
    TAGS,
    TEXT,
    WHOLE,
    Codec,
    as_line,
    many,
    maybe,
    one_of,
    same,
    tagged,
    words,
)
from controller.storage.upgrades import stored_tag, upgrade
from controller.table import log
from controller.table.log import EvidenceNote, LogEntry, LostEntry
from controller.tracker import evidence
from controller.tracker.steps import Candidate, Step

VERSION = 4

SEAT, TEAM = words(dict(enumerate(SEATS))), words(dict(enumerate(TEAMS)))
_CARD = words({str(card): card for card in FACES})
_CARDS, _SEATS = many(_CARD), many(SEAT)
RANK = words(dict(zip([*"23456789TJQKA", "LJ", "BJ"], Rank, strict=True)))
_SUIT = words({"S": Suit.SPADES, "H": Suit.HEARTS, "C": Suit.CLUBS, "D": Suit.DIAMONDS})
_GAME = words({"guandan": Game.GUANDAN, "shengji": Game.SHENGJI})
_MODE = words(
    {
        "watched": TrackingMode.WATCHED,
        "tracked": TrackingMode.TRACKED,
        "score_only": TrackingMode.SCORE_ONLY,
    }
)
_KIND = words(
    {
        "single": PlayKind.SINGLE,
        "pair": PlayKind.PAIR,
        "triple": PlayKind.TRIPLE,
        "full_house": PlayKind.FULL_HOUSE,
        "straight": PlayKind.STRAIGHT,
        "tube": PlayKind.TUBE,
        "plate": PlayKind.PLATE,
        "bomb": PlayKind.BOMB,
        "straight_flush": PlayKind.STRAIGHT_FLUSH,
        "joker_bomb": PlayKind.JOKER_BOMB,
    }
)

# A new house rule takes one line here, in its place among the fields of the class, such as
#     "first_out_leads": added(FLAG, before=False),
GUANDAN_OPTIONS: dict[str, Codec] = {
    "double_tribute": same("by_place", "by_card"),
    "ace_wins_in": same("own_deal", "any_deal"),
    "ace_fails_in": same("own_deal", "any_deal"),
    "ace_failures_to_reset": maybe(WHOLE),
    "time_limit": maybe(WHOLE),
    "double_gain": same(3, 4),
    "last_level": RANK,
    "tribute_return": same("ten_or_less", "no_level_cards", "any_to_opponent"),
}
_GUANDAN_RULES = tagged("guandan_rules", GuandanRules, **GUANDAN_OPTIONS)
SHENGJI_OPTIONS: dict[str, Codec] = {
    "trump_choice": same("bidding", "banker"),
    "throws": FLAG,
    "failed_throw": same("beaten_unit", "smallest_card"),
    "takeover_gain": same(0, 1),
    "kitty_multiplier": same("cards", "longest_unit"),
    "skip_ace": FLAG,
    "after_king_lost": same("keep", "restart_at_2", "start_at_ace"),
    "must_play": many(RANK),
    "no_bid": same("redeal", "turn_kitty"),
    "throw_penalty": WHOLE,
    "level_step": same(20, 40),
    "most_levels": maybe(WHOLE),
    "jack_hook": FLAG,
    "tie_goes_to": same("nobody", "bankers"),
}
_SHENGJI_RULES = tagged("shengji_rules", ShengjiRules, **SHENGJI_OPTIONS)
RULES = one_of(_GUANDAN_RULES, _SHENGJI_RULES)
_FINISH = tagged("finish", Finish, order=_SEATS, by_foul=FLAG)
RESULT = one_of(
    _FINISH,
    tagged(
        "points",
        Points,
        banker=SEAT,
        total=WHOLE,
        winners=_SEATS,
        banded=FLAG,
        hooked=FLAG,
        by_foul=FLAG,
    ),
)
_TERMS = one_of(
    tagged(
        "guandan_terms",
        GuandanTerms,
        rules=_GUANDAN_RULES,
        level=RANK,
        first_draw=SEAT,
        previous=maybe(_FINISH),
    ),
    tagged(
        "shengji_terms",
        ShengjiTerms,
        rules=_SHENGJI_RULES,
        level=RANK,
        first_draw=SEAT,
        banker=maybe(SEAT),
        any_beaten_unit=FLAG,
    ),
)
_MOVE = one_of(
    tagged("draw", moves.Draw, seat=SEAT, card=_CARD, taken_from=maybe(SEAT)),
    tagged("end_dealing", moves.EndDealing, doubted=_SEATS),
    tagged(
        "play",
        moves.Play,
        seat=SEAT,
        cards=_CARDS,
        reading=maybe(tagged("reading", moves.Reading, kind=_KIND, rank=RANK, size=WHOLE)),
        attempted=_CARDS,
        out=FLAG,
        unseen=WHOLE,
        forced=FLAG,
    ),
    tagged("pass", moves.Pass, seat=SEAT, implied=FLAG),
    tagged("choose_leader", moves.ChooseLeader, seat=SEAT),
    tagged("new_trick", moves.NewTrick, seat=SEAT, won=FLAG),
    tagged("pay_tribute", moves.PayTribute, seat=SEAT, card=_CARD),
    tagged("return_tribute", moves.ReturnTribute, seat=SEAT, card=_CARD),
    tagged("resist", moves.Resist),
    tagged("go_out", moves.GoOut, seat=SEAT),
    tagged("bid", moves.Bid, seat=SEAT, cards=_CARDS),
    tagged("close_bidding", moves.CloseBidding),
    tagged("name_trump", moves.NameTrump, suit=maybe(_SUIT), banker=SEAT),
    tagged("bury", moves.Bury, cards=_CARDS),
    tagged("challenge", moves.Challenge, seat=SEAT),
    tagged("claim", moves.Claim, team=TEAM, kitty_points=WHOLE, multiplier=WHOLE),
    tagged("adjust_points", moves.AdjustPoints, change=WHOLE),
    tagged("let_stand", moves.LetStand, seat=SEAT, play=maybe(WHOLE)),
    tagged("lower", moves.LowerTrackingMode, way=_MODE),
    tagged("enter_result", moves.EnterResult, result=RESULT),
)
_STEP = tagged("step", Step, move=_MOVE, marks=many(TEXT), public=FLAG)
FIXTURE = tagged(
    "fixture",
    log.Fixture,
    event=TEXT,
    round=WHOLE,
    table=WHOLE,
    sides=many(many(WHOLE)),
    hints=FLAG,
    knockout=FLAG,
)
NEW_MATCH = tagged(
    "new_match",
    log.NewMatch,
    game=_GAME,
    rules=RULES,
    way=_MODE,
    players=many(TEXT),
    deals=maybe(WHOLE),
    minutes=maybe(WHOLE),
    fixture=maybe(FIXTURE),
)
_CORRECTIONS = (
    tagged("name_players", log.NamePlayers, players=many(TEXT)),
    tagged("substitute", log.Substitute, seat=SEAT, name=TEXT, deal=WHOLE),
    tagged("mend_result", log.MendResult, deal=WHOLE, result=RESULT, automatic=FLAG),
)
_CHANGE = one_of(
    NEW_MATCH,
    tagged("start_deal", log.StartDeal, terms=_TERMS, way=_MODE),
    _STEP,
    tagged("rewrite", log.Rewrite, keep=WHOLE, steps=many(_STEP), automatic=FLAG),
    tagged(
        "accept",
        log.Accept,
        result=RESULT,
        time_up=FLAG,
        chance=NUMBER,
        rivals=many(tagged("candidate", Candidate, result=RESULT, chance=NUMBER)),
        asked=FLAG,
    ),
    *_CORRECTIONS,
    tagged(
        "correct_earlier",
        log.CorrectEarlier,
        origin=TEXT,
        place=WHOLE,
        change=one_of(*_CORRECTIONS),
    ),
    tagged("set_levels", log.SetLevels, levels=many(RANK), seat=SEAT, after_deal=FLAG),
    tagged("set_way", log.SetTrackingMode, way=_MODE),
    tagged("abandon", log.Abandon),
    tagged("stop", log.Stop),
    tagged("undo", log.Undo, entries=WHOLE),
    tagged("looked_back", log.LookedBack),
)
_ENTRY = tagged("entry", LogEntry, changes=many(_CHANGE), played=NUMBER, automatic=FLAG)

_SIGHTING = tagged(
    "sighting",
    evidence.Sighting,
    mark=TEXT,
    faces=many(tagged("guess", evidence.Guess, card=_CARD, chance=NUMBER)),
    new=NUMBER,
    deck=TEXT,
)
_NOTE = one_of(
    tagged(
        "deal_began",
        log.DealBegan,
        at=NUMBER,
        terms=_TERMS,
        way=_MODE,
        levels=many(RANK),
        seat=SEAT,
    ),
    tagged(
        "laid",
        evidence.Laid,
        at=NUMBER,
        since=NUMBER,
        cards=many(_SIGHTING),
        seats=many(NUMBER),
        face_up=FLAG,
    ),
    tagged("left", evidence.Left, at=NUMBER, marks=many(TEXT)),
    tagged("glimpsed", evidence.Glimpsed, at=NUMBER, seat=SEAT, card=_SIGHTING),
    tagged("dealt", evidence.Dealt, at=NUMBER, card=_SIGHTING),
    tagged("stirred", evidence.ShuffleSeen, at=NUMBER, since=NUMBER),
    tagged("blind", evidence.Blind, at=NUMBER, since=NUMBER),
    tagged("pressed", evidence.Pressed, at=NUMBER, seat=maybe(SEAT), declines=FLAG),
    tagged("named", evidence.Named, at=NUMBER, seat=SEAT, cards=_CARDS),
    tagged("lead_called", evidence.LeadCalled, at=NUMBER, seat=SEAT),
    tagged("corrected", evidence.Corrected, at=NUMBER, steps=WHOLE, gathered=WHOLE),
)
_MOVE_TAGS = TAGS[Step], TAGS[log.Rewrite]
_READ_ENTRY, _READ_NOTE = SchemaValidator(_ENTRY.schema), SchemaValidator(_NOTE.schema)


def encode(value: LogEntry | EvidenceNote) -> str:
    return as_line(value, VERSION)


def decode_entry(text: str | bytes) -> LogEntry:
    """Return a stored entry, or a `LostEntry` if it is unreadable, so that play can resume."""
    try:
        entry: LogEntry = _READ_ENTRY.validate_python(upgrade(json.loads(text), VERSION))
    except ValueError:
        return LogEntry((LostEntry(),))
    return entry if entry.changes else LogEntry((LostEntry(),))


def only_moves(line: bytes) -> bool:
    """Return whether a stored entry only makes or amends moves, so that no score rests on it.

    Any other entry gets a second copy, as does one that cannot be read.
    """
    try:
        changes = from_json(line)["changes"]
        return bool(changes) and all(stored_tag(change) in _MOVE_TAGS for change in changes)
    except (ValueError, LookupError, TypeError):
        return False


def decode_note(text: str | bytes) -> EvidenceNote:
    """Return a stored note of evidence. Raises ValueError."""
    note: EvidenceNote = _READ_NOTE.validate_python(upgrade(json.loads(text), VERSION))
    return note
