import io
import zipfile
from pathlib import Path

import pytest
from openpyxl import Workbook

from controller.exchange.name_lists import entrants_in, players_in
from controller.exchange.spreadsheets import LARGEST_LIST, ListError
from controller.tournament.setup import Entrant

FOUR = ["张三", "李四", "王五", "郑伟"]
TEAMS = [Entrant("红队", ("张三", "李四")), Entrant("007", ("王五", "郑伟"))]


def workbook(*sheets):
    book, file = Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def cause(read, *given):
    with pytest.raises(ListError) as raised:
        read(*given)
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
        ("郑伟".encode("gbk"), ["郑伟"]),
        ("郑伟\r\n".encode("gbk"), ["郑伟"]),
        ("name\r\n郑伟\r\n谢谢".encode("gbk"), ["郑伟", "谢谢"]),
        ("Семен\nJosé".encode(), ["Семен", "José"]),
        ("张三、李四、王五".encode(), FOUR[:3]),
        ("张三，138".encode(), ["张三"]),
        ("1. 张三\n2、李四\n3）王五\n3.14".encode(), [*FOUR[:3], "3.14"]),
        ("007\n小美🐼\n张 三".encode(), ["007", "小美🐼", "张 三"]),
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
    merged = "" if suffix == "ods" else "工会"
    assert [each.club for each in entrants] == ["工会", merged, "机关", ""]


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
        ("红队,张三,李四\n", "line 1: several columns"),
        ("队名,姓名,姓名\n", "no names"),
        ("姓名,姓名\n" + "甲,乙\n" * 5001, "more than 5000 rows"),
        ("甲" * (LARGEST_LIST // 2), "10 MB"),
        ("PK\x03\x04 and no more", "damaged"),
    ],
    ids=range(9),
)
def test_a_fault_is_named(saved, message):
    assert message in cause(entrants_in, saved.encode(), False)


def test_a_small_workbook_that_unpacks_to_a_great_size_is_refused():
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("xl/worksheets/sheet1.xml", bytes(101_000_000))
    assert "10 MB" in cause(players_in, file.getvalue())
