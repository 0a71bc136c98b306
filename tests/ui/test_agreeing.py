"""Two sides keep the score on their phones. The rules are the same at a table and on a slip."""

from functools import partial
from random import Random

import pytest

from controller.rules.games import Game
from controller.rules.moves import TrackingMode
from controller.station.phones.responder import PhoneResponder
from controller.station.phones.seating import Seating
from controller.station.scores.pages import ScorePages
from controller.table.commands import StartMatch
from controller.table.log import NewMatch
from display.web.messages import Request
from harness.bench import Bench
from harness.events import COMPETITION
from harness.forms import offered, request, tap_through
from harness.offline_hall import OfflineHall
from harness.positions import EAST, SOUTH

OURS, THEIRS = 0, 1
DOUBLE, BY_ONE, THEIR_DOUBLE = (0, 2), (0, 1, 3), (1, 3)
UNDO = ("undo", "yes")


class AtATable:
    def __init__(self, _):
        self.bench = Bench(has_sensors=False)
        station, scores = self.bench.station, ScorePages(self.bench.station)
        station.features.append(scores)
        self.seating = Seating(phones={SOUTH: "0", EAST: "1"})
        self.answers = PhoneResponder(station, self.seating, scores, None, lambda save: None)
        players = ("A1", "C1", "A2", "C2")
        station.send(
            StartMatch(NewMatch(Game.GUANDAN, COMPETITION, TrackingMode.SCORE_ONLY, players))
        )

    def form(self, side):
        return self.answers.views(False, {}).by_phone[str(side)]["form"]

    def send(self, side, body):
        return self.answers.answer(Request(0, str(side), body), 0)

    def score(self):
        return self.bench.match.standing.levels, self.bench.match.over


class OnASlip:
    def __init__(self, folder):
        self.night = OfflineHall(folder, rounds=2)
        self.night.draw()

    def form(self, side):
        return self.night.form(self.night.slip(side=side))

    def send(self, side, body):
        return self.night.router.act(self.night.slip(side=side), body)

    def score(self):
        return tuple(min(each, 14) for each in self.night.sheet().levels), self.night.sheet().over


@pytest.fixture(params=[AtATable, OnASlip])
def table(request, tmp_path):
    return request.param(tmp_path)


def tap(table, side, *steps):
    return tap_through(table.form(side), partial(table.send, side), steps)


def said(table, side):
    form = table.form(side)
    return " | ".join((form["title"], *form["lines"]))


def test_deals_count_while_the_other_phone_is_locked_and_it_sees_them_all_on_its_return(table):
    tap(table, OURS, *DOUBLE)
    tap(table, OURS, *BY_ONE)
    assert table.score() == ((6, 2), False)
    assert "agree" not in offered(table.form(OURS))
    assert [line[:6] for line in table.form(THEIRS)["lines"][1:]] == ["Deal 1", "Deal 2"]
    tap(table, THEIRS, "agree")
    assert table.form(THEIRS)["key"] == "place"


def test_a_disputed_deal_is_corrected_and_goes_back_to_the_first_side(table):
    tap(table, OURS, *DOUBLE)
    tap(table, OURS, *BY_ONE)
    tap(table, THEIRS, "wrong", 0, *THEIR_DOUBLE)
    assert table.score() == ((3, 5), False)
    assert "C1 & C2 corrected deal 1" in said(table, OURS)
    assert [line[:6] for line in table.form(THEIRS)["lines"] if line[:4] == "Deal"] == ["Deal 2"]


def test_the_losers_alone_cannot_undo_a_win_that_both_have_confirmed(table):
    for _ in range(5):
        tap(table, OURS, *DOUBLE)
    tap(table, THEIRS, "agree")
    tap(table, THEIRS, *UNDO)
    assert (table.score(), "grant" in offered(table.form(THEIRS))) == (((14, 2), True), False)
    asked = table.form(OURS)
    assert [each["label"] for each in asked["actions"]] == ["Keep it", "Undo"]
    assert "refused" in table.send(THEIRS, request(asked, "grant"))
    tap(table, OURS, "keep")
    assert (table.score(), "keep deal 5 as it is" in said(table, THEIRS)) == (((14, 2), True), True)
    tap(table, THEIRS, *UNDO)
    tap(table, OURS, "grant")
    assert table.score() == ((14, 2), False)


