"""Putting things right: undo, cards picked by hand, plays, results and levels."""

from controller.rules.cards import LEVELS, Cards, Rank, minus
from controller.rules.moves import Move, Pass, Play
from controller.rules.refusals import Refusal
from controller.rules.results import Result
from controller.rules.seats import SEATS, Seat, Team
from controller.table import notices
from controller.table.amend import amend, state_before, step_of
from controller.table.desk import Desk
from controller.table.dialogue.by_hand import marks_for
from controller.table.dialogue.describe import describe_action, describe_entry
from controller.table.dialogue.dialog import Dialog, Next, Option, choose_seat, confirm
from controller.table.dialogue.games import dialogue_of
from controller.table.dialogue.picker import Picker
from controller.table.events import Sighting
from controller.table.log import (
    Change,
    Entry,
    LookedBack,
    MendResult,
    Rewrite,
    SetLevels,
    StartDeal,
    Step,
    Undo,
)
from controller.table.match import Match
from controller.words.refusals import explain
from controller.words.text import Text


def undo(desk: Desk) -> Next:
    if not desk.ledger or not desk.ledger.can_undo:
        return notices.info(Text("Nothing to undo"))
    entries = desk.ledger.entries
    count, last = 1, entries[-1]
    # To the players, a play and what the table then made of it are one step.
    while (play := _reread(entries[-count])) and _ends_with_play_of(entries[-count - 1], play.seat):
        count, last = count + 1, last if count > 1 else Entry((Step(play),))
    return confirm(
        "undo",
        Text("Undo this?"),
        Text("Undo"),
        lambda: desk.commit(Undo(count)),
        describe_entry(last),
    )


def _reread(entry: Entry) -> Play | None:
    match entry.changes[-1]:
        case Rewrite(steps=(Step(move=Play() as play),), automatic=True):
            return play
    return None


def _ends_with_play_of(entry: Entry, seat: Seat) -> bool:
    change = entry.changes[-1]
    move = change.move if isinstance(change, Step) else _reread(entry)
    return isinstance(move, Play) and move.seat is seat


def mend_action(desk: Desk, match: Match, action: int) -> Dialog:
    old, before = step_of(match, action), state_before(match, action)
    assert isinstance(old.move, Play | Pass)
    seat, cards = old.move.seat, old.move.cards if isinstance(old.move, Play) else ()

    def commit(move: Move, picked: Cards) -> Next | Text:
        laid = desk.zones[seat]
        was = tuple(map(Sighting, old.marks, cards))
        # A misread card keeps its place in the picture, while a wrong tag is still in some hand.
        kept = marks_for(picked, was) if desk.zones.tuning.lasting_marks else old.marks
        found = amend(match, action, Step(move, kept + marks_for(minus(picked, cards), laid.new)))
        if isinstance(found, Refusal):
            return explain(found)
        if not found.lost:
            return desk.commit(found.rewrite)
        warning = Text(
            "Later plays that no longer fit, and are taken back: {count}", count=len(found.lost)
        )
        return confirm(
            "lose_plays",
            Text("Mend it anyway?"),
            Text("Mend"),
            lambda: desk.commit(found.rewrite),
            warning,
        )

    def finish(picked: Cards) -> Next | Text:
        move = before.lay(seat, picked) if picked else Pass(seat)
        if isinstance(move, Refusal):
            return explain(move)
        after = before.apply(move)
        others = () if isinstance(after, Refusal) else after.other_readings()
        if not others or not isinstance(move, Play):
            return commit(move, picked)

        def option(play: Play) -> Option:
            def act() -> Next:
                outcome = commit(play, picked)
                return notices.info(outcome) if isinstance(outcome, Text) else outcome

            return Option(str(play.reading), play.reading, act)

        return Dialog("reading", Text("Played as what?"), tuple(map(option, (move, *others))))

    return Picker(Text("Mend {seat}'s play", seat=seat), finish).start(cards)


def mend_any_play(desk: Desk) -> Dialog:
    def listing() -> Next:
        desk.commit(LookedBack())
        match, deal = desk.match, desk.deal
        if desk.unsaved or not match or not deal:
            return None

        def option(index: int) -> Option:
            label = Text("Trick {number}", number=deal.trick_number(index))
            return Option(
                str(index),
                label,
                lambda: mend_action(desk, match, index),
                describe_action(deal.actions[index]),
            )

        return Dialog(
            "plays", Text("Which play?"), tuple(map(option, reversed(range(len(deal.actions)))))
        )

    note = Text("Everyone will see the past tricks, and that is noted")
    return confirm("look_back", Text("Look back at this deal?"), Text("Look back"), listing, note)


def mend_earlier_result(desk: Desk, match: Match) -> Dialog:
    game = dialogue_of(desk)

    def option(number: int) -> Option:
        scored = match.scored[number]

        def mend(result: Result) -> Next:
            return desk.commit(MendResult(number, result))

        label = Text("Deal {number}", number=number + 1)
        return Option(
            str(number),
            label,
            lambda: game.enter_result(scored.result, mend),
            game.outcome(scored).brief,
        )

    return Dialog(
        "results", Text("Which deal?"), tuple(map(option, reversed(range(len(match.scored)))))
    )


def set_levels(desk: Desk, match: Match) -> Dialog:
    def finish(levels: tuple[Rank, ...], seat: Seat) -> Next:
        changes: list[Change] = [SetLevels(levels, seat)]
        deal = match.deal
        # A deal in which nothing has happened yet is played at the new level.
        if deal and not match.steps:
            terms = match.standing.reset(levels, seat).terms(deal.turn)
            changes.append(StartDeal(terms, deal.way))
        return desk.commit(*changes)

    def ask(levels: tuple[Rank, ...]) -> Dialog:
        if len(levels) == len(Team):
            return choose_seat(
                "whose_deal", dialogue_of(desk).whose_deal, lambda seat: finish(levels, seat), SEATS
            )
        team = Team(len(levels))

        def option(level: Rank) -> Option:
            return Option(level.code, level, lambda: ask((*levels, level)))

        title = Text("{team}'s level", team=team)
        return Dialog("level", title, tuple(map(option, LEVELS))).at(
            match.standing.levels[team].code
        )

    return ask(())
