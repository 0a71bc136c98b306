"""Joining an event on the kiosk, and keeping in step with its hall."""

import logging
import secrets
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from queue import SimpleQueue

from pydantic import BaseModel

from controller.event.fixtures import Order
from controller.station import settings
from controller.station.event_link import finding, following, wire
from controller.station.event_link.finding import Answer
from controller.station.phones.server_process import local_addresses
from controller.station.setup.tool import LiveFeature
from controller.station.station import Station
from controller.store import event_format
from controller.store.files import read_text, write_text
from controller.table import commands, events, notices
from controller.table.dialogue.dialog import CANCEL, CLOSE, Dialog, Next, Option, Tile, confirm
from controller.words.text import Joined, Text
from display.scene import Scene

REPEAT_SECONDS, IDLE_SECONDS, SILENT_SECONDS = 1, 4, 15
MOST_REFUSALS = 5
_JOIN, _JOINING = Text("Join an event"), "join_event"


class Membership(BaseModel):
    """It outlasts a restart."""

    version: int = 1
    application: wire.Application
    password: str
    hall: str = ""
    answer: Answer = Answer()
    # The latest report, as it is sent, and whether the hall has yet to answer it.
    report: str = ""
    is_owed: bool = False

    @staticmethod
    def new() -> "Membership":
        password = secrets.token_urlsafe(24)
        application = wire.Application(
            user=secrets.token_hex(8), password_hash=wire.hashed(password)
        )
        return Membership(application=application, password=password)


