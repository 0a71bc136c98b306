"""The menu's entries for the match and the deal in play. A new entry is one more item here."""

from controller.rules.cards import LEVELS, Cards, Rank
from controller.rules.deal import Stage
from controller.rules.games import Game
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import LetStand, LowerTrackingMode, TrackingMode
from controller.rules.seats import Seat, Team
from controller.table import commands, notices
from controller.table.match import Match
from controller.table.notices import Notice
from controller.table.public_table import PublicTable
from controller.ui.actions import Action, AnyPage, Menu, Open, Page, Scope, Then
from controller.ui.forms import YES, Choice, Form
from controller.ui.menus import players, results
from controller.ui.menus.common import (
    CANCEL,
    Choices,
    FormKey,
    any_seat,
    confirm,
    confirm_with_care,
)
from controller.ui.menus.entries import MatchPhase, MenuEntry, MenuGroup
from controller.ui.menus.games import MENUS
from controller.ui.menus.picker import pick_cards
from controller.ui.menus.prompts import misdeal
from controller.ui.views.outcomes import level_tiles, verdict
from controller.words.names import TRACKING_MODES
from controller.words.text import Text

STOP, ABANDON = Text("Stop here: the higher level wins"), Text("Abandon the match")
_SET_LEVELS, _DEAL_AGAIN = Text("Set levels"), Text("Deal again")
_LOOK_BACK = confirm(
    "look_back",
    Text("Look back at this deal?"),
    Text("Look back"),
    commands.ListPlays(only_last=False),
    Text("Everyone will see the past tricks, and that is noted"),
)
_REDEAL = confirm("redeal", Text("Throw in this deal?"), _DEAL_AGAIN, commands.DealAgain())


def table_entries(table: PublicTable) -> list[MenuEntry]:
    """Return the entries that apply now, in the order that their groups show them."""
    match, deal = table.match, table.deal
    if not match or table.broken:
        return []
    watched = _while_watched(table) if deal and deal.mode is not TrackingMode.SCORE_ONLY else []
    return [*(_of_deal(table, match, watched) if deal else ()), *_of_match(table, match)]


def _in_deal(
    key: str, label: object, page: AnyPage, first_in: MatchPhase = MatchPhase.NEVER
) -> MenuEntry:
    return MenuEntry(key, label, Open(page, Scope.DEAL), MenuGroup.DEAL, first_in)


def _of_deal(table: PublicTable, match: Match, watched: list[MenuEntry]) -> list[MenuEntry]:
    # The page stays open if the table scores that deal meanwhile, and then mends its result.
    result = results.of_deal_in_play(table, None)
    in_any_deal = MatchPhase.FIRST_DEAL | MatchPhase.IN_PLAY | MatchPhase.BETWEEN_DEALS
    return [
        MenuEntry("result", Text("This deal's result is…"), result, MenuGroup.DEAL, in_any_deal),
        *watched,
        *(_in_deal(*entry) for entry in MENUS[match.setup.game].entries),
        _in_deal("redeal", _DEAL_AGAIN, _REDEAL),
    ]


def _while_watched(table: PublicTable) -> list[MenuEntry]:
    """Return the entries for a deal whose plays the table is following."""
    who_leads = any_seat("leader", Text("Who leads?"), Then(commands.CallLead))
    mend_last = commands.ListPlays(only_last=True)
    whose_cards = any_seat("whose_cards", Text("Whose cards?"), Then(_pick_for))
    score_only = Text("Keep score only")
    lower = _in_deal("score_only", score_only, _lower(TrackingMode.SCORE_ONLY, score_only))
    return [
        _in_deal("lead", Text("A new trick: who leads?"), who_leads, MatchPhase.IN_PLAY),
        MenuEntry(
            "mend_last", Text("Mend the last play"), mend_last, MenuGroup.DEAL, MatchPhase.IN_PLAY
        ),
        _in_deal("mend_play", Text("Mend an earlier play"), _LOOK_BACK),
        _in_deal("pick", Text("Pick the cards by hand"), whose_cards),
        _in_deal("foul", Text("The last foul"), Page(_last_foul)),
        _in_deal("claim", Text("Claim or concede"), Page(_claim)),
        *([lower] if table.config.can_only_score else []),
    ]


def _of_match(table: PublicTable, match: Match) -> list[MenuEntry]:
    def entry(
        key: str, label: Text, action: Action, first_in: MatchPhase = MatchPhase.NEVER
    ) -> MenuEntry:
        """Return an entry that phones have too. In an event, it refers to the organiser."""
        action = notices.FOR_THE_ORGANISER if match.setup.fixture else action
        return MenuEntry(
            key, label, action, MenuGroup.MATCH, first_in, on_phones=not match.setup.fixture
        )

    scored, going = bool(match.scored), not match.over
    can_stop = going and (scored or table.announced is not None)
    between, mend = MatchPhase.BETWEEN_DEALS, Page(results.which_to_mend)
    found = [
        scored
        and MenuEntry(
            "mend_result",
            Text("Mend a result"),
            mend,
            MenuGroup.MATCH,
            between | MatchPhase.OVER,
            True,
        ),
        can_stop and entry("stop", STOP, Page(_stop), between | MatchPhase.IN_PLAY),
        MenuEntry("undo", Text("Undo"), commands.UndoStep(), MenuGroup.MATCH),
        entry(
            "players", Text("Correct the names"), Page(players.correct_names), MatchPhase.FIRST_DEAL
        ),
        scored and entry("substitute", Text("A substitute"), Page(players.substitute)),
        going and MenuEntry("levels", _SET_LEVELS, Page(_levels, ()), MenuGroup.MATCH),
        table.config.has_sensors
        and MenuEntry("way", Text("The table"), Page(_mode), MenuGroup.MATCH),
        going and entry("abandon", ABANDON, _abandon()),
    ]
    return [each for each in found if isinstance(each, MenuEntry)]


