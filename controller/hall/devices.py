"""The hall's side of smart tables: how they join, the orders sent to them, and their reports."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from controller.hall import broker
from controller.hall.commands import OrganiserForm, Tab, commit
from controller.hall.hall import Hall
from controller.network import mqtt
from controller.network.mqtt import JoinRequest, MqttClient
from controller.storage import event_format
from controller.table.notices import NOT_NOW
from controller.tournament import fixtures
from controller.tournament.changes import Author, Connect, SetSheet, TableLogin
from controller.tournament.fixtures import TableReport
from controller.tournament.setup import MOST_ENTRANTS
from controller.ui.forms import Choice, Form, NumberField
from controller.words.text import Text
from display.web.messages import Json

MOST_WAITING = 200
# Of a table that asks to join, and of one that has joined.
SILENT_SECONDS = 15
NO_BROKER = Text("Smart tables need Mosquitto on this computer: sudo apt install mosquitto")


@dataclass(slots=True)
class _Applicant:
    """A table that has asked to join, and waits for the organiser's approval."""

    device: TableLogin
    asked_at: float


@dataclass(frozen=True, slots=True)
class Approve:
    """Admits a waiting table to the event, under the table number that the organiser gives."""

    device: TableLogin

    def run(self, tab: Tab, table: int) -> Text | None:
        if table in tab.hall.event.devices:
            return Text("Table {number} is connected already", number=table)
        return tab.hall.current.commit(Connect(table, self.device))


