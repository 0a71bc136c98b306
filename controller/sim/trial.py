"""Plays deal after deal with the simulated players, and sums up against what they really did."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from random import Random

from controller.rules.deal import Deal
from controller.rules.games import Standing, opening_standing
from controller.rules.moves import Play, Way
from controller.rules.results import Finish, Points, Result
from controller.rules.seats import SEATS, Seat
from controller.sim.players import NobodyBidError, Players
from controller.sim.rig import Rig
from controller.sim.truth import Bot, Truth, shuffled
from controller.table.log import NewMatch
from controller.table.match import Scored

# About as long as a deal takes.
_DEAL_SECONDS = 100


@dataclass(slots=True)
class Summary:
    deals: int = 0
    plays: int = 0
    mishaps: int = 0
    interventions: int = 0
    wrong_plays: int = 0
    wrong_scores: int = 0
    stuck: int = 0
    # After a 双下, deals in which a missed card swapped the two losers' places.
    wrong_thirds: int = 0
    mishaps_by_kind: dict[str, int] = field(default_factory=dict)
    interventions_by_kind: dict[str, int] = field(default_factory=dict)


def _plays(deal: Deal) -> list[object]:
    return [
        (a.seat, tuple(sorted(a.cards)), a.reading) for a in deal.actions if isinstance(a, Play)
    ]


def wrong_plays(real: Deal, recorded: Deal) -> int:
    """Plays that are altered, missing or made up."""
    edits = SequenceMatcher(None, _plays(real), _plays(recorded), autojunk=False).get_opcodes()
    return sum(max(b - a, d - c) for kind, a, b, c, d in edits if kind != "equal")


def _score(result: Result | None) -> object:
    if isinstance(result, Points):
        return result.banker, result.total
    return result and result.gone_out


class Trial:
    def __init__(self, rig: Rig, setup: NewMatch, bot: Bot) -> None:
        self._rig, self._setup = rig, setup
        self._chance = Random(f"players {rig.build.seed}")
        self._players = Players(rig, bot, self._chance)
        self._fingers = self._players.fingers
        self._standing: Standing | None = None
        self._tally = Summary()

    @property
    def summary(self) -> Summary:
        mishaps, served = +self._players.mishaps, +self._players.repairs.interventions
        return replace(
            self._tally,
            mishaps=mishaps.total(),
            interventions=served.total(),
            mishaps_by_kind=dict(sorted(mishaps.items())),
            interventions_by_kind=dict(sorted(served.items())),
        )

    def deals(self, count: int | None) -> Iterator[Scored | None]:
        """Each deal as the table scored it; None if stuck. With no count, one match."""
        while self._tally.deals != count:
            if self._standing is None:
                if count is None and self._tally.deals:
                    return
                self._rig.station.table.show(self._rig.station.table.desk.commit(self._setup))
                self._standing = opening_standing(self._setup.rules)
            yield self._deal(self._standing)

    def _deal(self, standing: Standing) -> Scored | None:
        rig, players = self._rig, self._players
        before = self._finished()
        rig.surface.clear()
        rig.wait(1.5)
        self._fingers.answer(Seat.SOUTH, "deal")
        players.plan_accidents(_DEAL_SECONDS)
        truth, followed = self._play(standing)
        rig.finish_plans()
        if followed:
            players.repairs.check_result(truth.deal)
        else:
            players.repairs.keep_score_only(truth.deal)
        self._fingers.answer(Seat.SOUTH, "accept")
        scored = self._finished()[len(before) :]
        self._judge(standing, truth.deal, scored[0] if scored else None)
        return scored[0] if scored else None

    def _play(self, standing: Standing) -> tuple[Truth, bool]:
        while True:
            terms = standing.terms(self._drawn())
            hands, kitty = shuffled(terms.open(Way.WATCHED).hand_size, self._chance)
            if self._fingers.dealing:
                self._fingers.count_in(hands, terms.first_draw)
            if self._fingers.dealing:
                self._players.repairs.interventions["misdeal"] += 1
                self._fingers.from_menu(Seat.SOUTH, "end_dealing", "play_on")
            self._rig.wait(1.5)
            truth = Truth(standing.terms(self._drawn()), hands, kitty)
            try:
                return truth, self._players.play(truth)
            except NobodyBidError:
                continue

    def _drawn(self) -> Seat:
        """The seat that the screen names, where the first leader or banker is drawn by lot."""
        scene = self._rig.scene
        named = [seat for seat in SEATS if scene.places and scene.places[seat].on_turn]
        return SEATS[(*named, *scene.prompt.seats, 0)[0]]

    def _finished(self) -> tuple[Scored, ...]:
        match = self._rig.station.table.desk.match
        return match.scored if match else ()

    def _judge(self, standing: Standing, real: Deal, scored: Scored | None) -> None:
        tally, match = self._tally, self._rig.station.table.desk.match
        assert match
        assert real.result
        tally.deals += 1
        tally.plays += len(_plays(real))
        self._standing = None
        if scored is None:
            tally.stuck += 1
            return
        tally.wrong_plays += wrong_plays(real, scored.sheet.states()[-1])
        after = standing.after(real.result)
        if _score(scored.result) != _score(real.result) or scored.after.levels != after.levels:
            tally.wrong_scores += 1
            return
        tally.wrong_thirds += isinstance(real.result, Finish) and scored.result != real.result
        if not match.over:
            # Players pay tribute as the screen tells them.
            self._standing = standing.after(scored.result)
