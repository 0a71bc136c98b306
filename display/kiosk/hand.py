"""A private hand along the bottom of the screen, in columns or in a row."""

from display.inputs import Group, Input, PickCard, Sort
from display.kiosk import lettering, theme
from display.kiosk.canvas import Canvas, LayoutBox
from display.kiosk.cards import ASPECT, INDEX, STRIP, draw_card, draw_in_column
from display.scene import HeldCards

COLUMNS_HEIGHT, ROW_HEIGHT = 290, 184
COUNTER_HEIGHT = 52
_RAISE, _GAP, _TALLEST_CARD = 26, 6, 150


def draw_hand(canvas: Canvas, hand: HeldCards, box: LayoutBox, cursor: int | None) -> None:
    """Draw a private hand and its buttons. `cursor` is the card that the arrow keys are on."""
    room, side = box.cut_top(box.h - 10)[0].inset(20, 6).cut_left(box.w - 160)
    keys: list[tuple[str, Input]] = [(hand.sort_label, Sort()), (hand.group_label, Group())]
    for (label, gives), spot in zip(keys, side.centred(112, 156).rows(2, 10), strict=True):
        canvas.fill(spot, theme.RAISED, 18, theme.ZONE_LINE)
        canvas.text(label, spot.inset(10), 36, theme.IVORY)
        canvas.target(spot, gives)
    if hand.groups:
        (_draw_columns if hand.in_columns else _draw_row)(canvas, hand, room, cursor)


def draw_counter(canvas: Canvas, hand: HeldCards, box: LayoutBox) -> None:
    """Draw the card counter in one row. What has run out is dimmed."""
    canvas.fill(box, theme.PANEL)
    widths = [lettering.width(label, 1) + 2 for label, _ in hand.counter]
    rest = box.centred(min(box.w - 20, 44 * sum(widths)), box.h - 8)
    unit = rest.w / sum(widths)
    for (label, count), width in zip(hand.counter, widths, strict=True):
        spot, rest = rest.cut_left(width * unit)
        canvas.fill(spot.inset(3, 0), theme.RAISED if count else theme.BAR, 10)
        name, number = spot.inset(8, 0).cut_left((width - 1.7) * unit)
        canvas.text(label, name, 30, theme.MUTED)
        canvas.text(str(count), number, 36, theme.GOLD if count else theme.ZONE_LINE)


def _draw_columns(canvas: Canvas, hand: HeldCards, room: LayoutBox, cursor: int | None) -> None:
    count, tallest = len(hand.groups), max(map(len, hand.groups))
    height = min(
        _TALLEST_CARD, room.h / (1 + STRIP * (tallest - 1)), (room.w / count - _GAP) / ASPECT
    )
    width, index = height * ASPECT, 0
    columns = room.centred(count * (width + _GAP) - _GAP, room.h).columns(count, _GAP)
    for group, column in zip(hand.groups, columns, strict=True):
        for below, face in zip(reversed(range(len(group))), group, strict=True):
            spot = LayoutBox(column.x, room.bottom - height * (1 + STRIP * below), width, height)
            draw_in_column(canvas, face, spot, index in hand.chosen)
            canvas.target(spot, PickCard(index))
            if index == cursor:
                canvas.fill(
                    LayoutBox(spot.x - 4, spot.y, 10, height * STRIP), theme.BUTTONS["hint"], 5
                )
            index += 1


def _draw_row(canvas: Canvas, hand: HeldCards, room: LayoutBox, cursor: int | None) -> None:
    # Positions in steps of one card, with a gap after each group.
    cards = [(face, gaps) for gaps, group in enumerate(hand.groups) for face in group]
    offsets = [index + 0.35 * gaps for index, (_, gaps) in enumerate(cards)]
    height = min(room.h - _RAISE, room.w / (ASPECT * (1 + INDEX * 0.92 * offsets[-1])))
    width = height * ASPECT
    step = min(width * 0.6, (room.w - width) / max(offsets[-1], 1))
    left = room.x + (room.w - width - step * offsets[-1]) / 2
    for index, ((face, group), offset) in enumerate(zip(cards, offsets, strict=True)):
        spot = LayoutBox(
            left + offset * step,
            room.bottom - height - _RAISE * (index in hand.chosen),
            width,
            height,
        )
        draw_card(canvas, face, spot, covered=index < len(cards) - 1)
        canvas.target(spot, PickCard(index))
        if len(hand.groups) > 1:
            # One stroke under each group.
            joined = index + 1 < len(cards) and cards[index + 1][1] == group
            canvas.fill(
                LayoutBox(spot.x + 2, room.bottom + 4, step + 1 if joined else step - 4, 7),
                theme.GOLD,
            )
        if index == cursor:
            canvas.fill(
                LayoutBox(spot.x + 6, spot.bottom - 22, min(step, width) - 10, 14),
                theme.BUTTONS["hint"],
                7,
            )
