"""Simulates evenings with no table attached, and keeps their evidence with the truth about it."""

from dataclasses import fields, replace
from functools import cache
from itertools import islice
from random import Random

from controller.bots.view import SeatView
from controller.fitting.labels import DealTruth, LabelledDeal, cut_into_deals
from controller.fitting.rooms import CameraRoom, PadRoom
from controller.rules.cards import LEVELS, Rank
from controller.rules.games import PRESETS, Game, Terms, default_preset, opening_standing
from controller.rules.guandan.deal import GuandanDeal
from controller.rules.moves import Move, Pass, Play
from controller.rules.refusals import Refusal
from controller.rules.results import Finish
from controller.rules.seats import SEATS
from controller.sim import scanning
from controller.sim.gestures import ActedDeal
from controller.sim.mishaps import Evening, PlayerHabits, Tempo, between
from controller.sim.players import Players
from controller.sim.script import Script, play_on_paper
from controller.sim.surface import PIECES, PhysicalCard
from controller.sim.truth import Bot, plain_bot, strong_bot

DEALS_AN_EVENING = 3
# Strong bots take time, so each game has only so many deals, which are acted out many times.
SCRIPTS = 300


def simulate(seed: str, camera: bool, odd: bool = False) -> list[LabelledDeal]:
    """Return the deals of one evening, which draws its own game, people and equipment.

    An `odd` evening is there to keep the network from leaning on what is usual. Its sensors are
    perfect, but its people keep strict time, hold freak hands, and give deals up at any point.
    """
    rng = Random(seed)
    room = CameraRoom(rng, odd) if camera else PadRoom(rng)
    room.begin(_odd_evening(rng) if odd else _evening(rng))
    game, players = rng.choice(list(Game)), Players(room, rng)
    scans, deals = not camera and rng.random() < 0.08, list[tuple[Terms, ActedDeal]]()
    for number in range(DEALS_AN_EVENING + 1):
        terms, script = _script(game, rng.randrange(SCRIPTS) + SCRIPTS * odd)
        if scans:
            scanning.scan_in(room, script.drawn, terms.first_draw)
        given_up = rng.randint(1, 12) if odd and rng.random() < 0.2 else None
        last = number == DEALS_AN_EVENING
        deals.append((terms, acted := players.play(script, scans, 4 if last else given_up)))
        if not last:
            players.shuffle(acted)
            room.wait(rng.uniform(2, 6))
    truths = [_truth(terms, acted) for terms, acted in deals]
    return list(
        islice(cut_into_deals(room.evidence, room.card_by_id, truths, rng), DEALS_AN_EVENING)
    )


def _evening(rng: Random) -> Evening:
    evening = Evening.drawn(rng, between(rng, 0.4, 2.5))
    tidy = Evening(PlayerHabits(presses=evening.habits.presses), evening.tempo)
    kinds = evening, replace(evening, readers=tidy.readers), replace(evening, habits=tidy.habits)
    return rng.choices((*kinds, tidy), (16, 2, 1, 1))[0]


def _odd_evening(rng: Random) -> Evening:
    habits, think = PlayerHabits.drawn(rng, 3), between(rng, 0.5, 3)
    lacking = {each.name: 0 for each in fields(PlayerHabits) if rng.random() < 0.35}
    passing = rng.choice((0.01, between(rng, 0.1, 1)))
    tempo = Tempo(think, passing, between(rng, 0.7, 4), 18, rng.choice((0, 0.1, 0.3)))
    return Evening(replace(habits, **lacking), tempo)


@cache
def _script(game: Game, number: int) -> tuple[Terms, Script]:
    """Return a deal from somewhere in a match, played by strong bots or by plain ones."""
    rng, rules = Random(f"{game} {number}"), PRESETS[game][default_preset(game)]
    standing = opening_standing(rules)
    if rng.random() < 0.85:
        standing = standing.reset(tuple(rng.choices(LEVELS[:-4], k=2)), rng.choice(SEATS))
        if game is Game.GUANDAN:
            standing = standing.after(Finish(tuple(rng.sample(SEATS, len(SEATS)))))
    terms = standing.terms(rng.choice(SEATS))
    if number >= SCRIPTS:
        return terms, play_on_paper(terms, _passive_bot(rng), rng, _clumped(rng))
    return terms, play_on_paper(terms, strong_bot if number % 4 else plain_bot(rng), rng)


def _passive_bot(rng: Random) -> Bot:
    """Return a bot that likes to play all its cards of a rank, and often lets a trick go."""
    plain, passes = plain_bot(rng), rng.random()

    def bot(view: SeatView) -> Move | None:
        if view.deal.may_pass and rng.random() < passes:
            return Pass(view.seat)
        alike = (tuple(c for c in view.hand if c.rank is rank) for rank in Rank)
        most = view.deal.lay(view.seat, max(alike, key=len))
        if isinstance(view.deal, GuandanDeal) and isinstance(most, Play) and rng.random() < 0.5:
            return plain(view) if isinstance(view.deal.apply(most), Refusal) else most
        return plain(view)

    return bot


def _clumped(rng: Random) -> list[PhysicalCard]:
    """Return a pack that is barely shuffled."""
    mixed = between(rng, 0.05, 3)
    places = dict(zip(Rank, rng.sample(range(len(Rank)), len(Rank)), strict=True))
    return sorted(PIECES, key=lambda piece: rng.gauss(places[piece.card.rank], mixed))


def _truth(terms: Terms, acted: ActedDeal) -> DealTruth:
    result = None if acted.thrown_in else acted.script.deal.result
    times = acted.began, acted.drawn, acted.ended, acted.shuffled
    return DealTruth(terms, result, acted.intended, acted.script.kitty, *times)
