"""Reads what was laid as Shengji's bids and tricks."""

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
    TrackingMode,
)
from controller.rules.refusals import Refusal
from controller.rules.results import Points, Result
from controller.rules.seats import Seat
from controller.rules.shengji.deal import KITTY_SIZE, ShengjiDeal
from controller.rules.shengji.options import ShengjiRules
from controller.rules.shengji.order import points_in
from controller.rules.shengji.throws import is_throw
from controller.tracker.costs import Costs
from controller.tracker.shengji_totals import totals
from controller.tracker.tricks import (
    CostedResult,
    MoveSequence,
    PastTricks,
    Placement,
    Placements,
    TrickParser,
    all_placements,
    cheapest,
    forced,
    legal,
    namings,
    play_each_naming,
)
from controller.tracker.unplayed import UnplayedSightings


def _deal(sequence: MoveSequence) -> ShengjiDeal:
    assert isinstance(sequence.deal, ShengjiDeal)
    return sequence.deal


class ShengjiParser(TrickParser):
    """Reads placements as Shengji moves. Followers may lay their cards in any order."""

    in_turn = False

    def __init__(
        self, rules: ShengjiRules, costs: Costs, dead_tags: float, usually_unseen: float
    ) -> None:
        super().__init__(costs, dead_tags, usually_unseen)
        self._rules = rules

    def open_trick(self, past: PastTricks, placements: Placements) -> Iterator[MoveSequence]:
        if not past.opening:
            yield from _trick(self, past.sequence, placements, missing=None)
            return
        for sequence in self.read(past, placements[:-1]):
            if not sequence.unfinished:
                yield from _before_lead(self, sequence, placements[-1])

    def closed_trick(
        self, past: PastTricks, placements: Placements, seat: Seat, blind: bool
    ) -> Iterator[MoveSequence]:
        if past.opening:
            for sequence in self.read(past, placements):
                if not sequence.unfinished:
                    yield from _first_lead(self, past.sequence, sequence, seat)
            return
        for sequence in self._completed_trick(past, placements, blind):
            deal = _deal(sequence)
            if deal.stage not in (Stage.PLAY, Stage.TAKE_BACK):
                continue
            if deal.turn is seat:
                yield sequence
                continue
            yield sequence.plus_cost(self.costs.lead_late)
            yield from sequence.after(
                [NewTrick(seat)], self.costs.unseen_play + self.costs.while_blind * blind
            )
            yield from _won_by(self, sequence, seat)

    def _completed_trick(
        self, past: PastTricks, placements: Placements, blind: bool
    ) -> Sequence[MoveSequence]:
        """Return the ways to finish the open trick, with an unseen play for each missing seat."""
        if not any(placement.cards for placement in placements) and not past.sequence.deal.trick:
            return (past.sequence,)
        missing = self.unseen_cost(self.costs.unseen_play, past.sequence.deal, blind)
        found = cheapest(_trick(self, past.sequence, placements, missing))
        # A trick that is too dear to close, or cannot be, would hold up the rest of the deal.
        garbled = past.sequence.cost + self.costs.garbled_trick
        if found or not placements[1:]:
            return [each._replace(cost=min(each.cost, garbled)) for each in found]
        return [
            each._replace(cost=garbled)
            for each in self._completed_trick(past, placements[:-1], blind)
        ]

    def endings(
        self, past: PastTricks, placements: Placements, unplayed: UnplayedSightings
    ) -> Iterable[tuple[MoveSequence, Sequence[CostedResult]]]:
        played = all_placements(past, placements)
        for whole in (
            () if past.opening else self._completed_trick(past, placements, unplayed.was_blind)
        ):
            unseen = {p.seat for p in _last_trick(whole) if not p.cards} - {whole.deal.turn}
            for sequence in (
                whole,
                *(t for seat in sorted(unseen) for t in _won_by(self, whole, seat)),
            ):
                yield sequence, totals(self.costs, _deal(sequence), played, unplayed)

    def trump(self, deal: Deal) -> object:
        assert isinstance(deal, ShengjiDeal)
        return deal.trump, deal.banker

    def score_key(self, deal: Deal) -> object:
        assert isinstance(deal, ShengjiDeal)
        return super().score_key(deal), deal.points, points_in(deal.played)

    def level_effect(self, result: Result) -> object:
        assert isinstance(result, Points)
        return result.banker, self._rules.band_of(result.total), result.hooked


