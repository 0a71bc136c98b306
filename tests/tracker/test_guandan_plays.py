"""Guandan as people play it, on pads. Nobody presses anything unless a test says so."""

import pytest

from controller.rules.deal import Stage
from controller.rules.moves import PlayKind
from controller.sim.surface import PIECES, PhysicalCard
from controller.storage import evidence
from controller.table.commands import EnterCards
from controller.table.events import FoulCalled
from controller.tracker.evidence import Guess, Laid, Sighting
from harness.bench import Bench
from harness.positions import EAST, NORTH, SOUTH, WEST, cards, finish, guandan_terms


@pytest.fixture
def bench():
    return Bench.guandan()


def eight(rank):
    return " ".join(f"{suit}{rank}" for suit in "SSDDCCHH")


def test_spoken_passes_are_inferred_from_who_plays_next(bench):
    bench.act("S C3; W C9; sweep; W D4")
    assert bench.record == ["S C3", "E -", "N -", "W C9", "S -", "E -", "N -", "W D4"]


def test_whoever_plays_first_leads_the_first_deal():
    bench = Bench(guandan_terms())
    bench.act("N S3")
    assert bench.record == ["N S3"]


def test_the_partner_leads_after_a_seat_goes_out_on_spoken_passes(bench):
    bench.act(f"S {eight(6)}; sweep; S {eight(7)}; sweep; S {eight(8)}; sweep; S SQ DQ CQ; sweep")
    bench.act("N C4; E CT")
    assert (bench.deal.out, bench.plays[-2:], bench.deal.gaps) == ((SOUTH,), ["N C4", "E CT"], ())


def test_the_partners_lead_shows_that_a_seat_with_a_card_unseen_is_out(bench):
    bench.lay(SOUTH, eight(6), hidden=1, wait=2)
    bench.act(f"sweep; S {eight(7)}; sweep; S {eight(8)}; sweep; S SQ DQ CQ; sweep; N C4; E CT")
    assert (bench.deal.out, bench.deal.gaps) == ((SOUTH,), ())


def test_a_play_laid_in_two_goes_is_one_play(bench):
    bench.lay(SOUTH, "S3 D4 C5", wait=1.5)
    bench.act("S H6 S7; E S8 D9 CT HJ SQ")
    assert bench.plays == ["S C5 D4 H6 S3 S7", "E CT D9 HJ S8 SQ"]


def test_a_card_that_comes_to_light_amends_its_play(bench):
    bench.lay(SOUTH, "S3 D3 C3 H3 S3", hidden=1, wait=2)
    bench.spread()
    assert bench.deal.top.reading.size == 5


def test_the_same_seats_card_after_a_round_of_passes_is_a_new_lead(bench):
    bench.lay(SOUTH, "S3", wait=6)
    bench.lay(SOUTH, "D3")
    assert bench.plays == ["S S3", "S D3"]


def test_a_card_that_nobody_saw_is_counted_and_left_unnamed(bench):
    bench.lay(SOUTH, "S3 D3", hidden=1, wait=2)
    bench.act("E S4 D4; N S9 D9")
    assert (bench.plays[0], bench.deal.hands[SOUTH].count) == ("S D3 ?", 25)


def test_a_card_that_answers_only_after_the_next_play_joins_its_own(bench):
    bench.lay(SOUTH, "S3 D3", hidden=1, wait=2)
    bench.act("E S4 D4")
    bench.spread()
    assert bench.plays == ["S D3 S3", "E D4 S4"]


def test_a_play_whose_tag_answers_late_is_put_in_its_turn(bench):
    bench.act("S S3")
    bench.lay(EAST, "S8", hidden=1, wait=1.5)
    bench.lay(NORTH, "SK", wait=0.8)
    bench.spread()
    bench.act("W SA")
    assert bench.plays == ["S S3", "E S8", "N SK", "W SA"]


def test_leftovers_are_not_new_even_on_another_pad(bench):
    old = bench.lay(SOUTH, "S3", wait=5)
    bench.act("S D3")
    bench.lift(SOUTH, old, wait=0)
    bench.lay(EAST, [*old, *bench.pieces("S4")])
    assert bench.plays == ["S S3", "S D3", "E S4"]


def test_a_neighbours_tag_that_strays_now_and_then_is_ignored(bench):
    bench.act("S S3")
    stray = bench.lay(EAST, "SK")[0]
    for _ in range(6):
        bench.lay(NORTH, [stray], wait=0.1)
        bench.lift(NORTH, wait=0.2)
    assert bench.plays == ["S S3", "E SK"]


