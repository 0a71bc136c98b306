"""Drawing rounds in each format."""

from collections import Counter
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

from controller.rules.seats import TEAMS
from controller.tournament import changes, pairing
from controller.tournament.draws import next_draw, too_late_for_round_robin
from controller.tournament.progress import is_over
from controller.tournament.setup import Format
from controller.tournament.sheet import final_sheet
from controller.tournament.standings import standings
from controller.words.text import Text
from harness.events import (
    MemoryEventLog,
    meetings_by_name,
    new_event,
    totals,
    with_changes,
    with_next_draw,
    with_rounds,
)


def names(count):
    return [f"队{number}" for number in range(count)]


def play_round(event, chance, earned):
    """Give every table a random result, adding its points to `earned` independently."""
    for meeting in event.round.meetings:
        scores = [(1.5, 17)]
        if meeting.table and chance.random() < 0.05:
            absent = chance.choice(TEAMS)
            event = with_changes(
                event, changes.Forfeit(event.round.place(meeting.table), meeting.sides[absent])
            )
            scores = [(0, 0) if team is absent else (2, 17) for team in TEAMS]
        elif meeting.table:
            levels = chance.randint(2, 15), chance.randint(2, 14)
            sheet = final_sheet(levels, chance.choice(TEAMS) if event.round.knockout else None)
            event = with_changes(event, changes.SetSheet(event.round.place(meeting.table), sheet))
            scores = [
                (
                    1 if sheet.winner is None else 2 * (sheet.winner is team),
                    13 + levels[team] - levels[1 - team],
                )
                for team in TEAMS
            ]
        for side, (points, level_points) in zip(meeting.sides, scores, strict=True):
            for number in side:
                earned[number, "points"] += points
                earned[number, "levels"] += level_points
    return event


@pytest.mark.parametrize("format_", Format)
def test_whole_events_repeat_no_pair_share_the_byes_and_add_up_the_points(format_):
    ran_out = 0
    for seed in range(40):
        chance, earned, together, byes = Random(seed), Counter(), Counter(), Counter()
        size = chance.randint(8, 13 if format_ is Format.ROUND_ROBIN else 24)
        finalists = (
            chance.choice([None, 3, 4]) if format_ in (Format.SWISS, Format.ROUND_ROBIN) else None
        )
        event = new_event(
            names(size), str(seed), format=format_, finalists=finalists, seeded=bool(seed % 2)
        )
        while not isinstance(draw := next_draw(event), Text):
            before, event = event, with_changes(event, draw)
            seated = [number for each in event.round.meetings for number in each.entrants]
            assert len(seated) == len(set(seated))
            assert event.round.tables or format_ is Format.ROUND_ROBIN
            if draw.knockout:
                last = before.round
                winners = (
                    {n for m in last.meetings for n in m.winners}
                    if last and last.knockout
                    else None
                )
                assert set(seated) == (
                    winners & before.playing if winners else set(seated) & before.playing
                )
            else:
                assert set(seated) == before.playing
                for each in event.round.tables.values():
                    together.update(
                        map(
                            frozenset, each.sides if format_ is Format.ROTATING else [each.entrants]
                        )
                    )
                resting = [m.entrants[0] for m in event.round.meetings if not m.table]
                if format_ is not Format.ROUND_ROBIN:
                    assert len(resting) == len(seated) % (4 if format_ is Format.ROTATING else 2)
                    assert all(
                        byes[n] <= min(byes[o] for o in seated if o not in resting) for n in resting
                    )
                byes.update(resting)
            event = play_round(event, chance, earned)
            if chance.random() < 0.25:
                event = with_changes(event, changes.Withdraw(chance.choice(seated), withdrawn=True))
        ran_out += not is_over(event)
        rows = standings(event)
        assert set(together.values()) <= {1}
        assert {r.entrant: (r.points, r.level_points) for r in rows} == {
            n: (earned[n, "points"], earned[n, "levels"]) for n in event.entrants
        }
        if not event.round.knockout:
            assert [r.points for r in rows] == sorted((r.points for r in rows), reverse=True)
        if format_ is Format.ROUND_ROBIN:
            assert set(map(frozenset, combinations(event.playing, 2))) <= set(together)
    assert ran_out <= 2


def test_a_round_robin_of_six_follows_the_berger_tables():
    rounds = [
        " ".join(map("".join, pairing.berger_round("123456", number))) for number in range(1, 6)
    ]
    assert rounds == ["16 25 34", "64 53 12", "26 31 45", "65 14 23", "36 42 51"]


