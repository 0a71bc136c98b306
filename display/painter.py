"""A whole scene on a surface."""

from io import BytesIO

import pygame

from display import bars, felt, theme
from display.canvas import Box, Canvas
from display.figures import draw_figure
from display.panels import draw_panel
from display.scene import Picture, Scene


def paint(
    surface: pygame.Surface, scene: Scene, cursor: int | None = None, typing: str = ""
) -> Canvas:
    """`cursor` is the card of the private hand that the arrow keys are on."""
    canvas = Canvas(surface)
    surface.blit(felt.cloth(surface.get_size()), (0, 0))
    header, rest = canvas.box.cut_top(bars.HEADER_HEIGHT)
    bars.draw_header(canvas, scene.header, header)
    if scene.warning:
        warning, rest = rest.cut_top(44)
        canvas.fill(warning, theme.ALARM)
        canvas.text(scene.warning, warning.inset(20, 0), 32, theme.IVORY)
    if scene.keys:
        rest, keys = rest.cut_top(rest.h - bars.KEYS_HEIGHT)
        bars.draw_keys(canvas, scene.keys, keys)
    if scene.hand:
        rest, hand = rest.cut_top(rest.h - felt.HAND_HEIGHT)
        felt.draw_hand(canvas, scene.hand, hand, cursor)
    if scene.prompt.text or not scene.panel:
        rest, prompt = rest.cut_top(rest.h - bars.PROMPT_HEIGHT)
        bars.draw_prompt(canvas, scene.prompt, prompt)
    if scene.panel:
        draw_panel(canvas, scene.panel, rest, typing)
    elif scene.places:
        _draw_table(canvas, scene, rest)
    return canvas


def _draw_table(canvas: Canvas, scene: Scene, box: Box) -> None:
    if scene.inset:
        box, side = box.cut_left(box.w * 0.7)
        draw_figure(canvas, scene.inset, Box(side.x, side.y, side.w - 20, side.h))
    felt.draw_places(canvas, scene.places, box)


def over_picture(scene: Scene, picture: Picture, size: tuple[int, int]) -> bytes:
    """RGB pixels of a picture of the real table, between the scene's header and its prompt."""
    canvas = Canvas(pygame.Surface(size, depth=32))
    canvas.surface.fill(theme.INK)
    header, rest = canvas.box.cut_top(bars.HEADER_HEIGHT)
    rest, prompt = rest.cut_top(rest.h - bars.PROMPT_HEIGHT)
    bars.draw_header(canvas, scene.header, header)
    draw_figure(canvas, picture, rest)
    bars.draw_prompt(canvas, scene.prompt, prompt)
    return pygame.image.tostring(canvas.surface, "RGB")


def as_png(scene: Scene, size: tuple[int, int] = (1600, 900)) -> bytes:
    surface, file = pygame.Surface(size, depth=32), BytesIO()
    paint(surface, scene)
    pygame.image.save(surface, file, "scene.png")
    return file.getvalue()
