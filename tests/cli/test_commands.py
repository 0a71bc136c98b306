import csv
import io
import json
import os
import re
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

import controller
from controller.bots import coach
from controller.cli.main import COMMANDS
from controller.exchange import history_export
from controller.exchange.json_lines import LONGEST_LINE
from controller.storage import database
from harness.command import CARDTABLE, cardtable
from harness.stored_matches import store_match

GAMES = ("guandan", "shengji")
RFID = ("--through", "rfid")


@pytest.fixture(scope="module")
def deals():
    """Two deals of each game, from `simulate --json --game GAME --deals 2 --seed 5 --export`."""
    lines = Path(__file__).with_name("deals.jsonl").read_text(encoding="utf-8").splitlines()
    records = list(map(json.loads, lines))
    return {game: [record for record in records if record["game"] == game] for game in GAMES}


def replayed(record, *options):
    return cardtable("replay", "-", "--json", *options, given=json.dumps(record)).lines[0]


def without(record, *keys):
    return {key: value for key, value in record.items() if key not in keys}


@pytest.mark.parametrize(
    ("game", "through", "withheld"),
    [
        *((game, (), withheld) for game in GAMES for withheld in ((), ("hands", "kitty"))),
        ("shengji", RFID, ()),
        pytest.param("shengji", RFID, ("hands", "kitty"), marks=pytest.mark.slow),
        pytest.param("guandan", RFID, (), marks=pytest.mark.slow),
        pytest.param("guandan", RFID, ("hands", "kitty"), marks=pytest.mark.slow),
    ],
)
def test_an_exported_deal_replays(deals, game, through, withheld):
    record = deals[game][1]
    assert replayed(without(record, "result", *withheld), *through) == {
        "ok": True,
        "result": record["result"],
    }


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_simulated_match_is_exported_and_replays(tmp_path, game):
    path = tmp_path / "deals.jsonl"
    cardtable("simulate", "--json", "--game", game, "--deals", 2, "--seed", 5, "--export", path)
    records = [json.loads(line) for line in path.read_text().splitlines()]
    assert len(records) == 2
    for record in records:
        for withheld in ((), ("hands", "kitty")):
            verdict = replayed(without(record, "result", *withheld))
            assert verdict == {"ok": True, "result": record["result"]}


@pytest.mark.parametrize("through", [(), RFID])
def test_replay_implies_no_pass(deals, through):
    record = deals["guandan"][0]
    index = next(i for i, play in enumerate(record["plays"]) if not play["cards"])
    verdict = replayed(
        {**record, "plays": record["plays"][:index] + record["plays"][index + 1 :]}, *through
    )
    assert (verdict["play"], verdict["reason"]) == (index, "out_of_turn")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda r: {"result": {"finish": r["places"][::-1]}}, "wrong_result"),
        (lambda r: {"plays": r["plays"][:-1]}, "unfinished"),
        (lambda r: {"plays": [*r["plays"], r["plays"][-1]]}, "deal_over"),
        (lambda r: {"leader": (r["leader"] + 1) % 4}, "wrong_leader"),
        (lambda r: {"tribute": []}, "cannot_resist"),
        (lambda r: {"previous_finish": r["previous_finish"][::-1]}, "wrong_tribute"),
    ],
)
def test_a_record_that_does_not_hold_is_refused(deals, change, reason):
    record = deals["guandan"][1]
    assert record["tribute"]
    assert replayed(record | change(record))["reason"] == reason


