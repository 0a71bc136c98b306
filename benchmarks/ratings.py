"""Do ratings foretell the next match better than 场分? python -m benchmarks.ratings [SEED]

Each simulated season has 40 players of fixed strength, who meet on 45 evenings for three matches.
Some come less often than others. They draw lots for partners, or mostly play with a regular one.
Each way of ranking backs the pair whose two figures add up to more, from mid-season on.
"""

import sys
from collections import Counter
from datetime import date
from math import exp
from random import Random

from controller.tournament.ratings import START, RatedMatch, Ratings

PLAYERS, EVENINGS, SEASONS = 40, 45, 40
# Of a player's strength, in the logarithm of the odds.
SPREAD = 0.6


def season(rng, loyalty):
    """Yield each match, with its sides' true strengths."""
    strength = {str(n): rng.gauss(0, SPREAD) for n in range(PLAYERS)}
    keenness = [rng.uniform(0.3, 0.9) for _ in range(PLAYERS // 2)]
    for _ in range(EVENINGS):
        came = [(str(2 * n), str(2 * n + 1)) for n, k in enumerate(keenness) if rng.random() < k]
        for _ in range(3):
            pairs = [pair for pair in came if rng.random() < loyalty]
            free = [name for pair in came if pair not in pairs for name in pair]
            rng.shuffle(free)
            pairs += zip(free[::2], free[1::2], strict=True)
            rng.shuffle(pairs)
            for sides in zip(pairs[::2], pairs[1::2], strict=False):
                lead = sum(map(strength.get, sides[0])) - sum(map(strength.get, sides[1]))
                winner = int(rng.random() > 1 / (1 + exp(-lead)))
                yield RatedMatch(date.min, sides, winner, 0), strength


def shares_right(rng, loyalty):
    right, count = Counter(), 0
    for _ in range(SEASONS):
        played, ratings, wins, matches = list(season(rng, loyalty)), Ratings(), Counter(), Counter()
        ratings.follow([match for match, _ in played])
        for number, (match, strength) in enumerate(played):
            names = sum(match.sides, ())
            figures = {
                "true strength": strength,
                "rating": {
                    n: own[-1].after if (own := ratings.changes.get(n)) else START for n in names
                },
                "场分": wins,
                "场分 a match": {n: wins[n] / matches[n] if matches[n] else 0.5 for n in names},
            }
            if number >= len(played) / 2:
                count += 1
                for way, of in figures.items():
                    won, lost = (
                        sum(of[n] for n in match.sides[s]) for s in (match.winner, 1 - match.winner)
                    )
                    right[way] += 0.5 if won == lost else won > lost
            ratings.advance(1)
            wins.update(match.sides[match.winner])
            matches.update(names)
    return f"{count} matches: " + ", ".join(f"{way} {n / count:.1%}" for way, n in right.items())


def main(seed=1):
    for name, loyalty in (("partners by lot", 0), ("regular partners", 0.8)):
        print(f"{name}, {shares_right(Random(seed), loyalty)}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
