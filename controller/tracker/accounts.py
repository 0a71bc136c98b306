"""One account of the deal: which cards were plays and which were not, and what that costs."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from controller.tracker import costs
from controller.tracker.evidence import Mark
from controller.tracker.tabletop import Batch
from controller.tracker.tricks import GameReader, Laying, Layings, Past, Telling, marks_of


class Aside(NamedTuple):
    """A batch that is no play, with the terms on which it is charged."""

    batch: Batch
    share: float
    most: float

    @property
    def cost(self) -> float:
        return self.batch.as_aside(self.share, self.most)


@dataclass(frozen=True, slots=True, eq=False)
class Account:
    past: Past
    # The open trick, and the ways to tell the deal up to its last laying, cheapest first.
    layings: Layings
    tellings: tuple[Telling, ...]
    # The physical cards that have left the hands.
    spent: frozenset[Mark] = frozenset()
    # The batches that are charged for their stay on the table: as plays, and as no plays.
    played: frozenset[Batch] = frozenset()
    asides: tuple[Aside, ...] = ()
    # The cost of how the evidence is explained, beside that of the telling.
    explaining: float = 0

    @property
    def telling(self) -> Telling:
        return self.tellings[0]

    @property
    def cost(self) -> float:
        return self.explaining + self.tellings[0].cost

    def costing(self, cost: float) -> "Account":
        return replace(self, explaining=self.explaining + cost) if cost else self

    def finished(self) -> Iterator["Account"]:
        """Told only in the ways that take its last cards as they are, if there are any."""
        if tellings := tuple(telling for telling in self.tellings if not telling.unfinished):
            yield replace(self, tellings=tellings)

    def charge_for(self, batches: Iterable[Batch]) -> float:
        """What these batches' stays cost it, as they now are."""
        wanted = set(batches)
        asides = sum(aside.cost for aside in self.asides if aside.batch in wanted)
        return asides + sum(batch.as_play for batch in wanted & self.played)

    def setting_aside(self, aside: Aside) -> "Account":
        """With a batch as no play, which it may have been taken for until now."""
        batch, now = aside.batch, aside.batch.at
        kept = (a for a in self.asides if now - (a.batch.gone_at or now) < costs.FLICKER)
        refund = batch.as_play if batch in self.played else 0
        return replace(
            self,
            played=self.played - {batch},
            asides=(*kept, aside),
            explaining=self.explaining + aside.cost - refund,
        )

    def retold(
        self, reader: GameReader, past: Past, layings: Layings, cost: float = 0
    ) -> Iterator["Account"]:
        """With another open trick, if that can be told."""
        if tellings := reader.tell(past, layings):
            was, now = _marks(self.past, self.layings), _marks(past, layings)
            batches = {batch for laying in layings for batch in laying.batches}
            yield Account(
                past,
                layings,
                tellings,
                (self.spent - was if past is self.past else self.spent) | now,
                self.played | batches if reader.shows_stay or not past.opening else self.played,
                self.asides,
                self.explaining + cost,
            )

    def replacing(
        self, reader: GameReader, changes: Mapping[Laying, Laying | None], cost: float = 0
    ) -> Iterator["Account"]:
        """With layings of the open trick changed, or with None taken out."""
        layings = (changes.get(laying, laying) for laying in self.layings)
        return self.retold(reader, self.past, tuple(filter(None, layings)), cost)


def _marks(past: Past, layings: Layings) -> set[Mark]:
    # Tribute and bids go back into a hand.
    return set() if past.opening else marks_of(layings)
