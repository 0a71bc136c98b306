"""All that the table can say aloud. A call is a few of these clips in a row."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from controller.rules.cards import LEVELS, Rank
from controller.words.speech import Language

SHIPPED = Path(str(files("controller.words"))) / "voices"
MOST_POINTS, MOST_COUNTED = 200, 10


class Words(NamedTuple):
    zh: str
    en: str

    def of(self, language: Language) -> str:
        return self.zh if language is Language.CHINESE else self.en


_FIXED = {
    "south": Words("南家", "South"),
    "east": Words("东家", "East"),
    "north": Words("北家", "North"),
    "west": Words("西家", "West"),
    "south-north": Words("南北两家", "South and North"),
    "east-west": Words("东西两家", "East and West"),
    "full-house": Words("三带二", "Full house"),
    "straight": Words("顺子", "Straight"),
    "tube": Words("三连对", "Three pairs"),
    "plate": Words("钢板", "Two triples"),
    "bomb": Words("炸弹", "Bomb"),
    "straight-flush": Words("同花顺", "Straight flush"),
    "joker-bomb": Words("天王炸", "Four jokers"),
    "takes-over": Words("接风", "takes over the lead"),
    "place-1": Words("头游", "is out first"),
    "place-2": Words("二游", "is out second"),
    "place-3": Words("三游", "is out third"),
    "pays": Words("进贡给", "pays tribute to"),
    "both-pay": Words("都要进贡", "both pay tribute"),
    "resisted": Words("抗贡", "Tribute is refused"),
    "trump-S": Words("主牌是黑桃", "Spades are trumps"),
    "trump-H": Words("主牌是红桃", "Hearts are trumps"),
    "trump-C": Words("主牌是梅花", "Clubs are trumps"),
    "trump-D": Words("主牌是方块", "Diamonds are trumps"),
    "no-trump": Words("这把打无主", "There are no trumps"),
    "banks": Words("坐庄", "is the banker"),
    "tractor": Words("拖拉机", "Tractor"),
    "throw": Words("甩牌", "A throw"),
    "failed-throw": Words("甩牌失败", "The throw fails"),
    "ruff": Words("毙了", "Trumped"),
    "attackers": Words("闲家得分", "The attackers have"),
    "points-over": Words("超过两百分", "over two hundred points"),
    "double": Words("双下", "A double win"),
    "up-1": Words("升一级", "go up one level"),
    "up-2": Words("升两级", "go up two levels"),
    "up-3": Words("升三级", "go up three levels"),
    "win-deal": Words("赢了这一把", "win the deal"),
    "take-bank": Words("上台", "take the bank"),
    "back-to-2": Words("退回打二", "go back to two"),
    "win-match": Words("获得胜利", "win the match"),
    "drawn": Words("双方打平", "The match is drawn"),
    "ask-order": Words("请问谁先出完的", "Who went out, and in what order"),
    "ask-points": Words("请问闲家得了多少分", "How many points did the attackers take"),
    "ask-screen": Words("请在屏幕上确认", "Please answer on the screen"),
    "foul": Words("可能犯规了", "may have broken a rule"),
    "correction": Words("刚才说的不算", "Sorry, that was wrong"),
}
_DIGITS = "零一二三四五六七八九十"
_UNITS = "zero one two three four five six seven eight nine ten"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_FACES = {
    Rank.JACK: Words("勾", "jack"),
    Rank.QUEEN: Words("圈", "queen"),
    Rank.KING: Words("凯", "king"),
    Rank.ACE: Words("尖", "ace"),
    Rank.LITTLE_JOKER: Words("小王", "little joker"),
    Rank.BIG_JOKER: Words("大王", "big joker"),
}


def number(value: int) -> Words:
    """Up to ten, or a multiple of five below three hundred."""
    hundreds, rest = divmod(value, 100)
    tens, units = divmod(rest, 10)
    zh = f"{_DIGITS[tens]}十" * bool(tens) + _DIGITS[units] * bool(units or not value)
    if rest < 20:
        en = "fifteen" if rest == 15 else _UNITS.split()[rest]
    else:
        en = _TENS.split()[tens - 2] + " five" * bool(units)
    if not hundreds:
        return Words(zh.removeprefix("一") if tens == 1 else zh, en)
    zh = f"{'一两'[hundreds - 1]}百" + "零" * (0 < rest < 10) + zh
    return Words(zh, f"{number(hundreds).en} hundred" + f" and {en}" * bool(rest))


def _counted() -> Iterator[tuple[str, Words]]:
    for rank in Rank:
        zh, en = _FACES.get(rank) or number(rank)
        many = en + ("es" if en == "six" else "s")
        yield f"single-{rank.code}", Words(f"一张{zh}", f"Single {en}")
        yield f"pair-{rank.code}", Words(f"对{zh}", f"A pair of {many}")
        if rank in LEVELS:
            yield f"triple-{rank.code}", Words(f"三个{zh}", f"Three {many}")
            yield f"level-{rank.code}", Words(f"下一把打{zh}", f"The next level is {en}")
    for count in range(1, MOST_COUNTED + 1):
        zh, en = number(count)
        zh, cards = zh.replace("二", "两"), "card" if count == 1 else "cards"
        yield f"left-{count}", Words(f"还有{zh}张", f"has {en} {cards} left")
    for points in range(0, MOST_POINTS + 1, 5):
        zh, en = number(points)
        yield f"points-{points}", Words(f"{zh}分", f"{en} points")


CLIPS = _FIXED | dict(_counted())
