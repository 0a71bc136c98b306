"""Plays whole matches against a `cardtable run` process, and can kill it at any moment.

The players act only through a fake text bridge on a pseudo-terminal: they lay tags, press buttons
and watch the lamps. The saved match is read from the database to check each turn.
"""

import time
from contextlib import closing
from dataclasses import dataclass
from random import Random

from controller.exchange.fields import read_rules
from controller.exchange.tag_maps import write_tags
from controller.rules.games import opening_standing
from controller.rules.moves import Bid, NameTrump, Pass, PayTribute, Play, ReturnTribute
from controller.rules.seats import SEATS
from controller.sim.pads import TAGS
from controller.sim.surface import PIECES, pieces_for
from controller.storage import database
from controller.storage.matches import open_log
from controller.table.buttons import LOCKOUT_SECONDS
from controller.table.match_log import replay
from controller.ui.kiosk import GUARD_SECONDS
from controller.ui.views.hints import cards_of
from hardware.fakes.bridge import FakeBridge
from hardware.fakes.ports import PseudoTerminal
from harness.positions import SOUTH, random_moves

OPTIONS = {"guandan": {}, "shengji": {"throws": False}}
# The deadline of every wait for the table, in seconds.
PATIENCE = 30
# Long enough for a pad to notice that cards have come or gone.
PAD_SECONDS = 0.8
# The moves that a player makes with a press of a button.
PRESSED_FOR = Bid | PayTribute | ReturnTribute | Play | Pass


@dataclass(frozen=True)
class Turn:
    """One player's cards and press, and what the table must hold and show after them."""

    seat: int
    button: str
    tags: tuple
    # Whether the pads are cleared first.
    gathers: bool
    # All the deal's moves so far, and the seats whose lamps must then be lit.
    moves: list
    lamps: frozenset


def _brief(move):
    """Return a move's kind, seat and cards, for comparing it with a saved move."""
    return type(move).__name__, move.seat, *sorted(cards_of(move))


def _plain_deal(terms, chance):
    """Return the moves of a random deal that the presses alone make clear.

    No wildcard needs another reading, somebody bids, no tribute is refused, and the first lead
    cannot be taken for a bid.
    """
    while True:
        moves = list(random_moves(terms, chance))
        plays = [(move, deal) for move, deal in moves if isinstance(move, Play)]
        renamed = any(move != deal.lay(move.seat, move.cards) for move, deal in plays)
        unbid = any(isinstance(move, NameTrump) for move, _ in moves)
        lead, deal = plays[0]
        like_bid = any(card.rank is deal.level or card.suit is None for card in lead.cards)
        if not (renamed or unbid or like_bid or getattr(deal, "resisted", False)):
            return [(move, deal) for move, deal in moves if isinstance(move, PRESSED_FOR)]


def script(game, seed):
    """Yield each deal of a random match: its turns, and the standing that it leads to."""
    chance, standing = Random(seed), opening_standing(read_rules(game, OPTIONS[game]))
    while standing.winner is None:
        unplayed, made, turns = list(PIECES), [], []
        for move, deal in _plain_deal(standing.terms(SOUTH), chance):
            pieces, after = pieces_for(cards_of(move), unplayed), deal.apply(move)
            if isinstance(move, Play):
                unplayed = [piece for piece in unplayed if piece not in pieces]
            made = [*made, _brief(move)]
            button = "pass" if isinstance(move, Pass) else "play"
            tags, lamps = tuple(piece.tag for piece in pieces), frozenset(after.waiting_for)
            turns.append(Turn(move.seat, button, tags, not deal.trick, made, lamps))
        standing = standing.after(after.result)
        yield turns, standing


