"""Second looks at past tricks, when new cards show that something there was never played.

The beam keeps few accounts that differ only in the past. This makes one again when it is needed.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from controller.rules.cards import COPIES
from controller.tracker import costs
from controller.tracker.accounts import Account, Aside
from controller.tracker.evidence import Sighting
from controller.tracker.tabletop import Batch
from controller.tracker.tricks import GameReader, Laying, Layings, Past, all_layings, marks_of

# A past laying with what is left of it, and what the change costs beside setting batches aside.
Changes = Mapping[Laying, Laying | None]


def doubt(cards: Iterable[Sighting]) -> float:
    """What it costs to hold that none of these was newly laid out."""
    return sum(costs.of(1 - card.new) for card in cards)


def revisions(reader: GameReader, account: Account, batch: Batch) -> Iterator[Account]:
    """The account with each likely change to its past that would make room for this batch."""
    clear = batch.arrived
    own = [e for e in all_layings(account.past, account.layings) if e.seat is batch.seat]
    back = {card.mark for card in clear} & account.spent
    if len(back - marks_of(own)) > costs.FEW_CARDS:
        # Several seats' cards are being gathered or shuffled, which says nothing of the past.
        return
    if again := [laying for laying in own if not back.isdisjoint(laying.marks)]:
        for changes in _never_played(account, again, back):
            yield from _revised(reader, account, changes, 0)
    elif clear and batch.laid.face_up and not back:
        for changes, cost in _suspects(account, batch, clear, own)[: costs.REVISIONS]:
            yield from _revised(reader, account, changes, cost)


def _never_played(account: Account, again: list[Laying], back: set[str]) -> Iterator[Changes]:
    """Tags that come back were no play. Perhaps nor were those beside them, or the whole trick."""
    without = {laying: _without(laying, back) for laying in again}
    yield without
    if any(without.values()):
        yield dict.fromkeys(again)
    tricks = (*(past.layings for past in account.past.line()), account.layings)
    trick = next(trick for trick in tricks if again[-1] in trick)
    if rested := [e for e in trick if e.cards and e.batches[0].through_break]:
        yield dict.fromkeys((*again, *rested))


def _suspects(
    account: Account, batch: Batch, clear: list[Sighting], own: list[Laying]
) -> list[tuple[Changes, float]]:
    """A camera cannot know a card again. It can see that a face or a hand has come too often."""
    deal = account.telling.deal
    faces = [card.faces[0].card for card in clear if card.faces]
    extra = {face for face in faces if deal.played.count(face) + faces.count(face) > COPIES}
    overfull = len(clear) > deal.hands[batch.seat].count
    found: list[tuple[Changes, float, float]] = []
    for laying in all_layings(account.past, account.layings) if extra else own:
        named = laying.faces[0][0]
        again = len(set(named) & set(faces)) if laying.seat is batch.seat and laying.gone else 0
        bonus = -costs.TWIN_OF_LIFTED_CARD * again
        price = bonus + sum(_aside(each).cost - each.as_play for each in laying.batches)
        wanted = overfull or not extra.isdisjoint(named)
        if wanted or again >= len(set(named)):
            found.append(({laying: None}, bonus, price))
        for card in laying.cards if len(laying.cards) > 1 else ():
            suspect = overfull or (card.faces and card.faces[0].card in extra)
            if suspect and card.new < costs.DOUBTFUL_CARD:
                found.append(({laying: _without(laying, {card.mark})}, 0, doubt((card,))))
    return [(changes, cost) for changes, cost, _ in sorted(found, key=lambda each: each[2])]


def _aside(batch: Batch) -> Aside:
    return Aside(batch, 1, doubt(batch.laid.cards))


def _without(laying: Laying, marks: set[str]) -> Laying | None:
    cards = tuple(card for card in laying.cards if card.mark not in marks)
    return Laying(laying.seat, laying.at, cards, laying.batches) if cards else None


def _revised(
    reader: GameReader, account: Account, changes: Changes, cost: float
) -> Iterator[Account]:
    line = account.past.line()
    tricks = [*(each.layings for each in line[1:]), account.layings]
    first = next(n for n, trick in enumerate(tricks) if not changes.keys().isdisjoint(trick))
    # The trick before is closed again too, since another seat may now lead.
    first = max(first - 1, 0)
    changed = (tuple(filter(None, (changes.get(e, e) for e in trick))) for trick in tricks[first:])
    past, *_ = line[first:]
    layings, *later = changed
    for trick in filter(lambda trick: any(laying.cards for laying in trick), later):
        closed = _closed(reader, past, layings, trick)
        if closed is None:
            return
        past, layings = closed, trick
    if not (tellings := reader.tell(past, layings)):
        return
    freed = {m for old, new in changes.items() for m in old.marks if not new or m not in new.marks}
    revised = replace(
        account, past=past, layings=layings, tellings=tellings, spent=account.spent - freed
    )
    for old, new in changes.items():
        if new:
            cost += min(costs.ASIDE_LYING, doubt(c for c in old.cards if c.mark in freed))
        for batch in () if new else old.batches:
            revised = revised.setting_aside(_aside(batch))
    yield revised.costing(cost)


def _closed(reader: GameReader, past: Past, layings: Layings, following: Layings) -> Past | None:
    lead = next(laying for laying in following if laying.cards)
    closings = reader.close(past, layings, lead.seat, lead.batches[0].after_blindness)
    pasts = (Past(telling, past.start, past, layings) for telling in closings)
    told = [(tellings[0].cost, p) for p in pasts if (tellings := reader.tell(p, following))]
    return min(told, key=lambda each: each[0])[1] if told else None
