"""Draws a moment of a finished deal: a row for each seat, with its hand and its play."""

from display.kiosk import bars, theme
from display.kiosk.canvas import Canvas, LayoutBox
from display.kiosk.cards import ASPECT, INDEX, draw_card, draw_fan
from display.scene import ReplayFrame, ReplaySeat

_TOP, _NAME, _PLAY = 116, 190, 390
# Hands are drawn at one size throughout, which fits the largest.
_MOST_CARDS = 27


def draw_replay(canvas: Canvas, frame: ReplayFrame, box: LayoutBox) -> None:
    """Draw the badges, the title and the kitty, and under them the four seats."""
    top, rest = box.cut_top(_TOP)
    top = bars.draw_badges(canvas, frame.badges, top)
    heading, remark = top.cut_top(top.h * 0.58)
    if frame.kitty:
        heading, kitty = heading.cut_left(heading.w - 480)
        label, cards = kitty.cut_left(130)
        canvas.text(frame.kitty[0], label, 40, theme.MUTED, "right")
        draw_fan(canvas, frame.kitty[1], cards, widest_step=0.8)
    canvas.text(frame.title, heading, 56, theme.GOLD, "left")
    canvas.text(frame.remark, remark, 40, theme.IVORY, "left")
    rows = rest.cut_top(10)[1].rows(len(frame.seats), 8)
    for number, (seat, row) in enumerate(zip(frame.seats, rows, strict=True)):
        _draw_seat(canvas, seat, number % 2, row)


def _draw_seat(canvas: Canvas, seat: ReplaySeat, team: int, box: LayoutBox) -> None:
    area = seat.area
    canvas.fill(box, theme.ZONE, 16, theme.GOLD if area.winning else theme.ZONE_LINE, 4)
    who, rest = box.inset(12, 8).cut_left(_NAME)
    name, title = who.rows(2) if area.title else (who, who)
    canvas.text(area.name, name, 44, theme.TEAMS[team], "left")
    canvas.text(area.title, title, 36, theme.IVORY, "left")
    hand, play = rest.cut_left(rest.w - _PLAY)
    _draw_hand(canvas, seat, hand.inset(8, 0))
    canvas.fill(play, theme.BAR, 12)
    cards, caption = play.inset(6, 4).cut_top((play.h - 8) * 0.72 * bool(area.cards))
    draw_fan(canvas, area.cards, cards)
    canvas.text(area.caption, caption, 48, theme.GOLD if area.winning else theme.IVORY)


def _draw_hand(canvas: Canvas, seat: ReplaySeat, box: LayoutBox) -> None:
    cards = (*seat.hand, *[None] * seat.unknown)
    height = min(box.h, box.w / (ASPECT * (1 + INDEX * (max(len(cards), _MOST_CARDS) - 1))))
    width, top = height * ASPECT, box.y + (box.h - height) / 2
    for index, face in enumerate(cards):
        spot = LayoutBox(box.x + index * width * INDEX, top, width, height)
        draw_card(canvas, face, spot, covered=index < len(cards) - 1)
