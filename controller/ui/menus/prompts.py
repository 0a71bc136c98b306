"""Prompts: the pages that the table shows by itself. It follows the play behind all of them."""

from collections.abc import Callable, Sequence

from controller.rules.cards import Cards
from controller.rules.deal import Stage
from controller.rules.moves import TrackingMode
from controller.rules.results import Result
from controller.rules.seats import SEATS, Team
from controller.rules.shengji.order import points_in
from controller.table import commands, notices
from controller.table.buttons import Button
from controller.table.notices import Notice
from controller.table.public_table import PublicTable
from controller.ui.actions import Menu, Open, Page, Scope, Then
from controller.ui.forms import Choice, Form
from controller.ui.menus import results
from controller.ui.menus.common import Choices, FormKey
from controller.ui.menus.entries import MenuEntry, choices_of, main_menu
from controller.ui.menus.games import MENUS
from controller.ui.menus.new_match import NEW_MATCH, new_match
from controller.ui.views.outcomes import ending, level_tiles, outcome, who_draws
from controller.words.text import Joined, Text

MOST_FOULS = 2
# A question offers the likeliest rival result, and any other that has this chance.
WORTH_OFFERING = 0.03


def current_prompt(table: PublicTable, entries: Callable[[], Sequence[MenuEntry]]) -> Page | None:
    """Return the page with what the table most needs to say or ask now, or None."""
    match, public = table.match, table.public
    if table.unsaved:
        return Page(_cannot_save, table.unsaved)
    if not match:
        return Page(new_match)
    if table.broken:
        return Page(_cannot_replay)
    # Once the next deal is under way, it is too late to ask.
    begun = public and (
        public.counted.actions or public.deal.result or public.deal.mode is TrackingMode.SCORE_ONLY
    )
    if match.scored and match.scored[-1].deal_log.unconfirmed and not (begun or match.abandoned):
        return Page(_question, len(match.scored) - 1)
    if not public:
        return Page(match_over, tuple(entries()))
    if table.announced:
        return Page(_result, table.announced)
    deal = public.deal
    if deal.stage is Stage.DEALING and any(hand.count > deal.hand_size for hand in deal.hands):
        return Page(misdeal)
    return MENUS[table.game].stage_page(table)


def opened_by(table: PublicTable, button: Button) -> Open | None:
    """Return the page that a press opens before the first lead, in place of its usual meaning."""
    if not (public := table.public):
        return None
    deal = public.deal
    page = MENUS[table.game].opened_by(table, button) if public.turn is None else None
    is_dealing = deal.stage is Stage.DEALING and not deal.takes_bids
    if is_dealing and button is Button.PLAY and any(hand.count for hand in deal.hands):
        page = Page(misdeal)
    return Open(page, Scope.DEAL) if page else None


def misdeal(table: PublicTable) -> Menu | Notice:
    """Ask whether to play on or deal again when the scanned hands have the wrong sizes."""
    if not ((deal := table.deal) and deal.stage is Stage.DEALING):
        return notices.NOT_NOW
    counts = Joined(tuple(Joined((seat, deal.hands[seat].count), " ") for seat in SEATS))
    advice = Text(
        "Each hand needs {size}. Count them: if they are right, play on", size=deal.hand_size
    )
    choices: Choices = {
        "play_on": Choice(Text("Play on"), commands.FinishDealing()),
        "redeal": Choice(Text("Deal again"), commands.DealAgain()),
    }
    return Form(Text("The counts are wrong"), choices, lines=(counts, advice), key=FormKey.MISDEAL)


def match_over(table: PublicTable, entries: Sequence[MenuEntry]) -> Menu:
    """Return the winners' screen. `entries` are those of the main menu."""
    match = table.match
    assert match
    choices: Choices = {
        "new": Choice(NEW_MATCH, Page(new_match)),
        **choices_of([each for each in entries if each.key == "standings"]),
        "menu": Choice(Text("Menu"), main_menu(table, entries), kiosk_only=True),
    }
    last = outcome(match.scored[-1]).lines if match.scored and not match.stopped else ()
    lines = (*last, Text("Deals played: {count}", count=len(match.scored)))
    levels = level_tiles(match)
    return Form(ending(match), choices, lines=lines, tiles=levels, key=FormKey.MATCH_OVER)


def _cannot_save(_: PublicTable, cause: Text) -> Menu:
    choices: Choices = {
        "retry": Choice(Text("Try again"), commands.SaveAgain()),
        "play_on": Choice(Text("Play on unsaved"), commands.SaveAgain(or_keep_in_memory=True)),
    }
    lines = cause, Text("Unsaved play is lost if the power goes")
    return Form(Text("The last step could not be saved"), choices, lines=lines, key="cannot_save")


def _cannot_replay(table: PublicTable) -> Menu:
    choices: Choices = {
        "resume": Choice(Text("Resume from the last good move"), commands.ResumeLog()),
        "new": Choice(NEW_MATCH, Page(new_match)),
    }
    line = Text("Saved steps that cannot be replayed: {count}", count=table.broken)
    return Form(Text("The saved match is damaged"), choices, lines=(line,), key="cannot_replay")


def _question(table: PublicTable, number: int) -> Menu:
    """Ask which of the likeliest results a deal had, when the tracker is unsure."""
    assert table.match
    scored, give = table.match.scored[number], Then(results.give, number)
    accepted = scored.deal_log.accepted
    assert accepted
    rivals = [r for n, r in enumerate(accepted.rivals) if not n or r.chance >= WORTH_OFFERING]
    offered = [accepted.result, *(rival.result for rival in rivals)]
    title, answers = results.telling_apart(scored.before, offered)
    choices: Choices = {str(n): Choice(answers[n], give(each)) for n, each in enumerate(offered)}
    choices["other"] = Choice(Text("Another result"), results.of_scored(scored, give))
    line = Text("Deal {number}. With no answer, the first stands", number=number + 1)
    return Form(title, choices, lines=(line,), key=FormKey.QUESTION, back="other")


def _result(table: PublicTable, result: Result) -> Menu:
    """Announce the result of the deal in play, which stands unless it is contested."""
    match, deal = table.with_announced, table.deal
    assert match
    assert deal
    scored = match.scored[-1]
    told, before, after = outcome(scored), scored.before.levels, scored.after.levels
    moved = (
        Text("{team}: {old} → {new}", team=team, old=before[team], new=after[team])
        for team in Team
        if before[team] is not after[team]
    )
    fouls = (notices.foul(deal, foul).text for foul in table.fouls[:MOST_FOULS])
    correcting = Open(results.of_deal_in_play(table, result), Scope.RESULT)
    choices: Choices = {
        "accept": Choice(Text("Accept"), commands.AcceptResult(result)),
        "correct": Choice(Text("That is wrong"), correcting),
    }
    cards: tuple[tuple[Text, Cards], ...] = ()
    if (kitty := table.kitty) and kitty.cards:
        worth = Text(
            "Kitty {points} ×{times}", points=points_in(kitty.cards), times=kitty.multiplier
        )
        in_order = tuple(sorted(kitty.cards, key=deal.strength, reverse=True))
        cards = ((worth if kitty.multiplier else Text("Kitty"), in_order),)
    elif kitty:
        choices["kitty"] = Choice(Text("Show the kitty"), commands.ShowKitty())
    return Form(
        told.title,
        choices,
        lines=(*told.lines, *moved, *fouls, *who_draws(match)),
        tiles=told.tiles,
        cards=cards,
        key=FormKey.RESULT,
        back="correct",
    )
