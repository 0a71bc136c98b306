"""Guandan's tribute and tricks, told from what was laid. Passes are spoken, so none is seen."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from controller.rules.cards import PACK, Cards, Rank, contains
from controller.rules.deal import Stage
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.guandan.readings import beats, completions, power, readings
from controller.rules.moves import ChooseLeader, NewTrick, Pass, PayTribute, Play, Reading, Way
from controller.rules.refusals import NotHeld, Refusal, ThirdCopy
from controller.rules.results import Finish, Result
from controller.rules.seats import Seat
from controller.tracker import costs
from controller.tracker.finishes import finishes, out_cost
from controller.tracker.tabletop import Tabletop
from controller.tracker.tricks import (
    GameReader,
    Laying,
    Layings,
    Outcome,
    Past,
    Telling,
    all_layings,
    by_any_name,
    forced,
    forcing_cost,
    legal,
    unseen_cost,
)


def _deal(telling: Telling) -> GuandanDeal:
    assert isinstance(telling.deal, GuandanDeal)
    return telling.deal


class GuandanReader(GameReader):
    shows_stay, in_turn = False, True

    def _tell(self, past: Past, layings: Layings) -> Iterator[Telling]:
        laying = layings[-1]
        for telling in self._finished(past, layings[:-1]):
            if past.opening:
                yield from _tribute(telling, laying)
                continue
            leads = len(layings) == 1 and not past.telling.deal.trick
            turn = telling if leads else _passed_round(telling, laying.seat)
            if turn.deal.turn is not laying.seat or not (leads or turn.deal.to_beat):
                continue
            if not laying.cards:
                yield from legal(turn.then(Pass(laying.seat), 0, laying))
            else:
                yield from by_any_name(turn, laying, partial(_plays, laying))

    def _close(self, past: Past, layings: Layings, seat: Seat, blind: bool) -> Iterator[Telling]:
        for telling in self._finished(past, layings):
            deal = _deal(telling)
            if not deal.actions and deal.stage is not Stage.OVER:
                yield from _first_lead(telling, seat)
            elif deal.stage is Stage.PLAY:
                passed = _passed_round(telling, None)
                if passed.deal.turn is seat:
                    yield passed
                    continue
                yield from passed.after([NewTrick(seat)], unseen_cost(blind))
                if deal.top and deal.top.seat is seat.partner:
                    yield from _out_unseen(past, telling, seat)

    def _finished(self, past: Past, layings: Layings) -> list[Telling]:
        return [telling for telling in self.tell(past, layings) if not telling.unfinished]

    def follow_cost(self, past: Past, layings: Layings, laying: Laying) -> float:
        plays = [each for each in layings if each.cards]
        return costs.ANSWERS_LIFTED_PLAY if plays and plays[-1].gone and not past.opening else 0

    def lead_cost(self, past: Past, layings: Layings, laying: Laying) -> float:
        plays = [each for each in layings if each.cards]
        if not plays:
            return 0
        if past.opening:
            return costs.TRIBUTE_LEFT_LYING * any(not each.gone for each in plays)
        passes = sum(past.telling.deal.hands[seat].count > 0 for seat in plays[-1].seat.others)
        spare = laying.at - plays[-1].until - passes * costs.QUICKEST_PASS
        hurried = 0 if not layings[-1].cards else costs.on(costs.QUICK_LEAD, spare)
        return hurried + costs.TRICK_LEFT_LYING * (not plays[-1].gone)

    def endings(
        self, past: Past, layings: Layings, tabletop: Tabletop
    ) -> Iterable[tuple[Telling, Sequence[Outcome]]]:
        played = all_layings(past, layings)
        for telling in self._finished(past, layings):
            yield telling, finishes(_deal(telling), played, tabletop)

    def is_thrown_in(self, held: int, count: int) -> bool:
        # In a long fan, not every card shows.
        return held > 0 and count >= held - held // 3

    def stake(self, result: Result) -> object:
        assert isinstance(result, Finish)
        return result.gone_out


def _passed_round(telling: Telling, seat: Seat | None) -> Telling:
    """After the passes that bring the turn to `seat`, or that end the trick first."""
    while telling.deal.to_beat and telling.deal.turn is not seat:
        after = telling.then(Pass(telling.deal.turn, implied=True))
        if isinstance(after, Refusal):
            break
        telling = after
    return telling


def _plays(laying: Laying, telling: Telling, cards: Cards) -> Iterator[Telling]:
    deal, seat = _deal(telling), laying.seat
    if deal.stage is not Stage.PLAY:
        return
    possible = completions(cards, laying.unread, deal.level)
    play = Play(seat, cards, deal.strongest(possible), unseen=laying.unread)
    as_seen = telling.then(play, 0, laying)
    if isinstance(as_seen, Refusal):
        yield telling.held_up(laying, as_seen)
        cost = (
            costs.TRIBUTE_MISTAKEN
            if _only_tribute_objects(deal, play, as_seen)
            else forcing_cost(as_seen)
        )
        yield from forced(telling, play, cost, laying)
    else:
        yield as_seen
        # A wildcard's weaker reading shows only in what the next player beats it with.
        for reading in _weakest_of_each_kind(deal, possible):
            if reading != play.reading:
                weaker = replace(play, reading=reading)
                yield from legal(telling.then(weaker, costs.WEAKER_READING, laying))
    if not laying.unread and (isinstance(as_seen, Refusal) or deal.top is None):
        hidden = completions(cards, 1, deal.level)
        as_read = readings(cards, deal.level)
        for reading in _weakest_of_each_kind(deal, hidden):
            if not as_read or reading.rank is as_read[0].rank or isinstance(as_seen, Refusal):
                larger = Play(seat, cards, reading, unseen=1)
                yield from legal(telling.then(larger, costs.HIDDEN_CARD, laying))


def _only_tribute_objects(deal: GuandanDeal, play: Play, refusal: Refusal) -> bool:
    """A card seen in the tribute may have gone to another hand than the rules say."""
    misplaced = isinstance(refusal, NotHeld | ThirdCopy) and deal.way is Way.WATCHED
    unplayed = contains(PACK, deal.played + play.cards)
    return misplaced and unplayed and play.size <= deal.hands[play.seat].count


def _weakest_of_each_kind(deal: GuandanDeal, possible: Sequence[Reading]) -> Iterable[Reading]:
    top = deal.top_reading
    return {r.kind: r for r in possible if top is None or beats(r, top, deal.level)}.values()


def _out_unseen(past: Past, telling: Telling, leader: Seat) -> Iterator[Telling]:
    """接风 shows that the last play left its seat with no cards, whatever the count says."""
    deal = _deal(telling)
    known = len(past.telling.steps)
    at = next((i for i, step in enumerate(telling.steps) if step.move is deal.top), -1)
    if at < known or deal.top is None:
        return
    before = past.telling.deal
    for step in telling.steps[known:at]:
        after = before.apply(step.move)
        assert not isinstance(after, Refusal)
        before = after
    last = replace(telling.steps[at], move=replace(deal.top, out=True))
    if isinstance(out := before.apply(last.move), Refusal):
        return
    cost = telling.cost + out_cost(deal, deal.top.seat, blind=False)
    passed = _passed_round(Telling(out, (*telling.steps[:at], last), cost), None)
    if passed.deal.turn is leader and passed.deal.stage is Stage.PLAY:
        yield passed


def _tribute(telling: Telling, laying: Laying) -> Iterator[Telling]:
    deal = _deal(telling)
    if deal.stage not in (Stage.TRIBUTE, Stage.RETURN) or not laying.cards:
        return
    for cards, cost in laying.faces:
        move = deal.lay(laying.seat, cards)
        if isinstance(move, PayTribute):
            below_ace = power(Rank.ACE, deal.level) - power(move.card.rank, deal.level)
            cost += costs.on(costs.UNLIKELY_TRIBUTE, below_ace / 2)
        after = move if isinstance(move, Refusal) else telling.then(move, cost, laying)
        if isinstance(after, Telling):
            yield after
        elif laying.public and laying.seat in deal.waiting_for:
            yield telling.held_up(laying, after)


def _first_lead(telling: Telling, seat: Seat) -> Iterator[Telling]:
    deal = _deal(telling)
    if deal.stage is Stage.PLAY:
        if deal.turn is seat:
            yield telling
        elif deal.terms.previous:
            yield from telling.after([NewTrick(seat)], costs.OTHER_FIRST_LEADER)
        else:
            yield from telling.after([ChooseLeader(seat)])
        return
    half_seen = any(payment.card for payment in deal.payments)
    cost = costs.TRIBUTE_HALF_SEEN if half_seen else costs.TRIBUTE_UNSEEN
    if all(payment.payer is not seat for payment in deal.payments):
        resisted = deal.payments[0].receiver is seat
        cost += costs.RESISTED_UNSEEN if resisted else costs.OTHER_FIRST_LEADER
    yield from telling.after([ChooseLeader(seat)], cost)
