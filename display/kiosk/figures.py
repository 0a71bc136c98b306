"""The pictures that a panel can hold: a QR code, a chart, the camera's view, a replay."""

import pygame

from display.kiosk import theme
from display.kiosk.canvas import Canvas, LayoutBox
from display.kiosk.replay import draw_replay
from display.scene import Chart, Figure, Picture, QrCode, ReplayFrame

_QUIET_MODULES = 4


def draw_figure(canvas: Canvas, figure: Figure, box: LayoutBox) -> None:
    """Draw a figure, scaled to fit a box."""
    match figure:
        case QrCode():
            _draw_code(canvas, figure, box)
        case Chart():
            _draw_chart(canvas, figure, box)
        case Picture():
            _draw_picture(canvas, figure, box)
        case ReplayFrame():
            draw_replay(canvas, figure, box)


def _draw_code(canvas: Canvas, code: QrCode, box: LayoutBox) -> None:
    room, modules = canvas.pixels(box), len(code.modules) + 2 * _QUIET_MODULES
    # Whole pixels, or a camera could not tell the modules apart.
    cell = max(1, min(room.size) // modules)
    square = pygame.Rect(0, 0, cell * modules, cell * modules)
    square.center = room.center
    canvas.surface.fill((255, 255, 255), square)
    for y, row in enumerate(code.modules, _QUIET_MODULES):
        for x, dark in enumerate(row, _QUIET_MODULES):
            if dark:
                canvas.surface.fill(
                    (0, 0, 0), (square.x + x * cell, square.y + y * cell, cell, cell)
                )


def _draw_chart(canvas: Canvas, chart: Chart, box: LayoutBox) -> None:
    labels, plot = box.inset(0, 16).cut_left(30 + 16 * max(map(len, chart.scale)))
    plot = plot.inset(14, 0)
    rise = plot.h / (len(chart.scale) - 1)
    for index, label in enumerate(chart.scale):
        y = plot.bottom - index * rise
        canvas.line([(plot.x, y), (plot.right, y)], theme.RAISED, 2)
        canvas.text(
            label, LayoutBox(labels.x, y - rise / 2, labels.w, rise), 28, theme.MUTED, "right"
        )
    for team, values in enumerate(chart.lines):
        run = plot.w / max(len(values) - 1, 1)
        # Set a little apart, so that equal levels do not hide one line.
        points = [
            (plot.x + i * run, plot.bottom - value * rise + 8 * team - 4)
            for i, value in enumerate(values)
        ]
        canvas.line([points[0], *points], theme.TEAMS[team], 6)
        for x, y in points:
            canvas.fill(LayoutBox(x - 8, y - 8, 16, 16), theme.TEAMS[team], 8)


def _draw_picture(canvas: Canvas, picture: Picture, box: LayoutBox) -> None:
    zoom = min(box.w / picture.size[0], box.h / picture.size[1])
    frame = box.centred(picture.size[0] * zoom, picture.size[1] * zoom)
    rect = canvas.pixels(frame)
    image = pygame.image.frombuffer(picture.rgb, picture.size, "RGB")
    canvas.surface.blit(pygame.transform.smoothscale(image, rect.size), rect)
    for outline in picture.outlines:
        corners = [(frame.x + x * frame.w, frame.y + y * frame.h) for x, y in outline.corners]
        colour = theme.GOLD if outline.chosen else theme.IVORY
        if len(corners) > 1:
            canvas.line([*corners, corners[0]], colour, 6 if outline.chosen else 3)
        left, top = min(x for x, _ in corners), min(y for _, y in corners)
        if outline.label:
            canvas.pill(
                outline.label,
                LayoutBox(left, max(top - 40, frame.y), 320, 36),
                26,
                theme.INK,
                colour,
                "left",
            )
