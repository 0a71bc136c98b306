"""What the table says aloud, and when."""

import csv
import logging
import time
import wave
from random import Random

import pygame
import pytest

from controller.rules.cards import Suit
from controller.rules.games import PRESETS, Game, default_preset
from controller.rules.moves import TrackingMode
from controller.sim.simulated_table import SimulatedTable, SimulationOptions
from controller.sim.trial import Trial
from controller.sim.truth import plain_bot
from controller.station.settings import Calls, VoiceSettings
from controller.station.voice import clip_files
from controller.station.voice.announcer import Announcer
from controller.table import public_knowledge
from controller.table.commands import EnterScore
from controller.table.log import NewMatch
from controller.table.public_deal import PublicDeal
from controller.words.clips import CLIPS, SHIPPED
from controller.words.translation import Language, say
from hardware.fakes.speaker import FakeSpeaker
from hardware.speaker import Loudspeaker
from harness.bench import Bench
from harness.positions import EAST, SOUTH, finish, guandan_terms


def listen(station, clock, calls=Calls.IMPORTANT):
    """Add a voice to a station. Return a function that lists its calls so far, by clip names."""
    speaker = FakeSpeaker(clock)
    station.features.append(Announcer(station, speaker, VoiceSettings(calls=calls)))

    def heard():
        assert all(path.exists() for clips, _ in speaker.played for path in clips)
        return [" ".join(path.stem for path in clips) for clips, _ in speaker.played]

    return heard


def on(bench, calls=Calls.IMPORTANT):
    return listen(bench.station, lambda: bench.now, calls)


def eight(rank):
    return " ".join(f"{suit}{rank}" for suit in "SSDDCCHH")


GOING_OUT = (
    f"S {eight(6)}; sweep; S {eight(7)}; sweep; S {eight(8)}; sweep; S SQ DQ CQ; sweep; N C4"
)
NEWS = ["south left-3", "south place-1", "north takes-over"]


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        (Calls.OFF, []),
        (Calls.IMPORTANT, NEWS),
        (Calls.EVERY, ["bomb", "bomb", "bomb", NEWS[0], "triple-Q", NEWS[1], "single-4", NEWS[2]]),
    ],
)
def test_each_setting_says_its_own_share(calls, expected):
    bench = Bench.guandan(camera=True)
    heard = on(bench, calls)
    bench.act(GOING_OUT)
    bench.wait(5)
    assert heard() == expected


def test_a_call_that_later_play_has_overtaken_is_dropped():
    bench = Bench.guandan(camera=True)
    heard = on(bench, Calls.EVERY)
    for seat, text in enumerate(("S3 D3", "S5 D5", "S9 D9")):
        bench.lay(type(SOUTH)(seat), text, wait=0.3)
    bench.wait(5)
    assert heard() == ["pair-3", "pair-9"]


def test_a_wrong_call_is_taken_back():
    bench = Bench.guandan(camera=True)
    heard = on(bench, Calls.EVERY)
    bench.lay(SOUTH, "S3", wait=0.9)
    bench.lay(SOUTH, "D3", wait=3)
    assert heard() == ["single-3", "correction", "pair-3"]


def test_a_result_the_next_level_and_the_tribute_are_said_once_and_not_again_after_a_restart():
    bench = Bench(guandan_terms(), TrackingMode.SCORE_ONLY)
    heard = on(bench)
    for order in ((0, 2, 1, 3), (1, 0, 2, 3), (1, 0, 3, 2)):
        bench.station.send(EnterScore(finish(*order)))
        bench.wait(10)
    assert heard() == [
        *("double south-north up-3", "level-5", "east-west both-pay"),
        *("east-west up-1", "level-3", "west pays east"),
        *("east-west up-2", "level-5", "north pays east"),
    ]
    bench.restart()
    heard = on(bench)
    bench.press(None, "hint", held=True)
    for key in ("mend_result", "2", "0", "1", "2"):
        bench.station.menus.choose(key)
    bench.wait(10)
    assert heard() == ["south-north up-2", "level-7", "west pays south"]


def test_shengji_has_its_plays_and_points():
    bench = Bench.shengji(trump=Suit.SPADES, camera=True)
    heard = on(bench, Calls.EVERY)
    bench.act("S HK HK HQ HQ; E S3 S3 S4 S4; N H3 H4 H6 H7; W H8 H9 H5 HJ; sweep")
    assert heard() == ["tractor", "ruff", "attackers points-25"]


