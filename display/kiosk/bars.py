"""The strips around the table: the scores above, the prompt and the buttons below."""

from display.inputs import PushButton
from display.kiosk import lettering, theme
from display.kiosk.canvas import Align, Canvas, LayoutBox
from display.kiosk.theme import Colour
from display.scene import Badge, ButtonLegend, Gauge, Header, Prompt, TeamScore

HEADER_HEIGHT, HUGE_HEADER_HEIGHT, PROMPT_HEIGHT, KEYS_HEIGHT = 176, 440, 148, 76
_SCORE_WIDTH, _GAUGE_WIDTH = 390, 290
_TONES = {"plain": None, "wait": theme.CALM, "warn": theme.ALARM}


def draw_header(canvas: Canvas, header: Header, box: LayoutBox) -> None:
    """Draw the badges, title, gauge and team scores along the top."""
    canvas.fill(box, theme.BAR)
    canvas.fill(LayoutBox(box.x, box.bottom - 3, box.w, 3), theme.DARK_GOLD)
    rest = box.inset(20, 12)
    if header.huge:
        south_north, rest = rest.cut_left(rest.w * 0.39)
        middle, east_west = rest.cut_left(rest.w - south_north.w)
        for team, spot in enumerate((south_north, east_west)):
            _draw_huge_score(canvas, header.scores[team], team, spot)
        badges, title = middle.inset(16, 0).cut_top(middle.h * 0.6)
        for badge, spot in zip(header.badges, badges.columns(len(header.badges), 10), strict=True):
            _draw_badge(canvas, badge, spot)
        _draw_title(canvas, header, title.inset(0, 14), "centre")
        return
    rest = draw_badges(canvas, header.badges, rest)
    rest, scores = rest.cut_left(rest.w - len(header.scores) * _SCORE_WIDTH)
    for team, score in enumerate(header.scores):
        _draw_score(canvas, score, team, scores.columns(len(header.scores), 14)[team])
    rest = rest.inset(10, 0)
    if header.gauge:
        rest, gauge = rest.cut_left(rest.w - _GAUGE_WIDTH)
        _draw_gauge(canvas, header.gauge, gauge.inset(10, 0))
    _draw_title(canvas, header, rest, "left")


def draw_badges(canvas: Canvas, badges: tuple[Badge, ...], box: LayoutBox) -> LayoutBox:
    """Draw badges from the left of a box, and return the room that is left."""
    for badge in badges:
        spot, box = box.cut_left(max(box.h * 0.92, lettering.width(badge.value, 44) + 24))
        _draw_badge(canvas, badge, spot)
        box = box.cut_left(12)[1]
    return box


def _draw_title(canvas: Canvas, header: Header, box: LayoutBox, align: Align) -> None:
    title, subtitle = box.cut_top(box.h * 0.55) if header.subtitle else (box, box)
    canvas.text(header.title, title, 58, theme.GOLD, align)
    canvas.text(header.subtitle, subtitle, 44, theme.IVORY, align)


def _draw_large(
    canvas: Canvas, text: str, box: LayoutBox, ink: Colour, align: Align = "centre"
) -> None:
    """Draw a level or a number as tall as the box allows.

    Digits, and capitals other than Q, have nothing below the line, so they can be set larger.
    """
    taller = LayoutBox(box.x, box.y - box.h * 0.15, box.w, box.h * 1.24)
    canvas.text(text, taller if text.isascii() and text != "Q" else box, taller.h, ink, align)


def _draw_badge(canvas: Canvas, badge: Badge, box: LayoutBox) -> None:
    canvas.fill(box, theme.IVORY, 14, theme.GOLD, 4)
    label, value = box.inset(8, 4).cut_top(box.h * 0.25)
    canvas.text(badge.label, label, 48, theme.INK)
    _draw_large(canvas, badge.value, value, theme.RED if badge.red else theme.INK)


