"""`cardtable backup` and `restore`."""

import json
import zipfile
from contextlib import closing
from random import Random

import pytest
from typer.testing import CliRunner

from controller.cli.main import app
from controller.storage import archive, backups
from controller.storage.database import FILE_NAME, StoreError
from controller.storage.history import History
from harness.bench import Bench
from harness.positions import guandan_terms
from harness.stored_matches import store_match

NAMES = ("甲", "乙", "丙", "丁")


def cardtable(data, *words):
    return CliRunner().invoke(app, [*map(str, words), "--data", str(data)])


def club(data, matches):
    with closing(History(data)) as held:
        for _ in range(matches):
            store_match(held.connection, NAMES, [(0, 2, 1, 3), (1, 0, 2, 3)])
    backups.back_up(data)
    (data / "settings.toml").write_text(f"# {matches}")
    return cardtable(data, "export").stdout


def files(data):
    return {path: path.read_bytes() for path in data.rglob("*") if path.is_file()}


@pytest.fixture
def saved(tmp_path):
    club(tmp_path / "club", 2)
    (tmp_path / "club" / "decks").mkdir()
    for name in ("decks/红.csv", "phones.json", "hotspot.txt"):
        (tmp_path / "club" / name).write_text(name)
    assert cardtable(tmp_path / "club", "backup", tmp_path / "club.zip").exit_code == 0
    return tmp_path / "club.zip"


def test_a_backup_brings_the_history_and_the_set_up_to_a_fresh_card_but_no_secret(tmp_path, saved):
    assert cardtable(tmp_path / "fresh", "restore", saved).exit_code == 0
    for words in (["export"], ["standings", "--json"]):
        old, new = (cardtable(tmp_path / name, *words) for name in ("club", "fresh"))
        assert (new.stdout, new.stderr) == (old.stdout, "") != ("", "")
    names = {path.name for path in (tmp_path / "fresh").rglob("*")}
    assert names & {"红.csv", "settings.toml", "phones.json", "hotspot.txt"} == {
        "红.csv",
        "settings.toml",
    }


def test_a_restore_keeps_what_it_replaces_and_the_next_start_does_not_bring_it_back(
    tmp_path, saved
):
    before = club(data := tmp_path / "other", 3)
    assert str(data / "replaced-1") in cardtable(data, "restore", saved).stdout
    with closing(History(data)) as held:
        assert not held.report
    assert cardtable(data, "export").stdout == cardtable(tmp_path / "club", "export").stdout
    assert cardtable(data / "replaced-1", "export").stdout == before
    assert (data / "replaced-1" / "settings.toml").read_text() == "# 3"


def test_a_damaged_backup_is_refused_or_else_restores_whole(tmp_path, saved):
    raw, chance, refused = saved.read_bytes(), Random(1), 0

    def unpacked():
        archive.stage(saved, tmp_path / "fresh")
        found = files(tmp_path / "fresh")
        return {
            path: held for path, held in found.items() if not path.name.endswith(("-shm", "-wal"))
        }

    whole = unpacked()
    for place in (*chance.sample(range(len(raw)), 40), *range(len(raw) - 260, len(raw), 2)):
        saved.write_bytes(raw[:place] + bytes([raw[place] ^ 1 << place % 8]) + raw[place + 1 :])
        try:
            assert unpacked() == whole
        except StoreError:
            refused += 1
    assert refused > 40


def rewritten(path, change):
    with zipfile.ZipFile(path) as old:
        members = {name: old.read(name) for name in old.namelist()}
    contents = json.loads(members[archive.CONTENTS])
    change(members, contents)
    with zipfile.ZipFile(path, "w") as new:
        for name, held in (members | {archive.CONTENTS: json.dumps(contents)}).items():
            new.writestr(name, held)


def newer_database(members, contents):
    members[FILE_NAME] = members[FILE_NAME][:63] + b"\x63" + members[FILE_NAME][64:]


def spoiled_database(members, contents):
    members[FILE_NAME] = members[FILE_NAME].replace(b"accept", b"accent", 1)


def stray_file(members, contents):
    members["../settings.toml"] = b""
    contents["files"].append("../settings.toml")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda members, contents: contents.update(version=2), "newer cardtable"),
        (lambda members, contents: contents.update(version=None), "is damaged"),
        (newer_database, "newer cardtable"),
        (spoiled_database, "is damaged"),
        (stray_file, "is damaged"),
        (lambda members, contents: members.pop(FILE_NAME), "is damaged"),
        (lambda members, contents: members.update({FILE_NAME: b""}), "is damaged"),
    ],
)
def test_a_backup_that_is_newer_or_unsound_changes_nothing(tmp_path, saved, change, message):
    club(data := tmp_path / "other", 1)
    rewritten(saved, change)
    before, done = files(data), cardtable(data, "restore", saved)
    assert (done.exit_code, message in done.stderr, files(data)) == (2, True, before)


