from random import Random

import pytest

from controller.rules.cards import PACK
from controller.station.phones.photos import merge_photos, with_photo
from harness.positions import cards


def fan(seed):
    """A hand as a player holds it, in order of rank and with its twins side by side."""
    return tuple(sorted(Random(seed).sample(PACK, 27), key=lambda card: (card.rank, card)))


@pytest.mark.parametrize(
    "parts",
    [
        pytest.param([(0, 11), (8, 19), (16, 27)], id="three-that-overlap"),
        pytest.param([(16, 27), (0, 12), (9, 20)], id="in-any-order"),
        pytest.param([(0, 27), (0, 27)], id="taken-again"),
        pytest.param([(0, 16), (0, 16), (12, 27)], id="a-half-taken-again"),
        pytest.param([(0, 14), (14, 27)], id="two-that-meet"),
    ],
)
def test_photos_of_one_fan_give_the_hand(parts):
    for hand in map(fan, range(100)):
        assert sorted(merge_photos([hand[start:end] for start, end in parts], 27)) == sorted(hand)


def test_a_card_that_the_player_took_away_does_not_return_with_the_next_photo():
    photos = [cards("S3 S4 D9 S6 S7 S8"), cards("S6 S7 S8 S9")]
    mended = cards("S3 S4 S5 S6 S7 S8")
    assert sorted(with_photo(mended, photos, 7)) == sorted(cards("S3 S4 S5 S6 S7 S8 S9"))
