"""The dialogs that the table raises by itself, because the game cannot go on without an answer."""

from collections.abc import Callable, Sequence

from controller.rules.deal import Deal, Stage
from controller.rules.moves import EnterResult, LetStand
from controller.rules.refusals import Foul, ThrowStands
from controller.rules.results import Result
from controller.rules.seats import Seat, Team
from controller.table import intake
from controller.table.desk import Desk, Unsaved
from controller.table.dialogue import corrections
from controller.table.dialogue.dialog import Dialog, Next, Option, Tile, confirm
from controller.table.dialogue.games import dialogue_of
from controller.table.dialogue.menu import choose_way, end_dealing, menu
from controller.table.dialogue.new_match import first_draft, new_match
from controller.table.intake import Decided
from controller.table.log import Accept, Rewrite, Undo
from controller.table.match import Match, Scored
from controller.words.refusals import explain
from controller.words.text import Text


def raised(desk: Desk, extras: Callable[[], Sequence[Option]]) -> Dialog | None:
    ledger, deal = desk.ledger, desk.deal
    if desk.unsaved:
        return _cannot_save(desk, desk.unsaved)
    if ledger is None:
        return new_match(desk, first_draft(desk))
    if ledger.broken:
        return _cannot_replay(desk, ledger.broken)
    match = ledger.match
    more = Option("menu", Text("Menu"), lambda: menu(desk, extras()))
    if match.over:
        return _match_over(desk, match, more)
    if deal is None:
        return _between_deals(desk, match, more)
    if fouls := deal.fouls():
        return _foul(desk, match, deal, fouls[0])
    if deal.result:
        return _result(desk, match, deal.result)
    if deal.stage is Stage.DEALING and any(hand.count > deal.hand_size for hand in deal.hands):
        return end_dealing(desk, deal)
    return dialogue_of(desk).stage_dialog()


def whole_hand(desk: Desk, deal: Deal, seat: Seat) -> Dialog:
    """Asked whatever the cards are, since the question itself must tell nothing of a hand."""

    def played() -> Next:
        before = intake.catch_up(deal, desk.zones, seat, float("inf"))
        own = (
            intake.lay_new(before.deal, seat, desk.zones[seat])
            if isinstance(before, Decided)
            else None
        )
        if isinstance(before, Decided) and isinstance(own, Decided):
            desk.commit_steps(before.steps + own.steps)
            return None
        desk.zones.set_all_aside(seat)
        return own.notice if isinstance(own, intake.Reject) else None

    no = Option("no", Text("No, passed"), lambda: desk.zones.set_all_aside(seat))
    options = (Option("yes", Text("Yes, out"), played), no)
    return Dialog(
        "whole_hand", Text("Did {seat} play those last cards?", seat=seat), options, back=no
    )


def _cannot_save(desk: Desk, unsaved: Unsaved) -> Dialog:
    def retry() -> Next:
        return desk.commit(*unsaved.changes)

    def play_on() -> Next:
        desk.journal.defer()
        return retry()

    options = (
        Option("retry", Text("Try again"), retry),
        Option("play_on", Text("Play on unsaved"), play_on),
    )
    warning = Text("Unsaved play is lost if the power goes")
    return Dialog(
        "cannot_save", Text("The last step could not be saved"), options, (unsaved.cause, warning)
    )


def _cannot_replay(desk: Desk, broken: int) -> Dialog:
    options = (
        Option("resume", Text("Resume from the last good move"), lambda: desk.commit(Undo(broken))),
        Option("new", Text("New match"), lambda: new_match(desk, first_draft(desk))),
    )
    line = Text("Saved steps that cannot be replayed: {count}", count=broken)
    return Dialog("cannot_replay", Text("The saved match is damaged"), options, (line,))


def _levels(match: Match) -> tuple[Tile, ...]:
    return tuple(Tile(team, match.standing.levels[team], team) for team in Team)


def _match_over(desk: Desk, match: Match, more: Option) -> Dialog:
    if match.abandoned:
        title = Text("Match abandoned")
    elif match.winner is None:
        title = Text("The match is drawn")
    else:
        title = Text("{team} win the match!", team=match.winner)
    again = Option("new", Text("New match"), lambda: new_match(desk, first_draft(desk)))
    line = Text("Deals played: {count}", count=len(match.scored))
    return Dialog("match_over", title, (again, more), (line,), _levels(match))


def _between_deals(desk: Desk, match: Match, more: Option) -> Dialog:
    terms = match.standing.terms(Seat.SOUTH)
    title = Text("Deal {number}: level {level}", number=len(match.scored) + 1, level=terms.level)
    lines: list[object] = [Text("Shuffle, clear the zones, then press Play")]
    if terms == match.standing.terms(Seat.EAST):
        lines.insert(0, Text("{seat} draws first", seat=terms.first_draw))
    options = [Option("deal", Text("Deal"), desk.start_deal)]
    if desk.customs.has_sensors:
        options.append(Option("way", Text("The table"), lambda: choose_way(desk)))
    return Dialog("next_deal", title, (*options, more), tuple(lines), _levels(match))


def _foul(desk: Desk, match: Match, deal: Deal, foul: Foul) -> Dialog:
    if foul.play is None:
        title = Text("{seat} broke a rule in the tribute", seat=foul.seat)
    elif isinstance(foul.refusal, ThrowStands):
        title = Text(
            "{seat}'s throw in trick {number} was wrongly challenged",
            seat=foul.seat,
            number=deal.trick_number(foul.play),
        )
    else:
        title = Text(
            "{seat} broke a rule in trick {number}",
            seat=foul.seat,
            number=deal.trick_number(foul.play),
        )
    keep = _before_tribute(match) if foul.play is None else match.origins[foul.play]

    def go_back() -> Dialog:
        note = Text("Everyone takes back the cards played since")
        return confirm(
            "go_back",
            Text("Go back to it?"),
            Text("Go back"),
            lambda: desk.commit(Rewrite(keep, ())),
            note,
        )

    options = (
        Option(
            "let_stand", Text("Let it stand"), lambda: desk.move(LetStand(foul.seat, foul.play))
        ),
        Option("go_back", Text("Go back"), go_back),
        *dialogue_of(desk).foul_remedies(),
        Option("levels", Text("Set levels"), lambda: corrections.set_levels(desk, match)),
        Option("mend_play", Text("A card was misread"), lambda: corrections.mend_any_play(desk)),
    )
    return Dialog("foul", title, options, (explain(foul.refusal),))


def _before_tribute(match: Match) -> int:
    return next(index for index, deal in enumerate(match.states) if deal.stage is not Stage.DEALING)


def _result(desk: Desk, match: Match, result: Result) -> Dialog:
    assert match.sheet
    game, before = dialogue_of(desk), match.standing
    after = before.after(result)
    outcome = game.outcome(Scored(match.sheet, result, before, after))

    def correct() -> Dialog:
        return game.enter_result(result, lambda entered: desk.move(EnterResult(entered)))

    wrong = Option("correct", Text("That is wrong"), correct)
    accept = Option("accept", Text("Accept"), lambda: desk.commit(Accept(result, desk.time_up)))
    climbs = tuple(
        Text("{team}: {old} → {new}", team=team, old=before.levels[team], new=after.levels[team])
        for team in Team
        if before.levels[team] is not after.levels[team]
    )
    return Dialog(
        "result",
        outcome.title,
        (accept, wrong),
        (*climbs, *outcome.lines),
        outcome.tiles,
        game.evidence(),
        back=wrong,
    )