def test_a_backup_is_synced_under_its_own_name_as_a_fat_stick_needs(tmp_path, saved, monkeypatch):
    synced = []
    monkeypatch.setattr("controller.storage.safe_writes.sync", synced.append)
    cardtable(tmp_path / "club", "backup", path := tmp_path / "more.zip")
    assert synced[-2:] == [path, tmp_path]


def test_a_restore_waits_for_the_table_to_stop_and_a_backup_does_not(tmp_path, saved):
    with closing(History(tmp_path / "club")):
        assert "already running" in cardtable(tmp_path / "club", "restore", saved).stderr
        assert cardtable(tmp_path / "club", "backup", tmp_path / "more.zip").exit_code == 0


def test_a_backup_replaces_only_an_earlier_one_of_the_same_history(tmp_path, saved):
    club(tmp_path / "other", 1)
    for data, path in (
        (tmp_path / "other", saved),
        (tmp_path / "club", tmp_path / "club" / FILE_NAME),
    ):
        before = path.read_bytes()
        assert "holds something else" in cardtable(data, "backup", path).stderr
        assert path.read_bytes() == before
    club(tmp_path / "club", 1)
    assert "holds 3 matches" in cardtable(tmp_path / "club", "backup", saved).stdout


def test_a_backup_holds_no_card_of_the_deal_in_play(tmp_path):
    with closing(History(tmp_path / "club")) as held:
        Bench(guandan_terms(), connection=held.connection).play("SQ", "DK")
        assert cardtable(held.data, "backup", tmp_path / "club.zip").exit_code == 0
    with zipfile.ZipFile(tmp_path / "club.zip") as file:
        copy = file.read(FILE_NAME)
    own = (tmp_path / "club" / FILE_NAME).read_bytes()
    assert (b'"SQ"' in own, b'"SQ"' in copy, b"start_deal" in copy) == (True, False, True)


@pytest.mark.parametrize("command", ["export", "standings", "players", "evidence"])
def test_a_reading_command_says_that_the_scores_are_damaged_and_changes_nothing(tmp_path, command):
    club(tmp_path, 2)
    sound = cardtable(tmp_path, command).stdout
    (tmp_path / FILE_NAME).write_bytes(b"junk" * 999)
    done = cardtable(tmp_path, command)
    assert (done.exit_code, done.stdout, "was damaged" in done.stderr) == (0, sound, True)
    assert (tmp_path / FILE_NAME).read_bytes() == b"junk" * 999


def test_a_backup_of_events_is_written_over_only_by_more_of_those_events(tmp_path):
    (names := tmp_path / "pairs.csv").write_text("姓名,姓名\n甲,乙\n丙,丁\n戊,己\n庚,辛\n")
    for hall in ("hall", "other"):
        begun = cardtable(tmp_path / hall, "event", "new", "周赛", "--from", names, "--rounds", 2)
        assert begun.exit_code == 0, begun.stderr
    (tmp_path / "empty").mkdir()
    saved = tmp_path / "club.zip"
    assert "0 matches and 1 event." in cardtable(tmp_path / "hall", "backup", saved).stdout
    before = saved.read_bytes()
    for folder in ("empty", "other"):
        assert "holds something else" in cardtable(tmp_path / folder, "backup", saved).stderr
    assert saved.read_bytes() == before
    assert cardtable(tmp_path / "hall", "event", "draw").exit_code == 0
    assert cardtable(tmp_path / "hall", "backup", saved).exit_code == 0
    assert saved.read_bytes() != before


@pytest.mark.parametrize("kept", ["players", "taught-deck.json"])
def test_a_backup_with_no_match_is_not_written_over_from_another_folder(tmp_path, kept):
    for folder in ("club", "empty"):
        (tmp_path / folder).mkdir()
    (names := tmp_path / "club" / kept).write_text("甲")
    if kept == "players":
        assert cardtable(tmp_path / "club", "players", "--from", names).exit_code == 0
    backed_up = (
        cardtable(tmp_path / folder, "backup", tmp_path / "club.zip").exit_code
        for folder in ("club", "empty", "club")
    )
    assert list(backed_up) == [0, 2, 0]


def test_a_folder_among_the_recordings_does_not_spoil_the_backup(tmp_path):
    club(data := tmp_path / "club", 1)
    (data / "voices/zh/take.2").mkdir(parents=True)
    (data / "voices/zh/pass.WAV").write_text("sound")
    assert cardtable(data, "backup", tmp_path / "a.zip").exit_code == 0
    assert cardtable(tmp_path / "new", "restore", tmp_path / "a.zip").exit_code == 0
    assert (tmp_path / "new/voices/zh/pass.WAV").read_text() == "sound"
