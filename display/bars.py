"""The strips around the table: the scores above, the prompt and the buttons below."""

from display import lettering, theme
from display.canvas import Box, Canvas
from display.inputs import Push
from display.scene import Badge, Gauge, Header, Key, Prompt, Score

HEADER_HEIGHT, PROMPT_HEIGHT, KEYS_HEIGHT = 148, 100, 76
_SCORE_WIDTH = 310
_TONES = {"plain": None, "wait": theme.CALM, "warn": theme.ALARM}


def draw_header(canvas: Canvas, header: Header, box: Box) -> None:
    canvas.fill(box, theme.BAR)
    canvas.fill(Box(box.x, box.bottom - 3, box.w, 3), theme.DARK_GOLD)
    rest = box.inset(20, 14)
    for badge in header.badges:
        spot, rest = rest.cut_left(max(118, lettering.width(badge.value, 44) + 24))
        _draw_badge(canvas, badge, spot)
        rest = rest.cut_left(14)[1]
    rest, scores = rest.cut_left(rest.w - len(header.scores) * _SCORE_WIDTH)
    for team, score in enumerate(header.scores):
        _draw_score(canvas, score, team, scores.columns(len(header.scores), 14)[team])
    rest = rest.inset(14, 0)
    if header.gauge:
        rest, gauge = rest.cut_left(rest.w - 390)
        _draw_gauge(canvas, header.gauge, gauge.inset(12, 0))
    title, subtitle = rest.cut_top(rest.h * 0.58) if header.subtitle else (rest, rest)
    canvas.text(header.title, title, 54, theme.GOLD, "left")
    canvas.text(header.subtitle, subtitle, 34, theme.MUTED, "left")


def _draw_badge(canvas: Canvas, badge: Badge, box: Box) -> None:
    canvas.fill(box, theme.IVORY, 14, theme.GOLD, 4)
    label, value = box.inset(8, 4).cut_top(34)
    canvas.text(badge.label, label, 27, theme.DARK_GOLD)
    canvas.text(
        badge.value,
        Box(value.x, value.y - 10, value.w, value.h + 14),
        82,
        theme.RED if badge.red else theme.INK,
    )


def _draw_score(canvas: Canvas, score: Score, team: int, box: Box) -> None:
    colour = theme.TEAMS[team]
    canvas.fill(box, theme.PANEL, 16, colour if score.playing else theme.RAISED, 4)
    words, level = box.inset(16, 8).cut_left(box.w - 104)
    name, note = words.cut_top(words.h * 0.58) if score.note else (words, words)
    canvas.text(score.name, name, 46, colour, "left")
    canvas.text(score.note, note, 30, theme.MUTED, "left")
    canvas.text(
        score.level, Box(level.x - 12, level.y, level.w + 12, level.h), 92, theme.IVORY, "right"
    )


def _draw_gauge(canvas: Canvas, gauge: Gauge, box: Box) -> None:
    words, bar = box.cut_top(box.h - 26)
    label, figure = words.cut_left(words.w * 0.36)
    value, goal = figure.cut_left(figure.w - 84)
    reached = gauge.value >= gauge.goal
    canvas.text(gauge.label, label, 32, theme.MUTED, "left")
    canvas.text(str(gauge.value), value, 84, theme.GOLD if reached else theme.IVORY, "right")
    canvas.text(f"/{gauge.goal}", goal.cut_top(20)[1], 44, theme.MUTED, "right")
    track = bar.inset(0, 3)
    canvas.fill(track, theme.RAISED, 10)
    if (share := min(1, gauge.value / gauge.goal)) > 0:
        canvas.fill(track.cut_left(track.w * share)[0], theme.GOLD, 10)


def draw_prompt(canvas: Canvas, prompt: Prompt, box: Box) -> None:
    box = box.inset(20, 5)
    if ground := _TONES[prompt.tone]:
        canvas.fill(box, ground, 16)
    box = box.inset(18, 3)
    text, advice = box.cut_top(box.h * 0.57) if prompt.advice else (box, box)
    canvas.text(prompt.text, text, 56, theme.IVORY if ground else theme.GOLD)
    canvas.text(prompt.advice, advice.inset(0, 1), 32, theme.IVORY)


def draw_keys(canvas: Canvas, keys: tuple[Key, ...], box: Box) -> None:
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
        canvas.target(spot.inset(-7, -10), Push(key.button))
    for key, spot in zip(holds, side.columns(len(holds) or 1), strict=False):
        spot = spot.cut_left(14)[1]
        canvas.fill(spot, theme.BAR, spot.h / 2, theme.RAISED, 2)
        canvas.text(key.hold, spot.inset(16, 0), 27, theme.MUTED)
        canvas.target(spot.inset(-7, -10), Push(key.button, held=True))
