"""Sorts and searches names by their pinyin."""

import os
import unicodedata
from functools import lru_cache
from itertools import product
from math import prod
from types import ModuleType

MOST_WAYS = 64

# These are read otherwise as a surname than as a word.
_SURNAMES = {
    "曾": "zeng", "单": "shan", "解": "xie", "仇": "qiu", "区": "ou", "查": "zha", "朴": "piao",
    "乐": "yue", "盖": "ge", "缪": "miao", "翟": "zhai", "覃": "qin", "尉": "yu", "折": "she",
}  # fmt: skip


@lru_cache(maxsize=16384)
def pinyin_key(name: str) -> tuple[str, ...]:
    """Return a key that sorts names by pinyin, and keeps people of one surname together."""
    if name.isascii():
        return name.casefold(), name
    first, *rest = _pypinyin().lazy_pinyin(name.casefold())
    return _SURNAMES.get(name[0], first), name[0], *rest, name


def folded(text: str) -> str:
    """Return the text without case, width, accents or spaces, and with plain brackets."""
    parts = unicodedata.normalize("NFKD", text.casefold())
    return "".join(each for each in parts if not (each.isspace() or unicodedata.combining(each)))


def ways_to_type(name: str) -> set[str]:
    """Return the name, folded, and its pinyin by every reading of its characters."""
    if (name := folded(name)).isascii():
        return {name}
    library = _pypinyin()
    # One character at a time, since a phrase would allow only one reading.
    found = [library.pinyin(each, style=library.Style.NORMAL, heteronym=True)[0] for each in name]
    # 吕 is typed as lv or as lu.
    parts = [[*dict.fromkeys((*each, *(x.replace("v", "u") for x in each)))] for each in found]
    usual = [each[0] for each in parts]
    if prod(map(len, parts)) <= MOST_WAYS:
        return {name, *map("".join, product(*parts))}
    # In a long name, two neighbours at a time are read otherwise.
    spans = (
        [*zip(usual[:at]), *parts[at : at + 2], *zip(usual[at + 2 :])] for at in range(len(parts))
    )
    return {name, *("".join(way) for span in spans for way in product(*span))}


def _pypinyin() -> ModuleType:
    """Import pypinyin on first use, without its dictionary of phrases."""
    # Its phrases would take 30 MB and a second to load, and names are no phrases.
    os.environ.setdefault("PYPINYIN_NO_PHRASES", "1")
    import pypinyin

    return pypinyin
