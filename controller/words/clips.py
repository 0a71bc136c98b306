"""The sound clips that the table can play, by name. A spoken call is a few clips in a row."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from controller.rules.cards import LEVELS, Rank
from controller.words.translation import Language

SHIPPED = Path(str(files("controller.words"))) / "voices"
MOST_POINTS, MOST_COUNTED = 200, 10


class ClipText(NamedTuple):
    """The words of one clip, in both languages."""

    zh: str
    en: str

    def of(self, language: Language) -> str:
        return self.zh if language is Language.CHINESE else self.en


_FIXED = {
    "south": ClipText("南家", "South"),
    "east": ClipText("东家", "East"),
    "north": ClipText("北家", "North"),
    "west": ClipText("西家", "West"),
    "south-north": ClipText("南北两家", "South and North"),
    "east-west": ClipText("东西两家", "East and West"),
    "full-house": ClipText("三带二", "Full house"),
    "straight": ClipText("顺子", "Straight"),
    "tube": ClipText("三连对", "Three pairs"),
    "plate": ClipText("钢板", "Two triples"),
    "bomb": ClipText("炸弹", "Bomb"),
    "straight-flush": ClipText("同花顺", "Straight flush"),
    "joker-bomb": ClipText("天王炸", "Four jokers"),
    "takes-over": ClipText("接风", "takes over the lead"),
    "place-1": ClipText("头游", "is out first"),
    "place-2": ClipText("二游", "is out second"),
    "place-3": ClipText("三游", "is out third"),
    "pays": ClipText("进贡给", "pays tribute to"),
    "both-pay": ClipText("都要进贡", "both pay tribute"),
    "resisted": ClipText("抗贡", "Tribute is refused"),
    "trump-S": ClipText("主牌是黑桃", "Spades are trumps"),
    "trump-H": ClipText("主牌是红桃", "Hearts are trumps"),
    "trump-C": ClipText("主牌是梅花", "Clubs are trumps"),
    "trump-D": ClipText("主牌是方块", "Diamonds are trumps"),
    "no-trump": ClipText("这把打无主", "There are no trumps"),
    "banks": ClipText("坐庄", "is the banker"),
    "tractor": ClipText("拖拉机", "Tractor"),
    "throw": ClipText("甩牌", "A throw"),
    "failed-throw": ClipText("甩牌失败", "The throw fails"),
    "ruff": ClipText("毙了", "Trumped"),
    "attackers": ClipText("闲家得分", "The attackers have"),
    "points-over": ClipText("超过两百分", "over two hundred points"),
    "double": ClipText("双下", "A double win"),
    "up-1": ClipText("升一级", "go up one level"),
    "up-2": ClipText("升两级", "go up two levels"),
    "up-3": ClipText("升三级", "go up three levels"),
    "win-deal": ClipText("赢了这一把", "win the deal"),
    "take-bank": ClipText("上台", "take the bank"),
    "back-to-2": ClipText("退回打二", "go back to two"),
    "win-match": ClipText("获得胜利", "win the match"),
    "drawn": ClipText("双方打平", "The match is drawn"),
    "ask-order": ClipText("请问谁先出完的", "Who went out, and in what order"),
    "ask-points": ClipText("请问闲家得了多少分", "How many points did the attackers take"),
    "ask-screen": ClipText("请在屏幕上确认", "Please answer on the screen"),
    "foul": ClipText("可能犯规了", "may have broken a rule"),
    "correction": ClipText("刚才说的不算", "Sorry, that was wrong"),
}
_DIGITS = "零一二三四五六七八九十"
_UNITS = "zero one two three four five six seven eight nine ten"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_FACES = {
    Rank.JACK: ClipText("勾", "jack"),
    Rank.QUEEN: ClipText("圈", "queen"),
    Rank.KING: ClipText("凯", "king"),
    Rank.ACE: ClipText("尖", "ace"),
    Rank.LITTLE_JOKER: ClipText("小王", "little joker"),
    Rank.BIG_JOKER: ClipText("大王", "big joker"),
}


def number(value: int) -> ClipText:
    """Spell out a number of up to ten, or a multiple of five below three hundred."""
    hundreds, rest = divmod(value, 100)
    tens, units = divmod(rest, 10)
    zh = f"{_DIGITS[tens]}十" * bool(tens) + _DIGITS[units] * bool(units or not value)
    if rest < 20:
        en = "fifteen" if rest == 15 else _UNITS.split()[rest]
    else:
        en = _TENS.split()[tens - 2] + " five" * bool(units)
    if not hundreds:
        return ClipText(zh.removeprefix("一") if tens == 1 else zh, en)
    zh = f"{'一两'[hundreds - 1]}百" + "零" * (0 < rest < 10) + zh
    return ClipText(zh, f"{number(hundreds).en} hundred" + f" and {en}" * bool(rest))


def _counted() -> Iterator[tuple[str, ClipText]]:
    """Yield the clips that are made for each rank, count of cards and total of points."""
    for rank in Rank:
        zh, en = _FACES.get(rank) or number(rank)
        many = en + ("es" if en == "six" else "s")
        yield f"single-{rank.code}", ClipText(f"一张{zh}", f"Single {en}")
        yield f"pair-{rank.code}", ClipText(f"对{zh}", f"A pair of {many}")
        if rank in LEVELS:
            yield f"triple-{rank.code}", ClipText(f"三个{zh}", f"Three {many}")
            yield f"level-{rank.code}", ClipText(f"下一把打{zh}", f"The next level is {en}")
    for count in range(1, MOST_COUNTED + 1):
        zh, en = number(count)
        zh, cards = zh.replace("二", "两"), "card" if count == 1 else "cards"
        yield f"left-{count}", ClipText(f"还有{zh}张", f"has {en} {cards} left")
    for points in range(0, MOST_POINTS + 1, 5):
        zh, en = number(points)
        yield f"points-{points}", ClipText(f"{zh}分", f"{en} points")


CLIPS = _FIXED | dict(_counted())
