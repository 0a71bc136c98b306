"""Reshuffle every card that an audience may not see, and its view must not change."""

import json
from dataclasses import replace
from random import Random

import pytest

from controller.rules.cards import PACK, contains, minus
from controller.rules.deal import Stage, apply_all
from controller.rules.games import PRESETS, Game, opening_standing
from controller.rules.guandan.tribute import tribute_due
from controller.rules.moves import Bury, Draw, ReturnTribute, Way
from controller.rules.refusals import Refusal
from controller.station.advisor import InlineAdvisor
from controller.station.phones.seat import PhoneSeat
from controller.station.phones.seating import Seating
from controller.station.station import Station
from controller.store import database
from controller.store.export import records
from controller.store.journal import SqliteJournal
from controller.table.desk import Customs
from controller.table.events import Button, Press, Scan, Sighting
from controller.table.log import NewMatch, StartDeal, Step
from controller.words.speech import Language
from tests.helpers import EVERY_PRESET, SOUTH, finish, random_moves


def public_by_rule(deal):
    """Tribute, 抗贡 and a failed throw are shown, although they follow from hidden cards."""
    due = [
        tribute_due(deal.hands[s].known, deal.level).rank
        for s in deal.waiting_for
        if deal.stage is Stage.TRIBUTE
    ]
    forced = (
        deal.forced_parts(deal.turn, deal.failed_throw)[0]
        if deal.stage is Stage.TAKE_BACK
        else None
    )
    return deal.stage, deal.actions, deal.waiting_for, due, forced


def reshuffled(terms, moves, truth, audience, chance):
    """The same public moves, with the cards that nobody has seen dealt anew."""
    moves, seen = list(moves), minus(PACK, minus(PACK, truth.played))
    for _ in range(300):
        hidden = [
            i
            for i, move in enumerate(moves)
            if isinstance(move, Draw) and move.seat is not audience and move.card not in seen
        ]
        if len(hidden) < 2:
            break
        one, other = chance.sample(hidden, 2)
        tried = list(moves)
        tried[one], tried[other] = (
            replace(moves[one], card=moves[other].card),
            replace(moves[other], card=moves[one].card),
        )
        for index, move in enumerate(tried):
            if isinstance(move, Bury) and audience is not truth.banker:
                swap = {moves[one].card: moves[other].card, moves[other].card: moves[one].card}
                tried[index] = Bury(tuple(swap.get(card, card) for card in move.cards))
        deal = apply_all(terms.open(Way.TRACKED), tried)
        if not isinstance(deal, Refusal) and public_by_rule(deal) == public_by_rule(truth):
            moves = tried
            if chance.random() < 0.04:
                break
    if (
        truth.stage is Stage.RETURN
        and isinstance(last := moves[-1], ReturnTribute)
        and last.seat is not audience
    ):
        held = apply_all(terms.open(Way.TRACKED), moves[:-1]).hands[last.seat].known
        moves[-1] = ReturnTribute(
            last.seat, next(c for c in held if c.rank <= 10 and c != last.card)
        )
    return moves


def everything_seen(game, terms, moves, audience):
    station = Station(
        SqliteJournal(database.in_memory()),
        Customs(lambda: SOUTH),
        Language.ENGLISH,
        InlineAdvisor(),
    )
    table, desk = station.table, station.table.desk
    desk.commit(NewMatch(game, terms.rules, Way.TRACKED))
    desk.commit(StartDeal(terms, Way.TRACKED))
    for move in moves:
        desk.commit(Step(move))
    table.show(None)
    seen = [station.scene(), list(records(desk.match))]
    if audience is not None:
        phone = PhoneSeat(station, Seating(), audience)
        phone.ask_hint()
        seen.append(json.dumps(phone.view()))
    resting = desk.deal.hands[desk.deal.turn].known
    for scan in range(12 if len(resting) > 8 and desk.deal.stage is Stage.PLAY else 0):
        table.scan(
            Scan(
                desk.deal.turn,
                scan / 10,
                tuple(Sighting(str(n), card) for n, card in enumerate(resting)),
                "complete",
            )
        )
    seen.append(station.scene())
    for button, held in ((Button.HINT, False), (Button.PASS, True), (Button.HINT, True)):
        table.press(Press(None, button, 100, held))
        seen.append(station.scene())
    return seen, desk.deal


@pytest.mark.parametrize("audience", [None, SOUTH], ids=["shared", "south"])
@pytest.mark.parametrize(("game", "preset"), EVERY_PRESET)
def test_no_hidden_card_reaches_an_audience(game, preset, audience):
    chance = Random(preset)
    terms = opening_standing(PRESETS[game][preset]).terms(SOUTH)
    if game is Game.GUANDAN:
        terms = replace(terms, previous=finish(0, 2, 1, 3))
    steps = list(random_moves(terms, chance))
    dealt, really_changed = 4 * steps[0][1].hand_size, 0
    for length in (60, *range(dealt, dealt + 6), dealt + 19, dealt + 40):
        moves, truth = [move for move, _ in steps[:length]], steps[length][1]
        real, _ = everything_seen(game, terms, moves, audience)
        other, deal = everything_seen(
            game, terms, reshuffled(terms, moves, truth, audience, chance), audience
        )
        assert other == real
        really_changed += any(
            not contains(a.known, b.known) for a, b in zip(truth.hands, deal.hands, strict=True)
        )
    assert really_changed >= 8
