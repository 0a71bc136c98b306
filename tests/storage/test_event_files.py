"""The example files stand for what users have stored. Add lines to them, and change none."""

import json
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from controller.rules.cards import Rank
from controller.rules.games import Game
from controller.rules.seats import Team
from controller.storage import archive, database, event_format
from controller.storage.club_standings import ClubStandings
from controller.storage.database import StoreError
from controller.storage.event_files import EventFile
from controller.table.log import Fixture, NewMatch
from controller.tournament import changes
from controller.tournament.changes import Author, LoggedChange
from controller.tournament.draws import next_draw
from controller.tournament.fixtures import TableOrder, TableReport
from controller.tournament.setup import Format, ScoringRules, Setup, TieBreak
from controller.tournament.sheet import LevelsRuling, PlayedDeal, Sheet, final_sheet
from harness.events import COMPETITION, newest_event_file, pairs
from harness.positions import EAST, finish
from harness.stored_matches import store_match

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


def test_damage_to_either_copy_loses_nothing_and_is_made_good(file):
    copies = [file.path.with_suffix(suffix) for suffix in (".log", ".spare")]
    sound = copies[0].read_bytes()
    for seed in range(60):
        chance, harmed = Random(seed), bytearray(sound)
        at = chance.randrange(len(sound))
        harmed[at] ^= 1 << chance.randrange(8)
        copies[seed % 2].write_bytes(chance.choice([harmed, sound[:at], b""]))
        copies[1 - seed % 2].write_bytes(sound)
        opened = EventFile(file.path)
        assert (opened.event, opened.damage) == (file.event, None)
        finish_it(opened)
        copies[1 - seed % 2].unlink()
        assert EventFile(file.path).event == opened.event


def test_what_both_copies_have_lost_is_told(file):
    finish_it(file)
    for path in file.path.parent.glob("1.*"):
        path.write_bytes(path.read_bytes().replace(b"[15,9]", b"[15,8]"))
    opened = EventFile(file.path)
    assert ([*opened.event.round.unfinished], dict(opened.damage.facts)) == ([1], {"count": 1})
    for path in file.path.parent.glob("1.*"):
        path.write_bytes(b"")
    with pytest.raises(StoreError):
        EventFile(file.path)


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