def test_a_tag_that_two_pads_read_alike_lies_with_its_fellows(bench):
    bench.act("S S3 D3")
    pair = bench.lay(NORTH, "S9 D9", wait=0)
    bench.lay(EAST, pair[:1], wait=2)
    assert bench.plays == ["S D3 S3", "N D9 S9"]


def test_a_tag_that_falls_silent_for_a_while_was_not_taken_back(bench):
    bench.act("S S3")
    bench.hidden |= set(bench.lay(EAST, "S9"))
    bench.act("N SJ")
    bench.spread()
    assert bench.plays == ["S S3", "E S9", "N SJ"]


def test_a_play_that_is_taken_back_can_be_made_later(bench):
    bench.act("S S3")
    card = bench.lay(EAST, "ST", wait=1.5)
    bench.lift(EAST)
    bench.act("N SQ; sweep; N D4")
    bench.lay(EAST, card, wait=2)
    bench.act("N DK")
    assert bench.plays == ["S S3", "N SQ", "N D4", "E ST", "N DK"]


def test_a_play_that_seemed_to_stand_is_revised_when_its_tags_come_back(bench):
    bench.act("S S3 D3")
    pair = bench.lay(EAST, "S5 D5", wait=2)
    bench.act("N SQ DQ")
    bench.lift(EAST, wait=2)
    bench.act("sweep; N D4; W D6; sweep; W C4 H4")
    assert "E D5 S5" in bench.plays
    bench.lay(EAST, pair, wait=2)
    bench.act("N D9 C9; sweep")
    assert bench.plays[:2] + bench.plays[-2:] == ["S D3 S3", "N DQ SQ", "E D5 S5", "N C9 D9"]


def test_a_hand_at_rest_is_no_play(bench):
    bench.act("S S3; E S4 S5 S6 S7 S8 S9 ST SJ SQ SK SA C4; N C9")
    assert (bench.plays, bench.scene.places[EAST].laid) == (["S S3", "N C9"], 0)


def test_a_bomb_that_is_parked_and_picked_up_again_is_no_play(bench):
    bench.act("S C4; E S8 D8 C8 H8; W C7; S CK")
    bench.lift(EAST, wait=3)
    assert bench.plays == ["S C4", "W C7", "S CK"]


def test_a_card_of_another_deck_is_no_play(bench):
    bench.tags["AA"] = Sighting("AA", (Guess(*cards("S9")),), deck="other")
    bench.act("S S3")
    bench.lay(EAST, [PhysicalCard("AA", *cards("S9"))], wait=2)
    bench.act("N S4")
    assert bench.plays == ["S S3", "N S4"]


def test_the_deals_deck_is_the_one_that_most_plays_are_of():
    bench = Bench(guandan_terms())
    bench.tags["AA"] = Sighting("AA", (Guess(*cards("S9")),), deck="other")
    bench.lay(WEST, [PhysicalCard("AA", *cards("S9"))], wait=2)
    bench.act("S S3; N S4")
    assert bench.plays == ["S S3", "N S4"]


def test_plays_that_nobody_saw_are_a_gap_and_the_next_lead_picks_the_deal_up(bench):
    bench.act("S SK; sweep")
    bench.offline |= {0, 1, 2, 3}
    bench.wait(6)
    assert bench.scene.prompt.text == "Check the cable of South's reader"
    bench.offline.clear()
    bench.act("W C4 D4; S C6 D6; E C9 D9")
    assert bench.plays == ["S SK", "W C4 D4", "S C6 D6", "E C9 D9"]
    assert len(bench.deal.gaps) == 1


def test_a_wildcards_weaker_reading_shows_in_what_beats_it(bench):
    bench.act("S S6 D6 SK DK H2; E S9 D9 C9 S3 D3")
    assert [action.reading.rank.code for action in bench.deal.actions] == ["6", "9"]


@pytest.mark.parametrize("pressed", [False, True])
def test_a_play_that_does_not_beat_is_called_once_and_the_table_goes_on(bench, pressed):
    for seat, text in enumerate(["S9", "S4", "S6", "S7"]):
        bench.lay(seat, text)
        bench.press(seat) if pressed else bench.wait()
    assert bool(bench.heard(FoulCalled)) is pressed, "unpressed cards may lie face down"
    bench.act("sweep; W C3; S C5; sweep; S D3")
    (called,) = bench.heard(FoulCalled)
    assert (called.foul.seat, called.foul.refusal.reason) == (EAST, "does_not_beat")
    assert (bench.plays[1:3], bench.asked) == (["E S4", "N S6"], None)


