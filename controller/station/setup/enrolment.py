"""Teaching the table which card each tag is. It is saved after every card, so it can resume."""

from collections import Counter
from pathlib import Path

from controller.exchange.decks import deck_path
from controller.exchange.tag_maps import TagMap, write_tags
from controller.rules.cards import COPIES, FACES, JOKERS, PACK, Card, Suit
from controller.words.text import Text
from hardware.events import Sweep

STEADY_SWEEPS = 3
# One sorted pack after the other.
_ONE_PACK = sorted(
    FACES,
    key=lambda card: (card.rank in JOKERS, card.suit and list(Suit).index(card.suit), card.rank),
)


class Enrolment:
    """The teaching of one deck: it asks for each card in turn, and saves the tag that is laid."""

    def __init__(self, data: Path, decks: dict[str, TagMap], name: str) -> None:
        self.name, self._path, self._decks = name, deck_path(data, name), decks
        self.tags = decks.setdefault(name, {})
        self.remark: Text | None = None
        # While set, the twin of a lost card is wanted, which tells whose tag to strike out.
        self._lost: Card | None = None
        self._seen: dict[int, tuple[frozenset[str], int]] = {}
        self._taught: list[str] = []

    @property
    def wanted(self) -> Card | None:
        """The card to lay next, or None once the deck is complete."""
        held = Counter(self.tags.values())
        due = (card for copies in range(COPIES) for card in _ONE_PACK if held[card] <= copies)
        return self._lost or next(due, None)

    @property
    def request(self) -> Text:
        """What to ask the player to do next."""
        if self._lost:
            return Text("Lay the {card} that you still have on a pad", card=self._lost)
        if card := self.wanted:
            return Text("Lay {card} alone on a pad", card=card)
        return Text("All {count} cards are taught", count=len(PACK))

    def replace(self, card: Card) -> None:
        """Begin to replace a lost card. Its twin is asked for first, to tell the two tags apart."""
        self._lost = card if list(self.tags.values()).count(card) == COPIES else None

    def take_back(self) -> None:
        """Forget the tag that was taught last."""
        if self._taught:
            self._save({tag: card for tag, card in self.tags.items() if tag != self._taught[-1]})
            self._taught.pop()
            self.remark = None

    def take(self, sweep: Sweep) -> bool:
        """Learn from a sweep, and return whether there is something new to show.

        A tag counts once, when it has lain still for `STEADY_SWEEPS` sweeps.
        """
        if sweep.health != "complete":
            return False
        last, times = self._seen.get(sweep.zone, (frozenset(), 0))
        times = times + 1 if sweep.tags == last else 1
        self._seen[sweep.zone] = sweep.tags, times
        # The card just taught may well still be lying there.
        tags = sweep.tags - set(self._taught[-1:])
        if times != STEADY_SWEEPS or not tags or not (card := self.wanted):
            return False
        known = {
            tag: (name, deck[tag])
            for name, deck in self._decks.items()
            for tag in tags
            if tag in deck
        }
        if len(tags) > 1:
            self.remark = Text("One card at a time, please")
        elif self._lost:
            self._strike_out(min(tags), card)
        elif known:
            name, taught = known[min(tags)]
            self.remark = Text("That tag is already {card} of {deck}", card=taught, deck=name)
        else:
            self._save({**self.tags, min(tags): card})
            self._taught.append(min(tags))
            self.remark = None
        return True

    def _strike_out(self, kept: str, card: Card) -> None:
        """Remove the lost copy of a card, given the tag of the copy that is left."""
        if self.tags.get(kept) is not card:
            self.remark = Text("That is not this deck's {card}", card=card)
            return
        self._save(
            {tag: each for tag, each in self.tags.items() if each is not card or tag == kept}
        )
        self._lost, self.remark = None, Text("Now the new card")

    def _save(self, tags: TagMap) -> None:
        write_tags(self._path, tags)
        self.tags = self._decks[self.name] = tags
