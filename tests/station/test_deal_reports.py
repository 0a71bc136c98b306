"""Saving a deal that went wrong, and filming the next."""

import time
from contextlib import closing
from functools import partial
from itertools import count
from random import Random

import numpy as np
import pytest

from controller.exchange.replay import result_json
from controller.fitting.recordings import read_recording, recordings_in
from controller.rules.games import PRESETS, Game
from controller.rules.moves import TrackingMode
from controller.sim.simulated_table import SimulatedTable, SimulationOptions
from controller.sim.surface import PIECES
from controller.sim.trial import Trial
from controller.sim.truth import plain_bot
from controller.station.scores.deal_reports import FOLDER, DealReports
from controller.storage import database
from controller.table import commands
from controller.table.log import NewMatch
from harness.command import cardtable
from harness.menus import tap_menu
from harness.positions import finish
from vision.capture import recording
from vision.capture.recording import VideoRecorder
from vision.capture.video import VideoReader
from vision.pixels import Frame

NAMES = ("张三", "李四", "王五", "赵六")
SETUP = NewMatch(Game.GUANDAN, PRESETS[Game.GUANDAN]["home"], TrackingMode.WATCHED, NAMES)


@pytest.fixture
def rig(tmp_path):
    with closing(database.connect(tmp_path / database.FILE_NAME)) as connection:
        rig = SimulatedTable(SimulationOptions(seed=2), connection)
        yield rig
        rig.close()


def score_a_short_deal(rig, seat, *order):
    """Lay one card and take it away, and then enter a result."""
    piece = PIECES[seat]
    rig.surface.lay(seat, [piece])
    rig.wait(3)
    rig.surface.lift(seat)
    rig.wait(3)
    rig.station.send(commands.GiveResult(len(rig.station.table.match.scored), finish(*order)))
    rig.station.send(commands.AcceptResult(finish(*order)))
    rig.wait(2)
    return piece.tag


def test_the_menu_and_the_command_save_each_deal_with_its_true_result(rig, tmp_path):
    rig.station.features.append(DealReports(rig.station, tmp_path, record=None))
    rig.station.send(commands.StartMatch(SETUP))
    tags = [score_a_short_deal(rig, seat, 0, 2, 1, 3) for seat in (0, 1)]
    rig.station.send(commands.DealAgain())
    in_play = PIECES[50]
    rig.surface.lay(2, [in_play])
    rig.wait(3)
    tap_menu(rig.station, "report", "save")
    assert "film" not in rig.station.menus.form.choices
    rig.station.send(commands.GiveResult(0, finish(1, 3, 0, 2)))
    assert cardtable("report", tmp_path / FOLDER, "--deal", 1, "--data", tmp_path).exit_code == 0
    second, first = recordings_in(tmp_path / FOLDER)
    for path, tag in zip((first, second), tags, strict=True):
        text = path.read_text("utf-8") + path.with_suffix(".truth").read_text("utf-8")
        assert [each for each in (*tags, in_play.tag, *NAMES) if each in text] == [tag]
        assert '"players"' not in text
    assert [deal.result.gone_out for deal in read_recording(first)] == [(1, 3)]
    assert (
        "no finished deal 3"
        in cardtable("report", tmp_path, "--deal", 3, "--data", tmp_path).stderr
    )


@pytest.mark.slow
def test_a_saved_deal_can_be_fitted_and_watched_again(rig, tmp_path):
    *_, match = Trial(rig, SETUP, plain_bot(Random(2))).deals(2)
    cardtable("report", tmp_path / "out", "--deal", 1, "--data", tmp_path)
    (path,) = recordings_in(tmp_path / "out")
    (deal,) = read_recording(path)
    assert deal.result == match.scored[0].result
    (watched,) = cardtable("watch", path, "--json").lines
    assert watched["result"] == result_json(deal.result)


def camera():
    ticks = count()
    return lambda: Frame(np.full((49, 64, 3), 90, np.uint8), next(ticks) / 5)


def test_a_video_is_made_only_when_asked_for_and_is_marked_until_its_deal_ends(rig, tmp_path):
    station = rig.station
    station.features.append(DealReports(station, tmp_path, partial(VideoRecorder, camera())))
    station.send(commands.StartMatch(SETUP))
    score_a_short_deal(rig, 0, 0, 2, 1, 3)
    tap_menu(station, "report", "save", "close")
    assert (station.scene().warning, [*tmp_path.rglob("*.mkv")]) == ("", [])
    tap_menu(station, "report", "save", "film")
    assert station.scene().warning
    time.sleep(0.3)
    score_a_short_deal(rig, 1, 0, 2, 1, 3)
    assert not station.scene().warning
    with closing(VideoReader(tmp_path / FOLDER / "video-1.mkv")) as video:
        assert [*video.times()][:2] == [0, 0.2]


def test_a_video_stops_before_it_fills_the_disk(tmp_path, monkeypatch):
    monkeypatch.setattr(recording, "LEAST_FREE_BYTES", 10**18)
    recorder = VideoRecorder(camera(), tmp_path / "video.mkv")
    recorder._thread.join(timeout=30)
    assert (recorder.is_recording, recorder.fault) == (False, "the disk is nearly full")
