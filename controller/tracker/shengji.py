"""Shengji's bids and tricks, told from what was laid. Followers may lay in any order."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from controller.rules import refusals
from controller.rules.cards import Cards, Suit
from controller.rules.deal import Deal, Stage
from controller.rules.moves import (
    Bid,
    Bury,
    Challenge,
    CloseBidding,
    Move,
    NameTrump,
    NewTrick,
    Play,
    Way,
)
from controller.rules.refusals import Refusal
from controller.rules.results import Points, Result
from controller.rules.seats import Seat
from controller.rules.shengji.deal import KITTY_SIZE, ShengjiDeal
from controller.rules.shengji.options import ShengjiRules
from controller.rules.shengji.order import points_in
from controller.rules.shengji.throws import is_throw
from controller.tracker import costs
from controller.tracker.tabletop import Tabletop
from controller.tracker.totals import totals
from controller.tracker.tricks import (
    GameReader,
    Laying,
    Layings,
    Outcome,
    Past,
    Telling,
    all_layings,
    by_any_name,
    cheapest,
    face_choices,
    forced,
    forcing_cost,
    legal,
    unseen_cost,
)


def _deal(telling: Telling) -> ShengjiDeal:
    assert isinstance(telling.deal, ShengjiDeal)
    return telling.deal


class ShengjiReader(GameReader):
    shows_stay, in_turn = True, False

    def __init__(self, rules: ShengjiRules) -> None:
        self._rules = rules

    def _tell(self, past: Past, layings: Layings) -> Iterator[Telling]:
        if not past.opening:
            yield from _trick(past.telling, layings, missing=None)
            return
        for telling in self.tell(past, layings[:-1]):
            if not telling.unfinished:
                yield from _before_lead(telling, layings[-1])

    def _close(self, past: Past, layings: Layings, seat: Seat, blind: bool) -> Iterator[Telling]:
        if past.opening:
            for telling in self.tell(past, layings):
                if not telling.unfinished:
                    yield from _first_lead(past.telling, telling, seat)
            return
        for telling in self._whole(past, layings, blind):
            deal = _deal(telling)
            if deal.stage is not Stage.PLAY:
                continue
            if deal.turn is seat:
                yield telling
                continue
            yield telling.costing(costs.LEAD_LATE)
            yield from telling.after([NewTrick(seat)], unseen_cost(blind))
            yield from _won_by(telling, seat)

    def _whole(self, past: Past, layings: Layings, blind: bool) -> Sequence[Telling]:
        if not any(laying.cards for laying in layings) and not past.telling.deal.trick:
            return (past.telling,)
        return cheapest(_trick(past.telling, layings, missing=unseen_cost(blind)))

    def follow_cost(self, past: Past, layings: Layings, laying: Laying) -> float:
        plays = [each for each in layings if each.cards]
        if past.opening or not plays:
            return 0
        in_order = any(each.seat.next is laying.seat for each in plays)
        lifted = any(each.gone for each in plays)
        return costs.OUT_OF_ORDER * (not in_order) + costs.ANSWERS_LIFTED_PLAY * lifted

    def lead_cost(self, past: Past, layings: Layings, laying: Laying) -> float:
        lying = [not each.gone for each in layings if each.cards and not each.typed]
        if past.opening or not any(lying):
            return 0
        return costs.PLAY_LEFT_BEHIND if sum(lying) == 1 < len(lying) else costs.TRICK_NOT_GATHERED

    def endings(
        self, past: Past, layings: Layings, tabletop: Tabletop
    ) -> Iterable[tuple[Telling, Sequence[Outcome]]]:
        played = all_layings(past, layings)
        for whole in () if past.opening else self._whole(past, layings, tabletop.was_blind):
            unseen = {p.seat for p in _last_trick(whole) if not p.cards} - {whole.deal.turn}
            for telling in (whole, *(t for seat in sorted(unseen) for t in _won_by(whole, seat))):
                yield telling, totals(_deal(telling), played, tabletop)

    def is_thrown_in(self, held: int, count: int) -> bool:
        return count > KITTY_SIZE // 2

    def trump(self, deal: Deal) -> object:
        assert isinstance(deal, ShengjiDeal)
        return deal.trump, deal.banker

    def tally(self, deal: Deal) -> object:
        assert isinstance(deal, ShengjiDeal)
        return super().tally(deal), deal.points, points_in(deal.played)

    def stake(self, result: Result) -> object:
        assert isinstance(result, Points)
        return result.banker, self._rules.band_of(result.total), result.hooked


def _before_lead(telling: Telling, laying: Laying) -> Iterator[Telling]:
    """A bid, the kitty laid on a pad, or the banker's press for taking or burying it."""
    deal, seat = _deal(telling), laying.seat
    if not laying.cards:
        if seat is deal.banker:
            move = CloseBidding() if deal.takes_bids else Bury()
            yield from legal(telling.then(move, 0, laying))
        return
    for cards, cost in laying.faces:
        pressed = laying.batches[-1].pressed
        if (
            len(cards) == KITTY_SIZE
            and seat is deal.banker
            and (pressed or deal.way is Way.TRACKED)
        ):
            for taken in telling.after([CloseBidding()] if deal.takes_bids else []):
                yield from legal(taken.then(Bury(cards), cost, laying))
        elif deal.stage is Stage.BURYING and seat is deal.banker and pressed:
            yield from legal(telling.then(Bury(), costs.KITTY_HALF_READ, laying))
        elif deal.takes_bids:
            # 加固: the twin is laid beside the card that is already there.
            twin = deal.bid == Bid(seat, cards) and len(cards) == 1
            bid = telling.then(Bid(seat, cards * 2 if twin else cards), cost, laying)
            if isinstance(bid, Telling):
                yield bid
            elif pressed or (len(cards) == 1 and cards[0].suit is None):
                yield telling.held_up(laying, bid)


