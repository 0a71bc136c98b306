"""Reads what was laid as Guandan's tribute and tricks. Spoken passes have to be inferred."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import log2

from controller.rules.cards import PACK, Card, Cards, Rank, contains
from controller.rules.deal import Deal, Stage
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.guandan.readings import (
    beats,
    bomb_tier,
    completions,
    is_wild,
    legal_readings,
    power,
    readings,
)
from controller.rules.moves import (
    ChooseLeader,
    NewTrick,
    Pass,
    PayTribute,
    Play,
    PlayKind,
    Reading,
    ReturnTribute,
    TrackingMode,
)
from controller.rules.refusals import NotHeld, Refusal, ThirdCopy
from controller.rules.results import Finish, Result
from controller.rules.seats import Seat
from controller.tracker.costs import Costs
from controller.tracker.evidence import Sighting
from controller.tracker.guandan_finishes import finishes, out_cost
from controller.tracker.tricks import (
    CostedResult,
    MoveSequence,
    PastTricks,
    Placement,
    Placements,
    TrickParser,
    all_placements,
    forced,
    legal,
    play_each_naming,
)
from controller.tracker.unplayed import UnplayedSightings

# Several plays come at once only near a hand's end: the most cards in them, and left after them.
MOST_IN_RUN, MOST_LEFT_AFTER_RUN = 16, 8
# A lead that makes no play is likeliest part of five cards: a straight or a full house.
LONG_PLAY, LEAST_BOMB = 5, 4


def _deal(sequence: MoveSequence) -> GuandanDeal:
    assert isinstance(sequence.deal, GuandanDeal)
    return sequence.deal


class GuandanParser(TrickParser):
    """Reads placements as Guandan moves. Players lay their cards in turn."""

    in_turn = True

    def open_trick(self, past: PastTricks, placements: Placements) -> Iterator[MoveSequence]:
        placement = placements[-1]
        for sequence in self.finished(past, placements[:-1]):
            if past.opening:
                yield from _tribute(self, sequence, placement)
                continue
            leads = len(placements) == 1 and not past.sequence.deal.trick
            turn = sequence if leads else _with_implied_passes(sequence, placement.seat)
            if turn.deal.turn is not placement.seat or not (leads or turn.deal.to_beat):
                continue
            if not placement.cards:
                yield from legal(turn.then(Pass(placement.seat), 0, placement))
            else:
                yield from play_each_naming(turn, placement, partial(_plays, self, placement))

    def closed_trick(
        self, past: PastTricks, placements: Placements, seat: Seat, blind: bool
    ) -> Iterator[MoveSequence]:
        for sequence in self.finished(past, placements):
            deal = _deal(sequence)
            if not deal.actions and deal.stage is not Stage.OVER:
                yield from _first_lead(self, sequence, seat)
            elif deal.stage is Stage.PLAY:
                passed = _with_implied_passes(sequence, None)
                if passed.deal.turn is seat:
                    yield passed
                    continue
                gap = self.unseen_cost(self.costs.unseen_play, deal, blind)
                yield from passed.after([NewTrick(seat)], gap)
                yield from _play_unseen(self, sequence, passed, seat)
                if deal.top and deal.top.seat is seat.partner:
                    yield from _out_unseen(self, past, sequence, seat)

    def endings(
        self, past: PastTricks, placements: Placements, unplayed: UnplayedSightings
    ) -> Iterable[tuple[MoveSequence, Sequence[CostedResult]]]:
        played = all_placements(past, placements)
        for sequence in self.finished(past, placements):
            yield sequence, finishes(self, _deal(sequence), played, unplayed)

    def cost_before_lead(self, deal: Deal, seat: Seat, card: Sighting) -> float:
        """Reward a paid card that turns up at its receiver, as that shows who went out first."""
        assert isinstance(deal, GuandanDeal)
        face = card.faces[0].card if card.faces and deal.stage is not Stage.TRIBUTE else None
        received = any(face and p.card is face and p.receiver is seat for p in deal.payments)
        return self.costs.tribute_received * received

    def level_effect(self, result: Result) -> object:
        assert isinstance(result, Finish)
        return result.gone_out


def _with_implied_passes(sequence: MoveSequence, seat: Seat | None) -> MoveSequence:
    """Add the passes that bring the turn to `seat`, or that end the trick first."""
    while sequence.deal.to_beat and sequence.deal.turn is not seat:
        after = sequence.then(Pass(sequence.deal.turn, implied=True))
        if isinstance(after, Refusal):
            break
        sequence = after
    return sequence


def _plays(
    parser: TrickParser, placement: Placement, sequence: MoveSequence, cards: Cards
) -> Iterator[MoveSequence]:
    """Yield each play that a placement with these faces may have been.

    It may be just as seen, a foul that stood, several plays at once, or a larger play of which some
    cards were hidden.
    """
    deal, seat = _deal(sequence), placement.seat
    if deal.stage is not Stage.PLAY:
        return
    possible = completions(cards, placement.unread, deal.level)
    play = Play(seat, cards, deal.strongest(possible), unseen=placement.unread)
    sequence = sequence.plus_cost(
        parser.costs.guandan_play + _unusual_play_cost(parser.costs, deal, play)
    )
    as_seen = sequence.then(play, 0, placement)
    legal_bonus = parser.costs.legal_card * min(len(cards) - 1, 5)
    if isinstance(as_seen, Refusal):
        yield parser.mark_unfinished(sequence, placement, as_seen)
        cost = (
            parser.costs.tribute_mistaken + legal_bonus
            if _only_tribute_objects(deal, play, as_seen)
            else parser.forcing_cost(as_seen) + legal_bonus * isinstance(as_seen, ThirdCopy)
        )
        yield from forced(sequence, play, cost, placement)
        if not possible and not placement.unread:
            yield from _several_plays(parser, sequence, placement, cards)
    else:
        yield as_seen.plus_cost(legal_bonus)
        # A wildcard's weaker reading shows only in what the next player beats it with.
        for reading in _weakest_of_each_kind(deal, possible):
            if reading != play.reading:
                weaker = replace(play, reading=reading)
                yield from legal(
                    sequence.then(weaker, parser.costs.weaker_reading + legal_bonus, placement)
                )
    short = (deal.top.size if deal.top else LONG_PLAY) - len(cards)
    if isinstance(as_seen, Refusal) and short > 1 and _could_be_part(deal, cards):
        cost = parser.hidden_cost(placement, deal, short)
        longer = Play(seat, cards, deal.top_reading, unseen=short)
        yield from legal(sequence.then(longer, cost, placement))
    if isinstance(as_seen, Refusal) and deal.top and len(cards) < LEAST_BOMB - 1:
        ranks = {card.rank for card in cards if card.suit}
        for rank in ranks if len(ranks) == 1 else ():
            bomb = Reading(PlayKind.BOMB, rank, LEAST_BOMB)
            short = LEAST_BOMB - len(cards)
            cost = parser.hidden_cost(placement, deal, short) + parser.costs.bomb_partly_read
            yield from legal(sequence.then(Play(seat, cards, bomb, unseen=short), cost, placement))
    if not placement.unread and (isinstance(as_seen, Refusal) or deal.top is None):
        hidden = completions(cards, 1, deal.level)
        as_read = readings(cards, deal.level)
        for reading in _weakest_of_each_kind(deal, hidden):
            if not as_read or reading.rank is as_read[0].rank or isinstance(as_seen, Refusal):
                larger = Play(seat, cards, reading, unseen=1)
                yield from legal(
                    sequence.then(larger, parser.hidden_cost(placement, deal, 1), placement)
                )


def _unusual_play_cost(costs: Costs, deal: GuandanDeal, play: Play) -> float:
    """Return the cost of a play that is legal, but that people seldom make."""
    if play.size == deal.hands[play.seat].count:
        return 0
    if deal.top:
        return costs.partner_beaten * (deal.top.seat is play.seat.partner)
    return costs.bomb_led * bool(play.reading and bomb_tier(play.reading))


def _could_be_part(deal: GuandanDeal, cards: Cards) -> bool:
    """Say whether these cards could be part of a play of the kind that they answer."""
    ranks = [card.rank for card in cards if not is_wild(card, deal.level)]
    if not (top := deal.top_reading):
        return True
    if top.kind in (PlayKind.STRAIGHT, PlayKind.STRAIGHT_FLUSH):
        return len(set(ranks)) in (1, len(ranks))
    return len(set(ranks)) <= {PlayKind.TUBE: 3, PlayKind.PLATE: 2, PlayKind.FULL_HOUSE: 2}.get(
        top.kind, 1
    )


def _several_plays(
    parser: TrickParser, sequence: MoveSequence, placement: Placement, cards: Cards
) -> Iterator[MoveSequence]:
    """Read cards that came at once as plays that nobody answered, one for each rank."""
    deal, seat, costs = _deal(sequence), placement.seat, parser.costs
    by_rank: dict[Rank, list[tuple[Card, Sighting]]] = {}
    for card, seen in zip(cards, placement.cards, strict=True):
        by_rank.setdefault(card.rank, []).append((card, seen))
    left = deal.hands[seat].count - len(cards)
    if not 0 <= left <= MOST_LEFT_AFTER_RUN or len(cards) > MOST_IN_RUN:
        return
    parts = [(tuple(c for c, _ in part), tuple(s for _, s in part)) for part in by_rank.values()]
    parts.sort(key=lambda part: not legal_readings(part[0], deal.level, deal.top_reading))
    after: MoveSequence | Refusal = sequence.plus_cost(
        (costs.several_plays if left else costs.claim) + costs.further_play * log2(len(parts))
    )
    for number, (faces, sightings) in enumerate(parts):
        if isinstance(after, Refusal):
            return
        after = _with_implied_passes(after, None) if number else after
        play = Play(seat, faces, _deal(after).strongest(readings(faces, deal.level)))
        after = after.then(play, 0, replace(placement, cards=sightings))
    yield from legal(after)


def _play_unseen(
    parser: TrickParser, sequence: MoveSequence, passed: MoveSequence, seat: Seat
) -> Iterator[MoveSequence]:
    """Yield the unseen plays that would explain why `seat` is the next to lay cards.

    Either the rightful leader led an unseen single, or `seat` or its partner won the trick unseen.
    `passed` is `sequence` after the passes that end its trick.
    """
    deal, leader = _deal(sequence), passed.deal.turn
    cost = parser.unseen_cost(parser.costs.unseen_single, deal)
    lowest = Rank.THREE if deal.level is Rank.TWO else Rank.TWO
    led = Play(leader, (), Reading(PlayKind.SINGLE, lowest, 1), unseen=1)
    yield from (each for each in passed.after([led], cost) if each.deal.stage is Stage.PLAY)
    if not deal.top:
        return
    cost = cost if deal.top.size == 1 else parser.unseen_cost(parser.costs.unseen_play, deal)
    for winner in (seat, seat.partner):
        turn = _with_implied_passes(sequence, winner)
        beating = Play(winner, (), deal.top_reading, unseen=deal.top.size)
        for won in turn.after([beating], cost) if turn.deal.to_beat else ():
            after = _with_implied_passes(won, None)
            if after.deal.turn is seat and after.deal.stage is Stage.PLAY:
                yield after


def _only_tribute_objects(deal: GuandanDeal, play: Play, refusal: Refusal) -> bool:
    """Say whether a play is refused only because a tribute card is thought to be elsewhere.

    Such a card may have gone to another hand than the rules say.
    """
    misplaced = isinstance(refusal, NotHeld | ThirdCopy) and deal.mode is TrackingMode.WATCHED
    unplayed = contains(PACK, deal.played + play.cards)
    return misplaced and unplayed and play.size <= deal.hands[play.seat].count


def _weakest_of_each_kind(deal: GuandanDeal, possible: Sequence[Reading]) -> Iterable[Reading]:
    """Return the weakest legal reading of each kind, from readings listed strongest first."""
    top = deal.top_reading
    return {r.kind: r for r in possible if top is None or beats(r, top, deal.level)}.values()


def _out_unseen(
    parser: TrickParser, past: PastTricks, sequence: MoveSequence, leader: Seat
) -> Iterator[MoveSequence]:
    """Yield the trick with its last play marked as its seat's last cards, whatever the count.

    The partner taking the lead (接风) is what shows this.
    """
    deal = _deal(sequence)
    known = len(past.sequence.steps)
    at = next((i for i, step in enumerate(sequence.steps) if step.move is deal.top), -1)
    if at < known or deal.top is None:
        return
    before = past.sequence.deal
    for step in sequence.steps[known:at]:
        after = before.apply(step.move)
        assert not isinstance(after, Refusal)
        before = after
    last = replace(sequence.steps[at], move=replace(deal.top, out=True))
    if isinstance(out := before.apply(last.move), Refusal):
        return
    cost = sequence.cost + out_cost(parser, deal, deal.hands[deal.top.seat].count)
    passed = _with_implied_passes(MoveSequence(out, (*sequence.steps[:at], last), cost), None)
    if passed.deal.turn is leader and passed.deal.stage is Stage.PLAY:
        yield passed


def _tribute(
    parser: TrickParser, sequence: MoveSequence, placement: Placement
) -> Iterator[MoveSequence]:
    """Yield a placement as a tribute (进贡), a return (还贡) or a refusal to pay (抗贡)."""
    deal = _deal(sequence)
    if deal.stage not in (Stage.TRIBUTE, Stage.RETURN) or not placement.cards:
        return
    for cards, cost in placement.namings:
        move = deal.lay(placement.seat, cards)
        if isinstance(move, PayTribute):
            below_ace = power(Rank.ACE, deal.level) - power(move.card.rank, deal.level)
            cost += parser.costs.low_tribute * min(max(below_ace / 2, 0), 3)
        elif isinstance(move, ReturnTribute) and move.seat in deal.waiting_for:
            # The rules allow any card from a hand that has none lower, but few hands are so.
            cost += parser.costs.high_return * (not deal.may_return(move.seat, move.card, PACK))
        after = move if isinstance(move, Refusal) else sequence.then(move, cost, placement)
        if isinstance(after, MoveSequence):
            yield after
        elif placement.public and placement.seat in deal.waiting_for:
            yield parser.mark_unfinished(sequence, placement, after)


def _first_lead(parser: TrickParser, sequence: MoveSequence, seat: Seat) -> Iterator[MoveSequence]:
    """Yield the deal with `seat` about to make its first lead, however much tribute was seen."""
    deal = _deal(sequence)
    if deal.stage is Stage.PLAY:
        if deal.turn is seat:
            yield sequence
        elif deal.terms.previous:
            yield from sequence.after([NewTrick(seat)], parser.costs.other_first_leader)
        else:
            yield from sequence.after([ChooseLeader(seat)])
        return
    if deal.stage is Stage.RETURN:
        cost = parser.costs.return_unseen
    elif any(payment.card for payment in deal.payments):
        cost = parser.costs.tribute_half_seen
    else:
        cost = parser.costs.tribute_unseen
    if all(payment.payer is not seat for payment in deal.payments):
        resisted = deal.payments[0].receiver is seat
        cost += parser.costs.resisted_unseen if resisted else parser.costs.other_first_leader
    yield from sequence.after([ChooseLeader(seat)], cost)