@pytest.mark.slow
@pytest.mark.parametrize("game", Game)
def test_a_whole_deal_and_its_result_need_only_clips_that_exist(game):
    rig = SimulatedTable(SimulationOptions(seed=4))
    heard = listen(rig.station, lambda: rig.now, Calls.EVERY)
    setup = NewMatch(game, PRESETS[game][default_preset(game)], TrackingMode.WATCHED, deals=1)
    list(Trial(rig, setup, plain_bot(Random(4))).deals(1))
    rig.wait(10)
    assert set(" ".join(heard()).split()) <= set(CLIPS)
    assert heard()[-1].endswith(("win-match", "drawn"))
    assert any("trump" in call or "place-1" in call for call in heard())


def heard_on_pads(south, east):
    bench = Bench.guandan()
    heard = on(bench, Calls.EVERY)
    bench.lay(SOUTH, south, wait=3)
    bench.lay(EAST, east, wait=3)
    bench.act("sweep; E DA")
    bench.press(EAST, wait=3)
    return heard()


def test_cards_that_only_a_pad_has_read_change_nothing_that_is_said(monkeypatch):
    either = ("S3 D3", "S9 D9"), ("S4 D4", "SK DK")
    assert [heard_on_pads(*cards) for cards in either] == [["single-A"]] * 2
    monkeypatch.setattr(
        public_knowledge,
        "public_deal",
        lambda match, *_: PublicDeal(match.deal, len(match.steps), match.deal),
    )
    one, other = (heard_on_pads(*cards) for cards in either)
    assert one != other, "a table that leaks is noticed"


@pytest.mark.parametrize("language", Language)
def test_every_clip_is_shipped_with_what_was_heard_in_it(language):
    with (SHIPPED / f"heard-{language}.csv").open(encoding="utf-8") as file:
        meant = {row[0]: row[1] for row in csv.reader(file)}
    assert meant == {name: words.of(language) for name, words in CLIPS.items()}
    assert {path.stem for path in (SHIPPED / language).iterdir()} == set(CLIPS)
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*.*")) < 3_000_000


def test_a_familys_recording_is_used_and_one_that_is_not_is_named(tmp_path):
    (folder := tmp_path / "zh").mkdir()
    for name in (
        "炸弹.WAV",
        "pair-a.mp3.mp3",
        "straight.m4a",
        "zhadan.wav",
        "._bomb.wav",
        "../tube.ogg",
    ):
        (folder / name).touch()
    used = [
        next(clip_files.recordings_of(c, Language.CHINESE, tmp_path)).name
        for c in ("bomb", "pair-A", "straight")
    ]
    assert used == ["炸弹.WAV", "pair-a.mp3.mp3", "straight.ogg"]
    assert [say(fault, Language.ENGLISH) for fault in clip_files.faults(tmp_path)] == [
        "tube.ogg belongs in the folder zh or en",
        "straight.m4a must be saved as WAV, MP3, Ogg or FLAC",
        "zhadan.wav is not named after any call",
    ]


@pytest.fixture
def caplog(caplog):
    """The simulation lowers the program's logging for good."""
    caplog.set_level(logging.WARNING, "cardtable")
    return caplog


def until_silent(speaker):
    deadline = time.monotonic() + 30
    while speaker.busy:
        assert time.monotonic() < deadline, "the call does not end"
        time.sleep(0.01)
    speaker.close()


def test_a_file_that_does_not_open_gives_way_to_the_next(tmp_path, monkeypatch, caplog):
    (broken := tmp_path / "bomb.wav").write_text("no sound")
    with wave.open(str(good := tmp_path / "good.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(1600))
    lengths = []

    class Sound(pygame.mixer.Sound):
        def play(self):
            lengths.append(round(self.get_length(), 1))

    monkeypatch.setattr(pygame.mixer, "Sound", Sound)
    speaker = Loudspeaker()
    speaker.play([(broken, good), (SHIPPED / "zh" / "bomb.ogg",)], 0.5)
    until_silent(speaker)
    assert (lengths[0], lengths[1] > 0.3, "bomb.wav cannot be played" in caplog.text) == (
        0.1,
        True,
        True,
    )


def test_with_no_sound_device_calls_come_to_nothing(monkeypatch, caplog):
    pygame.mixer.quit()
    monkeypatch.setenv("SDL_AUDIODRIVER", "absent")
    speaker = Loudspeaker()
    speaker.play([(SHIPPED / "zh" / "bomb.ogg",)], 1)
    until_silent(speaker)
    assert caplog.text.count("No sound") == 1