def _first_lead(start: Telling, telling: Telling, seat: Seat) -> Iterator[Telling]:
    """The banker leads. Trump is as it was bid, unless the play goes on to show another."""
    deal = _deal(telling)
    if deal.trump_named:
        rest: list[Move] = [CloseBidding(), Bury()]
        done = {Stage.BIDDING: 0, Stage.BURYING: 1}.get(deal.stage, len(rest))
        if seat is deal.banker:
            yield from telling.after(rest[done:])
        else:
            yield from telling.after(rest[done:], costs.LEAD_LATE)
    cost = telling.cost - start.cost + costs.TRUMP_UNSEEN
    if deal.takes_bids or deal.bid:
        cost += costs.BID_OVERRULED if deal.bid else costs.BID_UNSEEN
    expected = _deal(start).banker
    cost += costs.OTHER_BANKER * (expected not in (None, seat))
    for trump in (*Suit, None):
        if not (deal.trump_named and trump is deal.trump and seat is deal.banker):
            yield from start.after([NameTrump(trump, seat), Bury()], cost)


def _trick(start: Telling, layings: Layings, missing: float | None) -> Iterator[Telling]:
    """With `missing`, the trick is over, and that is the cost of each play that nobody saw."""
    deal = _deal(start)
    seats = (deal.turn, *deal.turn.others)[: 4 - len(deal.trick)]
    plays = [laying for laying in layings if laying.cards]
    laid = {laying.seat: laying for laying in plays}
    if len(laid) < len(plays) or not laid.keys() <= set(seats) or deal.stage is Stage.OVER:
        return
    if not plays and missing is None:
        return
    sizes = {len(laying.cards) for laying in plays}
    if deal.to_beat:
        led = {deal.to_beat.size}
    else:
        led = {max(sizes), len(laid[deal.turn].cards) if deal.turn in laid else max(sizes)}
        if deal.turn in laid and min(sizes) < len(laid[deal.turn].cards):
            led.add(min(sizes))
    for size in sorted(led):
        for telling in _turns(start, seats, laid, size, missing, plays[-1] if plays else None):
            yield from _challenged(telling, layings, missing)


def _turns(
    start: Telling,
    seats: Sequence[Seat],
    laid: dict[Seat, Laying],
    size: int,
    missing: float | None,
    latest: Laying | None,
) -> Iterator[Telling]:
    tellings: Sequence[Telling] = (start,)
    for number, seat in enumerate(seats):
        laying = laid.get(seat)
        count = len(laying.cards) if laying else 0
        may_grow = count < size and (laying is None or tellings[0].deal.to_beat)
        if missing is None and may_grow and len(laid) < len(seats):
            waiting = [laid[later] for later in seats[number:] if later in laid]
            if all(len(each.cards) <= size for each in waiting):
                yield from (t.costing(costs.WAITING_FOR_CARDS * len(waiting)) for t in tellings)
            return
        found = [t for told in tellings for t in _turn(told, seat, laying, size, missing or 0)]
        for telling in found:
            held = telling.unfinished or telling.deal.stage is Stage.TAKE_BACK
            if held and missing is None and laying is latest:
                yield telling
        tellings = cheapest(t for t in found if not (t.unfinished or _deal(t).failed_throw))
        if not tellings:
            return
    yield from tellings


