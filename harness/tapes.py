"""Tapes of the text bridge, recorded from the simulated players."""

from random import Random

from controller.exchange.export import records
from controller.exchange.tag_maps import write_tags
from controller.rules.games import PRESETS, default_preset
from controller.rules.moves import TrackingMode
from controller.sim.pads import TAGS
from controller.sim.simulated_table import SimulatedTable, SimulationOptions
from controller.sim.trial import Trial
from controller.sim.truth import plain_bot
from controller.station.station import Feature
from controller.table.log import NewMatch
from hardware import bridge_lines
from hardware.events import Sweep


class _Recorder(Feature):
    def __init__(self, file):
        self._file, self._now = file, 0

    def step(self, now):
        self._now = now

    def intercept(self, given):
        if isinstance(given, Sweep):
            line = bridge_lines.encode("SCAN", given.zone, 1, *sorted(given.tags))
            self._file.write(b"%.3f %s" % (self._now, line))
        return False


def record_tape(path, game, deals, seed=1):
    """Write a tape, and `tags.csv` beside it. Returns the records of the last match on it."""
    write_tags(path.with_name("tags.csv"), TAGS)
    with path.open("wb") as file:
        sim = SimulatedTable(
            SimulationOptions(seed=seed),
            equip=lambda station: station.features.append(_Recorder(file)),
        )
        setup = NewMatch(game, PRESETS[game][default_preset(game)], TrackingMode.WATCHED)
        trial = Trial(sim, setup, plain_bot(Random(seed)))
        *_, match = trial.deals(deals)
        sim.close()
    return [record for record in records(match) if "result" in record]
