"""The settings that players care about, on the kiosk. Each is saved as it is changed."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from controller.station.settings import Calls, Section, Settings
from controller.station.setup.tool import LiveFeature
from controller.station.station import Ending, Station
from controller.station.voice import Voice
from controller.table.dialogue.dialog import CLOSE, Dialog, Next, Option, Swap
from controller.table.dialogue.game import YES_NO
from controller.views.calls import Call
from controller.words.text import Text

KEY = "settings"
_SAMPLE = Call(("bomb",))
_CALLS = {
    Calls.IMPORTANT: Text("Important calls"),
    Calls.EVERY: Text("Every play"),
    Calls.OFF: Text("Off"),
}
_MATCH_POINTS = ((2, 1, 0), (3, 1, 0), (1, 0, 0))

Changes = dict[str, Any]


class Preferences(LiveFeature):
    def __init__(self, station: Station, settings: Settings, voice: Voice, whole: bool) -> None:
        """Unless `whole`, it offers only the voice's, which need no new station to take effect."""
        super().__init__(station)
        self._begun = self._settings = settings
        self._voice, self._whole = voice, whole

    def options(self) -> Sequence[Option]:
        return [Option(KEY, Text("Voice and settings"), self._dialog)]

    def step(self, now: float) -> None:
        if self._settings is not self._begun and not self.showing(KEY):
            if self._settings.model_copy(update={"voice": self._begun.voice}) != self._begun:
                self._station.ending = self._station.ending or Ending.RELOAD
            self._begun = self._settings

    def _dialog(self) -> Dialog:
        options = [
            self._ring("voice", Text("Voice"), [{"calls": each} for each in _CALLS], _CALLS.get),
            self._ring("voice", Text("Volume"), [{"volume": n} for n in range(1, 11)], str),
        ]
        if self._whole:
            turns = ({"rotation": degrees} for degrees in (0, 90, 180, 270))
            hints = ({"panel_hints": each} for each in (False, True))
            worths = (
                dict(zip(("win", "draw", "loss"), each, strict=True)) for each in _MATCH_POINTS
            )
            options += [
                self._ring("play", Text("Hints on the shared screen"), hints, YES_NO.get),
                self._ring("standings", Text("Win / draw / loss"), worths, "{} / {} / {}".format),
                self._ring("screen", Text("Turn the screen"), turns, "{}°".format),
            ]
        if self._whole and self._settings.reader:
            shows = ({"show_cards": each} for each in (False, True))
            options.append(self._ring("play", Text("Show every play"), shows, YES_NO.get))
        return Dialog(KEY, Text("Voice and settings"), (*options, CLOSE))

    def _ring(
        self, name: str, label: Text, values: Iterable[Changes], show: Callable[..., object]
    ) -> Option:
        """Each press gives the section `name` the next of `values`."""
        section: Section = getattr(self._settings, name)
        ring = list(values)
        now = {field: getattr(section, field) for field in ring[0]}
        following = ring[(ring.index(now) + 1) % len(ring) if now in ring else 0]
        key = next(iter(now))

        def change() -> Next:
            changed = section.model_copy(update=following)
            self._settings = self._settings.model_copy(update={name: changed})
            self._station.keep_settings({f"{name}.{field}": v for field, v in following.items()})
            self._voice.settings = self._settings.voice
            if name == "voice" and self._settings.voice.calls is not Calls.OFF:
                self._voice.say(_SAMPLE)
            return Swap(self._dialog().at(key))

        return Option(key, label, change, show(*now.values()))
