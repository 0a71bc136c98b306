"""A finished deal in words, for the terminal."""

from collections.abc import Iterator

from controller.rules.moves import Draw, Pass, Play
from controller.rules.seats import Team
from controller.table.dialogue.describe import describe_entry
from controller.table.dialogue.game import Outcome
from controller.table.log import Entry
from controller.table.match import Scored
from controller.views.games import view_of
from controller.words.text import Joined, Text


def narrate(number: int, scored: Scored, outcome: Outcome) -> Iterator[object]:
    sheet, states = scored.sheet, scored.sheet.states()
    last = states[-1]
    yield Text("Deal {number}: level {level}", number=number, level=last.level)
    for step, before in zip(sheet.steps, states, strict=False):
        if not isinstance(step.move, Draw | Play | Pass) and not before.actions:
            yield Joined(("", describe_entry(Entry((step,)))), "  ")
    game = view_of(last, scored.before)
    for trick, (start, end) in enumerate(
        zip(last.trick_starts, (*last.trick_starts[1:], None), strict=True), 1
    ):
        plays = [action for action in last.actions[start:end] if isinstance(action, Play)]
        if plays:
            told = (Joined((play.seat, game.show(play).cards), " ") for play in plays)
            yield Joined((f"{trick:4}", Joined(tuple(told), " | ")), "  ")
    levels = (Joined((team, scored.after.levels[team]), " ") for team in Team)
    yield Joined((outcome.brief, outcome.title, *levels))
    yield ""
