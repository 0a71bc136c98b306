"""Turns labelled deals into examples for the role network, as the tracker would ask about them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from random import Random
from typing import NamedTuple

import numpy as np

from controller.fitting.labels import Label, LabelledDeal
from controller.rules.deal import Stage
from controller.rules.guandan.deal import GuandanTerms
from controller.rules.moves import TrackingMode
from controller.tracker.classifier import RECENT, REVIEW_SECONDS
from controller.tracker.evidence import (
    Blind,
    Glimpsed,
    Laid,
    Left,
    Pressed,
    ShuffleSeen,
    still_lying,
)
from controller.tracker.features import ArrivalFeatures, TrickContext, describe
from controller.tracker.pressing import Presses
from controller.tracker.roles import Floats, Role
from controller.tracker.tabletop import Arrival, TableHabits, Tabletop

# The chances that an arrival is asked about when it comes, and at each later occasion.
ASKED_AT_FIRST, ASKED_LATER = 0.45, 0.03
# Cards that leave after so long are asked about again. So near the end, all are asked about more.
LONG_STAY, NEAR_END = 30.0, 12.0
MOST_CARDS, LEFT_UNCUT, OPENING_ENTERED = 14, 0.1, 0.25


class RoleExamples(NamedTuple):
    """Rows for arrivals, and for their cards in the same order."""

    arrivals: Floats
    # For each `Role`, whether the arrival may have had it.
    roles: Floats
    counts: Floats
    cards: Floats
    # Each card's answer for each `CardRole`, or -1 where the question does not arise.
    card_roles: Floats


def examples_of(evening: Sequence[LabelledDeal], rng: Random) -> RoleExamples:
    habits, described, roles, card_roles = TableHabits(), list[ArrivalFeatures](), [], []
    for deal, opens in (part for whole in evening for part in _parts(whole, rng)):
        assert deal.labels is not None
        tabletop = Tabletop(habits if rng.random() < 0.8 else TableHabits())
        context = TrickContext(isinstance(deal.terms, GuandanTerms), opens)
        plays = (each for each in deal.labels if each.playing is not Role.OPENING)
        played = {card_id for each in plays for card_id in each.in_play}
        for arrival, now in _questions(tabletop, deal, rng):
            label = deal.labels[arrival.number]
            row, cards = describe(tabletop, arrival, now, context)
            described.append(ArrivalFeatures(row, cards[:MOST_CARDS]))
            roles.append([role in label.roles for role in Role])
            for card in arrival.laid.cards[:MOST_CARDS]:
                in_play = (card.id in label.in_play) if label.playing else -1
                unseen, kitty = card.id in deal.played_unseen, card.id in deal.in_kitty
                # The tracker asks these only about cards that it has found in no play.
                past = max(label.roles) >= Role.SHUFFLE or card.id in played
                card_roles.append((in_play, -1 if past else unseen, -1 if past else kitty))
        habits = tabletop.habits
    return RoleExamples(
        np.array([each.arrival for each in described], np.float16),
        np.array(roles, np.int8),
        np.array([len(each.cards) for each in described], np.int8),
        np.array([card for each in described for card in each.cards], np.float16),
        np.array(card_roles, np.int8),
    )


def _parts(deal: LabelledDeal, rng: Random) -> list[tuple[LabelledDeal, bool]]:
    """Cut the shuffle and the draw off the start of a deal, as the tracker mostly does.

    Each part comes with whether bids or tribute are due in it. Players may enter those by hand.
    """
    assert deal.labels is not None
    opens = deal.terms.open(TrackingMode.WATCHED).stage is not Stage.PLAY
    before = list(takewhile(lambda label: not label.playing, deal.labels))
    count = max((n for n, e in enumerate(before, 1) if e.roles == {Role.SHUFFLE}), default=0)
    if entered := rng.random() < OPENING_ENTERED:
        count = len(list(takewhile(lambda label: label.playing is not Role.LEAD, deal.labels)))
    if not count or (not entered and rng.random() < LEFT_UNCUT):
        return [(deal, opens and not entered)]
    places = [n for n, each in enumerate(deal.evidence) if isinstance(each, Laid)]
    places.append(len(deal.evidence))
    shuffle = replace(deal, evidence=deal.evidence[: places[min(count + 3, len(places) - 1)]])
    lying = still_lying(deal.evidence[: places[count]])
    labels = [Label(frozenset({Role.NON_PLAY}))] * len(lying) + deal.labels[count:]
    rest = replace(deal, evidence=[*lying, *deal.evidence[places[count] :]], labels=labels)
    return [(shuffle, opens), (rest, opens and not entered)]


def _questions(
    tabletop: Tabletop, deal: LabelledDeal, rng: Random
) -> Iterator[tuple[Arrival, float]]:
    """Replay a deal, and yield a sample of the arrivals that the tracker would judge afresh."""
    presses, arrivals = Presses(), tabletop.arrivals
    for evidence, following in zip(deal.evidence, deal.evidence[1:], strict=False):
        touched: list[Arrival] = []
        match evidence:
            case Laid():
                presses.claim_for(arrival := tabletop.add(evidence))
                touched = [stay.before.arrival for stay in arrival.stays if stay.before][:3]
                if rng.random() < ASKED_AT_FIRST:
                    yield arrival, evidence.at
            case Left(at, card_ids):
                touched = tabletop.remove(card_ids, at)
                rested = (a for a in touched if a.gone_at and at - a.at > LONG_STAY)
                yield from ((each, at) for each in rested if rng.random() < ASKED_AT_FIRST)
            case Pressed():
                touched = list(filter(None, [presses.note(evidence, arrivals[-RECENT:])]))
            case ShuffleSeen(at):
                tabletop.shuffled_at.append(at)
            case Blind():
                tabletop.blinded(evidence)
            case Glimpsed():
                tabletop.glimpses[evidence.card.id, evidence.seat] = evidence
        reviews = (evidence.at + s for s in REVIEW_SECONDS if evidence.at + s < following.at)
        for now in reviews if isinstance(evidence, Glimpsed) else (evidence.at, *reviews):
            asked = [*arrivals[-RECENT:], *arrivals[-2:], *touched * 3]
            # The start of a deal is rare, and its mistakes last.
            asked += arrivals * 3 if len(arrivals) <= RECENT else ()
            # So is its end, which decides the result.
            asked += [a for a in arrivals[-RECENT:] if abs(a.at - deal.ended) < NEAR_END] * 2
            asked += rng.sample(arrivals, min(len(arrivals), 2))
            yield from ((each, now) for each in asked if rng.random() < ASKED_LATER / 2)
