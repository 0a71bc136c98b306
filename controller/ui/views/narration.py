"""A deal in words, for the terminal."""

from collections.abc import Iterator

from controller.rules.moves import Draw, NewTrick, Pass, Play
from controller.rules.seats import Team
from controller.table import notices
from controller.table.describe import describe_action, describe_step
from controller.table.match import DealLog, Match
from controller.ui.views.outcomes import outcome
from controller.ui.views.sheets import brief
from controller.words.text import Joined, Text


def narrate(match: Match, number: int, deal_log: DealLog) -> Iterator[object]:
    """Yield the lines that tell of the match's deal `number`, counted from 1, finished or not."""
    states = deal_log.states()
    last = states[-1]
    yield Text("Deal {number}: level {level}", number=number, level=last.level)
    for step, before in zip(deal_log.steps, states, strict=False):
        if not isinstance(step.move, Draw | Play | Pass | NewTrick) and not before.actions:
            yield Joined(("", describe_step(step)), "  ")
    ends = (*last.trick_starts[1:], None)
    for trick, (start, end) in enumerate(zip(last.trick_starts, ends, strict=True), 1):
        if start and any(at == start and not gap.won for at, gap in last.gaps):
            yield Joined(("    ", Text("Some plays were not seen")), "  ")
        if plays := [describe_action(a) for a in last.actions[start:end] if isinstance(a, Play)]:
            yield Joined((f"{trick:4}", Joined(tuple(plays), " | ")), "  ")
    for foul in last.fouls():
        called = notices.foul(last, foul)
        yield Joined((called.text, called.advice))
    if deal_log.accepted:
        scored = match.scored[number - 1]
        levels = (Joined((team, scored.after.levels[team]), " ") for team in Team)
        title = outcome(scored).title
        yield Joined((brief(scored), title, *levels))
    else:
        yield Text("The recording stops before this deal ends")
    yield ""
