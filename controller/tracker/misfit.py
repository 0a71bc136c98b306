"""Measures how poorly the best account explains a deal, however far behind the others are."""

from math import exp

from controller.rules.deal import Stage
from controller.rules.moves import Play
from controller.tracker import costs
from controller.tracker.accounts import Account
from controller.tracker.revisions import doubt
from controller.tracker.tabletop import Batch, Tabletop
from controller.tracker.tricks import marks_of


def seen_clearly(tabletop: Tabletop) -> list[Batch]:
    """Return the batches that the room saw laid face up, as plays are."""
    return [b for b in tabletop.batches if b.laid.face_up and b.clear and not b.returned]


def unexplained(account: Account, tabletop: Tabletop) -> list[Batch]:
    """Return those of them that are no bid, tribute or legal play in this account."""
    telling = account.telling
    layings = [*(each for past in account.past.line() for each in past.layings), *account.layings]
    legal = marks_of(layings) | account.spent
    legal -= {
        m for s in telling.steps if isinstance(s.move, Play) and s.move.forced for m in s.marks
    }
    # Hands and the kitty are turned up after the last play.
    over = telling.deal.stage is Stage.OVER
    until = max((laying.until for laying in layings), default=0) if over else float("inf")
    return [
        batch
        for batch in seen_clearly(tabletop)
        if batch.at <= until and legal.isdisjoint(card.mark for card in batch.laid.cards)
    ]


def trust(account: Account, tabletop: Tabletop) -> float:
    """Return the chance that the deal was followed at all."""
    deal, strays = account.telling.deal, unexplained(account, tabletop)
    misfit = sum(batch.as_aside(1, doubt(batch.laid.cards)) for batch in strays)
    misfit += costs.UNSEEN_PLAY * len(deal.gaps)
    odds = exp(
        min(misfit - costs.MISFIT_OF_LOST_DEAL, costs.MISFIT_OF_LOST_DEAL) / costs.MISFIT_SPREAD
    )
    return max(1 / (1 + odds), costs.LEAST_TRUST)


def lost_since(account: Account, tabletop: Tabletop) -> float | None:
    """Return from when most of the latest plays have gone unexplained, if they have."""
    latest = seen_clearly(tabletop)[-costs.LOST_AMONG :]
    strays = [batch for batch in unexplained(account, tabletop) if batch in latest]
    return strays[0].at if len(strays) >= costs.LOST_STRAYS else None
