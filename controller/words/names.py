"""The players' names for seats, ranks, plays and places."""

from controller.rules.cards import Rank, Suit
from controller.rules.games import Game
from controller.rules.guandan.readings import run_of
from controller.rules.moves import PlayKind, Reading, TrackingMode
from controller.words.text import Joined, Text

COMPASS = (Text("South"), Text("East"), Text("North"), Text("West"))
GUEST = Text("Guest")
TEAMS = (Text("South-North"), Text("East-West"))
PLACES = (Text("1st"), Text("2nd"), Text("3rd"), Text("Last"))
BUTTONS = {"play": Text("Play"), "pass": Text("Pass"), "hint": Text("Hint")}
SUIT_SIGNS = {Suit.SPADES: "♠", Suit.HEARTS: "♥", Suit.CLUBS: "♣", Suit.DIAMONDS: "♦"}
TRUMPS = {
    Suit.SPADES: Text("♠ Spades"),
    Suit.HEARTS: Text("♥ Hearts"),
    Suit.CLUBS: Text("♣ Clubs"),
    Suit.DIAMONDS: Text("♦ Diamonds"),
    None: Text("No trump"),
}
GAMES = {Game.GUANDAN: Text("Guandan"), Game.SHENGJI: Text("Shengji")}
TRACKING_MODES = {
    TrackingMode.WATCHED: Text("Watch the plays"),
    TrackingMode.TRACKED: Text("Scan the hands too"),
    TrackingMode.SCORE_ONLY: Text("Score only"),
}
KINDS = {
    PlayKind.SINGLE: Text("Single"),
    PlayKind.PAIR: Text("Pair"),
    PlayKind.TRIPLE: Text("Triple"),
    PlayKind.FULL_HOUSE: Text("Full house"),
    PlayKind.STRAIGHT: Text("Straight"),
    PlayKind.TUBE: Text("Tube"),
    PlayKind.PLATE: Text("Plate"),
    PlayKind.BOMB: Text("Bomb"),
    PlayKind.STRAIGHT_FLUSH: Text("Straight flush"),
    PlayKind.JOKER_BOMB: Text("Four jokers"),
}
_RANKS: dict[Rank, Text | str] = {
    Rank.TEN: "10",
    Rank.LITTLE_JOKER: Text("little joker"),
    Rank.BIG_JOKER: Text("big joker"),
}


def rank(value: Rank) -> Text | str:
    """Return a rank as players write it, such as 10 in place of T."""
    return _RANKS.get(value, value.code)


def reading(value: Reading) -> Text:
    """Return the name of a Guandan play (牌型), such as "Pair 9" or "Straight 34567"."""
    kind = KINDS[value.kind]
    match value.kind:
        case PlayKind.JOKER_BOMB:
            return kind
        case PlayKind.BOMB:
            return Text("Bomb {rank} ×{size}", rank=value.rank, size=value.size)
        case PlayKind.STRAIGHT | PlayKind.TUBE | PlayKind.PLATE | PlayKind.STRAIGHT_FLUSH:
            ranks = Joined(run_of(value), " " if Rank.TEN in run_of(value) else "")
            return Text("{kind} {ranks}", kind=kind, ranks=ranks)
    return Text("{kind} {rank}", kind=kind, rank=value.rank)
