from dataclasses import replace

import pytest

from controller.rules import refusals
from controller.rules.cards import Card, parse_rank
from controller.rules.deal import Stage, apply_all
from controller.rules.guandan.readings import beats, readings
from controller.rules.guandan.standing import GuandanStanding
from controller.rules.moves import (
    Claim,
    GoOut,
    PayTribute,
    Play,
    Resist,
    ReturnTribute,
    TrackingMode,
)
from controller.rules.seats import Team
from harness.positions import (
    EAST,
    HOME,
    NORTH,
    SOUTH,
    WEST,
    after,
    attempt,
    cards,
    draws,
    filled,
    finish,
    guandan,
    guandan_terms,
)

TWO = parse_rank("2")


def names(text, level="2"):
    return [f"{r.kind} {r.rank.code}" for r in readings(cards(text), parse_rank(level))]


@pytest.mark.parametrize(
    ("text", "level", "expected"),
    [
        ("H2", "2", ["single 2"]),
        ("H2 H2", "2", ["pair 2"]),
        ("LJ BJ", "2", []),
        ("BJ H6", "6", []),
        ("LJ LJ BJ BJ", "2", ["joker_bomb BJ"]),
        ("S9 D9 C9 BJ BJ", "2", ["full_house 9"]),
        ("S9 D9 C9 BJ H2", "2", []),
        ("S5 D6 C7 S8 H2", "2", ["straight 9", "straight 8"]),
        ("S6 D6 SK DK H2", "2", ["full_house K", "full_house 6"]),
        ("S7 D7 S8 D8 H2 H2", "2", ["plate 8", "tube 9", "tube 8"]),
        ("S9 D9 C9 H2 H2", "2", ["bomb 9", "full_house 9"]),
        (
            "S5 S6 S7 S8 H2",
            "2",
            ["straight_flush 9", "straight_flush 8", "straight 9", "straight 8"],
        ),
        ("H5 H6 H7 H8 H2", "2", ["straight_flush 9", "straight_flush 8"]),
        ("S5 S6 S7 S8 S9", "2", ["straight_flush 9"]),
        ("SA D2 C3 S4 S5", "2", ["straight 5"]),
        ("SJ DQ CK SA S2", "2", []),
        ("S3 D4 C5 S6 S7 D8", "2", []),
        ("S3 D3 C3 S4 D4 C4 S5 S6", "2", []),
        ("S3 D4 C5 S6 S7", "5", ["straight 7"]),
        ("H8 DJ SQ CK CA", "8", ["straight A"]),
        ("SA DA CA S2 D2 C2", "7", ["plate 2"]),
    ],
)
def test_readings_strongest_first(text, level, expected):
    assert names(text, level) == expected


def test_bombs_climb_with_the_straight_flush_between_five_and_six():
    ladder = [
        "BJ BJ",
        "S3 D3 C3 H3",
        "SA DA CA HA",
        "S2 D2 C2 S2",
        "S3 D3 C3 H3 S3",
        "SA S2 S3 S4 S5",
        "ST SJ SQ SK SA",
        "S3 S3 D3 D3 C3 C3",
        "S3 S3 D3 D3 C3 C3 H3 H3 H2 H2",
        "LJ LJ BJ BJ",
    ]
    plays = [readings(cards(text), TWO)[0] for text in ladder]
    for low, weak in enumerate(plays):
        assert [beats(other, weak, TWO) for other in plays] == [
            high > low for high in range(len(plays))
        ]


def test_the_level_rank_outranks_the_ace_but_not_in_a_run():
    assert after(guandan(level="5"), "SA", "S5").top.seat is EAST
    low = attempt(after(guandan(level="5"), "S2 D3 C4 S5 S6"), "SA D2 C3 D4 D5")
    assert isinstance(low, refusals.DoesNotBeat)


def test_a_pass_does_not_close_a_trick_that_others_may_still_beat():
    deal = after(guandan(), "S3", "S4", "S5", "-")
    assert (deal.turn, deal.top.seat) == (SOUTH, NORTH)


def test_the_partner_leads_only_after_every_remaining_seat_has_passed():
    deal = after(guandan(1, 5, 5, 5), "S3", "-", "-")
    assert (deal.turn, deal.top.seat) == (WEST, SOUTH)
    deal = after(deal, "-")
    assert (deal.turn, deal.top) == (NORTH, None)


def test_a_leader_must_play():
    assert attempt(guandan(), "-") == refusals.MustPlay()


def test_a_third_copy_is_refused_with_no_hand_known():
    assert attempt(after(guandan(), "SA SA", "-", "-", "-"), "SA") == refusals.ThirdCopy("SA")


@pytest.mark.parametrize(("east", "west", "third"), [(3, 2, WEST), (2, 3, EAST), (2, 2, WEST)])
def test_after_a_double_fewer_cards_is_third_then_the_next_to_act(east, west, third):
    result = after(guandan(1, east, 1, west), "S3", "-", "S4").result
    assert result.gone_out == (SOUTH, NORTH)
    assert result.order[2] is third


def test_a_players_word_takes_them_out():
    deal = guandan()
    assert deal.apply(replace(deal.lay(SOUTH, cards("S3")), out=True)).out == (SOUTH,)


def test_a_claim_gives_the_claimants_the_next_places():
    deal = after(guandan(1, 9, 2, 4), "S3").apply(Claim(Team.EAST_WEST))
    assert deal.result == finish(0, 3, 1, 2)


