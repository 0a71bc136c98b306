"""How far an event has come, and which results it lacks."""

from math import ceil, log2

from controller.tournament.changes import TableInRound
from controller.tournament.event import Event
from controller.tournament.setup import Format


def planned_rounds(event: Event) -> int:
    """Return the number of rounds before any knockout.

    Unless the organiser has chosen it, a round robin lets everybody meet. A Swiss or rotating event
    then has one round more than a knockout would need, or fewer if the field is small.
    """
    setup = event.setup
    size = max(len(event.rounds[0].by_entrant if event.rounds else event.playing), 2)
    everybody = size - 1 + size % 2
    if setup.format is Format.KNOCKOUT:
        return 0
    if setup.format is Format.ROUND_ROBIN:
        return min(setup.rounds or everybody, everybody)
    return setup.rounds or min(ceil(log2(size)) + 1, everybody, size // 2 + 1)


def is_over(event: Event) -> bool:
    """Say whether the last round has been played, or the organiser has ended the event."""
    last = event.round
    if event.ended or last is None or not last.done:
        return event.ended
    if last.knockout:
        return sum(n in event.playing for each in last.meetings for n in each.winners) < 2
    return last.number >= planned_rounds(event) and not event.setup.finalists


def missing_results(event: Event) -> list[TableInRound]:
    """Return the tables that have no result, although their round is past."""
    past = event.rounds if event.ended else event.rounds[:-1]
    return [played.place(table) for played in past for table in played.unfinished]
