"""The page on which the players say which camera is over the table."""

from collections.abc import Callable, Sequence
from pathlib import Path

from controller.station.devices.fault_notices import settings_not_saved
from controller.station.settings import update_settings
from controller.station.station import Feature, Station, StopReason
from controller.ui.actions import Action, Invoke, Menu, Replace
from controller.ui.forms import Choice, Form
from controller.ui.menus.common import CANCEL, Choices
from controller.words.text import Text

WHICH_CAMERA = Text("Which camera is over the table?")
RIBBON = "ribbon"


def webcams() -> list[str]:
    """Return a source for each webcam."""
    # OpenCV takes a second to load, which a table with no camera need not spend.
    from vision.capture.webcams import find_webcams

    return find_webcams()


def camera_choices(sources: Sequence[str], use: Callable[[str], Action]) -> Choices:
    """Return a choice for each source, which carries `use(source)`."""
    return {source: Choice(_label(source), use(source)) for source in sources}


def _label(source: str) -> object:
    if source.isdecimal():
        return Text("Camera {number}", number=int(source) + 1)
    return Text("Ribbon camera") if source == RIBBON else Path(source).name[:40]


class LaptopCamera(Feature):
    """Lets a laptop with no settings start on its webcam, without the guided set-up."""

    def __init__(self, station: Station, settings: Path) -> None:
        self._station, self._settings = station, settings

    def choose(self, is_retry: bool = False) -> Action:
        """Use the webcam, or ask which if there are several."""
        if len(found := webcams()) == 1:
            return self._use(found[0])
        choices = camera_choices(found, lambda source: Invoke(LaptopCamera._use, source))
        again = Choice(Text("Try again"), Invoke(LaptopCamera.choose, True))
        missing = Text("No webcam was found. Plug one in, and allow it in the privacy settings")
        page: Menu = Form(
            WHICH_CAMERA,
            {**(choices or {"again": again}), **CANCEL},
            lines=() if found else (missing,),
            key="webcams",
        )
        return Replace(page) if is_retry else page

    def _use(self, source: str) -> Action:
        try:
            update_settings(self._settings, {"camera": {"source": source}})
        except (OSError, ValueError) as error:
            return settings_not_saved(error)
        return self._station.stop(StopReason.SET_UP_DONE)
