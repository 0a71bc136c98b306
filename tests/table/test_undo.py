"""Undo takes back what was asked for and nothing else, also in a log with a gap."""

import pytest

from controller.rules.cards import Rank
from controller.rules.games import Game
from controller.rules.moves import GoOut, TrackingMode
from controller.table import commands, events
from controller.table.config import TableConfig
from controller.table.log import LogEntry, LostEntry, NewMatch, Substitute
from controller.table.table import Table
from harness.positions import HOME, SOUTH, Notebook, finish

CONFIG = TableConfig(lambda: SOUTH, has_sensors=False)
SOUTH_NORTH_UP_2, EAST_WEST_UP_1, EAST_WEST_UP_3 = (
    finish(0, 1, 2, 3),
    finish(1, 0, 2, 3),
    finish(1, 3, 0, 2),
)
SUBSTITUTE = commands.CorrectRecord(Substitute(SOUTH, "戊", deal=2))


def after_two_deals():
    """Return a score-only table at 4 against 3, and its stored entries."""
    table = Table(CONFIG, stored := Notebook())
    setup = NewMatch(Game.GUANDAN, HOME, TrackingMode.SCORE_ONLY, tuple("甲乙丙丁"))
    table.handle(commands.StartMatch(setup))
    for result in (EAST_WEST_UP_1, SOUTH_NORTH_UP_2):
        table.handle(commands.EnterScore(result))
    return table, stored


@pytest.mark.parametrize(
    "correction",
    [
        commands.GiveResult(0, EAST_WEST_UP_3),
        commands.ChooseLevels((Rank.FOUR, Rank.NINE), SOUTH),
        SUBSTITUTE,
    ],
    ids=["an-earlier-result", "levels", "a-substitute"],
)
@pytest.mark.parametrize("moves", [(), (GoOut(SOUTH),)], ids=["before-the-deal", "in-mid-deal"])
def test_undoing_a_result_keeps_a_correction_that_was_made_before_it(correction, moves):
    table, _ = after_two_deals()
    for command in (*map(commands.MakeMove, moves), correction):
        table.handle(command)
    corrected = table.match
    table.handle(commands.EnterScore(SOUTH_NORTH_UP_2))
    table.handle(commands.UndoScore())
    assert table.match == corrected


def test_no_undo_is_offered_that_would_leave_the_result_on_the_screen():
    table, _ = after_two_deals()
    table.handle(commands.GiveResult(2, SOUTH_NORTH_UP_2))
    table.handle(SUBSTITUTE)
    table.handle(commands.AcceptResult(SOUTH_NORTH_UP_2))
    assert (len(table.match.scored), table.view.can_undo_score) == (3, False)


@pytest.mark.parametrize("lost", range(7))
def test_undo_in_a_log_with_a_gap_takes_back_one_result_at_most(lost):
    _, stored = after_two_deals()
    stored[lost] = LogEntry((LostEntry(),))
    table = Table(CONFIG, stored, list(stored))
    assert isinstance(table.handle(commands.UndoStep())[0], events.AnswerNeeded | events.Refused)
    # Entry 6 is the last result itself. Where that is lost, the result can only be mended.
    kept = 2 if lost == 6 else 1
    table.handle(commands.UndoScore())
    assert (len(table.match.scored), table.view.broken) == (kept, 0)
    assert Table(CONFIG, Notebook(), stored).match == table.match


def test_reopening_an_abandoned_match_is_reported_as_a_change_of_the_score():
    table, _ = after_two_deals()
    table.handle(commands.AbandonMatch())
    assert events.ScoreChanged(2, (Rank.FOUR, Rank.THREE)) in table.handle(commands.UndoScore())
