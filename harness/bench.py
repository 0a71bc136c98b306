"""A test bench: a real station that a test drives card by card, under a simulated clock.

Cards are written suit first, as in "S3 HT BJ", and seats as S, E, N and W. For example:

    bench = Bench.guandan()
    bench.play("S3", "-", "SA")
    assert bench.record == ["S S3", "E -", "N SA"]
"""

from controller.exchange.decks import all_tags
from controller.rules.games import game_of
from controller.rules.moves import Bury, ChooseLeader, NameTrump, TrackingMode
from controller.rules.seats import SEATS
from controller.sim.pads import TAGS
from controller.sim.surface import PIECES
from controller.station.hints.advisor import InlineAdvisor
from controller.station.station import Feature, Station
from controller.storage import database
from controller.storage.log_store import SqliteLogStore
from controller.table.buttons import Button, Press
from controller.table.commands import Observe, SensorState, StartMatch
from controller.table.config import TableConfig
from controller.table.events import EntryRecorded, ScreenChanged
from controller.table.log import NewMatch
from controller.tracker.evidence import Guess, Laid, Left, ShuffleSeen, Sighting
from controller.words.translation import Language
from hardware.events import Sweep
from harness.menus import route
from harness.positions import SOUTH, cards, draws, filled, finish, guandan_terms, shengji_terms


