"""What people do with cards. Each function gives the accounts that explain a piece of evidence."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import inf

from controller.rules.cards import contains, minus, same_cards
from controller.rules.deal import Stage
from controller.rules.seats import SEATS, Seat
from controller.tracker import costs
from controller.tracker.accounts import Account, Aside
from controller.tracker.evidence import Left, Sighting
from controller.tracker.revisions import doubt, revisions
from controller.tracker.tabletop import Batch
from controller.tracker.tricks import GameReader, Laying, Past, marks_of

Sightings = tuple[Sighting, ...]
# The ways in which some of a batch may be a play, each with its cost.
Parts = Callable[[Sightings], Iterator[tuple[Sightings, float]]]


@dataclass(frozen=True, slots=True)
class _Offer:
    """A batch, or the believable part of it, as one seat's cards."""

    laying: Laying
    cost: float


class Arrival:
    """Explains one batch: a play, the rest of one, a show, a hand put down, or old cards."""

    def __init__(self, reader: GameReader, batch: Batch) -> None:
        self._reader, self._batch = reader, batch
        # Accounts share layings, so that they share the work of telling them.
        self._offers: dict[tuple[Sightings, Parts], list[_Offer]] = {}
        self._joined: dict[tuple[Laying, Laying], Laying] = {}
        # What costs more than this would be pruned, and is not worked out.
        self._limit = inf

    def explain(self, account: Account, thorough: bool) -> Iterator[Account]:
        """Call it for the cheapest accounts first, so that less is spent on the others.

        A `thorough` look also tries revising the past, and leaving one card out of the batch.
        """
        revised = revisions(self._reader, account, self._batch) if thorough else ()
        least = inf
        for each in (account, *revised):
            for explained in self._explain(each, _parts):
                least = min(least, explained.cost)
                self._limit = min(self._limit, least + costs.HOPELESS)
                yield explained
        if thorough and least >= account.cost + costs.STRAY_SUSPECTED:
            yield from self._explain(account, _all_but_one)

    def with_all_lying(
        self, account: Account, lying: Sequence[tuple[Sighting, Batch]]
    ) -> Iterator[Account]:
        """A hand that rested on the pad was spread and played there, so no tag came anew."""
        seat, here = self._batch.seat, {card.mark for card, _ in lying}
        last = [laying for laying in account.layings if laying.cards][-1:]
        begun = [each for each in last if each.seat is seat and here.issuperset(each.marks)]
        spent = account.spent - marks_of(begun)
        free = [(card, batch) for card, batch in lying if card.mark not in spent]
        cards, batches = tuple(card for card, _ in free), tuple(dict.fromkeys(b for _, b in free))
        if len(batches) < 2 or here <= account.spent or account.past.opening:
            return
        whole = Laying(seat, self._batch.at, cards, tuple(sorted(batches, key=lambda b: b.at)))
        before = account.layings[: account.layings.index(begun[0])] if begun else account.layings
        for without in account.retold(self._reader, account.past, before, costs.PRESS_FOR_ALL):
            for placed in self._placed(without, whole):
                yield from placed.finished()

    def _explain(self, account: Account, parts: Parts) -> Iterator[Account]:
        batch = self._batch
        fresh = tuple(card for card in batch.laid.cards if card.mark not in account.spent)
        old = [c for c in batch.laid.cards if c.mark in account.spent and not batch.flickered(c)]
        account = account.costing(self._old_cards_cost(old))
        if not fresh:
            yield account
            return
        most = doubt(card for card in fresh if not batch.flickered(card))
        aside, held = (
            Aside(batch, self._share(account, len(fresh)), most),
            account.telling.unfinished,
        )
        overdue = held and batch.clear and batch.at - held[0].until > costs.UNFINISHED_FOR
        yield from (
            each.setting_aside(aside) for each in (account.finished() if overdue else [account])
        )
        among_old = costs.PLAY_AMONG_OLD_CARDS * min(
            sum(card.new > costs.LIKELY for card in old), costs.OLD_CARDS_COUNTED
        )
        among_old += costs.PLAY_OF_CARDS_THAT_STAYED * all(map(batch.stayed, fresh))
        for offer in self._offered(fresh, parts):
            if account.cost + offer.cost + among_old < self._limit + costs.HIDDEN_CARD:
                yield from self._placed(account.costing(offer.cost + among_old), offer.laying)

    def _old_cards_cost(self, old: Sequence[Sighting]) -> float:
        batch = self._batch
        returned = (batch.returned[card.mark] for card in old if card.mark in batch.returned)
        seats = [seat for seat, _ in returned]
        usual = costs.OLD_CARD_AT_HOME if batch.seat in seats else costs.OLD_CARD_ELSEWHERE
        return min(usual * bool(seats), doubt(old))

    def _share(self, account: Account, count: int) -> float:
        deal = account.telling.deal
        held = deal.hands[self._batch.seat].count
        if deal.stage is Stage.OVER:
            thrown_in = self._reader.is_thrown_in(held, count)
            return costs.SHARE_THROWN_IN if thrown_in else costs.SHARE_AFTER_END if held else 1
        if any(_is_same_stack(aside.batch, self._batch) for aside in account.asides):
            return costs.SHARE_SAME_STACK
        if not deal.actions and (account.past.opening or not account.layings):
            return costs.SHARE_BEFORE_LEAD
        resting = count >= min(held, deal.largest_play + 1) and not self._batch.laid.face_up
        return costs.SHARE_WHOLE_HAND if resting else 1

    def _offered(self, fresh: Sightings, parts: Parts) -> list[_Offer]:
        if (fresh, parts) not in self._offers:
            laid = self._batch.laid
            seats = [(s, costs.of(laid.seats[s] / max(laid.seats))) for s in SEATS]
            split = 0 if laid.face_up else costs.PLAY_BESIDE_STACK
            self._offers[fresh, parts] = [
                _Offer(
                    Laying(seat, laid.at, cards, (self._batch,)),
                    cost + seat_cost + split * (cards != fresh),
                )
                for cards, cost in parts(fresh)
                for seat, seat_cost in seats
                if seat_cost < costs.UNLIKELY_SEAT
            ]
        return self._offers[fresh, parts]

    def _placed(self, account: Account, laying: Laying) -> Iterator[Account]:
        reader, past = self._reader, account.past
        # Passes that were pressed while these cards settled are told again after them.
        since = self._batch.noticed_at
        layings = tuple(each for each in account.layings if each.cards or each.at < since)
        if own := next((e for e in reversed(layings) if e.seat is laying.seat and e.cards), None):
            for joined, cost in self._with_earlier(own, laying):
                changed = tuple(joined if each is own else each for each in layings)
                yield from account.retold(reader, past, changed, cost)
        if layings or past.opening or past.telling.deal.trick or past.telling.deal.gaps:
            cost = reader.follow_cost(past, layings, laying)
            if account.cost + cost < self._limit:
                yield from account.retold(reader, past, (*layings, laying), cost)
        if (
            reader.in_turn
            and layings
            and not past.opening
            and laying.at - layings[-1].at < costs.LATE_WITHIN
        ):
            # A tag that is slow to answer lets the next player's cards get in first.
            swapped = (*layings[:-1], laying, layings[-1])
            if account.cost + costs.READ_LATE < self._limit:
                yield from account.retold(reader, past, swapped, costs.READ_LATE)
        cost = reader.lead_cost(past, layings, laying)
        if account.cost + cost >= self._limit:
            return
        for telling in reader.close(past, layings, laying.seat, self._batch.after_blindness):
            if account.explaining + cost + telling.cost < self._limit:
                closed = Past(telling, past.start, past, layings)
                yield from account.retold(reader, closed, (laying,), cost)

    def _with_earlier(self, own: Laying, laying: Laying) -> Iterator[tuple[Laying, float]]:
        """These cards as the rest of the seat's last play, or as that same play told twice."""
        if own.typed != laying.typed:
            read, typed = (laying, own) if own.typed else (own, laying)
            seen, named = read.faces[0][0], typed.faces[0][0]
            if own.typed or laying.at - own.until < costs.PRESS_LATE:
                otherwise = costs.TYPED_OTHERWISE * (not contains(named, seen))
                yield self._once(own, laying, _completed(read, typed)), otherwise
        elif not own.gone and not own.typed:
            cost = costs.on(costs.REST_OF_PLAY, laying.at - own.until)
            yield self._once(own, laying, own.cards + laying.cards), cost

    def _once(self, own: Laying, laying: Laying, cards: Sightings) -> Laying:
        if (own, laying) not in self._joined:
            batches = (*own.batches, self._batch)
            self._joined[own, laying] = Laying(own.seat, own.at, cards, batches)
        return self._joined[own, laying]


