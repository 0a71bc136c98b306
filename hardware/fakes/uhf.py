"""An M100 or R200 module on one port."""

from hardware import uhf_frames as frames
from hardware.fakes.wire import Field
from hardware.uhf_frames import Frame, Model


class FakeUhf:
    def __init__(self, zone: int, model: Model, field: Field) -> None:
        self._zone, self._field = zone, field
        self._model: Model = model
        self._heard = self._spoken = b""

    def hear(self, data: bytes, now: float) -> None:
        requests, _, self._heard = frames.split(self._heard + data, self._model)
        for request in requests:
            self._spoken += b"".join(frames.encode(f, self._model) for f in self._answer(request))

    def speak(self, now: float) -> bytes:
        spoken, self._spoken = self._spoken, b""
        return spoken

    def _answer(self, request: Frame) -> list[Frame]:
        if request.command not in (frames.POLL, frames.POLL_MANY):
            return [Frame(frames.REPLY, request.command, b"\x00")]
        # Every round reports a tag again.
        notices = [frames.tag_notice(tag, -50) for tag in self._field(self._zone)] * 2
        return notices or [Frame(frames.REPLY, frames.ERROR, frames.NO_TAG)]
