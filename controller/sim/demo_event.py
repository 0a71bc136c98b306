"""A simulated night of twelve tables, whose players keep score on their slips."""

import asyncio
from random import Random

from controller.hall.hall import Hall
from controller.hall.router import Router
from controller.hall.slips import side_key, slip_url
from controller.rules.cards import LEVELS
from controller.rules.games import PRESETS, Game
from controller.tournament import changes
from controller.tournament.draws import next_draw
from controller.tournament.setup import Entrant, Setup
from controller.words.names import SUIT_SIGNS
from controller.words.text import Text

PAIRS, ROUNDS, DEALS, MINUTES = 24, 4, 6, 60
# The pause after a draw and after a round, in results.
PAUSE = 12


async def play_night(hall: Hall, router: Router, pace: float) -> None:
    names = [hall.words(level) + sign for level in LEVELS[::-1] for sign in SUIT_SIGNS.values()]
    entrants = [Entrant(name, (f"{name}-1", f"{name}-2")) for name in names[:PAIRS]]
    rules, rng = PRESETS[Game.GUANDAN]["competition"], Random()
    hall.create(
        Setup(
            hall.words(Text("A simulated night")),
            rules,
            rounds=ROUNDS,
            deals=DEALS,
            minutes=MINUTES,
        ),
        entrants,
    )
    while isinstance(drawn := next_draw(hall.event), changes.RoundDraw):
        hall.current.commit(drawn)
        hall.current.commit(changes.SetRoundClock(drawn.round, 0, running=True))
        await asyncio.sleep(PAUSE * pace)
        while (played := hall.event.round) and (tables := played.unfinished):
            table = rng.choice(tables)
            code = slip_url(hall, played.number, table).partition("#")[2]
            _tap_a_result(router, f"{code}.{side_key(played.tables[table].sides[0])}", rng)
            await asyncio.sleep(pace)
        await asyncio.sleep(PAUSE * pace)


def _tap_a_result(router: Router, token: str, rng: Random) -> None:
    """Tap the players on a slip's page in a random order, until that makes a result."""
    form = router.audience(token, {"page": "slip"}).view().get("form")
    for seat in rng.sample(range(4), 3):
        if form:
            tap = {"do": "form", "at": form["at"], "stamp": form["stamp"], "action": str(seat)}
            form = router.act(token, tap).get("form")
