"""The example files stand for what users have stored. Add lines to them, and change none."""

import json
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from controller.hall.clock import Clock
from controller.hall.hall import Hall
from controller.rules.cards import Rank
from controller.rules.games import Game
from controller.rules.seats import Team
from controller.storage import archive, checksums, database, event_copies, event_format, folder
from controller.storage.club_standings import ClubStandings
from controller.storage.database import StoreError
from controller.storage.event_files import EventFile, mend_events
from controller.storage.reports import RECOVERED
from controller.storage.standings import MatchPoints
from controller.table.log import Fixture, NewMatch
from controller.tournament import changes
from controller.tournament.changes import Author, LoggedChange
from controller.tournament.draws import next_draw
from controller.tournament.fixtures import TableOrder, TableReport
from controller.tournament.setup import Format, ScoringRules, Setup, TieBreak
from controller.tournament.sheet import LevelsRuling, PlayedDeal, Sheet, final_sheet
from controller.words.translation import Language, say
from harness.command import cardtable
from harness.events import COMPETITION, newest_event_file, pairs
from harness.positions import EAST, finish
from harness.stored_matches import store_match
from tests.damage import events as event_damage

SETUP = Setup(
    "周赛",
    COMPETITION,
    Format.SWISS,
    ScoringRules(tuple(TieBreak), 1.0, 0.5, 0.0, -1.0, 0.75, 16, 18),
    1,
)
PLACE, FIXTURE = (
    changes.TableInRound(1, 2, ((3,), (4,))),
    Fixture("origin", 1, 2, ((3,), (4,)), True, True),
)
SHEET = Sheet((15, 9), True, Team.SOUTH_NORTH, (PlayedDeal(finish(0, 2, 1, 3), True),))
RULING = LevelsRuling(0, (Rank.TWO, Rank.THREE), EAST)
CHANGES = [
    changes.Create("origin", SETUP),
    *(
        changes.Configure(replace(SETUP, format=each, deals=9, finalists=4, hints=True))
        for each in Format
    ),
    changes.Enter(1, pairs("甲乙")),
    changes.CheckIn((1, 2), True),
    changes.Withdraw(1, True),
    changes.Fine(1, 0.5, 2),
    changes.RoundDraw(1, (((1,), (2,)), ((3,),)), True),
    changes.Swap(1, 2, 3),
    changes.SetRoundClock(1, 2.5, True),
    changes.SetSheet(PLACE, SHEET, True),
    changes.Forfeit(PLACE, (3, 4)),
    changes.RuleLevels(PLACE, RULING),
    changes.CallFoul(PLACE, Team.EAST_WEST, SHEET),
    changes.Connect(2, changes.TableLogin("user", "hash")),
    changes.End(),
    changes.UndoChange(3),
]
SINCE_2 = [LoggedChange(changes.Redraw(2, (((1,), (3,)),)), Author.ORGANISER, 1.5)]
MATCH = NewMatch(Game.GUANDAN, COMPETITION, fixture=FIXTURE)
VALUES = [
    *(LoggedChange(change, list(Author)[number % 3], 1.5) for number, change in enumerate(CHANGES)),
    TableOrder(
        MATCH, SHEET, True, (RULING,), (Team.EAST_WEST,), 2.5, True, TableReport(FIXTURE, SHEET)
    ),
]


def test_every_type_is_read_and_written_as_in_its_example():
    first, second = (
        Path(__file__).with_name(f"event-{n}.jsonl").read_text("utf-8").splitlines() for n in (1, 2)
    )
    examples = CHANGES + [each.change for each in SINCE_2]
    assert set(map(type, examples)) == set(changes.Change.__args__)
    assert list(map(event_format.decode, first)) == VALUES
    assert list(map(event_format.decode, second)) == VALUES + SINCE_2
    assert list(map(event_format.encode, VALUES + SINCE_2)) == second
    with pytest.raises(event_format.NewerError):
        event_format.decode(json.dumps(json.loads(first[0]) | {"v": 3}))


@pytest.fixture
def file(tmp_path):
    """One round of four pairs, which is the whole event, with table 1's result."""
    made = EventFile.create(tmp_path, replace(SETUP, seeded=True), pairs("ABCD"))
    made.commit(next_draw(made.event))
    made.commit(changes.SetSheet(made.event.round.place(1), SHEET))
    return made


def finish_it(file):
    assert file.commit(changes.SetSheet(file.event.round.place(2), final_sheet((5, 5)))) is None


def test_random_damage_loses_no_entry_that_a_copy_holds_and_nothing_in_silence():
    assert {"mended", "lost, and said so"} <= event_damage.run(75, seed=1).keys()


