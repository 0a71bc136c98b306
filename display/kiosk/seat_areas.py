"""Draws the table's cloth, and each seat's area with its name and its latest play."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import pygame

from display.kiosk import lettering, theme
from display.kiosk.canvas import Canvas, LayoutBox
from display.kiosk.cards import INDEX, draw_card, draw_fan, fan
from display.scene import SeatArea

# For each seat, the direction of its player, from which new cards slide in.
_OUTWARDS = (0, 1), (1, 0), (0, -1), (-1, 0)
_SLIDE = 320
# Below this height, the name goes beside the cards and not above them.
_SHORT_PLACE = 230


@lru_cache(maxsize=1)
def cloth(size: tuple[int, int]) -> pygame.Surface:
    """Render the green background, which darkens towards its edges."""
    small = pygame.Surface((48, 27), depth=32)
    for x in range(48):
        for y in range(27):
            distance = min(1, ((x - 23.5) / 29) ** 2 + ((y - 13) / 19) ** 2)
            small.set_at((x, y), pygame.Color(theme.FELT_CENTRE).lerp(theme.FELT_EDGE, distance))
    return pygame.transform.smoothscale(small, size)


def draw_places(
    canvas: Canvas, places: tuple[SeatArea, ...], box: LayoutBox, away: Sequence[float]
) -> None:
    """Draw the four seats' areas as they lie around the table.

    For each seat, `away` is the share of the way that its new cards have yet to slide.
    """
    box = box.inset(20, 12)
    west, rest = box.cut_left(box.w * 0.31)
    middle, east = rest.cut_left(box.w * 0.38)
    north, south = middle.inset(16, 0).rows(2, 14)
    tall = min(box.h, 330)
    spots = south, east.centred(east.w, tall), north, west.centred(west.w, tall)
    for seat, (place, spot) in enumerate(zip(places, spots, strict=True)):
        area, (across, down) = _draw_zone(canvas, place, seat % 2, spot), _OUTWARDS[seat]
        slide = _SLIDE * away[seat] ** 2
        _draw_play(canvas, place, replace(area, x=area.x + across * slide, y=area.y + down * slide))


def _draw_zone(canvas: Canvas, place: SeatArea, team: int, box: LayoutBox) -> LayoutBox:
    """Draw a seat's frame and labels, and return the room that is left for its cards."""
    edge = theme.ALARM if place.offline else theme.GOLD if place.on_turn else theme.ZONE_LINE
    canvas.fill(box, theme.ZONE, 22, edge, 7 if place.on_turn or place.offline else 2)
    if box.h < _SHORT_PLACE:
        side, area = box.inset(14, 12).cut_left(box.w * 0.3)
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
    return area


def _draw_play(canvas: Canvas, place: SeatArea, box: LayoutBox) -> None:
    if place.laid:
        _draw_laid(canvas, place, box)
    elif place.cards:
        cards, caption = box.cut_top(box.h - min(48, box.h * 0.27) * bool(place.caption))
        draw_fan(canvas, place.cards, cards.cut_top(cards.h - 3)[0], dim=place.past)
        if place.caption:
            ink, ground = (theme.INK, theme.GOLD) if place.winning else (theme.IVORY, theme.BAR)
            caption = replace(caption, h=caption.h + 5)
            canvas.pill(place.caption, caption, caption.h * 0.8, ink, ground)
    elif place.caption:
        ground = theme.BAR if place.past else theme.BUTTONS["pass"]
        canvas.pill(place.caption, box.centred(box.w, min(96, box.h)), 68, theme.IVORY, ground)


def _draw_plate(
    canvas: Canvas, place: SeatArea, team: int, name: LayoutBox, title: LayoutBox, count: LayoutBox
) -> None:
    """Draw a seat's name, title and count of cards, each in its own box."""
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


def _draw_laid(canvas: Canvas, place: SeatArea, box: LayoutBox) -> None:
    """Draw the backs and the count of cards whose faces may not be shown."""
    cards, figure = box.cut_left(box.w - min(150, box.h))
    for spot in fan(place.laid, cards.inset(6), widest_step=INDEX):
        draw_card(canvas, None, spot)
    canvas.text(str(place.laid), figure, 150, theme.MUTED if place.past else theme.GOLD)