def test_a_record_saved_by_a_windows_editor_reads_like_a_clean_one(deals, tmp_path):
    lines = [json.dumps(record) for record in deals["shengji"]]
    (tmp_path / "windows.jsonl").write_bytes(("\ufeff\r\n" + "\r\n \r\n".join(lines)).encode())
    assert (
        cardtable("replay", tmp_path / "windows.jsonl", "--json").stdout
        == cardtable("replay", "-", "--json", given="\n".join(lines)).stdout
    )


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"game": "guandan",', "line 1: not JSON at column"),
        (b"[" * 100_000, "line 1: the JSON is nested too deeply"),
        (b"[1]", "line 1: each line must be one JSON object"),
        (b'{"game": []}', "line 1: game: must be guandan or shengji"),
        ('{"game": "掼蛋"}'.encode("gbk"), "line 1: the text is not UTF-8"),
        (b'{"game":"guandan","level":"BJ"}', "line 1: level: a level runs from 2 to A"),
        (b'{"game":"guandan","level":"2","leader":true}', "line 1: leader: a seat is a number"),
        (
            b'{"game":"guandan","level":"2","leader":0,"plays":[{"seat":0,"cards":["S1"]}]}',
            "line 1: plays[0].cards[0]: 'S1' is not a card",
        ),
        (
            b'{"game":"guandan","level":"2","hands":[["SA"],null,null,null]}',
            "line 1: hands[0]: has 1 cards, not 27",
        ),
        (
            b'{"game":"shengji","level":"2","banker":0,"rules":{"throw":1}}',
            "line 1: rules: shengji has no option 'throw'",
        ),
        (b" " * LONGEST_LINE + b"{}", "line 1: the line is longer than 1 MB"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_and_the_next_is_still_read(line, message):
    good = b'{"game":"guandan","level":"2","result":{"finish":[1,3]}}'
    done = cardtable("replay", "-", "--json", given=line + b"\n" + good)
    assert done.lines[0]["message"].startswith(message)
    assert (done.lines[1], done.exit_code) == ({"ok": True, "result": {"finish": [1, 3]}}, 1)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (
            {"game": "guandan", "ask": "readings", "level": 2, "cards": ["黑桃10", "h2"]},
            {"readings": [{"kind": "pair", "rank": "T"}]},
        ),
        (
            {
                "game": "guandan",
                "ask": "beats",
                "level": "2",
                "previous": {"cards": ["SA"]},
                "cards": ["S2"],
            },
            {"beats": True},
        ),
        (
            {"game": "guandan", "ask": "score", "levels": ["A", "2"], "owner": 0, "finish": [0, 2]},
            {"winner": 0},
        ),
        (
            {
                "game": "shengji",
                "ask": "follow",
                "level": "2",
                "trump": None,
                "lead": ["S3"],
                "hand": ["S4", "H4"],
                "play": ["H4"],
            },
            {"legal": False},
        ),
        (
            {
                "game": "shengji",
                "ask": "trick",
                "level": "2",
                "trump": "H",
                "plays": [["S3"], ["H3"], ["SA"], ["D3"]],
            },
            {"winner": 1},
        ),
        (
            {
                "game": "shengji",
                "ask": "throw",
                "level": "2",
                "trump": "H",
                "throw": ["SA", "S3"],
                "others": [["S4"], [], []],
            },
            {"stands": False, "forced": ["S3"]},
        ),
        (
            {
                "game": "shengji",
                "ask": "score",
                "rules": "fast",
                "levels": ["2", "2"],
                "banker": 0,
                "points": 80,
            },
            {"winner": None, "levels": ["2", "3"], "banker": 1},
        ),
        (
            {"game": "guandan", "ask": "readings", "level": "2", "cards": ["SA"] * 3},
            {"error": "line 2: cards: SA is there more than twice"},
        ),
    ],
)
def test_ask_answers_even_after_a_line_it_cannot_use(question, answer):
    lines = cardtable("ask", given="nonsense\n" + json.dumps(question)).lines
    assert "error" in lines[0]
    assert lines[1] == answer


def test_simulate_narrates_and_leaves_a_real_tables_data_alone(tmp_path):
    options = "--headless", "--deals", 1, "--language", "en", "--bots", "plain", "--seed", 1
    done = cardtable("simulate", *options, "--export", tmp_path / "deal.jsonl")
    assert cardtable("replay", tmp_path / "deal.jsonl", "--json").lines[0]["ok"]
    assert done.stdout.startswith("Deal 1: level 2\n   1  ")
    assert "go up" in done.stdout
    assert not (tmp_path / "data").exists()


@pytest.fixture
def club(tmp_path):
    with closing(database.connect(tmp_path / "data" / database.FILE_NAME)) as connection:
        store_match(connection, ("甲", "=1+1", "丙", "[b]丁"), [(0, 2, 1, 3), (1, 0, 3, 2)])
    return tmp_path


def test_standings_as_json(club):
    first = cardtable("standings", "--json").lines[0]
    assert first == {
        "game": "guandan",
        "names": ["丙"],
        "matches": 1,
        "wins": 1,
        "match_points": 2,
        "level_difference": 1,
        "deals": 2,
        "first_rate": 0,
        "double_rate": 0.5,
        "attack_points": None,
    }


