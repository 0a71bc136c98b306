"""Whole events with mends, undos, swaps, withdrawals and late pairs at random."""

from functools import cache
from itertools import combinations
from random import Random

import pytest

from controller.rules.seats import TEAMS
from controller.tournament import changes
from controller.tournament.draws import next_draw
from controller.tournament.event_log import dependent_entries, replay
from controller.tournament.progress import is_over, planned_rounds
from controller.tournament.setup import Entrant, Format
from controller.tournament.sheet import final_sheet
from controller.tournament.standings import Ranker, standings
from controller.ui.views.event import warnings
from controller.words.text import Text
from controller.words.translation import Language, say
from harness.events import MemoryEventLog

# Up to this many entrants, the draws are checked against a search of every schedule.
SMALL = 8


def matchings(players, unmet):
    """Yield every way to pair all the players from the `unmet` pairs."""
    if not players:
        yield frozenset()
        return
    first, *others = players
    for other in (each for each in others if (first, each) in unmet):
        for rest in matchings([each for each in others if each != other], unmet):
            yield rest | {(first, other)}


@cache
def can_be_paired(players, unmet, seated, rounds):
    return rounds <= 0 or (
        len(unmet) >= rounds * seated // 2
        and any(
            can_be_paired(players, unmet - found, seated, rounds - 1)
            for field in combinations(players, seated)
            for found in matchings(field, unmet)
        )
    )


def schedule_exists(event):
    """Say whether the planned rounds can all be paired, by trying every schedule."""
    players, met = tuple(sorted(event.playing)), event.met()
    unmet = frozenset(two for two in combinations(players, 2) if frozenset(two) not in met)
    seated = len(players) - len(players) % event.setup.entrants_per_table
    left = planned_rounds(event) - len(event.rounds)
    return seated > 0 and can_be_paired(players, unmet, seated, left)


