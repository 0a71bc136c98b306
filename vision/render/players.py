"""Four simulated people at a table, and the movements from which their habits are made.

A movement is a generator that yields once a frame, so that several can run side by side.
"""

import cmath
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from vision.edges import SIDES
from vision.names import PACK
from vision.pixels import Point
from vision.render import layouts
from vision.render.deck import BACK, Deck
from vision.render.hands import Grip, HandAppearance, PosedHand
from vision.render.layouts import Pose

FRAME_SECONDS = 0.2
Movement = Iterator[None]


@dataclass(eq=False)
class TableCard:
    """A card, from when it leaves a fan until it goes back into one."""

    face: str
    pose: Pose
    play: int
    seat: int
    face_up: bool = True
    laid_at: float = 0
    """When it first lay still and face up."""
    at_rest: bool = True
    """Whether the card is not being slid."""
    key: int = field(default_factory=itertools.count().__next__)

    @property
    def showing(self) -> str:
        return self.face if self.face_up else BACK


class Player:
    """One simulated player, who sits `distance` from the middle.

    `hand` is the hand that plays, and `holder` the hand that holds the fan.
    """

    def __init__(self, rng: Random, deck: Deck, seat: int, distance: float) -> None:
        self._rng, self._deck, self.seat, self.distance = rng, deck, seat, distance
        self.turn = SIDES[seat] / 1j
        person, side = HandAppearance.invented(rng), rng.choice([1, 1, 1, -1])
        self.hand, self.holder = (
            PosedHand(person, s, self.place(s * 190 * deck.mm, distance + 260 * deck.mm), Grip(0))
            for s in (side, -side)
        )
        self.idle = self.resting_grip()
        self.hand = replace(self.hand, grip=self.idle)
        self.holder = replace(self.holder, grip=self.holding_grip(), pinches=True)
        self.hold(rng.choice([rng.randint(1, 6), rng.randint(1, 27)]))

    def place(self, right: float, out: float) -> Point:
        """Return the place so far to this player's right, and so far out from the middle."""
        return complex(right, out) * self.turn

    def over(self, at: Point, height: float = 0, curl: float | None = None) -> Grip:
        """Return the grip whose fingertips are `height` millimetres above a place."""
        yaw = cmath.phase((self.hand.shoulder - at) / 1j / self.turn) * 0.7 + cmath.phase(self.turn)
        curl = self._rng.uniform(0.2, 1.1) if curl is None else curl
        return Grip(at, height * self._deck.mm, yaw, curl=curl)

    def resting_grip(self) -> Grip:
        rng, mm = self._rng, self._deck.mm
        out = self.distance - rng.uniform(-120, 130) * mm
        return self.over(self.place(self.hand.side * rng.uniform(50, 190) * mm, out))

    def holding_grip(self) -> Grip:
        rng, mm = self._rng, self._deck.mm
        at = self.place(rng.gauss(0, 60) * mm, self.distance + rng.gauss(0, 25) * mm)
        return Grip.holding(rng, mm, at, cmath.phase(self.turn) + rng.gauss(0, 0.25))

    def hold(self, count: int) -> None:
        """Give the player a fan of so many random cards."""
        faces, poses = self._rng.choices(PACK, k=count), layouts.held(self._rng, self._deck, count)
        cards = tuple(zip(faces, poses, strict=True))
        self.holder = replace(self.holder, cards=cards, style=self._rng.getrandbits(30))


class SeatedPlayers:
    """The players and the cards on the table, the lowest first."""

    def __init__(self, rng: Random, deck: Deck, distances: Sequence[float]) -> None:
        self.rng, self.deck, self.now = rng, deck, 0.0
        self.players = [Player(rng, deck, seat, far) for seat, far in enumerate(distances)]
        self.cards: list[TableCard] = []
        self.shuffled_since: float | None = None

    def wait(self, least: float, most: float) -> Movement:
        """Do nothing for a random time between these seconds."""
        return itertools.repeat(None, round(self.rng.uniform(least, most) / FRAME_SECONDS))

    def reach(
        self,
        player: Player,
        grip: Grip,
        seconds: float,
        cards: Sequence[TableCard] = (),
        poses: Sequence[Pose] = (),
        holder: bool = False,
    ) -> Movement:
        """Move a hand to a grip, and slide these cards to those poses meanwhile."""
        which, starts = "holder" if holder else "hand", [card.pose for card in cards]
        start, steps = getattr(player, which).grip, max(1, round(seconds / FRAME_SECONDS))
        smear = (grip.at - start.at) / steps * self.rng.uniform(0.02, 0.12)
        for step in range(1, steps + 1):
            share, arrived = step / steps, step == steps
            now = Grip(*(a + (b - a) * share for a, b in zip(start, grip, strict=True)))
            setattr(
                player,
                which,
                replace(getattr(player, which), grip=now, smear=smear * (not arrived)),
            )
            for card, old, new in zip(cards, starts, poses, strict=True):
                turn = old.turn * (new.turn / old.turn) ** share
                card.pose = Pose(old.centre + (new.centre - old.centre) * share, turn)
                card.at_rest = arrived
            yield

    def withdraw(self, player: Player) -> Movement:
        """Move a player's hand back to where it rests."""
        yield from self.reach(player, player.idle, self.rng.uniform(0.3, 0.9))

    def carry(self, player: Player, faces: Sequence[str], to: Point) -> Movement:
        """Bring cards in the hand to just above a place. The hand is then empty again."""
        rng = self.rng
        cards = tuple(zip(faces, layouts.held(rng, self.deck, len(faces)), strict=True))
        style, pinches = rng.getrandbits(30), rng.random() < 0.7
        player.hand = replace(player.hand, cards=cards, pinches=pinches, style=style)
        grip = player.over(to + player.place(0, self.deck.height * 0.4), rng.uniform(25, 90))
        yield from self.reach(
            player, grip._replace(pitch=rng.uniform(0, 0.5)), rng.uniform(0.3, 0.8)
        )
        if rng.random() < 0.15:
            # Some hesitate, with the cards held still over the table.
            yield from self.wait(0.3, 2)
        player.hand = replace(player.hand, cards=(), pinches=False)

    def push(self, player: Player, cards: Sequence[TableCard], poses: Sequence[Pose]) -> Movement:
        """Put a hand on lying cards, and slide them to new poses."""
        rng = self.rng
        yield from self.reach(
            player, player.over(middle([c.pose for c in cards])), rng.uniform(0.2, 0.6)
        )
        yield from self.reach(
            player, player.over(middle(poses)), rng.uniform(0.2, 0.7), cards, poses
        )

    def pick_up(self, player: Player, cards: Sequence[TableCard]) -> Movement:
        """Reach for lying cards, and take them off the table."""
        yield from self.reach(
            player, player.over(middle([c.pose for c in cards])), self.rng.uniform(0.2, 0.6)
        )
        self.cards = [card for card in self.cards if card not in cards]

    def put_down(self, cards: Sequence[TableCard], poses: Sequence[Pose]) -> None:
        """Put cards on top of whatever lies there."""
        for card, pose in zip(cards, poses, strict=True):
            card.pose = pose
        self.cards = [card for card in self.cards if card not in cards] + list(cards)


def middle(poses: Sequence[Pose]) -> Point:
    """Return the mean of the poses' centres."""
    return sum(pose.centre for pose in poses) / len(poses)


def together(*movements: Movement) -> Movement:
    """Run movements side by side, until the longest has ended."""
    return (None for _ in itertools.zip_longest(*movements))
