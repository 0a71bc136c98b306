"""Speaks the table's calls: each once, in order, and only while it is true and still news."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from controller.station.settings import Calls, VoiceSettings
from controller.station.station import Feature, Station
from controller.station.voice.clip_files import recordings_of
from controller.table import events
from controller.ui.views.calls import Call, calls

# A call that has waited so long for its turn is dropped. One that was said so long ago is left.
STALE_SECONDS, TAKE_BACK_SECONDS = 8.0, 15.0
CORRECTION = Call(("correction",), lasting=True)
_NEWS = (
    events.EntryRecorded,
    events.MoveMade,
    events.MovesRetracted,
    events.ResultAnnounced,
    events.ResultRetracted,
)


class SoundOutput(Protocol):
    @property
    def busy(self) -> bool: ...

    def play(self, clips: Sequence[Iterable[Path]], volume: float) -> None:
        """One clip after another, without blocking. Of each one's files, the first that opens."""

    def stop(self) -> None: ...

    def close(self) -> None: ...


@dataclass(slots=True)
class _Noted:
    at: float
    waiting: bool = False
    spoken: bool = False


class Announcer(Feature):
    def __init__(
        self,
        station: Station,
        speaker: SoundOutput,
        settings: VoiceSettings,
        own: Path | None = None,
    ) -> None:
        """`own` is the folder of the family's recordings."""
        self.settings = settings
        self._station, self._speaker, self._own = station, speaker, own
        self._saying: Call | None = None
        self._changed = self._correcting = False
        # What was so before a restart is no news.
        self._noted = {call: _Noted(0) for call in calls(station.view)}

    def hear(self, event: events.Event) -> None:
        self._changed |= isinstance(event, _NEWS)
        if isinstance(event, events.MatchStarted):
            self._noted = {}
        elif isinstance(event, events.DealStarted | events.MatchEnded):
            self._noted = {call: each for call, each in self._noted.items() if call.lasting}

    def step(self, now: float) -> None:
        if self._changed:
            self._changed = False
            self._take(calls(self._station.view), now)
        if not self._speaker.busy and (call := self._next(now)):
            self.say(call)

    def say(self, call: Call) -> None:
        self._saying, language = call, self._station.language
        clips = [recordings_of(clip, language, self._own) for clip in call.clips]
        self._speaker.play(clips, (self.settings.volume / 10) ** 2)

    def close(self) -> None:
        self._speaker.close()

    def _take(self, true: list[Call], now: float) -> None:
        old, self._noted = self._noted, {}
        for call in true:
            noted = old.pop(call, None) or self._noted.get(call)
            if noted is None and call.current:
                noted = _Noted(now, waiting=self._is_wanted(call))
            if noted:
                noted.waiting &= call.current
                self._noted[call] = noted
        for call, noted in old.items():
            if noted.spoken and self._was_wrong(call, now - noted.at):
                self._correcting = True
                if call == self._saying:
                    self._speaker.stop()

    def _was_wrong(self, call: Call, ago: float) -> bool:
        """Of a call that no longer holds. A question was only answered, and old results pass."""
        match = self._station.table.match
        if "ask-screen" in call.clips or not match:
            return False
        if not call.lasting:
            return ago < TAKE_BACK_SECONDS
        return not isinstance(call.about, int) or call.about >= len(match.scored)

    def _is_wanted(self, call: Call) -> bool:
        wanted = self.settings.calls
        return wanted is Calls.EVERY or (wanted is Calls.IMPORTANT and call.important)

    def _next(self, now: float) -> Call | None:
        correcting, self._correcting = self._correcting, False
        if self.settings.calls is Calls.OFF:
            return None
        if correcting:
            return CORRECTION
        for call, noted in self._noted.items():
            if noted.waiting:
                noted.waiting = False
                if call.lasting or now - noted.at < STALE_SECONDS:
                    noted.at, noted.spoken = now, True
                    return call
        return None
