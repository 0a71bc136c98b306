"""Putting things right: plays, results, fouls and levels."""

from collections.abc import Callable
from functools import partial

from controller.rules.cards import LEVELS, Cards, Rank
from controller.rules.deal import Stage
from controller.rules.moves import EnterResult, LetStand, Move, Pass, Play, Way
from controller.rules.refusals import Foul, Refusal
from controller.rules.results import Result
from controller.rules.seats import SEATS, Seat, Team
from controller.table import notices
from controller.table.amend import amend, state_before, step_of
from controller.table.dialogue.describe import describe_step
from controller.table.dialogue.dialog import (
    Dialog,
    Key,
    Next,
    Option,
    choose_seat,
    confirm,
    of_players,
)
from controller.table.dialogue.games import DIALOGUES, dialogue_of
from controller.table.dialogue.picker import Picker
from controller.table.log import LookedBack, Rewrite, SetLevels
from controller.table.match import Match
from controller.table.scorekeeper import Scorekeeper
from controller.tracker.steps import Step
from controller.words.refusals import explain
from controller.words.text import Text


def mend_action(keeper: Scorekeeper, match: Match, action: int) -> Dialog:
    old, before = step_of(match, action), state_before(match, action)
    assert isinstance(old.move, Play | Pass)
    seat, cards = old.move.seat, old.move.cards if isinstance(old.move, Play) else ()

    def commit(move: Move) -> Next | Text:
        now = keeper.match
        if (
            not now
            or now.steps[: match.origins[action] + 1] != match.steps[: match.origins[action] + 1]
        ):
            return Text("That play has changed meanwhile")
        # A misread card keeps its place in the picture, while a wrong tag is still in some hand.
        picked = move.cards if isinstance(move, Play) else ()
        read = zip(old.card_ids, cards, strict=False)
        kept = old.card_ids if keeper.config.camera else tuple(m for m, c in read if c in picked)
        found = amend(now, action, Step(move, kept))
        if isinstance(found, Refusal):
            return explain(found)
        if not found.lost:
            return keeper.commit(found.rewrite)
        warning = Text(
            "Later plays that no longer fit, and are taken back: {count}", count=len(found.lost)
        )
        return confirm(
            "lose_plays",
            Text("Mend it anyway?"),
            Text("Mend"),
            lambda: keeper.commit(found.rewrite),
            warning,
        )

    def finish(picked: Cards) -> Next | Text:
        move = before.lay(seat, picked) if picked else Pass(seat)
        if isinstance(move, Refusal):
            return explain(move)
        after = before.apply(move)
        others = () if isinstance(after, Refusal) else after.other_readings()
        if not others or not isinstance(move, Play):
            return commit(move)

        def option(play: Play) -> Option:
            def act() -> Next:
                outcome = commit(play)
                return notices.info(outcome) if isinstance(outcome, Text) else outcome

            return Option(str(play.reading), play.reading, act)

        return Dialog("reading", Text("Played as what?"), tuple(map(option, (move, *others))))

    return Picker(Text("Mend {seat}'s play", seat=seat), finish).start(cards if old.public else ())


def mend_any_play(keeper: Scorekeeper) -> Dialog:
    def listing() -> Next:
        keeper.commit(LookedBack())
        match, deal = keeper.match, keeper.deal
        if keeper.unsaved or not match or not deal:
            return None

        def option(index: int) -> Option:
            label = Text("Trick {number}", number=deal.trick_number(index))
            return Option(
                str(index),
                label,
                lambda: mend_action(keeper, match, index),
                describe_step(step_of(match, index)),
            )

        return Dialog(
            "plays", Text("Which play?"), tuple(map(option, reversed(range(len(deal.actions)))))
        )

    note = Text("Everyone will see the past tricks, and that is noted")
    return confirm("look_back", Text("Look back at this deal?"), Text("Look back"), listing, note)


def mend_earlier_result(match: Match, mend: Callable[[int, Result], Next]) -> Dialog:
    """`mend` is given the deal, counted from 0, and its right result."""
    game = DIALOGUES[match.setup.game]

    def option(number: int) -> Option:
        scored = match.scored[number]
        return Option(
            str(number),
            Text("Deal {number}", number=number + 1),
            lambda: game.mend_result(scored, partial(mend, number)),
            game.outcome(scored).brief,
        )

    options = tuple(map(option, reversed(range(len(match.scored)))))
    return of_players(match.setup.players, Dialog("results", Text("Which deal?"), options))


def _is_under_way(match: Match) -> bool:
    deal = match.deal
    return deal is not None and bool(deal.actions if deal.way is Way.WATCHED else match.steps)


def enter_result(keeper: Scorekeeper, match: Match, known: Result | None) -> Dialog:
    """The players give the result of the deal that is in play now, even if it is scored first."""
    number = len(match.scored)

    def enter(result: Result) -> Next:
        if keeper.match and number < len(keeper.match.scored):
            return keeper.mend_result(number, result)
        return keeper.move(EnterResult(result))

    return dialogue_of(keeper).enter_result(known, enter)


def remedy_foul(keeper: Scorekeeper, match: Match, foul: Foul) -> Dialog:
    dealt = next(n for n, deal in enumerate(match.states) if deal.stage is not Stage.DEALING)
    keep = dealt if foul.play is None else match.origins[foul.play]

    def go_back() -> Dialog:
        return confirm(
            "go_back",
            Text("Go back to it?"),
            Text("Go back"),
            lambda: keeper.commit(Rewrite(keep, ())),
            Text("Everyone takes back the cards played since"),
        )

    options = (
        Option(
            "let_stand", Text("Let it stand"), lambda: keeper.move(LetStand(foul.seat, foul.play))
        ),
        Option("go_back", Text("Go back"), go_back),
        *dialogue_of(keeper).foul_remedies(),
        Option("levels", Text("Set levels"), lambda: set_levels(keeper, match)),
        Option("mend_play", Text("A card was misread"), lambda: mend_any_play(keeper)),
    )
    called = notices.foul(match.states[-1], foul)
    return Dialog(Key.FOUL, called.text, options, (called.advice,))


def put_levels(keeper: Scorekeeper, levels: tuple[Rank, ...], seat: Seat) -> Next:
    """A deal whose first lead has been made counts at the level that it began with."""
    if keeper.match and _is_under_way(keeper.match):
        return keeper.commit(SetLevels(levels, seat, after_deal=True))
    return keeper.commit_and_retell(SetLevels(levels, seat))


def set_levels(keeper: Scorekeeper, match: Match) -> Next:
    def ask(levels: tuple[Rank, ...]) -> Dialog:
        if len(levels) == len(Team):
            return choose_seat(
                "whose_deal",
                dialogue_of(keeper).whose_deal,
                lambda seat: put_levels(keeper, levels, seat),
                SEATS,
            )
        team = Team(len(levels))

        def option(level: Rank) -> Option:
            return Option(level.code, level, lambda: ask((*levels, level)))

        title = Text("{team}'s level", team=team)
        return Dialog("level", title, tuple(map(option, LEVELS))).at(
            match.standing.levels[team].code
        )

    return notices.FOR_THE_ORGANISER if match.setup.fixture else ask(())
