"""Fake overhead and dealing cameras, whose cards are laid and moved by tests and simulations."""

import cmath
import math
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from vision.names import require_card
from vision.pixels import Box, Picture, Point
from vision.render import layouts
from vision.render.compose import placing
from vision.render.deck import BACK, Deck
from vision.render.fake_camera import PAPER, FakeCamera, unseen_stock
from vision.render.glyphs import solid
from vision.render.hands import Grip, HandAppearance, PosedHand
from vision.render.jokers import JokerStyle
from vision.render.layouts import Pose, turn_by
from vision.render.painter import Lamp, TablePainter
from vision.render.tables import draw_felt_table
from vision.render.view import View

ZONES = {
    0: Box(500, 540, 1420, 1080),
    1: Box(1420, 0, 1920, 1080),
    2: Box(500, 0, 1420, 540),
    3: Box(0, 0, 500, 1080),
}
"""The part of the picture in which each seat lays its cards."""
HEAP = 5
"""The middle of the table, as one more zone."""
_PLACES = {**ZONES, HEAP: Box(540, 220, 1380, 860)}
LONGEST_ROW = 17
EDGE = 24
_FROM_AFAR = View.above(0, 1, 1e6)
_LAMP = Lamp(PAPER, 0.3 + 0.4j, 0.4, 0.3, 12)


@dataclass(frozen=True)
class LyingCard:
    """A card on the fake table. `play` numbers the fan that it came in."""

    key: Hashable
    card: str
    pose: Pose
    play: int
    hidden: bool = False


