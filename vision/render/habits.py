"""What simulated people do with cards, with no rules: lay, nudge, take back, gather and shuffle.

Each table draws its own habits from broad ranges.
"""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from vision.names import JOKERS, PACK
from vision.pixels import Point
from vision.render import layouts
from vision.render.layouts import Pose, turn_by
from vision.render.players import Movement, Player, SeatedPlayers, TableCard, middle, together

PLAY_SIZES = {1: 30, 2: 28, 3: 8, 4: 8, 5: 14, 6: 8, 8: 3, 12: 1}
"""How often a play has each number of cards."""


class FilmedHabits:
    """Scripts for one table's players. Each is a `Movement` that a `Film` can shoot."""

    def __init__(self, room: SeatedPlayers) -> None:
        self._room, self._rng, self._deck = room, room.rng, room.deck
        rng = room.rng
        # How far towards their owners plays go: onto one heap, near the middle, or in zones.
        self._outwards = rng.choice(
            [rng.uniform(0, 0.2), rng.uniform(0, 0.2), rng.uniform(0.2, 0.4), rng.uniform(0.4, 0.7)]
        )
        self._scatter = rng.uniform(0.15, 0.5) * (1 if self._outwards > 0.2 else 1.5)
        self._tossing, self._tidiness = rng.uniform(0, 0.7), rng.choice([0.2, 0.6, 1])
        self._tidiness *= 1 if self._outwards > 0.2 else 0.3
        self._pack: list[str] = []
        self._points: list[TableCard] = []
        self._plays = itertools.count()
        self.plays: list[list[TableCard]] = []
        """Every play so far."""

    def evening(self) -> Movement:
        """Play carelessly, with every habit."""
        room, rng = self._room, self._rng
        turn = rng.randrange(4)
        if rng.random() < 0.2:
            yield from self._shuffle()
        while True:
            for _ in range(rng.choice([2, 4, 4, 4, 6])):
                turn = (turn + rng.choice([1, 1, 1, 2, 3])) % 4
                player, other = room.players[turn], room.players[(turn + rng.randint(1, 3)) % 4]
                meanwhile = self.play(other) if rng.random() < 0.1 else self._fidget(other)
                yield from together(self.play(player), meanwhile)
                if rng.random() < 0.25:
                    yield from self._meddle(rng.choice([player, player, other]))
            yield from room.wait(0, 1)
            if rng.random() < self._tidiness:
                yield from self._clear()
            if rng.random() < 0.12:
                yield from self._shuffle() if rng.random() < 0.65 else self._draw()

    def tricks(self) -> Movement:
        """Play in turn and gather, with nothing else going on."""
        while True:
            for player in self._room.players:
                yield from self.play(player)
                yield from self._room.wait(0.4, 1)
            yield from self._clear()

    def jumps(self, reach: Point) -> Movement:
        """Lay, nudge, sweep and lift cards between frames, anywhere up to `reach` from the middle.

        A camera that stalls or refocuses shows this, and so does a quick hand, which is seen
        for a frame or two if at all.
        """
        room, rng = self._room, self._rng
        glimpsed = rng.random() < 0.75
        on_heap = glimpsed and rng.random() < 0.35
        while True:
            yield from room.wait(0.4, 1.4)
            latest = [card for card in (self.plays or [[]])[-1] if card in room.cards]
            kind, some = rng.random(), latest[rng.randrange(len(latest) or 1) :]
            at = complex(rng.uniform(-1, 1) * reach.real, rng.uniform(-1, 1) * reach.imag)
            at = self._anywhere(0.7) if on_heap else at
            if kind < 0.15 or len(room.cards) > 25 * (1 + on_heap):
                plays = sorted({card.play for card in room.cards})
                plays = rng.sample(plays, min(len(plays), rng.choice([1, 1, 4])))
                some = [card for card in room.cards if card.play in plays]
                room.cards = [card for card in room.cards if card not in some]
            elif kind < 0.22:
                room.cards = [card for card in room.cards if card not in some]
            elif kind < 0.3:
                by = self._anywhere(rng.choice([0.12, 0.4]))
                room.put_down(some, [card.pose.carried(by) for card in some])
            elif kind < 0.42:
                share, keep = rng.uniform(0.3, 1), rng.uniform(0, 0.7)
                some = [card for card in room.cards[-12:] if rng.random() < share]
                swept = [Pose(at + (c.pose.centre - at) * keep, c.pose.turn) for c in some]
                room.put_down(some, self._jostled(swept, rng.uniform(0, 0.4)))
            else:
                on = latest[-1].pose if latest and kind < 0.47 else None
                at = on.centre if on else at
                nearest = min(room.players, key=lambda each: abs(each.place(0, each.distance) - at))
                yield from self._appear(rng.choice(room.players) if on_heap else nearest, at, on)
                some = self.plays[-1]
            if glimpsed and some:
                yield from self._glimpse(room.players[some[-1].seat], some[-1].pose.centre)

    def _glimpse(self, player: Player, at: Point) -> Movement:
        """Show a player's hand over a place for a moment."""
        room, rng = self._room, self._rng
        beyond = player.place(0, self._deck.height * rng.uniform(-0.7, 0.4))
        yield from room.reach(player, player.over(at + beyond, curl=rng.uniform(0, 1)), 0)
        yield from room.wait(0, 0.3)
        yield from room.reach(player, player.idle, 0)

    def _appear(self, player: Player, at: Point, on: Pose | None) -> Movement:
        """Make a play appear, perhaps squarely `on` a card. A play that hides a card is spread."""
        room, rng = self._room, self._rng
        faces = self._any_play()
        faces = [rng.choice(JOKERS)] * rng.randint(1, 2) if rng.random() < 0.1 else faces
        poses, number = self._fan(player, len(faces), at), next(self._plays)
        poses = [on] if on and len(faces) == 1 else poses
        cards = [
            TableCard(face, pose, number, player.seat, laid_at=room.now)
            for face, pose in zip(faces, poses, strict=True)
        ]
        if len(cards) > 1 and rng.random() < 0.15:
            hidden = rng.randrange(len(cards) - 1)
            room.put_down(cards, [*poses[: hidden + 1], *poses[hidden:-1]])
            yield from room.wait(0.8, 2.5)
            cards[hidden].laid_at = room.now
            by = (poses[hidden].centre - poses[hidden + 1].centre) * rng.random()
            poses = self._jostled(poses, 0.01, by)
        room.put_down(cards, poses)
        self.plays.append(cards)

    def _any_play(self) -> list[str]:
        """Return the faces of a random play."""
        rng = self._rng
        (count,) = rng.choices(list(PLAY_SIZES), list(PLAY_SIZES.values()))
        if len(self._pack) < 30:
            self._pack = rng.sample(PACK * 2, 2 * len(PACK))
        # Most plays are of one or two ranks, and a twin of what was just played is not rare.
        lately = [card.face for play in self.plays[-3:] for card in play]
        first = rng.choice(lately if lately and rng.random() < 0.2 else self._pack)
        if rng.random() < 0.7:
            self._pack.sort(
                key=lambda face: face[1] != first[1] or (face != first and rng.random() < 0.2)
            )
        faces, self._pack = self._pack[:count], self._pack[count:]
        rng.shuffle(self._pack)
        return sorted(faces, key=lambda face: face[::-1])

    def _fan(self, player: Player, count: int, at: Point, mess: float = 0) -> list[Pose]:
        rng, deck = self._rng, self._deck
        step = layouts.readable_step(deck) * rng.uniform(1.1, 1.5 if count > 6 else 2.2)
        turn = player.turn * turn_by(rng.gauss(0, 0.15 + 0.4 * mess))
        fan = layouts.fan(rng, deck, count, step, rng.uniform(0, min(0.15, 0.7 / count)))
        return self._jostled([pose.carried(at, turn) for pose in fan], 0.025 * mess)

    def _jostled(self, poses: Sequence[Pose], slop: float, by: Point = 0) -> list[Pose]:
        """Return the poses moved `by` so much, each with a random slip of about `slop`."""
        slips = layouts.pile(self._rng, self._deck, len(poses), slop)
        return [slip.carried(p.centre + by, p.turn) for slip, p in zip(slips, poses, strict=True)]

    def _anywhere(self, spread: float) -> Point:
        return complex(self._rng.gauss(0, spread), self._rng.gauss(0, spread)) * self._deck.height

    def play(self, player: Player, faces: Sequence[str] = ()) -> Movement:
        """Lay or toss these cards, or else a random play, in one go or two."""
        room, rng = self._room, self._rng
        yield from room.wait(0, 0.8)
        faces = faces or self._any_play()
        at = player.place(0, player.distance * self._outwards) + self._anywhere(self._scatter)
        tossed = rng.random() < self._tossing
        poses, number = self._fan(player, len(faces), at, tossed), next(self._plays)
        cards = [TableCard(f, p, number, player.seat) for f, p in zip(faces, poses, strict=True)]
        # Some plays land too tightly or untidily to be read, and are then spread.
        squared = len(cards) > 1 and rng.random() < 0.2
        landed = poses
        if squared:
            tight, turn = rng.uniform(0.4, 1.1), turn_by(rng.gauss(0, 0.1))
            landed = [Pose((p.centre - at) * tight, p.turn).carried(at, turn) for p in poses]
            landed = self._jostled(landed, rng.uniform(0, 0.12))
        cut = rng.randrange(len(cards)) if rng.random() < 0.08 else 0
        for part in filter(lambda part: cards[part], (slice(cut), slice(cut, None))):
            yield from self._lay(player, cards[part], landed[part], tossed)
        player.hold(max(1, len(player.holder.cards) - len(cards)) if rng.random() < 0.9 else 20)
        if squared:
            yield from room.wait(0, 0.8)
            yield from room.push(player, cards, poses)
            for card in cards:
                card.laid_at = room.now
        self.plays.append(cards)
        yield from room.withdraw(player)

    def _lay(
        self, player: Player, cards: list[TableCard], poses: list[Pose], tossed: bool
    ) -> Movement:
        room, rng = self._room, self._rng
        short = player.place(0, self._deck.height * rng.uniform(0.5, 1.5)) * tossed
        yield from room.carry(player, [card.face for card in cards], middle(poses) + short)
        room.put_down(cards, [pose.carried(short / 2) for pose in poses])
        for card in cards:
            card.laid_at = room.now
        near = middle(poses) + player.place(0, self._deck.height * rng.uniform(0, 0.4))
        grip = player.hand.grip if tossed else player.over(near + self._anywhere(0.15))
        yield from room.reach(player, grip, rng.uniform(0.1, 0.4), cards, poses)
        yield from room.wait(0, rng.choice([0.2, 0.5, 1.6]))

    def _fidget(self, player: Player) -> Movement:
        """Perhaps move one of a waiting player's hands."""
        room, rng = self._room, self._rng
        kind = rng.random()
        if kind < 0.2:
            yield from room.reach(player, player.holding_grip(), rng.uniform(0.4, 1.2), holder=True)
        elif kind < 0.4:
            player.idle = player.resting_grip()
            if room.cards and rng.random() < 0.25:
                player.idle = player.over(rng.choice(room.cards).pose.centre + self._anywhere(0.6))
            yield from room.withdraw(player)
        elif kind < 0.5:
            yield from room.reach(
                player, player.over(self._anywhere(1.5), rng.uniform(0, 150)), 0.5
            )
            yield from room.withdraw(player)

    def _meddle(self, player: Player) -> Movement:
        """Nudge, spread, slide or take back some cards, or lay some face down."""
        room, rng, kind = self._room, self._rng, self._rng.random()
        play = self.plays[-1] if rng.random() < 0.7 else rng.choice(self.plays[-6:])
        cards = [card for card in play if card in room.cards and card.face_up]
        cards = cards[-1:] if rng.random() < 0.2 else cards
        poses = [card.pose for card in cards]
        if not cards or kind < 0.12:
            at = player.place(0, player.distance * 0.5) + self._anywhere(0.8)
            yield from self._lay_face_down(player, rng.randint(1, 8), at)
        elif kind < 0.3:
            yield from room.pick_up(player, cards)
            yield from room.carry(player, [card.face for card in cards], player.holder.grip.at)
        elif kind < 0.45:
            yield from room.push(player, cards, self._fan(player, len(cards), middle(poses)))
        else:
            by = self._anywhere(rng.choice([0.1, 0.25, 0.9]))
            yield from room.push(player, cards, self._jostled(poses, rng.choice([0, 0.06]), by))
        yield from room.withdraw(player)

    def _pile(self, count: int, at: Point, slop: float) -> list[Pose]:
        turn = turn_by(self._rng.uniform(0, 6.3))
        return [p.carried(at, turn) for p in layouts.pile(self._rng, self._deck, count, slop)]

    def _lay_face_down(self, player: Player, count: int, at: Point) -> Movement:
        poses, number = self._pile(count, at, self._rng.choice([0.03, 0.15])), next(self._plays)
        cards = [TableCard(PACK[0], pose, number, player.seat, face_up=False) for pose in poses]
        yield from self._room.carry(player, [card.showing for card in cards], at)
        self._room.put_down(cards, poses)

    def _corner(self, seat: int) -> Point:
        """Return the corner of the table between this seat and the next."""
        one, other = (self._room.players[each % 4] for each in (seat, seat + 1))
        return 0.6 * (one.place(0, one.distance) + other.place(0, other.distance))

    def _clear(self) -> Movement:
        """Gather the trick: each their own cards, or one player all of them."""
        room, rng = self._room, self._rng
        trick = [card for card in room.cards if card.face_up and card not in self._points]
        if self._outwards > 0.4 and rng.random() < 0.5:
            shares = ((p, [card for card in trick if card.seat == p.seat]) for p in room.players)
            yield from together(*(self._gather(p, own, 0) for p, own in shares if own))
        elif trick:
            yield from self._gather(rng.choice(room.players), trick, rng.choice([0, 0.25, 0.5]))

    def _gather(self, player: Player, cards: list[TableCard], scoring: float) -> Movement:
        """Sweep cards into a pile, and lay about the share `scoring` of them out as points."""
        room, rng = self._room, self._rng
        yield from room.wait(0, 0.6)
        at, keep = rng.choice(cards).pose.centre, rng.uniform(0.1, 0.6)
        swept = [Pose(at + (card.pose.centre - at) * keep, card.pose.turn) for card in cards]
        if rng.random() < 0.7:
            yield from room.push(player, cards, self._jostled(swept, 0.12))
            yield from room.wait(0, rng.choice([0.2, 1.2]))
        if points := [card for card in cards[:12] if rng.random() < scoring]:
            row = self._fan(player, len(points), self._corner(0) + self._anywhere(0.35))
            yield from self._shift(player, points, row)
            self._points += points
        if rest := [card for card in cards if card not in points]:
            pile = self._pile(len(rest), self._corner(player.seat % 3 + 1), rng.uniform(0.05, 0.2))
            yield from self._shift(player, rest, pile, face_up=rng.random() < 0.15)
            self._points += rest
            # Only the top of a face-down pile need be drawn.
            room.cards = [card for card in room.cards if card.face_up or card not in rest[:-4]]
        yield from room.withdraw(player)

    def _shift(
        self, player: Player, cards: list[TableCard], poses: list[Pose], face_up: bool = True
    ) -> Movement:
        """Take lying cards to new places, by sliding or by carrying them."""
        room, slid = self._room, self._rng.random() < 0.4
        if slid:
            room.put_down(cards, [card.pose for card in cards])
            yield from room.push(player, cards, poses)
        else:
            yield from room.pick_up(player, cards)
        for card in cards:
            card.face_up = face_up
        if not slid:
            yield from room.carry(player, [card.showing for card in cards[:8]], middle(poses))
        room.put_down(cards, poses)
        yield from room.reach(player, player.over(middle(poses)), 0.2)

    def _shuffle(self) -> Movement:
        """Wash the pack about, mostly face down, and square it."""
        room, rng = self._room, self._rng
        spread, hands = rng.uniform(0.4, 2.2), rng.sample(room.players, rng.randint(2, 4))
        poses, stray = self._pile(rng.randint(20, 50), 0, spread), rng.choice([0, 0, 0.08])
        room.cards, self._points = (
            [TableCard(rng.choice(PACK), pose, -1, 0, rng.random() < stray, -99) for pose in poses],
            [],
        )
        yield from room.wait(0, 1)
        room.shuffled_since, vigour = room.now, rng.uniform(0.15, 0.9)
        for _ in range(rng.randint(4, 8)):
            shares = [room.cards[n :: len(hands)] for n in range(len(hands))]
            strokes = (
                room.reach(
                    p,
                    p.over(self._anywhere(spread * 0.6), 10, 0.1),
                    0.5,
                    own,
                    self._jostled([c.pose for c in own], vigour),
                )
                for p, own in zip(hands, shares, strict=True)
            )
            yield from together(*strokes)
        for card in room.cards:
            card.face_up = False
        yield from room.push(hands[0], room.cards, self._pile(len(room.cards), 0, 0.03))
        room.cards, room.shuffled_since = room.cards[-4:], None
        yield from together(*map(room.withdraw, hands))
        yield from self._draw()
        room.cards = []

    def _draw(self) -> Movement:
        """Draw from a pack in turn, each reaching before the last has withdrawn."""
        room, at = self._room, self._anywhere(0.3)
        yield from self._lay_face_down(room.players[0], 4, at)

        def draws(player: Player) -> Movement:
            yield from room.wait(0.3 * player.seat, 0.3 * player.seat)
            for _ in range(2):
                yield from room.reach(player, player.over(at), 0.5)
                yield from room.carry(player, [room.cards[-1].showing], player.holder.grip.at)
            player.hand = replace(player.hand, cards=())
            yield from room.withdraw(player)

        yield from together(*map(draws, room.players))