def test_score_only_asks_for_third_place_only_where_tribute_needs_it():
    double = [GoOut(SOUTH), GoOut(NORTH)]
    assert apply_all(guandan_terms().open(TrackingMode.SCORE_ONLY), double).result is None
    assert apply_all(
        guandan_terms(double_tribute="by_card").open(TrackingMode.SCORE_ONLY), double
    ).result.double


def dealt(*hands, previous, **terms):
    deal = guandan_terms(previous=finish(*previous), **terms).open(TrackingMode.TRACKED)
    return apply_all(deal, draws(filled(27, *hands)))


def test_tribute_is_the_highest_card_but_no_wildcard():
    deal = dealt("BJ BJ LJ LJ", "S7 S7 D7 D7 C7 C7", "", "H7 SA", previous=(0, 1, 2, 3), level="7")
    assert attempt(deal, "H7") == attempt(deal, "SK") == refusals.ShortTribute()
    assert attempt(after(deal, "SA"), "BJ") == refusals.BadReturn()
    deal = after(deal, "SA", "S2")
    assert (deal.turn, deal.hands[WEST].count) == (WEST, 27)
    assert "S2" in deal.hands[WEST].known


def test_each_loser_of_a_double_with_one_big_joker_resists():
    deal = dealt("", "BJ", "", "BJ", previous=(2, 0, 1, 3))
    assert (deal.resisted, deal.stage, deal.turn) == (True, Stage.PLAY, NORTH)


def test_a_lone_payer_needs_both_big_jokers():
    deal = dealt("", "BJ", "", "BJ", previous=(0, 1, 2, 3))
    assert deal.apply(Resist()) == refusals.CannotResist()


@pytest.mark.parametrize(
    ("pairing", "east", "west", "pays_first", "leader"),
    [
        ("by_place", "SA", "SK", WEST, EAST),
        ("by_place", "SA", "DA", WEST, WEST),
        ("by_card", "SK", "SA", WEST, WEST),
        ("by_card", "SA", "DA", EAST, EAST),
    ],
)
def test_double_tribute(pairing, east, west, pays_first, leader):
    deal = guandan(previous=finish(0, 2, 1, 3), double_tribute=pairing)
    paid = [PayTribute(EAST, Card(east)), PayTribute(WEST, Card(west))]
    deal = apply_all(
        deal, [*paid, ReturnTribute(NORTH, Card("S3")), ReturnTribute(SOUTH, Card("S4"))]
    )
    assert next(p.payer for p in deal.payments if p.receiver is SOUTH) is pays_first
    assert deal.turn is leader


def test_two_shown_big_jokers_refuse_tribute_on_a_watched_table():
    assert after(guandan(previous=finish(0, 1, 2, 3)), "BJ BJ").resisted
    assert after(guandan(previous=finish(0, 2, 1, 3)), "BJ", "BJ").resisted


def test_a_later_card_proves_a_short_tribute():
    deal = after(guandan(previous=finish(0, 1, 2, 3)), "SK", "S2")
    assert not after(deal, "S2").fouls(), "the returned card proves nothing"
    assert after(deal, "SA").fouls() == [refusals.Foul(WEST, None, refusals.ShortTribute())]


def test_a_big_joker_elsewhere_proves_a_false_refusal():
    deal = after(guandan(previous=finish(0, 1, 2, 3)).apply(Resist()), "BJ")
    assert deal.fouls() == [refusals.Foul(WEST, None, refusals.CannotResist())]


def test_a_declared_reading_must_fit_the_cards():
    pair = readings(cards("S3 D3"), TWO)[0]
    assert guandan().apply(Play(SOUTH, cards("S4 D4"), pair)) == refusals.WrongReading()


@pytest.mark.parametrize(
    ("levels", "failures", "owner", "order", "options", "expected"),
    [
        ("22", (0, 0), 0, (0, 2, 1, 3), {}, ("52", (0, 0))),
        ("22", (0, 0), 0, (1, 0, 3, 2), {}, ("24", (0, 0))),
        ("22", (0, 0), 0, (0, 1, 3, 2), {}, ("32", (0, 0))),
        ("K2", (0, 0), 0, (0, 2, 1, 3), {}, ("A2", (0, 0))),
        ("A2", (0, 0), 0, (0, 1, 2, 3), {}, 0),
        ("A2", (0, 0), 0, (0, 1, 3, 2), {}, ("A2", (1, 0))),
        ("A2", (2, 0), 0, (0, 1, 3, 2), {}, ("22", (0, 0))),
        ("A2", (2, 0), 0, (0, 1, 3, 2), {"ace_failures_to_reset": None}, ("A2", (3, 0))),
        ("AA", (0, 0), 1, (0, 2, 1, 3), {}, ("AA", (0, 1))),
        ("AA", (0, 0), 1, (0, 2, 1, 3), {"ace_wins_in": "any_deal"}, 0),
        ("A2", (0, 0), 1, (1, 0, 2, 3), {}, ("A3", (1, 0))),
        ("A2", (0, 0), 1, (1, 0, 2, 3), {"ace_fails_in": "own_deal"}, ("A3", (0, 0))),
    ],
)
def test_levels(levels, failures, owner, order, options, expected):
    before = GuandanStanding(
        rules=replace(HOME, **options),
        levels=tuple(map(parse_rank, levels)),
        failures=failures,
        owner=Team(owner),
    )
    now = before.after(finish(*order))
    if now.winner is None:
        assert ("".join(level.code for level in now.levels), now.failures) == expected
        assert now.terms(SOUTH).level is now.levels[order[0] % 2]
    else:
        assert now.winner == expected
