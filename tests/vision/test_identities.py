import numpy as np
import pytest

from vision.identities import Identities
from vision.indices import Index
from vision.names import PACK
from vision.pairing import Corner
from vision.sightings import Sighting

HEIGHT = 30


def fan(text, at):
    def sighting(number, card):
        odds = np.eye(len(PACK))[PACK.index(card)]
        index = Index(at + 20 * number, -HEIGHT * 1j, 1, odds, 0, np.zeros(1))
        return Sighting(card, True, (), 1, (Corner(index, False),))

    return [sighting(*each) for each in enumerate(text.split())]


@pytest.mark.parametrize(
    ("away", "new"),
    [
        pytest.param(4 * HEIGHT, ["C4", "D4"], id="pushed-aside"),
        pytest.param(40 * HEIGHT, ["S5", "H5", "C4", "D4"], id="twins-across-the-table"),
    ],
)
def test_faces_that_just_left_and_show_among_new_cards_have_moved_only_if_near(away, new):
    cards = Identities()
    cards.admit(fan("S5 H5", 0), 0, [], lambda track: None)
    cards.remove(cards.lying, 5)
    admitted = cards.admit(fan("S5 H5 C4 D4", away), 5.5, [], lambda track: None)
    assert [track.sighting.card for track, chance in admitted if chance > 0.5] == new
