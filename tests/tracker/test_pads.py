"""From sweeps that miss tags and overhear neighbours to cards that come and go."""

from random import Random

from controller.rules.seats import SEATS
from controller.sim.surface import PIECES
from controller.tracker.evidence import Blind, Guess, Laid, Left, ShuffleSeen, Sighting
from controller.tracker.pads import SweepInterpreter

TAGS = [piece.tag for piece in PIECES]
CARDS = {piece.tag: Sighting(piece.tag, (Guess(piece.card),)) for piece in PIECES}


def swept(field, seconds, silent=lambda at: False):
    """The evidence of ten sweeps a second, where `field(seat, at)` gives the tags that answer."""
    pads, times = SweepInterpreter(), (tick / 10 for tick in range(10 * seconds))
    return [
        seen
        for at in times
        for seat in (() if silent(at) else SEATS)
        for seen in pads.sweep(seat, at, {tag: CARDS[tag] for tag in field(seat, at)})
    ]


def test_a_play_whose_tags_miss_sweeps_comes_once_and_goes_once():
    chance = Random(1)

    def field(seat, at):
        return [tag for tag in TAGS[:5] if seat == 1 and 1 <= at < 9 and chance.random() > 0.15]

    laid, *left = swept(field, 12)
    assert (laid.seat, sorted(card.id for card in laid.cards)) == (1, TAGS[:5])
    assert laid.at < 1.8
    assert all(isinstance(each, Left) and each.at > 9 for each in left)
    assert sorted(mark for each in left for mark in each.ids) == TAGS[:5]


def test_a_neighbours_tag_that_is_overheard_now_and_then_is_not_laid():
    seen = swept(lambda seat, at: TAGS[:1] * (seat == 0 or round(at * 10) % 9 == seat == 1), 8)
    assert [each.seat for each in seen if isinstance(each, Laid)] == [0]


def test_a_stack_that_answers_faintly_is_unlikely_to_be_a_play():
    chance = Random(1)
    seen = swept(lambda seat, at: [t for t in TAGS[:20] if not seat and chance.random() < 0.3], 6)
    odds = [card.new for each in seen if isinstance(each, Laid) for card in each.cards]
    assert sum(odds) < 0.3 * len(odds)


def test_a_reader_that_was_silent_says_so():
    seen = swept(lambda seat, at: [], 8, silent=lambda at: 2 < at < 6)
    assert {(type(each), each.since, each.at) for each in seen} == {(Blind, 2, 6)}


def test_many_tags_moving_between_pads_are_a_shuffle_and_four_hands_at_rest_are_not():
    def shuffling(field):
        return any(isinstance(each, ShuffleSeen) for each in swept(field, 5))

    assert shuffling(lambda seat, at: TAGS[(seat + int(at)) % 4 :: 8])
    assert not shuffling(lambda seat, at: TAGS[seat::8])


def test_a_reader_that_sweeps_the_pads_slowly_reports_a_play_at_its_first_answer():
    pads, seen = SweepInterpreter(), []
    for tick in range(40):
        seat, at = tick % 4, tick * 0.45
        seen += pads.sweep(seat, at, {t: CARDS[t] for t in TAGS[:3] if seat == 2 and at > 7})
    assert [(type(each), round(each.at, 1), len(each.cards)) for each in seen] == [(Laid, 8.1, 3)]


def test_a_tag_that_comes_and_goes_for_ever_is_soon_no_news():
    seen = swept(lambda seat, at: TAGS[:1] * (seat == 1 and at % 3 < 1.5), 600)
    assert max(each.at for each in seen) < 30
