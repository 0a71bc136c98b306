"""Lays out a whole scene, and draws it on a surface or into an image."""

from collections.abc import Sequence
from io import BytesIO

import pygame

from display.kiosk import bars, hand, seat_areas, theme
from display.kiosk.canvas import Canvas, LayoutBox
from display.kiosk.figures import draw_figure
from display.kiosk.panels import draw_panel
from display.scene import Picture, ReplayFrame, Scene

# Whoever holds a hand on the screen sits close to it, and needs the room for cards.
CLOSE_UP = 0.62


def paint(
    surface: pygame.Surface,
    scene: Scene,
    cursor: int | None = None,
    typing: str = "",
    away: Sequence[float] = (0, 0, 0, 0),
) -> Canvas:
    """Draw a scene, and return the canvas, whose `targets` say what a tap gives.

    `cursor` is the card of the private hand that the arrow keys are on, and `typing` is the text
    typed so far. For each seat, `away` is the share of the way that its cards have yet to slide.
    """
    canvas, zoom = Canvas(surface), CLOSE_UP if scene.hand else 1
    surface.blit(seat_areas.cloth(surface.get_size()), (0, 0))
    height = bars.HUGE_HEADER_HEIGHT if scene.header.huge else zoom * bars.HEADER_HEIGHT
    rest = canvas.box
    # A replay has its own level and trump, which those of the deal in play would contradict.
    if not (scene.panel and isinstance(scene.panel.figure, ReplayFrame)):
        header, rest = rest.cut_top(height)
        bars.draw_header(canvas, scene.header, header)
    if scene.warning:
        warning, rest = rest.cut_top(44)
        canvas.fill(warning, theme.ALARM)
        canvas.text(scene.warning, warning.inset(20, 0), 32, theme.IVORY)
    if scene.keys:
        rest, keys = rest.cut_top(rest.h - bars.KEYS_HEIGHT)
        bars.draw_keys(canvas, scene.keys, keys)
    if held := scene.hand:
        height = hand.COLUMNS_HEIGHT if held.in_columns else hand.ROW_HEIGHT
        rest, box = rest.cut_top(rest.h - height)
        hand.draw_hand(canvas, held, box, cursor)
        if held.counter:
            rest, box = rest.cut_top(rest.h - hand.COUNTER_HEIGHT)
            hand.draw_counter(canvas, held, box)
    if scene.prompt.text or not scene.panel:
        rest, prompt = rest.cut_top(
            rest.h - (CLOSE_UP if scene.panel else zoom) * bars.PROMPT_HEIGHT
        )
        bars.draw_prompt(canvas, scene.prompt, prompt)
    if scene.panel:
        draw_panel(canvas, scene.panel, rest, typing)
    elif scene.places:
        _draw_table(canvas, scene, rest, away)
    return canvas


def _draw_table(canvas: Canvas, scene: Scene, box: LayoutBox, away: Sequence[float]) -> None:
    if scene.inset:
        box, side = box.cut_left(box.w * (0.7 if scene.hand else 0.62))
        draw_figure(
            canvas, scene.inset, LayoutBox(side.x, side.y, side.w - 20, side.h).inset(0, 12)
        )
    seat_areas.draw_places(canvas, scene.places, box, away)


def over_picture(scene: Scene, picture: Picture, size: tuple[int, int]) -> bytes:
    """Return RGB pixels of a picture of the real table, between a scene's header and prompt."""
    canvas = Canvas(pygame.Surface(size, depth=32))
    canvas.surface.fill(theme.INK)
    header, rest = canvas.box.cut_top(bars.HEADER_HEIGHT)
    rest, prompt = rest.cut_top(rest.h - bars.PROMPT_HEIGHT)
    bars.draw_header(canvas, scene.header, header)
    draw_figure(canvas, picture, rest)
    bars.draw_prompt(canvas, scene.prompt, prompt)
    return pygame.image.tostring(canvas.surface, "RGB")


def as_png(scene: Scene, size: tuple[int, int] = (1600, 900)) -> bytes:
    """Return a scene as the bytes of a PNG file."""
    surface, file = pygame.Surface(size, depth=32), BytesIO()
    paint(surface, scene)
    pygame.image.save(surface, file, "scene.png")
    return file.getvalue()
