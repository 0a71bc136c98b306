"""Real tables, a real hall and a real Mosquitto, each a process."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from controller.exchange.lists.rows import LARGEST_LIST
from controller.hall import broker
from controller.network import mqtt
from controller.storage import event_format
from controller.storage.event_files import EventFile
from controller.tournament.changes import Author, SetSheet
from controller.tournament.fixtures import TableReport, setup_of
from controller.tournament.setup import Setup
from controller.tournament.sheet import final_sheet
from controller.ui.kiosk import GUARD_SECONDS
from harness.assembled_station import AssembledStation
from harness.bridge_players import BridgePlayers
from harness.command import CARDTABLE
from harness.events import COMPETITION, pairs
from harness.hall_process import HallProcess, until
from harness.positions import EAST, NORTH, SOUTH, WEST

needs_mosquitto = pytest.mark.skipif(not broker.program(), reason="needs Mosquitto")


@pytest.fixture
def stack():
    with ExitStack() as opened:
        yield opened


@pytest.fixture
def hall(tmp_path, stack):
    EventFile.create(
        tmp_path / "hall",
        Setup("周赛", COMPETITION, rounds=2, deals=2, minutes=50),
        pairs("ABCDEF"),
    )
    started = HallProcess(tmp_path / "hall")
    stack.callback(started.close)
    return started


class SmartTable(BridgePlayers):
    """It joins by its menu, and is then played at by a bridge's buttons."""

    def __init__(self, hall, number):
        super().__init__(hall.data.with_name(f"table-{number}"), "guandan")
        path = self.data / "settings.toml"
        usual = path.read_text().replace("[play]\n", '[play]\nway = "score_only"\n')
        path.write_text(f'{usual}[event]\nhall = "127.0.0.1:{hall.port}"\n')
        box = AssembledStation(self.data)
        box.menu("event")
        code = until(lambda: box.wait(0.2) or box.panel.tiles, "a code")[0].value
        hall.desk("approve", int(code), table=str(number))
        until(lambda: box.wait(0.2) or (self.data / "event.json").exists(), "the approval")
        box.station.close()
        box.history.close()
        self.member = json.loads((self.data / "event.json").read_text())
        self.process = None

    def start(self):
        self.process = self.await_start(
            lambda: subprocess.Popen([*CARDTABLE, "run", "--data", self.data])
        )

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def until(self, happened):
        until(lambda: (match := self.saved()) and happened(match), self.data, self.wait)

    def await_round(self, number):
        self.until(lambda match: match.deal and match.setup.fixture.round == number)

    def double(self, first, second):
        before = len(self.saved().scored)
        for count, seat in enumerate((first, second), 1):
            self.wait(GUARD_SECONDS + 0.3)
            self.press(seat)
            self.until(lambda match, count=count: len(match.steps) == count)
        self.answer(lambda match: len(match.scored) > before)


def kill_broker(hall):
    own = str(hall.data / "broker" / "mosquitto.conf").encode()
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if (words := path.read_bytes().split(b"\0"))[0].endswith(b"mosquitto") and own in words:
                return os.kill(int(path.parent.name), signal.SIGKILL)
    raise AssertionError("no broker is running")


