"""Looks ahead: can a field be paired for so many more rounds, with nobody together twice?"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import chain, combinations, count

from controller.tournament import pairing

Pairs = list[tuple[int, int]]
"""Those who are put together in one round: opponents, or rotating partners."""
PastPairs = Collection[frozenset[int]]

ATTEMPTS = 120
_NOISE = 1000


def is_always_pairable(
    players: Collection[int], met: PastPairs, byes_per_round: int, rounds: int
) -> bool:
    """Say whether the rounds can all be paired, however each is drawn.

    By Dirac's theorem, a field can be paired while each is still free to meet half of it.
    """
    times = Counter(chain.from_iterable(two for two in met if all(n in players for n in two)))
    return max(times.values(), default=0) + rounds <= (len(players) - byes_per_round) // 2


@dataclass(frozen=True)
class PairingOptions:
    """Who may still be put together, and how many more byes each player may have."""

    unmet: frozenset[tuple[int, int]]
    """Each has the lower number first."""
    byes_left: Mapping[int, int]
    byes_per_round: int
    """How many have a bye in each round."""

    @staticmethod
    def sharing_byes(
        byes: Mapping[int, int], met: PastPairs, byes_per_round: int, rounds: int
    ) -> "PairingOptions":
        """Allow each player no more byes than an even share. `byes` has those that each has had."""
        shares = ({n: max(most - had, 0) for n, had in byes.items()} for most in count())
        left = next(each for each in shares if sum(each.values()) >= byes_per_round * rounds)
        unmet = (two for two in combinations(sorted(byes), 2) if frozenset(two) not in met)
        return PairingOptions(frozenset(unmet), left, byes_per_round)

    def with_any_byes(self, rounds: int) -> "PairingOptions":
        return replace(self, byes_left=dict.fromkeys(self.byes_left, rounds))

    def after(self, pairs: Iterable[tuple[int, int]]) -> "PairingOptions":
        used = {(min(two), max(two)) for two in pairs}
        seated = set(chain.from_iterable(used))
        left = {n: byes - (n not in seated) for n, byes in self.byes_left.items()}
        return PairingOptions(self.unmet - used, left, self.byes_per_round)

    def allows(self, rounds: int) -> bool:
        return self._upper_bound(rounds) == rounds == len(self.schedule(rounds))

    def schedule(self, rounds: int) -> list[Pairs]:
        """Return the longest schedule that is found, of at most so many rounds.

        Rounds are paired at random. At a dead end, ever more of the last ones are paired again.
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
            # 2, 4, 2, 8, 2, 4, 2, 16...: most dead ends were entered lately.
            del path[-2 * ((attempt + 1) & -(attempt + 1)) :]
        return best

    def _choices(self) -> Counter[int]:
        return Counter(chain.from_iterable(self.unmet))

    def _upper_bound(self, rounds: int) -> int:
        """Return the most rounds, up to these, in which each has someone to meet or else a bye."""
        choices = self._choices()

        def has_room(rounds: int) -> bool:
            short = {n: max(rounds - choices[n], 0) for n in self.byes_left}
            enough = all(short[n] <= max(left, 0) for n, left in self.byes_left.items())
            return enough and sum(short.values()) <= self.byes_per_round * rounds

        return next(filter(has_room, range(rounds, -1, -1)))

    def _any_round(self, rounds: int, attempt: int) -> Pairs:
        """Pair one of the next `rounds`. The byes go first to those who cannot do without."""
        players, choices = sorted(self.byes_left), self._choices()
        size = len(players)

        def cost(one: int, other: int) -> int | None:
            noise = hash((attempt, rounds, one, other)) % _NOISE
            if other < size:
                return noise if (players[one], players[other]) in self.unmet else None
            if one >= size or self.byes_left[players[one]] <= 0:
                return None
            return noise + size * _NOISE * (choices[players[one]] >= rounds)

        found = pairing.cheapest_pairs(size + self.byes_per_round, cost) or []
        return [(players[one], players[other]) for one, other in found if other < size]
