"""Notices that a deal has ended: by a shuffle, by old cards in a new deal, or by a long quiet."""

from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

from controller.rules.cards import COPIES
from controller.rules.deal import Stage
from controller.rules.moves import Play
from controller.tracker import costs
from controller.tracker.beam import Beam
from controller.tracker.evidence import Stirred
from controller.tracker.tabletop import Batch


class Moment(NamedTuple):
    """The tracker's state just before a batch came."""

    at: float
    beam: Beam
    batches: int
    glimpses: int


class End(NamedTuple):
    # The last moment that belongs to the deal, and from when evidence belongs to the next.
    moment: Moment
    next_from: float


@dataclass(slots=True)
class _Lull:
    moment: Moment
    # Batches since, without and with cards that had been played.
    clean: int = 0
    with_old_cards: int = 0
    old_cards: int = 0
    first_old_at: float = 0


def count_plays(beam: Beam) -> int:
    return sum(isinstance(action, Play) for action in beam[0].telling.deal.actions)


def is_over(beam: Beam) -> bool:
    return beam[0].telling.deal.stage is Stage.OVER


class EndWatch:
    def __init__(self) -> None:
        self._moments: deque[Moment] = deque(maxlen=4 * costs.RECENT)
        self.last_laid: float | None = None
        self._lull: _Lull | None = None
        # The moment before the stirring, and when it was last seen.
        self._stir: tuple[Moment, float] | None = None

    @property
    def before_shuffle(self) -> Moment | None:
        """Set while what is laid may be only a shuffle."""
        return self._stir[0] if self._stir else None

    def stirred(self, stirred: Stirred, now: Moment) -> None:
        began = stirred.since - costs.STIR_BEGINS
        first = self.before_shuffle or next((m for m in self._moments if m.at >= began), now)
        self._stir, self._lull = (first, stirred.at), None

    def laid(self, batch: Batch, now: Moment, bare_table: bool) -> End | None:
        """`now` is the moment before the batch. Says so if it shows that a new deal is on."""
        # On pads a shuffle brings old cards back, so a batch without any is no part of one.
        moved = any(c.mark in batch.returned and not batch.stayed(c) for c in batch.laid.cards)
        if batch.laid.face_up or moved:
            self._moments.append(now)
        if not batch.arrived:
            return None
        last, self.last_laid = self.last_laid, batch.at
        if self._lull and self._lull.clean > max(costs.LULL_DISPROVED, self._lull.with_old_cards):
            self._lull = None
        suspicious = self._stir or (self._lull and self._lull.old_cards)
        if last is not None and batch.at - last > costs.LULL and not suspicious:
            self._lull = _Lull(now)
            if batch.laid.face_up and bare_table and is_over(now.beam):
                return End(now, batch.at)
        if not (lull := self._lull):
            return None
        old = _old_cards(batch, lull.moment.beam)
        lull.first_old_at = lull.first_old_at if lull.old_cards else batch.at
        lull.clean += not old
        lull.with_old_cards += old > 0
        lull.old_cards += old
        if is_over(lull.moment.beam):
            shown = old > 0
        else:
            # A shuffle brings old cards too, but all at once.
            steadily = lull.with_old_cards > 2 and batch.at - lull.first_old_at > costs.FLICKER
            shown = steadily and lull.old_cards >= costs.OLD_CARDS_IN_NEW_DEAL
        return End(lull.moment, lull.moment.at) if shown else None

    def is_calm(self, at: float, nearly_over: bool) -> bool:
        """Whether the stirring has stopped for long enough to tell if the deal ended with it."""
        seconds = costs.CALM_WHEN_OVER if nearly_over else costs.CALM_IN_MID_DEAL
        return self._stir is not None and at - self._stir[1] >= seconds

    def end_stirring(self) -> End:
        """The end of the deal, if that was a shuffle."""
        assert self._stir
        (moment, last), self._stir = self._stir, None
        return End(moment, last + costs.STIR_ENDS)


def _old_cards(batch: Batch, beam: Beam) -> int:
    """How many of the batch's cards had been played, and could not be laid again in this deal."""
    best, clear = beam[0], batch.arrived
    if not batch.laid.face_up:
        # One that comes back to its own seat may have been only put down there.
        own = {mark for mark, (seat, _) in batch.returned.items() if seat is batch.seat}
        return sum(card.mark in best.spent and card.mark not in own for card in clear)
    played = best.telling.deal.played
    return sum(played.count(card.faces[0].card) >= COPIES for card in clear if card.faces)