class EventLink(LiveFeature):
    def __init__(self, station: Station, data: Path, chosen: settings.Event) -> None:
        super().__init__(station)
        self._path, self._named_hall = data / "event.json", chosen.hall
        self._member: Membership | None = None
        with suppress(ValueError):
            self._member = Membership.model_validate_json(read_text(self._path))
        self._line: wire.Line | None = None
        self._inbox: SimpleQueue[bytes] = SimpleQueue()
        self._thread = ThreadPoolExecutor(1, "hall")
        self._asking: Future[tuple[str, Answer] | None] | None = None
        self._order: Order | None = None
        self._heard_at: float | None = None
        self._send_at = self._ask_at = 0.0
        self._is_silent = False
        self._note_report()

    def options(self) -> Sequence[Option]:
        return [Option("event", Text("The event") if self._joined else _JOIN, self._open)]

    def hear(self, event: events.Event) -> None:
        if isinstance(event, events.ScoreChanged | events.MatchEnded):
            self._note_report()

    def decorate(self, scene: Scene) -> Scene:
        words, member, match = self._station.words, self._joined, self._table.match
        if member and match and (fixture := match.setup.fixture):
            where = (
                Text("Round {number}", number=fixture.round),
                Text("Table {number}", number=fixture.table),
            )
            scene = replace(scene, header=replace(scene.header, title=words(Joined(where))))
        if member and member.is_owed and self._is_silent and not scene.warning:
            return replace(
                scene, warning=words(Text("The hall cannot be reached. Play on: the score is kept"))
            )
        return scene

    def step(self, now: float) -> None:
        if not (member := self._member):
            return
        if not member.answer.table and not self.showing(_JOINING):
            self._member = None
        elif not member.answer.table:
            self._keep_asking(member, now)
        else:
            self._keep_in_step(member, now)

    def close(self) -> None:
        self._hang_up()
        self._thread.shutdown(wait=False, cancel_futures=True)

    @property
    def _joined(self) -> Membership | None:
        return self._member if self._member and self._member.answer.table else None

    def _open(self) -> Next:
        if member := self._joined:
            leaving = Text("Leave the event")
            leave = Option(
                "leave", leaving, lambda: confirm("leave", leaving, Text("Yes"), self._leave)
            )
            state = Text("Not heard from") if self._is_silent else Text("Connected")
            tiles = (Tile(Text("Table"), member.answer.table),)
            return Dialog("event", member.answer.event, (CLOSE, leave), (state,), tiles)
        self._member, self._asking = Membership.new(), None
        return self._joining(Answer())

    def _joining(self, answer: Answer) -> Dialog:
        if not answer.code:
            advice = Text("The table and the hall must be on the same network")
            return Dialog(
                _JOINING, _JOIN, (CANCEL,), (answer.error or Text("Looking for the hall…"), advice)
            )
        line = Text("Show this code to the organiser")
        return Dialog(_JOINING, answer.event, (CANCEL,), (line,), (Tile("", answer.code),))

    def _look_and_ask(self, member: Membership) -> tuple[str, Answer] | None:
        """On the thread. A table that has joined takes an answer only from its own event."""

        def ask(halls: Sequence[str]) -> tuple[str, Answer] | None:
            answers = ((hall, finding.ask(hall, member.application)) for hall in halls if hall)
            own = member.answer.origin if member.answer.table else None
            return next(((hall, a) for hall, a in answers if a and own in (None, a.origin)), None)

        if self._named_hall:
            return ask([self._named_hall])
        return ask([member.hall]) or ask(finding.halls(local_addresses()))

    def _keep_asking(self, member: Membership, now: float) -> None:
        if self._asking is None and now >= self._ask_at:
            self._asking = self._thread.submit(self._look_and_ask, member.model_copy())
        if not (self._asking and self._asking.done()):
            return
        found, self._asking = self._asking.result(), None
        self._ask_at = now + (SILENT_SECONDS if member.answer.table else REPEAT_SECONDS)
        if found and found[1].table and (member.hall, member.answer) != found:
            self._admitted(member, *found)
        elif not member.answer.table:
            member.hall = found[0] if found else ""
            self.refresh(self._joining(found[1] if found else Answer()))

    def _admitted(self, member: Membership, hall: str, answer: Answer) -> None:
        """For the first time, or at the hall's new address."""
        if not member.answer.table:
            self._station.send(
                commands.Show(notices.info(Text("Table {number}", number=answer.table)))
            )
        member.hall, member.answer = hall, answer
        self._hang_up()
        self._save(member)

    def _keep_in_step(self, member: Membership, now: float) -> None:
        user = member.application.user
        if not self._line:
            address, topic = member.hall.partition(":")[0], wire.order_topic(user)
            self._line = wire.Line(
                address,
                member.answer.port,
                user,
                member.password,
                topic,
                lambda _, message: self._inbox.put(message),
            )
        self._heard_at = now if self._heard_at is None else self._heard_at
        while not self._inbox.empty():
            with suppress(ValueError):
                if isinstance(order := event_format.decode(self._inbox.get()), Order):
                    self._heard_at, self._order = now, order
                    self._obey(member, order)
        self._keep_time(now - self._heard_at)
        if now >= self._send_at:
            self._send_at = now + (
                REPEAT_SECONDS if member.is_owed or not self._order else IDLE_SECONDS
            )
            self._line.send(wire.report_topic(user), member.report if member.is_owed else "")
        if self._is_silent != (is_silent := now - self._heard_at > SILENT_SECONDS):
            self._is_silent = is_silent
            self._station.redraw()
        if self._line.refusals >= MOST_REFUSALS:
            self._leave()
            self._station.send(
                commands.Tell(notices.info(Text("This table is no longer in the event")))
            )
        elif is_silent:
            self._keep_asking(member, now)

    def _obey(self, member: Membership, order: Order) -> None:
        if member.is_owed and order.heard and event_format.encode(order.heard) == member.report:
            member.is_owed = False
            self._save(member)
        # The next match would take the place of a report that is still owed.
        for command in () if member.is_owed else following.steps(self._table, order):
            self._station.send(command)

    def _keep_time(self, since_heard: float) -> None:
        order, match = self._order, self._table.match
        if (
            order
            and order.setup
            and match
            and following.is_same(match.setup.fixture, order.setup.fixture)
        ):
            self._station.send(commands.SetClock(order.elapsed + since_heard * order.running))

    def _note_report(self) -> None:
        member, report = self._joined, following.report_of(self._table.match)
        if member and report and member.report != (text := event_format.encode(report)):
            member.report, member.is_owed, self._send_at = text, True, 0
            self._save(member)

    def _save(self, member: Membership) -> None:
        try:
            write_text(self._path, member.model_dump_json(), private=True)
        except OSError as error:
            logging.getLogger("cardtable").warning(
                "The event will not outlast a restart: %s", error
            )

    def _leave(self) -> None:
        self._hang_up()
        self._member, self._order, self._heard_at, self._is_silent = None, None, None, False
        with suppress(OSError):
            self._path.unlink()
        if (match := self._table.match) and match.setup.fixture and not match.over:
            self._station.send(commands.EndMatch())

    def _hang_up(self) -> None:
        if self._line:
            self._line.close()
        self._line = None
