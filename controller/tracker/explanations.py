"""Extends hypotheses by each way to explain the next arrival, press or shuffle.

This is one step of the beam search. `search.py` decides which step to take, and the game's
`TrickParser` says whether the rules allow the resulting trick.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from math import inf
from typing import NamedTuple

from controller.rules.cards import contains
from controller.rules.deal import Deal, Stage
from controller.rules.moves import Bid
from controller.rules.seats import SEATS, Seat
from controller.rules.shengji.deal import ShengjiDeal
from controller.tracker.classifier import ArrivalClassifier, Interpretation
from controller.tracker.endings import Endings
from controller.tracker.evidence import LIKELY, LeadCalled, Pressed, ShuffleSeen
from controller.tracker.hypotheses import (
    PRUNE_MARGIN,
    RIVAL_LEEWAY,
    Beam,
    DealPhase,
    Hypothesis,
    fixed_facts,
    prune,
)
from controller.tracker.placement_options import PlacementBuilder, PlacementOption
from controller.tracker.pressing import LATE_SECONDS
from controller.tracker.roles import Role
from controller.tracker.tabletop import Arrival, Stay
from controller.tracker.tricks import PastTricks, Placement, Placements, TrickParser

# An explanation is not worked out if it costs this much more than its hypothesis's best.
SKIP_MARGIN = 4.0
# This many of the best hypotheses also try playing cards that were put down earlier, if every other
# explanation costs more than `SURPRISING`.
TRY_PUT_DOWN, SURPRISING = 3, 2.5
# This many may end the deal before the rules do, if the network gives an end this chance.
MAY_END, MAY_HAVE_ENDED = 8, 0.03
# A slow tag may be read up to this many seconds after the next player's cards.
LATE_WITHIN = 2.5


class PressedForAll(NamedTuple):
    """A press of 出牌, taken to be for all that lies before a seat, however long it has lain."""

    at: float
    seat: Seat | None
    lying: Sequence[Stay]
    # Arrivals with lower numbers came before the last correction, which may have undone them.
    first_open: int


SearchInput = Arrival | Pressed | PressedForAll | LeadCalled | ShuffleSeen


class Explainer:
    """Takes a beam of hypotheses past one input."""

    def __init__(
        self, parser: TrickParser, classifier: ArrivalClassifier, endings: Endings, pasts: int
    ) -> None:
        self._parser, self._classifier, self._endings = parser, classifier, endings
        self._pasts = pasts
        self._costs, self._builder = parser.costs, PlacementBuilder(classifier, parser.costs)
        # An explanation that would cost more than the limit is not worked out.
        self._limit, self._skip_margin = inf, SKIP_MARGIN

    def advance(self, beam: Beam, item: SearchInput, width: int) -> Beam:
        """Return the beam after one more input. `width` multiplies its size, and is usually 1."""
        self._limit, self._skip_margin = inf, SKIP_MARGIN + width
        if isinstance(item, Arrival):
            return prune(self._parser, self._arrival(beam, item), width, self._pasts)
        found = (after for each in beam for after in self._other(each, item))
        return prune(self._parser, found, width, self._pasts) or beam

    def recosted(self, beam: Beam) -> Beam:
        """Return the beam sorted again by the classifier's present costs."""
        slots_cost, scale = self._classifier.cost_of_slots, self._costs.sensed
        recosted = (each._replace(sensor_cost=scale * slots_cost(each.paid_slots)) for each in beam)
        return tuple(sorted(recosted, key=lambda each: each.cost))

    def _other(
        self, hypothesis: Hypothesis, item: Pressed | PressedForAll | LeadCalled | ShuffleSeen
    ) -> Iterator[Hypothesis]:
        """Yield each explanation of an input that is not an arrival."""
        if isinstance(item, ShuffleSeen):
            return self._shuffle_seen(hypothesis, item.at)
        if hypothesis.phase is not DealPhase.PLAY and not isinstance(item, LeadCalled):
            return iter([hypothesis.plus_cost(self._costs.empty_press_ignored)])
        if isinstance(item, Pressed):
            return self._press(hypothesis, item)
        if isinstance(item, PressedForAll):
            return self._press_for_all(hypothesis, item)
        return self._lead_call(hypothesis, item.seat)

    def _arrival(self, beam: Beam, arrival: Arrival) -> Iterator[Hypothesis]:
        """Yield each hypothesis extended by each likely explanation of an arrival.

        The cheapest hypotheses go first, and set a limit that saves work on the others.
        """
        ids, best = frozenset(card.id for card in arrival.laid.cards), inf
        options_for = cache(partial(self._builder.of_arrival, arrival))
        kinds = set[object]()
        for place, hypothesis in enumerate(beam):
            kind = fixed_facts(self._parser, hypothesis)
            leeway = self._skip_margin - SKIP_MARGIN + RIVAL_LEEWAY * (kind not in kinds)
            self._limit = best + PRUNE_MARGIN + leeway
            kinds.add(kind)
            found = list(self._as_non_play(hypothesis, arrival, place < MAY_END))
            if hypothesis.phase is DealPhase.PLAY:
                options = options_for(ids & hypothesis.played_ids, hypothesis.past.opening)
                # Ignoring one clear play may lead to ignoring many,
                # so a dear alternative is worth a try.
                ignoring = found[0].cost - hypothesis.cost if place < TRY_PUT_DOWN else 0
                self._limit = min(self._limit, found[0].cost + self._skip_margin + ignoring)
                found += self._as_play(hypothesis, arrival, options)
                surprised = min(each.cost for each in found) > hypothesis.cost + SURPRISING
                if place < TRY_PUT_DOWN and surprised and options:
                    found += self._with_cards_put_down(hypothesis, arrival, options[0])
            best = min([best, *(each.cost for each in found if not each.phase)])
            yield from found

    def _lower_limit(self, found: Sequence[Hypothesis]) -> None:
        """Tighten the limit on costs, now that these explanations have been found."""
        self._limit = min([self._limit, *(each.cost + self._skip_margin for each in found)])

    def _paying_slots(
        self, hypothesis: Hypothesis, paid_slots: tuple[int, ...], cost: float
    ) -> Hypothesis:
        """Return the hypothesis charged for these slots of the classifier, and `cost` besides."""
        sensor_cost = hypothesis.sensor_cost + self._costs.sensed * self._classifier.cost_of_slots(
            paid_slots
        )
        return hypothesis._replace(
            paid_slots=hypothesis.paid_slots + paid_slots,
            sensor_cost=sensor_cost,
            explanation_cost=hypothesis.explanation_cost + cost,
        )

    def _as_non_play(
        self, hypothesis: Hypothesis, arrival: Arrival, may_end: bool
    ) -> Iterator[Hypothesis]:
        """Yield the arrival as no play: cards handled in the deal, after it, or in a shuffle.

        If the hypothesis is in play, so is the first one yielded.
        """

        def choosing(choice: Interpretation) -> Hypothesis:
            return self._paying_slots(hypothesis, (self._classifier.slot(arrival, choice),), 0)

        phase, begun = hypothesis.phase, _has_begun(hypothesis)
        if phase is DealPhase.SHUFFLED:
            yield choosing(Interpretation.AFTER_SHUFFLE)
            return
        ending_limit = self._limit
        if phase is DealPhase.PLAY:
            same = choosing(Interpretation.NON_PLAY if begun else Interpretation.BEFORE_PLAY)
            if not begun and arrival.size == len(arrival.stays) == 1:
                card, deal = arrival.stays[0].card, hypothesis.sequence.deal
                same = same.plus_cost(self._parser.cost_before_lead(deal, arrival.seat, card))
            yield same
            ending_limit = min(self._limit, same.cost + PRUNE_MARGIN)
        roles = self._classifier.classifications[arrival.number].roles
        if not (begun or (arrival.number and roles[Role.NEXT_DEAL] > LIKELY)):
            return
        shows = self._shows_hand(hypothesis, arrival)
        likely = roles[Role.AFTER_END :].sum() > MAY_HAVE_ENDED or (shows and _is_close(hypothesis))
        may_end = hypothesis.is_over or (may_end and likely)
        showing = Interpretation.HAND_SHOWN if shows else Interpretation.AFTER_END
        for choice, after in (
            (showing, DealPhase.ENDED),
            (Interpretation.SHUFFLE, DealPhase.SHUFFLED),
        ):
            if phase is DealPhase.ENDED:
                yield choosing(choice)._replace(phase=after)
            elif may_end and (chosen := choosing(choice)).cost < ending_limit:
                yield from self._endings.ended(chosen, after)

    def _shows_hand(self, hypothesis: Hypothesis, arrival: Arrival) -> bool:
        """Say whether an arrival, with any just before or after it, is most of its seat's hand."""
        near = self._classifier.tabletop.arrivals[max(arrival.number - 2, 0) : arrival.number + 3]
        own = (a for a in near if a.seat is arrival.seat and abs(arrival.at - a.at) < LATE_WITHIN)
        count = sum(
            s.card.new > LIKELY and s.card.id not in hypothesis.played_ids
            for a in own
            for s in a.stays
        )
        held = hypothesis.sequence.deal.hands[arrival.seat].count
        return 0 < held <= 2 * count and count <= held

    def _as_play(
        self, hypothesis: Hypothesis, arrival: Arrival, options: Sequence[PlacementOption]
    ) -> Iterator[Hypothesis]:
        """Yield each of an arrival's placements as a lead, a follow, or the rest of a play."""
        costs, slot = self._costs, self._classifier.slot
        adding = Interpretation.OPENING if hypothesis.past.opening else Interpretation.FOLLOW
        interpretations = [
            (adding, costs.opening if hypothesis.past.opening else costs.follow, self._as_follow),
            (Interpretation.LEAD, costs.lead, self._as_lead),
            (Interpretation.REST, costs.rest_of_play, self._as_rest_of_play),
        ]
        if any(each.typed for each in hypothesis.placements) and not arrival.typed:
            # The network takes the cards of a play that was typed first for a new play.
            best = min(
                interpretations,
                key=lambda each: self._classifier.slot_costs[slot(arrival, each[0])],
            )
            interpretations.append((best[0], costs.follow, self._laid_as_typed))
        interpretations.sort(key=lambda each: self._classifier.slot_costs[slot(arrival, each[0])])
        for placement, paid_slots, cost in options:
            for choice, more, place in interpretations:
                chosen_slots = (slot(arrival, choice), *paid_slots)
                added_cost = (
                    costs.sensed * self._classifier.cost_of_slots(chosen_slots) + cost + more
                )
                if hypothesis.cost + added_cost >= self._limit:
                    break
                found = list(
                    place(self._paying_slots(hypothesis, chosen_slots, cost + more), placement)
                )
                self._lower_limit([each for each in found if not each.sequence.unfinished])
                yield from found

    def _with_cards_put_down(
        self, hypothesis: Hypothesis, arrival: Arrival, option: PlacementOption
    ) -> Iterator[Hypothesis]:
        """Yield plays of cards that already lay there: as part of this play, or just before it."""
        builder, costs = self._builder, self._costs
        for seat in SEATS if not hypothesis.past.opening else ():
            if not (stays := builder.put_down(seat, arrival, hypothesis.played_ids)):
                continue
            paid_slots, lying = builder.played_later_slots(stays), builder.placement(seat, stays)
            if seat is option.placement.seat:
                kept = [s for s in arrival.stays if s.card in option.placement.cards]
                whole = builder.placement(seat, [*stays, *kept])
                more = PlacementOption(
                    whole, option.paid_slots + paid_slots, option.cost + costs.put_down_earlier
                )
                yield from self._as_play(hypothesis, arrival, [more])
            before = self._paying_slots(hypothesis, paid_slots, costs.played_where_it_lay)
            for played in [*self._as_follow(before, lying), *self._as_lead(before, lying)]:
                yield from self._as_play(played, arrival, [option])

    def _with_trick(
        self, hypothesis: Hypothesis, past: PastTricks, placements: Placements, cost: float = 0
    ) -> Iterator[Hypothesis]:
        """Yield the hypothesis with its open trick replaced, if the rules allow that trick."""
        if sequences := self._parser.read(past, placements):
            # Tribute and bids go back into a hand, so their cards do not count as played.
            laid = () if past.opening else (i for each in placements for i in each.card_ids)
            yield Hypothesis(
                past,
                placements,
                sequences,
                hypothesis.played_ids.union(laid),
                hypothesis.paid_slots,
                hypothesis.sensor_cost,
                hypothesis.explanation_cost + cost,
            )

    def _as_follow(self, hypothesis: Hypothesis, placement: Placement) -> Iterator[Hypothesis]:
        """Yield the placement added to the open trick: last, or last but one if read late."""
        past, trick = hypothesis.past, hypothesis.placements
        if trick or past.opening or past.sequence.deal.trick:
            yield from self._with_trick(hypothesis, past, (*trick, placement))
        in_turn = self._parser.in_turn and trick and not past.opening
        if in_turn and placement.at - trick[-1].at < LATE_WITHIN:
            cost = self._costs.read_late
            if hypothesis.cost + cost < self._limit:
                yield from self._with_trick(
                    hypothesis, past, (*trick[:-1], placement, trick[-1]), cost
                )

    def _as_lead(self, hypothesis: Hypothesis, placement: Placement) -> Iterator[Hypothesis]:
        """Yield each way to close the open trick and start the next with this placement."""
        if not self._parser.in_turn and self._left_behind(hypothesis.placements, placement):
            hypothesis = hypothesis.plus_cost(self._costs.left_behind)
        if placement.pressed and _would_bid(hypothesis.sequence.deal, placement):
            hypothesis = hypothesis.plus_cost(self._costs.lead_pressed_as_bid)
        rest = hypothesis.cost - hypothesis.sequence.cost
        for past in self._parser.close(
            hypothesis.past, hypothesis.placements, placement.seat, placement.after_blindness
        ):
            if rest + past.sequence.cost < self._limit + RIVAL_LEEWAY * hypothesis.past.opening:
                yield from self._with_trick(hypothesis, past, (placement,))

    def _left_behind(self, trick: Placements, lead: Placement) -> bool:
        """Say whether one play stayed when its trick was gathered, and other cards went instead."""
        arrivals = self._classifier.tabletop.arrivals
        laid = [arrivals[each.arrivals[-1]] for each in trick if each.cards]
        stayed = [each for each in laid if each.gone_at is None]
        if len(stayed) != 1 or len(laid) < len(SEATS):
            return False
        since = arrivals[stayed[0].number + 1 : lead.arrivals[-1]]
        own = (each for each in since if each.seat is stayed[0].seat and each.plausible)
        return any(each.gone_at is not None and each.size == stayed[0].size for each in own)

    def _as_rest_of_play(
        self, hypothesis: Hypothesis, placement: Placement
    ) -> Iterator[Hypothesis]:
        """Yield the placement as the rest of its seat's last play, or as that play typed in too."""
        trick, seat, cost = hypothesis.placements, placement.seat, 0.0
        own = next((each for each in reversed(trick) if each.seat is seat and each.cards), None)
        if own is None or (own.typed and placement.typed):
            return
        if own.typed or placement.typed:
            read, typed = (placement, own) if own.typed else (own, placement)
            if placement.typed and placement.at - own.until > LATE_SECONDS:
                return
            agrees = contains(typed.namings[0][0], read.namings[0][0])
            if not (agrees or own is trick[-1]):
                return
            cost = self._costs.typed_otherwise * (not agrees) + self._costs.named_twice
        whole = self._builder.joined(own, placement)
        changed = tuple(whole if each is own else each for each in trick)
        yield from self._with_trick(hypothesis, hypothesis.past, changed, cost)

    def _laid_as_typed(self, hypothesis: Hypothesis, placement: Placement) -> Iterator[Hypothesis]:
        """Yield the placement as the cards of a play that its seat has already typed in."""
        own = [each for each in hypothesis.placements if each.seat is placement.seat and each.cards]
        return self._as_rest_of_play(hypothesis, placement) if own and own[-1].typed else iter(())

    def _shuffle_seen(self, hypothesis: Hypothesis, at: float) -> Iterator[Hypothesis]:
        """Yield a shuffle as the end of the deal, and as a commotion that the play outlasts."""
        if hypothesis.phase is not DealPhase.PLAY:
            yield hypothesis._replace(phase=DealPhase.SHUFFLED)
        elif _has_begun(hypothesis) or self._endings.was_a_deal(at):
            if not hypothesis.is_over:
                yield hypothesis.plus_cost(self._costs.stirred_in_play)
            yield from self._endings.ended(hypothesis, DealPhase.SHUFFLED)
        else:
            yield hypothesis

    def _press(self, hypothesis: Hypothesis, press: Pressed) -> Iterator[Hypothesis]:
        """Yield a press that came with no cards as a slip, and as a move.

        不出 may be a pass or a challenge. 出牌 may take or bury the kitty.
        """
        past, deal, costs = hypothesis.past, hypothesis.sequence.deal, self._costs
        yield hypothesis.plus_cost(
            costs.pass_ignored if press.declines else costs.empty_press_ignored
        )
        if press.declines != past.opening:
            banker = deal.banker if isinstance(deal, ShengjiDeal) and past.opening else None
            seat = next(seat for seat in (press.seat, banker, deal.turn) if seat is not None)
            trick = (*hypothesis.placements, self._builder.press(seat, press.at))
            yield from self._with_trick(hypothesis, past, trick)

    def _press_for_all(self, hypothesis: Hypothesis, press: PressedForAll) -> Iterator[Hypothesis]:
        """Yield the hypothesis unchanged, and with all that lies before the seat as one play.

        A hand that rests on a pad may be spread and played there, and then no tag arrives.
        """
        yield hypothesis
        seat, trick = press.seat, hypothesis.placements
        seat = hypothesis.sequence.deal.turn if seat is None else seat
        lying = [stay for stay in press.lying if stay.arrival.seat is seat]
        here = {stay.card.id for stay in lying}
        if here <= hypothesis.played_ids or hypothesis.past.opening:
            return
        without = [hypothesis]
        if trick and trick[-1].seat is seat and here.issuperset(trick[-1].card_ids):
            freed = hypothesis._replace(
                played_ids=hypothesis.played_ids.difference(trick[-1].card_ids)
            )
            without = list(self._with_trick(freed, hypothesis.past, trick[:-1]))
        for each in without:
            stays = [stay for stay in lying if stay.card.id not in each.played_ids]
            whole = self._builder.placement(seat, stays, pressed=True)
            undone = all(stay.arrival.number < press.first_open for stay in stays)
            each = each.plus_cost(self._costs.played_again if undone else self._costs.press_for_all)
            placed = (*self._as_follow(each, whole), *self._as_lead(each, whole))
            yield from (after for after in placed if not after.sequence.unfinished)

    def _lead_call(self, hypothesis: Hypothesis, seat: Seat) -> Iterator[Hypothesis]:
        """Close the open trick, whatever was missed of it, as the players say that `seat` leads."""
        for past in self._parser.close(hypothesis.past, hypothesis.placements, seat, True):
            if past.sequence.deal.turn is seat and not past.sequence.deal.trick:
                yield from self._with_trick(hypothesis, past, ())


def _would_bid(deal: Deal, placement: Placement) -> bool:
    return deal.takes_bids and isinstance(
        deal.apply(Bid(placement.seat, placement.namings[0][0])), Deal
    )


def _has_begun(hypothesis: Hypothesis) -> bool:
    deal = hypothesis.sequence.deal
    return bool(deal.actions) or deal.stage is Stage.OVER


def _is_close(hypothesis: Hypothesis) -> bool:
    """Say whether a team has at most one card left."""
    counts = [hand.count for hand in hypothesis.sequence.deal.hands]
    return min(sum(counts[first::2]) for first in (0, 1)) <= 1
