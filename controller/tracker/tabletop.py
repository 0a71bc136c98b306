"""What lies where, and for how long it lay. These are facts that all accounts share."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from controller.rules.seats import SEATS, Seat
from controller.tracker import costs
from controller.tracker.evidence import Blind, Glimpsed, Laid, Mark, Sighting


@dataclass(eq=False, slots=True)
class Batch:
    """Cards that arrived together, and what has become of them since."""

    laid: Laid
    typed: bool = False
    pressed: bool = False
    # A sensor was blind shortly before it came.
    after_blindness: bool = False
    # How long it may have lain there before the sensor could see it.
    unseen_for: float = 0
    # For each card that had lain before: where, and for how long it was away.
    returned: dict[Mark, tuple[Seat, float]] = field(default_factory=dict)
    gone_at: float | None = None
    # It left along with other cards, as a trick does.
    gathered: bool = False
    # It lay through a break in the play, as hands that are put down do.
    through_break: bool = False
    seat: Seat = field(init=False)
    lying: set[Mark] = field(init=False)

    def __post_init__(self) -> None:
        self.seat = self.laid.seat
        self.lying = {card.mark for card in self.laid.cards}

    @property
    def at(self) -> float:
        return self.laid.at

    @property
    def noticed_at(self) -> float:
        """When its new cards were first seen. Old ones that came with them may have been sooner."""
        return self.laid.at if self.returned else self.laid.since

    @property
    def clear(self) -> bool:
        """Whether any of it was read as well as a play is."""
        return any(card.new > costs.CLEAR for card in self.laid.cards)

    @property
    def arrived(self) -> list[Sighting]:
        """The cards that were likely just laid out, and did not merely flicker."""
        return [c for c in self.laid.cards if c.new > costs.LIKELY and not self.flickered(c)]

    @property
    def as_play(self) -> float:
        """What its stay on the table costs an account in which it is a play."""
        if self.gone_at is None or self.pressed:
            return 0
        stay = self.gone_at - self.at + self.unseen_for + costs.GATHERED_WITHIN * self.gathered
        return costs.on(costs.PLAY_LIFTED, stay)

    def as_aside(self, share: float, most: float) -> float:
        """What it costs as no play: a `share` of the usual, and before any press at `most` this."""
        if self.typed:
            return costs.ASIDE_TYPED
        if self.gone_at is None:
            cost, press = costs.ASIDE_LYING, costs.ASIDE_PRESSED
            cost += costs.ASIDE_FACE_UP * self.laid.face_up
        elif self.through_break and not self.laid.face_up:
            cost, press = costs.ASIDE_THROUGH_BREAK, costs.ASIDE_PRESSED
        else:
            cost = costs.on(costs.ASIDE_LIFTED, self.gone_at - self.at)
            cost, press = cost + costs.ASIDE_GATHERED * self.gathered, costs.ASIDE_PRESSED_LIFTED
        return min(share * cost, most) + share * press * self.pressed

    def flickered(self, card: Sighting) -> bool:
        """Whether the card was only moved, or missed for a moment."""
        return card.mark in self.returned and self.returned[card.mark][1] < costs.FLICKER

    def stayed(self, card: Sighting) -> bool:
        """Whether the card was here a moment ago."""
        return self.flickered(card) and self.returned[card.mark][0] is self.seat


class Tabletop:
    """One deal's batches, in the order that they came."""

    def __init__(self) -> None:
        self.batches: list[Batch] = []
        self.glimpses: list[Glimpsed] = []
        self.was_blind = False
        self._blind = Blind(float("-inf"), float("-inf"))
        self._lying: dict[Mark, list[Batch]] = {}
        self._left: dict[Mark, tuple[list[Batch], float]] = {}

    def lying(self, seat: Seat) -> list[tuple[Sighting, Batch]]:
        """The cards before a seat, each with the batch that brought it there."""
        here = ((mark, b[0]) for mark, b in self._lying.items() if b[0].seat is seat)
        return [(next(c for c in b.laid.cards if c.mark == mark), b) for mark, b in here]

    def was_blinded(self, blind: Blind) -> None:
        self.was_blind, self._blind = True, blind

    def forget_departures(self) -> None:
        """Cards that left before now were dealt or taken back, and have no past on the table."""
        self._left.clear()

    def touched_by(self, marks: Iterable[Mark]) -> list[Batch]:
        """The batches whose costs may change when these cards leave or come back."""
        held = (self._lying.get(m) or self._left.get(m, ([], 0))[0] for m in marks)
        return list(dict.fromkeys((*(b for batches in held for b in batches), *self._just_gone())))

    def add(self, laid: Laid, typed: bool = False) -> Batch:
        seeing_for = laid.at - self._blind.at
        batch = Batch(laid, typed, typed, after_blindness=seeing_for < costs.BLINDNESS_LASTS)
        if seeing_for < costs.SEEN_AGAIN_WITHIN:
            batch.unseen_for = self._blind.at - self._blind.since
        self.batches.append(batch)
        if typed:
            return batch
        earlier = {}
        for mark in batch.lying:
            earlier[mark], left_at = self._left.pop(mark, (self._lying.get(mark, []), laid.at))
            if earlier[mark]:
                was, away = earlier[mark][0], laid.at - left_at
                picked_up = was.through_break and len(was.laid.cards) > 1 and away > costs.PICKED_UP
                batch.returned[mark] = was.seat, max(away, costs.FLICKER * picked_up)
        unmoved = all(map(batch.stayed, laid.cards))
        for mark, batches in earlier.items():
            if unmoved:
                # It was only missed for a moment, and still lies with those that it came with.
                batches[0].lying.add(mark)
                batches[0].gone_at, batches[0].gathered = None, False
            else:
                self._lift(mark, batches, laid.at)
            self._lying[mark] = [batches[0], batch] if unmoved else [batch]
        return batch

    def remove(self, marks: Iterable[Mark], at: float) -> None:
        for mark in marks:
            if batches := self._lying.pop(mark, None):
                self._left[mark] = batches, at
                self._lift(mark, batches, at)

    def _lift(self, mark: Mark, batches: list[Batch], at: float) -> None:
        for batch in batches:
            batch.lying.discard(mark)
            if not batch.lying and batch.gone_at is None:
                for other in self._just_gone():
                    if _gathered_together(batch, other, at):
                        batch.gathered = other.gathered = True
                later = sum(b.at > batch.at and not b.returned and b.clear for b in self.batches)
                batch.gone_at = at
                batch.through_break = at - batch.at > costs.BREAK and later < len(SEATS)

    def _just_gone(self) -> list[Batch]:
        gone = [(b.gone_at, b) for b in self.batches[-costs.RECENT :] if b.gone_at is not None]
        latest = max((at for at, _ in gone), default=0)
        return [batch for at, batch in gone if latest - at <= costs.GATHERED_WITHIN]


def _gathered_together(one: Batch, other: Batch, at: float) -> bool:
    """Two well-read batches that lay side by side, and left at about the same time."""
    assert other.gone_at is not None
    clear = all(b.clear and not b.returned for b in (one, other))
    side_by_side = other.gone_at - max(one.at, other.at) > costs.SIDE_BY_SIDE
    in_turn = abs(one.at - other.at) > costs.PLAYS_APART
    return clear and side_by_side and in_turn and at - other.gone_at <= costs.GATHERED_WITHIN
