"""Where cards and hands are in a still scene."""

from random import Random

from vision.names import JOKERS, PACK, SUITS
from vision.pixels import Point
from vision.render import layouts
from vision.render.deck import ADVERT, BACK, Deck
from vision.render.hands import Grip, HandAppearance, PosedHand
from vision.render.layouts import Pose, turn_by

Placed = list[tuple[str, Pose]]


def any_faces(rng: Random, count: int) -> list[str]:
    """Return random faces, with far more jokers, aces and twins than a pack has, and some backs."""
    cards = [rng.choice(PACK)]
    for _ in range(count):
        kinds = [cards[-1], rng.choice(JOKERS), BACK, ADVERT, rng.choice(SUITS) + "A"]
        cards += rng.choices([*kinds, rng.choice(PACK)], [14, 6, 4, 2, 5, 70])
    return cards[1:]


def any_group(rng: Random, deck: Deck, at: Point) -> Placed:
    """Return a fan, a column, a few loose cards or a face-down pile, turned any way."""
    kind, least = rng.random(), layouts.readable_step(deck)
    if kind < 0.46:
        step = least * rng.choice([rng.uniform(0.8, 1.15), rng.uniform(1, 2.4)])
        bend = rng.choice([0, rng.uniform(0, 0.14), rng.uniform(0, 0.3)])
        count = rng.randint(2, 9) if bend > 0.1 or rng.random() < 0.9 else rng.randint(9, 16)
        poses = layouts.fan(rng, deck, count, step, bend)
    elif kind < 0.55:
        poses = layouts.column(rng, deck, rng.randint(2, 5))
    elif kind < 0.88:
        poses = layouts.pile(rng, deck, rng.randint(1, 3), 0.7)
    else:
        poses = layouts.pile(rng, deck, rng.randint(1, 8), rng.choice([0.03, 0.1, 0.5]))
    faces = any_faces(rng, len(poses)) if kind < 0.88 else [BACK] * len(poses)
    turn = turn_by(rng.uniform(0, 6.3))
    return [(face, pose.carried(at, turn)) for face, pose in zip(faces, poses, strict=True)]


def set_out(rng: Random, deck: Deck, reach: float) -> Placed:
    """Return cards that are set out apart in rows, as they are for a photo, within `reach`."""
    pitch = complex(deck.width * rng.uniform(1.05, 1.9), deck.height * rng.uniform(1.03, 1.5))
    first, slop = complex(rng.random(), rng.random()), rng.choice([0.02, 0.02, 0.12])
    steps = (complex(column, row) - first for row in range(-1, 3) for column in range(-2, 4))
    spots = [complex(step.real * pitch.real, step.imag * pitch.imag) for step in steps]
    spots = sorted(spots, key=abs)
    spots = spots[:1] + [spot for spot in spots[1:] if abs(spot) < reach and rng.random() < 0.8]
    slips, turn = layouts.pile(rng, deck, len(spots), slop), turn_by(rng.uniform(0, 6.3))
    poses = (slip.carried(spot).carried(0, turn) for slip, spot in zip(slips, spots, strict=True))
    return list(zip(any_faces(rng, len(spots)), poses, strict=True))


def _shoulder(rng: Random, deck: Deck, grip: Grip, side: int) -> Point:
    return grip.at + 1j * turn_by(grip.yaw - side * rng.gauss(0.4, 0.35)) * 500 * deck.mm


def open_hand(rng: Random, deck: Deck, at: Point, yaw: float) -> PosedHand:
    """Return an empty hand whose fingertips are at `at`, on the table or moving above it."""
    side, moving = rng.choice([1, 1, -1]), rng.random() < 0.4
    curl = rng.choice([rng.uniform(0, 0.6), rng.uniform(0.3, 1.6)])
    grip = Grip(at, moving * rng.uniform(0, 130) * deck.mm, yaw, curl=curl)
    smear = moving * complex(rng.gauss(0, 5), rng.gauss(0, 5)) * deck.mm
    pinches = rng.random() < 0.12
    shoulder, style = _shoulder(rng, deck, grip, side), rng.getrandbits(30)
    return PosedHand(HandAppearance.invented(rng), side, shoulder, grip, (), pinches, style, smear)


def holding_hand(rng: Random, deck: Deck, at: Point, yaw: float) -> PosedHand:
    """Return a hand with a fan of up to 33 cards, or with a play on its way to the table."""
    side, grip = rng.choice([1, -1]), Grip.holding(rng, deck.mm, at, yaw)
    count = rng.choice([rng.randint(1, 3), rng.randint(2, 9), rng.randint(6, 33)])
    faces = [BACK] * count if rng.random() < 0.08 else rng.choices(PACK, k=count)
    cards = tuple(zip(faces, layouts.held(rng, deck, count), strict=True))
    pinches = count > 6 or rng.random() < 0.88
    shoulder, style = _shoulder(rng, deck, grip, side), rng.getrandbits(30)
    return PosedHand(HandAppearance.invented(rng), side, shoulder, grip, cards, pinches, style)
