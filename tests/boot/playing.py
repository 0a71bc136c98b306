"""Play on the booted table: by keys and by a tape, with the plug pulled again and again."""

import json
import socket
import threading
import time
from contextlib import contextmanager, suppress

from controller.rules.games import Game
from hardware import bridge_lines
from harness.tapes import record_tape
from tests.boot.appliance import DATA
from tests.boot.machine import until

READER = '[[reader]]\nprotocol = "bridge"\nport = "/dev/ttyUSB0"'


def first_start(table):
    """The service draws through KMS as its own user, and is set up by pointer and keys."""
    table.await_table()
    process = table.service("MainPID")
    assert table.run(f"ps -o user:20= -p {process}") == "cardtable"
    assert "/dev/dri/card" in table.run(f"ls -l /proc/{process}/fd")
    table.look("welcome")
    table.click(0.63, 0.6)
    table.settle(3)
    table.look("sensors")
    table.choose(-1)
    until(lambda: table.succeeds(f"grep '^language = \"en\"' {DATA}/settings.toml"), "settings")
    table.settle(3)
    table.press("esc")
    table.look("new-match")


def score_a_deal(table, first=0):
    """By keys, in a score-only match. It returns as soon as the new levels show."""
    table.choose(first)
    table.press("ret", "ret")
    before = table.header()
    table.keys("ret")
    until(lambda: table.header() != before, "the result")


def results_outlast_kills(table, kills):
    table.press("ret")
    for kill in range(kills):
        # The sides win in turn, so that the match lasts.
        score_a_deal(table, kill % 2)
        shown = table.header()
        table.look("result-shown")
        table.power_cycle()
        table.look("result-after-kill")
        assert table.header() == shown, "a result that was shown is lost"
    assert len(table.deals()) == kills


def _play(table, lines, start, end):
    zero = time.monotonic() - start
    for at, line in lines:
        if start <= at < end:
            time.sleep(max(0, zero + at - time.monotonic()))
            table.reader.sendall(line)


@contextmanager
def _players_wait(table, lines, at):
    """The bridge goes on reporting the cards that lay there, whether or not the box is on."""
    sweeps = [bridge_lines.decode(line.strip(), t) for t, line in lines if at - 0.3 < t < at]
    lying = (
        {tag for each in sweeps if each.zone == zone for tag in each.tags} for zone in range(4)
    )
    said = b"".join(bridge_lines.encode("SCAN", n, 1, *tags) for n, tags in enumerate(lying))
    over = threading.Event()

    def repeat():
        while not over.wait(0.1):
            with suppress(OSError):
                table.reader.send(said, socket.MSG_DONTWAIT)

    threading.Thread(target=repeat, daemon=True).start()
    yield
    over.set()


def _tip(table):
    origin, length, *_ = json.loads(table.run(f"cat {DATA}/table.tip"))
    return origin, length


def tape_outlasts_kills(table, kills, chance):
    """The players wait while the box is off. The deal must come out as they played it."""
    tape = table.folder / "evening.tape"
    (played,) = record_tape(tape, Game.GUANDAN, 1, seed=chance.randrange(1000))
    stamped = (line.split(b" ", 1) for line in tape.read_bytes().splitlines(keepends=True))
    lines = [(float(at), line) for at, line in stamped]
    table.run(f"systemctl stop cardtable; rm -rf {DATA}/table* {DATA}/backups")
    table.write(f"{DATA}/decks/deck-1.csv", tape.with_name("tags.csv").read_text())
    table.start_with(READER)
    table.run("sync")
    start, end = lines[0][0], lines[-1][0]
    table.press("ret")
    for kill in range(kills):
        stop = end * (0.15 + 0.7 * (kill + chance.random()) / kills)
        _play(table, lines, start, stop)
        with _players_wait(table, lines, stop):
            origin, length = _tip(table)
            assert table.service("NRestarts") == "0", "the table stalled or crashed"
            table.look("tape-before-kill")
        _play(table, lines, stop, start := stop + chance.uniform(0, 0.5))
        with _players_wait(table, lines, start):
            table.power_cycle()
            table.look("tape-after-kill")
            resumed = _tip(table)
        assert resumed[0] == origin, "another match is in play"
        assert resumed[1] >= length, "play that was shown is lost"
    _play(table, lines, start, end + 1)
    (followed,) = until(table.deals, "the deal's result", 120)
    table.look("tape-over")
    assert table.service("NRestarts") == "0", "the table stalled or crashed"
    plays = [
        [(p["seat"], p["cards"]) for p in r["plays"] if p["cards"]] for r in (followed, played)
    ]
    assert followed["result"] == played["result"]
    print(f"  {sum(play in plays[0] for play in plays[1])} of {len(plays[1])} plays", flush=True)
