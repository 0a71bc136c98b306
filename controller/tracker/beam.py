"""Keeps the likeliest accounts, and enough kinds of them for later cards to choose from."""

from collections import Counter
from collections.abc import Iterable

from controller.tracker import costs
from controller.tracker.accounts import Account
from controller.tracker.tricks import GameReader

Beam = tuple[Account, ...]


def prune(reader: GameReader, accounts: Iterable[Account]) -> Beam:
    """The cheapest first. Accounts that have come to the same state are merged."""
    ranked = sorted(accounts, key=lambda account: account.cost)
    kept: list[Account] = []
    states: set[object] = set()
    alike: Counter[object] = Counter()
    kinds: set[object] = set()
    for account in ranked:
        if account.cost > ranked[0].cost + costs.HOPELESS:
            break
        before = account.past.telling.deal
        kind = account.past.start, reader.trump(before)
        # No revision can change the start or the trump, so each keeps a place while it has hope.
        if len(kept) >= costs.BEAM and kind in kinds:
            continue
        present = kind, before.stage, before.turn, *(laying.key for laying in account.layings)
        state = present, reader.tally(before)
        if state not in states and alike[present] < costs.ALIKE:
            kinds.add(kind)
            states.add(state)
            alike[present] += 1
            kept.append(account)
    return tuple(kept)
