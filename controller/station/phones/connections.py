"""Connecting phones on the kiosk. Nothing listens until somebody asks."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import segno
import segno.helpers

from controller.network.addresses import HOTSPOT, local_addresses
from controller.rules.seats import SEATS, Seat
from controller.station.phones.answers import Answers
from controller.station.phones.seat import PhoneSeat
from controller.station.phones.seating import Seating
from controller.station.phones.server_process import ServerProcess
from controller.station.settings import Phones
from controller.station.setup.tool import LiveFeature
from controller.station.station import Signal, Station
from controller.store.club import Club
from controller.store.files import read_text
from controller.table import events
from controller.table.commands import Ask, Show
from controller.table.dialogue.dialog import CLOSE, Dialog, Go, Key, Next, Option, Swap, Tile
from controller.words.text import Text
from display import inputs
from display.scene import Prompt, QrCode, Scene
from display.web.messages import Reply
from hardware.events import Edge

RETRY_SECONDS = 5
CONFIRM_SECONDS = 60
_CONNECT = Text("Connect phones")


@dataclass(frozen=True, slots=True)
class _Applicant:
    phone: str
    seat: Seat
    code: str
    until: float


class PhoneConnections(LiveFeature):
    def __init__(
        self,
        station: Station,
        settings: Phones,
        data: Path | None,
        own_buttons: bool,
        club: Club,
    ) -> None:
        """With `own_buttons`, only a seat's own 出牌 lets a phone have it."""
        super().__init__(station)
        self._settings, self._own_buttons = settings, own_buttons
        self._path = data and data / "phones.json"
        self._seating = Seating.load(self._path)
        self._answers = Answers(station, self._seating, club, self._apply, self._seats_changed)
        self._wanted = bool(self._seating.phones)
        self._server: ServerProcess | None = None
        self._retry_at = self._now = 0.0
        self._applicant: _Applicant | None = None
        # Whether the code on the screen is that of the hotspot.
        self._joining = False
        self._seen: dict[str, object] = {}
        self._seats_changed()
        self._follow_table()

    def hear(self, event: events.Event) -> None:
        if isinstance(event, events.MatchStarted | events.DealStarted | events.MatchEnded):
            self._follow_table()
        if isinstance(event, events.HistoryChanged):
            self._answers.records.scores_changed()

    def options(self) -> Sequence[Option]:
        return [Option("phones", _CONNECT, self.open)]

    def takes(self, event: Signal | inputs.Input) -> bool:
        has_buttons = self._own_buttons or self._seating.has_buttons
        if isinstance(event, Edge) and event.seat < len(SEATS) and not has_buttons:
            self._seating.has_buttons = True
            self._seating.save(self._path)
        if not self.showing(Key.PHONE_CODE):
            return False
        by_panel = isinstance(event, Edge) and event.name == "play" and event.seat >= len(SEATS)
        return has_buttons and (by_panel or event in (inputs.Push("play"), inputs.Choose("yes")))

    def forget_buttons(self) -> None:
        """The table has been set up afresh."""
        if self._seating.has_buttons:
            self._seating.has_buttons = False
            self._seating.save(self._path)

    def decorate(self, scene: Scene) -> Scene:
        held, words = self._seating.phones, self._station.words
        if proposal := self._answers.scoring.proposal:
            asked = Text("{team}: answer on your phone", team=proposal.by.other)
            scene = replace(scene, prompt=Prompt(words(asked), words(proposal.lines[0]), "wait"))
        return replace(
            scene,
            places=tuple(
                replace(place, phone=seat in held) for seat, place in enumerate(scene.places)
            ),
        )

    def step(self, now: float) -> None:
        self._now = now
        if not self._wanted:
            return
        self._keep_listening()
        if self._applicant and (now > self._applicant.until or not self.showing(Key.PHONE_CODE)):
            self._applicant = None
            self._station.redraw()
            if self.showing(Key.PHONE_CODE):
                self._station.send(Show(Go.BACK))
        hint = self._table.hint
        if (
            self._is_new("hint", hint)
            and hint
            and hint.openly
            and hint.seat in self._seating.phones
        ):
            self._answers.seats[hint.seat].ask_hint()
        if self._server:
            self._talk(self._server)

    def close(self) -> None:
        if self._server:
            self._server.close()
        self._server = None

    @property
    def _takes_phones(self) -> bool:
        """With no sensors there is no hand to guard, so seats also stay open until a result."""
        match = self._table.match
        unscored = not (match and match.scored) or self._answers.scoring.can_start
        return self.showing(Key.PHONES) or (unscored and not self._table.config.has_sensors)

    def _is_new(self, name: str, value: object) -> bool:
        new, self._seen[name] = self._seen.get(name, self) is not value, value
        return new

    def _follow_table(self) -> None:
        if not (match := self._table.match):
            return
        number, deal = self._station.store.match_number, self._table.deal_number
        sees_cards = self._table.config.has_sensors
        changed = self._seating.follow(number, match.setup.players, f"{number}:{deal}", sees_cards)
        if changed and self._wanted:
            self._seats_changed(save=True)

    def _seats_changed(self, save: bool = False) -> None:
        self._station.private_seats = frozenset(self._seating.phones)
        if save:
            self._seating.save(self._path)
        self._station.redraw()

    def _addresses(self) -> list[str]:
        return [str(self._settings.address)] if self._settings.address else local_addresses()

    def _keep_listening(self) -> None:
        """The box may change networks, and then the old address is dead."""
        server = self._server
        if self._now >= self._retry_at:
            self._retry_at, addresses = self._now + RETRY_SECONDS, self._addresses()
            if not addresses:
                self.close()
            elif server is None or server.fault or server.address not in addresses:
                self._listen(addresses[0])
        state = self._server and (self._server.fault or self._server.ready)
        if self._is_new("ready", state):
            self.refresh(self._screen())

    def _listen(self, address: str) -> None:
        self.close()
        self._server = ServerProcess(address, self._settings.port)
        self._seen.pop("ready", None)

    def _talk(self, server: ServerProcess) -> None:
        requests = server.requests()
        replies = [Reply(each.number, self._answers.answer(each, self._now)) for each in requests]
        thinking = any(self._answers.seats[seat].thinking for seat in self._seating.phones)
        changed = [
            self._is_new("scene", self._station.scene()),
            self._is_new("thinking", thinking),
            self._is_new("server", server.ready and server),
        ]
        if server.ready and (requests or any(changed)):
            codes = {self._applicant.phone: self._applicant.code} if self._applicant else {}
            server.send(self._answers.views(self._takes_phones, codes))
        for reply in replies:
            server.send(reply)

    def open(self) -> Dialog:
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

        server, addresses = self._server, self._addresses()
        options = [
            CLOSE,
            *map(revoke, sorted(self._seating.phones)),
            Option("off", Text("Phones off"), self._switch_off),
        ]
        if server and len(addresses) > 1:
            following = (
                addresses[(addresses.index(server.address) + 1) % len(addresses)]
                if server.address in addresses
                else addresses[0]
            )
            options.append(
                Option("network", Text("Other network"), lambda: self._move_to(following))
            )
        if not (server and server.ready):
            waiting = (
                Text("Cause: {detail}", detail=server.fault)
                if server and server.fault
                else Text("Starting…")
            )
            no_network = Text("There is no network. Join a Wi-Fi, or install the table's hotspot")
            return Dialog(
                Key.PHONES, _CONNECT, tuple(options), (waiting if server else no_network,)
            )
        password = self._hotspot_password(server)
        lines, code = self._invitation(server.url, password)
        if password:
            label = Text("Next: the table's page") if self._joining else Text("Code for the Wi-Fi")
            options.insert(1, Option("code", label, self._other_code))
        figure = QrCode(tuple(tuple(map(bool, row)) for row in code.matrix))
        return Dialog(Key.PHONES, _CONNECT, tuple(options), lines, figure=figure)

    def _hotspot_password(self, server: ServerProcess) -> str | None:
        with suppress(ValueError):
            if self._path and server.address == HOTSPOT:
                return read_text(self._path.with_name("hotspot.txt")).strip()
        return None

    def _invitation(
        self, url: str, password: str | None
    ) -> tuple[tuple[object, ...], segno.QRCode]:
        """What to say and to scan. `password` is the hotspot's, if that is the network."""
        if not password:
            return (Text("Join the table's Wi-Fi, then scan"), url), segno.make_qr(url)
        wifi = Text("Wi-Fi: cardtable, password {password}", password=password)
        # Android leaves a Wi-Fi that has no internet, as long as it has another way out.
        if self._joining:
            lines = Text("Turn mobile data off, then scan to join"), wifi
            return lines, segno.helpers.make_wifi("cardtable", password, "WPA")
        advice = Text("Turn mobile data off, join the Wi-Fi, then scan")
        return (advice, url, wifi), segno.make_qr(url)

    def _other_code(self) -> Next:
        self._joining = not self._joining
        return Swap(self._screen().at("code"))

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
        if not self._takes_phones or seat in self._seating.phones:
            return Text("That seat cannot be taken now")

        def sit() -> None:
            self._seating.take(seat, phone, between_matches=self._answers.scoring.can_start)
            self._answers.seats[seat] = PhoneSeat(self._station, self._seating, seat)
            self._seats_changed(save=True)

        def confirm() -> Next:
            sit()
            return Swap(self._screen(), depth=2)

        if not self._table.config.has_sensors:
            sit()
            self.refresh(self._screen())
            return None
        self._applicant = _Applicant(
            phone, seat, f"{secrets.randbelow(10_000):04}", self._now + CONFIRM_SECONDS
        )
        title = Text("{seat}: does your phone show this code?", seat=seat)
        lines = (Text("Then press your own Play. If not, press Pass"),)
        yes = Option("yes", Text("Yes"), confirm)
        self._station.send(
            Ask(
                Dialog(
                    Key.PHONE_CODE,
                    title,
                    (yes,),
                    lines,
                    (Tile("", self._applicant.code, seat.team),),
                    voters=(seat,),
                )
            )
        )
        return None