def _is_same_stack(aside: Batch, batch: Batch) -> bool:
    """The tags of a hand that is put down answer a few at a time."""
    lately = aside.seat is batch.seat and batch.at - aside.at < costs.SAME_STACK_WITHIN
    return lately and not (aside.laid.face_up or aside.returned or aside.gone_at)


def _completed(read: Laying, typed: Laying) -> Sightings:
    """Cards that were read outrank cards that were typed, which can only add to them."""
    seen, named = read.faces[0][0], typed.faces[0][0]
    if same_cards(seen, named) or not contains(named, seen):
        return read.cards
    missed, cards = list(minus(named, seen)), list(read.cards)
    for card in typed.cards:
        if card.faces[0].card in missed:
            missed.remove(card.faces[0].card)
            cards.append(card)
    return tuple(cards)


def _parts(cards: Sightings) -> Iterator[tuple[Sightings, float]]:
    """The cards with or without the doubtful ones, and what each choice costs."""
    doubtful = sorted((c for c in cards if c.new < costs.DOUBTFUL_CARD), key=lambda c: c.new)
    choices = [
        out for size in (0, 1, 2) for out in combinations(doubtful[: costs.DOUBTFUL_TRIED], size)
    ]
    for out in dict.fromkeys(
        (*choices, tuple(doubtful), tuple(c for c in doubtful if c.new < costs.LIKELY))
    ):
        if kept := tuple(card for card in cards if card not in out):
            *others, worst = sorted(costs.of(card.new) for card in kept)
            yield kept, doubt(out) + worst + costs.SHARED_DOUBT * sum(others)


