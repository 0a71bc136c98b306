"""A match with no sensor: results, levels and limits, by the buttons alone."""

from controller.rules.results import Points
from controller.rules.seats import Team
from controller.table.commands import Tick
from harness.bench import Bench
from harness.positions import (
    EAST,
    NORTH,
    SOUTH,
    WEST,
)


def score_only(*choices):
    bench = Bench(has_sensors=False)
    bench.choose(*choices, "start")
    return bench


def go_out(bench, *seats):
    """Press for each seat as it goes out, and accept the result."""
    for seat in seats:
        bench.press(seat)
    bench.choose("accept")


def test_a_whole_guandan_match_is_scored_with_no_reader():
    bench = score_only()
    for _ in range(4):
        go_out(bench, SOUTH, NORTH, EAST)
    assert bench.levels == "A2"
    assert bench.scene.panel.lines == ("West pays South · East pays North",)
    for seat in (NORTH, EAST, SOUTH):
        bench.press(seat)
    bench.choose("accept")
    assert (bench.asked, bench.match.winner) == ("match_over", Team.SOUTH_NORTH)


def test_shengji_is_scored_by_band_or_by_exact_points():
    bench = score_only("game")
    bench.choose("1", "40", "accept", "exact", "+20", "+20", "+5", "done", "accept")
    assert [scored.result for scored in bench.match.scored] == [
        Points(EAST, 40, banded=True),
        Points(WEST, 125),
    ]
    assert bench.levels == "33"


def test_mending_an_old_result_adds_the_levels_up_again_and_keeps_later_deals():
    bench = score_only()
    go_out(bench, SOUTH, NORTH, EAST)
    go_out(bench, SOUTH, EAST, WEST)
    bench.menu("mend_result", "0", "1", "3", "0")
    assert bench.levels == "35"
    assert bench.match.scored[1].deal_log.start.terms.level.code == "5"


def test_abandoning_needs_a_confirmation():
    bench = score_only()
    bench.menu("abandon")
    bench.press(SOUTH)
    assert not bench.match.over
    bench.choose("abandon", "yes")
    assert (bench.match.over, bench.match.winner) == (True, None)


def test_a_round_of_fixed_length_goes_to_the_higher_level():
    bench = score_only("length")
    for seats in [(EAST, WEST, SOUTH), *[(SOUTH, EAST, WEST)] * 2]:
        go_out(bench, *seats)
    assert not bench.match.over
    go_out(bench, SOUTH, EAST, WEST)
    assert (bench.match.over, bench.match.winner, bench.levels) == (True, None, "55")


def test_an_uncontested_result_is_scored_and_the_next_deal_begins_by_itself():
    bench = score_only()
    for _ in range(2):
        for seat in (NORTH, EAST, WEST):
            bench.press(seat)
        bench.wait(21)
    assert (bench.levels, bench.asked) == ("42", "go_out")


def test_play_chooses_the_highlighted_seat_after_moving_it_and_otherwise_the_pressing_seat():
    bench = score_only()
    bench.choose("2")
    assert bench.deal.out == (NORTH,)
    bench.press(EAST)
    assert bench.deal.out == (NORTH, EAST)


def test_the_time_limit_is_kept_across_a_restart_and_the_deal_is_finished():
    bench = score_only("preset")
    bench.press(EAST)
    for second in range(0, 69 * 60 + 8, 4):
        bench.station.send(Tick(bench.now + second))
    bench.now += 69 * 60 + 8
    bench.press(SOUTH)
    bench.restart()
    assert "1 min left" in bench.scene.header.subtitle
    bench.wait(70)
    bench.press(WEST)
    bench.choose("accept")
    assert bench.match.winner is Team.EAST_WEST


def test_undo_takes_back_a_result_although_the_next_deal_has_begun():
    bench = score_only()
    go_out(bench, SOUTH, EAST, WEST)
    bench.menu("undo", "yes")
    assert (bench.levels, bench.asked) == ("22", "result")
