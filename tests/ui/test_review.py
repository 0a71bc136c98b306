"""The replay and the coach's pages."""

import time
from dataclasses import replace
from itertools import pairwise
from random import Random

import pytest

from controller.bots import coach
from controller.bots.view import Note
from controller.rules.cards import same_cards
from controller.rules.finished import FinishedDeal
from controller.rules.games import Game
from controller.rules.hands import Hand
from controller.rules.moves import Play
from controller.rules.seats import SEATS
from controller.station.hints.hand_changes import as_dealt
from controller.station.scores.pages import ScorePages
from controller.station.scores.reviews import DealNumber
from controller.table.commands import GiveResult
from controller.table.log import Fixture
from controller.table.notices import Notice
from controller.ui.views import notes, replay
from controller.words.translation import Language, Wording
from display.inputs import Choose
from harness.bench import Bench
from harness.bot_deals import score_at
from harness.menus import tap_menu
from harness.positions import EAST, SOUTH, WEST, finish
from harness.stored_matches import store_match

NAMES = ("</script><b>甲", "乙", "丙", "丁")
FIRST = DealNumber(1, 0)


@pytest.fixture
def table(tmp_path):
    bench = Bench()
    bench.scores = ScorePages(bench.station, pictures=tmp_path)
    bench.station.features.append(bench.scores)
    yield bench
    bench.station.close()


def frames_by(table, key):
    """Press 出牌 on a step until nothing changes, and return every frame on the way."""
    table.station.handle_input(Choose(key, only_point=True), table.now)
    frames = []
    while not frames or table.scene.panel.figure != frames[-1]:
        frames.append(table.scene.panel.figure)
        table.press(SOUTH, wait=0.1)
    return frames


def await_notes(table):
    # The coach has the lowest priority, and may have to wait for the other tests to end.
    deadline = time.monotonic() + 600
    while table.scene.panel.lines == ("Thinking…",):
        assert time.monotonic() < deadline
        time.sleep(0.05)
        table.wait(0.1)


@pytest.mark.parametrize("game", Game)
def test_a_deal_is_stepped_through_by_play_and_back_by_trick(table, game):
    deal = score_at(table.station, game, Random(1), NAMES)
    table.wait(2)
    tap_menu(table.station, "review", now=table.now)
    frames = frames_by(table, "next")
    assert [len(seat.hand) for seat in frames[0].seats] == [deal.last.hand_size] * 4
    held = [sum(len(seat.hand) for seat in frame.seats) for frame in frames]
    played = [before - after for before, after in pairwise(held)]
    assert [*filter(None, played)] == [a.size for a in deal.actions if isinstance(a, Play)]
    tricks = frames_by(table, "trick_before")
    assert len(tricks) == len({*deal.last.trick_starts, len(deal.actions)})
    assert all(sum(seat.area.winning for seat in each.seats) == 1 for each in tricks[:-1])
    assert all("wins the trick" in each.remark for each in tricks[1:-1])
    if game is Game.GUANDAN:
        assert any(seat.area.caption == "Pass" for each in frames for seat in each.seats)
        assert any("Tribute to" in seat.area.caption for seat in frames[0].seats)
    else:
        assert (len(frames[0].kitty[1]), "bids" in frames[0].remark) == (8, True)
        points = [int(each.badges[-1].value) for each in frames]
        assert points == sorted(points)
        assert points[-1] == deal.last.result.total


@pytest.mark.slow
def test_the_last_hand_is_worked_out_and_two_losers_hands_show_backs(table):
    for seed in range(6):
        deal = score_at(table.station, Game.GUANDAN, Random(seed))
        states = (replace(s, hands=tuple(Hand(h.count) for h in s.hands)) for s in deal.states)
        frame = replay.frame(FinishedDeal(tuple(states)), 0, None, Wording(Language.ENGLISH))
        assert all(len(seat.hand) + seat.unknown == 27 for seat in frame.seats)
        assert sum(bool(seat.unknown) for seat in frame.seats) == 2 * deal.last.result.double


@pytest.mark.parametrize("game", Game)
def test_a_note_shows_the_play_to_answer_and_who_holds_the_trick(table, game):
    deal = score_at(table.station, game, Random(1))
    for moment, state in enumerate(deal.states[:-1]):
        shown = dict(notes.answered(deal, Note(moment, None, 0)))
        if not (top := state.to_beat):
            assert not shown
            continue
        assert set(shown) == {top.seat, state.winning if game is Game.SHENGJI else top.seat}
        assert same_cards(shown[top.seat], top.cards)


def test_a_note_names_the_level_and_trump_of_its_own_deal(table):
    deal = score_at(table.station, Game.SHENGJI, Random(1))
    heading = Wording(Language.ENGLISH)(notes.heading(deal, Note(4, None, 0)))
    assert heading == "Trick 2 · Level 4 · Trump ♦"