def _draw_score(canvas: Canvas, score: TeamScore, team: int, box: LayoutBox) -> None:
    colour = theme.TEAMS[team]
    canvas.fill(box, theme.PANEL, 16, colour if score.playing else theme.RAISED, 4)
    words, level = box.inset(16, 8).cut_left(box.w - 32 - box.h * 0.92)
    lines = [(name, colour) for name in score.names] + [(score.note, theme.IVORY)] * bool(
        score.note
    )
    for (text, ink), row in zip(lines, words.rows(len(lines)), strict=True):
        canvas.text(text, row, 56 if ink is colour else 38, ink, "left")
    _draw_large(canvas, score.level, level, theme.IVORY, "right")


def _draw_huge_score(canvas: Canvas, score: TeamScore, team: int, box: LayoutBox) -> None:
    colour = theme.TEAMS[team]
    canvas.fill(box, theme.PANEL, 24, colour if score.playing else theme.RAISED, 8)
    names, level = box.inset(24, 12).cut_top(84)
    canvas.text("  ".join(score.names), names, 72, colour)
    if score.note:
        level, note = level.cut_left(level.w * 0.66)
        canvas.text(score.note, note, 54, theme.GOLD)
    _draw_large(canvas, score.level, level, theme.IVORY)


def _draw_gauge(canvas: Canvas, gauge: Gauge, box: LayoutBox) -> None:
    words, bar = box.cut_top(box.h - 22)
    value, side = words.cut_left(words.w - 92)
    label, goal = side.rows(2)
    reached = gauge.value >= gauge.goal
    _draw_large(canvas, str(gauge.value), value, theme.GOLD if reached else theme.IVORY, "right")
    canvas.text(gauge.label, label, 38, theme.MUTED, "right")
    canvas.text(f"/{gauge.goal}", goal, 48, theme.MUTED, "right")
    track = bar.inset(0, 2)
    canvas.fill(track, theme.RAISED, 9)
    if (share := min(1, gauge.value / gauge.goal)) > 0:
        canvas.fill(track.cut_left(track.w * share)[0], theme.GOLD, 9)


def draw_prompt(canvas: Canvas, prompt: Prompt, box: LayoutBox) -> None:
    """Draw the message and its advice, on a coloured ground unless its tone is plain."""
    box = box.inset(20, 5)
    if ground := _TONES[prompt.tone]:
        canvas.fill(box, ground, 16)
    box = box.inset(18, 2)
    text, advice = box.cut_top(box.h * 0.6) if prompt.advice else (box, box)
    canvas.text(prompt.text, text, 96, theme.IVORY if ground else theme.GOLD)
    canvas.text(prompt.advice, advice, 46, theme.IVORY)


def draw_keys(canvas: Canvas, keys: tuple[ButtonLegend, ...], box: LayoutBox) -> None:
    """Draw what the three buttons do now, as targets that can be tapped instead."""
    canvas.fill(box, theme.BAR)
    holds = [key for key in keys if key.hold]
    main, side = box.inset(20, 10).cut_left(box.w - 40 - 250 * len(holds))
    for key, spot in zip(keys, main.columns(len(keys), 14), strict=True):
        canvas.fill(spot, theme.PANEL, spot.h / 2)
        cap = canvas.pill(
            key.name,
            spot,
            34,
            theme.IVORY,
            theme.BUTTONS[key.button] if key.does else theme.RAISED,
            "left",
        )
        canvas.text(key.does, spot.cut_left(cap.w)[1].inset(14, 0), 32, theme.IVORY, "left")
        canvas.target(spot.inset(-7, -10), PushButton(key.button))
    for key, spot in zip(holds, side.columns(len(holds) or 1), strict=False):
        spot = spot.cut_left(14)[1]
        canvas.fill(spot, theme.BAR, spot.h / 2, theme.RAISED, 2)
        canvas.text(key.hold, spot.inset(16, 0), 27, theme.MUTED)
        canvas.target(spot.inset(-7, -10), PushButton(key.button, held=True))