def _before_lead(
    parser: TrickParser, sequence: MoveSequence, placement: Placement
) -> Iterator[MoveSequence]:
    """Yield a placement before the first lead as a bid (亮主), or as the burial of the kitty.

    With no cards, it is the banker's press to take or to bury the kitty.
    """
    deal, seat = _deal(sequence), placement.seat
    if not placement.cards:
        if seat is deal.banker:
            move = CloseBidding() if deal.takes_bids else Bury()
            yield from legal(sequence.then(move, 0, placement))
        return
    for cards, cost in placement.namings:
        pressed = placement.pressed
        if (
            len(cards) == KITTY_SIZE
            and seat is deal.banker
            and (pressed or deal.mode is TrackingMode.TRACKED)
        ):
            for taken in sequence.after([CloseBidding()] if deal.takes_bids else []):
                yield from legal(taken.then(Bury(cards), cost, placement))
        elif deal.stage is Stage.BURYING and seat is deal.banker and pressed:
            yield from legal(sequence.then(Bury(), parser.costs.kitty_half_read, placement))
        elif deal.takes_bids:
            # 加固: the twin is laid beside the card that is already there.
            twin = deal.bid == Bid(seat, cards) and len(cards) == 1
            bid = sequence.then(Bid(seat, cards * 2 if twin else cards), cost, placement)
            if isinstance(bid, MoveSequence):
                yield bid
            elif pressed or (len(cards) == 1 and cards[0].suit is None):
                yield parser.mark_unfinished(sequence, placement, bid)


def _first_lead(
    parser: TrickParser, start: MoveSequence, sequence: MoveSequence, seat: Seat
) -> Iterator[MoveSequence]:
    """Yield the deal ready for its first lead, under each trump that it may have.

    The bid that was seen is cheapest. The other trumps are kept, with `seat` as the banker, in case
    the play shows that a bid went unseen.
    """
    deal = _deal(sequence)
    if deal.trump_named:
        rest: list[Move] = [CloseBidding(), Bury()]
        done = {Stage.BIDDING: 0, Stage.BURYING: 1}.get(deal.stage, len(rest))
        if seat is deal.banker:
            yield from sequence.after(rest[done:])
        else:
            yield from sequence.after(rest[done:], parser.costs.lead_late)
    cost = sequence.cost - start.cost + parser.costs.trump_unseen
    if deal.takes_bids or deal.bid:
        cost += parser.costs.bid_overruled if deal.bid else parser.costs.bid_unseen
    expected = _deal(start).banker
    cost += parser.costs.other_banker * (expected not in (None, seat))
    for trump in (*Suit, None):
        if not (deal.trump_named and trump is deal.trump and seat is deal.banker):
            yield from start.after([NameTrump(trump, seat), Bury()], cost)


def _trick(
    parser: TrickParser, start: MoveSequence, placements: Placements, missing: float | None
) -> Iterator[MoveSequence]:
    """Yield the ways to read placements as one trick, for each size that its lead may have.

    `missing` is None while the trick is open. Once it is over, it is the cost of each unseen play.
    """
    deal = _deal(start)
    seats = (deal.turn, *deal.turn.others)[: 4 - len(deal.trick)]
    plays = [placement for placement in placements if placement.cards]
    laid = {placement.seat: placement for placement in plays}
    if len(laid) < len(plays) or not laid.keys() <= set(seats) or deal.stage is Stage.OVER:
        return
    if not plays and missing is None:
        return
    order = [each.seat for each in plays]
    disorder = sum(seat.others[-1] not in order[:n] for n, seat in enumerate(order) if n)
    start = start.plus_cost(parser.costs.out_of_order * disorder)
    sizes = {len(placement.cards) for placement in plays}
    if deal.to_beat:
        led = {deal.to_beat.size}
    else:
        led = {max(sizes), len(laid[deal.turn].cards) if deal.turn in laid else max(sizes)}
        if deal.turn in laid and min(sizes) < len(laid[deal.turn].cards):
            led.add(min(sizes))
    for size in sorted(led):
        for sequence in _turns(
            parser, start, seats, laid, size, missing, plays[-1] if plays else None
        ):
            yield from _challenged(sequence, placements, missing)


