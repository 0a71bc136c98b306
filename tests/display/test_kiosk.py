import ast
import string
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import polib
import pygame
import pytest

from controller.rules import refusals
from controller.rules.games import Game
from controller.words.refusals import explain
from controller.words.translation import Language
from display.inputs import Choose, PickCard, PushButton, Typed
from display.kiosk import lettering
from display.kiosk.painter import paint
from display.kiosk.window import Kiosk, NoScreenError, drawn_size
from display.scene import (
    Badge,
    ButtonLegend,
    CardFace,
    Chart,
    Gauge,
    Header,
    HeldCards,
    Outline,
    Panel,
    PanelChoice,
    PanelTile,
    Picture,
    Prompt,
    QrCode,
    Scene,
    SeatArea,
    TeamScore,
)
from tests.gallery import scenes

KEYS = tuple(
    ButtonLegend(name, name, name, "hold" * (name != "play")) for name in ("play", "pass", "hint")
)
HAND = Scene(Header(""), KEYS, hand=HeldCards(((CardFace("A", "S"), CardFace("BJ")),)))
ASKING = Scene(
    Header(""),
    KEYS,
    panel=Panel("p", "?", (PanelChoice("a", "A"), PanelChoice("b", "B")), takes_text=True),
)


CARDS = (CardFace("10", "H", marked=True), CardFace("K", "S"), CardFace("LJ"))
SCORES = (TeamScore(("南北",), "Q", "A1", playing=True), TeamScore(("Ann", "Bob"), "10"))
HEADER = Header("掼蛋", "Deal 3", (Badge("级牌", "Q", red=True),), Gauge("闲家", 45, 80), SCORES)
SEATS = (
    SeatArea("南", on_turn=True, title="庄", count="7", cards=CARDS, caption="Pair", winning=True),
    SeatArea("东", laid=4, phone=True),
    SeatArea("北", caption="不出", offline=True),
    SeatArea("西", cards=CARDS, past=True),
)
PICTURE = Picture((2, 2), bytes(12), (Outline("SA", ((0.1, 0.1), (0.5, 0.1), (0.5, 0.6))),))
TABLE = Scene(HEADER, KEYS, SEATS, Prompt("South", "to play", "warn"), warning="Not saved")
CHOICES = tuple(PanelChoice(str(n), f"Choice {n}", "on" * (n % 2)) for n in range(40))
PANELS = {
    "paged": Panel("p", "?", CHOICES, cursor=39, grid=(("a", "b"), ("1", "2"))),
    "large": Panel("p", "?", CHOICES[:6], large=True, tiles=(PanelTile("南北", "5", 0),)),
    "cards": Panel("p", "?", (PanelChoice("a", "", cards=CARDS),), cards=(("底牌", CARDS),)),
    "chart": Panel("p", "?", CHOICES[:1], figure=Chart(((0, 1), (0, 0)), ("2", "3"))),
    "code": Panel("p", "?", CHOICES[:1], lines=("Scan",), figure=QrCode(((True, False),) * 2)),
}
SAMPLES = {
    "table": TABLE,
    "score only": replace(TABLE, header=replace(HEADER, huge=True), places=()),
    "hand in a row": replace(TABLE, hand=HeldCards((CARDS,) * 9, frozenset({1})), inset=PICTURE),
    "hand in columns": replace(TABLE, hand=HeldCards((CARDS,) * 9, in_columns=True)),
    **{name: replace(TABLE, panel=panel) for name, panel in PANELS.items()},
}


def assert_fits_every_screen(scene, name):
    for size in ((800, 480), (1024, 768), (1920, 1080)):
        surface = pygame.Surface(size, depth=32)
        targets = paint(surface, scene).targets
        assert all(surface.get_rect().inflate(2, 2).contains(rect) for rect, _ in targets), name
        if scene.panel:
            chosen = Choose(scene.panel.choices[scene.panel.cursor].key)
            assert chosen in [gives for _, gives in targets], name


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "language"), [(Game.GUANDAN, Language.CHINESE), (Game.SHENGJI, Language.ENGLISH)]
)
def test_every_screen_draws_at_every_size_with_its_cursor_in_view(game, language):
    gallery = scenes(game, language)
    assert {
        "follow",
        "result",
        "new_match",
        "standings",
        "review",
        "own_hand",
        "own_picker",
    } <= set(gallery)
    for name, scene in gallery.items():
        assert_fits_every_screen(scene, name)


@pytest.mark.parametrize("name", SAMPLES)
def test_each_part_of_a_scene_draws_at_every_size_with_its_cursor_in_view(name):
    assert_fits_every_screen(SAMPLES[name], name)


@pytest.fixture
def kiosk(request):
    opened = Kiosk((800, 480), getattr(request, "param", 0))
    opened.poll()
    yield opened
    opened.close()


def send(kiosk, kind, **fields):
    pygame.event.post(pygame.event.Event(kind, fields))
    return kiosk.poll()


def key(kiosk, code):
    return send(kiosk, pygame.KEYDOWN, key=code, mod=0)