def test_a_saved_page_holds_everything_and_names_stay_text(table, tmp_path):
    score_at(table.station, Game.SHENGJI, Random(1), NAMES)
    tap_menu(table.station, "review", "save")
    page = (tmp_path / "deal-1.html").read_text("utf-8")
    assert page.count("</script>") == 2
    assert not any(each in page for each in ("import ", " src=", "<b>"))


def test_a_deal_from_long_ago_can_be_found_and_reviewed(table):
    score_at(table.station, Game.GUANDAN, Random(1), NAMES)
    for _ in range(35):
        store_match(table.connection, NAMES, [(0, 1, 2, 3)], table.station.store)
    tap_menu(table.station, "past", "more", "1", "review", "0")
    assert table.scene.panel.key == "review"


def test_nothing_of_a_deal_or_a_round_in_play_is_shown(table):
    reviews, fixture = table.scores.reviews, Fixture("event", 1, 1, ((1,), (2,)))
    score_at(table.station, Game.GUANDAN, Random(1), NAMES, fixture=fixture)

    def pages(which):
        return reviews.replay(which, 0), reviews.coach(which), reviews.page(which)

    assert not any(isinstance(page, Notice) for page in pages(FIRST))
    assert all(isinstance(page, Notice) for n in (1, -1) for page in pages(DealNumber(1, n)))
    table.station.is_round_in_play = fixture.__eq__
    assert all(isinstance(page, Notice) for page in pages(FIRST))


@pytest.mark.slow
def test_the_coach_works_in_the_background_and_a_phone_gets_only_its_own_notes(table):
    deal = score_at(table.station, Game.SHENGJI, Random(2), NAMES)
    tap_menu(table.station, "review", "coach", "1")
    assert table.scene.panel.lines == ("Thinking…",)
    await_notes(table)
    key = table.scene.panel.choices[0].key
    note = table.station.menus.form.choices[key].command
    assert deal.actions[int(key)].seat is EAST
    table.station.handle_input(Choose(key), table.now)
    assert "points on average" in table.scene.panel.lines[-1]
    reviews = table.scores.reviews
    refused = [isinstance(note(reviews.on_phone(seat)), Notice) for seat in (*SEATS, None)]
    assert refused == [True, False, True, True, True]
    assert key in reviews.on_phone(EAST).coach(FIRST).choices
    assert "coach" not in reviews.on_phone(None).replay(FIRST, 0).choices


@pytest.mark.slow
def test_a_loser_who_names_their_last_cards_gets_the_notes_of_a_scanned_hand(table):
    deal = score_at(
        table.station, Game.GUANDAN, Random(2), NAMES, scanned=False, last_two=EAST.team
    )
    own, partners = (deal.last.hands[seat].known for seat in (WEST, EAST))
    slip = next(card for card in partners if (own + partners).count(card) == 1)
    tap_menu(table.station, "review", "coach", "3", slip, slip, *own[:-1])
    assert table.scene.panel.lines == ("Cards still to choose: 1",)
    table.station.handle_input(Choose(own[-1]), table.now)
    await_notes(table)
    moments = [str(note.moment) for note in coach.notes(deal, WEST)]
    assert list(table.station.menus.form.choices)[:-2] == moments != []
    table.station.handle_input(Choose(moments[0]), table.now)
    assert same_cards(table.station.menus.form.cards[-1][1], deal.hand(int(moments[0]), WEST))


@pytest.mark.slow
def test_only_a_loser_whose_hand_was_not_entered_is_asked_for_their_last_cards(table):
    deal = score_at(
        table.station, Game.GUANDAN, Random(2), NAMES, scanned=False, last_two=EAST.team
    )
    dealt = {seat: as_dealt(deal.last, seat, deal.last.hands[seat].known) for seat in SEATS}

    def asked():
        pages = (table.scores.reviews.on_phone(seat).coach(FIRST) for seat in SEATS)
        return [page.key == "leftovers" for page in pages]

    assert asked() == [False, True, False, True]
    # Only West's phone has this deal's hand. The other hand stands for the next deal's.
    table.station.entered_hands = lambda seat: [dealt[SOUTH], dealt[WEST]]
    assert asked() == [False, True, False, False]


def test_the_review_is_on_the_first_page_and_never_shows_the_deal_before_an_announced_one(table):
    score_at(table.station, Game.GUANDAN, Random(1), NAMES)
    table.wait(2)
    table.press(SOUTH, "hint", held=True)
    assert "review" in table.station.menus.form.choices
    table.station.send(GiveResult(1, finish(0, 1, 2, 3)))
    (entry,) = (each for each in table.scores.entries() if each.key == "review")
    assert isinstance(entry.action, Notice)
