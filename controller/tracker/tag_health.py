"""Learns over an evening which tags are weak or dead, from the deals in which they were silent."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from controller.rules.cards import COPIES, FACES, PACK, Card, Cards
from controller.tracker.evidence import CardId, Sighting

# For a sound, a weak and a dead tag: how common it is, and how often it is silent when laid.
PRIOR, SILENT = (0.985, 0.011, 0.004), (0.002, 0.25, 1.0)
# A tag may break or be replaced at any time,
# so each deal moves a belief this far back to the prior.
CHANGES = 0.02
SURELY_DEAD = 0.9

Belief = tuple[float, ...]


@dataclass(frozen=True, slots=True)
class TagHealth:
    """How likely each tag of one deck is to be sound, weak or dead."""

    # The tags that have been read for each face. A tag's place here is its copy number.
    tags: Mapping[Card, tuple[CardId, ...]] = field(default_factory=dict)
    # By face and copy, the chances that the tag is sound, weak or dead.
    beliefs: Mapping[tuple[Card, int], Belief] = field(default_factory=dict)

    def after(self, read: Iterable[Sighting], played_unseen: int) -> "TagHealth":
        """Return the beliefs after a deal, given every tag `read` and the count played unseen."""
        tags, heard = dict(self.tags), set[tuple[Card, int]]()
        for card in read:
            face = card.faces[0].card
            if card.id not in (known := tags.get(face, ())):
                tags[face] = known = (*known[1 - COPIES :], card.id)
            heard.add((face, known.index(card.id)))
        # A sound tag is silent too, if its card is never laid.
        never_laid = max(len(PACK) - len(heard) - played_unseen, 0.3) / len(PACK)
        silent = [share + (1 - share) * never_laid for share in SILENT]
        beliefs = {}
        for tag in ((face, copy) for face in FACES for copy in range(COPIES)):
            before = zip(self.beliefs.get(tag, PRIOR), PRIOR, silent, strict=True)
            odds = [
                (old + CHANGES * (first - old)) * (1 - quiet if tag in heard else quiet)
                for old, first, quiet in before
            ]
            beliefs[tag] = tuple(each / sum(odds) for each in odds)
        return TagHealth(tags, beliefs)

    def silence(self, read: Iterable[CardId] = ()) -> Mapping[Card, float]:
        """Return by face the chance that one of its tags, other than `read`, fails when laid."""
        heard, chances = set(read), defaultdict[Card, float](float)
        for (face, copy), belief in self.beliefs.items():
            if heard.isdisjoint(self.tags.get(face, ())[copy : copy + 1]):
                chances[face] += sum(a * b for a, b in zip(belief[1:], SILENT[1:], strict=True))
        return chances

    @property
    def dead_tags(self) -> float:
        """The expected number of dead tags."""
        return sum(belief[-1] for belief in self.beliefs.values())

    @property
    def dead(self) -> Cards:
        """The faces that almost surely have a dead tag."""
        return tuple(face for (face, _), belief in self.beliefs.items() if belief[-1] > SURELY_DEAD)
