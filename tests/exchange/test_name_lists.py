import io
import zipfile
from pathlib import Path
from random import Random

import pytest
from openpyxl import Workbook

from controller.exchange.lists import entries
from controller.exchange.lists.columns import Role
from controller.exchange.lists.delimited import Encoding
from controller.exchange.lists.reading import ListChoices, open_list, read_list
from controller.exchange.lists.rows import LARGEST_LIST, ListError
from controller.tournament.setup import Entrant
from harness.command import cardtable
from harness.workbooks import workbook

FOUR = ["张三", "李四", "王五", "郑伟"]
TEAMS = [Entrant("红队", ("张三", "李四")), Entrant("007", ("王五", "郑伟"))]


def read(raw, **chosen):
    """Read a list as a command does, which refuses whatever is in doubt."""
    reading = read_list(open_list(raw), ListChoices(**chosen))
    if reading.doubts:
        raise reading.doubts[0]
    return reading


def players_in(raw, **chosen):
    return entries.players_in(read(raw, **chosen))


def entrants_in(raw, singles=False, **chosen):
    return entries.entrants_in(read(raw, **chosen), singles)


def cause(find, *given):
    with pytest.raises(ListError) as raised:
        find(*given)
    return str(raised.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize(
    "saved",
    [
        "队名,队员1,队员2\n红队,张三,李四\n007,王五,郑伟\n",
        "掼蛋比赛报名表,,,,,\r\n\r\n序号,队名,姓名,性别,姓名,性别\r\n1,红队,张三,男,李四,女\r\n2,007,王五,男,郑伟,男\r\n合计,2,,,,\r\n",
        "队伍名称\t选手一\t\t选手二\t\n\t姓名\t电话\t姓名\t电话\n红队\t张三\t138\t李四\t139\n007\t王五\t\t郑伟\t\n",
        "队名;姓名（必填）\n红队;张三\n;李四\n007;王五\n007;郑伟\n备注：请提前十分钟到场\n",
        "队名,姓名\n红队,张三\n,李四\n007,王五\n,郑伟\n领队（签名）：孙八,电话：138\n",
        'Team,Players\n红队,"张三\n李四"\n007,王五、郑伟\n',
    ],
)
def test_entry_lists_as_spreadsheets_save_them(saved, encoding):
    assert entrants_in(saved.encode(encoding), singles=False) == TEAMS
    assert players_in(saved.encode(encoding)) == FOUR


def test_a_workbook_with_a_title_notes_and_a_number_for_a_name():
    rows = [
        ["报名表"],
        [],
        [None, "单位", "队名", "姓名", "姓名"],
        [None, "工会", 7, "张三", "李四"],
    ]
    saved = workbook([["说明：每队两人"]], rows)
    assert entrants_in(saved, singles=False) == [Entrant("7", ("张三", "李四"), "工会")]
    assert "Several sheets" in cause(players_in, workbook([["姓名"], ["甲"]], [["姓名"], ["乙"]]))


@pytest.mark.parametrize(
    ("saved", "names"),
    [
        ("谢艳\r\n韩燕".encode("gbk"), ["谢艳", "韩燕"]),
        ("Tom·Lee\nAnn ©".encode(), ["Tom·Lee", "Ann ©"]),
        ("Ann ©".encode(), ["Ann ©"]),
        ("José\r\nZoë\r\n".encode("cp1252"), ["José", "Zoë"]),
        ("Пётр\nJosé".encode(), ["Пётр", "José"]),
        ("张三-李四\nAnne-Marie\n王五 - 郑伟".encode(), [*FOUR[:2], "Anne-Marie", *FOUR[2:]]),
        ("姓名,昵称\n张三,三哥\n李四,".encode(), FOUR[:2]),
        ("昵称\n三哥".encode(), ["三哥"]),
        ("张三\n队长\nPartner\n李四".encode(), ["张三", "队长", "Partner", "李四"]),
        ("队长\n张三".encode(), ["队长", "张三"]),
        ("报名表\n选手\n张三".encode(), ["张三"]),
        ("阿明+1\n张三+李四\n王五+13800138000".encode(), ["阿明+1", *FOUR[:3]]),
        ("张三、李四、王五".encode(), FOUR[:3]),
        ("张三，138".encode(), ["张三"]),
        ("1. 张三\n2、李四\n3）王五\n3.14".encode(), [*FOUR[:3], "3.14"]),
        ("007\n小美🐼\n张 三".encode(), ["007", "小美🐼", "张三"]),
        ('name\n"Núñez, José"\nZoë'.encode(), ["Núñez, José", "Zoë"]),
    ],
)
def test_lists_of_players(saved, names):
    assert players_in(saved) == names


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_a_form_with_merged_cells_formulas_and_spare_rows_as_libreoffice_saves_it(suffix):
    entrants = entrants_in(Path(__file__).with_name(f"entry-form.{suffix}").read_bytes(), False)
    assert [(each.name, *each.players) for each in entrants] == [
        ("红队", "张三", "李四"),
        ("007", "王五", "郑伟"),
        ("蓝队", "欧阳锋", "李𠀀"),
        ("一家人", "赵六", "钱七"),
    ]
    assert [each.club for each in entrants] == ["工会", "工会", "机关", ""]


def test_a_space_parts_partners_only_where_every_row_has_two():
    assert entrants_in("队名,选手\n红队,张三 李四\n007,王五　郑伟".encode(), False) == TEAMS
    assert entrants_in("队名,选手\n红队,山田 太郎\n红队,李四".encode(), False) == [
        Entrant("红队", ("山田 太郎", "李四"))
    ]


def test_pairs_without_names_and_single_players():
    saved = "序号,姓名\n1,张三\n,李四\n2,王五\n,郑伟\n".encode()
    assert [each.name for each in entrants_in(saved, singles=False)] == ["张三/李四", "王五/郑伟"]
    assert [each.name for each in entrants_in(saved, singles=True)] == FOUR


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        ("队名,姓名,姓名\n红队,张三,李四\n蓝队,王五,\n", "line 3: A pair needs two players"),
        ("姓名,姓名\n张三,李四\n\n王五,张三\n", "line 4: 张三 is in line 2 too"),
        (
            "队名,姓名\n红队,张三\n,李四\n,王五\n",
            "line 4: A pair needs two players, and this has 3",
        ),
        ("序号,姓名\n1,张三\n2,李四\n", "who partners whom"),
        ("红队,张三,李四\n", "which columns hold names"),
        ("队名,姓名,姓名\n", "no names"),
        ("姓名,姓名\n" + "甲,乙\n" * 5001, "more than 5000 rows"),
        ("甲" * (LARGEST_LIST // 2), "10 MB"),
        ("姓名,姓名\n张　三,李四\n王五,张三\n", "line 3: 张三 is in line 2 too"),
        ('姓名\n张三\n"李四\n王五\n郑伟\n', "line 3: A quotation mark is not closed"),
        ("张三\n选手\n李四\n", "line 2: This may be a heading or a name"),
        ("姓名,姓名,姓名,姓名\n张三,李四,王五,郑伟\n", "this has 4"),
        ("(" * 60_000, "needs letters or digits"),
        ("PK\x03\x04 and no more", "damaged"),
    ],
    ids=range(14),
)
def test_a_fault_is_named(saved, message):
    assert message in cause(entrants_in, saved.encode(), False)


def test_a_small_workbook_that_unpacks_to_a_great_size_is_refused():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/worksheets/sheet1.xml", bytes(101_000_000))
    assert "10 MB" in cause(players_in, file.getvalue())


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["郑伟", "谢谢"], Encoding.GBK),
        (["Hélène Dupont"], Encoding.WESTERN),
        (["Семен"], Encoding.UTF_8),
    ],
)
def test_an_encoding_that_cannot_be_told_is_asked_for(names, encoding):
    saved = "\r\n".join(names).encode(encoding)
    assert "encoding is unclear" in cause(players_in, saved)
    assert players_in(saved, encoding=encoding) == names


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_a_short_list_is_never_garbled_in_silence(encoding):
    rng, asked = Random(1), 0
    common = [bytes([a, b]).decode("gbk") for a in range(0xB0, 0xD7) for b in range(0xA1, 0xFF)]
    for _ in range(150):
        names = [
            "".join(rng.choices(common, k=rng.choice([2, 3]))) for _ in range(rng.randint(1, 4))
        ]
        try:
            assert players_in("\n".join(names).encode(encoding)) == names
        except ListError:
            asked += 1
    assert asked < 5


