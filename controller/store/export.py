"""Finished deals as records. A deal in play is never exported, since its cards are hidden."""

from collections.abc import Iterator

from controller.rules.deal import Deal, Stage
from controller.rules.games import Game
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Action, AdjustPoints, Bid, Claim, Pass, Way
from controller.rules.results import Finish, Points
from controller.rules.shengji.deal import ShengjiDeal
from controller.store.fields import write_rules
from controller.store.records import Json
from controller.store.replay import result_json
from controller.table.match import Match, Scored


def records(match: Match) -> Iterator[Json]:
    players = {"players": list(match.setup.players)} if any(match.setup.players) else {}
    for number, scored in enumerate(match.scored, 1):
        yield {**_record(match.setup.game, scored), "deal": number, **players}


def _record(game: Game, scored: Scored) -> Json:
    sheet, result = scored.sheet, scored.result
    terms, states = sheet.start.terms, sheet.states()
    record: Json = {
        "game": game.value,
        "rules": write_rules(game, terms.rules),
        "level": terms.level.code,
    }
    last = states[-1]
    if isinstance(result, Points):
        record["banker"] = result.banker
    # Plays made under another banker than the mended result's would not replay.
    banker_kept = not isinstance(last, ShengjiDeal) or last.banker is record["banker"]
    if banker_kept and (last.actions or _claims(scored)):
        record |= _as_played(scored, states)
    record["result"] = result_json(result)
    if isinstance(result, Points) and result.banded:
        record["banded"] = True
    if isinstance(result, Finish):
        record["places"] = list(result.order)
    return record | ({"corrections": sheet.corrections} if sheet.corrections else {})


def _claims(scored: Scored) -> list[Claim]:
    return [step.move for step in scored.sheet.steps if isinstance(step.move, Claim)]


def _as_played(scored: Scored, states: tuple[Deal, ...]) -> Json:
    last = states[-1]
    first = [deal for deal in states if deal.stage is Stage.PLAY and not deal.actions][-1]
    # Players who stopped tracking did not trust what the table knew.
    trusted = last.way is scored.sheet.start.way
    record: Json = {}
    if trusted and any(hand.complete for hand in first.hands):
        record["hands"] = [sorted(hand.known) if hand.complete else None for hand in first.hands]
    if isinstance(first, GuandanDeal):
        record |= _guandan(first, trusted)
    if isinstance(last, ShengjiDeal):
        record |= _shengji(scored, last)
    record["plays"] = [_action(action) for action in last.actions]
    if last.waived:
        record["let_stand"] = [
            {"seat": foul.seat, "play": foul.play} for foul in sorted(last.waived, key=repr)
        ]
    for claim in _claims(scored):
        record["claim"] = {
            "team": claim.team,
            "kitty_points": claim.kitty_points,
            "multiplier": claim.multiplier,
        }
    if last.entered or last.result != scored.result or last.way is Way.SCORE_ONLY:
        record["entered"] = True
    return record


def _guandan(first: GuandanDeal, trusted: bool) -> Json:
    record: Json = {"leader": first.turn}
    if first.terms.previous:
        record["previous_finish"] = list(first.terms.previous.order)
    if trusted and (first.payments or first.resisted):
        record["tribute"] = [
            {"from": p.payer, "to": p.receiver, "card": p.card, "returned": p.returned}
            for p in first.payments
        ]
    return record


def _shengji(scored: Scored, last: ShengjiDeal) -> Json:
    moves = [step.move for step in scored.sheet.steps]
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
    extras = {"attempted": action.attempted, "out": action.out}
    return {
        "seat": action.seat,
        "cards": action.cards,
        **reading,
        **{key: value for key, value in extras.items() if value},
    }
