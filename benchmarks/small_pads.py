"""How many deals are scored right when a pad reads only so many tags: `[DEALS] [SEED]`.

The players and the readers are otherwise faultless. Either the players ignore the limit, or they
lay a large play in several goes, sliding each part off the pad before the next.
"""

import sys
from random import Random

from controller.rules.games import PRESETS, Game, default_preset
from controller.rules.moves import TrackingMode
from controller.sim.simulated_table import SimulatedTable, SimulationOptions
from controller.sim.surface import FANNED
from controller.sim.trial import Trial
from controller.sim.truth import plain_bot
from controller.table.log import NewMatch

GO_SECONDS = 1.5


def limit_pads(rig, most, in_goes):
    """Let each pad power only the `most` tags that have lain on it longest."""
    pads = rig.surface
    lay, lift = pads.lay, pads.lift
    for wire in pads._wires:
        wire._device._tags_in = lambda zone: pads.field(zone)[:most]

    def lay_in_goes(zone, cards, arrangement=FANNED, hidden=()):
        if arrangement.face_up and len(pads.lying[zone]) + len(cards) > most:
            lift(zone)
        while arrangement.face_up and len(cards) > most:
            lay(zone, cards[:most], arrangement)
            rig.wait(GO_SECONDS)
            lift(zone, cards[:most])
            cards = cards[most:]
        lay(zone, cards, arrangement, hidden)

    if in_goes:
        pads.lay = lay_in_goes


def main(deals="25", seed="1"):
    for most, in_goes in ((108, False), (10, False), (5, False), (5, True)):
        for game in Game:
            rig = SimulatedTable(SimulationOptions(seed=int(seed)))
            limit_pads(rig, most, in_goes)
            setup = NewMatch(game, PRESETS[game][default_preset(game)], TrackingMode.WATCHED)
            trial = Trial(rig, setup, plain_bot(Random(seed)))
            list(trial.deals(int(deals)))
            rig.close()
            found = trial.summary
            print(
                f"at most {most}{', in goes' * in_goes}, {game.value}: {found.deals} deals,",
                f"{found.deals - found.wrong_scores - found.stuck} right, {found.unaided} unaided,",
                f"{found.silent_wrong} silently wrong;",
                f"{found.wrong_plays} of {found.plays} plays wrong",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