def test_a_clubs_row_may_hold_several_pairs_and_its_captain():
    heading = ["单位", "队长", "队名", "小组A", "队员", "小组B", "队员"]
    saved = workbook([heading, ["工会", "张三", "工会", "红队", "张三-李四", "007", "王五-郑伟"]])
    assert entrants_in(saved) == [Entrant(each.name, each.players, "工会") for each in TEAMS]
    unnamed = entrants_in("队名,队员,队员\n工会,张三-李四,王五-郑伟".encode())
    assert [each.name for each in unnamed] == ["张三/李四", "王五/郑伟"]


def test_names_and_teams_need_no_heading_if_each_team_comes_twice():
    rows = [[name, each.name] for each in TEAMS for name in each.players]
    assert "which columns" in cause(entrants_in, workbook(rows))
    assert entrants_in(workbook(rows), columns=(Role.PLAYER, Role.TEAM)) == TEAMS
    assert entrants_in(workbook([*rows, ["赵六", "蓝队"], ["钱七", "蓝队"]]))[:2] == TEAMS


def test_a_stray_cell_in_a_far_corner_is_named():
    book = Workbook()
    book.active["A1"], book.active["Z1048576"] = "张三", "x"
    book.save(file := io.BytesIO())
    assert "row 1048576 and column Z" in cause(players_in, file.getvalue())


def test_the_commands_name_the_option_that_settles_a_doubt_and_take_it(tmp_path):
    path = tmp_path / "list.xlsx"
    path.write_bytes(
        workbook([["周五"], ["红队", "张三", "李四"], ["007", "王五", "郑伟"]], [["x"]])
    )
    chosen = ["--from", path, "--data", tmp_path]
    for option, value in (("--sheet", "Sheet1"), ("--columns", "team, player,player")):
        refused = cardtable("players", *chosen)
        assert (refused.exit_code, option in refused.stderr) == (2, True)
        chosen += option, value
    chosen += "--first-row", 2
    assert sorted(cardtable("players", *chosen).stdout.split()) == sorted(FOUR)
    assert "周五" not in (printed := cardtable("event", "new", "赛", *chosen).stdout)
    assert "007" in printed
    assert "takes these words" in cardtable("players", *chosen, "--columns", "x").stderr


def test_a_padded_name_is_the_same_player(tmp_path):
    assert cardtable("players", "张　三", "张三", "--data", tmp_path).stdout == "张三\n"
    assert cardtable("players", "--remove", "张 三", "--data", tmp_path).stdout == ""
