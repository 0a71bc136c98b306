"""Referees a deal record, which must list every pass as well as every play."""

from dataclasses import dataclass, replace

from controller.exchange.fields import read_rules
from controller.exchange.records import GuandanRecord, Json, Record, RecordedPlay, ShengjiRecord
from controller.rules import refusals
from controller.rules.cards import Cards, contains, minus
from controller.rules.deal import Deal, Stage, apply_all
from controller.rules.guandan.deal import GuandanDeal, GuandanTerms
from controller.rules.guandan.options import GuandanRules
from controller.rules.guandan.readings import completions
from controller.rules.hands import Hand
from controller.rules.moves import (
    Action,
    AdjustPoints,
    Claim,
    EndDealing,
    LetStand,
    Move,
    NewTrick,
    Pass,
    PayTribute,
    Play,
    Resist,
    ReturnTribute,
    TrackingMode,
)
from controller.rules.refusals import Refusal
from controller.rules.results import Finish, Points, Result
from controller.rules.seats import Seat
from controller.rules.shengji.deal import ShengjiDeal, ShengjiTerms
from controller.rules.shengji.options import ShengjiRules
from controller.words.refusals import explain
from controller.words.text import Text


@dataclass(frozen=True, slots=True)
class Fault:
    """Why a record is refused. `play` is None where the fault lies outside the plays."""

    play: int | None
    reason: str
    text: Text

    @staticmethod
    def of(play: int | None, refusal: Refusal) -> "Fault":
        """Return the fault for a move that the rules refused."""
        return Fault(play, refusal.reason, explain(refusal))


_UNFINISHED = Fault(None, "unfinished", Text("the plays stop before the deal ends"))
_WRONG_RESULT = Fault(None, "wrong_result", Text("the plays lead to another result"))
_WRONG_TRIBUTE = Fault(None, "wrong_tribute", Text("the tribute is not the one owed"))
_WRONG_LEADER = Fault(None, "wrong_leader", Text("another seat leads after this tribute"))


def result_json(result: Result) -> Json:
    """Return a result as a record's `result` key has it."""
    if isinstance(result, Finish):
        return {"finish": list(result.gone_out)}
    return {"points": result.total, "winners": list(result.winners)}


def referee(record: Record) -> Result | Fault:
    """Return a record's result, or the first reason to refuse the record."""
    stated = _stated_result(record)
    if record.plays is None:
        read_rules(record.game, record.rules)
        return stated or _UNFINISHED
    deal = play_out(record)
    if isinstance(deal, Fault):
        return deal
    if record.entered and stated:
        return stated
    if deal.result is None:
        return _UNFINISHED
    return deal.result if stated is None or _agree(record, deal.result, stated) else _WRONG_RESULT


def play_out(record: Record) -> Deal | Fault:
    """Return the deal as it stands after the record's last action, or the first fault."""
    states = states_of(record)
    return states if isinstance(states, Fault) else states[-1]


def states_of(record: Record) -> list[Deal] | Fault:
    """Return the deal before each of a record's actions and at its end, or the first fault."""
    deal = first_lead(record)
    if isinstance(deal, Fault):
        return deal
    deal = replace(deal, waived=frozenset(LetStand(f.seat, f.play) for f in record.let_stand))
    all_known = all(hand.complete for hand in deal.hands)
    states, fault = [], None
    for index, recorded in enumerate(record.plays or ()):
        after = apply_all(deal, _gaps_before(record, index))
        if not isinstance(after, Refusal):
            states.append(after)
            after = after.apply(action_of(after, recorded))
        if isinstance(after, Refusal):
            fault = Fault.of(index, after)
        elif isinstance(after, ShengjiDeal) and after.failed_throw:
            forced = after.forced_parts(after.turn, after.failed_throw)[0]
            fault = Fault.of(index, refusals.ThrowFails(forced))
        else:
            deal = after
            continue
        break
    if (deal.overruled or not all_known) and (fouls := deal.fouls()):
        return Fault.of(fouls[0].play, fouls[0].refusal)
    if fault:
        return fault
    ended = apply_all(deal, _closing_moves(record))
    return Fault.of(None, ended) if isinstance(ended, Refusal) else [*states, ended]


def _gaps_before(record: Record, index: int) -> list[Move]:
    return [NewTrick(gap.leader, gap.won) for gap in record.gaps if gap.play == index]


