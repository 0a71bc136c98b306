"""Connecting phones on the kiosk. Nothing listens until somebody asks."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import segno

from controller.rules.seats import SEATS, Seat
from controller.station.phones.answers import Answers
from controller.station.phones.line import HOTSPOT, Line, local_addresses
from controller.station.phones.seat import PhoneSeat
from controller.station.phones.seating import Seating
from controller.station.settings import Phones
from controller.station.setup.tool import LiveFeature
from controller.station.station import Station
from controller.store.files import read_text
from controller.table.dialogue.dialog import CLOSE, Dialog, Go, Next, Option, Swap, Tile
from controller.table.events import Scan
from controller.table.log import StartDeal
from controller.words.text import Text
from display import inputs
from display.scene import QrCode, Scene
from display.web.messages import Reply
from hardware.events import Edge, Event

RETRY_SECONDS = 5
CONFIRM_SECONDS = 60
_CONNECT = Text("Connect phones")


@dataclass(frozen=True, slots=True)
class _Applicant:
    phone: str
    seat: Seat
    code: str
    until: float


class PhoneDesk(LiveFeature):
    def __init__(
        self, station: Station, settings: Phones, data: Path | None, own_buttons: bool
    ) -> None:
        """With `own_buttons`, only a seat's own 出牌 lets a phone have it."""
        super().__init__(station)
        self._settings, self._own_buttons = settings, own_buttons
        self._path = data and data / "phones.json"
        self._seating = Seating.load(self._path)
        self._answers = Answers(station, self._seating, self._apply, self._seats_changed)
        self._wanted = bool(self._seating.phones)
        self._line: Line | None = None
        self._retry_at = self._now = 0.0
        self._applicant: _Applicant | None = None
        self._seen: dict[str, object] = {}
        self._seats_changed()

    def options(self) -> Sequence[Option]:
        return [Option("phones", _CONNECT, self._open)]

    def takes(self, event: Event | Scan | inputs.Input) -> bool:
        if isinstance(event, Edge) and event.seat < len(SEATS):
            # A bridge may carry buttons that the settings do not mention.
            self._own_buttons = True
        if not self.showing("phone_code"):
            return False
        by_panel = isinstance(event, Edge) and event.name == "play" and event.seat >= len(SEATS)
        return self._own_buttons and (
            by_panel or event in (inputs.Push("play"), inputs.Choose("yes"))
        )

    def decorate(self, scene: Scene) -> Scene:
        held = self._seating.phones
        return replace(
            scene,
            places=tuple(
                replace(place, phone=seat in held) for seat, place in enumerate(scene.places)
            ),
        )

    def step(self, now: float) -> None:
        self._now = now
        if self._is_new("ledger", self._table.desk.ledger):
            self._follow_table()
        if not self._wanted:
            return
        self._keep_listening()
        if self._applicant and (now > self._applicant.until or not self.showing("phone_code")):
            self._applicant = None
            self._station.redraw()
            if self.showing("phone_code"):
                self._table.show(Go.BACK)
        hint = self._table.hint
        if (
            self._is_new("hint", hint)
            and hint
            and hint.openly
            and hint.seat in self._seating.phones
        ):
            self._answers.seats[hint.seat].ask_hint()
        if self._line:
            self._talk(self._line)

    def close(self) -> None:
        if self._line:
            self._line.close()
        self._line = None

    def _is_new(self, name: str, value: object) -> bool:
        new, self._seen[name] = self._seen.get(name, self) is not value, value
        return new

    def _follow_table(self) -> None:
        match, ledger = self._table.desk.match, self._table.desk.ledger
        if match and ledger:
            starts = [
                i
                for i, entry in enumerate(ledger.entries)
                if isinstance(entry.changes[-1], StartDeal)
            ]
            deal = f"{self._station.journal.match_number}:{starts[-1]}" if match.sheet else ""
            if (
                self._seating.follow(self._station.journal.match_number, match.setup.players, deal)
                and self._wanted
            ):
                self._seats_changed(save=True)

    def _seats_changed(self, save: bool = False) -> None:
        self._station.private_seats = frozenset(self._seating.phones)
        if save:
            self._seating.save(self._path)
        self._station.redraw()

    def _addresses(self) -> list[str]:
        return [str(self._settings.address)] if self._settings.address else local_addresses()

    def _keep_listening(self) -> None:
        line = self._line
        if (line is None or line.fault) and self._now >= self._retry_at:
            self._retry_at = self._now + RETRY_SECONDS
            if addresses := self._addresses():
                self._listen(addresses[0])
        if line and self._is_new("ready", line.fault or line.ready):
            self.refresh(self._screen())

    def _listen(self, address: str) -> None:
        self.close()
        self._line = Line(address, self._settings.port)
        self._seen.pop("ready", None)

    def _talk(self, line: Line) -> None:
        requests = line.requests()
        replies = [
            Reply(request.number, self._answers.answer(request, self.showing("phones"), self._now))
            for request in requests
        ]
        thinking = any(self._answers.seats[seat].thinking for seat in self._seating.phones)
        changed = [
            self._is_new("scene", self._station.scene()),
            self._is_new("thinking", thinking),
            self._is_new("line", line.ready and line),
        ]
        if line.ready and (requests or any(changed)):
            codes = {self._applicant.phone: self._applicant.code} if self._applicant else {}
            line.send(self._answers.views(self.showing("phones"), codes))
        for reply in replies:
            line.send(reply)

    def _open(self) -> Dialog:
        self._wanted, self._retry_at = True, 0
        self._keep_listening()
        return self._screen()

    def _screen(self) -> Dialog:
        def revoke(seat: Seat) -> Option:
            def act() -> Next:
                self._seating.drop(seat)
                self._seats_changed(save=True)
                return Swap(self._screen())

            return Option(f"drop:{seat.value}", Text("Unseat {seat}", seat=seat), act)

        line, addresses = self._line, self._addresses()
        options = [
            CLOSE,
            *map(revoke, sorted(self._seating.phones)),
            Option("off", Text("Phones off"), self._switch_off),
        ]
        if line and len(addresses) > 1:
            following = (
                addresses[(addresses.index(line.address) + 1) % len(addresses)]
                if line.address in addresses
                else addresses[0]
            )
            options.append(
                Option("network", Text("Other network"), lambda: self._move_to(following))
            )
        if not (line and line.ready):
            waiting = (
                Text("Cause: {detail}", detail=line.fault)
                if line and line.fault
                else Text("Starting…")
            )
            no_network = Text("There is no network. Join a Wi-Fi, or install the table's hotspot")
            return Dialog("phones", _CONNECT, tuple(options), (waiting if line else no_network,))
        code = QrCode(tuple(tuple(map(bool, row)) for row in segno.make_qr(line.url).matrix))
        lines = (Text("Join the table's Wi-Fi, then scan"), line.url, *self._hotspot(line))
        return Dialog("phones", _CONNECT, tuple(options), lines, figure=code)

    def _hotspot(self, line: Line) -> list[Text]:
        with suppress(ValueError):
            if self._path and line.address == HOTSPOT:
                password = read_text(self._path.with_name("hotspot.txt")).strip()
                return [Text("Wi-Fi: cardtable, password {password}", password=password)]
        return []

    def _move_to(self, address: str) -> Next:
        self._listen(address)
        return Swap(self._screen())

    def _switch_off(self) -> Next:
        for seat in SEATS:
            self._seating.drop(seat)
        self._wanted = False
        self._seats_changed(save=True)
        self.close()
        return None

    def _apply(self, phone: str, seat: Seat) -> Text | None:
        # One at a time, so that no other phone can slip in under a finger that is about to press.
        if not self.showing("phones") or seat in self._seating.phones:
            return Text("That seat cannot be taken now")
        self._applicant = _Applicant(
            phone, seat, f"{secrets.randbelow(10_000):04}", self._now + CONFIRM_SECONDS
        )

        def confirm() -> Next:
            match = self._table.desk.match
            self._seating.take(seat, phone, between_matches=match is None or match.over)
            self._answers.seats[seat] = PhoneSeat(self._station, self._seating, seat)
            self._seats_changed(save=True)
            return Swap(self._screen(), depth=2)

        title = Text("{seat}: does your phone show this code?", seat=seat)
        lines = (Text("Then press your own Play. If not, press Pass"),)
        yes = Option("yes", Text("Yes"), confirm)
        self._table.ask(
            Dialog(
                "phone_code",
                title,
                (yes,),
                lines,
                (Tile("", self._applicant.code, seat.team),),
                voters=(seat,),
            )
        )
        return None
