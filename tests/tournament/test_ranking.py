"""Match points, level points and tie-breaks."""

from dataclasses import replace

import pytest

from controller.tournament import changes
from controller.tournament.setup import (
    SCORING_BY_RULE_BOOK,
    Format,
    RuleBook,
    ScoringRules,
    TieBreak,
)
from controller.tournament.standings import standings
from harness.events import new_event, number_of, totals, with_changes, with_next_draw, with_rounds


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        pytest.param("P15-Q9", [("P", 2, 19), ("Q", 0, 7)], id="passing-a-against-9"),
        pytest.param("P15-Q14", [("P", 2, 14), ("Q", 0, 12)], id="passing-a-against-a"),
        pytest.param("P8-Q13", [("Q", 2, 18), ("P", 0, 8)], id="k-against-8-at-time"),
    ],
)
def test_a_tables_levels_give_its_points(table, expected):
    assert totals(with_rounds(new_event("PQ"), table)) == expected


@pytest.mark.parametrize("event_id", "abcdef")
def test_five_pairs_are_ranked_after_one_round_and_then_drawn_by_score(event_id):
    event = with_rounds(new_event("PQRST", event_id, rounds=3), "P11-Q7 R5-S5 T")
    assert totals(event) == [("P", 2, 17), ("T", 1.5, 17), ("R", 1, 13), ("S", 1, 13), ("Q", 0, 9)]
    assert [row.rank for row in standings(event)] == [1, 2, 3, 3, 5]
    tables = {
        "".join(map(event.names, each.sides)) for each in with_next_draw(event).round.meetings
    }
    assert tables in ({"PR", "TS", "Q"}, {"PS", "TR", "Q"})


def who_is_first(rounds, *ties, scoring=None, names="XYABCD"):
    """Return "X", "Y" or "equal" after rounds in which X and Y earn the same match points."""
    event = with_rounds(new_event(names, scoring=scoring or ScoringRules(ties)), *rounds)
    rows = {event.entrants[row.entrant].name: row for row in standings(event)}
    assert rows["X"].points == rows["Y"].points
    return "equal" if rows["X"].rank == rows["Y"].rank else min("XY", key=lambda n: rows[n].rank)


def test_the_national_rules_and_progressive_points_can_disagree():
    rounds = "X4-A5 Y9-B2", "X5-B4 Y8-C2", "X5-C4 Y2-A5"
    levels = {name: points for name, _, points in totals(with_rounds(new_event("XYABC"), *rounds))}
    assert (levels["X"], levels["Y"]) == (40, 49)
    assert who_is_first(rounds, scoring=SCORING_BY_RULE_BOOK[RuleBook.NATIONAL]) == "Y"
    assert who_is_first(rounds, TieBreak.PROGRESSIVE_AFTER_FIRST) == "X"
    assert who_is_first(rounds, scoring=SCORING_BY_RULE_BOOK[RuleBook.JIANGSU]) == "Y"


# In each, that tie-break alone puts Y first, although X was entered first.
TIE_BREAKS = {
    TieBreak.LEVEL_POINTS: ["X3-A2 Y4-B2"],
    TieBreak.OWN_MATCH: ["Y3-X2", "X9-A2 Y2-B9", "B3-C2", "A3-D2", "A3-C2"],
    TieBreak.WINS: ["X2-A2 Y3-B2", "X2-B2 Y2-A3"],
    TieBreak.NET_LEVELS: ["X14-A13 Y4-B2"],
    TieBreak.OPPONENTS_POINTS: ["X9-A2 Y3-B2", "B3-A2"],
    TieBreak.PREVIOUS_RANK: ["X2-A3 Y3-B2", "X9-B2 Y2-A3"],
    TieBreak.MUTUAL_LEVEL_POINTS: ["Y3-X2", "X9-A2 Y2-B9", "B3-C2", "A3-D2", "A3-C2"],
    TieBreak.OPPONENTS_LEVEL_POINTS: ["X9-A2 Y3-B2"],
    TieBreak.PROGRESSIVE: ["X2-A3 Y3-B2", "X9-B2 Y2-A3"],
    TieBreak.PROGRESSIVE_AFTER_FIRST: ["X3-A2 Y2-B3", "X2-B3 Y3-A2"],
    TieBreak.LEVELS_GAINED: ["X8-A2 Y9-B8"],
}


@pytest.mark.parametrize("tie", sorted(set(TieBreak) - {TieBreak.LOT}))
def test_each_tie_break_separates_two_entrants_with_equal_points(tie):
    assert (who_is_first(TIE_BREAKS[tie]), who_is_first(TIE_BREAKS[tie], tie)) == ("equal", "Y")


def test_the_match_between_tied_entrants_counts_only_if_exactly_two_are_tied():
    assert who_is_first(["Y3-X2", "X3-A2", "A3-Y2"], TieBreak.OWN_MATCH, names="XYA") == "equal"


def test_a_lot_always_decides_and_each_event_has_its_own():
    events = [
        with_rounds(new_event("XY", event_id, scoring=ScoringRules((TieBreak.LOT,))), "X2-Y2")
        for event_id in "abcdefgh"
    ]
    assert {tuple(row.rank for row in standings(event)) for event in events} == {(1, 2)}
    assert {totals(event)[0][0] for event in events} == {"X", "Y"}


@pytest.mark.parametrize(("book", "levels"), [("national", 17), ("huaian", 18), ("jiangsu", 17)])
def test_each_rule_book_gives_its_own_level_points_for_a_forfeit(book, levels):
    event = with_next_draw(
        new_event("PQ", seeded=True, scoring=SCORING_BY_RULE_BOOK[RuleBook(book)])
    )
    event = with_changes(event, changes.Forfeit(event.round.place(1), (1,)))
    assert totals(event) == [("Q", 2, levels), ("P", 0, 0)]


def test_two_forfeits_disqualify_and_fines_come_off_the_totals():
    halves = replace(SCORING_BY_RULE_BOOK[RuleBook.NATIONAL], win=1, draw=0.5, absence=-1)
    event = new_event("PQR", scoring=halves)
    for other in (2, 3):
        event = with_changes(event, changes.RoundDraw(other - 1, (((1,), (other,)),)))
        assert 1 in event.playing
        event = with_changes(event, changes.Forfeit(event.round.place(1), (1,)))
    event = with_changes(event, changes.Fine(number_of(event, "Q"), 0.5, 3))
    assert (event.playing, totals(event)) == ({2, 3}, [("R", 1, 17), ("Q", 0.5, 14), ("P", -2, 0)])


def test_a_player_whose_rotating_partner_stays_away_has_a_bye_and_is_not_disqualified():
    event = new_event("PQRS", format=Format.ROTATING)
    for number in (1, 2):
        event = with_changes(event, changes.RoundDraw(number, (((1, 2), (3, 4)),)))
        event = with_changes(event, changes.Forfeit(event.round.place(1), (1,)))
    assert event.playing == {2, 3, 4}
    assert totals(event) == [("R", 4, 34), ("S", 4, 34), ("Q", 3, 34), ("P", 0, 0)]
