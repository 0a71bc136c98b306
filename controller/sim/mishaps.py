"""How the people at a simulated table behave, and how good their equipment is.

Each evening draws its own values from broad ranges. Nobody has measured a real table.
"""

from dataclasses import dataclass, field, fields
from enum import StrEnum
from math import exp, log
from random import Random
from typing import Any


def _rate(usual: float) -> Any:
    """Declare a habit that careful players lack, with its usual rate among those who have it."""
    return field(default=0.0, metadata={"usual": usual})


def between(rng: Random, least: float, most: float) -> float:
    """Draw a value for which every doubling within the range is equally likely."""
    return exp(rng.uniform(log(least), log(most)))


@dataclass(frozen=True, slots=True)
class PlayerHabits:
    # Of plays: a card lies under another, they come in several goes, they are barely fanned,
    # they lie at the pad's edge, off it or on a neighbour's, or they are lifted again or early.
    hidden: float = _rate(0.015)
    several_goes: float = _rate(0.15)
    unfanned: float = _rate(0.05)
    at_the_edge: float = _rate(0.03)
    off_the_pad: float = _rate(0.002)
    on_another_pad: float = _rate(0.002)
    laid_again: float = _rate(0.015)
    lifted_early: float = _rate(0.02)
    # Of turns.
    second_thoughts: float = _rate(0.02)
    out_of_turn: float = _rate(0.008)
    hand_dips: float = _rate(0.05)
    hand_put_down: float = _rate(0.015)
    hand_counted: float = _rate(0.05)
    card_dropped: float = _rate(0.006)
    card_left_lying: float = _rate(0.004)
    tag_answers_late: float = _rate(0.008)
    card_tapped: float = _rate(0.006)
    old_cards_handled: float = _rate(0.008)
    long_think: float = _rate(0.01)
    tea_break: float = _rate(0.002)
    wrong_press: float = _rate(0.01)
    # Of tricks.
    left_lying: float = _rate(0.45)
    shengji_left_lying: float = _rate(0.04)
    lifted_at_next_turn: float = _rate(0.4)
    lifted_when_beaten: float = _rate(0.08)
    gathered_on_pad: float = _rate(0.35)
    led_before_clearing: float = _rate(0.15)
    cleared_one_by_one: float = _rate(0.5)
    followed_at_once: float = _rate(0.25)
    looked_at_again: float = _rate(0.015)
    # Of hands.
    drawn_onto_pad: float = _rate(0.15)
    sorted_on_pad: float = _rate(0.15)
    bomb_parked: float = _rate(0.15)
    discards_on_pad: float = _rate(0.2)
    rest_shown: float = _rate(0.6)
    # Of the chances to do so.
    run_out: float = _rate(0.5)
    claimed: float = _rate(0.5)
    conceded: float = _rate(0.1)
    bid_unseen: float = _rate(0.2)
    # Of deals.
    tribute_by_hand: float = _rate(0.3)
    tribute_left_lying: float = _rate(0.2)
    kitty_on_pad: float = _rate(0.3)
    points_on_pad: float = _rate(0.3)
    points_counted: float = _rate(0.4)
    gone_over: float = _rate(0.1)
    dealt_again: float = _rate(0.03)
    shuffled_on_one_pad: float = _rate(0.4)
    shuffled_off_the_pads: float = _rate(0.6)
    unplugged: float = _rate(0.05)
    restart: float = _rate(0.05)
    # Of plays and passes: the player presses for it.
    presses: float = 0

    @staticmethod
    def drawn(rng: Random, severity: float) -> "PlayerHabits":
        rates = {
            each.name: min(1, usual * rng.lognormvariate(log(severity), 0.7))
            for each in fields(PlayerHabits)
            if (usual := each.metadata.get("usual")) and rng.random() < 0.55
        }
        return PlayerHabits(**rates, presses=rng.choice([0] * 6 + [rng.random(), 1]))


@dataclass(frozen=True, slots=True)
class Tempo:
    """Median seconds."""

    think: float = 1.8
    passing: float = 0.9
    # From a trick's end until it is gathered, and from the draw's start until its end.
    linger: float = 1.6
    draw: float = 18
    # The logarithm of a pause has this standard deviation.
    spread: float = 0.3

    @staticmethod
    def drawn(rng: Random) -> "Tempo":
        think = between(rng, 0.6, 5.5)
        return Tempo(
            think,
            think * between(rng, 0.2, 0.8),
            between(rng, 0.4, 3),
            between(rng, 8, 60),
            rng.uniform(0.05, 0.7),
        )


@dataclass(frozen=True, slots=True)
class Readers:
    # In decibels: what a lone tag has to spare, and what it loses for each tenfold of coils
    # that lie on it, how much one laying differs from the next, and one sweep from the next.
    headroom: float = 30
    detuning: float = 24
    placing: float = 0
    noise: float = 1
    # Of answers, and of sweeps: one is lost, one is cut short, a distant tag answers.
    missed: float = 0
    cut_short: float = 0
    stray: float = 0
    # Of layings: the next pad reads the card too.
    cross_read: float = 0
    # Of a tag's seconds on a pad: it falls silent for a while.
    dropout: float = 0
    weak_tags: int = 0
    dead_tags: int = 0
    # Seconds for the sweep of an empty pad, and for each tag. One reader may serve all pads.
    sweep_seconds: float = 0.1
    tag_seconds: float = 0
    multiplexed: bool = False

    @staticmethod
    def drawn(rng: Random, severity: float) -> "Readers":
        def sometimes(least: float, most: float) -> float:
            return (rng.random() < 0.6) * between(rng, least, most) * severity

        noise, detuning = between(rng, 0.6, 3), rng.uniform(10, 18)
        multiplexed = rng.random() < 0.45
        return Readers(
            headroom=0.32 * detuning + 2.5 * noise + rng.uniform(6, 12),
            detuning=detuning,
            placing=rng.uniform(0.5, 2.5),
            noise=noise,
            missed=min(0.3, sometimes(0.005, 0.04 if multiplexed else 0.15)),
            cut_short=sometimes(0.005, 0.04),
            stray=sometimes(0.001, 0.015),
            cross_read=sometimes(0.005, 0.03),
            dropout=sometimes(0.001, 0.015),
            weak_tags=round(sometimes(0.5, 3)),
            dead_tags=rng.random() < 0.15 * severity,
            sweep_seconds=between(rng, 0.05, 0.25 if multiplexed else 0.15),
            tag_seconds=rng.choice([0, 1, 1, 1]) * between(rng, 0.01, 0.03),
            multiplexed=multiplexed,
        )


@dataclass(frozen=True, slots=True)
class Evening:
    """By default, careful players at perfect readers."""

    habits: PlayerHabits = PlayerHabits()
    tempo: Tempo = Tempo()
    readers: Readers = Readers()

    @staticmethod
    def drawn(rng: Random, severity: float) -> "Evening":
        habits, readers = PlayerHabits.drawn(rng, severity), Readers.drawn(rng, severity)
        return Evening(habits, Tempo.drawn(rng), readers)


class Mishaps(StrEnum):
    NONE = "none"
    TYPICAL = "typical"
    HARSH = "harsh"

    def evening(self, rng: Random) -> Evening:
        if self is Mishaps.NONE:
            return Evening()
        return Evening.drawn(rng, 1 if self is Mishaps.TYPICAL else 3)
