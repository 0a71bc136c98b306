"""Reshuffle every card that an audience may not see, and its view must not change."""

import json
from dataclasses import replace
from random import Random

import pytest

from controller.exchange.export import records
from controller.rules.cards import PACK, contains, minus
from controller.rules.deal import Stage, apply_all
from controller.rules.games import PRESETS, Game, opening_standing
from controller.rules.guandan.tribute import tribute_due
from controller.rules.moves import Bury, Draw, NameTrump, ReturnTribute, TrackingMode
from controller.rules.refusals import Refusal
from controller.rules.seats import SEATS
from controller.sim.surface import PIECES
from controller.station.phones.seat import PhoneSeat
from controller.station.phones.seating import Seating
from controller.station.watch.referee import faces_on
from controller.table.commands import EnterCards, SensorState
from controller.table.events import MoveRefused
from harness.bench import Bench
from harness.menus import tap_menu
from harness.positions import (
    EAST,
    SOUTH,
    cards,
    finish,
    guandan_terms,
    random_moves,
    shengji_terms,
)
from harness.presets import DEFAULTS_QUICK_OTHERS_SLOW


def public_by_rule(deal):
    """Return what the rules make public, such as tribute and a failed throw's forced cards."""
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
    """Return the same public moves, with the cards that `audience` has not seen dealt anew."""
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
        deal = apply_all(terms.open(TrackingMode.TRACKED), tried)
        if not isinstance(deal, Refusal) and public_by_rule(deal) == public_by_rule(truth):
            moves = tried
            if chance.random() < 0.04:
                break
    if (
        truth.stage is Stage.RETURN
        and isinstance(last := moves[-1], ReturnTribute)
        and last.seat is not audience
    ):
        held = apply_all(terms.open(TrackingMode.TRACKED), moves[:-1]).hands[last.seat].known
        moves[-1] = ReturnTribute(
            last.seat, next(c for c in held if c.rank <= 10 and c != last.card)
        )
    return moves


def everything_seen(game, terms, moves, audience):
    """Make the moves, and return all that the audience is shown and told, and the real deal."""
    bench = Bench(terms, TrackingMode.TRACKED)
    for move in moves:
        bench.table._keeper.move(move)
    bench.station.send(SensorState(frozenset()))
    seen = [replace(bench.table.view, config=None), bench.scene, list(records(bench.match))]
    if audience is not None:
        phone = PhoneSeat(bench.station, Seating(), audience)
        phone.ask_hint()
        seen.append(json.dumps(phone.view()))
    return [*seen, *screens_after_presses(bench), bench.events], bench.deal


def screens_after_presses(bench):
    """Yield the screen after asking for a hint, for an undo and for the menu."""
    for button, held in (("hint", False), ("pass", True), ("hint", True)):
        bench.press(None, button, held, wait=0)
        yield bench.scene


@pytest.mark.parametrize("audience", [None, SOUTH], ids=["shared", "south"])
@pytest.mark.parametrize(("game", "preset"), DEFAULTS_QUICK_OTHERS_SLOW)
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


def seen_while_face_down(bench, seat, text):
    """Return what the room is shown and told while cards lie unpressed, and after they leave."""
    seen = []
    for pause in (1, 3, 10):
        bench.lay(seat, text, wait=pause) if not seen else bench.wait(pause)
        seen.append((bench.scene, bench.station.menus.lamps))
    bench.press(None, "hint", wait=0)
    seen.append(bench.scene)
    bench.lift(seat, wait=6)
    return [*seen, bench.scene, bench.events]


@pytest.mark.parametrize(
    ("game", "before", "alike"),
    [
        ("guandan", ["S9"], ["SJ DJ CJ HJ", "S3 D7 CQ HK", "BJ BJ LJ LJ"]),
        ("guandan", ["S9"], ["S3", "SA", "H2"]),
        ("guandan", ["S9", "SK", "-", "-", "-"], ["S3 D3", "S3 D4"]),
        ("shengji", ["S9"], ["SK", "H3", "BJ"]),
        ("shengji", ["S9", "SA", "S3", "S4"], ["HK HK", "H3 C7", "H3 H7"]),
    ],
)
def test_cards_that_lie_face_down_on_a_pad_show_only_their_count(game, before, alike):
    views = []
    for text in alike:
        bench = getattr(Bench, game)()
        bench.play(*before)
        views.append(seen_while_face_down(bench, EAST, text))
    assert views[0][0][0].places[EAST].laid == len(alike[0].split())
    assert all(view == views[0] for view in views)


