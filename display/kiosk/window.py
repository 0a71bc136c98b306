"""The window or full screen: shows scenes, and turns touch, mouse and keys into inputs."""

import math
import os
import time
from collections.abc import Iterator

import pygame

from display.inputs import (
    Choose,
    Group,
    Input,
    PickCard,
    PushButton,
    Quit,
    Sort,
    SwitchTable,
    Typed,
)
from display.kiosk.painter import paint
from display.scene import Scene

# SDL falls back to these without a word, and they show nothing.
BLIND_DRIVERS = ("offscreen", "dummy", "evdev")
LARGEST = 1920, 1080
LONGEST_TYPED = 24
SLIDE_SECONDS = 0.25
# Some touch panels report one touch as a burst.
TOUCH_BOUNCE_MS = 150
# As a share of the screen.
DRAG_STEP = 0.005
_KEYS: dict[int, Input] = {
    pygame.K_RETURN: PushButton("play"),
    pygame.K_KP_ENTER: PushButton("play"),
    pygame.K_BACKSPACE: PushButton("pass"),
    pygame.K_ESCAPE: PushButton("pass"),
    pygame.K_p: PushButton("pass"),
    pygame.K_TAB: PushButton("hint"),
    pygame.K_h: PushButton("hint"),
    pygame.K_m: PushButton("hint", held=True),
    pygame.K_u: PushButton("pass", held=True),
    pygame.K_s: Sort(),
    pygame.K_g: Group(),
    pygame.K_c: SwitchTable(),
}
_ARROWS = {pygame.K_LEFT: -1, pygame.K_UP: -1, pygame.K_RIGHT: 1, pygame.K_DOWN: 1}


class NoScreenError(Exception):
    """No display could be opened."""


def drawn_size(screen: tuple[int, int]) -> tuple[int, int]:
    """Return the size to draw at: the screen's own shape, but at most 1080p.

    A 4K picture has four times as many pixels for a Pi to paint.
    """
    shrink = max(1, max(screen) / LARGEST[0], min(screen) / LARGEST[1])
    return round(screen[0] / shrink), round(screen[1] / shrink)


def _set_mode(window: tuple[int, int] | None, driver: str) -> None:
    screen = pygame.display.get_desktop_sizes()[0]
    if window:
        pygame.display.set_mode(window, pygame.RESIZABLE)
    elif driver.lower() == "kmsdrm" or drawn_size(screen) != screen:
        # Without vsync SDL asks for a page flip that a Pi refuses, or garbles. pygame gives vsync
        # only to a scaled screen.
        os.environ.setdefault("SDL_RENDER_SCALE_QUALITY", "linear")
        pygame.display.set_mode(drawn_size(screen), pygame.FULLSCREEN | pygame.SCALED, vsync=1)
    else:
        pygame.display.set_mode((0, 0), pygame.FULLSCREEN)


