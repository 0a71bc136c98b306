"""Connecting phones to the table. No server listens until somebody chooses Connect phones."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import segno
import segno.helpers

from controller.exchange.text_files import read_text
from controller.network.addresses import HOTSPOT, local_addresses
from controller.rules.seats import SEATS, Seat
from controller.station.phones.responder import PHONES, PhoneResponder
from controller.station.phones.seat import PhoneSeat
from controller.station.phones.seating import Seating
from controller.station.phones.server_process import ServerProcess
from controller.station.scores.pages import ScorePages
from controller.station.settings import PhoneSettings
from controller.station.station import DeviceEvent, Feature, Station
from controller.table import events, notices
from controller.table.notices import Notice
from controller.ui.actions import (
    Action,
    CloseAll,
    FeaturePage,
    Invoke,
    Menu,
    Replace,
)
from controller.ui.forms import YES, Choice, Form, Tile
from controller.ui.menus.common import CLOSE
from controller.ui.menus.entries import MatchPhase, MenuEntry, MenuGroup
from controller.ui.menus.score_keeping import news
from controller.words.text import Text
from display import inputs
from display.scene import Prompt, QrCode, Scene
from display.web.messages import SPECTATOR, Reply, Views
from hardware.events import ButtonEdge

RETRY_SECONDS = 5
CONFIRM_SECONDS = 60
# So long the server goes on after Phones off, to tell the phones that are listening.
SHUTDOWN_SECONDS = 1
_CONNECT, _CODE = Text("Connect phones"), "phone_code"


@dataclass(frozen=True, slots=True)
class _Applicant:
    """A phone that has asked for a seat, and the code that the seat must confirm by `until`."""

    phone: str
    seat: Seat
    code: str
    until: float


class PhoneConnections(Feature):
    """The feature that runs the phones' server, shows its QR code, and gives seats to phones."""

    def __init__(
        self,
        station: Station,
        settings: PhoneSettings,
        data: Path | None,
        own_buttons: bool,
        scores: ScorePages,
    ) -> None:
        """With `own_buttons`, only a seat's own 出牌 can give that seat to a phone."""
        self._station, self._table, self._menus = station, station.table, station.menus
        self._settings, self._own_buttons = settings, own_buttons
        self._path = data and data / "phones.json"
        self._seating = Seating.load(self._path)
        self._responder = PhoneResponder(
            station, self._seating, scores, self._request_seat, self._seats_changed
        )
        station.entered_hands = self._seating.hands_of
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

    def entries(self) -> Sequence[MenuEntry]:
        phases = MatchPhase.NO_MATCH | MatchPhase.FIRST_DEAL | MatchPhase.OVER
        return [MenuEntry(PHONES, _CONNECT, Invoke(PhoneConnections.open), MenuGroup.LINKS, phases)]

    def intercept(self, event: DeviceEvent | inputs.Input) -> bool:
        """Swallow a confirmation of a phone's code that is not from the seat's own button."""
        has_buttons = self._own_buttons or self._seating.has_buttons
        if isinstance(event, ButtonEdge) and event.seat < len(SEATS) and not has_buttons:
            self._seating.has_buttons = True
            self._seating.save(self._path)
        if not self._menus.showing(_CODE):
            return False
        by_panel = (
            isinstance(event, ButtonEdge) and event.name == "play" and event.seat >= len(SEATS)
        )
        return has_buttons and (
            by_panel or event in (inputs.PushButton("play"), inputs.Choose("yes"))
        )

    def forget_buttons(self) -> None:
        """Forget that seats' own buttons were seen, because the table has been set up afresh."""
        if self._seating.has_buttons:
            self._seating.has_buttons = False
            self._seating.save(self._path)

    def decorate(self, scene: Scene) -> Scene:
        """Mark the seats that have phones, and show any news of a result disputed on them."""
        held, words = self._seating.phones, self._station.words
        if not self._menus.can_go_back and (lines := news(self._responder.scoring.agreement)):
            is_idle = scene.panel is not None and scene.prompt.tone == "plain"
            told = Prompt(words(lines[0]), scene.prompt.text, "wait")
            scene = replace(scene, prompt=told) if is_idle else scene
        return replace(
            scene,
            places=tuple(
                replace(place, phone=seat in held) for seat, place in enumerate(scene.places)
            ),
        )

    def step(self, now: float) -> None:
        self._now = now
        if not self._wanted:
            if now >= self._retry_at:
                self.close()
            return
        self._keep_listening()
        if self._applicant and (now > self._applicant.until or not self._menus.showing(_CODE)):
            self._applicant = None
            self._station.redraw()
        hint = self._table.view.hint
        if (
            self._is_new("hint", hint)
            and hint
            and hint.may_show_cards
            and hint.seat in self._seating.phones
        ):
            self._responder.seats[hint.seat].ask_hint()
        if self._server:
            self._exchange(self._server)

    def close(self) -> None:
        if self._server:
            self._server.close()
        self._server = None

    @property
    def _seats_are_open(self) -> bool:
        """Whether a phone may ask for a free seat, as it may while the QR code is shown.

        A table with no sensors has no hands to guard, so there it may also ask before the first
        result and between matches.
        """
        match = self._table.match
        unscored = not (match and match.scored) or self._responder.scoring.can_start
        is_asking = self._menus.showing(PHONES) or self._menus.showing(_CODE)
        return is_asking or (unscored and not self._table.config.has_sensors)

    def _is_new(self, name: str, value: object) -> bool:
        """Return whether `value` is another object than at the last call with this name."""
        new, self._seen[name] = self._seen.get(name, self) is not value, value
        return new

    def _follow_table(self) -> None:
        if not (match := self._table.match):
            return
        number, deal = self._station.store.match_number, self._table.deal_id
        sees_cards = self._table.config.has_sensors
        changed = self._seating.follow(number, match.players, f"{number}:{deal}", sees_cards)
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
        """Restart the server if it has failed, or if the table has moved to another network."""
        server = self._server
        if self._now >= self._retry_at:
            self._retry_at, addresses = self._now + RETRY_SECONDS, self._addresses()
            if not addresses:
                self.close()
            elif server is None or server.fault or server.address not in addresses:
                self._listen(addresses[0])
        state = self._server and (self._server.fault or self._server.ready)
        if self._is_new("ready", state):
            self._station.redraw()

    def _listen(self, address: str) -> None:
        self.close()
        self._server = ServerProcess(address, self._settings.port)
        self._seen.pop("ready", None)

    def _exchange(self, server: ServerProcess) -> None:
        """Answer the server's requests, and send it new views if anything has changed."""
        requests = server.requests()
        replies = [Reply(each.number, self._responder.answer(each, self._now)) for each in requests]
        thinking = any(self._responder.seats[seat].thinking for seat in self._seating.phones)
        changed = [
            self._is_new("scene", self._station.scene()),
            self._is_new("thinking", thinking),
            self._is_new("server", server.ready and server),
        ]
        if server.ready and (requests or any(changed)):
            codes = {self._applicant.phone: self._applicant.code} if self._applicant else {}
            server.send(self._responder.views(self._seats_are_open, codes))
        for reply in replies:
            server.send(reply)

    def open(self, in_place: bool = False) -> Action:
        """Start the server, and return the QR code's page. `in_place` replaces the page on top."""
        self._wanted, self._retry_at = True, 0
        self._seen.pop("server", None)
        self._keep_listening()
        page = FeaturePage(PhoneConnections._screen)
        return Replace(page) if in_place else page

    def _screen(self) -> Menu:
        server, choices = self._server, dict(CLOSE)
        password = self._hotspot_password(server) if server and server.ready else None
        if password:
            label = Text("Next: the table's page") if self._joining else Text("Code for the Wi-Fi")
            choices["code"] = Choice(label, Invoke(PhoneConnections._other_code))
        for seat in sorted(self._seating.phones):
            unseat = Invoke(PhoneConnections._unseat, seat)
            choices[f"drop:{seat.value}"] = Choice(Text("Unseat {seat}", seat=seat), unseat)
        choices["off"] = Choice(Text("Phones off"), Invoke(PhoneConnections._switch_off))
        if server and len(addresses := self._addresses()) > 1:
            at = addresses.index(server.address) + 1 if server.address in addresses else 0
            move = Invoke(PhoneConnections._listen, addresses[at % len(addresses)])
            choices["network"] = Choice(Text("Other network"), move)
        if not (server and server.ready):
            return Form(_CONNECT, choices, lines=(_why_not_ready(server),), key=PHONES)
        lines, code = self._invitation(server.url, password)
        figure = QrCode(tuple(tuple(map(bool, row)) for row in code.matrix))
        return Form(_CONNECT, choices, lines=lines, figure=figure, key=PHONES)

    def _hotspot_password(self, server: ServerProcess) -> str | None:
        with suppress(ValueError):
            if self._path and server.address == HOTSPOT:
                return read_text(self._path.with_name("hotspot.txt")).strip()
        return None

    def _invitation(
        self, url: str, password: str | None
    ) -> tuple[tuple[object, ...], segno.QRCode]:
        """Return the instructions and the QR code. `password` is set on the table's own hotspot."""
        if not password:
            return (Text("Join the table's Wi-Fi, then scan"), url), segno.make_qr(url)
        wifi = Text("Wi-Fi: cardtable, password {password}", password=password)
        # Android leaves a Wi-Fi that has no internet, as long as it has another way out.
        if self._joining:
            lines = Text("Turn mobile data off, then scan to join"), wifi
            return lines, segno.helpers.make_wifi("cardtable", password, "WPA")
        advice = Text("Turn mobile data off, join the Wi-Fi, then scan")
        return (advice, url, wifi), segno.make_qr(url)

    def _other_code(self) -> None:
        self._joining = not self._joining

    def _unseat(self, seat: Seat) -> None:
        self._seating.drop(seat)
        self._seats_changed(save=True)

    def _switch_off(self) -> Action:
        for seat in SEATS:
            self._seating.drop(seat)
        self._wanted, self._retry_at = False, self._now + SHUTDOWN_SECONDS
        self._seats_changed(save=True)
        if self._server:
            shown = self._responder.views(False, {}).by_phone[SPECTATOR]
            self._server.send(Views({SPECTATOR: shown | {"off": True}}, frozenset()))
        return CloseAll()

    def _request_seat(self, phone: str, seat: Seat) -> Text | None:
        """Begin seating a phone, by showing a code to confirm. Return why not, or None."""
        if not self._seats_are_open or seat in self._seating.phones:
            return Text("That seat cannot be taken now")
        # One at a time, so that no other phone can slip in under a finger that is about to press.
        if self._menus.showing(_CODE):
            return Text("Another phone is being seated. Try again in a moment")
        if not self._table.config.has_sensors:
            self._sit(phone, seat)
            return None
        code = f"{secrets.randbelow(10_000):04}"
        self._applicant = _Applicant(phone, seat, code, self._now + CONFIRM_SECONDS)
        self._menus.ask(FeaturePage(PhoneConnections._code))
        return None

    def _code(self) -> Menu | Notice:
        if not (applicant := self._applicant):
            return notices.NOT_NOW
        seat = applicant.seat
        return Form(
            Text("{seat}: does your phone show this code?", seat=seat),
            {"yes": Choice(YES, Invoke(PhoneConnections._sit, applicant.phone, seat))},
            lines=(Text("Then press your own Play. If not, press Pass"),),
            tiles=(Tile("", applicant.code, seat.team),),
            voters=(seat,),
            key=_CODE,
        )

    def _sit(self, phone: str, seat: Seat) -> None:
        self._seating.take(seat, phone, between_matches=self._responder.scoring.can_start)
        self._responder.seats[seat] = PhoneSeat(self._station, self._seating, seat)
        self._applicant = None
        self._seats_changed(save=True)


def _why_not_ready(server: ServerProcess | None) -> Text:
    if not server:
        return Text("There is no network. Join a Wi-Fi, or install the table's hotspot")
    return Text("Cause: {detail}", detail=server.fault) if server.fault else Text("Starting…")
