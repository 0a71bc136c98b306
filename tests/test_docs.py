"""The manual names only things that exist, and its Chinese pages keep up with the English.

Each check returns a list of faults. It is run on every page, and on small pages with known faults.
"""

import os
import re
from functools import cache
from itertools import zip_longest
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

import pytest
import typer
from markdown_it import MarkdownIt

from controller.cli.main import app

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
# The changelog has to name commands and files that are gone.
CURRENT_PAGES = [page for page in PAGES if page.name != "CHANGELOG.md"]
CHINESE_PAGES = [page for page in PAGES if page.name.endswith(".zh.md")]
# The measurements name these scripts, and say that they are kept outside the repository.
OUTSIDE_SCRIPTS = {"check.py", "check_data.py", "check_event.py", "evening.py", "tapes.py"}
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z0-9-]*")


@cache
def blocks(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def spans(page):
    return [span for block in blocks(page) for span in block.children or ()]


def inline_code(page):
    return [span.content for span in spans(page) if span.type == "code_inline"]


def shell_commands(page):
    """Return the words of each command in the page's inline code and shell blocks."""
    scripts = [block.content for block in blocks(page) if block.info in ("sh", "console")]
    text = "\n".join([*inline_code(page), *scripts]).replace("\\\n", " ")
    text = re.sub(r"(?m) #.*|^\$ ", "", text)
    text = re.sub(r"\bsudo |\.venv/bin/", "", text)
    return [words for command in re.split(r"\n|&&|[|;]", text) if (words := command.split())]


def anchors(page):
    """Return the anchors that GitHub gives the page's headings."""
    found = set()
    for opening, heading in zip(blocks(page), blocks(page)[1:], strict=False):
        if opening.type == "heading_open":
            title = "".join(span.content for span in heading.children).lower()
            slug = anchor = re.sub(r"[^\w\- ]", "", title).replace(" ", "-")
            repeats = 0
            while anchor in found:
                repeats += 1
                anchor = f"{slug}-{repeats}"
            found.add(anchor)
    return found


def broken_links(page):
    """Return the relative links and pictures whose file or heading does not exist."""

    def resolves(link):
        url = urlsplit(link)
        if url.scheme:
            return True
        target = page.parent / url.path if url.path else page
        is_to_heading = url.fragment and target.suffix == ".md"
        return target.exists() and (not is_to_heading or url.fragment in anchors(target))

    links = (span.attrs.get("href") or span.attrs.get("src") for span in spans(page))
    return [link for link in map(unquote, filter(None, links)) if not resolves(link)]


@cache
def repository():
    """Return the repository's folders and its files, without what tools have made."""
    folders, files = [], []
    for parent, children, names in os.walk(ROOT):
        children[:] = [each for each in children if not re.match(r"\.(?!ci$)|__|build$", each)]
        here = PurePosixPath(Path(parent).relative_to(ROOT))
        folders += [here / each for each in children]
        files += [here / each for each in names]
    return folders, files


def missing_paths(page):
    """Return the paths and `python -m` modules that the page names and the repository lacks.

    A path is a Python file, or begins with one of the repository's folders. It may leave out
    folders at the front, so that `tracker/pads.py` stands for `controller/tracker/pads.py`.
    """
    folders, files = repository()
    folder_names = {folder.name for folder in folders}

    def is_path(word):
        first, slash, _ = word.partition("/")
        is_ours = word.endswith(".py") or (slash and first in folder_names)
        return is_ours and re.fullmatch(r"[\w.*][\w.*/-]*", word) and word not in OUTSIDE_SCRIPTS

    def is_module(name):
        path = ROOT / name.replace(".", "/")
        return path.with_suffix(".py").exists() or (path / "__main__.py").exists()

    commands = shell_commands(page)
    paths = (word.partition("::")[0] for words in commands for word in words)
    modules = re.findall(r"python3? -m (\w+)(\.[\w.]+)", "\n".join(map(" ".join, commands)))
    return [
        *(p for p in paths if is_path(p) and not any(f.match(p) for f in (*folders, *files))),
        *(top + rest for top, rest in modules if top in folder_names and not is_module(top + rest)),
    ]


@cache
def options_by_command():
    """Return the options of every command, under its words: `("event", "draw")`, say."""

    def walk(command, words):
        options = {name for each in command.params for name in (*each.opts, *each.secondary_opts)}
        yield words, options | {"--help"}
        for name, subcommand in getattr(command, "commands", {}).items():
            yield from walk(subcommand, (*words, name))

    return dict(walk(typer.main.get_command(app), ()))


def unknown_commands(page):
    """Return the `cardtable` commands, their options and the `make` targets that do not exist.

    The word `cardtable` may be left out before a command, as in `watch --json`.
    """
    known, unknown = options_by_command(), []
    targets = re.findall(r"(?m)^([\w-]+):", (ROOT / "Makefile").read_text(encoding="utf-8"))
    for words in shell_commands(page):
        if words[0] == "make":
            unknown += [
                f"make {word}" for word in words[1:] if word.islower() and word not in targets
            ]
        if words[0] == "cardtable":
            words = words[1:]
        elif (words[0],) not in known:
            continue
        command = max((each for each in known if tuple(words[: len(each)]) == each), key=len)
        rest = words[len(command) :]
        is_group = any(each and each[:-1] == command for each in known)
        wrong = [word for word in rest[:1] if is_group and re.fullmatch(r"[a-z][a-z-]*", word)]
        wrong += [each for each in OPTION.findall(" ".join(rest)) if each not in known[command]]
        unknown += [" ".join(("cardtable", *command, each)) for each in wrong]
    return unknown


def unknown_options(page):
    """Return the options that stand alone, as `--json` does, and that no command of ours takes.

    A page that runs other programs with `python -m` may be naming theirs.
    """
    if "python -m" in page.read_text(encoding="utf-8"):
        return []
    installer = OPTION.findall((ROOT / "systemd/install.sh").read_text(encoding="utf-8"))
    known = {*installer}.union(*options_by_command().values())
    named = (OPTION.match(code) for code in inline_code(page))
    return [option[0] for option in named if option and option[0] not in known]


def outline(page):
    """Return each section's heading, and its level and numbers of rows, items and code blocks."""
    sections = []
    for opening, following in zip_longest(blocks(page), blocks(page)[1:]):
        if opening.type == "heading_open":
            shape = {"level": opening.tag, "tr_open": 0, "list_item_open": 0, "fence": 0}
            sections.append((following.content, shape))
        elif sections and opening.type in sections[-1][1]:
            sections[-1][1][opening.type] += 1
    return sections


def outline_differences(chinese):
    """Return the sections of a Chinese page that differ in shape from its English page's."""
    english = chinese.with_name(chinese.name.replace(".zh.md", ".md"))
    pairs = zip_longest(outline(english), outline(chinese), fillvalue=("nothing", None))
    return [(one, other) for one, other in pairs if one[1] != other[1]]


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@each_of(PAGES)
def test_links_lead_somewhere(page):
    assert broken_links(page) == []


@each_of(CURRENT_PAGES)
def test_paths_exist(page):
    assert missing_paths(page) == []


@each_of(CURRENT_PAGES)
def test_commands_and_options_exist(page):
    assert unknown_commands(page) + unknown_options(page) == []


@each_of(CHINESE_PAGES)
def test_a_chinese_page_has_the_outline_of_its_english_page(page):
    assert outline_differences(page) == []


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("check", "text", "faults"),
    [
        (broken_links, "[a](page.md) [b](gone.md) ![c](gone.png)", ["gone.md", "gone.png"]),
        (broken_links, "# It's 规则\n[a](#its-规则) [b](page.md#规则)", ["page.md#规则"]),
        (broken_links, "# A\n# A\n[a](#a-1) [b](#a-2)", ["#a-2"]),
        (missing_paths, "`rules/cards.py` `rules/gone.py` `gone.py`", ["rules/gone.py", "gone.py"]),
        (missing_paths, "`words/zh/*.po` `words/zh/*.mo` `decks/a.csv`", ["words/zh/*.mo"]),
        (missing_paths, "```sh\nsudo systemd/gone.sh\n```", ["systemd/gone.sh"]),
        (missing_paths, "`python -m benchmarks.gone`", ["benchmarks.gone"]),
        (unknown_commands, "`cardtable run` `cardtable walk`", ["cardtable walk"]),
        (unknown_commands, "`cardtable event drew`", ["cardtable event drew"]),
        (unknown_commands, "`doctor --stack 3 --json`", ["cardtable doctor --json"]),
        (unknown_commands, "```sh\nls && cardtable run --x # --y\n```", ["cardtable run --x"]),
        (unknown_commands, "`make test` `make tests`", ["make tests"]),
        (unknown_options, "`--data FOLDER` `--hotspot` `--gone`", ["--gone"]),
    ],
)
def test_a_check_finds_exactly_the_faults(tmp_path, check, text, faults):
    assert check(written(tmp_path / "page.md", text)) == faults


@pytest.mark.parametrize(
    ("text", "differences"),
    [
        pytest.param("# 甲\n## 乙\n- 一\n- 二", 0, id="the same"),
        pytest.param("# 甲", 1, id="a section is missing"),
        pytest.param("# 甲\n### 乙\n- 一\n- 二", 1, id="a heading has another level"),
        pytest.param("# 甲\n## 乙\n- 一", 1, id="an item is missing"),
    ],
)
def test_outlines_are_compared(tmp_path, text, differences):
    written(tmp_path / "page.md", "# A\n## B\n- one\n- two")
    assert len(outline_differences(written(tmp_path / "page.zh.md", text))) == differences