def action_of(deal: Deal, recorded: RecordedPlay) -> Action:
    """Return the move for a recorded play, with the strongest reading that the record allows."""
    seat, cards = recorded.seat, recorded.cards
    if not (cards or recorded.unseen):
        return Pass(seat)
    play = Play(seat, cards, unseen=recorded.unseen, forced=recorded.forced)
    if not isinstance(deal, GuandanDeal):
        return replace(play, attempted=recorded.attempted or ())
    declared = [
        reading
        for reading in completions(cards, recorded.unseen, deal.level)
        if recorded.kind in (None, reading.kind) and recorded.rank in (None, reading.rank)
    ]
    return replace(play, reading=deal.strongest(declared), out=recorded.out)


def first_lead(record: Record) -> Deal | Fault:
    """Return a record's deal as it stands just before the first lead."""
    rules = read_rules(record.game, record.rules)
    if isinstance(record, GuandanRecord):
        assert isinstance(rules, GuandanRules)
        return _after_tribute(record, rules)
    assert isinstance(rules, ShengjiRules)
    banker = record.banker
    return ShengjiDeal(
        terms=ShengjiTerms(rules, record.level, banker, banker, any_beaten_unit=True),
        level=record.level,
        mode=TrackingMode.TRACKED,
        turn=banker,
        stage=Stage.PLAY,
        hands=tuple(Hand(ShengjiDeal.hand_size, cards) for cards in _known(record)),
        banker=banker,
        trump=record.trump,
        trump_named=True,
        buried=record.kitty or (),
    )


def _known(record: Record) -> list[Cards]:
    """Return each seat's cards. A hand that the record does not give is empty."""
    return [hand or () for hand in record.hands or (None,) * 4]


def _after_tribute(record: GuandanRecord, rules: GuandanRules) -> Deal | Fault:
    """Return a Guandan deal after its tribute, which is checked against the rules.

    A record gives the hands after tribute. So the cards are first handed back, and then paid and
    returned again as moves.
    """
    tribute, known = record.tribute, _known(record)
    previous = None if tribute is None else Finish(record.previous_finish or ())
    moves: list[Move] = []
    for paid in tribute or ():
        swaps = (paid.payer, paid.returned, paid.card), (paid.receiver, paid.card, paid.returned)
        for seat, got, gave in swaps if paid.card is not paid.returned else ():
            if known[seat] and not contains(known[seat], (got,)):
                return Fault.of(None, refusals.NotHeld())
            known[seat] = known[seat] and (*minus(known[seat], (got,)), gave)
        moves = [PayTribute(paid.payer, paid.card), *moves]
        moves.append(ReturnTribute(paid.receiver, paid.returned))
    terms = GuandanTerms(rules, record.level, record.leader or Seat.SOUTH, previous)
    dealt = replace(terms.open(TrackingMode.TRACKED), hands=tuple(map(Hand.of, known))).apply(
        EndDealing()
    )
    assert isinstance(dealt, GuandanDeal)
    deal = apply_all(dealt, [Resist()] if tribute == () and not dealt.resisted else moves)
    if isinstance(deal, refusals.OutOfTurn | refusals.NotNow):
        return _WRONG_TRIBUTE
    if isinstance(deal, Refusal):
        return Fault.of(None, deal)
    pairs = {(payment.payer, payment.receiver) for payment in deal.payments}
    if deal.stage is not Stage.PLAY or pairs != {(t.payer, t.receiver) for t in tribute or ()}:
        return _WRONG_TRIBUTE
    return deal if deal.turn is record.leader else _WRONG_LEADER


def _closing_moves(record: Record) -> list[Move]:
    """Return the moves that follow the last play: a gap, an adjustment and a claim."""
    moves = _gaps_before(record, len(record.plays or ()))
    if isinstance(record, ShengjiRecord) and record.adjustment:
        moves.append(AdjustPoints(record.adjustment))
    if claim := record.claim:
        moves.append(Claim(claim.team, claim.kitty_points, claim.multiplier))
    return moves


def _stated_result(record: Record) -> Result | None:
    if isinstance(record, ShengjiRecord):
        stated = record.result
        return Points(record.banker, stated.points, stated.winners or ()) if stated else None
    return Finish.of(record.result.finish) if record.result else None


def _agree(record: Record, found: Result, stated: Result) -> bool:
    """Return whether two results are the same in every key that the record states."""
    given = [key for key, value in record.result or () if value is not None]
    return all(result_json(found)[key] == result_json(stated)[key] for key in given)
