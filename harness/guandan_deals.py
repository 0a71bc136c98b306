"""Short ways to act a Guandan deal out."""

from harness.positions import NORTH, SOUTH


def shed(bench, seat, ranks, hidden=0):
    """The seat leads three bombs of eight that nobody answers, and keeps three cards."""
    for rank in ranks:
        bench.lay(seat, " ".join(f"{suit}{rank}" for suit in "SSDDCCHH"), hidden=hidden, wait=3)
        bench.sweep()
        hidden = 0


def south_out_and_north_nearly(bench, hidden=0):
    """South goes out, and North is left on lead with three cards."""
    shed(bench, SOUTH, "345")
    bench.act("S SQ DQ CQ; sweep")
    shed(bench, NORTH, "678", hidden)


def north_out_with_a_card_unseen(bench):
    shed(bench, NORTH, "678")
    bench.lay(NORTH, "S9 D9 C9", hidden=1, wait=3)
    bench.sweep()


def double_win(bench, hidden=0):
    south_out_and_north_nearly(bench, hidden)
    bench.act("N SK DK CK")