def test_names_stay_text_in_the_terminal_and_in_a_spreadsheet(club):
    assert "[b]丁" in cardtable("standings").stdout
    cardtable("standings", "--csv", club / "out.csv")
    raw = (club / "out.csv").read_bytes()
    assert raw.startswith(b"\xef\xbb\xbf")
    rows = {
        row["名字"]: row["级差"] for row in csv.DictReader(io.StringIO(raw.decode("utf-8-sig")))
    }
    assert rows == {"甲": "1", "丙": "1", "'=1+1": "-1", "[b]丁": "-1"}


def test_workers_export_the_same_lines_in_the_same_order(club, monkeypatch):
    with closing(database.connect(club / "data" / database.FILE_NAME)) as connection:
        for first in range(4):
            order = tuple((first + seat) % 4 for seat in range(4))
            store_match(connection, ("甲", "乙", "丙", "丁"), [order])
    alone = cardtable("export")
    monkeypatch.setattr(history_export, "BATCH_SIZE", 2)
    assert cardtable("export").stdout == alone.stdout
    assert [line["match"] for line in alone.lines] == [1, 1, 2, 3, 4, 5]


def test_the_version_is_printed():
    assert cardtable("--version").stdout == f"cardtable {controller.__version__}\n"


def test_help_imports_no_subcommand_and_survives_a_terminal_without_chinese():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *CARDTABLE[1:], "--help"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        text=True,
        timeout=60,
        check=True,
    )
    assert all(f"\n  {name} " in done.stdout for name in COMMANDS)
    imported = set(re.findall(r"\| +((?:controller|rich|pydantic)\S*)", done.stderr))
    assert imported == {"controller", "controller.cli", "controller.cli.main"}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_listed_command_has_help(name):
    done = cardtable(name, "--help")
    assert (done.exit_code, f" {name} [OPTIONS]" in done.stdout) == (0, True)


def test_a_mistyped_command_is_refused():
    done = cardtable("exprot")
    assert (done.exit_code, "No such command 'exprot'" in done.stderr) == (2, True)


def test_export_will_not_write_over_another_kind_of_file(club):
    path = club / "data" / database.FILE_NAME
    before = path.read_bytes()
    assert cardtable("export", path).exit_code == 2
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "saved",
    [
        "甲\n乙 二\n",
        "\ufeff姓名\r\n甲\r\n\r\n 乙  二 \r\n",
        'Club list;;\n#;Name;Table\n1;甲;3\n2;"乙\n二";1\n;Total;4\n',
        "桌\t姓名\n1\t甲\n1\t乙\u3000二\n1\t甲\n",
    ],
)
def test_players_are_added_from_a_list_as_spreadsheets_save_it(tmp_path, saved):
    (tmp_path / "names.csv").write_bytes(saved.encode())
    assert cardtable("players", "--from", tmp_path / "names.csv").stdout == "甲\n乙二\n"


@pytest.mark.parametrize(
    ("saved", "message"),
    [("甲,3\n", "see --columns"), ("甲\n" + "长" * 25, "line 2: A name has at most 24")],
)
def test_a_list_with_a_fault_adds_nobody(tmp_path, saved, message):
    (tmp_path / "names.csv").write_text(saved, encoding="utf-8")
    assert message in cardtable("players", "--from", tmp_path / "names.csv").stderr
    assert cardtable("players").stdout == ""


@pytest.mark.slow
def test_review_gives_legal_notes_and_goes_on_after_a_bad_line(deals, monkeypatch):
    monkeypatch.setattr(coach, "SHENGJI", replace(coach.SHENGJI, sifting=((8, 2),), confirming=25))
    record = deals["shengji"][0]
    given = "\n".join(("{}", json.dumps(record), json.dumps(without(record, "plays"))))
    done = cardtable("review", "-", "--json", given=given)
    bad, judged, only_score = done.lines
    assert (done.exit_code, "line 1" in bad["error"], only_score) == (1, True, {"notes": []})
    assert judged["notes"]
    for note in judged["notes"]:
        better = {"seat": note["seat"], "cards": note["better"]}
        plays = [*record["plays"][: note["play"]], better]
        assert replayed(record | {"plays": plays})["reason"] == "unfinished"
        assert note["loss"] > 0


def test_review_saves_pages_and_overwrites_none(deals, tmp_path):
    given = json.dumps(deals["guandan"][0])
    codes = [cardtable("review", "-", "--pages", tmp_path, given=given).exit_code for _ in "12"]
    assert (codes, [each.name for each in tmp_path.iterdir()]) == ([0, 2], ["deal-1.html"])
