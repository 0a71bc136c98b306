"""Sweeps one zone with an M100 or R200 module."""

from collections import deque
from collections.abc import Generator
from dataclasses import dataclass

from hardware import uhf_frames as frames
from hardware.events import DriverEvent, FaultCause, Health, Sweep
from hardware.link import RETRY_SECONDS, SerialLink
from hardware.uhf_frames import Model, Region, UhfFrame

# A module that says nothing for so long has nothing more to say.
SILENCE_SECONDS = 0.15
TURN_SECONDS, LONGEST_SWEEP_SECONDS = 0.4, 2.0
# Enough to outlast any sweep, and few enough that a module whose cable is pulled falls silent.
ROUNDS = 200
# A tag is still unread after so many repeats of each other one about one time in twenty.
REPEATS = 3
LEAST_DBM, MOST_DBM = 15, 26

# Pauses until the next step, and gives a value at its end.
Exchange = Generator[None, None, UhfFrame | None]


@dataclass(frozen=True, slots=True)
class RadioSettings:
    """With no `power_dbm` it is the least that the module takes, and with no `region` its own."""

    power_dbm: float | None = None
    weakest_dbm: int = -128
    region: Region | None = None


class TransmitLock:
    """Modules at one table would deafen one another, so they transmit in turn."""

    def __init__(self) -> None:
        self._queue: deque[object] = deque()

    def is_free_for(self, module: object) -> bool:
        self._queue += [] if module in self._queue else [module]
        return self._queue[0] is module

    def leave(self, module: object) -> None:
        if module in self._queue:
            self._queue.remove(module)


class UhfReader:
    def __init__(
        self, link: SerialLink, zone: int, model: Model, radio: RadioSettings, air: TransmitLock
    ) -> None:
        self._link, self._zone, self._model = link, zone, model
        self._radio, self._air = radio, air
        self._now, self._received = 0.0, b""
        self._heard: deque[UhfFrame] = deque()
        self._sweeps: list[DriverEvent] = []
        # Each tag of this sweep, and whether it is strong enough to lie here.
        self._tags: dict[str, bool] = {}
        self._complained = self._refused = False
        self._complaint: tuple[FaultCause, str] | None = None
        self._work = self._run()

    def step(self, now: float) -> list[DriverEvent]:
        self._now = now
        if self._link.connected(now):
            received = self._received + self._link.read()
            found, damaged, self._received = frames.split(received, self._model)
            self._heard += found
            if damaged:
                self._complain(FaultCause.DAMAGED_FRAME, "wrong checksum")
        next(self._work)
        sweeps, self._sweeps = self._sweeps, []
        return [*self._link.take_faults(), *sweeps]

    def close(self) -> None:
        self._send(frames.STOP)
        self._air.leave(self)
        self._link.close()

    def _run(self) -> Generator[None, None, None]:
        while True:
            # A module that lost power has forgotten its settings.
            answers = yield from self._set_up()
            while answers:
                answers = yield from self._sweep()
            if self._link.connected(self._now):
                self._complain(FaultCause.NO_REPLY, self._model)
            self._tags, self._received = {}, b""
            self._report("offline")
            until = self._now + RETRY_SECONDS
            while self._now < until:
                yield

    def _set_up(self) -> Generator[None, None, bool]:
        """Modules differ in the powers that they take, and some ignore others without a word."""
        asked, region = self._radio.power_dbm, self._radio.region
        if not (yield from self._ask(frames.STOP)):
            return False
        if region and not (yield from self._ask(frames.SET_REGION, frames.REGIONS[region])):
            return False
        least = asked or LEAST_DBM
        for dbm in (least, *range(int(least) + 1, MOST_DBM + 1)):
            if not (yield from self._ask(frames.SET_POWER, round(dbm * 100).to_bytes(2))):
                return False
            reply = yield from self._ask(frames.GET_POWER)
            if not reply or reply.command == frames.ERROR:
                return True
            if (actual := int.from_bytes(reply.payload) / 100) < dbm + 1:
                break
        if asked and abs(actual - asked) >= 1:
            self._link.report(FaultCause.READER_ERROR, f"it sends {actual:g} dBm, not {asked:g}")
        return True

    def _sweep(self) -> Generator[None, None, bool]:
        """Returns whether the module still answers."""
        while not self._air.is_free_for(self):
            yield
        before, self._tags = set(self._tags), {}
        self._complained = self._refused = False
        self._heard.clear()
        self._send(frames.POLL_MANY, bytes((frames.POLL,)) + ROUNDS.to_bytes(2))
        heard_out = yield from self._listen(before)
        stopped = yield from self._ask(frames.STOP)
        self._air.leave(self)
        if not (stopped or self._tags or self._complained):
            return False
        # Each tag is heard many times, so a bad frame hides none that was heard before.
        garbled = self._refused or (self._complained and self._tags.keys() != before)
        self._complaint = self._complaint if self._complained else None
        self._report("complete" if stopped and heard_out and not garbled else "partial")
        return True

    def _listen(self, before: set[str]) -> Generator[None, None, bool]:
        """No frame ends an inventory, so it is over once no new tag is heard. False if time is up.

        The other pads are waiting. So this one is soon left if it is just as `before`, or if its
        tags come and go, as in a shuffle.
        """
        began, stale = self._now, 0
        while frame := (yield from self._next()):
            known = len(self._tags)
            self._take(frame)
            stale = stale + 1 if len(self._tags) == known else 0
            if stale >= 2 + REPEATS * len(self._tags) * (self._tags.keys() != before):
                break
            resting = 2 * len(before & self._tags.keys()) > len(self._tags)
            if self._now - began > (LONGEST_SWEEP_SECONDS if resting else TURN_SECONDS):
                return False
        return True

    def _ask(self, command: int, payload: bytes = b"") -> Exchange:
        """The reply, which may be a refusal. None if there is none."""
        self._send(command, payload)
        until = self._now + LONGEST_SWEEP_SECONDS
        while self._now < until and (frame := (yield from self._next())):
            if frame.command == command or (frame.is_refusal and command != frames.STOP):
                return frame
            self._take(frame)
        return None

    def _next(self) -> Exchange:
        until = self._now + SILENCE_SECONDS
        while not self._heard and self._now < until:
            yield
        return self._heard.popleft() if self._heard else None

    def _take(self, frame: UhfFrame) -> None:
        if frame.kind == frames.NOTICE and frame.command in (frames.POLL, frames.POLL_MANY):
            if not (found := frames.tag_in(frame)):
                self._complain(FaultCause.DAMAGED_FRAME, "wrong tag checksum")
                return
            tag, dbm = found
            self._tags[tag] = self._tags.get(tag, False) or dbm >= self._radio.weakest_dbm
        elif frame.is_refusal:
            self._refused = True
            self._complain(FaultCause.READER_ERROR, f"error {frame.payload[:1].hex().upper()}")

    def _report(self, health: Health) -> None:
        here = frozenset(tag for tag, strong in self._tags.items() if strong)
        self._sweeps.append(Sweep(self._zone, self._now, here, health))

    def _send(self, command: int, payload: bytes = b"") -> None:
        self._link.write(frames.encode(UhfFrame(frames.COMMAND, command, payload), self._model))

    def _complain(self, cause: FaultCause, detail: str) -> None:
        self._complained = True
        if self._complaint != (cause, detail):
            self._complaint = cause, detail
            self._link.report(cause, detail)
