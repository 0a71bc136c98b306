"""Sweeps one zone with an M100 or R200 module."""

from collections import deque
from collections.abc import Generator
from dataclasses import dataclass

from hardware import uhf_frames as frames
from hardware.events import DriverEvent, FaultCause, Health, Sweep
from hardware.link import RETRY_SECONDS, SerialLink
from hardware.uhf_frames import Model, Region, UhfFrame

# A module that is silent for this long has finished.
SILENCE_SECONDS = 0.15
TURN_SECONDS, LONGEST_SWEEP_SECONDS = 0.4, 2.0
# Enough rounds for any sweep, but few enough that a module stops if its cable is pulled.
ROUNDS = 200
# A sweep ends once the known tags have repeated this often each. A further tag is then still
# unread about one time in twenty.
REPEATS = 3
LEAST_DBM, MOST_DBM = 15, 26

# A generator that yields to wait for the next step, and returns a frame or None.
Exchange = Generator[None, None, UhfFrame | None]


@dataclass(frozen=True, slots=True)
class RadioSettings:
    """A UHF module's power, the weakest signal that counts as on its pad, and its band.

    With no `power_dbm`, the lowest power that the module accepts is used. With no `region`, the
    module keeps its own.
    """

    power_dbm: float | None = None
    weakest_dbm: int = -128
    region: Region | None = None


class TransmitLock:
    """Makes the modules at one table transmit in turn, since they would deafen one another."""

    def __init__(self) -> None:
        self._queue: deque[object] = deque()

    def is_free_for(self, module: object) -> bool:
        """Put a module in the queue if it is not there, and return whether it is first."""
        self._queue += [] if module in self._queue else [module]
        return self._queue[0] is module

    def leave(self, module: object) -> None:
        """Take a module out of the queue."""
        if module in self._queue:
            self._queue.remove(module)


class UhfReader:
    """The `Driver` for one UHF module.

    The conversation is written as generators, which yield whenever they must wait. Each `step`
    resumes them once.
    """

    def __init__(
        self, link: SerialLink, zone: int, model: Model, radio: RadioSettings, lock: TransmitLock
    ) -> None:
        self._link, self._zone, self._model = link, zone, model
        self._radio, self._lock = radio, lock
        self._now, self._received = 0.0, b""
        self._frames: deque[UhfFrame] = deque()
        self._sweeps: list[DriverEvent] = []
        # Each tag of this sweep, and whether it is strong enough to lie here.
        self._tags: dict[str, bool] = {}
        self._had_fault = self._refused = False
        self._last_fault: tuple[FaultCause, str] | None = None
        self._work = self._run()

    def step(self, now: float) -> list[DriverEvent]:
        self._now = now
        if self._link.connected(now):
            received = self._received + self._link.read()
            found, damaged, self._received = frames.split(received, self._model)
            self._frames += found
            if damaged:
                self._report_fault(FaultCause.DAMAGED_FRAME, "wrong checksum")
        next(self._work)
        sweeps, self._sweeps = self._sweeps, []
        return [*self._link.take_faults(), *sweeps]

    def close(self) -> None:
        self._send(frames.STOP)
        self._lock.leave(self)
        self._link.close()

    def _run(self) -> Generator[None, None, None]:
        """Set the module up and sweep until it falls silent; then report that, and start again."""
        while True:
            # A module that lost power has forgotten its settings.
            answers = yield from self._set_up()
            while answers:
                answers = yield from self._sweep()
            if self._link.connected(self._now):
                self._report_fault(FaultCause.NO_REPLY, self._model)
            self._tags, self._received = {}, b""
            self._finish_sweep("offline")
            until = self._now + RETRY_SECONDS
            while self._now < until:
                yield

    def _set_up(self) -> Generator[None, None, bool]:
        """Set the band and the power, and return whether the module answers.

        The power is read back and raised until it holds, because some modules ignore a power that
        they cannot give.
        """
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
        """Make one sweep when it is this module's turn, and return whether it still answers."""
        while not self._lock.is_free_for(self):
            yield
        before, self._tags = set(self._tags), {}
        self._had_fault = self._refused = False
        self._frames.clear()
        self._send(frames.POLL_MANY, bytes((frames.POLL,)) + ROUNDS.to_bytes(2))
        finished = yield from self._listen(before)
        stopped = yield from self._ask(frames.STOP)
        self._lock.leave(self)
        if not (stopped or self._tags or self._had_fault):
            return False
        # Each tag is heard many times, so a bad frame hides none that was heard before.
        garbled = self._refused or (self._had_fault and self._tags.keys() != before)
        self._last_fault = self._last_fault if self._had_fault else None
        self._finish_sweep("complete" if stopped and finished and not garbled else "partial")
        return True

    def _listen(self, before: set[str]) -> Generator[None, None, bool]:
        """Collect tags until no new one is heard. Return False if time runs out first.

        No frame marks the end of an inventory. Since the other pads are waiting, a sweep ends early
        if its tags are the same as `before`, or if they come and go as in a shuffle.
        """
        began, stale = self._now, 0
        while frame := (yield from self._next_frame()):
            known = len(self._tags)
            self._note_frame(frame)
            stale = stale + 1 if len(self._tags) == known else 0
            if stale >= 2 + REPEATS * len(self._tags) * (self._tags.keys() != before):
                break
            resting = 2 * len(before & self._tags.keys()) > len(self._tags)
            if self._now - began > (LONGEST_SWEEP_SECONDS if resting else TURN_SECONDS):
                return False
        return True

    def _ask(self, command: int, payload: bytes = b"") -> Exchange:
        """Send a command. Return its reply, which may be a refusal, or None if none comes."""
        self._send(command, payload)
        until = self._now + LONGEST_SWEEP_SECONDS
        while self._now < until and (frame := (yield from self._next_frame())):
            if frame.command == command or (frame.is_refusal and command != frames.STOP):
                return frame
            self._note_frame(frame)
        return None

    def _next_frame(self) -> Exchange:
        """Wait for the next frame. Return None if the module stays silent."""
        until = self._now + SILENCE_SECONDS
        while not self._frames and self._now < until:
            yield
        return self._frames.popleft() if self._frames else None

    def _note_frame(self, frame: UhfFrame) -> None:
        """Note the tag or the error that a frame reports."""
        if frame.kind == frames.NOTICE and frame.command in (frames.POLL, frames.POLL_MANY):
            if not (found := frames.tag_in(frame)):
                self._report_fault(FaultCause.DAMAGED_FRAME, "wrong tag checksum")
                return
            tag, dbm = found
            self._tags[tag] = self._tags.get(tag, False) or dbm >= self._radio.weakest_dbm
        elif frame.is_refusal:
            self._refused = True
            self._report_fault(FaultCause.READER_ERROR, f"error {frame.payload[:1].hex().upper()}")

    def _finish_sweep(self, health: Health) -> None:
        here = frozenset(tag for tag, strong in self._tags.items() if strong)
        self._sweeps.append(Sweep(self._zone, self._now, here, health))

    def _send(self, command: int, payload: bytes = b"") -> None:
        self._link.write(frames.encode(UhfFrame(frames.COMMAND, command, payload), self._model))

    def _report_fault(self, cause: FaultCause, detail: str) -> None:
        """Report a fault, unless it is the same as the last one."""
        self._had_fault = True
        if self._last_fault != (cause, detail):
            self._last_fault = cause, detail
            self._link.report(cause, detail)
