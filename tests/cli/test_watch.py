"""`cardtable watch` on tapes, videos and stored evidence."""

import struct
from contextlib import closing
from functools import cache
from random import Random

import cv2
import numpy as np
import pytest

from controller.exchange.export import records
from controller.exchange.tag_maps import write_tags
from controller.rules.games import PRESETS, Game
from controller.rules.moves import TrackingMode
from controller.sim.pads import TAGS
from controller.sim.simulated_table import SimulatedTable, SimulationOptions
from controller.sim.surface import PIECES
from controller.sim.trial import Trial
from controller.sim.truth import plain_bot
from controller.storage import database, evidence
from controller.table.log import NewMatch
from hardware import bridge_lines
from harness.command import cardtable
from harness.tapes import record_tape
from vision.render.fakes import FakeOverheadCamera

one_deal_or_two = pytest.mark.parametrize("deals", [1, pytest.param(2, marks=pytest.mark.slow)])


@pytest.fixture
def short_tape(tmp_path):
    """A tape on which east lays one card, with its tag map beside it."""
    write_tags(tmp_path / "tags.csv", TAGS)
    lines = (
        b"%.1f %s" % (tick / 10, bridge_lines.encode("SCAN", zone, 1, *tags))
        for tick in range(60)
        for zone in range(4)
        for tags in [[PIECES[0].tag] if zone == 1 and tick > 10 else []]
    )
    (tmp_path / "short.tape").write_bytes(b"".join(lines))
    return tmp_path / "short.tape"


def watch(path, *options, tags=None):
    tags = ["--tags", tags.with_name("tags.csv")] if tags else []
    return cardtable("watch", path, "--game", "guandan", "--language", "en", *tags, *options)


def told(record):
    plays = [(play["seat"], *sorted(play["cards"])) for play in record["plays"] if play["cards"]]
    return record["level"], record.get("result"), plays


@one_deal_or_two
def test_a_tape_is_scored_as_the_table_scored_it_and_no_face_was_shown(tmp_path, deals):
    path = tmp_path / "evening.tape"
    played = record_tape(path, Game.GUANDAN, deals)
    watched = watch(path, "--json", tags=path).lines
    assert list(map(told, watched)) == list(map(told, played))
    assert [(each["asked"], each["shown"]) for each in watched] == [(0, [])] * deals
    for record in watched:
        assert record["screen"][-1]["result"]
        assert not any(screen["faces"] for screen in record["screen"])


def test_a_match_is_narrated_from_the_levels_given(short_tape):
    done = watch(short_tape, "--levels", "5", "J", "--first", "east", tags=short_tape)
    heading, *plays = done.stdout.splitlines()
    assert "J" in heading
    assert any(line.strip().startswith("East") for line in plays)


@pytest.mark.slow
def test_a_damaged_line_is_named_after_the_finished_deals_and_their_score_sheet(tmp_path):
    path = tmp_path / "evening.tape"
    played = record_tape(path, Game.GUANDAN, deals=2)
    lines = path.read_text().splitlines(keepends=True)
    kept = lines[: len(lines) * 3 // 4]
    (tmp_path / "bad.tape").write_text("".join([*kept, "9999 $SCAN,0,1*00\n"]))
    done = watch(tmp_path / "bad.tape", tags=path)
    assert done.stderr == f"cardtable: {tmp_path}/bad.tape, line {len(kept) + 1}: wrong checksum\n"
    assert done.exit_code == 2
    assert f" {played[1]['level']} " in done.stdout.rpartition("┡")[2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2 $SCAN,0,1*1E\n1 $SCAN,0,1*1E\n", "line 2: the time runs backwards, from 2 to 1"),
        ("$SCAN,0,1*1E\n", "line 1: a line must begin with its time"),
        ("nan $SCAN,0,1*1E\n", "line 1: a line must begin with its time"),
        ("1 $SCAN,0,1*00\n", "line 1: wrong checksum"),
        ("", "the tape is empty"),
    ],
)
def test_a_bad_tape_gets_one_line(short_tape, tmp_path, text, cause):
    (tmp_path / "bad.tape").write_text(text)
    done = watch(tmp_path / "bad.tape", tags=short_tape)
    assert (done.exit_code, cause in done.stderr, done.stderr.count("\n")) == (2, True, 1)


@pytest.mark.parametrize("text", ["", "tag,card\nE0040150A1B2C3D4,SA\n"], ids=["empty", "other"])
def test_a_tag_map_of_another_deck_gets_one_line(short_tape, tmp_path, text):
    (tmp_path / "tags.csv").write_text(text)
    (line,) = watch(short_tape, tags=short_tape).stderr.splitlines()
    assert line.endswith("none of its tags is in the tag map")


def test_a_tape_needs_its_tag_map(short_tape, tmp_path):
    assert "give its tag map with --tags" in watch(short_tape).stderr
    (tmp_path / "tags.csv").unlink()
    assert f"{tmp_path}/tags.csv" in watch(short_tape, tags=short_tape).stderr


@cache
def scenes():
    """Return pictures of the bare table, of south's pair, and of east's pair that beats it."""
    camera = FakeOverheadCamera(2)
    bare = camera.picture()
    camera.lay(0, {1: "D3", 2: "C3"})
    led = camera.picture()
    camera.lay(1, {3: "DA", 4: "CA"})
    return bare, led, camera.picture()