class BridgePlayers:
    """Four players at a fake bridge. Creating them writes settings and a deck into `data`."""

    def __init__(self, data, game):
        self.data, self.lying = data, [(), (), (), ()]
        self.bridge = FakeBridge(lambda zone: list(self.lying[zone]), sweep_seconds=0.025)
        self.terminal = PseudoTerminal(self.bridge)
        self._last = None
        write_tags(data / "decks" / "deck-1.csv", TAGS)
        options = "".join(f"{key} = {str(value).lower()}\n" for key, value in OPTIONS[game].items())
        reader = f'[[reader]]\nprotocol = "bridge"\nport = "{self.terminal.path}"\n'
        (data / "settings.toml").write_text(
            f'[play]\ngame = "{game}"\n[{game}]\n{options}[screen]\nwindow = [800, 480]\n{reader}'
        )

    def wait(self, seconds, happened=lambda: False):
        """Serve the bridge for so many real seconds, or until `happened()`. Say if it happened."""
        deadline = time.monotonic() + seconds
        while not happened():
            if time.monotonic() > deadline:
                return False
            self.terminal.pump(time.monotonic())
            time.sleep(0.001)
        return True

    def await_start(self, start):
        """Call `start` for the table's process, and return it once it has set the lamps."""
        self.wait(0.01)
        self.bridge.lit, self._last = frozenset({-1, *SEATS}), None
        process = start()
        assert self.wait(PATIENCE, lambda: len(self.bridge.lit) < 5), "the table never started"
        self.bridge.lit -= {-1}
        self.wait(0.1)
        return process

    def saved(self):
        """Return the match as the disk has it, or None if there is none yet."""
        if not (self.data / database.FILE_NAME).exists():
            return None
        with closing(database.reader(self.data / database.FILE_NAME)) as connection:
            log = replay(open_log(connection))
        return log and log.match

    def saved_moves(self, pressed=False):
        """Return the saved moves of the deal in play, or with `pressed` only the pressed moves."""
        steps = (step for step in self.saved().steps if step.public or not pressed)
        return [_brief(step.move) for step in steps if isinstance(step.move, PRESSED_FOR)]

    def press(self, seat, button="play"):
        """Press a button. Before repeating the last press, wait so that it counts again."""
        if self._last == (seat, button):
            self.wait(LOCKOUT_SECONDS + 0.1)
        self._last = seat, button
        self.bridge.push(seat, button, True)
        self.bridge.push(seat, button, False)

    def answer(self, happened):
        """Confirm what the screen offers, and wait until `happened(saved match)` is true."""
        self.wait(GUARD_SECONDS + 0.1)
        self.press(SOUTH)
        assert self.wait(PATIENCE, lambda: self.wait(0.05) or happened(self.saved()))

    def make(self, turn):
        """Lay a turn's cards and press its button."""
        if turn.gathers:
            self.lying = [(), (), (), ()]
            self.wait(PAD_SECONDS)
        self.lying[turn.seat] += turn.tags
        self.wait(0.05)
        self.press(turn.seat, turn.button)

    def has_taken(self, turn, seconds):
        """Say whether, within `seconds`, the table saves a turn and lights the right lamps."""

        def taken():
            self.wait(0.02)
            return self.bridge.lit == turn.lamps and self.saved_moves(pressed=True) == turn.moves

        return self.wait(seconds, taken)


def play_with_kills(data, game, seed, start, kills, chance, deals=None):
    """Play a match, killing and restarting the table at random. Fail if a turn is lost.

    Stop after `deals` deals or, with None, after the deal in which the last kill is made. Return
    the number of kills and the last standing.
    """
    players, killed, standing = BridgePlayers(data, game), 0, None
    process = players.await_start(start)
    try:
        players.answer(bool)
        for number, (turns, standing) in enumerate(script(game, seed), 1):
            for turn in turns:
                before = players.bridge.lit
                players.make(turn)
                while killed < kills.stop and chance.random() < kills.chance:
                    players.wait(chance.uniform(0, 0.5 if turn.tags else 0.06))
                    shown = players.bridge.lit == turn.lamps != before
                    process.kill()
                    process.wait(PATIENCE)
                    killed, saved = killed + 1, players.saved_moves()
                    whole = saved == turn.moves or (saved == turn.moves[:-1] and not shown)
                    assert whole, f"a turn was lost: {turn}, {saved}"
                    process = players.await_start(start)
                    if not players.has_taken(turn, PAD_SECONDS):
                        players.press(turn.seat, turn.button)
                taken = players.has_taken(turn, PATIENCE)
                assert taken, f"{turn} gave {players.saved_moves()}, {players.bridge.lit}"
            players.lying = [(), (), (), ()]
            players.answer(lambda match, due=number: len(match.scored) == due)
            assert players.saved().standing == standing
            if number == deals or (deals is None and killed >= kills.stop):
                break
    finally:
        process.terminate()
        process.wait(PATIENCE)
        players.terminal.close()
    return killed, standing


@dataclass(frozen=True)
class KillPlan:
    """How many kills to make (`stop`), and how often."""

    stop: int
    # The chance of a kill in each turn, and of each further kill in that turn.
    chance: float
