"""The table itself: four places, and a private hand along the bottom."""

from functools import lru_cache

import pygame

from display import lettering, theme
from display.canvas import Box, Canvas
from display.cards import ASPECT, INDEX, draw_card, draw_fan, fan
from display.inputs import Pick, Sort
from display.scene import HeldCards, Place

HAND_HEIGHT = 184
_RAISE = 26
# Below this height, the name goes beside the cards and not above them.
_SHORT_PLACE = 230


@lru_cache(maxsize=1)
def cloth(size: tuple[int, int]) -> pygame.Surface:
    small = pygame.Surface((48, 27), depth=32)
    for x in range(48):
        for y in range(27):
            distance = min(1, ((x - 23.5) / 29) ** 2 + ((y - 13) / 19) ** 2)
            small.set_at((x, y), pygame.Color(theme.FELT_CENTRE).lerp(theme.FELT_EDGE, distance))
    return pygame.transform.smoothscale(small, size)


def draw_places(canvas: Canvas, places: tuple[Place, ...], box: Box) -> None:
    """Seats lie as they do round the table."""
    box = box.inset(20, 12)
    west, rest = box.cut_left(box.w * 0.31)
    middle, east = rest.cut_left(box.w * 0.38)
    north, south = middle.inset(16, 0).rows(2, 14)
    tall = min(box.h, 300)
    spots = south, east.centred(east.w, tall), north, west.centred(west.w, tall)
    for seat, (place, spot) in enumerate(zip(places, spots, strict=True)):
        _draw_place(canvas, place, seat % 2, spot)


def _draw_place(canvas: Canvas, place: Place, team: int, box: Box) -> None:
    edge = theme.ALARM if place.offline else theme.GOLD if place.on_turn else theme.ZONE_LINE
    canvas.fill(box, theme.ZONE, 22, edge, 7 if place.on_turn or place.offline else 2)
    if box.h < _SHORT_PLACE:
        side, area = box.inset(14, 12).cut_left(box.w * 0.28)
        _draw_plate(canvas, place, team, *side.rows(3, 4))
    else:
        plate, area = box.inset(14, 12).cut_top(58)
        name, rest = plate.cut_left(min(plate.w / 2, lettering.width(place.name, 43) + 41))
        _draw_plate(
            canvas,
            place,
            team,
            name,
            *rest.cut_left(8)[1].cut_left(rest.w * 0.42 * bool(place.title)),
        )
        area = area.cut_top(6)[1]
    if place.laid:
        _draw_laid(canvas, place, area)
    elif place.cards:
        draw_fan(canvas, place.cards, area.cut_top(area.h - 8)[0], dim=place.past)
        if place.caption:
            ink, ground = (theme.INK, theme.GOLD) if place.winning else (theme.IVORY, theme.BAR)
            height = min(48, area.h * 0.34)
            canvas.pill(
                place.caption,
                Box(area.x, area.bottom - height + 5, area.w, height),
                height * 0.72,
                ink,
                ground,
            )
    else:
        canvas.text(
            place.caption, area.inset(16, 0), 64, theme.FADED if place.past else theme.MUTED
        )


def _draw_plate(canvas: Canvas, place: Place, team: int, name: Box, title: Box, count: Box) -> None:
    size = name.h * 0.74
    ink, ground = (theme.INK, theme.GOLD) if place.on_turn else (theme.TEAMS[team], theme.BAR)
    canvas.pill(place.name, name, size, ink, ground, "left")
    if place.title:
        canvas.pill(
            place.title, title.inset(0, 3), size * 0.85, theme.INK, theme.TEAMS[team], "left"
        )
    if place.phone:
        count, phone = count.cut_left(count.w - count.h * 0.6)
        canvas.fill(phone.centred(count.h * 0.42, count.h * 0.7), theme.ZONE, 6, theme.MUTED)
    canvas.text(
        place.count, count.inset(8, 0), size, theme.IVORY, "left" if count.x == name.x else "right"
    )


def _draw_laid(canvas: Canvas, place: Place, box: Box) -> None:
    cards, figure = box.cut_left(box.w - min(150, box.h))
    for spot in fan(place.laid, cards.inset(6), widest_step=INDEX):
        draw_card(canvas, None, spot)
    canvas.text(str(place.laid), figure, 150, theme.GOLD)


def draw_hand(canvas: Canvas, hand: HeldCards, box: Box, cursor: int | None) -> None:
    room, side = box.cut_top(box.h - 10)[0].inset(20, 6).cut_left(box.w - 160)
    button = side.centred(104, 84)
    canvas.fill(button, theme.RAISED, 18, theme.ZONE_LINE)
    canvas.text(hand.sort_label, button.inset(10), 36, theme.IVORY)
    canvas.target(side, Sort())
    # Positions in steps of one card, with a gap after each group.
    cards = [(face, gaps) for gaps, group in enumerate(hand.groups) for face in group]
    offsets = [index + 0.35 * gaps for index, (_, gaps) in enumerate(cards)]
    if not cards:
        return
    height = min(room.h - _RAISE, room.w / (ASPECT * (1 + INDEX * 0.92 * offsets[-1])))
    width = height * ASPECT
    step = min(width * 0.6, (room.w - width) / max(offsets[-1], 1))
    left = room.x + (room.w - width - step * offsets[-1]) / 2
    for index, ((face, group), offset) in enumerate(zip(cards, offsets, strict=True)):
        spot = Box(
            left + offset * step,
            room.bottom - height - _RAISE * (index in hand.chosen),
            width,
            height,
        )
        draw_card(canvas, face, spot, covered=index < len(cards) - 1)
        canvas.target(spot, Pick(index))
        if len(hand.groups) > 1:
            # One stroke under each group.
            joined = index + 1 < len(cards) and cards[index + 1][1] == group
            canvas.fill(
                Box(spot.x + 2, room.bottom + 4, step + 1 if joined else step - 4, 7), theme.GOLD
            )
        if index == cursor:
            canvas.fill(
                Box(spot.x + 6, spot.bottom - 22, min(step, width) - 10, 14),
                theme.BUTTONS["hint"],
                7,
            )