class Bench(Feature):
    """A station with no drivers, and a database in memory unless a `connection` is given.

    Its fake pads are swept ten times a second; with `camera=True`, cards are reported at once. With
    `terms`, a match is begun. `config` gives the fields of the `TableConfig`.
    """

    def __init__(self, terms=None, mode=TrackingMode.WATCHED, connection=None, **config):
        self.connection = connection or database.in_memory()
        self.config = TableConfig(lambda: SOUTH, **config)
        self.now, self.lying, self.hidden, self.offline = 0.0, [[] for _ in range(5)], set(), set()
        self.tags = all_tags({"bench": TAGS})
        self.events, self.unused = [], list(PIECES)
        self.restart()
        if terms:
            self.station.send(
                StartMatch(NewMatch(game_of(terms.rules), terms.rules, mode), terms=terms)
            )
        self.wait(1)

    @classmethod
    def guandan(cls, hands=None, **config):
        """Return a Guandan bench at South's first lead. With `hands`, the deal is tracked."""
        if hands:
            bench = cls(guandan_terms(), TrackingMode.TRACKED, **config)
            bench.decide(*draws(filled(27, *hands)))
        else:
            bench = cls(guandan_terms(previous=finish(0, 1, 2, 3)), **config)
            bench.decide(ChooseLeader(SOUTH))
        return bench

    @classmethod
    def shengji(cls, hands=None, trump=None, options=(), **config):
        """Return a Shengji bench at South's first lead. With `hands`, the deal is tracked."""
        mode = TrackingMode.TRACKED if hands else TrackingMode.WATCHED
        bench = cls(shengji_terms(**dict(options)), mode, **config)
        bench.decide(*(draws(filled(25, *hands)) if hands else ()), NameTrump(trump, SOUTH), Bury())
        return bench

    def restart(self):
        """Start a new station on the same database. The cards stay where they lie."""
        store = SqliteLogStore(self.connection)
        self.station = Station(store, self.config, Language.ENGLISH, InlineAdvisor())
        self.station.tags, self.station.features = self.tags, [self]
        self.station.sources.append(_Pads(self))

    def hear(self, event):
        if not isinstance(event, EntryRecorded | ScreenChanged):
            self.events.append(event)

    def heard(self, kind):
        """Return the events of this class that the table has reported."""
        return [event for event in self.events if isinstance(event, kind)]

    @property
    def table(self):
        return self.station.table

    @property
    def log(self):
        return self.table._keeper.log

    @property
    def match(self):
        return self.table.match

    @property
    def deal(self):
        return self.table.deal

    @property
    def scene(self):
        return self.station.scene()

    @property
    def asked(self):
        """The key of the form on the screen, if any."""
        return self.station.menus.form and self.station.menus.form.key

    @property
    def levels(self):
        """Both teams' levels, south and north first, as in "A2"."""
        return "".join(level.code for level in self.match.standing.levels)

    @property
    def record(self):
        """The deal's actions, as in "S S3 D3". A pass is "-", and a card that went unseen "?"."""
        return [_written(action) for action in self.deal.actions]

    @property
    def plays(self):
        """`record` without the passes."""
        return [action for action in self.record if not action.endswith("-")]

    def decide(self, *moves):
        """Log moves directly, with no cards and no buttons."""
        assert self.table._keeper.move(*moves) is None
        self.station.send(SensorState(self.table.offline))
        self.wait(1)

    def wait(self, seconds=1):
        for _ in range(round(seconds * 10)):
            self.now += 0.1
            self.station.step(self.now)

    def pieces(self, text):
        """Take physical cards with these faces from the cards that have not been laid yet."""
        found = []
        for card in cards(text):
            found.append(next(piece for piece in self.unused if piece.card is card))
            self.unused.remove(found[-1])
        return found

    def lay(self, seat, what, hidden=0, wait=1, **sighted):
        """Lay cards before a seat with no press, and return the physical cards.

        `what` is a text of new cards, or physical cards that have been laid before. The first
        `hidden` of them are not sensed until `spread`. `sighted` goes to `_see`.
        """
        pieces = self.pieces(what) if isinstance(what, str) else what
        self.lying[seat] += pieces
        self.hidden |= set(pieces[:hidden])
        if self.config.camera:
            self._see(seat, pieces[hidden:], **sighted)
        self.wait(wait)
        return pieces

    def _see(self, seat, pieces, or_else=(), new=0.999, seats=None):
        """Report cards as a camera does. `or_else` maps a card to another that it might be."""

        def sighting(piece):
            other = dict(or_else).get(piece.card)
            faces = (Guess(piece.card, 0.7), Guess(*cards(other), 0.3)) if other else None
            return Sighting(piece.tag, faces or (Guess(piece.card),), new)

        odds = seats or tuple(float(each is seat) for each in SEATS)
        laid = Laid(self.now, self.now, tuple(map(sighting, pieces)), odds, face_up=True)
        self.station.send(Observe(laid))

    def lift(self, seat, pieces=None, wait=1):
        """Take these physical cards, or all of them, away from a seat."""
        gone = [piece for piece in self.lying[seat] if pieces is None or piece in pieces]
        self.lying[seat] = [piece for piece in self.lying[seat] if piece not in gone]
        if self.config.camera and gone:
            self.station.send(Observe(Left(self.now, tuple(piece.tag for piece in gone))))
        self.wait(wait)

    def sweep(self):
        """Gather the trick: clear all four seats."""
        self.wait(1.5)
        for seat in SEATS:
            self.lift(seat, wait=0)
        self.wait(1)

    def spread(self, wait=1):
        """Let the hidden cards be sensed by the pads."""
        self.hidden.clear()
        self.wait(wait)

    def shuffle(self):
        """Shuffle the pack over the pads, and leave time for the draw."""
        for turn in range(4):
            self.lying[:4] = [list(PIECES[(seat + turn) % 4 :: 8]) for seat in SEATS]
            self.wait(0.8)
        self.lying[:4], self.unused, self.hidden = [[], [], [], []], list(PIECES), set()
        self.wait(20)

    def stir(self):
        """Shuffle under a camera, which reports that again and again for as long as it lasts."""
        for _ in range(5):
            self.station.send(Observe(ShuffleSeen(self.now, self.now)))
            self.wait(0.4)
        self.wait(20)

    def press(self, seat, button="play", held=False, wait=1):
        """Press a seat's button, or with None for the seat the shared panel's."""
        self.station.menus.press(Press(seat, Button(button), self.now, held))
        self.wait(wait)

    def play(self, *texts):
        """Have the seats on turn play these cards in order, each with its press. "-" passes."""
        for text in texts:
            seat = self.deal.waiting_for[0]
            if text != "-":
                self.lay(seat, text, wait=0.6)
            self.press(seat, "pass" if text == "-" else "play")

    def act(self, script):
        """Play with no presses from a script, such as "S S3 D3; N S9 D9; sweep"."""
        for step in script.split(";"):
            who, _, text = step.strip().partition(" ")
            self.sweep() if who == "sweep" else self.lay(SEATS["SENW".index(who)], text, wait=2)

    def choose(self, *keys, seat=SOUTH):
        """Choose these keys in the forms that come up, by the buttons alone."""
        for key in keys:
            options = list(self.station.menus.form.choices)
            for _ in options:
                if self.station.menus.cursor != options.index(key):
                    self.press(seat, "hint", wait=0)
            assert self.station.menus.cursor == options.index(key)
            self.press(seat, wait=0.1)

    def menu(self, key, *keys, seat=SOUTH):
        """Open the menu, choose the entry `key` on whatever page it is, and then choose `keys`."""
        self.press(seat, "hint", held=True, wait=0)
        self.choose(*route(self.station.menus.form, key), *keys, seat=seat)
        self.wait(1)


def _written(action):
    laid = sorted(getattr(action, "cards", "-")) + ["?"] * getattr(action, "unseen", 0)
    return " ".join(["SENW"[action.seat], *laid])


class _Pads:
    """A source of events that reports what lies on a bench, as RFID readers do."""

    def __init__(self, bench):
        self._bench = bench

    def step(self, now):
        bench = self._bench
        return [
            Sweep(zone, now, frozenset(), "offline")
            if zone in bench.offline
            else Sweep(
                zone, now, frozenset(p.tag for p in lying if p not in bench.hidden), "complete"
            )
            for zone, lying in enumerate(() if bench.config.camera else bench.lying)
        ]

    def close(self):
        pass