class Devices:
    """The smart tables of the newest event, and the MQTT broker through which they talk."""

    def __init__(
        self, hall: Hall, address: str, port: int, call_soon: Callable[..., object]
    ) -> None:
        """`call_soon` must call a function on the hall's own thread."""
        self._hall, self._address, self._port, self._call_soon = hall, address, port, call_soon
        self._broker = broker.Broker(hall.data / "broker", address, port)
        self._password = secrets.token_urlsafe(16)
        self._own_login = TableLogin(mqtt.HALL, mqtt.password_hash(self._password))
        self._client: MqttClient | None = None
        self._waiting: dict[int, _Applicant] = {}
        self._heard_at: dict[TableLogin, float] = {}
        self._shown: object = None
        self._failures = 0
        hall.listeners.append(self._on_change)

    @property
    def fault(self) -> Text | None:
        """Why smart tables cannot connect, or None."""
        if not broker.program():
            return NO_BROKER
        if self._failures <= 2:
            return None
        folder = (self._hall.data / "broker").resolve()
        if broker.is_confined(folder):
            return Text(
                "AppArmor blocks Mosquitto. Add {rule} to {path}, and restart AppArmor",
                rule=f'"{folder}/*" r,',
                path="/etc/apparmor.d/local/mosquitto",
            )
        return Text("Mosquitto does not start. See {path}", path=str(folder / "mosquitto.log"))

    def codes(self) -> list[int]:
        """Return the codes that the waiting tables show on their screens."""
        return sorted(self._waiting)

    def is_heard(self, table: int) -> bool:
        """Return whether a joined table has sent anything in the last `SILENT_SECONDS`."""
        heard_at = self._heard_at.get(self._hall.event.devices[table])
        return heard_at is not None and self._hall.clock.steady() - heard_at < SILENT_SECONDS

    def apply(self, application: JoinRequest) -> Json | Text:
        """Answer a table that asks to join, which it does again and again.

        It gets a code to show until the organiser approves it, and then its table number.
        """
        hall, device = self._hall, TableLogin(application.user, application.password_hash)
        if not hall.newest:
            return Text("No event has begun")
        answer: Json = {"event": hall.event.setup.name, "origin": hall.event.id}
        if table := self._table_of(device.user):
            is_own = hall.event.devices[table] == device
            return answer | {"table": table, "port": self._port} if is_own else NOT_NOW.text
        code = next((code for code, each in self._waiting.items() if each.device == device), None)
        if code is None and len(self._waiting) >= MOST_WAITING:
            return Text("The hall is busy. Try again")
        code = code or secrets.choice([n for n in range(1000, 10_000) if n not in self._waiting])
        self._waiting[code] = _Applicant(device, hall.clock.steady())
        return answer | {"code": code}

    def approval(self, code: int) -> OrganiserForm:
        """Ask for the number of the table that shows this code. Raises LookupError."""
        title, taken = Text("Shows the code {code}", code=code), self._hall.event.devices.keys()
        approve = Approve(self._waiting[code].device)
        if self.fault:
            return Form(title, {}, lines=(self.fault,))
        free = min({*range(1, len(taken) + 2)} - taken)
        label = Text("The number of the table that shows it")
        table = NumberField(label, free, needed=True, limits=(1, MOST_ENTRANTS))
        return Form(
            title, {"yes": Choice(Text("Approve"), approve, submits=True)}, {"table": table}
        )

    def step(self) -> bool:
        """Do the work of each second. Return whether the organiser has something new to see."""
        now = self._hall.clock.steady()
        self._waiting = {
            c: each for c, each in self._waiting.items() if now - each.asked_at < SILENT_SECONDS
        }
        if self._hall.newest:
            self._ensure_broker()
        tables = self._hall.event.devices if self._hall.newest else ()
        shown, self._shown = (
            self._shown,
            (self.codes(), list(filter(self.is_heard, tables)), self.fault),
        )
        return shown != self._shown

    def close(self) -> None:
        if self._client:
            self._client.close()
        self._broker.close()

    def _ensure_broker(self) -> None:
        devices = self._hall.event.devices.values()
        if (devices or self._client) and broker.program():
            with suppress(OSError):
                self._failures = (
                    0
                    if self._broker.ensure_running([self._own_login, *devices])
                    else self._failures + 1
                )
            self._client = self._client or MqttClient(
                self._address,
                self._port,
                mqtt.HALL,
                self._password,
                mqtt.report_topic("+"),
                lambda *given: self._call_soon(self._on_message, *given),
            )

    def _table_of(self, user: str) -> int | None:
        return next((n for n, each in self._hall.event.devices.items() if each.user == user), None)

    def _on_change(self, table: int | None) -> None:
        """Send new orders to the table that changed, or to all the tables if `table` is None."""
        if not self._hall.newest:
            return
        if table is None:
            joined = set(self._hall.event.devices.values())
            self._waiting = {c: e for c, e in self._waiting.items() if e.device not in joined}
            self._ensure_broker()
        for each in (
            self._hall.event.devices.keys() & {table} if table else self._hall.event.devices
        ):
            self._send_order(each)

    def _send_order(self, table: int, heard: TableReport | None = None) -> None:
        """Tell a table what to play. `heard` acknowledges its last report."""
        event = self._hall.event
        order = replace(fixtures.order_for(event, table, self._hall.clock()), acknowledged=heard)
        if self._client:
            self._client.send(
                mqtt.order_topic(event.devices[table].user), event_format.encode(order)
            )

    def _on_message(self, topic: str, message: bytes) -> None:
        """Store a table's report, and answer with its order. An empty message only asks for that.

        The topic names the sender, and the broker lets no table write to another's topic.
        """
        if not (table := self._table_of(topic.split("/")[1])):
            return
        self._heard_at[self._hall.event.devices[table]] = self._hall.clock.steady()
        sent = None
        with suppress(ValueError, RecursionError):
            sent = event_format.decode(message)
        self._send_order(
            table,
            sent if isinstance(sent, TableReport) and self._store_report(table, sent) else None,
        )

    def _store_report(self, table: int, report: TableReport) -> bool:
        """Store a report if it is news. Return False only if the disk failed to store it."""
        event, fixture = self._hall.event, report.fixture
        score = SetSheet(fixtures.place_of(fixture), report.sheet)
        if (fixture.event, fixture.table) != (event.id, table):
            return True
        after = event.apply(score, 0)
        if isinstance(after, Text) or after.rounds == event.rounds:
            return True
        return self._hall.current.commit(score, by=Author.TABLE) is None


def removal(tab: Tab, table: int) -> OrganiserForm:
    """Return the form that disconnects a smart table."""
    choices = {"yes": commit(Text("Disconnect"), Connect(table, None))}
    return Form(Text("Table {number}", number=table), choices)
