"""Enrolling a deck, and the doctor's checks of the readers, on fake hardware."""

import threading
import time
from contextlib import contextmanager

import pytest
from typer.testing import CliRunner

from controller.cli.main import app
from controller.exchange.decks import read_decks
from controller.exchange.tag_maps import write_tags
from controller.rules.cards import Card
from controller.sim.pads import TAGS
from controller.station.doctor import readers
from controller.station.setup.enrolment import Enrolment
from controller.words.translation import Language, say
from hardware.events import Sweep
from hardware.fakes.bridge import FakeBridge
from hardware.fakes.ports import PseudoTerminal
from harness.assembled_station import AssembledStation


def show(enrolment, *tags):
    for lying in [frozenset(tags)] * 4 + [frozenset()]:
        enrolment.take(Sweep(0, 0, lying, "complete"))
    return enrolment.remark and say(enrolment.remark, Language.ENGLISH)


def test_enrolment_catches_repeats_resumes_and_replaces_a_lost_card(tmp_path):
    tags = list(TAGS)
    enrolment = Enrolment(tmp_path, {}, "red")
    assert [show(enrolment, tag) for tag in (tags[0], tags[0], tags[1], tags[0])] == [
        None,
        None,
        None,
        "That tag is already ♠2 of red",
    ]
    assert show(enrolment, *tags[2:4]) == "One card at a time, please"
    enrolment = Enrolment(tmp_path, read_decks(tmp_path), "red")
    assert enrolment.wanted == "S4"
    for tag in tags[2:]:
        show(enrolment, tag)
    assert (enrolment.wanted, sorted(read_decks(tmp_path)["red"].values())) == (
        None,
        sorted(TAGS.values()),
    )
    enrolment.replace(Card("S2"))
    assert show(enrolment, tags[1]) == "That is not this deck's ♠2"
    show(enrolment, tags[54])
    show(enrolment, "AABBCCDD")
    assert {tag for tag, card in read_decks(tmp_path)["red"].items() if card == "S2"} == {
        tags[54],
        "AABBCCDD",
    }
    assert (
        show(Enrolment(tmp_path, read_decks(tmp_path), "blue"), tags[1])
        == "That tag is already ♠3 of red"
    )


@contextmanager
def bridge_on(data, field):
    terminal, stop = PseudoTerminal(FakeBridge(field, sweep_seconds=0.01)), threading.Event()
    data.mkdir(exist_ok=True)
    (data / "settings.toml").write_text(
        f'language = "en"\n[[reader]]\nprotocol = "bridge"\nport = "{terminal.path}"\n'
    )

    def pump():
        while not stop.wait(0.003):
            terminal.pump(time.monotonic())

    thread = threading.Thread(target=pump)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(timeout=30)
        terminal.close()


def cardtable(*words):
    return CliRunner().invoke(app, list(words), catch_exceptions=False)


def test_the_enroll_command_finishes_a_deck(tmp_path):
    *most, (last, _) = TAGS.items()
    write_tags(tmp_path / "data" / "decks" / "deck-1.csv", dict(most))
    with bridge_on(tmp_path / "data", lambda zone: [last] * (zone == 2)):
        assert "All 108 cards are taught" in cardtable("enroll").stdout
    assert read_decks(tmp_path / "data") == {"deck-1": TAGS}


def test_an_unknown_tag_is_named_with_its_zone_and_changes_nothing(tmp_path):
    write_tags(tmp_path / "decks" / "deck-1.csv", TAGS)
    terminal = PseudoTerminal(FakeBridge(lambda zone: ["DEADBEEF"] * (zone == 1)))
    (tmp_path / "settings.toml").write_text(
        f'language = "en"\n[[reader]]\nprotocol = "bridge"\nport = "{terminal.path}"\n'
    )
    box = AssembledStation(tmp_path, [terminal])
    box.tap("start")
    assert box.wait(5, lambda: box.station.scene().prompt.topic == "device")
    scene = box.station.scene()
    assert (scene.prompt.text[:5], scene.prompt.advice, scene.places[1].laid) == (
        "East:",
        "Tag DEADBEEF is not in the tag map",
        0,
    )
    box.station.close()


def test_the_doctor_gives_a_remedy_for_each_fault(tmp_path, monkeypatch):
    monkeypatch.setattr(readers, "LISTEN_SECONDS", 0.3)
    data = tmp_path / "data"
    data.mkdir()
    (data / "settings.toml").write_text(
        f'[buttons]\nkind = "panel"\n[[reader]]\nprotocol = "bridge"\nport = "{tmp_path}/absent"\n'
    )
    (data / "table.sqlite3").write_bytes(b"junk" * 500)
    done = cardtable("doctor")
    lines = done.stdout.splitlines()
    faults = {
        line.split()[1].rstrip(":")
        for at, line in enumerate(lines)
        if line.startswith("FAULT") and "Remedy" in lines[at + 1]
    }
    assert (done.exit_code, faults - {"pins"}) == (1, {"screen", "zone", "deck", "database"})
    assert (data / "table.sqlite3").read_bytes() == b"junk" * 500


@pytest.mark.parametrize(("cards", "code"), [(4, 0), (6, 1)])
def test_the_doctor_measures_a_stack(tmp_path, monkeypatch, cards, code):
    monkeypatch.setattr(readers, "LISTEN_SECONDS", 1)
    with bridge_on(tmp_path / "data", lambda zone: list(TAGS)[:4] * (zone == 3)):
        done = cardtable("doctor", "--stack", str(cards))
    assert (done.exit_code, f"read 4.0 of {cards}" in done.stdout) == (code, True)
