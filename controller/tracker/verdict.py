"""What the accounts come to: the record so far, and at the end the result and how sure it is."""

from dataclasses import dataclass
from math import exp, inf

from controller.rules.deal import Stage
from controller.rules.moves import EnterResult
from controller.rules.refusals import Refusal
from controller.rules.results import Result
from controller.rules.seats import Seat
from controller.tracker import costs, misfit
from controller.tracker.accounts import Account
from controller.tracker.beam import Beam
from controller.tracker.evidence import Evidence
from controller.tracker.tabletop import Tabletop
from controller.tracker.tricks import GameReader, Layings, Step, Telling


@dataclass(frozen=True, slots=True)
class Candidate:
    result: Result
    chance: float


@dataclass(frozen=True, slots=True)
class Conclusion:
    """How the deal came out, if it is over."""

    # The whole record, which ends in the first candidate's result.
    steps: tuple[Step, ...]
    # Results that move the levels differently, the likeliest first.
    candidates: tuple[Candidate, ...]
    # What it costs to hold that the deal is over at all.
    strain: float
    start: int

    @property
    def sure(self) -> bool:
        return self.candidates[0].chance >= costs.SURE


@dataclass(frozen=True, slots=True)
class Ended:
    """The deal is surely over. With no conclusion, it was thrown in and is dealt again."""

    conclusion: Conclusion | None
    # What was seen since, which belongs to the next deal.
    later: tuple[Evidence, ...]
    # It was played, and there is not even a guess at its result.
    lost: bool = False


@dataclass(frozen=True, slots=True)
class Verdict:
    steps: tuple[Step, ...]
    # How many of the steps are in tricks that the players have gathered.
    gathered: int
    # Which of the tracker's starts the steps follow from, and by how much it leads the others.
    start: int = 0
    start_leads_by: float = 0
    # Why cards that the room can see are not yet a move.
    refused: tuple[Seat, Refusal] | None = None
    # From when the plays that the room sees have made no sense, while they make none.
    lost_since: float | None = None


def conclude(reader: GameReader, beam: Beam, tabletop: Tabletop) -> Conclusion | None:
    """Weigh every way for each account to have ended. None if none has begun."""
    first = beam[0]
    if first.past.before is None and (entered := first.past.telling.deal.result):
        return Conclusion(first.past.telling.steps, (Candidate(entered, 1),), 0, first.past.start)
    endings = [
        (explaining + telling.cost + outcome.cost, outcome.result, telling, account)
        for account in beam
        for explaining in [account.explaining - _thrown_in_refund(reader, account)]
        for telling, outcomes in reader.endings(account.past, account.layings, tabletop)
        for outcome in outcomes
    ]
    if not endings:
        return None
    endings.sort(key=lambda ending: ending[0])
    least = endings[0][0]
    weights: dict[object, float] = {}
    best: dict[object, tuple[Result, Telling, Account]] = {}
    for cost, result, telling, account in endings:
        stake = reader.stake(result)
        weights[stake] = weights.get(stake, 0) + exp(least - cost)
        best.setdefault(stake, (result, telling, account))
    stakes = sorted(weights, key=lambda stake: -weights[stake])
    whole, followed = sum(weights.values()), misfit.trust(beam[0], tabletop)
    candidates = tuple(
        Candidate(best[stake][0], round(followed * weights[stake] / whole, 5))
        for stake in stakes[: 1 + costs.RIVALS]
        if weights[stake] / whole > exp(-costs.RIVAL_WITHIN)
    )
    result, telling, account = best[stakes[0]]
    closing = () if telling.deal.result == result else (Step(EnterResult(result), (), False),)
    return Conclusion(telling.steps + closing, candidates, least - beam[0].cost, account.past.start)


def _thrown_in_refund(reader: GameReader, account: Account) -> float:
    """Hands turned up after the last play are no surprise if the deal ended with a count short."""
    deal = account.telling.deal
    last = max((laying.until for laying in account.layings), default=inf)
    return sum(
        aside.cost - aside._replace(share=costs.SHARE_THROWN_IN).cost
        for aside in (account.asides if deal.stage is Stage.PLAY else ())
        if aside.batch.laid.face_up
        and aside.batch.at > last
        and reader.is_thrown_in(deal.hands[aside.batch.seat].count, len(aside.batch.arrived))
    )


def gathered_steps(account: Account, tabletop: Tabletop, at_least: int) -> int:
    """How far the record is in tricks that were swept away, or that the play has left behind."""
    past, telling = account.past, account.telling
    deal = telling.deal
    ended = deal.result is not None
    complete = (ended or not deal.trick) and not past.opening
    # Four hands that were put down for a break look like a last trick when they are picked up.
    rested = ended and all(
        len(each.cards) > costs.FEW_CARDS and each.batches[0].through_break
        for each in account.layings
    )
    if complete and not rested and _was_gathered(account.layings, tabletop, 1 if ended else 2):
        return len(telling.steps)
    while past.before:
        if not past.before.opening and _was_gathered(past.layings, tabletop, 2):
            return len(past.telling.steps)
        past = past.before
    return at_least


def _was_gathered(trick: Layings, tabletop: Tabletop, later_seats: int) -> bool:
    """By what a bystander could tell without seeing a face."""
    plays = [laying for laying in trick if laying.cards]
    if not plays:
        return False
    ended = max(laying.until for laying in plays)
    since = {b.seat for b in tabletop.batches if b.at > ended and not b.returned}
    swept = all(laying.gone for laying in plays) and (len(plays) > 1 or bool(since))
    return swept or len(since) >= later_seats
