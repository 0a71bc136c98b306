"""Plays whole matches against `cardtable run` by the text bridge alone, on a pseudo-terminal."""

import sqlite3
import time
from contextlib import closing
from dataclasses import dataclass
from random import Random

from controller.rules.deal import Stage
from controller.rules.games import opening_standing
from controller.rules.moves import Bury, CloseBidding, Draw, NameTrump, Pass, Play
from controller.rules.seats import SEATS
from controller.sim.pads import TAGS
from controller.sim.surface import PIECES, pieces_for
from controller.store.fields import read_rules
from controller.store.tags import write_tags
from controller.table.buttons import LOCKOUT_SECONDS
from controller.table.table import GUARD_SECONDS
from controller.views.hints import cards_of
from hardware.fakes.bridge import FakeBridge
from hardware.fakes.wire import Terminal
from tests.helpers import SOUTH, random_moves

OPTIONS = {"guandan": {}, "shengji": {"throws": False}}
PATIENCE = 30


@dataclass(frozen=True)
class Turn:
    """One press, which makes one entry of the log."""

    seat: int
    button: str = "play"
    tags: tuple = ()
    # The lamps afterwards; None where the table draws lots.
    lamps: frozenset | None = frozenset()
    answers_a_question: bool = False


def _plain_deal(terms, chance):
    """A deal that needs no menu: somebody bids, nobody resists, and no wildcard is renamed."""
    while True:
        moves = list(random_moves(terms, chance))
        renamed = any(isinstance(m, Play) and m != deal.lay(m.seat, m.cards) for m, deal in moves)
        unbid = any(isinstance(move, NameTrump) for move, _ in moves)
        if not (renamed or unbid or getattr(moves[-1][1], "resisted", False)):
            return [(move, deal) for move, deal in moves if not isinstance(move, Draw)]


def script(game, seed):
    """The turns of a match, and with each accepted result the standing that it leads to."""
    chance, standing = Random(seed), opening_standing(read_rules(game, OPTIONS[game]))
    yield Turn(SOUTH, answers_a_question=True), None
    while standing.winner is None:
        moves, unplayed = _plain_deal(standing.terms(SOUTH), chance), list(PIECES)
        first = moves[0][1]
        yield (
            Turn(
                SOUTH,
                lamps=None if first.stage is Stage.PLAY else frozenset(first.waiting_for),
                answers_a_question=True,
            ),
            None,
        )
        for move, deal in moves:
            pieces = [] if isinstance(move, Bury) else pieces_for(cards_of(move), unplayed)
            unplayed = [
                piece for piece in unplayed if not (isinstance(move, Play) and piece in pieces)
            ]
            seat, after = (
                deal.banker if isinstance(move, CloseBidding | Bury) else move.seat,
                deal.apply(move),
            )
            button = "pass" if isinstance(move, Pass) else "play"
            yield (
                Turn(
                    seat, button, tuple(piece.tag for piece in pieces), frozenset(after.waiting_for)
                ),
                None,
            )
        standing = standing.after(after.result)
        yield Turn(SOUTH, answers_a_question=True), standing


class StandIn:
    def __init__(self, data, game):
        self.data, self.lying = data, [(), (), (), ()]
        self.bridge = FakeBridge(lambda zone: list(self.lying[zone]), sweep_seconds=0.008)
        self.terminal = Terminal(self.bridge)
        self._last = None
        write_tags(data / "decks" / "deck-1.csv", TAGS)
        options = "".join(f"{key} = {str(value).lower()}\n" for key, value in OPTIONS[game].items())
        reader = f'[[reader]]\nprotocol = "bridge"\nport = "{self.terminal.path}"\n'
        (data / "settings.toml").write_text(
            f'[play]\ngame = "{game}"\n[{game}]\n{options}[screen]\nwindow = [800, 480]\n{reader}'
        )

    def wait(self, seconds, happened=lambda: False):
        deadline = time.monotonic() + seconds
        while not happened():
            if time.monotonic() > deadline:
                return False
            self.terminal.pump(time.monotonic())
            time.sleep(0.001)
        return True

    def await_start(self, start):
        """Start the table, and wait until it lights or darkens the lamps."""
        self.lying = [(), (), (), ()]
        self.wait(0.01)
        self.bridge.lit, self._last = frozenset({-1, *SEATS}), None
        process = start()
        assert self.wait(PATIENCE, lambda: len(self.bridge.lit) < 5), "the table never started"
        self.bridge.lit -= {-1}
        self.wait(0.1)
        return process

    def entries(self):
        with closing(
            sqlite3.connect(f"file:{self.data / 'table.sqlite3'}?mode=ro", uri=True)
        ) as db:
            return db.execute("SELECT count(*) FROM entries").fetchone()[0]

    def make(self, turn):
        if turn.answers_a_question:
            self.wait(GUARD_SECONDS + 0.1)
        elif self._last == (turn.seat, turn.button):
            self.wait(LOCKOUT_SECONDS + 0.1)
        self._last = turn.seat, turn.button
        self.lying = [turn.tags if seat == turn.seat else () for seat in SEATS]
        self.wait(0.03)
        self.bridge.push(turn.seat, turn.button, True)
        self.bridge.push(turn.seat, turn.button, False)

    def acknowledged(self, turn, lamps_before, entries_before):
        """The lamps tell, except where they stay as they were."""
        if turn.lamps is None or turn.lamps == lamps_before:
            return self.entries() > entries_before and (
                turn.lamps is not None or bool(self.bridge.lit)
            )
        return self.bridge.lit == turn.lamps


def play_with_kills(data, game, seed, start, kills, chance, deals=None):
    """Returns the kills made and the last standing. Fails if a kill loses or changes a turn."""
    stand_in, killed, standing = StandIn(data, game), 0, None
    process = stand_in.await_start(start)
    try:
        for done, (turn, reached) in enumerate(script(game, seed)):
            before = stand_in.bridge.lit
            while True:
                stand_in.make(turn)
                kill = killed < kills.stop and chance.random() < kills.chance
                taken = stand_in.wait(
                    chance.uniform(0, 0.08) if kill else PATIENCE,
                    lambda t=turn, b=before, d=done: stand_in.acknowledged(t, b, d),
                )
                if not kill:
                    assert taken, f"turn {done} was not taken: {turn}"
                    break
                shown = stand_in.bridge.lit
                process.kill()
                process.wait()
                killed, saved = killed + 1, stand_in.entries()
                assert saved == done + 1 or (saved == done and not taken), f"turn {done} was lost"
                process = stand_in.await_start(start)
                expected = before if saved == done else shown if taken else turn.lamps
                assert expected is None or stand_in.wait(
                    PATIENCE, lambda e=expected: stand_in.bridge.lit == e
                ), f"another turn was resumed at {done}"
                if saved > done:
                    break
            if reached:
                standing, deals = reached, deals and deals - 1
                if deals == 0 or (deals is None and killed >= kills.stop):
                    break
    finally:
        process.terminate()
        process.wait()
        stand_in.terminal.close()
    return killed, standing


@dataclass(frozen=True)
class Kills:
    stop: int
    # Of each turn.
    chance: float