def test_a_seeded_knockout_gives_byes_to_the_top_and_ranks_by_how_far_each_came():
    event = with_next_draw(new_event("ABCDEF", format=Format.KNOCKOUT, seeded=True))
    assert meetings_by_name(event) == [("A",), ("D", "E"), ("B",), ("C", "F")]
    assert isinstance(
        event.apply(changes.SetSheet(event.round.place(1), final_sheet((5, 5))), 0), Text
    )
    while True:
        for table in event.round.tables:
            event = with_changes(
                event, changes.SetSheet(event.round.place(table), final_sheet((5, 5), TEAMS[1]))
            )
        if is_over(event):
            break
        event = with_next_draw(event)
    assert meetings_by_name(event) == [("E", "F")]
    assert "".join(name for name, *_ in totals(event)) in ("FEABCD", "FEBACD")


def test_a_seeded_swiss_begins_with_the_top_half_against_the_bottom():
    assert meetings_by_name(with_next_draw(new_event("ABCDEF", seeded=True))) == [
        ("A", "D"),
        ("B", "E"),
        ("C", "F"),
    ]


@pytest.mark.parametrize("event_id", "abcde")
def test_pairs_of_one_club_can_be_kept_apart(event_id):
    event = new_event(names(8), event_id, clubs_apart=True)
    clubs = ["工会", "North", "工\u3000会", "north.", "工会", "ＮＯＲＴＨ", "工会。", "North"]
    clubbed = tuple(replace(each, club=clubs[n - 1]) for n, each in event.entrants.items())
    event = with_next_draw(with_changes(event, changes.Enter(1, clubbed)))
    assert all(sum(each.entrants) % 2 for each in event.round.meetings)


def test_eight_players_each_partner_all_the_others_once():
    event = new_event(names(8), format=Format.ROTATING, rounds=7)
    for seed in range(7):
        event = with_next_draw(event)
        for table in event.round.tables:
            event = with_changes(
                event, changes.SetSheet(event.round.place(table), final_sheet((2 + seed, 5)))
            )
    assert (len(event.met()), is_over(event)) == (28, True)


def test_a_draw_that_must_repeat_a_meeting_is_refused_and_so_is_such_a_swap():
    event = with_rounds(new_event("ABCD", rounds=4), "A3-B2 C3-D2", "A3-C2 B3-D2")
    assert "together already" in with_next_draw(event).apply(changes.Swap(3, 2, 4), 0).template
    assert "repeat" in next_draw(with_rounds(event, "A3-D2 B3-C2")).template


def test_a_round_robin_takes_one_late_pair_in_place_of_its_bye():
    event = with_next_draw(new_event("ABC", format=Format.ROUND_ROBIN))
    event = with_changes(event, changes.SetSheet(event.round.place(1), final_sheet((3, 2))))
    late = new_event("ABCDE").entrants
    event = with_changes(event, changes.Enter(4, (late[4],)))
    assert len(with_next_draw(event).round.tables) == 2
    event = with_changes(event, changes.Enter(5, (late[5],)))
    assert (too_late_for_round_robin(event), set(with_next_draw(event).round.by_entrant)) == (
        {5},
        {1, 2, 3, 4},
    )


def test_six_pairs_do_not_run_out_of_draws():
    log = MemoryEventLog("ABCDEF", rounds=4, seeded=True)
    log.play((5, 11), (10, 4), (7, 11))
    log.play((9, 12), (11, 3), (11, 2))
    log.play((9, 6), (10, 5), (5, 13))
    log.play()
    assert len(log.event.met()) == 12


@pytest.mark.parametrize(("format_", "size"), [("swiss", 20), ("swiss", 13), ("rotating", 12)])
def test_everybody_can_meet_everybody_whatever_the_results(format_, size):
    log, chance = (
        MemoryEventLog(names(size), format=Format(format_), rounds=size - 1 + size % 2),
        Random(size),
    )
    while not is_over(log.event):
        count = size // log.event.setup.entrants_per_table
        log.play(*((chance.randint(2, 14), chance.randint(2, 14)) for _ in range(count)))
    assert len(log.event.met()) == size * (size - 1) // 2


def test_a_swap_that_would_leave_no_last_round_is_refused():
    log = MemoryEventLog("ABCDEF", rounds=4)
    log.event = with_rounds(log.event, "A3-B2 C3-D2 E3-F2", "A3-D2 C3-F2 E3-B2")
    log.commit(changes.RoundDraw(3, (((1,), (3,)), ((5,), (4,)), ((2,), (6,)))))
    # A, C and E would have met all the others, and three cannot be paired.
    assert "could not all be drawn" in log.commit(changes.Swap(3, 3, 6)).template


def test_a_bye_scores_with_the_first_result_of_its_round():
    log = MemoryEventLog("ABC", format=Format.ROUND_ROBIN)
    log.play()
    assert [points for _, points, _ in totals(log.event)] == [0, 0, 0]
    log.score(1, 1, 3, 2)
    assert [points for _, points, _ in totals(log.event)] == [2, 1.5, 0]