def test_an_illegal_play_that_is_pressed_for_is_named_and_can_be_taken_back(bench):
    bench.play("S9", "S4")
    assert bench.scene.prompt.advice == "East: that does not beat Single 9"
    bench.lift(EAST, wait=2)
    bench.act("E SK")
    assert (bench.plays, bench.scene.prompt.tone) == (["S S9", "E SK"], "plain")


def test_a_press_may_come_before_its_cards(bench):
    bench.press(SOUTH, wait=0.5)
    bench.lay(SOUTH, "S3", wait=0.2)
    bench.lay(SOUTH, "D3")
    assert bench.scene.places[SOUTH].caption == "Pair 3"


def test_passes_that_are_pressed_before_the_cards_are_read_lose_nothing(bench):
    bench.lay(SOUTH, "S3", wait=0.1)
    for seat in (EAST, NORTH, WEST):
        bench.press(seat, "pass", wait=0)
    bench.act("sweep; S S4")
    assert bench.plays == ["S S3", "S S4"]


def test_repeated_and_mistaken_presses_cost_nothing(bench):
    bench.play("S3")
    for seat, button in [(SOUTH, "play"), (EAST, "pass"), (EAST, "pass"), (NORTH, "play")]:
        bench.press(seat, button)
    assert (bench.record, bench.scene.prompt.tone) == (["S S3", "E -"], "plain")
    bench.press(NORTH, "pass", wait=3)
    bench.act("N S8; W S9")
    assert bench.record == ["S S3", "E -", "N S8", "W S9"]


def test_a_seat_that_presses_pass_has_not_played_what_lies_before_it(bench):
    bench.act("S S3; E S9")
    bench.press(EAST, "pass")
    assert bench.record == ["S S3", "E -"]


def test_a_shared_panel_passes_for_the_turn_and_confirms_the_last_cards(bench):
    bench.lay(SOUTH, "S3")
    bench.press(None, "pass")
    bench.lay(WEST, "S9")
    bench.press(None)
    assert bench.record == ["S S3", "E -", "N -", "W S9"]
    assert bench.scene.places[WEST].cards[0].rank == "9"


def test_hint_cycles_a_wildcards_readings_until_the_next_seat_acts(bench):
    bench.play("S7 D7 S8 D8 H2 H2")
    shown = []
    for _ in range(4):
        shown.append(bench.scene.places[SOUTH].caption)
        bench.press(SOUTH, "hint")
    assert shown == ["Plate 777888", "Tube 778899", "Tube 667788", "Plate 777888"]
    bench.play("-")
    bench.press(SOUTH, "hint")
    assert bench.deal.top.reading.kind is PlayKind.TUBE


def test_cards_that_were_read_outrank_cards_that_were_typed(bench):
    bench.station.send(EnterCards(SOUTH, cards("H9 H9")))
    bench.wait(2)
    bench.act("S CQ DQ")
    assert bench.plays == ["S CQ DQ"]


def test_a_typed_play_that_is_laid_later_is_one_play(bench):
    bench.station.send(EnterCards(SOUTH, cards("H4")))
    bench.wait(7)
    bench.lay(SOUTH, "H4", wait=6)
    bench.act("S D4")
    assert bench.plays == ["S H4", "S D4"]


def test_typing_adds_the_card_that_the_pad_missed(bench):
    bench.lay(SOUTH, "S3 D3", hidden=1)
    bench.station.send(EnterCards(SOUTH, cards("S3 D3")))
    assert bench.plays == ["S D3 S3"]


def test_a_restart_takes_the_same_accounts_up_again(bench):
    bench.act("S S3")
    card = bench.lay(EAST, "S5", wait=2)
    bench.act("N SQ")
    bench.lift(EAST, wait=2)
    bench.act("sweep; N D4")
    before = bench.match
    bench.restart()
    assert bench.match == before
    bench.wait(3)
    bench.lay(EAST, card, wait=2)
    bench.act("N D9; sweep")
    assert bench.plays == ["S S3", "N SQ", "N D4", "E S5", "N D9"]


def test_cards_that_lie_through_restarts_are_not_laid_again(bench):
    for seat, card in ((SOUTH, "S3"), (EAST, "S5"), (SOUTH, "SK")):
        bench.lay(seat, card, wait=2)
        bench.restart()
        bench.wait(1)
    bench.wait(3)
    notes = evidence.of_latest_deal(bench.connection)
    assert [len(note.cards) for note in notes if isinstance(note, Laid)] == [1, 1, 1]
    assert bench.plays == ["S S3", "E S5", "S SK"]


