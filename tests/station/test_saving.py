"""Disks that refuse, and USB sticks, on a real station."""

import sqlite3
import time
from contextlib import closing

import pytest

from controller.station import main_loop
from controller.station.assembly import Installation
from controller.station.doctor import checks, readers
from controller.station.doctor.report import report
from controller.station.main_loop import serve
from controller.station.setup import sticks
from controller.station.station import StopReason
from controller.storage import database, folder, history
from controller.storage.history import History
from controller.storage.matches import stored_matches
from controller.storage.roster import add_players
from display.inputs import Choose, PushButton
from harness.assembled_station import AssembledStation
from harness.command import cardtable

DEAL = ("0", "2", "1", "accept")


def box_on(data):
    data.mkdir(exist_ok=True)
    (data / "settings.toml").write_text('language = "en"')
    return AssembledStation(data)


def stop(box):
    box.station.close()
    box.history.close()


def deals_on_disk(data):
    with history.reading(data) as (connection, told):
        assert not told
        return [len(stored.match.scored) for stored in stored_matches(connection)]


def played(data, deals):
    box = box_on(data)
    box.tap("start", *DEAL * deals)
    stop(box)


def refusing_disk(monkeypatch):
    def refuse(*_):
        raise sqlite3.OperationalError("disk I/O error")

    monkeypatch.setattr(database, "connect", refuse)
    monkeypatch.setattr(folder, "write_copy", refuse)


@pytest.mark.parametrize("seconds", [11, 0], ids=["caught-up", "stopped-at-once"])
def test_a_start_on_a_disk_that_refuses_resumes_and_saves_once_it_can(
    tmp_path, monkeypatch, seconds
):
    played(tmp_path, 1)
    with monkeypatch.context() as disk:
        refusing_disk(disk)
        box = AssembledStation(tmp_path)
        box.tap(*DEAL)
        assert "not being saved" in box.station.scene().warning
    box.wait(seconds)
    if seconds:
        box.tap(*DEAL)
        assert (box.station.scene().warning, deals_on_disk(tmp_path)) == ("", [3])
    stop(box)
    assert deals_on_disk(tmp_path) == [3 if seconds else 2]
    assert not folder.databases_set_aside(tmp_path)


def test_what_was_played_unsaved_is_saved_by_a_clean_stop_just_after_the_disk_is_freed(tmp_path):
    box = box_on(tmp_path)
    box.tap("start")
    box.history.connection.execute("PRAGMA query_only = ON")
    box.tap("0", "play_on", *DEAL[1:])
    box.history.connection.execute("PRAGMA query_only = OFF")
    assert box.station.store.behind
    stop(box)
    assert deals_on_disk(tmp_path) == [1]


def test_the_table_says_what_it_mended(tmp_path):
    played(tmp_path, 1)
    (tmp_path / database.FILE_NAME).unlink()
    box = AssembledStation(tmp_path)
    assert box.panel.lines == (
        "The file of scores was missing or empty",
        "The latest play is lost. Check the score sheet",
    )
    stop(box)


@pytest.fixture
def plugged_in(monkeypatch):
    mounted = []
    monkeypatch.setattr(sticks, "mounted_sticks", lambda: mounted)
    return mounted


def until(box, happened):
    """Step the station, whose work on sticks takes real time, until something has happened."""
    deadline = time.monotonic() + 30
    while not happened():
        assert time.monotonic() < deadline
        time.sleep(0.002)
        box.wait(0.2)


def worked(box):
    until(box, lambda: box.panel.key != "stick_working" or box.station.stop_reason)
    return box.panel.lines


def test_a_stick_that_holds_this_tables_backup_is_kept_up_to_date(tmp_path, plugged_in):
    plugged_in += (tmp_path / name for name in ("empty", "foreign", "own"))
    for stick in plugged_in:
        stick.mkdir()
    for club, stick in (("club", "own"), ("other", "foreign")):
        played(tmp_path / club, 1)
        cardtable("backup", tmp_path / stick / "made.zip", "--data", tmp_path / club)
    made, automatic = (tmp_path / "own" / name for name in ("made.zip", "cardtable-auto-1.zip"))
    before = made.read_bytes()
    box = AssembledStation(tmp_path / "club")
    box.tap(*DEAL)
    until(box, automatic.exists)
    box.tap(*DEAL)
    box.station.stop_reason = StopReason.QUIT
    stop(box)
    cardtable("restore", automatic, "--data", tmp_path / "fresh")
    assert deals_on_disk(tmp_path / "fresh") == [3]
    assert [len([*stick.iterdir()]) for stick in plugged_in] == [0, 1, 2]
    assert made.read_bytes() == before


def test_a_stick_carries_the_history_to_a_fresh_card_by_the_menu_alone(
    tmp_path, monkeypatch, plugged_in
):
    played(tmp_path / "old", 2)
    (stick := tmp_path / "stick").mkdir()
    box = AssembledStation(tmp_path / "old")
    box.menu("setup", "backup")
    assert "No USB stick" in worked(box)[0]
    plugged_in.append(stick)
    box.tap("again")
    assert worked(box)[1:] == ("Matches: 1", "The stick can be taken out")
    stop(box)
    (name,) = (path.name for path in stick.iterdir())
    route = "more", "group:table", "setup", "restore", name, "yes"
    keys, shown = iter([PushButton("hint", held=True), *map(Choose, route)]), []

    def run_once(station, screen, now):
        station.step(now)
        shown.append(station.scene().panel.key)
        if shown[-1] == "restored":
            station.stop_reason = StopReason.QUIT
        elif shown[-1] != "stick_working":
            station.handle_input(next(keys), now)

    monkeypatch.setattr(main_loop, "run_once", run_once)
    monkeypatch.setattr(main_loop.signal, "signal", lambda *_: None)
    stop(box_on(fresh := tmp_path / "fresh"))
    serve(Installation(fresh, fresh / "settings.toml"))
    assert deals_on_disk(fresh) == [2]


def test_a_damaged_backup_on_a_stick_is_named_and_changes_nothing(tmp_path, plugged_in):
    played(tmp_path / "club", 1)
    (tmp_path / "cardtable-1.zip").write_bytes(b"junk")
    box = AssembledStation(tmp_path / "club")
    plugged_in.append(tmp_path)
    box.menu("setup", "restore")
    worked(box)
    box.tap("cardtable-1.zip", "yes")
    assert ("is damaged" in worked(box)[0], box.station.stop_reason) == (True, None)
    stop(box)


def test_the_doctors_report_has_no_name_card_or_path(tmp_path, monkeypatch):
    monkeypatch.setattr(readers, "LISTEN_SECONDS", 0)
    data = tmp_path / "张三"
    with closing(History(data)) as held:
        add_players(held.connection, ["李四\U0010fffd"])
    (data / "decks").mkdir()
    (data / "decks" / "王五.csv").write_text("tag,card\nE004015012345678,SQ\nE004015012345678,SQ")
    (data / "settings.toml").write_text('[[reader]]\nprotocol = "bridge"\nport = "/dev/absent"')
    findings = list(checks.check_all(data, data / "settings.toml"))
    told, sent = "\n".join(each.summary for each in findings), report(findings)
    secrets = ["张三", "王五", "\U0010fffd", "E004015012345678"]
    assert [(secret in told, secret in sent) for secret in secrets] == [(True, False)] * 4
    assert all(part in sent for part in ("python: 3", "FAULT zone 0: /dev/absent", "0 matches"))
