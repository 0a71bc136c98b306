"""The `hint` and `bury` questions of `cardtable ask`."""

import re
import subprocess
import sys

import pytest

from controller.cli.ask import answer
from controller.exchange.fields import describe
from controller.rules.cards import PACK, contains

GUANDAN = {
    "ask": "hint",
    "game": "guandan",
    "level": "2",
    "leader": 0,
    "plays": [{"seat": 0, "cards": ["S3", "D3"]}],
    "seat": 1,
    "hand": ["S9", "H2"],
}
SHENGJI = {
    "ask": "hint",
    "game": "shengji",
    "level": "2",
    "trump": "S",
    "banker": 0,
    "plays": [{"seat": 0, "cards": ["HA", "HA"]}],
    "seat": 1,
    "hand": ["H3", "H9", "S4"],
}
BURY = {"ask": "bury", "game": "shengji", "level": "2", "trump": None, "hand": list(PACK[:99:3])}


def without(question, key):
    return {name: value for name, value in question.items() if name != key}


def test_a_guandan_hint_names_its_reading_and_reason():
    assert answer(GUANDAN) == {
        "cards": ("S9", "H2"),
        "kind": "pair",
        "rank": "9",
        "reason": "一手出完",
        "reason_en": "Go out with these",
    }


def test_a_pass_has_no_cards():
    assert answer(GUANDAN | {"hand": ["S9", "D4"]})["cards"] == ()


def test_a_first_lead_needs_no_plays():
    assert answer(without(GUANDAN, "plays") | {"seat": 0})["kind"] == "pair"


def test_a_shengji_hint_follows_suit():
    assert answer(SHENGJI)["cards"] == ("H3", "H9")


def test_a_burial_is_eight_cards_of_the_hand():
    cards = answer(BURY)["cards"]
    assert len(cards) == 8
    assert contains(BURY["hand"], cards)


@pytest.mark.parametrize(
    ("question", "field"),
    [
        (GUANDAN | {"seat": 2}, "seat"),
        (GUANDAN | {"hand": []}, "hand"),
        (GUANDAN | {"hand": ["S3", "S3"]}, "hand"),
        (GUANDAN | {"hand": list(PACK[:28])}, "hand"),
        (GUANDAN | {"plays": [{"seat": 0, "cards": ["S3", "D4"]}]}, "plays[0]"),
        (without(without(GUANDAN, "plays"), "leader"), "leader"),
        (GUANDAN | {"previous_finish": [0, 1, 2, 3], "tribute": [], "leader": 2}, "tribute"),
        (SHENGJI | {"hand": ["H3"]}, "hand"),
        (SHENGJI | {"kitty": list(PACK[:8])}, "kitty"),
        (without(without(SHENGJI, "plays"), "trump"), "trump"),
        (BURY | {"hand": list(PACK[:25])}, "hand"),
        (BURY | {"hand": ["SA"] * 33}, "hand"),
    ],
)
def test_a_bad_question_names_its_field(question, field):
    with pytest.raises(ValueError, match=re.escape(field)) as refused:
        answer(question)
    assert describe(refused.value).startswith(f"{field}: ")


def test_the_engine_is_not_loaded_until_it_is_asked():
    check = "import sys, controller.cli.ask; sys.exit('controller.bots.advice' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)