def test_a_trick_gathered_during_a_restart_has_left_before_the_next_lead(bench):
    bench.lay(SOUTH, "S3", wait=2)
    bench.lay(EAST, "S5", wait=2)
    bench.restart()
    bench.lying = [[] for _ in bench.lying]
    bench.wait(0.8)
    assert bench.table.lying == []


def owing():
    return Bench(guandan_terms(previous=finish(0, 1, 2, 3)))


def test_tribute_is_seen_and_the_returned_card_may_be_led_at_once():
    bench = owing()
    bench.lay(WEST, "SA", wait=2)
    bench.lift(WEST, wait=2)
    returned = bench.lay(SOUTH, "S3", wait=2)
    bench.lift(SOUTH, wait=0)
    bench.lay(WEST, [*returned, *bench.pieces("D3")], wait=2)
    bench.act("S S5 D5")
    (payment,) = bench.deal.payments
    assert (payment.card, payment.returned, bench.plays[0]) == ("SA", "S3", "W D3 S3")


def test_a_card_that_seemed_to_be_returned_may_be_played_by_another_seat():
    bench = owing()
    bench.act("W SA; sweep; S D8; sweep; W S3 D3")
    bench.unused = list(PIECES)
    bench.act("S D8 D8")
    assert (bench.deal.payments[0].returned, bench.plays) == ("D8", ["W D3 S3", "S D8 D8"])
    assert not bench.deal.fouls()


def test_after_tribute_from_hand_to_hand_the_payers_low_card_is_a_lead():
    bench = owing()
    bench.act("W S3; S S5")
    assert (bench.deal.stage, bench.plays) == (Stage.PLAY, ["W S3", "S S5"])


def test_after_tribute_from_hand_to_hand_the_payers_ace_is_a_lead_once_the_play_goes_on():
    bench = owing()
    bench.act("W SA; E BJ; sweep; E S3 D3; N S4 D4")
    assert bench.plays == ["W SA", "E BJ", "E D3 S3", "N D4 S4"]


def test_big_jokers_shown_one_after_the_other_refuse_tribute():
    bench = owing()
    bench.act("W BJ; W BJ; sweep; S S4; E S6")
    assert (bench.deal.resisted, bench.plays) == (True, ["S S4", "E S6"])


def test_players_who_lead_otherwise_than_their_rules_say_are_followed():
    bench = owing()
    bench.act("W SA; sweep; S S3; sweep; S D5 C5; E D8 C8; N DJ CJ")
    assert bench.plays == ["S C5 D5", "E C8 D8", "N CJ DJ"]


def test_a_press_takes_in_cards_that_were_put_down_earlier(bench):
    bench.lay(EAST, "S9 D9 C9 H9", wait=12)
    bench.act("S S3; N S5; W S7")
    bench.press(EAST)
    bench.act("sweep; E D4; N D6")
    assert bench.plays[-3:] == ["E C9 D9 H9 S9", "E D4", "N D6"]


def test_the_turn_and_the_counts_follow_unpressed_plays_at_once_and_go_back_with_them(bench):
    bench.act(f"S {eight(6)}; sweep; S {eight(7)}; sweep; S S3 D3")
    assert (bench.scene.places[SOUTH].count, bench.station.menus.lamps) == ("9 left", (EAST,))
    bench.act("E S4 D4")
    tried = bench.lay(SOUTH, "SK DK", wait=0.9)
    assert bench.scene.places[SOUTH].count == "7 left"
    bench.lift(SOUTH, tried, wait=2)
    assert (bench.scene.places[SOUTH].count, bench.station.menus.lamps) == ("9 left", (NORTH,))


def test_a_table_that_chooses_to_see_every_play_needs_no_press():
    bench = Bench.guandan(show_cards=True)
    bench.act("S S3 D3")
    assert (bench.scene.places[SOUTH].caption, bench.scene.places[SOUTH].laid) == ("Pair 3", 0)


def test_a_pass_as_the_next_seats_cards_land_comes_before_those_cards(bench):
    bench.play("S3")
    bench.lay(NORTH, "S9", wait=0.1)
    bench.press(EAST, "pass")
    bench.press(NORTH)
    assert (bench.record, bench.deal.turn) == (["S S3", "E -", "N S9"], WEST)
