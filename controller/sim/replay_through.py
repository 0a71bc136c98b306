"""Judges records by acting them out."""

from collections.abc import Callable

from controller.exchange.records import Record, ShengjiRecord
from controller.exchange.replay import Fault, first_lead, play_out, referee
from controller.rules.results import Result
from controller.sim.options import Sensor
from controller.sim.record_actor import NotTakenError, RecordActor
from controller.sim.simulated_table import SimulatedTable, SimulationOptions
from controller.words.text import Text


def _is_only_cards(record: Record) -> bool:
    adjusted = isinstance(record, ShengjiRecord) and record.adjustment
    by_word = record.entered or record.claim or record.let_stand or adjusted
    whole = not record.gaps and not any(p.out or p.unseen or p.forced for p in record.plays or ())
    return bool(record.plays) and whole and not by_word


def judge_through(sensor: Sensor) -> Callable[[Record], Result | Fault]:
    deals = 0

    def judge(record: Record) -> Result | Fault:
        nonlocal deals
        # The table would take a missing pass as spoken, where a record must be refused.
        refereed = referee(record)
        if isinstance(refereed, Fault) or not _is_only_cards(record):
            return refereed
        first, last = first_lead(record), play_out(record)
        assert not isinstance(first, Fault)
        assert not isinstance(last, Fault)
        deals += 1
        sim = SimulatedTable(SimulationOptions(sensor, seed=deals))
        try:
            return RecordActor(sim).act_out(record.game, first, last)
        except NotTakenError as error:
            return Fault(error.play, "not_read", Text("the table says: {said}", said=error.said))
        finally:
            sim.close()

    return judge
