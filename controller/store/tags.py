"""Tag maps: which card each RFID tag is. A deck is one file of `tag,card` lines."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from controller.rules.cards import COPIES, FACES, Card, parse_card
from controller.store.files import read_text, write_text

TagMap = dict[str, Card]
_HEADINGS = {"tag", "uid", "epc", "标签"}
_ROW = re.compile(
    r"""["']?((?:[0-9A-Fa-f]{2}[:\- ]?){4,}?)["']?\s*[,;\t ，]\s*["']?([^\s,;"']+)["']?[\s,;]*"""
)


def read_tags(path: Path) -> TagMap:
    """The deck may still be half taught."""
    tags: TagMap = {}
    copies: Counter[Card] = Counter()
    for number, line in enumerate(read_text(path).splitlines(), 1):
        text = line.partition("#")[0].strip()
        first = re.split(r"[\s,;，]", text.strip("\"'"), maxsplit=1)[0].strip("\"'").lower()
        if not text.strip(",; \t") or first in _HEADINGS or first == "sep=":
            continue
        try:
            tag, card = _read_row(text)
            if tag in tags:
                raise ValueError(f"tag {tag} is listed twice")
            if copies[card] == COPIES:
                raise ValueError(f"{card} already has two tags")
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
        tags[tag] = card
        copies[card] += 1
    return tags


def _read_row(text: str) -> tuple[str, Card]:
    row = _ROW.fullmatch(text)
    if not row:
        raise ValueError(
            f"{text[:40]!r} is not a tag in hex and a card, such as E0040150A1B2C3D4,SA"
        )
    return re.sub(r"[:\- ]", "", row[1]).upper(), parse_card(row[2])


def write_tags(path: Path, tags: Mapping[str, Card]) -> None:
    rows = sorted(tags.items(), key=lambda row: FACES.index(row[1]))
    write_text(path, "tag,card\n" + "".join(f"{tag},{card}\n" for tag, card in rows))
