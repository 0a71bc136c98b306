"""A simulated table whose phones' server listens on loopback."""

import http.client
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor

from controller.rules.games import game_of
from controller.rules.moves import TrackingMode
from controller.sim.simulated_table import SimulatedTable, SimulationOptions
from controller.sim.surface import PIECES
from controller.station.phones.connections import PhoneConnections
from controller.station.scores.pages import ScorePages
from controller.station.settings import PhoneSettings
from controller.table.buttons import LOCKOUT_SECONDS
from controller.table.commands import SensorState, StartMatch
from controller.table.log import NewMatch
from controller.ui.actions import CloseAll
from controller.words.translation import Language
from harness.forms import tap_through
from harness.menus import tap_menu
from harness.positions import draws, filled, guandan_terms

# Awkward on purpose: markup, two long names and an emoji.
NAMES = ("<b>甲</b>", "Bartholomew Featherstone", "欧阳上官司马诸葛东方", "小美🐼")
# South's hand in a tracked deal.
HAND = "BJ LJ SA HA DA SK CK HQ DJ ST S9 H9 C8 D7 S6 S5 H5 C4 D4 S3 H3 C3 H2 D2 CJ CT D8"


class TableWithPhones:
    """A simulated table that is stepped while tests talk to its server as phones do."""

    def __init__(
        self, data, mode=TrackingMode.TRACKED, language=Language.ENGLISH, terms=None, **config
    ):
        """Start the table and, unless `mode` is None, a match."""
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        settings = PhoneSettings(address="127.0.0.1", port=self.port)
        own_buttons = config.pop("own_buttons", True)

        def equip(station):
            scores = ScorePages(station)
            phones = PhoneConnections(station, settings, data, own_buttons, scores)
            station.features += [scores, phones]

        self.rig = SimulatedTable(
            SimulationOptions(language=language),
            equip=equip,
            **config,
        )
        self.pool = ThreadPoolExecutor(1)
        if mode:
            self.begin(mode, terms or guandan_terms())

    def begin(self, mode, terms, dealt=True, names=NAMES, **limits):
        """Start a match. In the tracked mode, also deal the hands unless `dealt` is false."""
        setup = NewMatch(game_of(terms.rules), terms.rules, mode, names, **limits)
        self.rig.station.send(StartMatch(setup, terms=terms))
        if mode is TrackingMode.TRACKED and dealt:
            size = self.keeper.deal.hand_size
            self.keeper.move(*draws(filled(size, " ".join(HAND.split()[:size]), "", "", "")))
            self.rig.station.send(SensorState(frozenset()))

    @property
    def keeper(self):
        return self.rig.station.table._keeper

    def until(self, happened):
        """Step the table until `happened()` is true. Fail after a minute."""
        deadline = time.monotonic() + 60
        while not happened():
            assert time.monotonic() < deadline
            self.rig.wait(0.025)
            time.sleep(0.01)

    def meanwhile(self, work):
        """Run `work` in another thread while the table is stepped, and return its result."""
        future = self.pool.submit(work)
        self.until(future.done)
        return future.result()

    def lay(self, seat, card, copy=0):
        """Lay one of a card's two copies on a seat's pad."""
        self.rig.surface.lay(seat, [[piece for piece in PIECES if piece.card == card][copy]])
        self.rig.wait(1)

    def listening(self):
        """Say whether the phones' server accepts connections."""
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def open_screen(self):
        """Open the screen for connecting phones, and wait until the server is ready."""
        tap_menu(self.rig.station, "phones", now=self.rig.now)
        self.until(lambda: self.rig.scene.panel.figure)
        self.await_view()

    def await_view(self):
        """Wait until the server listens and has been told what to show, which comes later."""
        self.until(self.listening)
        self.until(lambda: "scene" in self.call("/view"))

    def call(self, path, body=None, token="", **headers):
        """GET a path, or POST `body` to it. Return the JSON answer, or else the HTTP status."""

        def send():
            connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
            data = json.dumps(body).encode() if isinstance(body, dict) else body
            connection.request(
                "GET" if body is None else "POST",
                path,
                data,
                {"Authorization": f"Bearer {token}", **headers},
            )
            response = connection.getresponse()
            return response.status, response.read()

        self.rig.wait(0.05)
        time.sleep(0.06 if body is None else 0.2)
        status, raw = self.meanwhile(send)
        return json.loads(raw) if status == 200 and raw.startswith(b"{") else status

    def confirm(self, seat):
        """Wait for the table to show a phone's code, and confirm it with the seat's button."""
        self.until(lambda: self.rig.scene.panel.key == "phone_code")
        self.rig.wait(1)
        self.rig.push(seat, "play")
        # Or on a fast machine the seat's next press would only repeat this one.
        self.rig.wait(LOCKOUT_SECONDS)

    def sit(self, seat):
        """Seat a new phone, and return its token."""
        self.open_screen()
        token = self.call("/act", {"do": "sit", "seat": seat})["token"]
        if self.keeper.config.has_sensors:
            self.confirm(seat)
        self.rig.station.menus.follow(CloseAll())
        return token

    def act(self, token, do, **more):
        """Send a phone's action as its page does, with the stamp of the latest view."""
        view = self.call("/view", token=token)
        stamp = (view.get("own") or {}).get("stamp", "")
        return self.call("/act", {"do": do, "stamp": stamp, **more}, token)

    def tap(self, token, *steps):
        """Tap through a phone's forms, from the form that it shows or from "menu"."""

        def ask(body):
            return self.call("/act", body, token)

        if steps[0] == "menu":
            return tap_through(ask({"do": "menu"})["form"], ask, steps[1:])
        return tap_through(self.call("/view", token=token)["form"], ask, steps)