@pytest.mark.parametrize(
    ("module", "name", "broken"),
    [
        pytest.param(checksums, "is_intact_line", lambda line: line[9:10].isdigit(), id="sums"),
        pytest.param(event_copies, "merge_lines", lambda one, other: list(one), id="merging"),
        pytest.param(event_copies.EventCopies, "report", lambda *_: (RECOVERED,), id="telling"),
    ],
)
def test_the_damage_trial_fails_a_store_that_lacks_a_part(monkeypatch, module, name, broken):
    monkeypatch.setattr(module, name, broken)
    with pytest.raises((AssertionError, StoreError, ValueError)):
        event_damage.run(75, seed=1)


def told(report):
    return say(report, Language.ENGLISH)


def test_the_backup_makes_good_what_both_copies_have_lost(file, tmp_path):
    finish_it(file)
    for path in event_copies.files_of(file.path)[:2]:
        path.write_bytes(b"")
    assert "Everything was recovered" in told(mend_events(tmp_path))
    event_copies.files_of(file.path)[2].unlink()
    opened = EventFile(file.path)
    assert (opened.event, opened.damage) == (file.event, ())


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda raw: raw.replace(b"[5,5]", b"[5,6]"), id="changed"),
        pytest.param(lambda raw: b"".join(raw.splitlines(True)[:-1]), id="cut at a line's end"),
    ],
)
def test_what_every_copy_has_lost_is_told_by_the_commands(file, tmp_path, spoil):
    finish_it(file)
    for path in event_copies.files_of(file.path):
        path.write_bytes(spoil(path.read_bytes()))
    assert [*EventFile(file.path).event.round.unfinished] == [2]
    for words in (["standings"], ["event", "standings"], ["backup", tmp_path / "a.zip"]):
        assert "Event 1 has lost changes" in cardtable(*words, "--data", tmp_path).stderr
    assert "event 1 has lost changes" in cardtable("doctor", "--data", tmp_path).stdout.lower()
    cardtable("restore", tmp_path / "a.zip", "--data", tmp_path / "new")
    assert "lost changes" in told(newest_event_file(tmp_path / "new").damage)


def test_a_hall_starts_and_says_so_when_its_event_is_too_damaged_to_open(file, tmp_path):
    for path in event_copies.files_of(file.path):
        path.write_bytes(b"")
    hall = Hall(tmp_path, Language.ENGLISH, "http://hall", Clock(), MatchPoints())
    assert (hall.newest, "Event 1 is too damaged" in told(hall.damage)) == (None, True)
    assert hall.create(SETUP) is None
    assert hall.newest.number == 2


def test_a_restore_replaces_the_events_and_can_be_undone(file, tmp_path):
    for name in "甲乙":
        EventFile.create(other := tmp_path / "other", replace(SETUP, name=name))

    def names():
        return [EventFile(path).event.setup.name for path in event_copies.event_paths(other)]

    cardtable("backup", tmp_path / "one.zip", "--data", tmp_path)
    cardtable("restore", tmp_path / "one.zip", "--data", other)
    assert names() == ["周赛"]
    cardtable("backup", tmp_path / "old.zip", "--data", other / "replaced-1")
    cardtable("restore", tmp_path / "old.zip", "--data", other)
    assert names() == ["甲", "乙"]
    with folder.used_by_hall(other):
        assert "Stop it first" in cardtable("restore", tmp_path / "one.zip", "--data", other).stderr


def test_two_programs_can_write_and_a_failing_disk_changes_nothing(file):
    other = EventFile(file.path)
    finish_it(other)
    assert file.commit(changes.Withdraw(1, True)) is None
    assert (file.event.round.done, other.catch_up(), other.event) == (True, True, file.event)
    (lock := file.path.with_name("lock")).unlink()
    lock.mkdir()
    assert file.commit(changes.Withdraw(2, True)) is not None
    assert file.event == EventFile(file.path).event == other.event


def test_an_event_counts_for_the_club_once_it_is_over_and_is_in_the_backup(file, tmp_path):
    club = ClubStandings(data=tmp_path)
    with closing(database.connect(tmp_path / database.FILE_NAME)) as connection:
        store_match(connection, ("A1", "甲", "乙", "丙"), [(0, 2, 1, 3)])

        def of_a1(**which):
            row = next(
                r
                for r in club.standings(connection, Game.GUANDAN, **which)
                if "A2" in r.names or (not which.get("pairs") and "A1" in r.names)
            )
            return row.names, row.matches, row.match_points, row.level_difference

        assert of_a1() == (("A1",), 1, 2, 3)
        finish_it(file)
        assert of_a1() == of_a1(tonight=True) == (("A1",), 2, 4, 9)
        assert of_a1(pairs=True) == (("A1", "A2"), 1, 2, 6)
        archive.write(connection, tmp_path, tmp_path / "backup.zip")
    archive.stage(tmp_path / "backup.zip", new := tmp_path / "new")
    archive.swap_in(new)
    assert newest_event_file(new).event == file.event