class RandomEvent:
    """An event of random size that is played with random mishaps, and checked as it goes."""

    def __init__(self, format_, seed):
        self.chance = chance = Random(f"{format_} {seed}")
        size = chance.choice(
            [chance.randint(4, SMALL), chance.randint(4, 14), chance.randint(4, 40)]
        )
        rounds = chance.choice([None, *chance.choices(range(1, min(size, 13)), k=2), size - 1])
        finalists = (
            chance.choice([None, 2, 3, 4, 8]) if format_ in ("swiss", "round_robin") else None
        )
        # Replaying a long log for each undo is slow, so the longest events have fewer mishaps.
        most_rounds = rounds or (size if format_ == "round_robin" else 7)
        self.mishap_chance = chance.choice([0, 0.1, 0.3]) * min(1, 60 / (size * most_rounds))
        names = [f"队{number}" for number in range(size)]
        self.log = MemoryEventLog(
            names,
            str(seed),
            format=format_,
            rounds=rounds,
            finalists=finalists,
            seeded=bool(seed % 2),
        )
        self.field = self.event.playing
        self.is_field_changed = False
        self.ranker = Ranker()

    @property
    def event(self):
        return self.log.event

    def play(self):
        for _ in range(60):
            self.is_field_changed |= self.event.playing != self.field
            if not self.draw():
                break
            for table in self.event.round.tables:
                if self.event.round and table in self.event.round.tables:
                    self.score(self.event.round, table)
                if self.chance.random() < self.mishap_chance:
                    self.chance.choice(
                        [self.mend, self.undo, self.swap, self.withdraw_or_return, self.enter_late]
                    )()
                    self.check_ranking()
            if self.chance.random() < self.mishap_chance / 3:
                self.log.commit(changes.End())
            self.check_ranking()
        assert replay(self.log.entries) == (self.event, set())

    def draw(self):
        """Enter any missing results, or else draw a round. Say whether the event goes on."""
        missing = [(r, table) for r in self.event.rounds for table in r.unfinished]
        if missing:
            assert isinstance(next_draw(self.event), Text)
            for played, table in missing:
                if played.number <= len(self.event.rounds):
                    self.score(played, table)
            return not self.event.ended
        before, drawn = self.event, next_draw(self.event)
        is_planned = not is_over(before) and len(before.rounds) < planned_rounds(before)
        is_planned &= not (before.round and before.round.knockout)
        is_free = before.setup.format in (Format.SWISS, Format.ROTATING)
        is_tried = is_planned and is_free and len(before.playing) <= SMALL
        if isinstance(drawn, Text):
            assert not (is_planned and not self.is_field_changed), drawn
            assert not (is_tried and schedule_exists(before)), drawn
            return False
        assert self.log.commit(drawn) is None
        assert not is_tried or schedule_exists(self.event) or not schedule_exists(before)
        assert drawn.knockout or len(self.event.met()) == len(before.met()) + len(
            self.event.round.tables
        ) * (1 + before.setup.is_for_singles)
        return True

    def score(self, played, table):
        chance, place = self.chance, played.place(table)
        if chance.random() < self.mishap_chance / 3:
            absent = chance.sample(played.tables[table].entrants, chance.choice([1, 1, 2]))
            return self.log.commit(changes.Forfeit(place, tuple(absent)))
        sheet = final_sheet((chance.randint(2, 15), chance.randint(2, 14)), chance.choice(TEAMS))
        return self.log.commit(changes.SetSheet(place, sheet, closes=True))

    def mend(self):
        places = [(played, table) for played in self.event.rounds[-3:] for table in played.tables]
        if places:
            self.score(*self.chance.choice(places))

    def undo(self):
        count = len(self.log.entries)
        number = self.chance.randrange(max(2, count - 12), count)
        also = dependent_entries(self.log.entries, number) if self.chance.random() < 0.5 else []
        self.log.commit(*map(changes.UndoChange, (number, *also)))
        # Without a swap that was made, the later rounds are not those that were looked ahead to.
        self.is_field_changed |= isinstance(
            self.log.entries[number].change, changes.Swap | changes.UndoChange
        )

    def swap(self):
        if self.event.round and len(seated := sorted(self.event.round.by_entrant)) > 1:
            self.log.commit(changes.Swap(self.event.round.number, *self.chance.sample(seated, 2)))

    def withdraw_or_return(self):
        who = self.chance.choice(sorted(self.event.entrants))
        self.log.commit(changes.Withdraw(who, who not in self.event.withdrawn))

    def enter_late(self):
        number = max(self.event.entrants) + 1
        self.log.commit(changes.Enter(number, (Entrant(f"晚{number}", (f"晚{number}",)),)))

    def check_ranking(self):
        assert self.ranker.standings(self.event) == standings(self.event)
        event, lost = self.event, set()
        for played in (each for each in event.rounds if each.knockout):
            assert lost.isdisjoint(played.by_entrant)
            for meeting in (each for each in played.meetings if each.done and each.winners):
                lost |= set(meeting.entrants) - set(meeting.winners)
        if lost:
            assert standings(event)[0].entrant not in lost
        if is_over(event):
            told = [say(each, Language.ENGLISH) for each in warnings(event)]
            for played in event.rounds:
                for table in played.unfinished:
                    start = f"Round {played.number} has no result for these tables: "
                    (line,) = (each for each in told if each.startswith(start))
                    assert str(table) in line.removeprefix(start).split()


@pytest.mark.parametrize("format_", Format)
@pytest.mark.parametrize(
    "seeds",
    [
        range(10),
        *(
            pytest.param(seeds, marks=pytest.mark.slow)
            for seeds in (range(10, 275), range(275, 525))
        ),
    ],
    ids=str,
)
def test_the_planned_rounds_are_drawn_no_loser_wins_and_every_missing_result_is_named(
    format_, seeds
):
    for seed in seeds:
        RandomEvent(format_, seed).play()