@pytest.mark.parametrize(
    ("kiosk", "x", "y"),
    [(0, 0.1, 0.96), (180, 0.9, 0.04), (90, 0.01, 0.1), (270, 0.99, 0.9)],
    indirect=["kiosk"],
)
def test_a_touch_counts_once_and_turns_with_the_picture(kiosk, x, y):
    kiosk.show(HAND)
    assert send(kiosk, pygame.FINGERDOWN, x=x, y=y) == [PushButton("play")]
    assert send(kiosk, pygame.MOUSEBUTTONDOWN, button=1, pos=(800 * x, 480 * y), touch=True) == []
    assert send(kiosk, pygame.MOUSEBUTTONDOWN, button=1, pos=(800 * x, 480 * y), touch=False) == [
        PushButton("play")
    ]


def test_keys_pick_cards_and_hold_buttons(kiosk):
    kiosk.show(HAND)
    codes = (pygame.K_RIGHT, pygame.K_RIGHT, pygame.K_SPACE, pygame.K_RETURN, pygame.K_m)
    assert [given for code in codes for given in key(kiosk, code)] == [
        PickCard(1),
        PushButton("play"),
        PushButton("hint", held=True),
    ]


def test_a_quick_drag_picks_every_card_on_its_way_once(kiosk):
    scene = replace(TABLE, hand=HeldCards((CARDS,) * 3))
    kiosk.show(scene)
    spots = {gives: rect for rect, gives in paint(pygame.Surface((800, 480)), scene).targets}
    start, end = (spots[PickCard(index)].move(2, 0).midleft for index in (1, 4))
    picked = send(kiosk, pygame.MOUSEBUTTONDOWN, button=1, pos=start)
    for pos in (end, start):
        picked += send(kiosk, pygame.MOUSEMOTION, pos=pos)
    send(kiosk, pygame.MOUSEBUTTONUP, button=1, pos=start)
    picked += send(kiosk, pygame.MOUSEMOTION, pos=spots[PickCard(0)].move(2, 0).midleft)
    assert picked == [PickCard(index) for index in range(1, 5)]


def test_letters_are_a_name_where_a_panel_takes_one(kiosk):
    kiosk.show(ASKING)
    assert (
        key(kiosk, pygame.K_m)
        == send(kiosk, pygame.TEXTINPUT, text="m甲x")
        == key(kiosk, pygame.K_BACKSPACE)
        == []
    )
    assert key(kiosk, pygame.K_RETURN) + key(kiosk, pygame.K_RETURN) == [
        Typed("m甲"),
        PushButton("play"),
    ]


def test_a_driver_that_does_not_exist_is_no_screen(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "absent")
    with pytest.raises(NoScreenError):
        Kiosk(None)


def templates():
    """Yield the template and the names of the facts of every `Text(...)` in the source."""
    for path in Path(str(files("controller"))).rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        for node in ast.walk(ast.parse(source)) if "Text(" in source else ():
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Text":
                yield node.args[0].value, {keyword.arg for keyword in node.keywords}


def catalogue():
    sources = files("controller.words").joinpath("zh").iterdir()
    return {entry.msgid: entry.msgstr for source in sources for entry in polib.pofile(str(source))}


def fields(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name}


def test_every_text_has_chinese_with_the_same_facts():
    chinese, used = catalogue(), list(templates())
    assert {template for template, _ in used} == set(chinese)
    for template, given in used:
        assert fields(template) == fields(chinese[template]) == given, template


def test_the_bundled_font_has_every_character_that_the_table_says():
    said = {character for pair in catalogue().items() for text in pair for character in text}
    assert {c for c in said if lettering.font_for(c) is not lettering.bundled_font()} == set()


@pytest.mark.parametrize("character", ["堃", "龘", "𠀀", "🐼"])
def test_a_rare_character_is_drawn_from_a_system_font(character):
    if not all(map(pygame.font.match_font, ("hanaminb", "notosanscjksc", "symbola"))):
        pytest.skip("needs fonts-noto-cjk, fonts-hanazono and fonts-symbola")
    drawn, box = (
        pygame.image.tostring(lettering.render(text, 40, (0, 0, 0)), "RGBA")
        for text in (character, "□")
    )
    assert any(drawn)
    assert drawn != box


def test_every_refusal_has_words():
    for kind in refusals.Refusal.__subclasses__():
        assert explain(kind(*[None] * len(kind.__dataclass_fields__))).template


@pytest.mark.parametrize(
    ("screen", "drawn"),
    [((800, 480), (800, 480)), ((3840, 2160), (1920, 1080)), ((2160, 3840), (1080, 1920))],
)
def test_no_more_than_1080p_is_drawn(screen, drawn):
    assert drawn_size(screen) == drawn


def test_new_cards_slide_in_and_come_to_rest_where_they_belong(monkeypatch):
    now, bare = [0.0], Scene(Header(""), KEYS, (SeatArea(""),) * 4)
    monkeypatch.setattr("display.kiosk.window.time.monotonic", lambda: now[0])
    played = replace(bare, places=(SeatArea("", cards=(CardFace("A", "S"),)), *bare.places[1:]))
    kiosk, frames = Kiosk((800, 480), animated=True), []
    kiosk.show(bare)
    for now[0] in (1, 1.1, 2):
        kiosk.show(played)
        frames.append(pygame.image.tostring(pygame.display.get_surface(), "RGB"))
    paint(still := pygame.Surface((800, 480), depth=32), played)
    kiosk.close()
    assert (len(set(frames)), frames[-1] == pygame.image.tostring(still, "RGB")) == (3, True)
