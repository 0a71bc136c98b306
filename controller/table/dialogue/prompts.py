"""The dialogs that the table raises by itself. None of them stops it from following the play."""

from collections.abc import Callable
from dataclasses import replace

from controller.rules.deal import Stage
from controller.rules.moves import Way
from controller.rules.results import Result
from controller.rules.seats import Seat, Team
from controller.table import notices
from controller.table.dialogue import corrections
from controller.table.dialogue.dialog import Dialog, Key, Next, Option, Swap, Tile
from controller.table.dialogue.games import dialogue_of
from controller.table.dialogue.menu import end_dealing
from controller.table.dialogue.new_match import new_match
from controller.table.follower import Follower
from controller.table.log import Undo
from controller.table.match import Match
from controller.table.public import PublicDeal
from controller.table.scorekeeper import Scorekeeper, Unsaved
from controller.words.text import Text

MOST_FOULS = 2
# A question offers the likeliest rival result, and any other that has this chance.
WORTH_OFFERING = 0.03


def raised(
    keeper: Scorekeeper,
    follower: Follower,
    public: PublicDeal | None,
    announced: Result | None,
    menu: Callable[[], Dialog],
) -> Dialog | None:
    """What the table has to say or ask now, if anything."""
    if keeper.unsaved:
        return _cannot_save(keeper, keeper.unsaved)
    if keeper.log is None:
        return new_match(keeper)
    if keeper.log.broken:
        return _cannot_replay(keeper, keeper.log.broken)
    match, deal = keeper.log.match, public.deal if public else None
    # Once the next deal is under way, it is too late to ask.
    begun = public and (public.counted.actions or public.deal.result)
    between = deal is None or not (begun or deal.way is Way.SCORE_ONLY)
    if match.scored and match.scored[-1].deal_log.unconfirmed and between and not match.abandoned:
        return _question(keeper, match)
    if deal is None:
        return _match_over(keeper, match, Option("menu", Text("Menu"), menu))
    if announced:
        return _result(
            keeper,
            follower,
            match,
            announced,
            public is not None and public.steps == len(match.steps),
        )
    if deal.stage is Stage.DEALING and any(hand.count > deal.hand_size for hand in deal.hands):
        return end_dealing(keeper, deal)
    return dialogue_of(keeper).stage_dialog()


def _cannot_save(keeper: Scorekeeper, unsaved: Unsaved) -> Dialog:
    def play_on() -> Next:
        keeper.store.defer()
        return unsaved.retry()

    options = (
        Option("retry", Text("Try again"), unsaved.retry),
        Option("play_on", Text("Play on unsaved"), play_on),
    )
    warning = Text("Unsaved play is lost if the power goes")
    return Dialog(
        "cannot_save", Text("The last step could not be saved"), options, (unsaved.cause, warning)
    )


def _cannot_replay(keeper: Scorekeeper, broken: int) -> Dialog:
    resume = Text("Resume from the last good move")
    options = (
        Option("resume", resume, lambda: keeper.commit(Undo(broken))),
        Option("new", Text("New match"), lambda: new_match(keeper)),
    )
    line = Text("Saved steps that cannot be replayed: {count}", count=broken)
    return Dialog("cannot_replay", Text("The saved match is damaged"), options, (line,))


def ending(match: Match) -> Text:
    """How a match that is over came out."""
    if match.abandoned:
        return Text("Match abandoned")
    if match.winner is None:
        return Text("The match is drawn")
    return Text("{team} win the match!", team=match.winner)


def _match_over(keeper: Scorekeeper, match: Match, more: Option) -> Dialog:
    again = Option("new", Text("New match"), lambda: new_match(keeper))
    line = Text("Deals played: {count}", count=len(match.scored))
    levels = tuple(Tile(team, match.standing.levels[team], team) for team in Team)
    return Dialog(Key.MATCH_OVER, ending(match), (again, more), (line,), levels)


def _question(keeper: Scorekeeper, match: Match) -> Dialog:
    game, number = dialogue_of(keeper), len(match.scored) - 1
    accepted = match.scored[number].deal_log.accepted
    assert accepted
    rivals = [r for n, r in enumerate(accepted.rivals) if not n or r.chance >= WORTH_OFFERING]
    results = [accepted.result, *(rival.result for rival in rivals)]
    title, answers = game.question(results)

    def answer(result: Result) -> Next:
        return keeper.mend_result(number, result)

    def option(index: int) -> Option:
        return Option(str(index), answers[index], lambda: answer(results[index]))

    other = Option(
        "other", Text("Another result"), lambda: game.mend_result(match.scored[number], answer)
    )
    line = Text("Deal {number}. With no answer, the first stands", number=number + 1)
    options = (*map(option, range(len(results))), other)
    return Dialog(Key.QUESTION, title, options, (line,), back=other)


def _result(
    keeper: Scorekeeper, follower: Follower, match: Match, result: Result, told: bool
) -> Dialog:
    """`told` says that the room knows every step, so that fouls may be named."""
    game, scored = dialogue_of(keeper), match.if_scored(result)
    outcome, before, after = game.outcome(scored), scored.before, scored.after
    wrong = Option(
        "correct",
        Text("That is wrong"),
        lambda: replace(corrections.enter_result(keeper, match, result), of_result=True),
    )
    lines: list[object] = [
        Text("{team}: {old} → {new}", team=team, old=before.levels[team], new=after.levels[team])
        for team in Team
        if before.levels[team] is not after.levels[team]
    ]
    last = match.states[-1]
    lines += [notices.foul(last, foul).text for foul in last.fouls()[:MOST_FOULS]] if told else []
    if after.winner is None:
        lines.append(Text("{seat} draws first", seat=after.terms(Seat.SOUTH).first_draw))
    options = (Option("accept", Text("Accept"), lambda: follower.accept(result)), wrong)
    dialog = Dialog(
        Key.RESULT, outcome.title, options, (*outcome.lines, *lines), outcome.tiles, back=wrong
    )
    opened = replace(dialog, cards=game.evidence())
    if not opened.cards or match.steps[-1].public:
        return opened
    # The last cards may be hands at rest, so the kitty waits for a press.
    show = Option("kitty", Text("Show the kitty"), lambda: Swap(opened))
    return replace(dialog, options=(*options, show))
