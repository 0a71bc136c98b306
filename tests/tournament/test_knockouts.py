"""A knockout's later rounds and ranking, when results are mended or entrants withdraw."""

import pytest

from controller.tournament import changes
from controller.tournament.draws import next_draw
from controller.tournament.event_log import dependent_entries
from controller.tournament.setup import Format
from controller.ui.views.event import warnings
from harness.events import MemoryEventLog, meetings_by_name, totals, with_changes

WIN, LOSS = (9, 2), (2, 9)


@pytest.fixture
def semis():
    """A knockout after its semi-finals, in which A beat D by more than B beat C."""
    log = MemoryEventLog("ABCD", format=Format.KNOCKOUT, seeded=True)
    log.play((14, 2), WIN)
    return log


def test_a_mended_semi_final_draws_the_final_again_and_so_does_its_undo(semis):
    semis.play()
    mend = len(semis.entries)
    assert (semis.score(1, 1, *LOSS), meetings_by_name(semis.event)) == (None, [("D", "B")])
    assert (semis.commit(changes.UndoChange(mend)), meetings_by_name(semis.event)) == (
        None,
        [("A", "B")],
    )


def test_once_the_final_has_begun_the_organiser_is_told_what_to_undo(semis):
    draw = len(semis.entries)
    semis.play(WIN)
    assert semis.score(1, 1, 13, 2) is None
    assert dict(semis.score(1, 1, *LOSS).facts) == {"number": 2}
    assert dict(semis.commit(changes.UndoChange(draw)).facts) == {"numbers": f"#{draw + 1}"}
    assert (
        semis.commit(*map(changes.UndoChange, (draw, *dependent_entries(semis.entries, draw))))
        is None
    )
    assert semis.score(1, 1, *LOSS) is None


def test_a_redraw_keeps_the_result_of_a_table_that_it_does_not_affect():
    log = MemoryEventLog("ABCDEFGH", format=Format.KNOCKOUT, seeded=True)
    log.play(*[WIN] * 4)
    log.play(WIN)
    assert (log.score(1, 4, *LOSS), meetings_by_name(log.event)) == (None, [("A", "D"), ("B", "F")])
    assert list(log.event.round.unfinished) == [2]


def test_a_mended_swiss_result_changes_who_is_in_the_final():
    log = MemoryEventLog("ABCD", rounds=1, finalists=2, seeded=True)
    log.play((14, 2), WIN)
    log.play()
    assert (log.score(1, 2, *LOSS), meetings_by_name(log.event)) == (None, [("A", "D")])


@pytest.mark.parametrize("is_drawn", [False, True])
def test_a_finalist_that_withdraws_is_second(semis, is_drawn):
    if is_drawn:
        semis.play()
    semis.commit(changes.Withdraw(1, withdrawn=True))
    assert [name for name, *_ in totals(semis.event)] == ["B", "A", "C", "D"]


def test_champions_who_then_go_home_stay_first(semis):
    semis.play(LOSS)
    semis.commit(changes.Withdraw(2, withdrawn=True))
    assert totals(semis.event)[0][0] == "B"


def test_a_stored_event_with_a_loser_in_the_next_round_gives_a_warning(semis):
    event = with_changes(semis.event, next_draw(semis.event))
    event = with_changes(event, changes.Forfeit(event.rounds[0].place(1), (1,)))
    assert [dict(each.facts) for each in warnings(event)] == [{"names": "A", "number": 2}]
