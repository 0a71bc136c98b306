"""FEIG readers on one port, with the timing, paging and tag silencing of the manuals."""

from collections.abc import Sequence

from hardware import feig_frames as frames
from hardware.fakes.ports import TagsInZone
from hardware.feig import Antenna
from hardware.feig_frames import DamagedFrameError, FeigFrame

TAGS_A_SECOND = 40
TAGS_A_PAGE = 24
TURNAROUND_SECONDS = 0.015
UNKNOWN_COMMAND = 0x80


class FakeFeig:
    """A `FakeDevice` that answers FEIG's ISO host protocol for these antennas."""

    def __init__(self, antennas: Sequence[Antenna], tags_in: TagsInZone) -> None:
        self._antennas, self._tags_in = antennas, tags_in
        self._channel: int | None = None
        self._silenced: set[str] = set()
        self._unreported: list[str] = []
        self._received = self._reply = b""
        self._reply_at = 0.0

    def receive(self, data: bytes, now: float) -> None:
        self._received += data
        try:
            request = frames.decode(self._received)
        except DamagedFrameError:
            self._received = b""
            return
        if request is None:
            return
        advanced, self._received = self._received[0] == 0x02, b""
        reached = [a for a in self._antennas if request.address in (a.address, frames.ANY_ADDRESS)]
        if reached:
            answer = self._answer(request, reached)
            address = reached[0].address % frames.ANY_ADDRESS
            self._reply = frames.encode(FeigFrame(address, request.command, answer), advanced)
            tags = len(answer) // frames.TAG_RECORD
            self._reply_at = now + TURNAROUND_SECONDS + tags / TAGS_A_SECOND

    def transmit(self, now: float) -> bytes:
        if now < self._reply_at:
            return b""
        reply, self._reply = self._reply, b""
        return reply

    def _answer(self, request: FeigFrame, reached: list[Antenna]) -> bytes:
        match request.command, request.data:
            case frames.RF_RESET, _:
                self._silenced.clear()
            case frames.MULTIPLEX, data:
                self._channel = data[-2]
            case frames.ISO_COMMAND, frames.NEW_INVENTORY:
                zones = [a.zone for a in reached if a.channel in (None, self._channel)]
                found = self._tags_in(zones[0]) if zones else []
                self._unreported = [tag for tag in found if tag not in self._silenced]
                self._silenced.update(found)
                return self._page()
            case frames.ISO_COMMAND, frames.NEXT_PAGE:
                return self._page()
            case _:
                return bytes((UNKNOWN_COMMAND,))
        return bytes((frames.OK,))

    def _page(self) -> bytes:
        """Return the next page of the inventory, with its status byte."""
        page, self._unreported = self._unreported[:TAGS_A_PAGE], self._unreported[TAGS_A_PAGE:]
        if not page:
            return bytes((frames.NO_TAG,))
        records = b"".join(bytes((frames.ISO_15693, 0)) + bytes.fromhex(tag) for tag in page)
        return bytes((frames.MORE_DATA if self._unreported else frames.OK, len(page))) + records
