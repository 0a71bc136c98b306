"""Turns a match's deals into the records that docs/records.md describes."""

from collections.abc import Iterator

from controller.exchange.fields import write_rules
from controller.exchange.records import Json
from controller.exchange.replay import result_json
from controller.rules.deal import Deal, Stage
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Action, AdjustPoints, Bid, Claim, LetStand, Pass, TrackingMode
from controller.rules.results import Finish, Points, Result
from controller.rules.shengji.deal import ShengjiDeal
from controller.table.match import DealLog, Match


def records(match: Match) -> Iterator[Json]:
    """Yield a record for each finished deal. The deal in play is left out, to keep it hidden."""
    for number, scored in enumerate(match.scored, 1):
        yield record_of(match, number, scored.deal_log)


def record_of(match: Match, number: int, deal_log: DealLog) -> Json:
    """Return the record of a deal, numbered from 1. A deal that is not scored has no `result`."""
    game, terms, states = match.setup.game, deal_log.start.terms, deal_log.states()
    result = deal_log.accepted.result if deal_log.accepted else None
    record: Json = {
        "game": game.value,
        "rules": write_rules(game, terms.rules),
        "level": terms.level.code,
    }
    last = states[-1]
    if isinstance(last, ShengjiDeal):
        record["banker"] = result.banker if isinstance(result, Points) else last.banker
    # Plays made under another banker than the mended result's would not replay.
    banker_kept = not isinstance(last, ShengjiDeal) or last.banker is record["banker"]
    if banker_kept and (last.actions or _claims(deal_log)):
        record |= _as_played(deal_log, states, result)
    if result:
        record["result"] = result_json(result)
    players = match.players_in(number - 1)
    extras = {
        "banded": isinstance(result, Points) and result.banded,
        "hooked": isinstance(result, Points) and result.hooked,
        "by_foul": result and result.by_foul,
        "places": isinstance(result, Finish) and list(result.order),
        "corrections": deal_log.corrections,
        "unconfirmed": deal_log.unconfirmed,
        "damaged": deal_log.damaged,
        "deal": number,
        "players": any(players) and list(players),
    }
    return record | {key: value for key, value in extras.items() if value}


def _claims(deal_log: DealLog) -> list[Claim]:
    return [step.move for step in deal_log.steps if isinstance(step.move, Claim)]


def _as_played(deal_log: DealLog, states: tuple[Deal, ...], result: Result | None) -> Json:
    """Return the keys that say how a deal was played: its hands, plays, gaps, fouls and claim."""
    last = states[-1]
    first = [d for d in states if d.stage is Stage.PLAY and not (d.actions or d.gaps)][-1]
    # Players who stopped tracking did not trust what the table knew.
    trusted = last.mode is deal_log.start.mode
    record: Json = {}
    if trusted and any(hand.complete for hand in first.hands):
        record["hands"] = [sorted(hand.known) if hand.complete else None for hand in first.hands]
    if isinstance(first, GuandanDeal):
        record |= _guandan(first, trusted)
    if isinstance(last, ShengjiDeal):
        record |= _shengji(deal_log, last)
    record["plays"] = [_action(action) for action in last.actions]
    if last.gaps:
        record["gaps"] = [{"play": at, "leader": gap.seat, "won": gap.won} for at, gap in last.gaps]
    # Players who play on after a foul has been called have let it stand.
    if stood := last.waived | {LetStand(foul.seat, foul.play) for foul in last.fouls()}:
        record["let_stand"] = [
            {"seat": foul.seat, "play": foul.play} for foul in sorted(stood, key=repr)
        ]
    for claim in _claims(deal_log):
        record["claim"] = {
            "team": claim.team,
            "kitty_points": claim.kitty_points,
            "multiplier": claim.multiplier,
        }
    if result and (last.entered or last.result != result or last.mode is TrackingMode.SCORE_ONLY):
        record["entered"] = True
    return record


def _guandan(first: GuandanDeal, trusted: bool) -> Json:
    """Return the keys that only Guandan has. `first` is the deal just before its first lead."""
    record: Json = {"leader": first.turn}
    if first.terms.previous:
        record["previous_finish"] = list(first.terms.previous.order)
    if trusted and (first.payments or first.resisted):
        record["tribute"] = [
            {"from": p.payer, "to": p.receiver, "card": p.card, "returned": p.returned}
            for p in first.payments
        ]
    return record


def _shengji(deal_log: DealLog, last: ShengjiDeal) -> Json:
    """Return the keys that only Shengji has. `last` is the deal after its last move."""
    moves = [step.move for step in deal_log.steps]
    extras = {
        "kitty": sorted(last.kitty or last.buried),
        "bids": [
            {"seat": move.seat, "cards": move.cards} for move in moves if isinstance(move, Bid)
        ],
        "adjustment": sum(move.change for move in moves if isinstance(move, AdjustPoints)),
    }
    return {"trump": last.trump, **{key: value for key, value in extras.items() if value}}


def _action(action: Action) -> Json:
    if isinstance(action, Pass):
        return {"seat": action.seat, "cards": [], **({"implied": True} if action.implied else {})}
    reading = (
        {"kind": action.reading.kind, "rank": action.reading.rank.code} if action.reading else {}
    )
    extras = {
        "attempted": action.attempted,
        "out": action.out,
        "unseen": action.unseen,
        "forced": action.forced,
    }
    return {
        "seat": action.seat,
        "cards": action.cards,
        **reading,
        **{key: value for key, value in extras.items() if value},
    }
