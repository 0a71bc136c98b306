"""Damages the files of an event at random.

What survives is judged without the product: an entry is held if its line still stands, byte for
byte, in any of the files.
"""

import shutil
import tempfile
from collections import Counter
from pathlib import Path
from random import Random

from controller.storage.club_standings import ClubStandings
from controller.storage.event_copies import event_paths
from controller.storage.event_files import DamagedEventError, EventFile, mend_events
from controller.tournament import changes
from controller.tournament.draws import next_draw
from controller.tournament.setup import Setup
from controller.tournament.sheet import final_sheet
from controller.words.translation import Language, say
from harness.events import COMPETITION, pairs
from tests.damage.disks import harm

CASES_AN_EVENT = 25
FILES = LOG, SPARE, BACKUP, HEAD = (
    "events/1.log",
    "events/1.spare",
    "backups/event-1.log",
    "events/1.tip",
)
VICTIMS = (
    [LOG],
    [SPARE],
    [HEAD],
    [LOG, SPARE],
    [LOG, SPARE, HEAD],
    [LOG, SPARE, BACKUP],
    [LOG, SPARE, BACKUP],
    [LOG, SPARE, BACKUP, HEAD],
)


def played_event(data, chance):
    """Store an event of a few rounds, and return its entries."""
    file = EventFile.create(data, Setup("周赛", COMPETITION), pairs("ABCDEFGH"))
    for _ in range(chance.randint(1, 3)):
        assert file.commit(next_draw(file.event)) is None
        for table in range(1, 5):
            sheet = final_sheet((chance.randint(2, 14), chance.randint(2, 14)))
            assert file.commit(changes.SetSheet(file.event.round.place(table), sheet)) is None
    return file.entries


def _contents(data):
    return {name: (data / name).read_bytes() for name in FILES if (data / name).exists()}


def _entries(data):
    try:
        return EventFile(data / "events/1").entries
    except DamagedEventError:
        return []


def trial(original, truth, scratch, chance):
    """Damage a copy of the event, and return how that ended. Raises AssertionError."""
    data = Path(shutil.copytree(original, scratch / "data"))
    harms = [harm(data / name, chance) for name in chance.choice(VICTIMS)]
    if not (before := _contents(data)):
        return "every file is gone"
    standing = {line for raw in before.values() for line in raw.splitlines()}
    held = [line in standing for line in (original / LOG).read_bytes().splitlines()]

    assert event_paths(data), f"the event has vanished: {harms}"
    read, told = _entries(data), ClubStandings(data=data).damage()
    assert _contents(data) == before, f"reading changed a file: {harms}"
    report = say(mend_events(data), Language.ENGLISH)
    assert (_entries(data), bool(report)) == (read, bool(told)), harms
    for name, raw in before.items():
        kept = (each.read_bytes() for each in data.rglob("*") if each.is_file())
        assert name == HEAD or any(now.startswith(raw) for now in kept), f"overwritten: {harms}"

    if not held[0]:
        assert "too damaged to open" in report, (report, harms)
        return "lost, and said so"
    due = [entry if is_held else None for entry, is_held in zip(truth, held, strict=True)]
    assert (read + [None] * len(due))[: len(due)] == due, f"lost or wrong: {harms}"
    assert not any(read[len(due) :]), f"an entry is invented: {harms}"
    if all(held):
        return "mended" if report else "unharmed"
    assert "Check the" in report, f"lost in silence: {report} {harms}"
    return "lost, and said so"


def run(cases, seed):
    """Run so many trials, and count how they ended."""
    outcomes = Counter()
    for first in range(0, cases, CASES_AN_EVENT):
        with tempfile.TemporaryDirectory() as folder:
            truth = played_event(Path(folder), Random(f"event {seed} {first}"))
            for case in range(first, min(cases, first + CASES_AN_EVENT)):
                with tempfile.TemporaryDirectory() as scratch:
                    chance = Random(f"{seed} {case}")
                    outcomes[trial(Path(folder), truth, Path(scratch), chance)] += 1
    return outcomes