class Kiosk:
    """The pygame window or full screen. Making one raises NoScreenError if there is no display."""

    def __init__(
        self, size: tuple[int, int] | None, rotation: int = 0, animated: bool = False
    ) -> None:
        """Open a window of this `size`, or with None the whole screen.

        `rotation` is in clockwise degrees. If `animated`, new cards slide in over the next calls of
        `show`.
        """
        try:
            pygame.display.init()
            self.driver = pygame.display.get_driver()
            if self.driver in BLIND_DRIVERS and os.environ.get("SDL_VIDEODRIVER") != self.driver:
                raise pygame.error("no display was found")
            _set_mode(size, self.driver)
        except pygame.error as error:
            pygame.display.quit()
            raise NoScreenError(str(error)) from error
        pygame.display.set_caption("cardtable")
        pygame.mouse.set_visible(size is not None)
        self._rotation, self._animated = rotation, animated
        self._laid_at, self._away = [-math.inf] * 4, [0.0] * 4
        self._scene: Scene | None = None
        self._targets: list[tuple[pygame.Rect, Input]] = []
        self._cursor: int | None = None
        self._typing = ""
        self._touched_at = -TOUCH_BOUNCE_MS
        # The cards of the private hand that a press has passed over, and where it is now.
        self._dragged: set[Input] = set()
        self._dragged_to = 0j

    @property
    def size(self) -> tuple[int, int]:
        return pygame.display.get_surface().get_size()

    def rotate(self, rotation: int) -> None:
        """Turn the picture to so many clockwise degrees, from the next call of `show`."""
        self._rotation, self._scene = rotation, None

    def show(self, scene: Scene) -> None:
        """Draw a scene, unless the screen already shows it."""
        now, before = time.monotonic(), self._scene
        if self._animated and before and scene is not before:
            for seat, (old, new) in enumerate(zip(before.places, scene.places, strict=False)):
                if new.cards and new.cards != old.cards:
                    self._laid_at[seat] = now
        away = [max(0, 1 - (now - at) / SLIDE_SECONDS) for at in self._laid_at]
        if scene != before or away != self._away:
            self._scene, self._away = scene, away
            self._typing = self._typing if scene.panel and scene.panel.takes_text else ""
            self._draw()

    def poll(self) -> list[Input]:
        """Return the inputs since the last call."""
        found: list[Input] = []
        for event in pygame.event.get():
            found += filter(None, (*self._drag(event), self._translate(event)))
        return found

    @staticmethod
    def close() -> None:
        """Close pygame's display, which all kiosks in a process share."""
        pygame.display.quit()

    def _draw(self) -> None:
        if self._scene is None:
            return
        screen = pygame.display.get_surface()
        size = screen.get_size()[::-1] if self._rotation % 180 else screen.get_size()
        # A bare console cannot rotate its output, so the picture is turned here.
        upright = pygame.Surface(size, depth=32) if self._rotation else screen
        self._targets = paint(upright, self._scene, self._cursor, self._typing, self._away).targets
        if self._rotation:
            screen.blit(pygame.transform.rotate(upright, -self._rotation), (0, 0))
        pygame.display.flip()

    def _translate(self, event: pygame.event.Event) -> Input | None:
        width, height = self.size
        match event.type:
            case pygame.QUIT:
                return Quit()
            case pygame.VIDEOEXPOSE | pygame.WINDOWSIZECHANGED:
                self._draw()
            case pygame.MOUSEMOTION if not getattr(event, "touch", False):
                pygame.mouse.set_visible(True)
            # SDL repeats each touch as a click.
            case pygame.MOUSEBUTTONDOWN if event.button == 1 and not getattr(event, "touch", False):
                return self._tap(event.pos[0] / width, event.pos[1] / height)
            case pygame.FINGERDOWN:
                now = int(time.monotonic() * 1000)
                bounced, self._touched_at = now - self._touched_at < TOUCH_BOUNCE_MS, now
                return None if bounced else self._tap(event.x, event.y)
            case pygame.TEXTINPUT if self._takes_text:
                self._type((self._typing + event.text).lstrip()[:LONGEST_TYPED])
            case pygame.KEYDOWN:
                return self._key(event)
        return None

    def _drag(self, event: pygame.event.Event) -> Iterator[Input]:
        """Yield each further card that a press which began on a card has now passed over."""
        if event.type in (pygame.MOUSEBUTTONUP, pygame.FINGERUP):
            self._dragged = set()
        if not self._dragged or event.type not in (pygame.MOUSEMOTION, pygame.FINGERMOTION):
            return
        (width, height), start = self.size, self._dragged_to
        is_mouse = event.type == pygame.MOUSEMOTION
        x, y = (event.pos[0] / width, event.pos[1] / height) if is_mouse else (event.x, event.y)
        self._dragged_to = end = complex(x, y)
        # A quick movement is reported in leaps, which would skip cards.
        steps = math.ceil(abs(end - start) / DRAG_STEP)
        for spot in (start + (end - start) * step / steps for step in range(1, steps + 1)):
            if isinstance(card := self._target(spot), PickCard) and card not in self._dragged:
                self._dragged.add(card)
                yield card

    @property
    def _takes_text(self) -> bool:
        return bool(self._scene and self._scene.panel and self._scene.panel.takes_text)

    def _type(self, text: str) -> None:
        self._typing = text
        self._draw()

    def _tap(self, x: float, y: float) -> Input | None:
        """Return the input for a tap, whose place is given as fractions of the screen's size."""
        self._dragged_to = complex(x, y)
        given = self._target(self._dragged_to)
        self._dragged = {given} if isinstance(given, PickCard) else set()
        return given

    def _target(self, spot: complex) -> Input | None:
        (width, height), x, y = self.size, spot.real, spot.imag
        for _ in range(self._rotation // 90):
            x, y, width, height = y, 1 - x, height, width
        x, y = x * width, y * height
        for rect, gives in reversed(self._targets):
            if rect.collidepoint(x, y):
                return gives
        return None

    def _key(self, event: pygame.event.Event) -> Input | None:
        if event.key == pygame.K_q and event.mod & pygame.KMOD_CTRL:
            return Quit()
        if self._takes_text:
            typed = self._typing
            if typed and event.key in (pygame.K_BACKSPACE, pygame.K_RETURN, pygame.K_KP_ENTER):
                self._type(typed[:-1] if event.key == pygame.K_BACKSPACE else "")
                return None if event.key == pygame.K_BACKSPACE else Typed(typed)
            if pygame.K_a <= event.key <= pygame.K_z:
                return None
        if event.key in _ARROWS or event.key == pygame.K_SPACE:
            return self._steer(event.key)
        return _KEYS.get(event.key)

    def _steer(self, key: int) -> Input | None:
        """Handle an arrow key or the space bar, in the open panel or else in the private hand."""
        panel, hand = (self._scene.panel, self._scene.hand) if self._scene else (None, None)
        if panel and key in _ARROWS:
            index = (panel.cursor + _ARROWS[key]) % len(panel.choices)
            return Choose(panel.choices[index].key, only_point=True)
        count = sum(map(len, hand.groups)) if hand and not panel else 0
        if not count:
            return None
        if key in (pygame.K_LEFT, pygame.K_RIGHT):
            self._cursor = 0 if self._cursor is None else (self._cursor + _ARROWS[key]) % count
            self._draw()
            return None
        return PickCard(self._cursor) if self._cursor is not None and self._cursor < count else None
