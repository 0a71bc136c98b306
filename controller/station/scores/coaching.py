"""Has the coach work in a process of its own, at the lowest priority, so that play never waits."""

import os
import signal
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from threading import Lock

from controller.bots.view import Note
from controller.rules.cards import Cards
from controller.rules.seats import Seat
from controller.station.system.worker import WorkerProcess
from controller.table.match import DealLog

Notes = tuple[Note, ...]
_REMEMBERED = 64


class CoachError(Exception):
    """The coach's process ended before it had answered."""


def _serve(pipe: Connection) -> None:
    """Answer each deal and seat that come down the pipe. This runs in the worker process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    if sys.platform != "win32":
        os.nice(19)
    from controller.bots.coach import notes

    # The pipe closes when the table goes, however it goes.
    with suppress(EOFError, BrokenPipeError, ConnectionResetError):
        while True:
            log, seat, left = pipe.recv()
            pipe.send(notes(log.finished().with_leftovers(seat, left), seat))


class BackgroundCoach:
    """Works through the seats that are asked about, in turn, and remembers the latest answers."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "coach")
        self._worker: WorkerProcess | None = None
        self._starting, self._is_closed = Lock(), False
        self._asked: dict[object, Future[Notes]] = {}
        self._awaited: list[Future[Notes]] = []

    def notes(self, log: DealLog, seat: Seat, left: Cards) -> Notes | None:
        """Return a seat's notes, or None while they are being worked out. Raises CoachError.

        `left` is the seat's share of the deal's unplaced cards.
        """
        if (key := (log.start, log.steps, seat, *sorted(left))) not in self._asked:
            self._awaited.append(self._thread.submit(self._ask, log, seat, left))
            self._asked = dict([*self._asked.items(), (key, self._awaited[-1])][-_REMEMBERED:])
        return self._asked[key].result() if self._asked[key].done() else None

    def has_news(self) -> bool:
        """Return whether any answer has come since the last call."""
        before = len(self._awaited)
        self._awaited = [each for each in self._awaited if not each.done()]
        return len(self._awaited) < before

    def close(self) -> None:
        self._thread.shutdown(wait=False, cancel_futures=True)
        with self._starting:
            self._is_closed = True
            if self._worker:
                self._worker.kill()
        self._thread.shutdown()
        if self._worker:
            self._worker.close()

    def _ask(self, log: DealLog, seat: Seat, left: Cards) -> Notes:
        with self._starting:
            if self._is_closed:
                return ()
            self._worker = worker = self._worker or WorkerProcess(_serve)
        try:
            worker.pipe.send((log, seat, left))
            found: Notes = worker.pipe.recv()
        except (EOFError, OSError) as error:
            with self._starting:
                worker.close()
                self._worker = None
            raise CoachError from error
        return found