def _turns(
    parser: TrickParser,
    start: MoveSequence,
    seats: Sequence[Seat],
    laid: dict[Seat, Placement],
    size: int,
    missing: float | None,
    latest: Placement | None,
) -> Iterator[MoveSequence]:
    """Yield the ways to make each seat's play of `size` cards, in the order of the turns.

    In an open trick, stop at the first seat whose cards may still be coming.
    """
    sequences: Sequence[MoveSequence] = (start,)
    for number, seat in enumerate(seats):
        placement = laid.get(seat)
        count = len(placement.cards) if placement else 0
        may_grow = count < size and (placement is None or sequences[0].deal.to_beat)
        if missing is None and may_grow and len(laid) < len(seats):
            waiting = [laid[later] for later in seats[number:] if later in laid]
            if all(len(each.cards) <= size for each in waiting):
                yield from (
                    t.plus_cost(parser.costs.waiting_for_cards * len(waiting)) for t in sequences
                )
            return
        found = [
            t
            for played in sequences
            for t in _turn(parser, played, seat, placement, size, missing or 0)
        ]
        for sequence in found:
            held = sequence.unfinished or sequence.deal.stage is Stage.TAKE_BACK
            if held and missing is None and placement is latest:
                yield sequence
        sequences = cheapest(t for t in found if not (t.unfinished or _deal(t).failed_throw))
        if not sequences:
            return
    yield from sequences


def _turn(
    parser: TrickParser,
    sequence: MoveSequence,
    seat: Seat,
    placement: Placement | None,
    size: int,
    missing: float,
) -> Iterator[MoveSequence]:
    """Yield the ways to read one seat's placement as a play of `size` cards."""
    if placement is None:
        yield from legal(sequence.then(Play(seat, (), unseen=size), missing))
        return
    short = size - len(placement.cards)
    if short < 0 and sequence.deal.to_beat is None:
        yield from _cut_unseen(parser, sequence, placement, size)
        return
    if short < 0:
        yield parser.mark_unfinished(
            sequence, placement, refusals.WrongCount(needed=size, laid=len(placement.cards))
        )
        return
    hidden = parser.hidden_cost(placement, sequence.deal, short) if short else 0
    unseen = short + placement.unread

    def play(turn: MoveSequence, cards: Cards) -> Iterator[MoveSequence]:
        as_seen = _play(parser, turn, placement, Play(seat, cards, unseen=unseen))
        twins = list(_with_twin(parser, turn, placement, cards)) if unseen == 1 else []
        yield from twins
        # A lead that one twin would make a pair or a tractor is hardly ever a throw.
        yield from (t.plus_cost(parser.costs.throw) for t in as_seen) if twins else as_seen

    yield from play_each_naming(sequence.plus_cost(hidden), placement, play)


def _cut_unseen(
    parser: TrickParser, sequence: MoveSequence, placement: Placement, size: int
) -> Iterator[MoveSequence]:
    """Yield a lead as a failed throw that was cut to `size` cards, although all of it still lies.

    The others following with fewer cards is what shows this.
    """
    deal, thrown = _deal(sequence), placement.namings[0][0]
    if deal.order.one_suit(thrown) and is_throw(deal.order, thrown):
        for kept in deal.forced_parts(placement.seat, thrown):
            if len(kept) == size:
                play = Play(placement.seat, kept, attempted=thrown)
                yield from legal(sequence.then(play, parser.costs.throw_cut_unseen, placement))


