import pytest

from harness.command import cardtable


def event(*words):
    return cardtable("event", *words)


@pytest.fixture
def begun(tmp_path):
    path = tmp_path / "报名表.csv"
    path.write_text("队名,姓名,姓名\n红队,张三,李四\n蓝队,王五,郑伟\n黄队,甲,乙\n", "gbk")
    return event("new", "周赛", "--from", path, "--rounds", 1, "--seeded")


def test_a_whole_event_by_script_counts_in_the_clubs_standings(begun):
    assert "郑伟" in begun.stdout
    assert event("draw", "--json").lines == [
        {"round": 1, "table": 1, "pairs": ["红队", "蓝队"]},
        {"round": 1, "table": None, "pairs": ["黄队"]},
    ]
    assert event("result", 1, "10", "won").exit_code == 0
    ranking = [
        (r["rank"], r["pair"], r["points"], r["level_points"])
        for r in event("standings", "--json").lines
    ]
    assert ranking == [(1, "蓝队", 2, 18), (2, "黄队", 1.5, 17), (3, "红队", 0, 8)]
    assert "蓝队" in event("standings").stdout
    assert cardtable("standings", "--pairs", "--json").lines[0]["names"] == ["王五", "郑伟"]
    assert "over" in event("draw").stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("result", 2, "2", "3"), "no table 2"),
        (("result", 1, "won", "won"), "cannot both"),
        (("result", 1, "BJ", "3"), "from 2 to A"),
        (("draw",), "Table 1 has no result"),
        (("serve", "--address", "0.0.0.0"), "room's own network"),
    ],
)
def test_a_fault_is_one_line(begun, words, message):
    event("draw")
    done = event(*words)
    assert (done.exit_code, message in done.stderr, len(done.stderr.splitlines())) == (2, True, 1)


def test_with_no_event_it_says_how_to_begin():
    assert "event new" in event("draw").stderr


def test_in_a_short_match_no_level_is_taken_for_a_win(begun, tmp_path):
    event("new", "快赛", "--from", tmp_path / "报名表.csv", "--rules", '{"last_level": "T"}')
    event("draw")
    assert "levels end at 10" in event("result", 1, "J", "5").stderr
    assert event("result", 1, "过10", "5").exit_code == 0
    assert event("standings", "--json").lines[0]["level_points"] == 19


def test_an_earlier_event_is_listed_and_can_be_mended(begun, tmp_path):
    event("draw")
    event("new", "快赛", "--from", tmp_path / "报名表.csv")
    assert all(name in event("list").stdout for name in ("周赛", "快赛"))
    assert event("result", 1, "2", "9", "--event", 1).exit_code == 0
    assert event("standings", "--json", "--event", 1).lines[0]["pair"] == "蓝队"
    assert "no event 3" in event("standings", "--event", 3).stderr
