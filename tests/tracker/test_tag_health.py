"""Learning which tags are dead, from the deals in which they were silent."""

from random import Random

from controller.sim.surface import PIECES
from controller.tracker.evidence import Guess, Sighting
from controller.tracker.tag_health import TagHealth

READ = [Sighting(piece.tag, (Guess(piece.card),)) for piece in PIECES]


def evening(deals, dead=(), health=None, seed=0):
    """In each deal, eight cards stay in the kitty or in a hand."""
    chance, health = Random(seed), health or TagHealth()
    for _ in range(deals):
        laid = chance.sample(READ, 100)
        read = [card for card in laid if card not in dead]
        health = health.after(read, len(laid) - len(read))
    return health


def test_a_tag_that_is_silent_deal_after_deal_is_named_until_it_answers():
    assert evening(1, READ[:1]).dead == ()
    worn = evening(4, READ[:1])
    assert worn.dead == (PIECES[0].card,)
    assert evening(2, health=worn).dead == ()


def test_a_sound_deck_is_seldom_accused():
    assert sum(bool(evening(12, seed=seed).dead) for seed in range(20)) <= 1
