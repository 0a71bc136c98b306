"""The settings that players care about, on the kiosk. Each is saved as it is changed."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from controller.station.settings import Calls, Section, Settings
from controller.station.station import Feature, Station, StopReason
from controller.station.voice.announcer import Announcer
from controller.ui.actions import (
    Action,
    FeaturePage,
    Invoke,
    Menu,
)
from controller.ui.forms import Choice, Form
from controller.ui.menus.common import CLOSE
from controller.ui.menus.entries import MenuEntry, MenuGroup
from controller.ui.rule_choices import YES_NO
from controller.ui.views.calls import Call
from controller.words.text import Text

KEY = "settings"
_TITLE = Text("Voice and settings")
_SAMPLE = Call(("bomb",))
_CALLS = {
    Calls.IMPORTANT: Text("Important calls"),
    Calls.EVERY: Text("Every play"),
    Calls.OFF: Text("Off"),
}
_MATCH_POINTS = ((2, 1, 0), (3, 1, 0), (1, 0, 0))

Changes = dict[str, Any]


class Preferences(Feature):
    """The feature that adds Voice and settings to the menu."""

    def __init__(
        self,
        station: Station,
        settings: Settings,
        voice: Announcer,
        all_settings: bool,
        cards: Sequence[str] = (),
    ) -> None:
        """Without `all_settings`, offer only the voice settings. `cards` are the sound cards."""
        self._station, self._cards = station, cards
        self._applied = self._settings = settings
        self._voice, self._all_settings = voice, all_settings

    def entries(self) -> Sequence[MenuEntry]:
        return [MenuEntry(KEY, _TITLE, FeaturePage(Preferences._form), MenuGroup.TABLE)]

    def step(self, now: float) -> None:
        """Once the page is closed, restart the station if a change needs that."""
        if self._settings is not self._applied and not self._station.menus.showing(KEY):
            # Only the calls and their volume change at once.
            voice = self._applied.voice.model_copy(update={"output": self._settings.voice.output})
            if self._settings.model_copy(update={"voice": voice}) != self._applied:
                self._station.stop_reason = self._station.stop_reason or StopReason.RELOAD
            self._applied = self._settings

    def _form(self) -> Menu:
        choices = [
            self._cycling_choice(
                "voice", Text("Voice"), [{"calls": each} for each in _CALLS], _CALLS.get
            ),
            self._cycling_choice(
                "voice", Text("Volume"), [{"volume": n} for n in range(1, 11)], str
            ),
        ]
        if len(self._cards) > 1:
            outputs = ({"output": card} for card in (None, *self._cards))
            choices.append(self._cycling_choice("voice", Text("Sound from"), outputs, _card_label))
        if self._all_settings:
            turns = ({"rotation": degrees} for degrees in (0, 90, 180, 270))
            hints = ({"panel_hints": each} for each in (False, True))
            points = (
                dict(zip(("win", "draw", "loss"), each, strict=True)) for each in _MATCH_POINTS
            )
            choices += [
                self._cycling_choice("play", Text("Hints on the shared screen"), hints, YES_NO.get),
                self._cycling_choice(
                    "standings", Text("Win / draw / loss"), points, "{} / {} / {}".format
                ),
                self._cycling_choice("screen", Text("Turn the screen"), turns, "{}°".format),
            ]
        if self._all_settings and self._settings.reader:
            shows = ({"show_cards": each} for each in (False, True))
            choices.append(self._cycling_choice("play", Text("Show every play"), shows, YES_NO.get))
        return Form(_TITLE, {**dict(choices), **CLOSE}, key=KEY)

    def _cycling_choice(
        self, name: str, label: Text, values: Iterable[Changes], show: Callable[..., object]
    ) -> tuple[str, Choice[Action]]:
        """Return a keyed choice that steps the section `name` through `values`, one a press."""
        section: Section = getattr(self._settings, name)
        cycle = list(values)
        now = {field: getattr(section, field) for field in cycle[0]}
        following = cycle[(cycle.index(now) + 1) % len(cycle) if now in cycle else 0]
        change = Invoke(Preferences._change, name, following)
        return next(iter(now)), Choice(label, change, show(*now.values()))

    def _change(self, name: str, changes: Changes) -> None:
        changed = getattr(self._settings, name).model_copy(update=changes)
        self._settings = self._settings.model_copy(update={name: changed})
        self._station.save_settings({f"{name}.{field}": v for field, v in changes.items()})
        self._voice.settings = self._settings.voice
        if name == "voice" and self._settings.voice.calls is not Calls.OFF:
            self._voice.say(_SAMPLE)


def _card_label(card: str | None) -> object:
    names = {None: Text("The television"), "Headphones": Text("The headphone jack")}
    return names.get(card, card)
