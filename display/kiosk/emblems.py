"""The suit signs, crowns and the jester's cap, as outlines in a unit square."""

from functools import lru_cache
from math import cos, pi, sin

import pygame

from display.kiosk.canvas import OVERSAMPLE
from display.kiosk.theme import Colour

Shape = list[tuple[float, float]]


def _curve(*points: tuple[float, float]) -> Shape:
    """Return points along cubic Béziers: a start, then two controls and an end for each."""
    shape = []
    for start in range(0, len(points) - 1, 3):
        controls = points[start : start + 4]
        for step in range(17):
            t = step / 16
            weights = ((1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3)
            x, y = (
                sum(w * p[axis] for w, p in zip(weights, controls, strict=True)) for axis in (0, 1)
            )
            shape.append((x, y))
    return shape


def _mirrored(right_half: Shape) -> Shape:
    """Return a symmetrical shape, given its right half."""
    return right_half + [(1 - x, y) for x, y in reversed(right_half)]


def _circle(x: float, y: float, radius: float) -> Shape:
    return [(x + radius * cos(i * pi / 20), y + radius * sin(i * pi / 20)) for i in range(40)]


def _crown(*tips: tuple[float, float]) -> list[Shape]:
    outline = [(0.16, 0.76)]
    for tip, after in zip(tips, (*tips[1:], None), strict=True):
        outline += [tip, ((tip[0] + after[0]) / 2, 0.56) if after else (0.84, 0.76)]
    band = [(0.16, 0.81), (0.84, 0.81), (0.84, 0.92), (0.16, 0.92)]
    return [outline, band, *(_circle(x, y, 0.062) for x, y in tips)]


_STEM = _mirrored(_curve((0.52, 0.55), (0.53, 0.8), (0.58, 0.92), (0.7, 0.99)))
_SHAPES: dict[str, list[Shape]] = {
    "H": [
        _mirrored(
            _curve(
                (0.5, 0.26),
                (0.58, -0.06),
                (0.97, -0.02),
                (0.97, 0.3),
                (0.97, 0.56),
                (0.64, 0.72),
                (0.5, 0.99),
            )
        )
    ],
    "D": [
        _mirrored(
            _curve(
                (0.5, 0),
                (0.62, 0.19),
                (0.75, 0.36),
                (0.9, 0.5),
                (0.75, 0.64),
                (0.62, 0.81),
                (0.5, 1),
            )
        )
    ],
    "S": [
        _mirrored(
            _curve(
                (0.5, 0),
                (0.64, 0.24),
                (0.95, 0.37),
                (0.95, 0.6),
                (0.95, 0.86),
                (0.6, 0.88),
                (0.5, 0.62),
            )
        ),
        _STEM,
    ],
    "C": [
        _circle(0.5, 0.24, 0.225),
        _circle(0.25, 0.59, 0.225),
        _circle(0.75, 0.59, 0.225),
        _circle(0.5, 0.5, 0.13),
        _STEM,
    ],
    "K": _crown((0.07, 0.26), (0.5, 0.1), (0.93, 0.26)),
    "Q": _crown((0.07, 0.36), (0.27, 0.22), (0.5, 0.15), (0.73, 0.22), (0.93, 0.36)),
    "J": [
        _mirrored([(0.5, 0.08), *_curve((0.86, 0.18), (0.86, 0.6), (0.78, 0.8), (0.5, 0.96))]),
    ],
    "cap": [
        _mirrored(
            _curve(
                (0.5, 0.08),
                (0.6, 0.22),
                (0.62, 0.36),
                (0.62, 0.5),
                (0.72, 0.26),
                (0.94, 0.28),
                (0.93, 0.58),
                (0.82, 0.46),
                (0.78, 0.6),
                (0.78, 0.78),
            )
        ),
        [(0.2, 0.82), (0.8, 0.82), (0.8, 0.93), (0.2, 0.93)],
        *(_circle(x, y, 0.065) for x, y in ((0.5, 0.08), (0.07, 0.63), (0.93, 0.63))),
    ],
}


@lru_cache(maxsize=128)
def emblem(name: str, size: int, colour: Colour) -> pygame.Surface:
    """Render a suit (S, H, C, D), a court card's sign (J, Q, K) or the joker's "cap"."""
    big = size * OVERSAMPLE
    surface = pygame.Surface((big, big), pygame.SRCALPHA)
    surface.fill((*colour, 0))
    for shape in _SHAPES[name]:
        pygame.draw.polygon(surface, colour, [(x * (big - 1), y * (big - 1)) for x, y in shape])
    return pygame.transform.smoothscale(surface, (size, size))