def _turn(
    telling: Telling, seat: Seat, laying: Laying | None, size: int, missing: float
) -> Iterator[Telling]:
    if laying is None:
        yield from legal(telling.then(Play(seat, (), unseen=size), missing))
        return
    short = size - len(laying.cards)
    if short < 0 and telling.deal.to_beat is None:
        yield from _cut_unseen(telling, laying, size)
        return
    if short < 0:
        yield telling.held_up(laying, refusals.WrongCount(needed=size, laid=len(laying.cards)))
        return
    hidden = costs.HIDDEN_CARD + costs.FURTHER_HIDDEN_CARD * (short - 1) if short else 0
    unseen = short + laying.unread

    def tell(turn: Telling, cards: Cards) -> Iterator[Telling]:
        as_seen = _play(turn, laying, Play(seat, cards, unseen=unseen))
        twins = list(_with_twin(turn, laying, cards)) if unseen == 1 else []
        yield from twins
        # A lead that one twin would make a pair or a tractor is hardly ever a throw.
        yield from (t.costing(costs.THROW) for t in as_seen) if twins else as_seen

    yield from by_any_name(telling.costing(hidden), laying, tell)


def _cut_unseen(telling: Telling, laying: Laying, size: int) -> Iterator[Telling]:
    """The others follow with fewer cards, so the throw failed although all of it still lies."""
    deal, thrown = _deal(telling), laying.faces[0][0]
    if deal.order.one_suit(thrown) and is_throw(deal.order, thrown):
        for kept in deal.forced_parts(laying.seat, thrown):
            if len(kept) == size:
                play = Play(laying.seat, kept, attempted=thrown)
                yield from legal(telling.then(play, costs.THROW_CUT_UNSEEN, laying))


def _with_twin(telling: Telling, laying: Laying, cards: Cards) -> Iterator[Telling]:
    """The hidden card named as the twin of another, where that decides the lead or the trick."""
    deal = _deal(telling)
    for card in cards:
        if cards.count(card) == 1 and card not in deal.played:
            paired = (*cards, card)
            for told in legal(telling.then(Play(laying.seat, paired), 0, laying)):
                if deal.to_beat is None and not is_throw(deal.order, paired):
                    yield told
                elif deal.to_beat and _deal(told).winning is laying.seat:
                    yield told.costing(costs.THROW + costs.HIDDEN_WINNER)


def _play(telling: Telling, laying: Laying, play: Play) -> Iterator[Telling]:
    deal = _deal(telling)
    telling = _with_voids(telling, play)
    if deal.to_beat is None:
        thrown = play.cards + face_choices(laying.lifted)[0][0] if laying.lifted else ()
        failed = replace(play, attempted=deal.failed_throw or thrown)
        if failed.attempted and isinstance(cut := telling.then(failed, 0, laying), Telling):
            yield cut
            return
        if is_throw(deal.order, play.cards):
            telling = telling.costing(costs.on(costs.THROW_OF, play.size))
    told = telling.then(play, 0, laying)
    if isinstance(told, Refusal):
        yield telling.held_up(laying, told)
        yield from forced(telling, play, forcing_cost(told), laying)
        return
    yield told
    if told.deal.stage is Stage.TAKE_BACK:
        yield from forced(telling, play, costs.FOUL, laying)


def _with_voids(telling: Telling, play: Play) -> Telling:
    """A suit that a seat had failed to follow is a revoke, or a sign of another trump."""
    deal = _deal(telling)
    suits = {(play.seat, deal.order.suit[card]) for card in play.cards}
    voids, cost = telling.voids - suits, costs.FOUL * bool(telling.voids & suits)
    if (lead := deal.to_beat) and lead.cards:
        led = play.seat, deal.order.suit[lead.cards[0]]
        if suits - {led}:
            voids, cost = voids | {led}, cost + costs.VOID * (led not in telling.voids)
    return telling._replace(voids=voids, cost=telling.cost + cost)


def _challenged(telling: Telling, layings: Layings, missing: float | None) -> Iterator[Telling]:
    """不出 disputes a throw. It counts only if the leader goes on to cut it."""
    presses = [laying for laying in layings if not laying.cards]
    if not presses or layings[0].lifted:
        yield telling
    elif missing is None and not layings[-1].cards:
        yield from legal(telling.then(Challenge(presses[0].seat), 0, presses[0]))


def _last_trick(telling: Telling) -> list[Play]:
    return [play for play in telling.deal.trick_on_table if isinstance(play, Play)]


def _won_by(telling: Telling, seat: Seat) -> Iterator[Telling]:
    """The last trick went to another seat than its cards say, most likely by one unseen."""
    if trick := _last_trick(telling):
        hidden = trick[0].unseen or any(play.seat is seat and not play.cards for play in trick)
        cost = costs.HIDDEN_WINNER if hidden else costs.MISREAD + costs.HIDDEN_WINNER
        yield from telling.after([NewTrick(seat, won=True)], cost)
