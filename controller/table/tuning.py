"""How much evidence the table wants from each kind of sensor. Counts are of scans."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Tuning:
    # A card is there once seen this often, which a neighbour's stray tag hardly ever is.
    hits: int
    # A card seen less often than that is forgotten after so many misses in a row.
    stray_misses: int
    # A card that is there may be leaving after `fading` misses in a row, and has after `gone`.
    fading: int
    gone: int
    # Scans since the last card arrived, before a press commits and before none is needed.
    settle: int
    sure: int
    # RFID reads a hand resting face down just as well as a play.
    reads_backs: bool
    # Whether a card keeps its mark over a restart.
    lasting_marks: bool
    # Whether late cards amend a play, and a refusal has the play before it looked at again.
    amends: bool = True


RFID = Tuning(
    hits=3, stray_misses=4, fading=2, gone=6, settle=4, sure=7, reads_backs=True, lasting_marks=True
)
# The camera has voted over several frames before it reports a zone as complete.
CAMERA = Tuning(
    hits=1,
    stray_misses=1,
    fading=1,
    gone=1,
    settle=1,
    sure=6,
    reads_backs=False,
    lasting_marks=False,
)