def test_a_level_card_that_lies_face_down_during_the_draw_is_not_shown_as_a_bid():
    views = [seen_while_face_down(Bench(shengji_terms()), EAST, text) for text in ("H2", "C9")]
    assert views[0] == views[1]


def test_mending_an_unpressed_play_does_not_show_it():
    bench = Bench.guandan()
    bench.act("S SJ DJ CJ HJ")
    bench.menu("mend_last")
    assert (bench.asked, faces_on(bench.scene)) == ("picker", set())


@pytest.mark.parametrize("keys", [("result", "0", "2", "1"), ("score_only", "yes", "0", "2", "1")])
def test_the_players_result_is_announced_while_unpressed_cards_lie_unshown(keys):
    bench = Bench.guandan()
    bench.act("S SJ DJ")
    tap_menu(bench.station, *keys, now=bench.now)
    assert (bench.asked, faces_on(bench.scene)) == ("result", set())


def test_a_last_hand_put_down_on_a_pad_looks_the_same_whether_or_not_it_is_a_legal_play():
    views = []
    for last in ("SK DK CK", "S9 DJ CA"):
        bench = Bench.guandan()
        for ranks, end in (("345", ["SQ DQ CQ", "-", "-", "-"]), ("678", [])):
            for rank in ranks:
                bench.play(" ".join(f"{suit}{rank}" for suit in "SSDDCCHH"))
                bench.play(*"-" * (3 - len(bench.deal.out)))
                bench.sweep()
            bench.play(*end)
        views.append(seen_while_face_down(bench, bench.deal.turn, last))
    assert views[0] == views[1]


def test_an_unpressed_trick_counts_once_it_is_gathered_and_its_faces_are_never_shown():
    bench = Bench.shengji()
    bench.act("S S9; E SA; N SK; W ST")
    assert bench.scene.header.gauge.value == 0
    bench.sweep()
    assert bench.scene.header.gauge.value == 20
    assert [event.move.cards for event in bench.events[-4:]] == [()] * 4
    assert not any(
        place.cards
        for scene in (bench.scene, *screens_after_presses(bench))
        for place in scene.places
    )
    bench.menu("mend_play", "yes")
    assert bench.scene.panel.choices[0].value == "West  cards: 1"


def phone_after(bench, text):
    """Return what East's phone and the screen tell East, once South has rested a card on a pad."""
    phone = PhoneSeat(bench.station, seating := Seating(), EAST)
    seating.hands[EAST] = cards("H4 H9 C5 CK D6 DA")
    bench.lay(SOUTH, text, wait=3)
    phone.ask_hint()
    seen = [json.dumps(phone.view())]
    bench.press(EAST, "hint", wait=0)
    seen.append(bench.scene)
    typed = bench.station.send(EnterCards(EAST, cards("C5")))
    return [*seen, [event for event in typed if isinstance(event, MoveRefused)]]


@pytest.mark.parametrize(
    ("start", "alike"),
    [
        pytest.param(lambda: Bench(shengji_terms()), ["H2", "C2", "C9"], id="bid"),
        pytest.param(Bench.guandan, ["S3", "SA"], id="lead"),
        pytest.param(lambda: Bench.guandan(["S3 SA", "C5", "", ""]), ["S3", "SA"], id="scanned"),
    ],
)
def test_a_phone_learns_nothing_of_a_card_that_rests_face_down_on_another_pad(start, alike):
    views = [phone_after(start(), text) for text in alike]
    assert all(view == views[0] for view in views)


def test_a_phone_drops_its_own_unpressed_cards_from_its_hand():
    bench = Bench.guandan(["S3 D3", "", "", ""])
    phone = PhoneSeat(bench.station, Seating(), SOUTH)
    bench.act("S S3 D3")
    view = phone.view()
    assert (view["count"], sum(map(len, view["groups"])), view["note"]) == (25, 25, "")


@pytest.mark.parametrize("game", ["guandan", "shengji"])
def test_scanned_cards_that_are_laid_with_no_press_show_as_backs_and_pass_the_turn(game):
    bench = Bench(guandan_terms() if game == "guandan" else shengji_terms(), TrackingMode.TRACKED)
    size = bench.deal.hand_size
    for seat in SEATS:
        for piece in PIECES[seat::4][:size]:
            bench.lay(seat, [piece], wait=0.4)
            bench.lift(seat, wait=0)
    bench.wait(5)
    if game == "shengji":
        bench.decide(NameTrump(None, SOUTH), Bury())
    leader = bench.deal.turn
    bench.lay(leader, [PIECES[leader]], wait=2)
    assert bench.deal.hands[leader.next].complete
    assert (bench.scene.places[leader].laid, bench.station.menus.lamps) == (1, (leader.next,))
