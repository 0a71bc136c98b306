"""A joined table's exchange with its hall: reports go out, and orders are carried out."""

from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

from controller.network import mqtt
from controller.station.hall_client import orders
from controller.station.hall_client.membership import Membership
from controller.station.station import Station
from controller.storage import event_format
from controller.table.commands import SetClock
from controller.table.log import Fixture
from controller.tournament.fixtures import TableOrder

REPEAT_SECONDS, IDLE_SECONDS, SILENT_SECONDS = 1, 4, 15
MOST_REFUSALS = 5


class HallReporter:
    """Sends a joined table's score to the hall by MQTT, and carries out the hall's orders.

    It saves `member` at `path` whenever that changes.
    """

    def __init__(self, station: Station, member: Membership, path: Path) -> None:
        self.member, self._station, self._path = member, station, path
        self.is_silent = False
        self._inbox: SimpleQueue[bytes] = SimpleQueue()
        self._client = self._connect()
        self._order: TableOrder | None = None
        self._heard_at: float | None = None
        self._send_at = 0.0
        self.note_score()

    @property
    def is_shut_out(self) -> bool:
        """Whether the broker keeps refusing the password, as it does for a removed table."""
        return self._client.refusals >= MOST_REFUSALS

    def is_round_in_play(self, fixture: Fixture) -> bool:
        """Return whether a match's round may still be going on, as far as the hall has said."""
        if self._order:
            return orders.is_round_in_play(self._order, fixture)
        return fixture.event == self.member.answer.origin

    def note_score(self) -> None:
        """Queue a report if the score has changed. It is repeated until the hall confirms it."""
        member, report = self.member, orders.report_of(self._station.table.match)
        if report and member.report != (text := event_format.encode(report)):
            member.report, member.is_owed, self._send_at = text, True, 0
            member.save(self._path)

    def step(self, now: float) -> None:
        """Carry out the orders that have come, and send the report or a heartbeat if due."""
        member = self.member
        self._heard_at = now if self._heard_at is None else self._heard_at
        while not self._inbox.empty():
            with suppress(ValueError):
                if isinstance(order := event_format.decode(self._inbox.get()), TableOrder):
                    self._heard_at, self._order = now, order
                    self._carry_out(order)
        self._keep_time(now - self._heard_at)
        if now >= self._send_at:
            is_urgent = member.is_owed or not self._order
            self._send_at = now + (REPEAT_SECONDS if is_urgent else IDLE_SECONDS)
            topic = mqtt.report_topic(member.application.user)
            self._client.send(topic, member.report if member.is_owed else "")
        if self.is_silent != (is_silent := now - self._heard_at > SILENT_SECONDS):
            self.is_silent = is_silent
            self._station.redraw()

    def reconnect(self) -> None:
        """Connect again, after the hall's address has changed."""
        self.close()
        self._client = self._connect()

    def close(self) -> None:
        self._client.close()

    def _connect(self) -> mqtt.MqttClient:
        member, user = self.member, self.member.application.user
        return mqtt.MqttClient(
            member.hall.partition(":")[0],
            member.answer.port,
            user,
            member.password,
            mqtt.order_topic(user),
            lambda _, message: self._inbox.put(message),
        )

    def _carry_out(self, order: TableOrder) -> None:
        member = self.member
        if (
            member.is_owed
            and order.acknowledged
            and event_format.encode(order.acknowledged) == member.report
        ):
            member.is_owed = False
            member.save(self._path)
        # The next match would take the place of a report that is still owed.
        for command in () if member.is_owed else orders.steps(self._station.table, order):
            self._station.send(command)

    def _keep_time(self, since_heard: float) -> None:
        """Set the match's clock from the hall's, since only the hall knows of pauses."""
        order, match = self._order, self._station.table.match
        if not (order and order.setup and match):
            return
        if orders.is_same(match.setup.fixture, order.setup.fixture):
            self._station.send(SetClock(order.elapsed + since_heard * order.running))
