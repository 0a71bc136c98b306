"""Sweeps one zone with an M100 or R200 module."""

from hardware import uhf_frames as frames
from hardware.events import Cause, Event, Health, Sweep
from hardware.link import RETRY_SECONDS, Link
from hardware.uhf_frames import Frame, Model

# No frame ends a round, so a sweep is whatever arrives in a fixed time.
SWEEP_SECONDS = 0.15
# One round has only 16 slots, which a stack of cards would jam.
ROUNDS = 8


class UhfReader:
    def __init__(
        self, link: Link, zone: int, model: Model, power_dbm: float = 15, weakest_dbm: int = -128
    ) -> None:
        self._link, self._zone, self._model = link, zone, model
        self._power, self._weakest = round(power_dbm * 100), weakest_dbm
        self._ends: float | None = None
        self._received = b""
        self._tags: set[str] = set()
        self._answered = self._whole = self._powered = False
        self._complaint: tuple[Cause, str] | None = None

    def step(self, now: float) -> list[Event]:
        connected = self._link.connected(now)
        if connected:
            self._read()
        if self._ends is not None and now < self._ends:
            return []
        events: list[Event] = []
        if self._ends is not None:
            events.append(Sweep(self._zone, now, frozenset(self._tags), self._health(connected)))
        self._begin(now + (SWEEP_SECONDS if connected else RETRY_SECONDS))
        return [*self._link.take_troubles(), *events]

    def close(self) -> None:
        self._send(frames.STOP)
        self._link.close()

    def _health(self, connected: bool) -> Health:
        if self._answered:
            if self._whole:
                self._complaint = None
            return "complete" if self._whole else "partial"
        # A module that lost power has forgotten its setting.
        self._powered = False
        self._received = b""
        if connected:
            self._complain(Cause.NO_REPLY, self._model)
        return "offline"

    def _begin(self, ends: float) -> None:
        self._ends, self._tags, self._answered = ends, set(), False
        # A sweep spent on setting the power has looked for no tags.
        self._whole = self._powered
        if self._powered:
            self._send(frames.POLL_MANY, bytes((frames.POLL,)) + ROUNDS.to_bytes(2))
        else:
            self._send(frames.SET_POWER, self._power.to_bytes(2))

    def _send(self, command: int, payload: bytes = b"") -> None:
        self._link.write(frames.encode(Frame(frames.COMMAND, command, payload), self._model))

    def _read(self) -> None:
        found, damaged, self._received = frames.split(
            self._received + self._link.read(), self._model
        )
        if damaged:
            self._complain(Cause.DAMAGED_FRAME, "wrong checksum")
        for frame in found:
            self._answered = True
            if frame.kind == frames.NOTICE and frame.command in (frames.POLL, frames.POLL_MANY):
                self._take_notice(frame)
            elif frame.command == frames.SET_POWER:
                self._powered = True
            elif frame.command == frames.ERROR and frame.payload[:1] != frames.NO_TAG:
                self._complain(Cause.READER_ERROR, f"error {frame.payload[:1].hex().upper()}")

    def _take_notice(self, notice: Frame) -> None:
        tag = frames.tag_in(notice)
        if tag is None:
            self._complain(Cause.DAMAGED_FRAME, "wrong tag checksum")
        elif tag[1] >= self._weakest:
            self._tags.add(tag[0])

    def _complain(self, cause: Cause, detail: str) -> None:
        self._whole = False
        if self._complaint != (cause, detail):
            self._complaint = cause, detail
            self._link.report(cause, detail)