def _with_twin(
    parser: TrickParser, sequence: MoveSequence, placement: Placement, cards: Cards
) -> Iterator[MoveSequence]:
    """Yield the play with its one hidden card named as the twin of another.

    This is tried only where it makes a lead a pair or a tractor, or makes a follow win.
    """
    deal = _deal(sequence)
    for card in cards:
        if cards.count(card) == 1 and card not in deal.played:
            paired = (*cards, card)
            for played in legal(sequence.then(Play(placement.seat, paired), 0, placement)):
                if deal.to_beat is None and not is_throw(deal.order, paired):
                    yield played
                elif deal.to_beat and _deal(played).winning is placement.seat:
                    yield played.plus_cost(parser.costs.throw + parser.costs.hidden_winner)


def _play(
    parser: TrickParser, sequence: MoveSequence, placement: Placement, play: Play
) -> Iterator[MoveSequence]:
    """Yield a play as what is left of a failed throw, as legal, as unfinished, or as a foul."""
    deal = _deal(sequence)
    sequence = _with_voids(parser, sequence, play)
    if deal.to_beat is None:
        thrown = play.cards + namings(placement.lifted)[0][0] if placement.lifted else ()
        failed = replace(play, attempted=deal.failed_throw or thrown)
        if failed.attempted and isinstance(
            cut := sequence.then(failed, 0, placement), MoveSequence
        ):
            yield cut
            return
        if is_throw(deal.order, play.cards):
            costs, last = parser.costs, play.size == deal.hands[play.seat].count
            more = costs.throw_per_card * max(play.size - 3, 0) + costs.throw_of_whole_hand * last
            sequence = sequence.plus_cost(costs.throw + more)
    played = sequence.then(play, 0, placement)
    if isinstance(played, Refusal):
        yield parser.mark_unfinished(sequence, placement, played)
        yield from forced(sequence, play, parser.forcing_cost(played), placement)
        return
    suits = {deal.order.suit[card] for card in (deal.to_beat or play).cards + play.cards}
    yield played.plus_cost(
        parser.costs.legal_card * min(len(play.cards) - 1, 5) * (len(suits) == 1)
    )
    if played.deal.stage is Stage.TAKE_BACK:
        yield from forced(sequence, play, parser.costs.foul, placement)


def _with_voids(parser: TrickParser, sequence: MoveSequence, play: Play) -> MoveSequence:
    """Note the suits that a play shows its seat to lack, and charge for playing such a suit.

    That would be a revoke, so it is more likely a sign that the trump is another suit.
    """
    deal = _deal(sequence)
    suits = {(play.seat, deal.order.suit[card]) for card in play.cards}
    voids, cost = sequence.voids - suits, parser.costs.foul * bool(sequence.voids & suits)
    if (lead := deal.to_beat) and lead.cards:
        led = play.seat, deal.order.suit[lead.cards[0]]
        if suits - {led}:
            voids, cost = voids | {led}, cost + parser.costs.void * (led not in sequence.voids)
    return sequence._replace(voids=voids, cost=sequence.cost + cost)


def _challenged(
    sequence: MoveSequence, placements: Placements, missing: float | None
) -> Iterator[MoveSequence]:
    """Yield the trick with any press of 不出 taken as a challenge to its throw.

    The challenge holds only while it is the latest thing to happen, or once the throw is cut.
    """
    presses = [placement for placement in placements if not placement.cards]
    if not presses or placements[0].lifted:
        yield sequence
    elif missing is None and not placements[-1].cards:
        yield from legal(sequence.then(Challenge(presses[0].seat), 0, presses[0]))


def _last_trick(sequence: MoveSequence) -> list[Play]:
    return [play for play in sequence.deal.trick_on_table if isinstance(play, Play)]


def _won_by(parser: TrickParser, sequence: MoveSequence, seat: Seat) -> Iterator[MoveSequence]:
    """Yield the last trick as won by `seat`, through a card that was unseen or misread."""
    if trick := _last_trick(sequence):
        hidden = trick[0].unseen or any(play.seat is seat and not play.cards for play in trick)
        cost = (
            parser.costs.hidden_winner
            if hidden
            else parser.costs.misread + parser.costs.hidden_winner
        )
        yield from sequence.after([NewTrick(seat, won=True)], cost)
