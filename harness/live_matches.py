"""Simulated players who play into a real `cardtable run`, by the clock on the wall."""

import json
import subprocess
import time

from controller.sim.mishaps import Evening, Tempo
from controller.sim.pads import FakePads
from controller.sim.room import Room
from harness.command import CARDTABLE


class LiveRoom(Room):
    """Careful players who press nothing. `pump(now)` serves their devices as time passes."""

    def __init__(self, rng):
        super().__init__(FakePads(rng, lambda: self.now))
        self.begin(Evening(tempo=Tempo(think=1.2, passing=0.4, linger=1, spread=0.1)))
        self.pump, self._zero = lambda now: None, time.monotonic()

    def wait(self, seconds):
        end = self.now + seconds
        while self.now < end:
            time.sleep(0.01)
            self.now = time.monotonic() - self._zero
            self._carry_out_plans()
            self.pump(self.now)

    def push(self, seat, name):
        raise AssertionError("these players press nothing")

    restart = push


def printed(*words):
    """Run a command as a process, and return the JSON lines that it printed."""
    done = subprocess.run([*CARDTABLE, *words], check=True, stdout=subprocess.PIPE, timeout=120)
    return [json.loads(line) for line in done.stdout.splitlines()]
