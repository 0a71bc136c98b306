"""Questions, menus and results. Whatever a panel holds is scaled to fit its space."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import ceil

from display.inputs import Choose
from display.kiosk import lettering, theme
from display.kiosk.canvas import Canvas, LayoutBox
from display.kiosk.cards import draw_fan
from display.kiosk.figures import draw_figure
from display.scene import Faces, Panel, PanelChoice, PanelTile, ReplayFrame

_GAP = 14
_CHOICE_SIZE, _LARGE_SIZE = 42, 76
_MOST_ROWS = 4
_REPLAY_KEYS = 92


@dataclass(frozen=True, slots=True)
class _Block:
    """One row of a panel: the height that it would like, and the function that draws it."""

    height: float
    draw: Callable[[LayoutBox], None]


def draw_panel(canvas: Canvas, panel: Panel, box: LayoutBox, typing: str) -> None:
    """Draw a panel in a box. `typing` is the text that has been typed into it so far."""
    box = box.inset(20, 14)
    canvas.fill(box, theme.PANEL, 26, theme.DARK_GOLD, 3)
    if isinstance(panel.figure, ReplayFrame):
        table, row = box.inset(18, 14).cut_top(box.h - 28 - _REPLAY_KEYS)
        draw_figure(canvas, panel.figure, table)
        spots = row.cut_top(12)[1].columns(len(panel.choices) or 1, 10)
        for index, (choice, spot) in enumerate(zip(panel.choices, spots, strict=False)):
            _draw_choice(canvas, choice, spot, index == panel.cursor)
        return
    box = box.inset(34, 20)
    title = _Block(96, lambda spot: canvas.text(panel.title, spot, 72, theme.GOLD))
    lines = (*panel.lines, f"{typing}_") if typing else panel.lines
    body = [
        *([_Block(190, partial(_draw_tiles, canvas, panel.tiles))] if panel.tiles else []),
        *(_Block(54, partial(_draw_line, canvas, line)) for line in lines),
        *(_Block(140, partial(_draw_cards, canvas, label, faces)) for label, faces in panel.cards),
        *(
            [_Block(52 * len(panel.grid), partial(_draw_grid, canvas, panel.grid))]
            if panel.grid
            else []
        ),
    ]
    if figure := panel.figure:

        def draw_beside(spot: LayoutBox) -> None:
            picture, rest = spot.cut_left(spot.w * 0.5) if body else (spot, spot)
            draw_figure(canvas, figure, picture)
            _stack(body, rest.cut_left(24)[1])

        _stack([title, _Block(560, draw_beside), _choices(canvas, panel, box.w)], box)
    else:
        _stack([title, *body, _choices(canvas, panel, box.w)], box)


def _stack(blocks: list[_Block], box: LayoutBox) -> None:
    """Draw blocks one below another, all scaled alike so that they fit the box."""
    natural = sum(block.height + _GAP for block in blocks)
    zoom = min(1.15, box.h / max(natural, 1))
    box = box.centred(box.w, natural * zoom)
    for block in blocks:
        spot, box = box.cut_top((block.height + _GAP) * zoom)
        block.draw(spot.inset(0, _GAP * zoom / 2))


def _draw_line(canvas: Canvas, line: str, box: LayoutBox) -> None:
    canvas.text(line, box, 44, theme.IVORY)


def _draw_tiles(canvas: Canvas, tiles: tuple[PanelTile, ...], box: LayoutBox) -> None:
    row = box.centred(min(box.w, 380 * len(tiles)), box.h)
    for tile, spot in zip(tiles, row.columns(len(tiles), 24), strict=True):
        colour = theme.GOLD if tile.team is None else theme.TEAMS[tile.team]
        canvas.fill(spot, theme.BAR, 20, colour, 3)
        label, value = spot.inset(16, 8).cut_top(spot.h * 0.3 if tile.label else 0)
        canvas.text(tile.label, label, 42, colour)
        canvas.text(tile.value, value, 104, theme.IVORY)


def _draw_cards(canvas: Canvas, label: str, faces: Faces, box: LayoutBox) -> None:
    words, cards = box.centred(min(box.w, 330 + box.h * 0.8 * max(len(faces), 8)), box.h).cut_left(
        280
    )
    canvas.text(label, words.inset(16, 0), 42, theme.MUTED, "right")
    draw_fan(canvas, faces, cards, widest_step=1.06)


def _draw_grid(canvas: Canvas, grid: tuple[tuple[str, ...], ...], box: LayoutBox) -> None:
    widths = [
        max(lettering.width(cell, 1) for cell in column) + 1 for column in zip(*grid, strict=True)
    ]
    size = min(38, box.w / sum(widths))
    for number, (cells, row) in enumerate(zip(grid, box.rows(len(grid)), strict=True)):
        if number % 2:
            canvas.fill(row, theme.RAISED, 10)
        for cell, width in zip(cells, widths, strict=True):
            spot, row = row.cut_left(box.w * width / sum(widths))
            canvas.text(cell, spot, size, theme.IVORY if number else theme.GOLD)


def _choice_width(choice: PanelChoice) -> float:
    if choice.cards:
        return 70 + 50 * len(choice.cards)
    return lettering.width(choice.label + choice.value, _CHOICE_SIZE) + (
        100 if choice.value else 56
    )


def _choices(canvas: Canvas, panel: Panel, room: float) -> _Block:
    """Return the block of a panel's choices, in as many columns as fit and in pages if needed."""
    if not panel.choices:
        return _Block(0, lambda box: None)
    if panel.large:
        return _large_choices(canvas, panel)
    count, widest = len(panel.choices), max(map(_choice_width, panel.choices))
    # A choice with a long value would be too small to read in half a row.
    least = (2 if widest < 0.7 * room else 1) if any(each.value for each in panel.choices) else 3
    fitting = min(8, max(least, int(room // (widest + _GAP))))
    rows = ceil(count / fitting)
    columns = ceil(count / rows)
    rows = min(rows, _MOST_ROWS + (columns > 1 and count <= 15))
    height = 150 if any(choice.cards for choice in panel.choices) else 92
    page, pages = panel.cursor // (rows * columns), ceil(count / (rows * columns))

    def draw(box: LayoutBox) -> None:
        if pages > 1:
            box, foot = box.cut_top(box.h - 50)
            _draw_pager(canvas, panel, page, pages, rows * columns, foot)
        box = box.centred(min(box.w, columns * (max(widest, 1400 / max(columns, 4)) + 60)), box.h)
        spots = [spot for row in box.rows(rows, _GAP) for spot in row.columns(columns, _GAP)]
        first = page * len(spots)
        for index, (choice, spot) in enumerate(
            zip(panel.choices[first:], spots, strict=False), first
        ):
            _draw_choice(canvas, choice, spot, index == panel.cursor)

    return _Block(rows * (height + _GAP) - _GAP + 50 * (pages > 1), draw)


def _large_choices(canvas: Canvas, panel: Panel) -> _Block:
    rows = ceil(len(panel.choices) / 2)

    def draw(box: LayoutBox) -> None:
        spots = [spot for row in box.rows(rows, _GAP) for spot in row.columns(2, _GAP)]
        for index, (choice, spot) in enumerate(zip(panel.choices, spots, strict=False)):
            _draw_choice(canvas, choice, spot, index == panel.cursor, _LARGE_SIZE)

    return _Block(rows * 180, draw)


def _draw_pager(
    canvas: Canvas, panel: Panel, page: int, pages: int, each: int, box: LayoutBox
) -> None:
    spot = canvas.pill(f"{page + 1} / {pages}  ›", box.cut_top(8)[1], 30, theme.IVORY, theme.RAISED)
    canvas.target(
        spot.inset(-60, -6), Choose(panel.choices[(page + 1) % pages * each].key, only_point=True)
    )


def _draw_choice(
    canvas: Canvas,
    choice: PanelChoice,
    box: LayoutBox,
    chosen: bool,
    label_size: int = _CHOICE_SIZE + 2,
) -> None:
    canvas.fill(box, theme.GOLD if chosen else theme.RAISED, 16)
    canvas.target(box, Choose(choice.key))
    ink, inner = theme.INK if chosen else theme.IVORY, box.inset(20, 4)
    if choice.cards:
        draw_fan(canvas, choice.cards, box.inset(12))
    elif choice.value:
        label_width, value_width = (
            lettering.width(text, 1) for text in (choice.label, choice.value)
        )
        size = min(_CHOICE_SIZE, inner.w / (label_width + value_width + 1))
        canvas.text(choice.label, inner, size, ink if chosen else theme.MUTED, "left")
        canvas.text(choice.value, inner, size, ink, "right")
    else:
        canvas.text(choice.label, inner, label_size, ink)
