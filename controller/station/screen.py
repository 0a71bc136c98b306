"""A screen that may be switched off. The table plays on, and looks for it again."""

import logging

from controller.station.settings import Screen as ScreenSettings
from display.inputs import Input
from display.kiosk import Kiosk, NoScreenError
from display.scene import Scene

RETRY_SECONDS = 3

log = logging.getLogger("cardtable")


class Screen:
    def __init__(self, settings: ScreenSettings) -> None:
        self._settings = settings
        self._kiosk: Kiosk | None = None
        self._retry_at: float | None = None

    def use(self, settings: ScreenSettings) -> None:
        if settings != self._settings:
            self.close()
            self._settings, self._kiosk, self._retry_at = settings, None, None

    def poll(self, now: float) -> list[Input]:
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
        if self._kiosk:
            self._kiosk.close()
