"""A table that cannot follow the play says so, and records nothing impossible."""

from itertools import cycle, islice
from random import Random

import pytest

from controller.rules.cards import PACK, contains
from controller.rules.moves import Play
from controller.rules.seats import SEATS
from controller.station.watch.unfollowed import NO_SENSE, UnfollowedStretches
from controller.table.commands import Observe
from controller.tracker.evidence import Guess, Laid, Sighting
from harness.bench import Bench
from harness.positions import EAST, SOUTH, cards

GAMES = pytest.mark.parametrize("game", ["guandan", "shengji"])


def see(bench, seat, faces):
    """The camera reports these faces, whether or not the pack has so many."""
    sightings = (Sighting(f"{bench.now} {n}", (Guess(c),), 0.999) for n, c in enumerate(faces))
    odds = tuple(float(each is seat) for each in SEATS)
    bench.station.send(Observe(Laid(bench.now, bench.now, tuple(sightings), odds, face_up=True)))
    bench.wait(5)


def see_nonsense(bench, count, seed=0):
    chance = Random(seed)
    for _ in range(count):
        see(bench, chance.choice(SEATS), chance.choices(PACK, k=chance.choice([1, 2, 3, 7, 14])))


@GAMES
@pytest.mark.parametrize("faces", [cards("C5") * 6, PACK[:61]], ids=["six-of-a-card", "61-cards"])
def test_an_impossible_play_is_not_recorded(game, faces):
    bench = getattr(Bench, game)(camera=True)
    see(bench, SOUTH, faces)
    see(bench, EAST, cards("SK"))
    assert all(len(a.cards) < 2 for a in bench.deal.actions if isinstance(a, Play))


@GAMES
@pytest.mark.parametrize("seed", range(3))
def test_whatever_is_read_the_record_fits_the_pack_and_the_hands(game, seed):
    bench = getattr(Bench, game)(camera=True)
    see_nonsense(bench, 25, seed)
    plays = [action for action in bench.deal.actions if isinstance(action, Play)]
    assert contains(PACK, bench.deal.played)
    assert all(sum(p.size for p in plays if p.seat is s) <= bench.deal.hand_size for s in SEATS)


@GAMES
@pytest.mark.slow
def test_a_deal_that_made_no_sense_gets_a_question_and_the_screen_says_so(game):
    bench = getattr(Bench, game)(camera=True)
    bench.station.features.append(stretches := UnfollowedStretches(bench.station))
    prompts = set()
    for seed in range(24):
        see_nonsense(bench, 1, seed)
        prompts.add(bench.scene.prompt.text)
    bench.stir()
    assert "The table has lost track of the play" in prompts
    assert (bench.asked, bench.match.scored[-1].deal_log.accepted.chance < 0.5) == (
        "question",
        True,
    )
    assert {stretch.why for stretch in stretches.take_until(bench.now)} == {NO_SENSE}


def test_a_result_that_is_reached_among_many_stray_cards_is_asked_about():
    def asked(strays):
        bench, stray = Bench.guandan(camera=True), cycle([cards("D2 H9 CA"), cards("S2 HT DA")])
        hands = ("345", "Q"), ("678", "K")
        for seat, (ranks, last) in zip(SEATS[::2], hands, strict=True):
            for rank in ranks:
                see(bench, seat, cards(" ".join(suit + rank for suit in "SSHHDDCC")))
                for faces in islice(stray, strays):
                    see(bench, EAST, faces)
            see(bench, seat, cards(f"S{last} H{last} D{last}"))
        bench.stir()
        return bench.match.scored[-1].deal_log.accepted.asked

    assert (asked(0), asked(2)) == (False, True)
