"""A match's score sheet, its chart, and a picture of its result."""

from dataclasses import replace
from datetime import date

from controller.rules.cards import LEVELS
from controller.rules.seats import Team
from controller.table.match import Match, ScoredDeal
from controller.ui.forms import Form, Grid
from controller.ui.views.outcomes import ending, level_tiles, outcome
from controller.ui.views.panels import panel
from controller.ui.views.shared_screen import header
from controller.words.shortening import shortened
from controller.words.text import Joined, Seated, Text
from controller.words.translation import Language, Wording, say
from display.scene import Chart, Scene

SCORE_SHEET = Text("Score sheet")


def chart(match: Match) -> Chart:
    """Return the chart of both teams' levels, deal by deal. A deal must have been scored."""
    standings = [match.scored[0].before, *(scored.after for scored in match.scored)]
    lines = tuple(
        tuple(LEVELS.index(standing.levels[team]) for standing in standings) for team in Team
    )
    return Chart(lines, tuple(say(level, Language.ENGLISH) for level in LEVELS))


def brief(scored: ScoredDeal) -> object:
    """Return a deal's result in a few words, marked if it is unconfirmed, corrected or fouled."""
    marks = {
        Text("unconfirmed"): scored.deal_log.unconfirmed,
        Text("corrected"): bool(scored.deal_log.corrections),
        Text("for a foul"): scored.result.by_foul,
        Text("with a foul"): not scored.result.by_foul and bool(scored.deal_log.fouls),
    }
    return Joined((outcome(scored).brief, *filter(marks.get, marks)))


def sheet_grid(match: Match) -> Grid:
    """Return the score sheet: a heading, and each deal's result and the levels after it."""
    rows = (
        (number + 1, Seated(brief(scored), match.players_in(number)), *scored.after.levels)
        for number, scored in enumerate(match.scored)
    )
    # Long names in the heading would shrink every row.
    fit = all(shortened(name) == name for name in match.players)
    teams = (team if fit else Seated(team, ()) for team in Team)
    return (("#", Text("Result"), *teams), *rows)


def substitutions(match: Match) -> tuple[Text, ...]:
    """Return a line for each substitute in the match."""
    return tuple(
        Text(
            "From deal {number}, {new} plays for {old}",
            number=each.deal + 1,
            new=Seated(each.seat, match.players_in(each.deal)),
            old=Seated(each.seat, match.players_in(each.deal - 1)),
        )
        for each in match.substitutes
    )


def standing_in_words(match: Match) -> object:
    """Return who won a finished match, or else both teams' levels."""
    if match.over and not match.abandoned:
        return ending(match)
    levels = match.standing.levels
    return Joined(tuple(Text("{names}: {level}", names=team, level=levels[team]) for team in Team))


def result_picture(match: Match, day: date, language: Language) -> Scene:
    """Return the scene for the picture of a match that players can share."""
    words = Wording(language, match.players)
    form: Form[None] = Form(
        ending(match) if match.over else SCORE_SHEET,
        {},
        lines=(Text("Deals played: {count}", count=len(match.scored)), *substitutions(match)),
        tiles=level_tiles(match),
        figure=chart(match),
    )
    top = replace(header(match, None, words), subtitle=day.isoformat(), badges=())
    return Scene(top, keys=(), panel=panel(form, None, words))