def _stop(table: PublicTable) -> Menu | Notice:
    match = table.with_announced
    if not (match and match.scored and table.public):
        return notices.NOT_NOW
    lines: tuple[Text, ...] = (verdict(match.standing.ahead),)
    deal = table.public.counted
    is_begun = deal.actions or (isinstance(deal, GuandanDeal) and deal.out)
    if is_begun and not table.announced:
        lines += (Text("The deal in play does not count"),)
    tiles = level_tiles(match)
    choices: Choices = {**CANCEL, "yes": Choice(Text("Stop here"), commands.StopMatch())}
    return Form(Text("Stop the match here?"), choices, lines=lines, tiles=tiles, key="stop")


def _abandon() -> Menu:
    title, line = Text("End this match with no winner?"), Text("It then counts for nothing")
    return confirm_with_care("abandon", title, ABANDON, commands.AbandonMatch(), line)


def _pick_for(seat: Seat) -> Action:
    return pick_cards(Text("{seat}'s cards", seat=seat), Then(_name_cards, seat))


def _name_cards(cards: Cards, seat: Seat) -> Action:
    return commands.EnterCards(seat, cards)


def _lower(mode: TrackingMode, label: Text) -> Menu:
    """Ask whether to follow the rest of this deal in a simpler tracking mode."""
    note = Text("For the rest of this deal")
    return confirm("lower", label, YES, commands.MakeMove(LowerTrackingMode(mode)), note)


def _mode(table: PublicTable) -> Menu:
    deal = table.deal
    choices: Choices = {
        mode.value: Choice(TRACKING_MODES[mode], commands.ChooseTrackingMode(mode))
        for mode in table.config.modes
    }
    if deal and deal.mode is TrackingMode.TRACKED:
        stop = Text("Stop tracking the hands")
        choices["untrack"] = Choice(stop, Open(_lower(TrackingMode.WATCHED, stop), Scope.DEAL))
    if deal and deal.stage is Stage.DEALING:
        choices["end_dealing"] = Choice(Text("Finish dealing"), Open(Page(misdeal), Scope.DEAL))
    return Form(Text("How are the next deals played?"), choices, key="way")


def _claim(table: PublicTable) -> Menu:
    choices: Choices = {}
    for team, claims in ((team, claims) for claims in (True, False) for team in Team):
        label = (
            Text("{team} claim the rest", team=team)
            if claims
            else Text("{team} concede the rest", team=team)
        )
        agreed = MENUS[table.game].claim(table, team if claims else team.other)
        answers: Choices = {"yes": Choice(Text("Agree"), agreed), **CANCEL}
        lines = (Text("{team} must agree", team=team.other),)
        asking = Form(label, answers, lines=lines, key="agree", voters=team.other.seats)
        choices[f"{'claim' if claims else 'concede'}:{team.value}"] = Choice(label, asking)
    return Form(Text("End the deal early"), choices, key="claim")


def _last_foul(table: PublicTable) -> Menu | Notice:
    if not (table.deal and table.fouls):
        return notices.info(Text("No foul has been called in this deal"))
    foul, go_back = table.fouls[-1], Text("Go back")
    warning = Text("Everyone takes back the cards played since")
    going_back = confirm(
        "go_back", Text("Go back to it?"), go_back, commands.GoBackTo(foul), warning
    )
    choices: Choices = {
        "let_stand": Choice(
            Text("Let it stand"), commands.MakeMove(LetStand(foul.seat, foul.play))
        ),
        "go_back": Choice(go_back, going_back),
        **{key: Choice(label, page) for key, label, page in MENUS[table.game].foul_remedies},
        "levels": Choice(_SET_LEVELS, Page(_levels, ())),
        "mend_play": Choice(Text("A card was misread"), _LOOK_BACK),
    }
    called = notices.foul(table.deal, foul)
    return Form(called.text, choices, lines=(called.advice,), key=FormKey.FOUL)


def _levels(table: PublicTable, levels: tuple[Rank, ...]) -> Menu | Notice:
    """Ask for the level of the first team that `levels` lacks, and then whose deal is next."""
    if not (match := table.match) or match.over:
        return notices.NOT_NOW
    if match.setup.fixture:
        return notices.FOR_THE_ORGANISER
    if len(levels) == len(Team):
        is_guandan = table.game is Game.GUANDAN
        title = Text("Whose level is played next?") if is_guandan else Text("Who banks next?")
        return any_seat("whose_deal", title, Then(_put_levels, levels))
    team = Team(len(levels))
    choices: Choices = {each.code: Choice(each, Page(_levels, (*levels, each))) for each in LEVELS}
    title, now = Text("{team}'s level", team=team), match.standing.levels[team]
    return Form(title, choices, key="level", focus=now.code)


def _put_levels(seat: Seat, levels: tuple[Rank, ...]) -> Action:
    return commands.ChooseLevels(levels, seat)
