from dataclasses import replace
from itertools import islice
from random import Random

import cv2
import numpy as np
import pytest

from vision.detect import networks, search
from vision.detect.cards import UNREAD
from vision.detect.grouping import group_into_cards
from vision.detect.network_spec import MODELS
from vision.detect.pyramid import Pyramid
from vision.detect.recogniser import Recogniser
from vision.detect.teaching import TaughtDeck, TeachingError
from vision.names import PACK
from vision.pixels import Box
from vision.render import layouts
from vision.render.art import pixel, write
from vision.render.compose import placing, put_card
from vision.render.deck import ADVERT, BACK, Deck
from vision.render.fake_camera import PAPER, unseen_stock
from vision.render.fakes import FakeOverheadCamera
from vision.render.glyphs import solid
from vision.render.layouts import Pose, turn_by


def deck_of(seed, four_corners=False):
    deck = Deck(Random(seed), unseen_stock(), 40, plain=True)
    deck.four_corners = four_corners
    return deck


def photo(deck, cards, poses, size=(520, 760)):
    page = solid(size, (60, 100, 40))
    for card, pose in zip(cards, poses, strict=True):
        pose = pose.carried(complex(size[1], size[0]) / 2)
        matrix = placing(pose, deck.width, deck.height)
        put_card(page, deck.face(card).pixels, matrix, PAPER, 0.4, 1 + 1j)
    return cv2.GaussianBlur(page, (3, 3), 0.6)


def fanned(deck, cards, angle=0.0):
    fan = layouts.fan(Random(0), deck, len(cards), 1.3 * layouts.readable_step(deck), 0.05)
    return photo(deck, cards, [pose.carried(0, turn_by(angle)) for pose in fan])


def apart(deck, cards, across=9):
    spots = [complex(n % across * deck.width, n // across * deck.height) for n in range(len(cards))]
    poses = layouts.centred([Pose(1.08 * spot, 1) for spot in spots])
    rows = len(cards) // across + 2
    return photo(
        deck, cards, poses, (rows * deck.height, (min(across, len(cards)) + 2) * deck.width)
    )


@pytest.mark.parametrize("decks", [3, pytest.param(8, marks=pytest.mark.slow)])
@pytest.mark.parametrize("four_corners", [False, True])
def test_twins_in_a_fan_count_twice_at_any_angle(recogniser, four_corners, decks):
    cards = ["S6", "S6", "H9", "BJ", "LJ", "DK", "DK"]
    fans = (fanned(deck_of(seed, four_corners), cards, 0.8 * seed) for seed in range(decks))
    assert sum(sorted(recogniser.read(fan).names) == sorted(cards) for fan in fans) >= decks - 2


@pytest.mark.parametrize("four_corners", [False, True])
def test_twins_side_by_side_count_once_each_however_many_corners_show(recogniser, four_corners):
    reading = recogniser.read(apart(deck_of(2, four_corners), ["C9", "C9"]))
    assert reading.names == ["C9", "C9"]
    assert all(card.shows_both_ends for card in reading.cards)


@pytest.mark.parametrize("zoom", [0.6, 3.5])
def test_the_scale_need_not_be_known(recogniser, zoom):
    picture = cv2.resize(fanned(deck_of(3), ["HA", "CT", "DQ"]), None, fx=zoom, fy=zoom)
    assert sorted(recogniser.read(picture).names) == ["CT", "DQ", "HA"]


def test_a_whole_hand_in_two_fans(recogniser):
    camera, cards = FakeOverheadCamera(4), Random(4).sample(PACK * 2, 33)
    camera.lay(0, dict(enumerate(cards)))
    assert sorted(recogniser.read(camera.picture(), 36).names) == sorted(cards)


def test_a_whole_hand_in_columns(recogniser):
    deck, rng = deck_of(5), Random(5)
    cards, columns = rng.sample(PACK[:52] * 2, 27), [layouts.column(rng, deck, 3) for _ in range(9)]
    poses = [p.carried((n - 4) * 1.15 * deck.width) for n, ps in enumerate(columns) for p in ps]
    reading = recogniser.read(photo(deck, cards, poses, (520, 12 * deck.width)), 40)
    assert sorted(reading.names) == sorted(cards)


def test_backs_and_printed_words_are_no_cards(recogniser):
    deck = deck_of(6)
    picture = apart(deck, [BACK, ADVERT])
    write(picture, [deck.type[letter] for letter in "AKQJ10"], 200 + 30j, 24, (240, 240, 240))
    assert recogniser.read(picture).names == []


@pytest.mark.parametrize("shape", [(1, 1), (3, 4000), (40, 40)])
def test_a_picture_too_small_for_a_card_is_empty(recogniser, shape):
    assert recogniser.read(np.zeros((*shape, 3), np.uint8)).names == []


def test_a_suit_between_two_is_unsure_and_offers_the_other(recogniser):
    deck = deck_of(7)
    heart, diamond = (cv2.GaussianBlur(apart(deck, [card]), (0, 0), 1) for card in ("H7", "D7"))
    blends = (cv2.addWeighted(heart, k, diamond, 1 - k, 0) for k in np.linspace(0.2, 0.8, 41))
    unsure = [s for blend in blends for s in recogniser.read(blend, 40).cards if not s.sure]
    assert unsure
    assert all({s.name, s.others[0]} == {"H7", "D7"} for s in unsure)


def told_apart_by_their_pictures(deck, path):
    deck.inks["LJ"] = deck.inks["BJ"] = deck.inks["H"]
    cards, recogniser = ["BJ", "LJ", "LJ"], Recogniser()
    assert recogniser.read(apart(deck, cards)).names == ["BJ"] * 3
    recogniser.teach(apart(deck, ["LJ", "BJ"]), ["BJ", "LJ"]).save(path)
    taught = Recogniser(TaughtDeck.load(path))
    turned = taught.read(cv2.rotate(apart(deck, cards), cv2.ROTATE_180))
    under, top = taught.read(fanned(deck, ["BJ", "LJ"])).cards
    misnamed = under.sure and under.name != "BJ"
    return turned.names == cards[::-1] and top.name == "LJ" and not misnamed


@pytest.mark.parametrize("least", [1, pytest.param(4, marks=pytest.mark.slow)])
def test_taught_jokers_are_told_apart_by_their_pictures(tmp_path, least):
    decks = (deck for deck in map(deck_of, range(8, 14)) if deck.coloured == {"BJ"})
    right = (deck for deck in decks if told_apart_by_their_pictures(deck, tmp_path / "deck.json"))
    assert len(list(islice(right, least))) == least


@pytest.mark.slow
def test_teaching_the_pack_corrects_a_misread_rank(recogniser):
    deck = deck_of(9)
    deck.type = {**deck.type, "Q": deck.type["E"]}
    queens = ["SQ", "HQ", "DQ", "CQ", "SK", "HA"]

    def right():
        fans = (recogniser.read(fanned(deck, queens, angle)).names for angle in range(6))
        return sum(len(set(names) & set(queens[:4])) for names in fans)

    before = right()
    taught = recogniser.teach(apart(deck, Random(0).sample(PACK, 54)), PACK)
    assert taught.four_corners is False
    assert right() >= before + 8


def test_a_lesson_with_a_card_missing_is_refused(recogniser):
    with pytest.raises(TeachingError, match="expected 2 cards but saw 1"):
        recogniser.teach(apart(deck_of(1), ["BJ"]), ["BJ", "LJ"])


def test_a_deck_taught_to_other_models_still_tells_its_jokers_apart(recogniser):
    deck = deck_of(8)
    deck.inks["LJ"] = deck.inks["BJ"]
    taught = recogniser.teach(apart(deck, ["LJ", "BJ"]), ["BJ", "LJ"])
    later = Recogniser(taught.model_copy(update={"reader": "00000000"}))
    assert later.deck.features == {}
    assert later.read(apart(deck, ["BJ", "LJ", "LJ"])).names == ["BJ", "LJ", "LJ"]


@pytest.mark.parametrize("suit", "SC")
def test_the_large_pips_settle_a_doubt_between_spade_and_club(recogniser, suit):
    picture = apart(deck_of(3), [suit + "7"])
    even = np.array([0.5 * (card in ("S7", "C7")) for card in PACK])
    found = search.at_size(recogniser.networks, picture, Box.of(picture), 40)
    patches = [p if p.is_face else replace(p, odds=(even + 1e-9) / (1 + 54e-9)) for p in found]
    card = max(group_into_cards(patches, recogniser.classifiers), key=lambda card: card.presence)
    assert card.name == suit + "7"


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 3), "blur"),
        (lambda picture: cv2.multiply(picture, (0.2, 0.6, 1, 0)), "tint"),
    ],
)
def test_blur_and_coloured_light_make_a_reading_unsure(recogniser, spoil, cause):
    picture = apart(deck_of(3), ["SA", "H7", "DK"])
    assert recogniser.read(picture).sure
    assert cause in recogniser.read(spoil(picture)).causes


