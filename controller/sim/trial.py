"""Plays deal after deal with the simulated players, and sums up against what they really did."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from random import Random

from controller.rules.deal import Deal
from controller.rules.games import Rules, Standing, opening_standing
from controller.rules.moves import Play, TrackingMode
from controller.rules.results import Finish, Points, Result
from controller.rules.seats import SEATS
from controller.rules.shengji.options import ShengjiRules
from controller.sim import scanning
from controller.sim.gestures import ActedDeal
from controller.sim.players import Players
from controller.sim.script import play_on_paper
from controller.sim.simulated_table import SimulatedTable
from controller.sim.truth import Bot
from controller.table.commands import StartMatch
from controller.table.log import NewMatch
from controller.table.match import Match, ScoredDeal

# From the end of a shuffle until the table is judged, at the least and at the most.
SQUARING_SECONDS, PATIENCE_SECONDS = 4, 125


@dataclass(slots=True)
class Summary:
    deals: int = 0
    plays: int = 0
    mishaps: int = 0
    interventions: int = 0
    wrong_plays: int = 0
    wrong_scores: int = 0
    stuck: int = 0
    unaided: int = 0
    # Of the wrong scores, those that the table did not ask about.
    silent_wrong: int = 0
    # Deals that moved the levels rightly, but with a 双下's losers swapped or the total inexact.
    wrong_thirds: int = 0
    wrong_totals: int = 0
    mishaps_by_kind: dict[str, int] = field(default_factory=dict)
    interventions_by_kind: dict[str, int] = field(default_factory=dict)


def _plays(deal: Deal) -> list[object]:
    return [(a.seat, *sorted(a.cards)) for a in deal.actions if isinstance(a, Play)]


def wrong_plays(real: Deal, recorded: Deal | None, made: int | None = None) -> int:
    """Count the plays that are altered, missing or made up, among the first `made`."""
    told = _plays(recorded)[:made] if recorded else []
    edits = SequenceMatcher(None, _plays(real)[:made], told, autojunk=False).get_opcodes()
    return sum(max(b - a, d - c) for kind, a, b, c, d in edits if kind != "equal")


def _score(result: Result, rules: Rules) -> object:
    if not isinstance(result, Points):
        return result.gone_out
    assert isinstance(rules, ShengjiRules)
    return result.banker, rules.band_of(result.total), result.hooked


class Trial:
    """The players keep their own score. Where the table's differs, both begin a new match."""

    def __init__(self, sim: SimulatedTable, setup: NewMatch, bot: Bot) -> None:
        self._sim, self._setup, self._bot = sim, setup, bot
        self._rng = Random(f"players {sim.options.seed}")
        self._players = Players(sim, self._rng)
        self._standing: Standing | None = None
        self._tally = Summary()
        self._interventions: Counter[str] = Counter()

    @property
    def summary(self) -> Summary:
        mishaps, interventions = +self._players.mishaps, +self._interventions
        return replace(
            self._tally,
            mishaps=mishaps.total(),
            interventions=interventions.total(),
            mishaps_by_kind=dict(sorted(mishaps.items())),
            interventions_by_kind=dict(sorted(interventions.items())),
        )

    def deals(self, count: int | None) -> Iterator[Match | None]:
        """The table's match after each deal, or None if it is stuck. With no count, one match."""
        while self._tally.deals != count:
            if self._standing is None:
                if count is None and self._tally.deals:
                    return
                self._sim.begin(self._sim.options.mishaps.evening(self._rng))
                self._sim.station.send(StartMatch(self._setup))
                self._standing = opening_standing(self._setup.rules)
            yield self._deal(self._standing)

    @property
    def _match(self) -> Match:
        assert self._sim.station.table.match
        return self._sim.station.table.match

    def _deal(self, standing: Standing) -> Match | None:
        before = len(self._match.scored)
        acted = self._play(standing)
        self._players.shuffle(acted)
        self._sim.wait(SQUARING_SECONDS)
        self._sim.wait_for(lambda: self._match.scored[before:], PATIENCE_SECONDS)
        scored = self._match.scored[before:]
        self._judge(standing, acted, scored[0] if len(scored) == 1 else None)
        return self._match if scored else None

    def _play(self, standing: Standing) -> ActedDeal:
        scanned = self._setup.mode is TrackingMode.TRACKED
        while True:
            # Cards that pass one dealing place must start from the seat that the table has drawn.
            begun = self._match.deal_log if scanned else None
            drawn_seat = begun.start.terms.first_draw if begun else self._rng.choice(SEATS)
            terms = standing.terms(drawn_seat)
            script = play_on_paper(terms, self._bot, self._rng)
            if scanned:
                scanning.scan_in(self._sim, script.drawn, terms.first_draw)
            if not (acted := self._players.play(script, scanned)).thrown_in:
                return acted
            self._players.shuffle(acted)
            self._sim.wait(SQUARING_SECONDS)

    def _judge(self, standing: Standing, acted: ActedDeal, scored: ScoredDeal | None) -> None:
        tally, real = self._tally, acted.script.deal
        result = real.result
        assert result
        tally.deals += 1
        tally.plays += len(_plays(real))
        recorded = scored.deal_log.states()[-1] if scored else self._match.deal
        tally.wrong_plays += wrong_plays(real, recorded, acted.stopped_after)
        asked = scored is not None and scored.deal_log.unconfirmed
        rules = self._setup.rules
        right = scored is not None and _score(scored.result, rules) == _score(result, rules)
        self._interventions.update(question=asked, result=not right and not asked)
        tally.stuck += scored is None
        tally.wrong_scores += scored is not None and not right
        tally.silent_wrong += scored is not None and not right and not asked
        tally.unaided += right and not asked
        if scored and right and isinstance(result, Finish):
            tally.wrong_thirds += scored.result != result
        elif scored and right and isinstance(result, Points) and isinstance(scored.result, Points):
            tally.wrong_totals += scored.result.total != result.total
        self._standing = standing.after(result) if right and not self._match.over else None