def test_a_side_takes_back_its_own_slip_of_the_finger_at_once(table):
    tap(table, OURS, *DOUBLE)
    asked = tap(table, OURS, "undo")["form"]
    assert (asked["title"], [each["label"] for each in asked["actions"]]) == (
        "Undo deal 1?",
        ["Keep it", "Undo"],
    )
    tap(table, OURS, *UNDO)
    assert (table.score(), "took back deal 1" in said(table, THEIRS)) == (((2, 2), False), True)


def test_a_tap_sent_twice_or_by_both_sides_at_once_scores_one_deal(table):
    halves = [tap(table, side, 0)["form"] for side in (OURS, THEIRS)]
    answers = [table.send(side, request(halves[side], "2")) for side in (OURS, OURS, THEIRS)]
    assert ["refused" in each for each in answers] == [False, True, True]
    assert table.score() == ((5, 2), False)


def test_an_agreement_covers_only_what_was_on_the_screen(table):
    tap(table, OURS, *DOUBLE)
    seen = table.form(THEIRS)
    tap(table, OURS, *BY_ONE)
    assert "refused" in table.send(THEIRS, request(seen, "agree"))
    assert table.form(THEIRS)["key"] == "confirm"


def test_a_phone_stops_the_match_at_closing_time_and_the_other_side_can_dispute_that(tmp_path):
    table = AtATable(tmp_path)
    tap(table, OURS, *DOUBLE)
    menu = table.send(OURS, {"do": "menu"})["form"]
    assert {"stop", "abandon", "substitute"} <= set(offered(menu))
    tap_through(menu, partial(table.send, OURS), ("stop", "yes"))
    assert (table.score(), table.form(OURS)["title"]) == (((5, 2), True), "A1 & A2 win the match!")
    tap(table, THEIRS, "wrong", 1, "yes")
    assert table.score() == ((5, 2), False)


def test_a_side_with_the_only_phone_needs_nobodys_consent(tmp_path):
    table = AtATable(tmp_path)
    tap(table, OURS, *DOUBLE)
    tap(table, THEIRS, "agree")
    table.seating.drop(EAST)
    tap(table, OURS, *UNDO)
    assert table.score() == ((2, 2), False)


def test_a_refused_name_and_a_start_that_never_came_leave_the_club_list_alone(tmp_path):
    table = AtATable(tmp_path)
    ask = partial(table.send, OURS)
    steps = ("players", 0, ("add", {"name": "Mistyped"}))
    tap_through(ask({"do": "menu"})["form"], ask, steps)
    assert table.bench.connection.execute("SELECT count(*) FROM players").fetchone() == (4,)
    tap_through(ask({"do": "menu"})["form"], ask, (*steps, "done"))
    assert table.bench.connection.execute("SELECT count(*) FROM players").fetchone() == (5,)


def careless_taps(table, chance, taps):
    """Tap anything on fresh and stale forms. Yield each answer with the score before it."""
    shown = {OURS: [], THEIRS: []}
    for _ in range(taps):
        forms = shown[side := chance.choice((OURS, THEIRS))]
        if not forms or chance.random() < 0.2:
            is_menu = isinstance(table, AtATable) and chance.random() < 0.4
            forms.append(table.send(side, {"do": "menu"})["form"] if is_menu else table.form(side))
        form = chance.choice(forms) if chance.random() < 0.1 else forms[-1]
        if not (names := [name for name in offered(form) if name != "leave"]):
            forms.clear()
            continue
        typed = {each["name"]: chance.choice(["", "0", "1", "7", "甲"]) for each in form["fields"]}
        before = table.score()
        answer = table.send(side, request(form, chance.choice(names), typed))
        forms.append(answer.get("form") or table.form(side))
        yield answer, before


@pytest.mark.parametrize("seed", range(4))
def test_careless_taps_get_an_answer_and_a_refusal_changes_no_score(table, seed):
    scores = set()
    for answer, before in careless_taps(table, Random(seed), 400):
        assert "error" not in answer
        assert "refused" not in answer or table.score() == before
        scores.add(before)
    assert len(scores) > 1
