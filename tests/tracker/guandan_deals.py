"""Short ways to act a Guandan deal out."""

from tests.helpers import NORTH, SOUTH


def shed(bench, seat, ranks, hidden=0):
    """The seat leads three bombs of eight that nobody answers, and keeps three cards."""
    for rank in ranks:
        bench.lay(seat, " ".join(f"{suit}{rank}" for suit in "SSDDCCHH"), hidden=hidden, wait=3)
        bench.sweep()
        hidden = 0


def double_win(bench, hidden=0):
    shed(bench, SOUTH, "345")
    bench.act("S SQ DQ CQ; sweep")
    shed(bench, NORTH, "678", hidden)
    bench.act("N SK DK CK")
