"""The example files stand for what users have stored. Add lines to them, and change none."""

import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from pydantic_core import SchemaValidator

from controller.rules import moves
from controller.rules.cards import Rank, Suit
from controller.rules.games import Game
from controller.rules.guandan.deal import GuandanTerms
from controller.rules.guandan.options import GuandanRules
from controller.rules.moves import PlayKind, Reading, TrackingMode
from controller.rules.results import Finish, Points
from controller.rules.seats import Team
from controller.rules.shengji.deal import ShengjiTerms
from controller.rules.shengji.options import ShengjiRules
from controller.storage import codecs
from controller.storage import format as stored
from controller.storage.codecs import TAGS
from controller.storage.lines import MOVES as MOVES_ONLY
from controller.storage.match_rows import StoredLog
from controller.table import log
from controller.table.log import LogEntry, LostEntry
from controller.tracker import evidence
from controller.tracker.steps import Candidate, Step
from harness.positions import EAST, NORTH, SOUTH, WEST, cards

(KING,) = cards("SK")
GUANDAN = GuandanRules("by_card", "any_deal", "own_deal", 3, 70)
SHENGJI = ShengjiRules(
    "banker", False, "smallest_card", 1, "longest_unit", True, "keep", (Rank.FIVE,), "redeal", 10
)
FINISH, POINTS = Finish((EAST, SOUTH, WEST, NORTH)), Points(WEST, 85, (EAST, SOUTH), True)
MOVES = [
    moves.Draw(EAST, KING),
    moves.Draw(EAST, KING, WEST),
    moves.EndDealing(),
    moves.EndDealing((NORTH,)),
    moves.Play(SOUTH, cards("BJ")),
    moves.Play(SOUTH, cards("ST DT"), Reading(PlayKind.PAIR, Rank.TEN, 2), cards("ST DT SA"), True),
    moves.Pass(WEST),
    moves.Pass(WEST, True),
    moves.ChooseLeader(NORTH),
    moves.PayTribute(WEST, KING),
    moves.ReturnTribute(EAST, KING),
    moves.Resist(),
    moves.GoOut(EAST),
    moves.Bid(NORTH, cards("H2 H2")),
    moves.CloseBidding(),
    moves.NameTrump(Suit.CLUBS, EAST),
    moves.NameTrump(None, EAST),
    moves.Bury(),
    moves.Bury(cards("S3 D4")),
    moves.Challenge(EAST),
    moves.Claim(Team.EAST_WEST),
    moves.Claim(Team.EAST_WEST, 15, 4),
    moves.AdjustPoints(-20),
    moves.LetStand(EAST, 5),
    moves.LetStand(EAST, None),
    moves.LowerTrackingMode(TrackingMode.SCORE_ONLY),
    moves.EnterResult(FINISH),
]
SINCE_1 = [
    LogEntry((log.NewMatch(Game.GUANDAN, GUANDAN),)),
    LogEntry(
        (log.NewMatch(Game.SHENGJI, SHENGJI, TrackingMode.TRACKED, ("甲", "", "丙", ""), 4, 45),)
    ),
    LogEntry((log.StartDeal(GuandanTerms(GUANDAN, Rank.TWO, SOUTH), TrackingMode.WATCHED),)),
    LogEntry((log.StartDeal(GuandanTerms(GUANDAN, Rank.ACE, WEST, FINISH), TrackingMode.WATCHED),)),
    LogEntry((log.StartDeal(ShengjiTerms(SHENGJI, Rank.TWO, SOUTH), TrackingMode.TRACKED),)),
    LogEntry(
        (log.StartDeal(ShengjiTerms(SHENGJI, Rank.TEN, EAST, EAST, True), TrackingMode.SCORE_ONLY),)
    ),
    *(LogEntry((Step(move),)) for move in MOVES),
    LogEntry(
        (log.Rewrite(2, (Step(moves.Pass(EAST), ("E004",)),)), log.Rewrite(0, (), True)), 12.5
    ),
    LogEntry((log.Accept(Points(SOUTH, 0)), log.Accept(POINTS, True))),
    LogEntry((log.MendResult(1, FINISH), log.SetLevels((Rank.FIVE, Rank.JACK), EAST))),
    LogEntry((log.Abandon(), log.Undo(), log.Undo(3), log.LookedBack())),
]
SIGHTING = evidence.Sighting("7", (evidence.Guess(KING, 0.8),), 0.5, "red")
SINCE_2 = [
    *SINCE_1,
    LogEntry((Step(moves.Play(EAST, (), unseen=2, forced=True), (), False),), 1.5, True),
    LogEntry((Step(moves.NewTrick(WEST, True)), log.SetTrackingMode(TrackingMode.SCORE_ONLY))),
    LogEntry((log.Accept(POINTS, False, 0.6, (Candidate(Points(WEST, 75), 0.4),), True),)),
    LogEntry((log.MendResult(0, FINISH, True), log.SetLevels((Rank.TWO, Rank.ACE), WEST, True))),
]
HOUSE_GUANDAN = GuandanRules(double_gain=4, last_level=Rank.TEN, tribute_return="no_level_cards")
HOUSE_SHENGJI = ShengjiRules(level_step=20, most_levels=None, jack_hook=True, tie_goes_to="bankers")
FIXTURE = log.Fixture("origin", 2, 3, ((1,), (4,)), True, True)
SINCE_3 = [
    *SINCE_2,
    LogEntry((log.NewMatch(Game.GUANDAN, HOUSE_GUANDAN, fixture=FIXTURE),)),
    LogEntry((log.NewMatch(Game.SHENGJI, HOUSE_SHENGJI),)),
    LogEntry((log.NamePlayers(("甲", "", "丙", "")),)),
    LogEntry(
        (
            log.Accept(Points(WEST, 80, hooked=True, by_foul=True)),
            log.Accept(Finish(FINISH.order, True)),
        )
    ),
    LogEntry((log.CorrectEarlier("1@1.5", 12, log.MendResult(0, FINISH)),)),
]
ENTRIES = [*SINCE_3, LogEntry((log.Substitute(EAST, "戊", 2),)), LogEntry((log.Stop(),))]
NOTES = [
    log.DealBegan(
        1.0,
        GuandanTerms(GUANDAN, Rank.TWO, SOUTH),
        TrackingMode.WATCHED,
        (Rank.TWO, Rank.SIX),
        EAST,
    ),
    evidence.Laid(2.5, 2.25, (SIGHTING,), (0.9, 0.1, 0.0, 0.0), True),
    evidence.Left(3.0, ("7",)),
    evidence.Glimpsed(4.0, WEST, SIGHTING),
    evidence.Dealt(5.0, SIGHTING),
    evidence.ShuffleSeen(7.0, 6.0),
    evidence.Blind(9.0, 8.0),
    evidence.Pressed(10.0, None, True),
    evidence.Named(11.0, NORTH, cards("S3")),
    evidence.LeadCalled(12.0, EAST),
    evidence.Corrected(13.0, 4, 2),
]


