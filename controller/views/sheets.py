"""A match's score sheet and chart, and a finished deal step by step with all hands open."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from controller.rules.cards import LEVELS
from controller.rules.deal import Deal
from controller.rules.moves import Play
from controller.rules.seats import SEATS, Team
from controller.table import notices
from controller.table.dialogue.describe import describe_action
from controller.table.dialogue.dialog import CLOSE, Dialog, Next, Option, Swap, Tile
from controller.table.dialogue.games import DIALOGUES
from controller.table.dialogue.prompts import ending
from controller.table.match import Match, Scored
from controller.views.panels import panel
from controller.views.shared import header
from controller.words.speech import Language, Wording, say
from controller.words.text import Joined, Text
from display.scene import Chart, Scene

ROWS_A_PAGE = 8
SHEET_HEADING = ("#", Text("Result"), *Team)


def _chart(match: Match) -> Chart:
    standings = [match.scored[0].before, *(scored.after for scored in match.scored)]
    lines = tuple(
        tuple(LEVELS.index(standing.levels[team]) for standing in standings) for team in Team
    )
    return Chart(lines, tuple(say(level, Language.ENGLISH) for level in LEVELS))


def brief(match: Match, scored: Scored) -> object:
    """A deal's result in a few words, marked if it is not simply what the table saw."""
    marks = {
        Text("unconfirmed"): scored.deal_log.unconfirmed,
        Text("corrected"): bool(scored.deal_log.corrections),
        Text("for a foul"): scored.result.by_foul,
        Text("with a foul"): not scored.result.by_foul and bool(scored.deal_log.fouls),
    }
    return Joined((DIALOGUES[match.setup.game].outcome(scored).brief, *filter(marks.get, marks)))


def sheet_rows(match: Match) -> list[tuple[object, ...]]:
    numbered = enumerate(match.scored, 1)
    return [(number, brief(match, scored), *scored.after.levels) for number, scored in numbered]


def standing_in_words(match: Match) -> object:
    if match.over and not match.abandoned:
        return ending(match)
    return Joined(tuple(Joined((team, match.standing.levels[team]), " ") for team in Team))


def score_sheet(match: Match, more: Sequence[Option], page: int = 0) -> Dialog:
    """The latest deals first come into view; earlier pages follow."""
    rows = sheet_rows(match)
    end = len(rows) - page * ROWS_A_PAGE
    options = [Option("review", Text("Review a deal"), lambda: _choose_deal(match)), *more]
    if len(rows) > ROWS_A_PAGE:
        following = (page + 1) * (end > ROWS_A_PAGE)
        options.append(
            Option(
                "page",
                Text("More"),
                lambda: Swap(score_sheet(match, more, following).at("page")),
            )
        )
    grid = (SHEET_HEADING, *rows[max(0, end - ROWS_A_PAGE) : end])
    return Dialog(
        "sheet",
        Text("Score sheet"),
        (*options, CLOSE),
        players=match.setup.players,
        grid=grid,
        figure=_chart(match),
    )


def result_picture(match: Match, day: date, language: Language) -> Scene:
    words = Wording(language, match.setup.players)
    title = ending(match) if match.over else Text("Score sheet")
    tiles = tuple(Tile(team, match.standing.levels[team], team) for team in Team)
    lines = (Text("Deals played: {count}", count=len(match.scored)),)
    shown = panel(Dialog("result", title, (), lines, tiles, figure=_chart(match)), None, words)
    top = replace(header(match, None, words), subtitle=day.isoformat(), badges=())
    return Scene(top, keys=(), panel=shown)


def _choose_deal(match: Match) -> Dialog:
    def option(number: int) -> Option:
        scored = match.scored[number]

        def review() -> Next:
            deal = scored.deal_log.states()[-1]
            return (
                _review(deal, 0, match.setup.players)
                if deal.actions
                else notices.info(Text("Only the score of that deal was kept"))
            )

        return Option(
            str(number),
            Text("Deal {number}", number=number + 1),
            review,
            brief(match, scored),
        )

    return Dialog(
        "review_which",
        Text("Review a deal"),
        tuple(map(option, reversed(range(len(match.scored))))),
        players=match.setup.players,
    )


def _review(deal: Deal, done: int, players: tuple[str, ...]) -> Dialog:
    """The hands after so many actions. A watched hand shows the cards that it went on to play."""
    plays = [index + 1 for index, action in enumerate(deal.actions) if isinstance(action, Play)]
    tricks = [start for start in deal.trick_starts if start > done]

    def go(key: str, label: Text, to: int) -> Option:
        return Option(key, label, lambda: Swap(_review(deal, to, players).at(key)))

    options = (
        go("next", Text("Next play"), next((at for at in plays if at > done), done)),
        go("trick", Text("Next trick"), (*tricks, len(deal.actions))[0]),
        go("back", Text("Play before"), max((at for at in plays if at < done), default=0)),
        CLOSE,
    )
    hands = tuple(
        (seat, tuple(sorted(deal.held_before(done, seat), key=deal.strength, reverse=True)))
        for seat in SEATS
    )
    fouls = [foul for foul in deal.fouls() if not done or foul.play == done - 1]
    lines = tuple(notices.foul(deal, foul).text for foul in fouls)
    if not done:
        return Dialog(
            "review",
            Text("The hands at level {level}", level=deal.level),
            options,
            lines,
            cards=hands,
            about=deal,
            players=players,
        )
    number = deal.trick_number(done - 1)
    so_far = (a for a in deal.actions[deal.trick_starts[number - 1] : done] if isinstance(a, Play))
    title = Joined(
        (Text("Trick {number}", number=number), *tuple(map(describe_action, so_far))[-4:])
    )
    return Dialog("review", title, options, lines, cards=hands, about=deal, players=players)
