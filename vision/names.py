"""What is printed on cards: `SA`, `HT`, and the jokers `BJ` (大王) and `LJ` (小王)."""

SUITS = "SHDC"
RANKS = "A23456789TJQK"
JOKERS = ("BJ", "LJ")
PACK = (*(suit + rank for suit in SUITS for rank in RANKS), *JOKERS)


def require_card(name: str) -> str:
    if name not in PACK:
        raise ValueError(f"{name!r} is not a card; write one like SA, HT, BJ or LJ")
    return name


def rank_of(name: str) -> str:
    """Return a card's rank, which is the same for both jokers."""
    return "joker" if name in JOKERS else name[1]
