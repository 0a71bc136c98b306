"""The lines of a stored log, and how copies of a log are merged. Matches and events share this.

A log is a list of lines, one for each entry. A line keeps its place for good, so that copies of
the same log can be laid side by side, and each can fill the gaps in the others.
"""

from collections.abc import Sequence
from itertools import zip_longest

UNKNOWN = b""
"""Stands in for an entry of which this copy knows nothing."""
MOVES = b"-"
"""Stands in for a match's entry that is known only to have made or amended moves."""


def merge_lines(one: Sequence[bytes], other: Sequence[bytes]) -> list[bytes] | None:
    """Merge two copies of a log. Return None if they have different entries in the same place."""
    merged = []
    for pair in zip_longest(one, other, fillvalue=UNKNOWN):
        known = set(pair) - {UNKNOWN, MOVES}
        if len(known) > 1:
            return None
        merged.append(known.pop() if known else max(pair))
    return merged
