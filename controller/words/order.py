"""The order of names in a list: by pinyin, with Latin names among the Chinese."""

import os
from functools import lru_cache

# These are read otherwise as a surname than as a word.
_SURNAMES = {
    "曾": "zeng", "单": "shan", "解": "xie", "仇": "qiu", "区": "ou", "查": "zha", "朴": "piao",
    "乐": "yue", "盖": "ge", "缪": "miao", "翟": "zhai", "覃": "qin", "尉": "yu", "折": "she",
}  # fmt: skip


@lru_cache(maxsize=16384)
def spelling(name: str) -> tuple[str, ...]:
    """A key to sort by. It keeps those of one surname together."""
    if name.isascii():
        return name.casefold(), name
    # Its phrases would take 30 MB and a second to load, and names are no phrases.
    os.environ.setdefault("PYPINYIN_NO_PHRASES", "1")
    from pypinyin import lazy_pinyin

    first, *rest = lazy_pinyin(name.casefold())
    return _SURNAMES.get(name[0], first), name[0], *rest, name
