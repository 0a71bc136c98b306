"""The replay, the coach and a player's page on a phone, and a saved replay."""

from random import Random

import pytest

from controller.rules.games import Game
from controller.rules.moves import Play, TrackingMode
from controller.rules.seats import Team
from controller.ui.views.replay import stops
from harness.bot_deals import score_at
from harness.stored_matches import store_match
from harness.table_with_phones import NAMES


@pytest.mark.parametrize(("game", "seed"), [(Game.GUANDAN, 1), (Game.SHENGJI, 3)])
def test_a_deal_is_replayed_coached_and_saved(opened, tmp_path, game, seed):
    room, new_phone = opened(None)
    deal = score_at(room.rig.station, game, Random(seed), NAMES)
    room.open_screen()
    phone, size = new_phone(f"review-{game}").seated(), 4 * deal.last.hand_size

    def held_at(moment):
        return size - sum(each.size for each in deal.actions[:moment] if isinstance(each, Play))

    phone.menu("review")
    phone.sees(".held .card", size)
    phone.look("opening")
    phone.choose("next", "next")
    phone.sees(".held .card", held_at(stops(deal)[2]))
    phone.choose("trick", "trick", "trick_before")
    phone.sees(".held .card", held_at(deal.last.trick_starts[1]))
    phone.sees(".winning")
    phone.look("trick")
    phone.choose("coach")
    phone.sees("#reach button small >> nth=0")
    phone.look("notes")
    phone.tap("#reach button")
    phone.says("Your hand", "main")
    phone.look("note")
    phone.choose("replay", "save")

    def download():
        with phone.page.expect_download() as started:
            phone.page.tap("a.play")
        started.value.save_as(tmp_path / "deal.html")
        phone.page.goto((tmp_path / "deal.html").as_uri())

    phone.do(download)
    phone.sees(".held .card", size)
    phone.reads(".who >> nth=0", NAMES[0])
    phone.choose("trick")
    phone.sees(".held .card", held_at(deal.last.trick_starts[1]))
    phone.do(lambda: phone.page.keyboard.press("ArrowUp"))
    phone.sees(".held .card", size)
    phone.look("saved")


def test_a_loser_of_a_double_says_which_cards_were_left_and_is_coached(opened):
    room, new_phone = opened(None)
    deal = score_at(
        room.rig.station, Game.GUANDAN, Random(1), NAMES, scanned=False, last_two=Team.SOUTH_NORTH
    )
    room.open_screen()
    phone = new_phone("leftovers").seated()
    first, *rest = deal.last.hands[0].known
    phone.menu("coach")
    phone.choose(first)
    phone.says("Cards still to choose: {count}", "main", count=len(rest))
    phone.look("asked")
    phone.choose(*rest)
    phone.says("Judged only by what {seat} knew at the time", "main", seat=NAMES[0])
    phone.look("notes")


def test_anybody_can_see_the_ratings_and_a_players_page(opened):
    room, new_phone = opened(TrackingMode.SCORE_ONLY)
    station, rng = room.rig.station, Random(1)
    for _ in range(14):
        names = rng.sample([*NAMES, "Ann"], 4)
        store_match(
            station.store.connection, tuple(names), [rng.sample(range(4), 4)], station.store
        )
    phone = new_phone("ratings")
    phone.menu("ratings")
    phone.sees("tr", 6)
    phone.look("list")
    phone.choose("player", "0")
    phone.sees(".chart polyline")
    phone.look("player")
    phone.choose("opponents")
    phone.sees("tr", 5)
    phone.look("opponents")
    phone.choose("close", "matches")
    phone.sees("#reach button small >> nth=0")
    phone.look("matches")