class FakeOverheadCamera(FakeCamera):
    """A table seen from above at 1080p.

    Zones 0 to 3 are the seats, anticlockwise from the bottom. A key is any hashable by which the
    caller knows one physical card.
    """

    def __init__(
        self,
        seed: int,
        flicker: bool = False,
        index_height: float = 36,
        jokers: JokerStyle | None = None,
    ) -> None:
        rng = Random(f"felt {seed}")
        deck = Deck(rng, unseen_stock(), index_height, plain=True, jokers=jokers)
        super().__init__(rng, draw_felt_table(rng, (1920, 1080)), deck, flicker)
        self._people = [HandAppearance.invented(rng) for _ in ZONES]
        self._bare = self._lens.expose(self._empty, Box.of(self._empty))
        self.calibration = self._calibrate(ZONES)
        self._lying: dict[int, list[LyingCard]] = {zone: [] for zone in _PLACES}
        self._stale: set[int] = set()
        self._holders: list[PosedHand] = []
        self._plays = self._thrower = 0
        self._cards = self._shown = self._bare
        self._hands: dict[int, float] = {}
        self._new_hands: dict[int, float] = {}
        self._drawn_hands: set[int] = set()
        self._shift: Point = 0

    def keys(self, zone: int) -> list[Hashable]:
        """Return the keys of the cards that lie in a zone."""
        return [lying.key for lying in self._lying[zone]]

    def lay(
        self,
        zone: int,
        cards: Mapping[Hashable, str],
        hidden: Collection[Hashable] = (),
        face_down: bool = False,
    ) -> None:
        """Lay a fan beside or partly over what lies there.

        The cards whose keys are in `hidden` lie squarely under another card of the fan.
        """
        showing = [key for key in cards if key not in hidden]
        if not showing or set(cards) & set(self.keys(zone)):
            raise ValueError("lay at least one card that shows, and none that already lies there")
        faces = {key: BACK if face_down else require_card(card) for key, card in cards.items()}
        poses = dict(zip(showing, self._place(zone, self._fan(len(showing))), strict=True))
        self._plays += 1
        keys = list(cards)
        # A hidden card slips under the next one that shows, or else under the last.
        over = {
            k: next((n for n in keys[at:] if n in poses), showing[-1]) for at, k in enumerate(keys)
        }
        for key in sorted(keys, key=lambda key: (showing.index(over[key]), key in poses)):
            lying = LyingCard(key, faces[key], poses[over[key]], self._plays, key not in poses)
            self._lying[zone].append(lying)
        self._stale.add(zone)

    def throw(self, seat: int, cards: Mapping[Hashable, str], seconds: float = 0.25) -> None:
        """Lay a fan on the heap, and hold that seat's hand over it for so long."""
        self._thrower = seat
        self.lay(HEAP, cards)
        self.reach(HEAP, seconds)

    def spread(self, zone: int) -> None:
        """Open the latest fan a little where it lies, so that every card in it shows."""
        latest = max((lying.play for lying in self._lying[zone]), default=0)
        fan = [lying for lying in self._lying[zone] if lying.play == latest]
        step, slid, opened = layouts.readable_step(self.deck), 0.0, []
        for lying in fan:
            opened.append(lying.pose.carried(slid * lying.pose.turn))
            slid += step * (1.25 if lying.hidden else 0.3 / len(fan))
        back = [pose.carried(-slid / 2 * pose.turn) for pose in opened]
        poses = self._kept_inside(zone, back) if fan else []
        moved = [
            replace(old, pose=pose, hidden=False) for old, pose in zip(fan, poses, strict=True)
        ]
        self._lying[zone] = [lying for lying in self._lying[zone] if lying.play != latest] + moved
        self._stale.add(zone)

    def nudge(self, zone: int, keys: Collection[Hashable], by: Point) -> None:
        """Slide these cards by so many pixels."""
        self._lying[zone] = [
            replace(lying, pose=lying.pose.carried(by)) if lying.key in keys else lying
            for lying in self._lying[zone]
        ]
        self._stale.add(zone)

    def cover(self, zone: int, key: Hashable, by: Hashable) -> None:
        """Slide a later card squarely over an earlier one."""
        pose = self._find(zone, key).pose
        self._lying[zone] = [replace(x, pose=pose) if x.key == by else x for x in self._lying[zone]]
        self._stale.add(zone)

    def position(self, zone: int, key: Hashable) -> Point:
        """Return the centre of a card in the picture."""
        return self._find(zone, key).pose.centre

    def _find(self, zone: int, key: Hashable) -> LyingCard:
        return self._lying[zone][self.keys(zone).index(key)]

    def lift(self, zone: int, keys: Collection[Hashable] | None = None) -> None:
        """Take these cards away, or all of them."""
        self._lying[zone] = [x for x in self._lying[zone] if keys is not None and x.key not in keys]
        self._stale.add(zone)

    def reach(self, zone: int, seconds: float = math.inf) -> None:
        """Hold a hand over the zone from the next frame, for so long or until `withdraw`."""
        self._new_hands[zone] = seconds

    def withdraw(self, zone: int) -> None:
        """Take the hand away from a zone."""
        self.reach(zone, 0)

    def hold(self, seat: int, cards: Sequence[str]) -> None:
        """Have a seat hold these cards in view from now on."""
        back, whole = 1j * _facing(seat), Box.of(self._empty)
        at = whole.centre + 0.43 * complex(back.real * whole.width, back.imag * whole.height)
        grip = Grip(at, 80 * self.deck.mm, cmath.phase(_facing(seat)), 0.45, curl=0.7)
        fan = tuple(zip(cards, layouts.held(self._rng, self.deck, len(cards)), strict=True))
        shoulder = at + back * (400 + 200j) * self.deck.mm
        self._holders.append(PosedHand(self._people[seat], -1, shoulder, grip, fan, pinches=True))
        self._drawn_hands = {-1}

    def bump(self, by: Point) -> None:
        """Knock the camera, so that the picture is this many pixels out."""
        self._shift, self._drawn_hands = by, {-1}

    def picture(self, now: float = 0) -> Picture:
        self._hands.update({zone: now + seconds for zone, seconds in self._new_hands.items()})
        self._new_hands.clear()
        hands = {zone for zone, until in self._hands.items() if now < until}
        if self._stale or hands != self._drawn_hands:
            self._redraw_cards()
            self._shown, self._drawn_hands = self._with_hands(hands), hands
            if self._shift:
                matrix = placing(Pose(self._shift, 1), 0, 0)[:2]
                size = self.calibration.size
                self._shown = cv2.warpAffine(
                    self._shown, matrix, size, borderMode=cv2.BORDER_REFLECT
                )
        return self._shown

    def _redraw_cards(self) -> None:
        if self._stale:
            self._cards = self._cards.copy()
        lying = sorted((x for cards in self._lying.values() for x in cards), key=lambda x: x.play)
        for box in (_PLACES[zone] for zone in sorted(self._stale)):
            box.cut(self._cards)[:] = box.cut(self._bare)
            if here := [x for x in lying if not self._extent([x.pose]).within(box).empty]:
                used = self._extent([x.pose for x in here]).grown(8).within(box)
                page = used.cut(self._empty).copy()
                for card in here:
                    self._put(page, card.card, card.pose.carried(-used.origin))
                used.cut(self._cards)[:] = self._lens.expose(page, used)
        self._stale.clear()

    def _with_hands(self, zones: set[int]) -> Picture:
        if not (zones or self._holders):
            return self._cards
        painter = TablePainter(self._cards.copy(), _FROM_AFAR, self.deck, _LAMP)
        painter.draw_hands([*self._holders, *map(self._hand_over, sorted(zones))])
        return painter.picture

    def _hand_over(self, zone: int) -> PosedHand:
        lying, seat = self._lying[zone], self._thrower if zone == HEAP else zone
        at = lying[-1].pose.centre if lying else _PLACES[zone].centre
        back = 1j * _facing(seat) * turn_by(self._rng.uniform(-0.25, 0.25))
        grip = Grip(at - back * self.deck.height / 2, yaw=cmath.phase(back / 1j))
        return PosedHand(self._people[seat], 1, at + back * 600 * self.deck.mm, grip)

    def _fan(self, count: int) -> list[Pose]:
        rng, deck, rows = self._rng, self.deck, math.ceil(count / LONGEST_ROW)
        least, poses = layouts.readable_step(deck), []
        for row in range(rows):
            length = (count + row) // rows
            step = min(least * rng.uniform(1.15, 1.8), max(least * 1.1, 560 / length))
            bend = rng.uniform(0, min(0.14, 0.7 / length)) * (rows == 1)
            fan = layouts.fan(rng, deck, length, step, bend)
            poses += [pose.carried(row * deck.index * 2.7j) for pose in fan]
        return layouts.centred(poses)

    def _place(self, zone: int, fan: list[Pose]) -> list[Pose]:
        """Return the fan moved to the clearest of a few random places in the zone."""
        rng, box = self._rng, _PLACES[zone]
        old = [lying.pose.centre for lying in self._lying[zone]]

        def somewhere() -> list[Pose]:
            at = box.origin + complex(rng.random() * box.width, rng.random() * box.height)
            turn = _facing(self._thrower if zone == HEAP else zone) * turn_by(
                rng.uniform(-1, 1) * min(0.5, 2 / len(fan))
            )
            return self._kept_inside(zone, [pose.carried(at, turn) for pose in fan])

        def clearance(poses: list[Pose]) -> float:
            return min((abs(pose.centre - centre) for pose in poses for centre in old), default=0)

        return max((somewhere() for _ in range(rng.choice([2, 4, 8]))), key=clearance)

    def _kept_inside(self, zone: int, poses: list[Pose]) -> list[Pose]:
        room, used = _PLACES[zone].grown(-EDGE), self._extent(poses)
        right = max(0, room.left - used.left) + min(0, room.right - used.right)
        down = max(0, room.top - used.top) + min(0, room.bottom - used.bottom)
        return [pose.carried(complex(right, down)) for pose in poses]

    def _extent(self, poses: list[Pose]) -> Box:
        """Return the box round cards at these poses."""
        return Box.around(
            [p for pose in poses for p in pose.outline(self.deck.width, self.deck.height)]
        )


class FakeDealingCamera(FakeCamera):
    """The upward camera, which sees one card at a time against the inside of its shield."""

    def __init__(self, seed: int, flicker: bool = False) -> None:
        rng = Random(f"felt {seed}")
        deck = Deck(rng, unseen_stock(), 56, plain=True)
        super().__init__(rng, solid((480, 640), (46, 42, 40)), deck, flicker)
        self._whole = Box.of(self._empty)
        self._bare = self._shown = self._lens.expose(self._empty, self._whole)
        self.calibration = self._calibrate({})

    def show(self, card: str) -> None:
        """Hold a card over the camera, at a random place and angle."""
        page, rng = self._empty.copy(), self._rng
        at = self._whole.centre + complex(rng.uniform(-90, 90), rng.uniform(-30, 30))
        self._put(page, require_card(card), Pose(at, turn_by(rng.uniform(0, math.tau))))
        self._shown = self._lens.expose(page, self._whole)

    def clear(self) -> None:
        """Take the card away."""
        self._shown = self._bare

    def picture(self, now: float = 0) -> Picture:
        return self._shown


def _facing(zone: int) -> Point:
    """Return the turn at which a card reads upright to this seat."""
    return complex(np.power(-1j, zone))
