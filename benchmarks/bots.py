"""Time the hint engine over whole deals, and count the suggestions that the rules refuse.

OMP_NUM_THREADS=1 python -m benchmarks.bots --deals 100 --seed 1
"""

import argparse
import json
import statistics
import time
from collections.abc import Callable, Iterator
from random import Random
from typing import TypeVar

from controller.bots.advice import groups, suggestions
from controller.bots.view import SeatView, seat_view
from controller.rules.cards import LEVELS, PACK, Suit
from controller.rules.deal import Deal, Stage
from controller.rules.games import PRESETS, Game, Rules
from controller.rules.guandan.deal import GuandanTerms
from controller.rules.guandan.options import GuandanRules
from controller.rules.moves import CloseBidding, Draw, Move, NameTrump, TrackingMode
from controller.rules.refusals import Refusal
from controller.rules.results import Finish
from controller.rules.seats import SEATS, Seat
from controller.rules.shengji.deal import ShengjiDeal, ShengjiTerms

T = TypeVar("T")
# Given the whole deal and one seat's view of it: that seat's move, if it makes one.
Player = Callable[[Deal, SeatView], Move | None]


def new_deal(rules: Rules, chance: Random) -> Deal:
    """A deal from the middle of a match, so with tribute or a banker."""
    level, seat = chance.choice(LEVELS), chance.choice(SEATS)
    if isinstance(rules, GuandanRules):
        previous = Finish(tuple(chance.sample(SEATS, len(SEATS))))
        return GuandanTerms(rules, level, seat, previous).open(TrackingMode.TRACKED)
    return ShengjiTerms(rules, level, seat, seat).open(TrackingMode.TRACKED)


def play_out(deal: Deal, player: Player, chance: Random) -> Deal:
    def make(move: Move | None) -> None:
        nonlocal deal
        after = deal.apply(move) if move else deal
        if isinstance(after, Refusal):
            raise ValueError(f"{move} is refused: {after}")
        deal = after

    def ask(seat: Seat) -> Move | None:
        return player(deal, seat_view(deal, seat, deal.hands[seat].known))

    for draw in _draws(deal, chance):
        make(draw)
        if isinstance(deal, ShengjiDeal) and deal.takes_bids:
            make(ask(draw.seat))
    if isinstance(deal, ShengjiDeal) and deal.stage is Stage.BIDDING:
        make(CloseBidding() if deal.bid else NameTrump(chance.choice(tuple(Suit)), deal.turn))
    while deal.waiting_for:
        move = ask(deal.waiting_for[0])
        if move is None:
            raise ValueError(f"no move at {deal.stage}")
        make(move)
    return deal


def _draws(deal: Deal, chance: Random) -> Iterator[Draw]:
    for index, card in enumerate(chance.sample(PACK, len(SEATS) * deal.hand_size)):
        yield Draw(SEATS[index % len(SEATS)], card)


def _timed(work: Callable[[SeatView], T], view: SeatView, times: list[float]) -> T:
    start = time.process_time()
    answer = work(view)
    times.append(1000 * (time.process_time() - start))
    return answer


def _spread(times: list[float]) -> dict[str, float]:
    cuts = statistics.quantiles(times, n=100)
    return {"median": round(cuts[49], 2), "p99": round(cuts[98], 2), "most": round(max(times), 2)}


def measure(game: Game, deals: int, seed: int) -> dict[str, object]:
    chance, presets = Random(seed), list(PRESETS[game].values())
    hint_ms: list[float] = []
    group_ms: list[float] = []
    refused: list[bool] = []

    def player(deal: Deal, view: SeatView) -> Move | None:
        # Bids are asked for at every draw and take no time, so they would flatter the median.
        found = _timed(suggestions, view, hint_ms if deal.waiting_for else [])
        _timed(groups, view, group_ms)
        refused.extend(isinstance(deal.apply(each.move), Refusal) for each in found)
        return found[0].move if found else None

    for number in range(deals):
        play_out(new_deal(presets[number % len(presets)], chance), player, chance)
    return {
        "game": game,
        "hints": len(hint_ms),
        "suggestions": len(refused),
        "refused": sum(refused),
        "hint_cpu_ms": _spread(hint_ms),
        "groups_cpu_ms": _spread(group_ms),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the hint engine over whole deals.")
    parser.add_argument("--deals", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    for game in Game:
        print(json.dumps(measure(game, given.deals, given.seed)), flush=True)


if __name__ == "__main__":
    main()
