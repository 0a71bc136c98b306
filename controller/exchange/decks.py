"""All of a table's tagged decks. Any of them can be played with, without choosing it first."""

import re
from collections.abc import Mapping
from pathlib import Path

from controller.exchange.tag_maps import TagMap, read_tags
from controller.tracker.evidence import Guess, Sighting

FIRST_DECK = "deck-1"


def deck_path(data: Path, name: str) -> Path:
    if not re.fullmatch(r"\w[\w-]{0,39}", name):
        raise ValueError(f"{name[:40]!r}: a deck's name is up to 40 letters, digits and dashes")
    return data / "decks" / f"{name}.csv"


def read_decks(data: Path) -> dict[str, TagMap]:
    """By name. Some may be only half taught."""
    decks: dict[str, TagMap] = {}
    for path in sorted((data / "decks").glob("[!.]*.csv")):
        tags = read_tags(path)
        for name, other in decks.items():
            if shared := tags.keys() & other.keys():
                raise ValueError(f"{path}: tag {min(shared)} is also in {name}.csv")
        decks[path.stem] = tags
    return decks


def all_tags(decks: Mapping[str, TagMap]) -> dict[str, Sighting]:
    """Each tag as the tracker is told of it."""
    return {
        tag: Sighting(tag, (Guess(card),), deck=name)
        for name, tags in decks.items()
        for tag, card in tags.items()
    }