def film(path, codec="mp4v", turn=lambda picture: picture):
    """Write those scenes as a video of seven seconds, at five frames a second."""
    bare, led, beaten = (np.ascontiguousarray(turn(picture)) for picture in scenes())
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), 5, bare.shape[1::-1])
    for picture in [bare] * 5 + [led] * 15 + [beaten] * 15:
        writer.write(picture)
    writer.release()
    return path


def tag_as_turned(path):
    """Write a quarter turn clockwise into the track's matrix, as a phone held upright does."""
    data = bytearray(path.read_bytes())
    matrix = data.rindex(b"tkhd") + 44
    one = 1 << 16
    data[matrix : matrix + 36] = struct.pack(">9i", 0, one, 0, -one, 0, 0, 0, 0, 1 << 30)
    path.write_bytes(data)


def test_a_phone_video_is_turned_by_its_tag_and_the_screen_is_given_as_it_changed(tmp_path):
    path = film(tmp_path / "牌局.mp4", turn=np.rot90)
    tag_as_turned(path)
    (record,) = watch(path, "--json").lines
    assert told(record) == ("2", None, [(0, "C3", "D3"), (1, "CA", "DA")])
    *_, led, beaten = record["screen"]
    assert (int(led["at"]), led["turn"], led["lying"]) == (1, 1, [2, 0, 0, 0])
    assert (int(beaten["at"]), beaten["turn"], beaten["lying"]) == (4, 2, [2, 2, 0, 0])
    assert sorted(beaten["faces"]) == ["C3", "CA", "D3", "DA"]
    assert (beaten["counts"], beaten["result"]) == ([None] * 4, False)


def test_a_video_filmed_from_another_side_is_drawn_again_with_its_plays(tmp_path):
    path, out = film(tmp_path / "in.mp4", turn=lambda p: p[::-1, ::-1]), tmp_path / "out.mp4"
    (record,) = watch(path, "--json", "--south", "top", "--draw", out).lines
    assert told(record) == ("2", None, [(0, "C3", "D3"), (1, "CA", "DA")])
    drawn, gold = cv2.VideoCapture(str(out)), []
    while (frame := drawn.read()[1]) is not None:
        gold.append(cv2.inRange(frame[150:750], (40, 170, 220), (130, 230, 255)).any(axis=0).sum())
    assert (len(gold), gold[5] < 20, gold[-1] > 100) == (69, True, True)
    for name, cause in ((path, "there already"), (tmp_path / "no" / "a.mp4", "cannot write")):
        assert cause in watch(path, "--draw", name).stderr


def test_a_video_that_is_cut_off_or_unreadable_gets_one_line(tmp_path):
    whole = film(tmp_path / "whole.avi", "MJPG", lambda p: p[::4, ::4]).read_bytes()
    for data, cause in ((whole[: len(whole) // 3], "cut off"), (bytes(999), "not a video")):
        (tmp_path / "bad.avi").write_bytes(data)
        done = watch(tmp_path / "bad.avi")
        assert (done.exit_code, cause in done.stderr, done.stderr.count("\n")) == (2, True, 1)


@one_deal_or_two
def test_the_evidence_of_the_last_deals_is_kept_and_gives_the_same_record(
    tmp_path, monkeypatch, deals
):
    monkeypatch.setattr(evidence, "FINISHED_KEPT", 1)
    with closing(database.connect(tmp_path / database.FILE_NAME)) as connection:
        rig = SimulatedTable(SimulationOptions(seed=2), connection)
        setup = NewMatch(Game.GUANDAN, PRESETS[Game.GUANDAN]["home"], TrackingMode.WATCHED)
        *_, match = Trial(rig, setup, plain_bot(Random(2))).deals(deals)
        rig.surface.lay(0, PIECES[:1])
        rig.wait(3)
        rig.close()
    (tmp_path / "kept.jsonl").write_text(cardtable("evidence", "--data", tmp_path).stdout)
    (record,) = cardtable("watch", tmp_path / "kept.jsonl", "--json").lines
    assert told(record) == told(list(records(match))[deals - 1])


def test_recognize_gives_each_play_of_a_video_once_with_its_time_and_seat(tmp_path):
    lines = cardtable("recognize", film(tmp_path / "game.mp4"), "--json").lines
    plays = [(int(line["at"]), line["seat"], sorted(line["cards"])) for line in lines]
    assert plays == [(1, 0, ["C3", "D3"]), (4, 1, ["CA", "DA"])]


def dimmed(picture):
    return picture // 14


def blurred(picture):
    return cv2.GaussianBlur(picture, (0, 0), 7)


def from_afar(picture):
    small = cv2.resize(picture, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    return cv2.copyMakeBorder(small, 224, 226, 400, 400, cv2.BORDER_CONSTANT, value=(60, 90, 40))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (dimmed, "too dark"),
        (blurred, "blurred"),
        (from_afar, "too high"),
        (lambda picture: np.full_like(picture[:360, :640], 120), "No card is laid"),
    ],
    ids=["dark", "out-of-focus", "too-far", "no-cards"],
)
def test_a_video_that_cannot_be_read_gets_a_line_that_names_the_cause(tmp_path, spoil, cause):
    path = film(tmp_path / "bad.mp4", turn=spoil)
    assert cause in watch(path, "--json").stderr


def test_recognize_names_the_cause_too(tmp_path):
    path = film(tmp_path / "bad.mp4", turn=lambda picture: dimmed(picture[::3, ::3]))
    assert "too dark" in cardtable("recognize", path).stderr
