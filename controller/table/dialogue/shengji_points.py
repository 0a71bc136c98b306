"""Asks for a Shengji deal's result: the banker, the attackers' points, and any hook."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise, starmap

from controller.rules.results import Points, Result
from controller.rules.seats import Seat
from controller.rules.shengji.options import TAKEOVER, ShengjiRules
from controller.rules.shengji.standing import ShengjiStanding
from controller.table.dialogue.dialog import Dialog, Next, Option, choose_seat, step_number
from controller.table.dialogue.game import YES_NO
from controller.words.text import Text

ATTACKERS_POINTS = Text("Attackers' points")


def band_names(rules: ShengjiRules) -> dict[int, str]:
    """By the lowest total in each."""
    between = {low: f"{low}–{above - 5}" for low, above in pairwise(rules.bands)}
    return between | {0: "0", rules.bands[-1]: f"{rules.bands[-1]}+"}


@dataclass(frozen=True, slots=True)
class PointsForm:
    # As it was before the deal.
    standing: ShengjiStanding
    act: Callable[[Result], Next]
    # Where the count of exact points starts.
    total: int = TAKEOVER

    def open(self, banker: Seat | None) -> Dialog:
        if banker is None:
            return choose_seat("banker", Text("Who banks?"), self.open)

        def band(lowest: int, name: str) -> Option:
            points = Points(banker, lowest, banded=lowest > 0)
            return Option(str(lowest), name, lambda: self._enter(points))

        def exact() -> Dialog:
            return step_number(
                "exact",
                ATTACKERS_POINTS,
                self.total,
                range(-200, 2000),
                lambda total: self._enter(Points(banker, total)),
            )

        options = (
            *starmap(band, band_names(self.standing.rules).items()),
            Option("exact", Text("Exact points"), exact),
            Option("banker", Text("Other banker"), lambda: self.open(None)),
        )
        lines = (Text("{seat} banks. Count the kitty in", seat=banker),)
        return Dialog("points", ATTACKERS_POINTS, options, lines)

    def _enter(self, points: Points) -> Next:
        if not self.standing.can_be_hooked(points):
            return self.act(points)

        def answer(hooked: bool) -> Option:
            return Option(
                str(hooked), YES_NO[hooked], lambda: self.act(replace(points, hooked=hooked))
            )

        title = Text("Did a jack take the last trick?")
        return Dialog("hooked", title, (answer(False), answer(True)))
