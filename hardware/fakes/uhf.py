"""An M100 or R200 module on one port, as slow as its makers say and with their range of power."""

from collections import Counter, deque
from random import Random

from hardware import uhf_frames as frames
from hardware.fakes.ports import TagsInZone
from hardware.uhf_frames import Model, UhfFrame

TAGS_A_SECOND = 50
SLOTS = 16
REPLY_SECONDS = 0.005
POWERS = range(1800, 2601)


class FakeUhf:
    """A `FakeDevice` that answers as a UHF module does, collisions between tags included.

    In each round a tag picks one of 16 slots, and is read only if no other tag picked that slot.
    """

    def __init__(self, zone: int, model: Model, tags_in: TagsInZone) -> None:
        self._zone, self._tags_in, self._chance = zone, tags_in, Random(zone)
        self._model: Model = model
        self._received = b""
        # What it has yet to say, and when.
        self._due: deque[tuple[float, UhfFrame]] = deque()
        self._rounds, self._busy_until = 0, 0.0
        self.power, self.region = POWERS[-1], b""

    @property
    def transmitting(self) -> bool:
        return self._rounds > 0

    def receive(self, data: bytes, now: float) -> None:
        requests, _, self._received = frames.split(self._received + data, self._model)
        for request in requests:
            if request.command == frames.POLL_MANY:
                self._rounds, self._busy_until = int.from_bytes(request.payload[1:]), now
            else:
                reply = UhfFrame(frames.REPLY, request.command, self._obey(request, now))
                self._due.append((now + REPLY_SECONDS, reply))

    def transmit(self, now: float) -> bytes:
        while self._rounds and self._busy_until <= now:
            self._round()
        sent = b""
        while self._due and self._due[0][0] <= now:
            sent += frames.encode(self._due.popleft()[1], self._model)
        return sent

    def _obey(self, request: UhfFrame, now: float) -> bytes:
        """Carry out a command, and return the payload of its reply."""
        match request.command:
            case frames.STOP:
                self._rounds, self._due = 0, deque(each for each in self._due if each[0] <= now)
            case frames.SET_REGION:
                self.region = request.payload
            case frames.SET_POWER if int.from_bytes(request.payload) in POWERS:
                self.power = int.from_bytes(request.payload)
            case frames.GET_POWER:
                return self.power.to_bytes(2)
        return b"\x00"

    def _round(self) -> None:
        """Make one round of an inventory, and schedule its frames."""
        slots = {tag: self._chance.randrange(SLOTS) for tag in self._tags_in(self._zone)}
        taken = Counter(slots.values())
        alone = sorted((tag for tag in slots if taken[slots[tag]] == 1), key=slots.__getitem__)
        notices = [frames.tag_notice(tag, -50) for tag in alone]
        self._rounds -= 1
        for frame in notices or [UhfFrame(frames.REPLY, frames.ERROR, frames.NO_TAG)]:
            self._busy_until += 1 / TAGS_A_SECOND
            self._due.append((self._busy_until, frame))
