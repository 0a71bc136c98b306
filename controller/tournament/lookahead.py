"""Looks ahead: can a field be paired for several more rounds, with no pair repeated?"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain, combinations, count

from controller.tournament import pairing

Pairs = list[tuple[int, int]]
"""The entrants who are put together in one round: opponents, or rotating partners."""
PastPairs = Collection[frozenset[int]]

# The search for a schedule backs out of a dead end at most this often.
ATTEMPTS = 120
# The range of the pseudo-random costs that make each attempt pair differently.
_NOISE = 1000


def is_always_pairable(
    players: Collection[int], met: PastPairs, byes_per_round: int, rounds: int
) -> bool:
    """Say whether all the rounds can surely be paired, however each of them is drawn.

    By Dirac's theorem, a field can be paired while each player is still free to meet half of it.
    """
    times = Counter(chain.from_iterable(two for two in met if all(n in players for n in two)))
    return max(times.values(), default=0) + rounds <= (len(players) - byes_per_round) // 2


@dataclass(frozen=True)
class PairingOptions:
    """The pairs that may still be drawn, and how many more byes each player may have."""

    unmet: frozenset[tuple[int, int]]
    """The pairs that have not been together, each with the lower number first."""
    byes_left: Mapping[int, int]
    byes_per_round: int

    @staticmethod
    def sharing_byes(
        byes: Mapping[int, int], met: PastPairs, byes_per_round: int, rounds: int
    ) -> "PairingOptions":
        """Return options in which no player gets more than an even share of the byes.

        `byes` gives every player, with the number of byes that the player has had so far.
        """
        shares = ({n: max(most - had, 0) for n, had in byes.items()} for most in count())
        left = next(each for each in shares if sum(each.values()) >= byes_per_round * rounds)
        unmet = (two for two in combinations(sorted(byes), 2) if frozenset(two) not in met)
        return PairingOptions(frozenset(unmet), left, byes_per_round)

    def with_any_byes(self, rounds: int) -> "PairingOptions":
        """Return these options with every player free to have a bye in each of the rounds."""
        return replace(self, byes_left=dict.fromkeys(self.byes_left, rounds))

    def after(self, pairs: Iterable[tuple[int, int]]) -> "PairingOptions":
        """Return the options left after a round with these pairs. Everybody else had a bye."""
        used = {(min(two), max(two)) for two in pairs}
        seated = set(chain.from_iterable(used))
        left = {n: byes - (n not in seated) for n, byes in self.byes_left.items()}
        return PairingOptions(self.unmet - used, left, self.byes_per_round)

    def allows(self, rounds: int) -> bool:
        """Say whether a schedule of this many rounds is found. The search may miss a rare one."""
        return self._upper_bound(rounds) == rounds == len(self.schedule(rounds))

    def schedule(self, rounds: int) -> list[Pairs]:
        """Return the longest schedule that is found, of at most this many rounds.

        Rounds are paired pseudo-randomly, so the same options always give the same schedule. At a
        dead end, the last few rounds are dropped and paired again.
        """
        rounds = self._upper_bound(rounds)
        best: list[Pairs] = []
        path: list[tuple[Pairs, PairingOptions]] = []
        for attempt in range(ATTEMPTS):
            while len(path) < rounds:
                now = path[-1][1] if path else self
                if not (pairs := now._any_round(rounds - len(path), attempt)):
                    break
                path.append((pairs, now.after(pairs)))
            best = max(best, [pairs for pairs, _ in path], key=len)
            if len(path) in (0, rounds):
                break
            # Drop 2, 4, 2, 8, 2, 4, 2, 16... rounds, since most dead ends have a recent cause.
            del path[-2 * ((attempt + 1) & -(attempt + 1)) :]
        return best

    def _choices(self) -> Counter[int]:
        """Count the others with whom each player may still be paired."""
        return Counter(chain.from_iterable(self.unmet))

    def _upper_bound(self, rounds: int) -> int:
        """Return the most rounds, up to `rounds`, for which everybody has enough pairs or byes."""
        choices = self._choices()

        def has_room(rounds: int) -> bool:
            short = {n: max(rounds - choices[n], 0) for n in self.byes_left}
            enough = all(short[n] <= max(left, 0) for n, left in self.byes_left.items())
            return enough and sum(short.values()) <= self.byes_per_round * rounds

        return next(filter(has_room, range(rounds, -1, -1)))

    def _any_round(self, rounds: int, attempt: int) -> Pairs:
        """Pair the first of `rounds` more rounds. Byes go first to the players who need them."""
        players, choices = sorted(self.byes_left), self._choices()
        size = len(players)

        # The places from `size` on stand for the byes.
        def cost(one: int, other: int) -> int | None:
            noise = hash((attempt, rounds, one, other)) % _NOISE
            if other < size:
                return noise if (players[one], players[other]) in self.unmet else None
            if one >= size or self.byes_left[players[one]] <= 0:
                return None
            return noise + size * _NOISE * (choices[players[one]] >= rounds)

        found = pairing.cheapest_pairs(size + self.byes_per_round, cost) or []
        return [(players[one], players[other]) for one, other in found if other < size]
