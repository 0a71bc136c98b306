"""Whether the coach is right, and how long it takes: python -m benchmarks.coach GAME

Weaker bots play the deals. Each note is measured again with ten times the samples. In each deal one
more decision is planted, by a bot that takes the engine's last suggestion. That counts as a blunder
if a long measurement finds it costly, and the coach should then report it.
"""

import time
from random import Random

import numpy as np
import typer

from controller.bots import coach
from controller.bots.advice import ranked
from controller.bots.guandan import playout as guandan
from controller.bots.opponents import Strength
from controller.bots.shengji import playout as shengji
from controller.rules.deal import Stage
from controller.rules.games import Game
from controller.rules.seats import SEATS
from harness.bot_deals import bot_of, finished_deal
from harness.reason_checks import coachs_reasons

EFFORTS = {Game.GUANDAN: coach.GUANDAN, Game.SHENGJI: coach.SHENGJI}
OUTCOMES = {Game.GUANDAN: guandan.outcomes, Game.SHENGJI: shengji.outcomes}
# In levels, and in points.
BLUNDER = {Game.GUANDAN: 0.75, Game.SHENGJI: 10}
BLUNDER_SAMPLES = 200


def with_a_planted_move(game, rng):
    """Return a deal, and the moment at which a player took the worst move on offer."""
    after, planted, usual = rng.randrange(60), [], bot_of(Strength.CLUB, rng)

    def player(deal, view):
        is_due = deal.stage is Stage.PLAY and len(deal.actions) >= after and not planted
        if is_due and (advice := ranked(view))[2:]:
            planted.append(len(deal.actions))
            return advice[-1].move
        return usual(deal, view)

    return finished_deal(game, player, rng), planted


def measured(game, deal, moments, samples, rng):
    """Return the mean loss of the actions at these moments."""
    doubted = [d for seat in SEATS for d in coach.decisions(deal, seat) if d.moment in moments]
    return [loss.mean() for loss in coach.losses(doubted, samples, rng, OUTCOMES[game])]


def main(game: Game, deals: int = 300, seed: int = 1) -> None:
    rng, again = Random(seed), np.random.default_rng([seed, 99])
    seconds, still_lost, found, true = [], [], [], []
    # Ten times the most that a note can have had.
    samples = 10 * 2 * EFFORTS[game].confirming
    for _ in range(deals):
        deal, planted = with_a_planted_move(game, rng)
        began = time.process_time()
        noted = [note.moment for seat in SEATS for note in coach.notes(deal, seat)]
        seconds.append(time.process_time() - began)
        true += [is_true for _, is_true in coachs_reasons(deal)]
        still_lost += [loss > 0 for loss in measured(game, deal, noted, samples, again)]
        costs = measured(game, deal, planted, BLUNDER_SAMPLES, again)
        if any(cost >= BLUNDER[game] for cost in costs):
            found.append(planted[0] in noted)
    print(f"{game}, {deals} deals: {sum(still_lost)} of {len(still_lost)} notes still show a loss")
    print(f"{sum(found)} of {len(found)} planted blunders found")
    print(f"{sum(true)} of the {len(true)} reasons that it might have given are true")
    print(f"a deal takes {np.median(seconds):.1f} s of one core, and at most {max(seconds):.1f} s")


if __name__ == "__main__":
    typer.run(main)
