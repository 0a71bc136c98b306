"""Asks the hint engine, in a process of its own so that the screen never waits for it."""

import os
import signal
from contextlib import suppress
from functools import lru_cache
from multiprocessing.connection import Connection
from typing import Protocol

from controller.bots.view import SeatView, Suggestion
from controller.rules.deal import Deal, Stage
from controller.rules.refusals import Refusal
from controller.station.system.worker import WorkerProcess

Advice = tuple[Suggestion, ...]
_REMEMBERED = 8


class Advisor(Protocol):
    """A source of hints (提示)."""

    def advise(self, view: SeatView) -> Advice | None:
        """Return the suggestions, best first, or None while they are still being worked out."""

    def close(self) -> None:
        """Release any process that the advisor runs."""


def usable(advice: Advice, deal: Deal) -> Advice:
    """Return the suggestions that the rules would accept.

    They can differ only after a failed throw (甩牌失败): the table knows which part was beaten, and
    the seat's view does not.
    """
    if deal.stage is not Stage.TAKE_BACK:
        return advice
    return tuple(each for each in advice if not isinstance(deal.apply(each.move), Refusal))


def _suggestions(view: SeatView) -> Advice:
    # Only the process that thinks pays for numpy and the weights.
    from controller.bots.advice import suggestions

    return suggestions(view)


class InlineAdvisor:
    """An `Advisor` that answers at once in this process, for runs under a virtual clock."""

    def __init__(self) -> None:
        # A hint that is on show is asked for again in every frame.
        self._answer = lru_cache(_REMEMBERED)(_suggestions)

    def advise(self, view: SeatView) -> Advice:
        return self._answer(view)

    def close(self) -> None:
        """Nothing is held open."""


def _serve(pipe: Connection) -> None:
    """Answer each view that comes down the pipe. This runs in the worker process."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    # The pipe closes when the table goes, however it goes.
    with suppress(EOFError, BrokenPipeError, ConnectionResetError):
        while True:
            pipe.send(_suggestions(pipe.recv()))


class ProcessAdvisor:
    """An `Advisor` that thinks in a worker process, which it starts at the first question."""

    def __init__(self) -> None:
        self._worker: WorkerProcess | None = None
        self._asked: SeatView | None = None
        self._answers: dict[SeatView, Advice] = {}

    def advise(self, view: SeatView) -> Advice | None:
        try:
            self._collect()
            if view not in self._answers and self._asked is None:
                self._asked = view
                self._pipe().send(view)
        except (EOFError, OSError):
            # The question that killed the worker gets no answer, and the next a fresh worker.
            self._remember(())
            self.close()
        return self._answers.get(view)

    def close(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker = self._asked = None

    def _collect(self) -> None:
        if self._asked is not None and self._pipe().poll():
            self._remember(self._pipe().recv())

    def _remember(self, advice: Advice) -> None:
        if self._asked is not None:
            self._answers = dict([*self._answers.items(), (self._asked, advice)][-_REMEMBERED:])
        self._asked = None

    def _pipe(self) -> Connection:
        self._worker = self._worker or WorkerProcess(_serve)
        return self._worker.pipe
