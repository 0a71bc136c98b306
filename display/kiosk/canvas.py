"""Drawing in layout units, so that one layout serves every screen size."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import pygame

from display.inputs import Input
from display.kiosk import lettering
from display.kiosk.theme import Colour

# The layout is at least this large; a screen of another shape has room to spare one way.
WIDTH, HEIGHT = 1600, 900
OVERSAMPLE = 4
Align = Literal["left", "centre", "right"]


@dataclass(frozen=True, slots=True)
class LayoutBox:
    """A rectangle in layout units, with methods that divide it up."""

    x: float
    y: float
    w: float
    h: float

    @property
    def right(self) -> float:
        return self.x + self.w

    @property
    def bottom(self) -> float:
        return self.y + self.h

    def inset(self, across: float, down: float | None = None) -> "LayoutBox":
        """Return the box with a margin taken off each side."""
        down = across if down is None else down
        return LayoutBox(self.x + across, self.y + down, self.w - 2 * across, self.h - 2 * down)

    def cut_top(self, height: float) -> tuple["LayoutBox", "LayoutBox"]:
        """Return a strip of this height from the top, and the rest."""
        return LayoutBox(self.x, self.y, self.w, height), LayoutBox(
            self.x, self.y + height, self.w, self.h - height
        )

    def cut_left(self, width: float) -> tuple["LayoutBox", "LayoutBox"]:
        """Return a strip of this width from the left, and the rest."""
        return LayoutBox(self.x, self.y, width, self.h), LayoutBox(
            self.x + width, self.y, self.w - width, self.h
        )

    def columns(self, count: int, gap: float = 0) -> list["LayoutBox"]:
        """Divide the box into equal columns."""
        width = (self.w - gap * (count - 1)) / count
        return [LayoutBox(self.x + i * (width + gap), self.y, width, self.h) for i in range(count)]

    def rows(self, count: int, gap: float = 0) -> list["LayoutBox"]:
        """Divide the box into equal rows."""
        height = (self.h - gap * (count - 1)) / count
        return [
            LayoutBox(self.x, self.y + i * (height + gap), self.w, height) for i in range(count)
        ]

    def centred(self, w: float, h: float) -> "LayoutBox":
        """Return a box of this size with the same centre."""
        return LayoutBox(self.x + (self.w - w) / 2, self.y + (self.h - h) / 2, w, h)


@lru_cache(maxsize=256)
def _disc(radius: int, colour: Colour) -> pygame.Surface:
    big = radius * OVERSAMPLE
    surface = pygame.Surface((2 * big, 2 * big), pygame.SRCALPHA)
    surface.fill((*colour, 0))
    pygame.draw.circle(surface, colour, (big, big), big)
    return pygame.transform.smoothscale(surface, (2 * radius, 2 * radius))


def fill_rounded(surface: pygame.Surface, rect: pygame.Rect, colour: Colour, radius: int) -> None:
    """Draw a rounded rectangle with smooth corners, which pygame's own lacks."""
    radius = max(1, min(radius, rect.w // 2, rect.h // 2))
    surface.fill(colour, rect.inflate(0, -2 * radius))
    for y, top in ((rect.top, 0), (rect.bottom - radius, radius)):
        surface.fill(colour, (rect.left + radius, y, rect.w - 2 * radius, radius))
        for x, left in ((rect.left, 0), (rect.right - radius, radius)):
            surface.blit(_disc(radius, colour), (x, y), (left, top, radius, radius))


class Canvas:
    """A surface to draw on in layout units, which also collects the areas that can be tapped."""

    def __init__(self, surface: pygame.Surface) -> None:
        self.surface = surface
        self.scale = min(surface.get_width() / WIDTH, surface.get_height() / HEIGHT)
        self.box = LayoutBox(
            0, 0, surface.get_width() / self.scale, surface.get_height() / self.scale
        )
        # What a tap on each area gives; later ones lie on top.
        self.targets: list[tuple[pygame.Rect, Input]] = []

    def pixels(self, box: LayoutBox) -> pygame.Rect:
        """Return a box as a rectangle of the surface's pixels."""
        left, top = round(box.x * self.scale), round(box.y * self.scale)
        return pygame.Rect(
            left, top, round(box.right * self.scale) - left, round(box.bottom * self.scale) - top
        )

    def target(self, box: LayoutBox, gives: Input) -> None:
        """Make a tap within a box give this input."""
        self.targets.append((self.pixels(box), gives))

    def fill(
        self,
        box: LayoutBox,
        colour: Colour,
        radius: float = 0,
        border: Colour | None = None,
        line: float = 3,
    ) -> None:
        """Fill a box, optionally with rounded corners and a border of the width `line`."""
        rect, round_by = self.pixels(box), round(radius * self.scale)
        if border:
            thickness = max(1, round(line * self.scale))
            fill_rounded(self.surface, rect, border, round_by)
            rect, round_by = rect.inflate(-2 * thickness, -2 * thickness), round_by - thickness
        if radius:
            fill_rounded(self.surface, rect, colour, round_by)
        else:
            self.surface.fill(colour, rect)

    def text(
        self, text: str, box: LayoutBox, size: float, colour: Colour, align: Align = "centre"
    ) -> None:
        """Draw one line of text, smaller than `size` if it would not fit the box."""
        if not text or box.w <= 0:
            return
        size = min(size, box.w / max(lettering.width(text, 1), 0.1), box.h / 1.1)
        image = lettering.render(text, max(1, int(size * self.scale)), colour)
        rect = self.pixels(box)
        spot = image.get_rect(center=rect.center)
        spot.x = {"left": rect.left, "centre": spot.x, "right": rect.right - spot.w}[align]
        self.surface.blit(image, spot)

    def pill(
        self,
        text: str,
        box: LayoutBox,
        size: float,
        ink: Colour,
        colour: Colour,
        align: Align = "centre",
    ) -> LayoutBox:
        """Draw text on a rounded ground just wide enough for it, and return the ground's box."""
        width = min(lettering.width(text, size) + box.h * 0.7, box.w)
        x = {"left": box.x, "centre": box.x + (box.w - width) / 2, "right": box.right - width}[
            align
        ]
        ground = LayoutBox(x, box.y, width, box.h)
        self.fill(ground, colour, box.h / 2)
        self.text(text, ground.inset(box.h * 0.25, 0), size, ink)
        return ground

    def line(self, points: list[tuple[float, float]], colour: Colour, width: float) -> None:
        """Draw straight lines from each point to the next."""
        scaled = [(x * self.scale, y * self.scale) for x, y in points]
        pygame.draw.lines(self.surface, colour, False, scaled, max(1, round(width * self.scale)))
