"""Carries out the commands about the score and the match: results, levels, undo and stopping."""

from controller.rules.moves import EnterResult, TrackingMode
from controller.rules.results import Result
from controller.table import commands, undo
from controller.table.events import AnswerNeeded
from controller.table.log import Abandon, MendResult, SetLevels, SetTrackingMode, Stop, Undo
from controller.table.match import Match
from controller.table.notices import NOT_NOW
from controller.table.recorder import DealRecorder
from controller.table.scorekeeper import Scorekeeper
from controller.words.text import Text


def carry_out(
    keeper: Scorekeeper,
    recorder: DealRecorder,
    command: commands.ScoreCommand,
    announced: Result | None,
) -> Text | AnswerNeeded | None:
    """Carry out a command about the score, and return any refusal or question back."""
    if not (log := keeper.log):
        return NOT_NOW.text
    answer: Text | AnswerNeeded | None = None
    match command:
        case commands.GiveResult(deal, result) if deal == len(log.match.scored):
            answer = keeper.move(EnterResult(result))
        case commands.GiveResult(deal, result) | commands.CorrectRecord(MendResult(deal, result)):
            answer = keeper.mend_result(deal, result)
        case commands.CorrectRecord(change):
            answer = keeper.commit(change)
        case commands.AcceptResult(result) if result == announced:
            recorder.accept(result)
        case commands.EnterScore(result) if keeper.deal:
            _enter_score(keeper, recorder, result)
        case commands.UndoScore() if count := undo.entries_of_last_score(keeper):
            answer = keeper.commit(Undo(count))
        case commands.UndoStep(keep):
            answer = undo.undo_step(keeper, log, keep)
        case commands.ResumeLog() if log.broken:
            answer = keeper.commit(Undo(log.broken))
        case commands.ChooseLevels():
            answer = _choose_levels(keeper, log.match, command)
        case commands.ChooseTrackingMode(mode):
            is_fresh = keeper.deal is not None and not log.match.steps
            answer = keeper.commit(SetTrackingMode(mode)) or (
                keeper.start_deal() if is_fresh else None
            )
        case commands.StopMatch():
            answer = _stop(keeper, recorder, announced)
        case commands.AbandonMatch():
            answer = keeper.commit(Abandon())
        case _:
            answer = NOT_NOW.text
    return answer


def _enter_score(keeper: Scorekeeper, recorder: DealRecorder, result: Result) -> None:
    keeper.move(EnterResult(result))
    recorder.catch_up()
    if not keeper.unsaved:
        recorder.accept(result)


def _choose_levels(
    keeper: Scorekeeper, match: Match, command: commands.ChooseLevels
) -> Text | None:
    """Set the levels. A deal that is under way is still scored at the levels that it began with."""
    deal = match.deal
    if deal and (deal.actions if deal.mode is TrackingMode.WATCHED else match.steps):
        return keeper.commit(SetLevels(command.levels, command.seat, after_deal=True))
    return keeper.commit_standing_change(SetLevels(command.levels, command.seat))


def _stop(keeper: Scorekeeper, recorder: DealRecorder, announced: Result | None) -> Text | None:
    """Stop the match. A result that is on the screen counts first, and may end it by itself."""
    if announced:
        recorder.accept(announced)
        if keeper.unsaved or (keeper.match and keeper.match.over):
            return None
    return keeper.commit(Stop())
