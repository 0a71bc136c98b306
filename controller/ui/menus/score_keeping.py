"""What a phone shows where the score is kept on phones: a result to give, confirm or undo."""

from dataclasses import replace

from controller.rules.deal import Stage
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.results import Finish, Points
from controller.rules.seats import Team
from controller.table import commands
from controller.table.commands import AbandonMatch, StopMatch
from controller.table.match import Match
from controller.table.proposals import (
    Agreement,
    AnswerRequest,
    Confirm,
    EarlyEnd,
    FinalLevels,
    Proposal,
    SidePhone,
)
from controller.table.public_table import PublicTable
from controller.ui.actions import Action, Menu, Then
from controller.ui.forms import Choice, Form
from controller.ui.menus import results
from controller.ui.menus.common import KEEP, Choices
from controller.ui.views.outcomes import last_deal, level_name, outcome, tribute_owed, victory
from controller.words.text import Joined, Text

UNDO = Text("Undo")


def question_for(table: PublicTable, agreement: Agreement, party: SidePhone) -> Menu | None:
    """Return a form with what the other side has entered or asked, if it awaits an answer."""
    assert table.match
    if agreement.request and agreement.may_grant(party):
        return _request(table.match, agreement.request)
    proposals = agreement.to_confirm(party)
    return _is_it_right(table, table.match, agreement, proposals) if proposals else None


def result_form(table: PublicTable) -> Menu | None:
    """Return the form for the result of a deal that is score only."""
    deal = table.deal
    if not (table.match and deal and deal.stage is Stage.SCORING):
        return None
    form = results.of_deal_in_play(table, None)(table)
    assert isinstance(form, Form)
    tribute = (tribute_owed(deal),) if isinstance(deal, GuandanDeal) and deal.payments else ()
    return replace(form, lines=(*last_deal(table.match), *tribute, *form.lines))


def with_undo(form: Menu, table: PublicTable, agreement: Agreement, party: SidePhone) -> Menu:
    """Return the form with the `news` added, and a choice to undo or to withdraw a request."""
    request, choices = agreement.request, dict(form.choices)
    if request and request.by.team is party.team:
        withdraw = AnswerRequest(request, grants=False)
        choices["withdraw"] = Choice(Text("Do not ask"), withdraw, minor=True)
    elif table.match and table.can_undo_score:
        choices["undo"] = Choice(UNDO, _undo(table.match, agreement), minor=True)
    return replace(form, choices=choices, lines=(*news(agreement), *form.lines))


def news(agreement: Agreement) -> tuple[Text, ...]:
    """Return a line about an open or refused request, or else about the last correction."""
    if not (latest := agreement.request or agreement.refused or agreement.changed):
        return ()
    by, what = latest.by.team, _name(latest.line_index, latest.old)
    if agreement.request:
        return (Text("{team} must agree to change {what}", team=by.other, what=what),)
    if agreement.refused:
        return (Text("{team} keep {what} as it is", team=by.other, what=what),)
    if latest.new is None:
        return (Text("{team} took back {what}", team=by, what=what),)
    return (Text("{team} corrected {what}", team=by, what=what),)


def _name(place: int, line: object) -> Text:
    is_end = isinstance(line, EarlyEnd)
    return Text("the end of the match") if is_end else Text("deal {number}", number=place + 1)


def _described(match: Match, place: int, line: object) -> object:
    """Return a line of the score sheet in words."""
    match line:
        case StopMatch():
            return Text("Match stopped")
        case AbandonMatch():
            return Text("Match abandoned")
        case FinalLevels(levels, winner):
            named = (Joined((team, level_name(match.standing, levels[team])), " ") for team in Team)
            won = (victory(winner),) if winner is not None and levels[0] == levels[1] else ()
            return Joined((Text("Final levels"), *named, *won))
    assert isinstance(line, Finish | Points)
    scored = match.scored[place]
    told = outcome(replace(scored, result=line, after=scored.before.after(line)))
    heading = Joined((Text("Deal {number}", number=place + 1), told.title))
    return Joined((heading, told.brief, *told.lines), "\n")


def _undo(match: Match, agreement: Agreement) -> Menu:
    place, line = len(agreement.sheet) - 1, agreement.sheet[-1]
    choices: Choices = {**KEEP, "yes": Choice(UNDO, commands.UndoScore())}
    title = Text("Undo {what}?", what=_name(place, line))
    return Form(title, choices, lines=(_described(match, place, line),), key="undo")


def _request(match: Match, request: Proposal) -> Menu:
    by, what = request.by.team, _name(request.line_index, request.old)
    lines = [_described(match, request.line_index, request.old)]
    title, yes = Text("{team} ask to undo {what}", team=by, what=what), UNDO
    if request.new is not None:
        title = Text("{team} ask to correct {what}", team=by, what=what)
        yes = Text("Correct it")
        lines.append(
            Text("Instead: {result}", result=_described(match, request.line_index, request.new))
        )
    choices: Choices = {
        "keep": Choice(Text("Keep it"), AnswerRequest(request, grants=False)),
        "grant": Choice(yes, AnswerRequest(request, grants=True)),
    }
    return Form(title, choices, lines=tuple(lines), key="request")


def _is_it_right(
    table: PublicTable, match: Match, agreement: Agreement, proposals: tuple[Proposal, ...]
) -> Menu:
    disputes: Choices = {
        str(each.line_index): Choice(
            "",
            _dispute(table, match, agreement, each),
            _described(match, each.line_index, each.new),
        )
        for each in proposals
    }
    which = Form(Text("Which is wrong?"), disputes, key="which_is_wrong")
    wrong = which if len(disputes) > 1 else next(iter(disputes.values())).command
    choices: Choices = {
        "wrong": Choice(Text("That is wrong"), wrong),
        "agree": Choice(Text("Agree"), Confirm(proposals)),
    }
    entered = Text("{team} entered this, and it counts for now", team=proposals[-1].by.team)
    lines = (*news(agreement), entered, *(choice.value for choice in disputes.values()))
    return Form(Text("Is this right?"), choices, lines=lines, key="confirm")


def _dispute(table: PublicTable, match: Match, agreement: Agreement, wrong: Proposal) -> Action:
    """Ask for the right result. The last line of the sheet can be taken back instead."""
    if isinstance(wrong.new, EarlyEnd):
        return _undo(match, agreement)
    form = results.of_scored(match.scored[wrong.line_index], Then(results.give, wrong.line_index))(
        table
    )
    assert isinstance(form, Form)
    if not (table.can_undo_score and wrong.line_index == len(agreement.sheet) - 1):
        return form
    undo = Choice(UNDO, _undo(match, agreement), minor=True)
    return replace(form, choices={**form.choices, "undo": undo})
