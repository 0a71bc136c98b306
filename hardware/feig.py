"""Sweeps the antennas behind one port to FEIG readers, one after another."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass

from hardware import feig_frames as frames
from hardware.events import DriverEvent, FaultCause, Health, Sweep
from hardware.feig_frames import DamagedFrameError, FeigFrame
from hardware.link import RETRY_SECONDS, SerialLink

QUIET_SECONDS = 0.005
# A reply that has begun never pauses this long, even through a USB adapter.
STALL_SECONDS = 0.2
REPLY_SECONDS = {frames.ISO_COMMAND: 1.5, frames.RF_RESET: 0.3, frames.MULTIPLEX: 0.3}
MOST_PAGES = 16


@dataclass(frozen=True, slots=True)
class Antenna:
    """The antenna under one zone, and the bus address or multiplexer channel that reaches it."""

    zone: int
    address: int = frames.ANY_ADDRESS
    # On a multiplexer, 1 to 8.
    channel: int | None = None
    multiplexer: int = 1


# Yields requests, is sent their replies, and returns the sweep's tags and health.
Exchange = Generator[FeigFrame, FeigFrame, tuple[list[str], Health]]


class FeigReader:
    """The `Driver` for the FEIG readers on one port. `advanced` chooses the longer frame form."""

    def __init__(
        self, link: SerialLink, antennas: Sequence[Antenna], advanced: bool = False
    ) -> None:
        self._link, self._antennas, self._advanced = link, list(antennas), advanced
        self._last_faults: dict[int, tuple[FaultCause, str]] = {}
        self._begin(float("-inf"))

    def step(self, now: float) -> list[DriverEvent]:
        if now < self._send_at:
            return []
        if not self._link.connected(now):
            self._begin(now + RETRY_SECONDS)
            offline = [Sweep(a.zone, now, frozenset(), "offline") for a in self._antennas]
            return [*self._link.take_faults(), *offline]
        if self._deadline is None:
            self._send(now)
            return []
        sweep = self._listen(now, self._deadline)
        return [*self._link.take_faults(), sweep] if sweep else []

    def close(self) -> None:
        self._link.close()

    def _begin(self, at: float) -> None:
        """Prepare the sweep of the next antenna, to be sent at the time `at`."""
        self._exchange = self._sweep(self._antennas[0])
        self._queue(next(self._exchange), at)

    def _queue(self, request: FeigFrame, at: float) -> None:
        self._request, self._send_at = request, at
        self._deadline: float | None = None
        self._received = b""

    def _send(self, now: float) -> None:
        # Whatever is waiting belongs to an exchange that was given up.
        self._link.read()
        self._link.write(frames.encode(self._request, self._advanced))
        self._deadline = now + REPLY_SECONDS[self._request.command]

    def _listen(self, now: float, deadline: float) -> Sweep | None:
        """Read the reply so far. Return the sweep if that has now ended, well or badly."""
        data = self._link.read()
        if not data:
            if now < deadline:
                return None
            if self._received:
                return self._fail(
                    now, "partial", FaultCause.DAMAGED_FRAME, "the reply was cut short"
                )
            return self._fail(
                now, "offline", FaultCause.NO_REPLY, f"address {self._request.address}"
            )
        self._received += data
        self._deadline = now + STALL_SECONDS
        try:
            if reply := frames.decode(self._received):
                self._check(reply)
                self._queue(self._exchange.send(reply), now + QUIET_SECONDS)
        except DamagedFrameError as error:
            return self._fail(now, "partial", FaultCause.DAMAGED_FRAME, str(error))
        except _RefusedError as error:
            return self._fail(now, "offline", FaultCause.READER_ERROR, str(error))
        except StopIteration as done:
            self._last_faults.pop(self._antennas[0].zone, None)
            return self._finish(now, *done.value)
        return None

    def _check(self, reply: FeigFrame) -> None:
        asked = self._request
        sender_fits = asked.address in (frames.ANY_ADDRESS, reply.address)
        if not reply.data or reply.command != asked.command or not sender_fits:
            raise DamagedFrameError("the reply answers another request")

    def _fail(self, now: float, health: Health, cause: FaultCause, detail: str) -> Sweep:
        """End the sweep with no tags, and report the fault unless the zone already has it."""
        zone = self._antennas[0].zone
        if self._last_faults.get(zone) != (cause, detail):
            self._last_faults[zone] = cause, detail
            self._link.report(cause, detail)
        return self._finish(now, [], health)

    def _finish(self, now: float, tags: list[str], health: Health) -> Sweep:
        antenna = self._antennas.pop(0)
        self._antennas.append(antenna)
        self._begin(now + QUIET_SECONDS)
        return Sweep(antenna.zone, now, frozenset(tags), health)

    def _sweep(self, antenna: Antenna) -> Exchange:
        """Yield the requests of one antenna's inventory, and return its tags and health."""
        address = antenna.address
        if antenna.channel is not None:
            switch = frames.select_antenna(antenna.multiplexer, antenna.channel)
            _require_ok((yield FeigFrame(address, frames.MULTIPLEX, switch)))
        # The reader silences each tag that it reports. Without a reset, resting cards vanish.
        _require_ok((yield FeigFrame(address, frames.RF_RESET)))
        tags: list[str] = []
        for page in range(MOST_PAGES):
            request = frames.NEXT_PAGE if page else frames.NEW_INVENTORY
            reply = yield FeigFrame(address, frames.ISO_COMMAND, request)
            status = reply.data[0]
            if status in frames.INCOMPLETE:
                return tags + (frames.tags_in(reply) if len(reply.data) > 2 else []), "partial"
            if status not in (frames.NO_TAG, frames.MORE_DATA):
                _require_ok(reply)
            tags += frames.tags_in(reply)
            if status != frames.MORE_DATA:
                return tags, "complete"
        return tags, "partial"


class _RefusedError(Exception):
    """The reader answered a command with an error status."""


def _require_ok(reply: FeigFrame) -> None:
    if status := reply.data[0]:
        advice = "; switch the reader from scan mode to ISO host mode" if status == 0x82 else ""
        raise _RefusedError(f"command {reply.command:02X} got status {status:02X}{advice}")
