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

# A call that has waited this long for its turn is dropped.
STALE_SECONDS = 8.0
# A wrong call that was said longer ago than this is not corrected.
TAKE_BACK_SECONDS = 15.0
CORRECTION = Call(("correction",), lasting=True)
_CHANGING_EVENTS = (
    events.EntryRecorded,
    events.MoveMade,
    events.MovesRetracted,
    events.ResultAnnounced,
    events.ResultRetracted,
)


class SoundOutput(Protocol):
    """A loudspeaker, real or fake."""

    @property
    def busy(self) -> bool:
        """Whether a call is still being played."""

    def play(self, clips: Sequence[Iterable[Path]], volume: float) -> None:
        """Start playing clips in turn. Each clip is the first of its files that opens."""

    def stop(self) -> None:
        """Cut the current call short."""

    def close(self) -> None:
        """Release the sound device."""


@dataclass(slots=True)
class _CallState:
    """What has become of a call that is true: when it was noted or said, and whether it was."""

    at: float
    waiting: bool = False
    spoken: bool = False


class Announcer(Feature):
    """The feature that speaks the table's calls, and takes back those that prove wrong.

    `own` is the folder of the players' own recordings, which replace the shipped clips.
    """

    def __init__(
        self,
        station: Station,
        speaker: SoundOutput,
        settings: VoiceSettings,
        own: Path | None = None,
    ) -> None:
        self.settings = settings
        self._station, self._speaker, self._own = station, speaker, own
        self._saying: Call | None = None
        self._changed = self._correcting = False
        # Calls that were already true before a restart are not said again.
        self._noted = {call: _CallState(0) for call in calls(station.view)}

    def hear(self, event: events.Event) -> None:
        self._changed |= isinstance(event, _CHANGING_EVENTS)
        if isinstance(event, events.MatchStarted):
            self._noted = {}
        elif isinstance(event, events.DealStarted | events.MatchEnded):
            self._noted = {call: each for call, each in self._noted.items() if call.lasting}

    def step(self, now: float) -> None:
        if self._changed:
            self._changed = False
            self._update_calls(calls(self._station.view), now)
        if not self._speaker.busy and (call := self._next(now)):
            self.say(call)

    def say(self, call: Call) -> None:
        """Play a call now, in place of any that is being played."""
        self._saying, language = call, self._station.language
        clips = [recordings_of(clip, language, self._own) for clip in call.clips]
        self._speaker.play(clips, (self.settings.volume / 10) ** 2)

    def close(self) -> None:
        self._speaker.close()

    def _update_calls(self, true: list[Call], now: float) -> None:
        """Queue the calls that have become true, and correct spoken ones that no longer are."""
        old, self._noted = self._noted, {}
        for call in true:
            noted = old.pop(call, None) or self._noted.get(call)
            if noted is None and call.current:
                noted = _CallState(now, waiting=self._is_wanted(call))
            if noted:
                noted.waiting &= call.current
                self._noted[call] = noted
        for call, noted in old.items():
            if noted.spoken and self._was_wrong(call, now - noted.at):
                self._correcting = True
                if call == self._saying:
                    self._speaker.stop()

    def _was_wrong(self, call: Call, ago: float) -> bool:
        """Return whether a spoken call that no longer holds needs a correction.

        A question that was answered does not, and nor does a result that a later deal has followed.
        """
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
        """Return the next call to speak. A correction comes first, and stale calls are dropped."""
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