def examples(name):
    return Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()


def test_every_type_of_the_earlier_versions_is_upgraded():
    assert list(map(stored.decode_entry, examples("entries-3.jsonl"))) == SINCE_3
    assert list(map(stored.decode_note, examples("notes-3.jsonl"))) == NOTES
    assert list(map(stored.decode_entry, examples("entries-2.jsonl"))) == SINCE_2
    assert list(map(stored.decode_note, examples("notes-2.jsonl"))) == NOTES
    assert list(map(stored.decode_entry, examples("entries-1.jsonl"))) == SINCE_1


@pytest.mark.parametrize(
    ("name", "values", "decode"),
    [("entries", ENTRIES, stored.decode_entry), ("notes", NOTES, stored.decode_note)],
)
def test_the_current_version_is_read_and_written_as_in_its_examples(name, values, decode):
    lines = examples(f"{name}-{stored.VERSION}.jsonl")
    assert list(map(decode, lines)) == values
    assert list(map(stored.encode, values)) == lines


def test_every_stored_type_has_an_example():
    text = "".join(map(stored.encode, (*ENTRIES, *NOTES)))
    text += "".join(examples("event-2.jsonl"))
    assert [tag for tag in TAGS.values() if f'"type":"{tag}"' not in text] == []


def test_the_spare_copy_keeps_every_entry_but_those_that_only_move():
    lines = [line.encode() for n in (1, 2, 3, 4) for line in examples(f"entries-{n}.jsonl")]
    score_copy = StoredLog(1, "origin", 1, 0.0, tuple(lines)).score_copy
    for line, kept in zip(lines, score_copy.lines, strict=True):
        changes = stored.decode_entry(line.decode()).changes
        only_moves = all(isinstance(change, Step | log.Rewrite) for change in changes)
        assert kept == (MOVES_ONLY if only_moves else line)


@pytest.mark.parametrize(
    "change", [{"v": 5}, {"v": None}, {"type": "Entry"}, {"played": "1"}, {"more": 1}]
)
def test_an_entry_of_another_shape_is_unreadable(change):
    entry = json.loads(stored.encode(ENTRIES[0])) | change
    assert stored.decode_entry(json.dumps(entry)) == LogEntry((LostEntry(),))


def test_a_new_house_rule_needs_no_new_version(monkeypatch):
    @dataclass(frozen=True)
    class Rules:
        throws: bool
        new_rule: bool

    for table in ("TAGS", "WRITERS"):
        monkeypatch.setattr(codecs, table, {})
    codec = codecs.tagged(
        "rules", Rules, throws=codecs.FLAG, new_rule=codecs.added(codecs.FLAG, before=False)
    )
    read, older = SchemaValidator(codec.schema).validate_python, {"type": "rules", "throws": True}
    assert read(older) == Rules(True, new_rule=False)
    assert codec.write(Rules(True, new_rule=False)) == older
    assert read(codec.write(Rules(True, new_rule=True))) == Rules(True, new_rule=True)
