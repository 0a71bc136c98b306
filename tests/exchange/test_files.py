"""Settings and tag maps, as people save and type them."""

import re

import pytest

from controller.exchange.decks import read_decks
from controller.exchange.tag_maps import read_tags
from controller.rules.games import Game
from controller.station.settings import Settings, example, read_settings, update_settings


@pytest.fixture
def saved(tmp_path):
    def save(text, name="file"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return save


def test_the_example_shows_the_defaults(saved):
    shown, defaults = read_settings(saved(example())), Settings()
    assert shown.house_rules == defaults.house_rules
    assert shown.model_dump(exclude={"guandan", "shengji"}) == defaults.model_dump(
        exclude={"guandan", "shengji"}
    )


def test_settings_saved_by_a_windows_editor_read_like_clean_ones(saved):
    text = 'language = "en"\n\n[shengji]\nmust_play = ["5", 10, "k"]\n'
    text += '[guandan]\nace_failures_to_reset = "none"\n'
    settings = read_settings(saved("\ufeff" + text.replace("\n", "\r\n")))
    assert settings == read_settings(saved(text))
    assert [level.code for level in settings.house_rules[Game.SHENGJI].must_play] == ["5", "T", "K"]
    assert settings.house_rules[Game.GUANDAN].ace_failures_to_reset is None


READER = '[[reader]]\nprotocol = "feig"\nport = "a"\nzone = {}\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("language = zh", "at line 1"),
        ("# 中文".encode("gbk"), "not UTF-8"),
        ("version = 3", "version: Input should be 2"),
        ("[play]\nauto_comit = true", "play.auto_comit: there is no such setting"),
        ('[guandan]\npreset = "pub"', "guandan: the presets of guandan are home, competition"),
        ("[shengji]\nthrow_penalty = 7", "shengji: throw_penalty must be 0, 5, 10"),
        ('[buttons]\nkind = "seats"\nbuzzer = 17', "buttons: pin 17 is used twice"),
        (READER.format(0), "zone 1 has no reader"),
        (READER.format(0) * 2, "zone 0 has 2 readers"),
        ("".join(map(READER.format, range(4))), "needs its own address or channel"),
        ("[standings]\nwin = 1e308", "standings.win: Input should be less than or equal to"),
        ("[standings]\ndraw = nan", "standings.draw: Input should be a finite number"),
        ("[standings]\nloss = -inf", "standings.loss: Input should be a finite number"),
        ("[standings]\nwin = -2", "standings.win: the points for a win cannot be negative"),
        ("[standings]\nwin = true", "standings.win: this setting takes a value"),
        ("[guandan]\ntime_limit = true", "guandan: time_limit: this setting takes a value"),
        (f"[guandan]\ntime_limit = {10**400}", "guandan: time_limit must be at most 1000000"),
        ("[guandan]\nlast_level = 1", "guandan: last_level: '1' is not a rank"),
        ("[buttons]\nbuzzer = -1", "buttons.buzzer: Input should be greater than"),
        ("[phones]\naddress = 0", "phones.address: value is not a valid IP"),
        ('[event]\nhall = "127.0.0.1:99999"', "event.hall: write an address and a port"),
        ("#" * 1_000_001, "larger than 1 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_settings_file_names_the_place_and_the_cause(saved, text, message):
    path = saved(text)
    with pytest.raises(ValueError, match=f"^{path}: .*{re.escape(message)}"):
        read_settings(path)


def test_match_points_may_be_halves_and_a_loss_may_cost_points(saved):
    points = read_settings(saved("[standings]\nwin = 3\ndraw = 1.5\nloss = -1")).standings
    assert repr((points.win, points.draw, points.loss)) == "(3, 1.5, -1)"


def test_updating_the_settings_keeps_the_rest_and_its_comments(saved):
    path = saved('[standings]\nwin = 3 # our custom\n[camera]\nsource = "0"\n')
    update_settings(
        path, {"language": "en", "camera": None, "reader": [{"protocol": "bridge", "port": "p"}]}
    )
    settings = read_settings(path)
    assert (settings.language, settings.camera, settings.zones, settings.standings.win) == (
        "en",
        None,
        [0, 1, 2, 3],
        3,
    )
    assert "# our custom" in path.read_text()


@pytest.mark.parametrize(
    "text",
    [
        "E004015000000001,ST\nE004015000000002,BJ\n",
        '\ufeffTag;Card\r\n"e004015000000001";"s10"\r\n;\r\n\r\nE004015000000002 ; 大王;\r\n',
        "# mine\nE0:04:01:50:00:00:00:01\t黑桃10\nE0 04 01 50 00 00 00 02 bj # joker\n",
        "tag,card,note\nE004015000000001,ST,a bit worn\nE004015000000002,BJ,\n",
        "E004015000000001,ST,new tag\nE004015000000002,BJ\n",
        "card,tag,note\nST,E004015000000001,SK\nBJ,E004015000000002,worn\n",
        "no,tag,card\n1,E004015000000001,ST\n2,E004015000000002,BJ\n",
        "card,uid\nST,E004015000000001\nBJ,E004015000000002\n",
    ],
)
def test_a_tag_map_is_read_however_it_was_typed(saved, text):
    assert read_tags(saved(text)) == {"E004015000000001": "ST", "E004015000000002": "BJ"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("AABBCCDD,SA\naabbccdd,SK", "line 2: tag AABBCCDD is listed twice"),
        ("AABBCC01,SA\nAABBCC02,SA\nAABBCC03,SA", "line 3: SA already has two tags"),
        ("AABBCCDD,S1", "line 1: 'S1' is not a card"),
        ("1.23457E+15,SA", "line 1: .* is not a tag in hex"),
    ],
)
def test_a_bad_tag_map_names_the_line(saved, text, message):
    with pytest.raises(ValueError, match=message):
        read_tags(saved(text))


def test_two_decks_cannot_share_a_tag(saved, tmp_path):
    saved("AABBCCDD,SA", "decks/a.csv")
    saved("AABBCCDD,SK", "decks/b.csv")
    with pytest.raises(ValueError, match=r"b\.csv: tag AABBCCDD is also in a\.csv"):
        read_decks(tmp_path)


@pytest.mark.parametrize("version", ["", "version = 1\n"])
def test_settings_of_version_1_are_upgraded_and_keep_their_comments(tmp_path, version):
    path = tmp_path / "settings.toml"
    path.write_text(f'{version}[play]\nauto_commit = true\ngame = "shengji" # Fridays\n')
    assert read_settings(path).play.game == "shengji"
    update_settings(path, {"language": "en"})
    assert ("auto_commit" in path.read_text(), "# Fridays" in path.read_text()) == (False, True)
    assert read_settings(path).version == 2
