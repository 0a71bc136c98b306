"""Cards with a jumbo index, which stays readable from across the room when they overlap."""

from functools import lru_cache

import pygame

from display.kiosk import lettering, theme
from display.kiosk.canvas import Canvas, LayoutBox, fill_rounded
from display.kiosk.emblems import emblem
from display.kiosk.theme import Colour
from display.scene import CardFace, Faces

ASPECT = 0.72
# The share of a card's width that its index takes.
INDEX = 0.44
# The share of its height that shows when it stands in a column.
STRIP = 0.33
_JOKER_NAMES = {"BJ": "大王", "LJ": "小王"}


def _blank(height: int, paper: Colour) -> pygame.Surface:
    surface = pygame.Surface((round(height * ASPECT), height), pygame.SRCALPHA)
    surface.fill((*theme.CARD_EDGE, 0))
    rect, radius = surface.get_rect(), max(2, height // 14)
    fill_rounded(surface, rect, theme.CARD_EDGE, radius)
    edge = max(1, height // 120)
    fill_rounded(surface, rect.inflate(-2 * edge, -2 * edge), paper, radius - edge)
    return surface


def _ink(face: CardFace) -> Colour:
    return theme.RED if face.suit in ("H", "D") or face.rank == "BJ" else theme.INK


@lru_cache(maxsize=160)
def _face(face: CardFace, height: int, dim: bool, covered: bool) -> pygame.Surface:
    """Render a card's face. A `covered` card lies under the next, and gets only its index."""
    surface = _blank(height, theme.WILD if face.marked else theme.IVORY)
    width = surface.get_width()
    ink = _ink(face)

    def put(image: pygame.Surface, x: float, y: float) -> None:
        surface.blit(image, image.get_rect(center=(round(x * width), round(y * height))))

    def sign(name: str, size: float, colour: Colour = ink) -> pygame.Surface:
        return emblem(name, max(2, round(size * height)), colour)

    if face.suit:
        index = lettering.render(face.rank, max(1, round(height * 0.34)), ink)
        if index.get_width() > (room := round(width * (INDEX - 0.05))):
            index = pygame.transform.smoothscale(index, (max(1, room), index.get_height()))
        put(index, INDEX / 2 + 0.01, 0.17)
        put(sign(face.suit, 0.21), INDEX / 2 + 0.01, 0.46)
    for row, character in enumerate(_JOKER_NAMES.get(face.rank, "")):
        put(
            lettering.render(character, max(1, round(height * 0.25)), ink),
            INDEX / 2 + 0.01,
            0.17 + row * 0.26,
        )
    # A sliver of picture beside the next card would only be clutter.
    if not covered and face.rank in ("J", "Q", "K"):
        put(sign(face.rank, 0.25, theme.DARK_GOLD), 0.69, 0.47)
        put(sign(face.suit, 0.3), 0.69, 0.77)
    elif not covered:
        put(sign(face.suit or "cap", 0.38), 0.66, 0.75)
    if dim:
        surface.fill((178, 200, 188, 255), special_flags=pygame.BLEND_RGBA_MULT)
    return surface


@lru_cache(maxsize=64)
def _column_face(face: CardFace, height: int, chosen: bool) -> pygame.Surface:
    """Render a face for a column of cards, with rank and suit side by side along its top."""
    surface = _blank(height, theme.CHOSEN if chosen else theme.WILD if face.marked else theme.IVORY)
    ink, strip, width = _ink(face), round(height * STRIP), surface.get_width()
    name = _JOKER_NAMES.get(face.rank, face.rank)
    index = lettering.render(name, max(1, round(height * (0.31 if face.suit else 0.26))), ink)
    if face.suit and index.get_width() > width // 2:
        index = pygame.transform.smoothscale(index, (width // 2, index.get_height()))
    surface.blit(index, index.get_rect(midleft=(width // 14, strip // 2)))
    if face.suit:
        pip = emblem(face.suit, max(2, round(height * 0.23)), ink)
        surface.blit(pip, pip.get_rect(center=(width * 0.75, strip * 0.55)))
    picture = emblem(face.suit or "cap", max(2, round(height * 0.42)), ink)
    surface.blit(picture, picture.get_rect(center=(width / 2, height * 0.67)))
    return surface


def draw_in_column(canvas: Canvas, face: CardFace, box: LayoutBox, chosen: bool) -> None:
    """Draw a card of a hand that is laid out in columns."""
    height = max(8, round(box.h * canvas.scale))
    canvas.surface.blit(_column_face(face, height, chosen), canvas.pixels(box))


@lru_cache(maxsize=8)
def _back(height: int) -> pygame.Surface:
    surface = _blank(height, theme.IVORY)
    inner = surface.get_rect().inflate(-height // 11, -height // 11)
    fill_rounded(surface, inner, theme.CALM, height // 24)
    lozenge = emblem("D", max(2, height // 6), (66, 128, 160))
    for row in range(4):
        for column in range(3):
            spot = inner.x + inner.w * (column + 0.75) / 3.5, inner.y + inner.h * (row + 0.75) / 4.5
            surface.blit(lozenge, lozenge.get_rect(center=spot))
    return surface


def draw_card(
    canvas: Canvas, face: CardFace | None, box: LayoutBox, dim: bool = False, covered: bool = False
) -> None:
    """Draw a card, or a card's back if `face` is None."""
    height = max(8, round(box.h * canvas.scale))
    canvas.surface.blit(
        _face(face, height, dim, covered) if face else _back(height), canvas.pixels(box)
    )


def fan(count: int, box: LayoutBox, widest_step: float = 0.62) -> list[LayoutBox]:
    """Return a box for each card of an overlapping row. Cards shrink before an index is covered."""
    height = min(box.h, box.w / (ASPECT * (1 + INDEX * (count - 1))))
    width = height * ASPECT
    step = min(width * widest_step, (box.w - width) / max(count - 1, 1))
    row = box.centred(width + step * (count - 1), height)
    return [LayoutBox(row.x + index * step, row.y, width, height) for index in range(count)]


def draw_fan(
    canvas: Canvas, faces: Faces, box: LayoutBox, dim: bool = False, widest_step: float = 0.62
) -> None:
    """Draw cards in an overlapping row."""
    spots = fan(len(faces), box, widest_step)
    for index, (face, spot) in enumerate(zip(faces, spots, strict=True), 1):
        draw_card(
            canvas, face, spot, dim, covered=index < len(spots) and spots[index].x < spot.right
        )