def test_a_card_whose_indices_are_blotted_out_is_seen_but_unread(recogniser):
    deck = deck_of(3)
    face = deck.face("H8")
    for corner in face.corners:
        cv2.circle(face.pixels, pixel(corner.centre), 22, (90, 90, 90), -1)
    reading = recogniser.read(apart(deck, ["SA", "H8", "DK"]))
    assert (sorted(reading.names), reading.sure) == (["DK", "SA"], False)
    assert [card.name for card in reading.uncounted] == [UNREAD]


def test_the_models_fit_in_five_megabytes():
    assert sum(path.stat().st_size for path in MODELS.iterdir()) < 5_000_000


def test_a_joker_is_read_by_its_figure_and_one_corner(recogniser):
    deck = deck_of(3)
    assert recogniser.read(apart(deck, ["BJ"])).sure
    face = deck.face("BJ").pixels
    face[len(face) // 3 :, -deck.width // 4 :] = 255
    (joker,) = recogniser.read(apart(deck, ["BJ"])).cards
    assert (joker.name, len(joker.indices)) == ("BJ", 1)


def test_a_picture_that_is_searched_in_bands_gives_the_same_spots(monkeypatch):
    camera = FakeOverheadCamera(4)
    for zone in range(4):
        camera.lay(zone, dict(enumerate(PACK[zone * 13 :][:7])))

    def proposals():
        found = networks.Networks().propose(Pyramid(camera.picture()), 2)
        return sorted(
            (round(proposal.at.real, 1), round(proposal.at.imag, 1)) for proposal in found
        )

    whole = proposals()
    monkeypatch.setattr(networks, "BAND_PIXELS", 1)
    assert len(whole) > 28
    assert proposals() == whole
