"""Cuts an evening's evidence into deals, and labels each arrival with what it really was."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from random import Random
from typing import NamedTuple

from controller.rules.games import Terms
from controller.rules.results import Result
from controller.sim.gestures import IntendedCard
from controller.sim.surface import PhysicalCard
from controller.tracker.evidence import CardId, Evidence, Laid, still_lying
from controller.tracker.roles import PLAYING, Role

# A deal's evidence goes on until so many cards of the next have been played.
CARDS_OF_NEXT_DEAL = 14
# A card that is first read later than this after it was played does not count for that play.
LATEST_REPORT = 20.0
# Where nobody noted when the shuffle began, it is taken to be under way so long after the end.
UNTIL_SHUFFLE = 10.0


class Label(NamedTuple):
    """What an arrival may have been, and which of its cards belong to its play, bid or tribute."""

    roles: frozenset[Role]
    in_play: frozenset[CardId] = frozenset()

    @property
    def playing(self) -> Role | None:
        """Its role, if it was a play, a bid or tribute."""
        return next((role for role in PLAYING if role in self.roles), None)


@dataclass(frozen=True, slots=True)
class DealTruth:
    """What really happened in one deal. A time is None where nobody noted it."""

    terms: Terms
    # None if the deal was thrown in.
    result: Result | None
    intended: Sequence[IntendedCard]
    kitty: Sequence[PhysicalCard]
    # When the draw began and ended, when the play stopped, and when the shuffle after it began.
    began: float | None
    drawn: float
    ended: float
    shuffled: float | None

    @property
    def first_card(self) -> float:
        return self.intended[0].at if self.intended else self.ended


@dataclass(frozen=True, slots=True)
class LabelledDeal:
    """One deal's evidence, which runs on into the next deal, and what is known about it."""

    terms: Terms
    evidence: list[Evidence]
    result: Result | None
    # The rest is known only if each play was timed. There is a label for each `Laid`.
    labels: list[Label] | None = None
    played_unseen: frozenset[CardId] = frozenset()
    in_kitty: frozenset[CardId] = frozenset()
    ended: float = inf


def cut_into_deals(
    evidence: Sequence[Evidence],
    card_by_id: Mapping[CardId, PhysicalCard],
    truths: Sequence[DealTruth],
    rng: Random,
) -> Iterator[LabelledDeal]:
    """A table may notice the last deal's end at any time up to the end of the next draw."""
    last_shuffle = 0.0
    for truth, following in zip(truths, [*truths[1:], None], strict=True):
        midway = rng.uniform(last_shuffle, truth.drawn)
        start = rng.choice((last_shuffle, midway, truth.began or midway))
        later = following.intended[:CARDS_OF_NEXT_DEAL] if following else ()
        until = later[-1].at if later else following.ended if following else inf
        own = [each for each in evidence if start <= each.at <= until + 2]
        laid = [each for each in own if isinstance(each, Laid)]
        waiting = still_lying([each for each in own if each.at < truth.first_card])
        labels = list(_labels(card_by_id, laid, truth, following))
        # Cards that are still there when the play begins were no part of the shuffle.
        for number, each in enumerate(laid):
            if Role.SHUFFLE in labels[number].roles and any(each.at == e.at for e in waiting):
                labels[number] = Label(frozenset({Role.NON_PLAY}))
        seen = {card_by_id.get(card_id) for label in labels for card_id in label.in_play}
        unseen = {each.piece for each in truth.intended if each.trick is not None} - seen
        read = [card.id for each in laid for card in each.cards]
        unseen_ids, kitty_ids = (
            frozenset(card_id for card_id in read if card_by_id.get(card_id) in cards)
            for cards in (unseen, truth.kitty)
        )
        yield LabelledDeal(
            truth.terms, own, truth.result, labels, unseen_ids, kitty_ids, truth.ended
        )
        last_shuffle = truth.shuffled or truth.ended + UNTIL_SHUFFLE


def _labels(
    card_by_id: Mapping[CardId, PhysicalCard],
    laid: Sequence[Laid],
    truth: DealTruth,
    following: DealTruth | None,
) -> Iterator[Label]:
    """A card counts for a play at its first report since then, unless that trick is over."""
    unreported, plays_seen, tricks_seen = list(truth.intended), set[int](), set[int | None]()
    for each in laid:
        due = unreported[: bisect_right(unreported, each.at, key=lambda intended: intended.at)]
        newest = max((trick for trick in tricks_seen if trick is not None), default=None)
        by_card = {
            intended.piece: intended
            for intended in due
            if (newest is None or (intended.trick is not None and intended.trick >= newest))
            and (each.face_up or each.seat is intended.zone)
            and each.at < min(intended.at + LATEST_REPORT, truth.shuffled or inf)
        }
        read = ((card.id, card_by_id.get(card.id)) for card in each.cards)
        found = {card_id: by_card[piece] for card_id, piece in read if piece in by_card}
        if not found:
            yield Label(frozenset(_roles_of_no_play(each.at, truth, following)))
            continue
        intended = min(
            found.values(), key=lambda intended: (intended.play in plays_seen, intended.at)
        )
        role = Role.FOLLOW if intended.trick in tricks_seen else Role.LEAD
        role = Role.REST if intended.play in plays_seen else role
        yield Label(frozenset({Role.OPENING if intended.trick is None else role}), frozenset(found))
        cards = {intended.piece for intended in found.values()}
        unreported = [m for m in unreported if m.piece not in cards or m.at > each.at]
        plays_seen |= {intended.play for intended in found.values()}
        tricks_seen |= {intended.trick for intended in found.values()}


def _roles_of_no_play(at: float, truth: DealTruth, following: DealTruth | None) -> set[Role]:
    if following and at >= following.first_card:
        return {Role.NEXT_DEAL}
    if at > truth.ended and truth.shuffled is None:
        return {Role.AFTER_END, Role.SHUFFLE, *([] if following else [Role.NEXT_DEAL])}
    if at >= (truth.shuffled or inf) or at < min(truth.drawn, truth.first_card):
        return {Role.SHUFFLE}
    return {Role.AFTER_END if at > truth.ended else Role.NON_PLAY}
