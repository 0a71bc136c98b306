"""Shortens a long name, which would otherwise shrink every line that it stands in."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from unicodedata import east_asian_width

WIDEST_NAME = 12
"""In Latin letters, of which a Chinese character takes two."""


def shortened(name: str, among: Sequence[str] = ()) -> str:
    """Return a name cut to `WIDEST_NAME`, keeping what tells it from the names in `among`."""
    if _width(name) <= WIDEST_NAME:
        return name
    start = _cut(name, {0})
    alike = (other for other in among if other != name and other.startswith(start[:-1]))
    parting = {_parting(name, other) for other in alike}
    return _cut(name, {0, *parting}) if parting else start


def _parting(name: str, other: str) -> int:
    """Return the first place at which two names differ, or else the first one's last place."""
    differing = (n for n, each in enumerate(name) if other[n : n + 1] != each)
    return next(differing, len(name) - 1)


def _cut(name: str, anchors: set[int]) -> str:
    """Keep the characters at the `anchors`, and as many of their neighbours as fit."""
    kept = set(anchors)
    for place in sorted(range(len(name)), key=lambda n: min(abs(n - at) for at in anchors)):
        if _width(_with_gaps(name, {*kept, place})) > WIDEST_NAME:
            break
        kept.add(place)
    return _with_gaps(name, kept)


def _with_gaps(name: str, kept: set[int]) -> str:
    """Return the characters at the `kept` places, with … for each run that is left out."""
    runs = groupby(range(len(name)), kept.__contains__)
    return "".join(_spelled(name, run) if is_kept else "…" for is_kept, run in runs)


def _spelled(name: str, places: Iterable[int]) -> str:
    return "".join(name[place] for place in places).strip()


def _width(text: str) -> int:
    return sum(1 + (east_asian_width(each) in "WF" or each == "…") for each in text)