@needs_mosquitto
def test_every_result_arrives_once_whatever_is_killed(hall, stack):
    tables = one, two, three = [SmartTable(hall, number) for number in (1, 2, 3)]
    for table in tables:
        stack.callback(table.kill)
        table.start()
    hall.desk("draw", 1)
    hall.desk("clock", 1, action="save", left="20")
    for table in tables:
        table.await_round(1)
    event = hall.file.event
    assert two.saved().setup == setup_of(event, event.round, 2)

    one.double(SOUTH, NORTH)
    kill_broker(hall)
    two.double(EAST, WEST)
    until(lambda: hall.file.event.round.tables[2].sheet.deals, "the broker's return", two.wait)
    hall.kill()
    one.double(SOUTH, NORTH)
    two.double(SOUTH, NORTH)
    three.double(WEST, EAST)
    two.kill()
    three.kill()
    three.start()
    three.double(WEST, EAST)
    hall.start()
    two.start()
    until(lambda: hall.file.event.round.done, "the first round", two.wait)
    hall.desk("draw", 2)
    for table in tables:
        table.await_round(2)
    one.double(EAST, WEST)
    until(lambda: hall.file.event.round.tables[1].sheet.deals, "the second round", one.wait)

    file = hall.file
    reports = [each.change for each in file.entries if each.by is Author.TABLE]
    assert len(reports) == len(set(reports))
    finals = sorted((each.place.table, each.sheet.levels) for each in reports if each.sheet.over)
    assert finals == [(1, (8, 2)), (2, (5, 5)), (3, (2, 8))]
    assert file.event.round.tables[1].sheet.levels == (2, 5)


@needs_mosquitto
def test_a_table_cannot_write_or_listen_as_another(hall, stack):
    one, two = SmartTable(hall, 1), SmartTable(hall, 2)
    hall.desk("draw", 1)
    event, heard = hall.file.event, []
    own, other = (each.member["application"]["user"] for each in (one, two))

    def line(user, password, topic):
        opened = mqtt.MqttClient(
            "127.0.0.1", hall.port + 1, user, password, topic, lambda *got: heard.append(got)
        )
        stack.callback(opened.close)
        return opened

    def report(table, levels):
        return event_format.encode(
            TableReport(setup_of(event, event.round, table).fixture, final_sheet(levels))
        )

    impostor = line(other, one.member["password"], "#")
    until(lambda: impostor.refusals, "a refusal")
    first = line(own, one.member["password"], "#")

    def answered():
        first.send(mqtt.report_topic(other), report(2, (9, 2)))
        first.send(mqtt.order_topic(other), "")
        for message in (report(2, (8, 2)), "{", report(1, (7, 2)), report(1, (7, 2))):
            first.send(mqtt.report_topic(own), message)
        return hall.file.event.round.tables[1].done

    until(answered, "its own report")
    hall.desk("clock", 1, action="start")
    until(
        lambda: any(event_format.decode(m).running for t, m in heard if t == mqtt.order_topic(own)),
        "the clock",
    )
    scores = [each.change for each in hall.file.entries if isinstance(each.change, SetSheet)]
    assert [(each.place.table, each.sheet.levels) for each in scores] == [(1, (7, 2))]
    assert {topic for topic, _ in heard} == {mqtt.order_topic(own)}
    hall.desk("disconnect", 1)
    until(lambda: first.refusals, "the end of its password")


def test_the_guards(hall):
    before, end = hall.file.event, {"do": "form", "name": "end", "action": "yes"}
    assert hall.call("/act", end, Origin="http://elsewhere.example") == 403
    assert hall.call("/view", Host="elsewhere.example") == 403
    assert "error" in hall.call("/act", end, token="")
    assert hall.call("/list", "姓名\n甲".encode(), token="") == 403
    assert hall.call("/list", b"", **{"Content-Length": str(LARGEST_LIST + 1)}) == 413
    assert hall.call("/results.xlsx?key=guess") == 403
    assert "error" in hall.call(
        "/act", {"do": "join", "user": "hall", "password_hash": "x\nuser:y"}, token=""
    )
    assert "line 3" in hall.call("/list", "姓名,姓名\n甲,乙\n丙".encode())["form"]["lines"][0]
    assert hall.file.event == before


@needs_mosquitto
def test_a_table_finds_the_hall_and_outlasts_a_cut_cable_and_a_new_address(tmp_path):
    apart = ["unshare", "--net"]
    if subprocess.run(" ".join([*apart, "ip link"]), shell=True, capture_output=True).returncode:
        pytest.skip("needs root, and Linux's ip")
    subprocess.run([*apart, sys.executable, "-m", "tests.network.two_hosts", tmp_path], check=True)
