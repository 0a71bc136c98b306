"""What the tracker has learned of a table in the evening's earlier deals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from controller.tracker.evidence import Dealt, Evidence, Glimpsed, Laid
from controller.tracker.tabletop import TableHabits
from controller.tracker.tag_health import TagHealth
from controller.tracker.tricks import MANY_UNSEEN

UNSEEN_LEARNING_RATE = 0.35


@dataclass(frozen=True, slots=True)
class Experience:
    """What carries over from deal to deal: the players' habits, and each deck's failing tags."""

    habits: TableHabits = field(default_factory=TableHabits)
    decks: Mapping[str, TagHealth] = field(default_factory=dict)
    # A running mean of how many cards of a deal are played without being read.
    unseen: float = 0.3

    def health_of(self, deck: str | None) -> TagHealth:
        return self.decks.get(deck or "", TagHealth())

    def after_deal(
        self, evidence: Sequence[Evidence], unseen: int, deck: str | None
    ) -> "Experience":
        """Return the experience after a deal in which `unseen` cards were played unread.

        With a `deck`, also learn from which of its tags were read.
        """
        decks = dict(self.decks)
        if deck:
            read = [card for each in evidence if isinstance(each, Laid) for card in each.cards]
            read += [each.card for each in evidence if isinstance(each, Glimpsed | Dealt)]
            decks[deck] = self.health_of(deck).after((c for c in read if c.deck == deck), unseen)
        mean = self.unseen + UNSEEN_LEARNING_RATE * (min(unseen, MANY_UNSEEN) - self.unseen)
        return replace(self, decks=decks, unseen=mean)
