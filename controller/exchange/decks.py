"""The RFID-tagged decks in a table's data folder, each of which is a tag map in `decks/`."""

import re
from collections.abc import Mapping
from pathlib import Path

from controller.exchange.tag_maps import TagMap, read_tags
from controller.tracker.evidence import Guess, Sighting

FIRST_DECK = "deck-1"


def deck_path(data: Path, name: str) -> Path:
    """Return the file of the deck with this name. Raises ValueError for an unsafe name."""
    if not re.fullmatch(r"\w[\w-]{0,39}", name):
        raise ValueError(f"{name[:40]!r}: a deck's name is up to 40 letters, digits and dashes")
    return data / "decks" / f"{name}.csv"


def read_decks(data: Path) -> dict[str, TagMap]:
    """Return the tag map of each deck, by the deck's name. A deck may be only half taught."""
    decks: dict[str, TagMap] = {}
    for path in sorted((data / "decks").glob("[!.]*.csv")):
        tags = read_tags(path)
        for name, other in decks.items():
            if shared := tags.keys() & other.keys():
                raise ValueError(f"{path}: tag {min(shared)} is also in {name}.csv")
        decks[path.stem] = tags
    return decks


def all_tags(decks: Mapping[str, TagMap]) -> dict[str, Sighting]:
    """Return, for each tag of every deck, the sighting that the tracker gets when it is read."""
    return {
        tag: Sighting(tag, (Guess(card),), deck=name)
        for name, tags in decks.items()
        for tag, card in tags.items()
    }
