"""How the shared screen names players and plays, how players are seated, and typed cards."""

from datetime import date
from random import Random

import pytest

from controller.rules.cards import Rank, Suit
from controller.rules.games import PRESETS, Game
from controller.rules.guandan.readings import as_laid, readings
from controller.rules.moves import NameTrump, TrackingMode
from controller.table.commands import EnterCards, EnterScore, StartMatch
from controller.table.log import NewMatch
from controller.table.public_deal import PublicDeal
from controller.ui.views.sheets import result_picture
from controller.ui.views.shengji import ShengjiView
from controller.words.pinyin import pinyin_key
from controller.words.translation import Language, Wording, say
from harness.bench import Bench
from harness.positions import (
    EAST,
    HOME,
    NORTH,
    SOUTH,
    WEST,
    after,
    cards,
    finish,
    shengji,
    shengji_terms,
)

NAMES = ("甲", "乙", "丙", "")
SURNAMES = "赵钱孙李周吴郑王冯陈褚卫蒋沈韩杨朱秦尤许何吕施张"


def score_only_bench(rules=HOME, **more):
    bench = Bench(has_sensors=False)
    bench.station.send(
        StartMatch(NewMatch(Game.GUANDAN, rules, TrackingMode.SCORE_ONLY, NAMES, **more))
    )
    return bench


def test_results_tribute_and_the_winners_are_shown_with_the_players_names():
    bench = score_only_bench(deals=2)
    assert (bench.scene.header.huge, bench.scene.header.scores[1].names) == (True, ("乙", "West"))
    for seat in (SOUTH, EAST, NORTH):
        bench.press(seat)
    assert bench.scene.panel.title == "甲 & 丙 go up 2"
    bench.press(SOUTH)
    assert bench.scene.panel.lines == ("West pays 甲",)
    bench.station.send(EnterScore(finish(0, 1, 2, 3)))
    assert bench.scene.panel.title == "甲 & 丙 win the match!"


def test_the_first_deals_bankers_are_named_once_somebody_has_bid():
    bench = Bench(shengji_terms(banker=None))
    assert [score.note for score in bench.scene.header.scores] == ["", ""]
    bench.lay(EAST, "H2")
    bench.press(EAST)
    assert [score.note for score in bench.scene.header.scores] == ["Attackers", "Bankers"]


@pytest.mark.parametrize(
    ("lead", "follow", "name"),
    [
        ("D5 D5", "S3 S3", "Ruff"),
        ("D5 D5", "C2 SQ", "Discard"),
        ("D5 D5 D6 D6", "S3 S3 S9 S9", "Discard"),
        ("DA DK", "C2 SQ", "Ruff"),
        ("D5 D5", "H3 H3", "Discard"),
        ("S5 S5", "C2 SQ", "Follows"),
    ],
)
def test_only_trumps_of_the_leads_shape_are_called_a_ruff(lead, follow, name):
    deal = after(shengji(trump=Suit.SPADES), lead, follow)
    shown = ShengjiView(deal, PublicDeal(deal, 0, deal)).show(deal.actions[-1])
    assert Wording(Language.ENGLISH)(shown.caption) == name


def test_a_long_name_is_shortened():
    words = Wording(Language.CHINESE, ("一二三四五六", "一二三四五六七", "Abcdefghijklm", ""))
    assert words((SOUTH, EAST, NORTH, WEST)) == "一二三四五六 一二三…六七 Abcdefghij… 西家"


def test_by_competition_rules_a_double_win_names_no_third_place_and_no_receiver_of_tribute():
    bench = score_only_bench(PRESETS[Game.GUANDAN]["competition"])
    bench.press(SOUTH)
    bench.press(NORTH)
    assert [tile.label for tile in bench.scene.panel.tiles] == ["1st", "2nd"]
    bench.press(SOUTH)
    assert bench.scene.panel.lines == ("乙 pays the winners · West pays the winners",)


def test_the_result_picture_shows_the_date_and_says_when_a_match_is_drawn():
    bench = score_only_bench(deals=2)
    for order in ((0, 1, 2, 3), (1, 0, 3, 2)):
        bench.station.send(EnterScore(finish(*order)))
    scene = result_picture(bench.match, date(2030, 1, 2), Language.ENGLISH)
    assert (scene.header.subtitle, scene.panel.title) == ("2030-01-02", "The match is drawn")


@pytest.mark.parametrize(
    ("laid", "name"),
    [
        ("S4 D5 H2 C7 S8", "顺子 45678"),
        ("SA D2 C3 H2 S5", "顺子 A2345"),
        ("D9 S9 ST H2 DJ SJ", "三连对 9 9 10 10 J J"),
        ("DK SK H2 C4 D4", "三带二 K"),
    ],
)
def test_a_wildcard_is_drawn_in_the_place_that_it_fills_and_a_run_is_spelled_out(laid, name):
    held = tuple(sorted(cards(laid)))
    reading = readings(held, Rank.TWO)[0]
    assert (as_laid(held, reading, Rank.TWO), say(reading, Language.CHINESE)) == (cards(laid), name)


def test_a_refused_play_prompts_with_what_to_do_until_a_menu_is_opened():
    bench = Bench.guandan(camera=True)
    bench.act("S S4 D4")
    bench.lay(EAST, "S3 D9", wait=3.5)
    assert bench.scene.prompt.text == "East: spread them, or take them back"
    bench.press(None, "hint", held=True)
    assert (bench.asked, bench.scene.prompt.text) == ("menu", "")


def test_names_are_in_pinyin_order():
    names = ["曾一", "Zoe", "陈二", "单三", "ann", "赵四", "白五"]
    assert sorted(names, key=pinyin_key) == ["ann", "白五", "陈二", "单三", "曾一", "赵四", "Zoe"]


def presses_to_seat(four):
    """Return how many presses it takes to seat these four from a roster of 24."""
    bench, presses = Bench(roster=lambda: list(SURNAMES)), []

    def choose(is_wanted):
        while not is_wanted((panel := bench.scene.panel).choices[panel.cursor]):
            presses.append(bench.press(None, "hint", wait=0))
        presses.append(bench.press(None, wait=0))
        return panel.choices[panel.cursor].key

    for key in ("players", "all"):
        bench.station.menus.choose(key)
    for name in four:
        while choose(lambda choice, name=name: name in choice.label).startswith("group"):
            pass
    assert [choice.value for choice in bench.scene.panel.choices[1:5]] == list(four)
    return len(presses)


def test_seating_the_last_four_players_takes_four_presses_and_any_four_of_24_about_thirty():
    chance = Random(1)
    assert presses_to_seat(SURNAMES[:4]) == 4
    assert sum(presses_to_seat(chance.sample(SURNAMES, 4)) for _ in range(10)) < 10 * 33


def test_a_card_typed_and_laid_late_is_not_part_of_the_next_lead():
    bench = Bench.guandan()
    bench.station.send(EnterCards(SOUTH, cards("H4")))
    bench.wait(7)
    bench.lay(SOUTH, "H4", wait=12)
    bench.act("S D4; E S9; sweep")
    assert bench.plays == ["S H4", "S D4", "E S9"]


def test_a_card_typed_as_buried_and_then_led_does_not_make_its_twin_a_foul():
    bench = Bench(shengji_terms(), camera=True)
    bench.decide(NameTrump(Suit.SPADES, SOUTH))
    bench.station.send(EnterCards(SOUTH, cards("C3 C4 C5 C6 C7 C8 C9 CJ")))
    bench.act("S C3; E CA; N CK; W C3")
    assert (bench.plays[3:], bench.station.menus.notice, bench.deal.fouls()) == (["W C3"], None, [])
