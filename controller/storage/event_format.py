"""The stored format of an event's log, and of what the hall and its tables send each other.

As in `format.py`, the tags and keys here are the format.
"""

import json
from typing import Any

from pydantic_core import SchemaValidator

from controller.storage.codecs import (
    FLAG,
    NUMBER,
    TEXT,
    WHOLE,
    as_line,
    many,
    maybe,
    one_of,
    tagged,
    words,
)
from controller.storage.format import FIXTURE, NEW_MATCH, RANK, RESULT, RULES, SEAT, TEAM
from controller.tournament import changes
from controller.tournament.changes import Author, LoggedChange
from controller.tournament.fixtures import TableOrder, TableReport
from controller.tournament.setup import Entrant, Format, ScoringRules, Setup, TieBreak
from controller.tournament.sheet import LevelsRuling, PlayedDeal, Sheet

LOG_VERSION, MESSAGE_VERSION = 2, 1
"""Version 2 of the log added `redraw`, so version 1 reads as it is."""


class NewerError(ValueError):
    pass


_TIE = words(
    {
        "level_points": TieBreak.LEVEL_POINTS,
        "own_match": TieBreak.OWN_MATCH,
        "wins": TieBreak.WINS,
        "net_levels": TieBreak.NET_LEVELS,
        "opponents_points": TieBreak.OPPONENTS_POINTS,
        "previous_rank": TieBreak.PREVIOUS_RANK,
        "mutual_level_points": TieBreak.MUTUAL_LEVEL_POINTS,
        "opponents_level_points": TieBreak.OPPONENTS_LEVEL_POINTS,
        "progressive": TieBreak.PROGRESSIVE,
        "progressive_after_first": TieBreak.PROGRESSIVE_AFTER_FIRST,
        "levels_gained": TieBreak.LEVELS_GAINED,
        "lot": TieBreak.LOT,
    }
)
_SETUP = tagged(
    "event_setup",
    Setup,
    name=TEXT,
    rules=RULES,
    format=words(
        {
            "swiss": Format.SWISS,
            "round_robin": Format.ROUND_ROBIN,
            "knockout": Format.KNOCKOUT,
            "rotating": Format.ROTATING,
        }
    ),
    scoring=tagged(
        "scoring",
        ScoringRules,
        ties=many(_TIE),
        win=NUMBER,
        draw=NUMBER,
        loss=NUMBER,
        absence=NUMBER,
        bye=NUMBER,
        bye_levels=WHOLE,
        forfeit_levels=WHOLE,
    ),
    rounds=maybe(WHOLE),
    deals=maybe(WHOLE),
    minutes=maybe(WHOLE),
    finalists=maybe(WHOLE),
    seeded=FLAG,
    clubs_apart=FLAG,
    hints=FLAG,
)
_ENTRANT = tagged("entrant", Entrant, name=TEXT, players=many(TEXT), club=TEXT)
_SIDES = many(many(WHOLE))
_PLACE = tagged("place", changes.TableInRound, round=WHOLE, table=WHOLE, sides=_SIDES)
_DEAL = tagged("played_deal", PlayedDeal, result=RESULT, time_up=FLAG)
_SHEET = tagged(
    "sheet", Sheet, levels=many(WHOLE), over=FLAG, winner=maybe(TEAM), deals=many(_DEAL)
)
_LEVELS_SET = tagged("levels_set", LevelsRuling, after=WHOLE, levels=many(RANK), seat=SEAT)
_DEVICE = tagged("device", changes.TableLogin, user=TEXT, password_hash=TEXT)
_CHANGE = one_of(
    tagged("create", changes.Create, origin=TEXT, setup=_SETUP),
    tagged("configure", changes.Configure, setup=_SETUP),
    tagged("enter", changes.Enter, first=WHOLE, entrants=many(_ENTRANT)),
    tagged("check_in", changes.CheckIn, entrants=many(WHOLE), present=FLAG),
    tagged("withdraw", changes.Withdraw, entrant=WHOLE, withdrawn=FLAG),
    tagged("fine", changes.Fine, entrant=WHOLE, points=NUMBER, level_points=WHOLE),
    tagged("draw_round", changes.RoundDraw, round=WHOLE, meetings=many(_SIDES), knockout=FLAG),
    tagged("redraw", changes.Redraw, round=WHOLE, meetings=many(_SIDES)),
    tagged("swap", changes.Swap, round=WHOLE, one=WHOLE, other=WHOLE),
    tagged("set_clock", changes.SetRoundClock, round=WHOLE, elapsed=NUMBER, running=FLAG),
    tagged("score", changes.SetSheet, place=_PLACE, sheet=_SHEET, closes=FLAG),
    tagged("forfeit", changes.Forfeit, place=_PLACE, entrants=many(WHOLE)),
    tagged("rule_levels", changes.RuleLevels, place=_PLACE, ruling=_LEVELS_SET),
    tagged("call_foul", changes.CallFoul, place=_PLACE, offenders=TEAM, sheet=maybe(_SHEET)),
    tagged("connect", changes.Connect, table=WHOLE, device=maybe(_DEVICE)),
    tagged("end", changes.End),
    tagged("undo_entry", changes.UndoChange, entry=WHOLE),
)
_BY = words({"organiser": Author.ORGANISER, "phone": Author.PHONE, "table": Author.TABLE})
_REPORT = tagged("report", TableReport, fixture=FIXTURE, sheet=_SHEET)
_ORDER = tagged(
    "order",
    TableOrder,
    setup=maybe(NEW_MATCH),
    sheet=_SHEET,
    closed=FLAG,
    levels_set=many(_LEVELS_SET),
    fouls=many(TEAM),
    elapsed=NUMBER,
    running=FLAG,
    heard=maybe(_REPORT),
)
_ENTRY = tagged("event_entry", LoggedChange, change=_CHANGE, by=_BY, at=NUMBER)
_READ = SchemaValidator(one_of(_ENTRY, _REPORT, _ORDER).schema)


def encode(value: LoggedChange | TableReport | TableOrder) -> str:
    return as_line(value, LOG_VERSION if isinstance(value, LoggedChange) else MESSAGE_VERSION)


def decode(text: str | bytes) -> LoggedChange | TableReport | TableOrder:
    """Return the entry or message that a line of JSON holds. Raises ValueError."""
    stored: Any = json.loads(text)
    version = stored.pop("v", None) if isinstance(stored, dict) else None
    if type(version) is int and version > LOG_VERSION:
        raise NewerError("it was written by a newer cardtable")
    value: LoggedChange | TableReport | TableOrder = _READ.validate_python(stored)
    return value
