"""Tag maps: which card each RFID tag is. A deck is one file of `tag,card` lines."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from controller.exchange.text_files import read_text
from controller.rules.cards import COPIES, FACES, Card, parse_card
from controller.storage.safe_writes import write_text

TagMap = dict[str, Card]
MOST_DECKS = 8
_HEADINGS = {"tag", "uid", "epc", "标签"}
_CELL = re.compile(r"""[^\s,;，|"']+""")
_TAG = re.compile(r"(?:[0-9A-F]{2}){4,}")


def read_tags(path: Path) -> TagMap:
    """Read the map of one deck, which may still be half taught."""
    return next(iter(read_packs(path, most=1).values()), {})


def read_packs(path: Path, most: int = MOST_DECKS) -> dict[str, TagMap]:
    """Read a map that may list several decks, one after another, and return each by name.

    A card's first two tags are of the first deck, its next two of the second, and so on. Raises
    ValueError, naming the line.
    """
    decks: dict[str, TagMap] = {}
    listed: set[str] = set()
    copies: Counter[Card] = Counter()
    tag_first = True
    for number, line in enumerate(read_text(path).splitlines(), 1):
        cells = _CELL.findall(line.partition("#")[0].removeprefix("sep="))
        # A row's note may say "tag" too, but a heading names no card.
        if _HEADINGS & {cell.lower() for cell in cells} and not any(map(_is_card, cells)):
            tag_first = cells[0].lower() in _HEADINGS
            continue
        if not cells:
            continue
        try:
            tag, card = _read_row(cells if tag_first else _with_tag_first(cells))
            if tag in listed:
                raise ValueError(f"tag {tag} is listed twice")
            if copies[card] == COPIES * most:
                raise ValueError(f"{card} already has {'two' if most == 1 else copies[card]} tags")
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
        decks.setdefault(f"deck-{copies[card] // COPIES + 1}", {})[tag] = card
        listed.add(tag)
        copies[card] += 1
    return decks


def _is_card(cell: str) -> bool:
    try:
        parse_card(cell)
    except ValueError:
        return False
    return True


def _with_tag_first(cells: list[str]) -> list[str]:
    """Move a row's first cell, which is its card or its row number, behind its tag."""
    if cells[1:] and _is_card(cells[0]) and _TAG.fullmatch(cells[1].upper()):
        return [cells[1], cells[0]]
    return [*cells[1:], cells[0]]


def _read_row(cells: list[str]) -> tuple[str, Card]:
    # Whatever follows a whole tag and its card is the user's own note.
    *octets, card = cells[:2] if _TAG.fullmatch(cells[0].upper()) else cells
    tag = re.sub("[:-]", "", "".join(octets)).upper()
    # Only a tag written byte by byte may have spaces in it.
    if not _TAG.fullmatch(tag) or (len(octets) > 1 and any(len(octet) != 2 for octet in octets)):
        row = " ".join(cells)[:40]
        raise ValueError(f"{row!r} is not a tag in hex and a card, such as E0040150A1B2C3D4,SA")
    return tag, parse_card(card)


def write_tags(path: Path, tags: Mapping[str, Card]) -> None:
    """Save one deck's map, in the order of the cards."""
    rows = sorted(tags.items(), key=lambda row: FACES.index(row[1]))
    write_text(path, "tag,card\n" + "".join(f"{tag},{card}\n" for tag, card in rows))
