"""A screen that may be switched off. The table plays on, and looks for it again."""

import logging

from controller.station.settings import ScreenSettings
from display.inputs import Input
from display.kiosk.window import Kiosk, NoScreenError
from display.scene import Scene

RETRY_SECONDS = 3

log = logging.getLogger("cardtable")


class KioskScreen:
    """The kiosk, which is opened as soon as a screen is found. Until then nothing is drawn."""

    def __init__(self, settings: ScreenSettings) -> None:
        self._settings = settings
        self._kiosk: Kiosk | None = None
        self._retry_at: float | None = None

    def use(self, settings: ScreenSettings) -> None:
        """Apply new settings without closing the display, which can crash Bookworm's pygame."""
        if settings.window != self._settings.window:
            self._kiosk = self._retry_at = None
        elif self._kiosk:
            self._kiosk.rotate(settings.rotation)
        self._settings = settings

    def poll(self, now: float) -> list[Input]:
        """Return the inputs since the last call. With no screen, look for one now and then."""
        if self._kiosk is None and (self._retry_at is None or now >= self._retry_at):
            try:
                self._kiosk = Kiosk(self._settings.window, self._settings.rotation)
            except NoScreenError as error:
                if self._retry_at is None:
                    log.warning(
                        "No screen (%s). Switch the television on; the table keeps trying.", error
                    )
                self._retry_at = now + RETRY_SECONDS
        return self._kiosk.poll() if self._kiosk else []

    def show(self, scene: Scene) -> None:
        if self._kiosk:
            self._kiosk.show(scene)

    def close(self) -> None:
        Kiosk.close()
