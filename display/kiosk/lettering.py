"""Text as surfaces, in the bundled font or, for a rare character, one of the system's."""

import re
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby

import pygame
import pygame.freetype
from pygame.freetype import Font

from display.kiosk.theme import Colour

# Each with the index of its Simplified Chinese face.
_SYSTEM_FONTS = {
    "notosanscjksc": 2,
    "wenquanyimicrohei": 0,
    "microsoftyahei": 0,
    "pingfangsc": 0,
    "hanaminb": 0,
    "symbola": 0,
    "segoeuisymbol": 0,
}
# Colour and skin tones, which an outline font has no use for.
_EMOJI_STYLES = re.compile("[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]")
LINE_HEIGHT, _BASELINE = 1.24, 1.0


def _open(path: str, face: int = 0) -> Font:
    pygame.freetype.init()
    font = Font(path, font_index=face)
    font.origin = True
    return font


@cache
def bundled_font() -> Font:
    """Return the font that ships with the program."""
    return _open(str(files("display.kiosk") / "fonts" / "NotoSansSC-Bold-subset.otf"))


@cache
def _system_fonts() -> list[Font]:
    paths = (
        (pygame.font.match_font(name, bold=True), face) for name, face in _SYSTEM_FONTS.items()
    )
    return [_open(path, face if path.endswith(".ttc") else 0) for path, face in paths if path]


def _has(font: Font, character: str) -> bool:
    return font.get_metrics(character, size=16)[0] is not None


@lru_cache(maxsize=4096)
def font_for(character: str) -> Font | None:
    """Return the first font that has a character, or None if no font has it."""
    if _has(bundled_font(), character):
        return bundled_font()
    return next((font for font in _system_fonts() if _has(font, character)), None)


def _runs(text: str) -> list[tuple[Font, str]]:
    """Split a text into runs of one font each. A character that no font has becomes □."""
    drawable = (each if font_for(each) else "□" for each in _EMOJI_STYLES.sub("", text))
    return [(font or bundled_font(), "".join(run)) for font, run in groupby(drawable, font_for)]


@lru_cache(maxsize=2048)
def _advance(character: str) -> float:
    """Return the width of a character at size 1."""
    font, run = _runs(character)[0]
    return float(font.get_metrics(run, size=200)[0][4]) / 200


def width(text: str, size: float) -> float:
    """Return the width of a text at a size, in the same units as the size."""
    return size * sum(map(_advance, _EMOJI_STYLES.sub("", text)))


@lru_cache(maxsize=256)
def render(text: str, size: int, colour: Colour) -> pygame.Surface:
    """Render one line of text on a transparent surface. `size` is in pixels."""
    runs = [
        (font, run, sum(m[4] for m in font.get_metrics(run, size=size)))
        for font, run in _runs(text)
    ]
    surface = pygame.Surface(
        (round(sum(run[2] for run in runs)) + 1, round(size * LINE_HEIGHT)), pygame.SRCALPHA
    )
    x = 0.0
    for font, run, advance in runs:
        font.render_to(surface, (round(x), round(size * _BASELINE)), run, colour, size=size)
        x += advance
    return surface