def _all_but_one(cards: Sightings) -> Iterator[tuple[Sightings, float]]:
    """One card came with the others by chance: it answered late, or was dragged along."""
    for card in cards if 1 < len(cards) <= costs.STRAY_AMONG else ():
        yield tuple(other for other in cards if other is not card), costs.STRAY_CARD


def departure(reader: GameReader, account: Account, left: Left) -> Iterator[Account]:
    """Cards left the table: they were gathered, or all or part of a play was taken back."""
    held = account.telling.unfinished
    yield from account.finished() if held and held[0].gone else (account,)
    for laying in () if account.past.opening else account.layings:
        if set(left.marks).isdisjoint(laying.marks):
            continue
        if left.at - laying.until > costs.TAKEN_BACK_WITHIN:
            continue
        if laying.gone:
            yield from taken_back(reader, account, laying)
            continue
        lifted = tuple(card for card in laying.cards if card.mark in left.marks)
        kept = tuple(card for card in laying.cards if card not in lifted)
        cut = Laying(laying.seat, laying.at, kept, laying.batches, laying.lifted + lifted)
        held = account.telling.unfinished
        due = account.telling.deal.stage is Stage.TAKE_BACK or (held and held[0] is laying)
        for mended in account.replacing(reader, {laying: cut}):
            stands = (
                not mended.telling.unfinished and mended.telling.deal.stage is not Stage.TAKE_BACK
            )
            asked_for = due and stands and (laying.public or not held)
            yield mended.costing(costs.PART_DUE_BACK if asked_for else costs.PART_TAKEN_BACK)


def taken_back(reader: GameReader, account: Account, laying: Laying) -> Iterator[Account]:
    """The account without one laying of its open trick."""
    whole_hand = not (account.telling.deal.hands[laying.seat].count or laying.public)
    share = costs.SHARE_WHOLE_HAND if whole_hand else 1
    for without in account.replacing(reader, {laying: None}):
        for batch in laying.batches:
            without = without.setting_aside(Aside(batch, share, doubt(batch.laid.cards)))
        yield without


def pass_press(reader: GameReader, account: Account, at: float, seat: Seat) -> Iterator[Account]:
    """不出: a pass or a challenge, or a slip of the finger. Cards just laid there were no play."""
    yield account.costing(costs.PRESS_IGNORED)
    if account.past.opening:
        return
    last = account.layings[-1] if account.layings else None
    disowned = last and last.seat is seat and last.cards and not last.public
    others = taken_back(reader, account, last) if last and disowned else ()
    for each in (account, *(other.costing(-costs.PASS_DISOWNS_CARDS) for other in others)):
        yield from each.retold(reader, each.past, (*each.layings, Laying(seat, at)))


def empty_press(reader: GameReader, account: Account, at: float, seat: Seat) -> Iterator[Account]:
    """出牌 with no cards. Before the first lead it may say that the kitty is taken or buried."""
    yield account.costing(costs.EMPTY_PRESS_IGNORED)
    if account.past.opening:
        yield from account.retold(reader, account.past, (*account.layings, Laying(seat, at)))


def lead_call(reader: GameReader, account: Account, seat: Seat) -> Iterator[Account]:
    """The players say who leads, so the open trick is over, whatever was missed of it."""
    past = account.past
    for telling in reader.close(past, account.layings, seat, blind=True):
        if telling.deal.turn is seat:
            yield from account.retold(reader, Past(telling, past.start, past, account.layings), ())
