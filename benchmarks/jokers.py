"""Jokers of every kind, of decks that training never saw: python -m benchmarks.jokers"""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from enum import StrEnum
from random import Random
from typing import NamedTuple

import cv2
import typer

from benchmarks.vision import PLAYS_PER_DECK, draw_play, settle
from vision.detect.recogniser import Recogniser
from vision.names import JOKERS, PACK
from vision.render.fakes import FakeOverheadCamera
from vision.render.jokers import JokerStyle
from vision.track.watcher import LOOK_SECONDS, OverheadWatcher

SURE = 0.9


class View(StrEnum):
    PHOTO = "photo"
    # Through the watcher, which has seen one ordinary play of the deck.
    TABLE = "table"
    HEAP = "heap"


class Found(NamedTuple):
    card: str
    sure: bool


class Answer(NamedTuple):
    cards: list[Found]
    # Whether it claims that there is nothing else, as only the reading of a photo does.
    complete: bool = False


Player = Callable[[list[str]], Answer]


def photographed(camera: FakeOverheadCamera, recogniser: Recogniser, rng: Random) -> Player:
    """Return a function that lays cards and reads them as a photo."""

    def play(cards: list[str]) -> Answer:
        camera.lay(zone := rng.randrange(4), dict(enumerate(cards)))
        reading = recogniser.read(
            camera.calibration.zones[zone].cut(camera.picture()), camera.deck.index
        )
        camera.lift(zone)
        seen = (*reading.cards, *reading.uncounted)
        return Answer([Found(each.name, each.sure) for each in seen], reading.sure)

    return play


def watched(camera: FakeOverheadCamera, recogniser: Recogniser, rng: Random, heap: bool) -> Player:
    """Return a function that lays cards and reads them through a watcher."""
    watcher, keys, clock = (
        OverheadWatcher(recogniser),
        itertools.count(),
        itertools.count(0, LOOK_SECONDS),
    )

    def play(cards: list[str]) -> Answer:
        # The last play is long over, so that its twin is not taken for it.
        settle(camera, watcher, itertools.islice(clock, 0, None, 4), 5)
        seat, laid = rng.randrange(4), {next(keys): card for card in cards}
        (camera.throw if heap else camera.lay)(seat, laid)
        new = [seen for seen in settle(camera, watcher, clock, 6) if seen.names]
        camera.lift(seat)
        return Answer([Found(s.names[0][0], s.names[0][1] * s.new > SURE) for s in new])

    for _ in range(6 if heap else 1):
        play(rng.sample(PACK[:52], 5))
    return play


def plays_with_jokers(rng: Random) -> Iterator[list[str]]:
    """Yield one deck's plays. As in Guandan, half are a joker or a pair of jokers alone."""
    for number in range(PLAYS_PER_DECK):
        alone = [rng.choice(JOKERS)] * rng.randint(1, 2)
        yield alone if number % 2 else draw_play(rng, number % 4 == 0, jokers=True)


def score(cards: list[str], answer: Answer) -> Counter[str]:
    """Count the jokers of one play that were laid, found, false or wrong."""
    laid = Counter(card for card in cards if card in JOKERS)
    seen = [each for each in answer.cards if each.card in JOKERS]
    return Counter(
        laid=laid.total(),
        found=min(len(seen), laid.total()),
        false=max(len(seen) - laid.total(), 0),
        surely_wrong=(Counter(each.card for each in seen if each.sure) - laid).total(),
        surely_missed=answer.complete * max(laid.total() - len(seen), 0),
    )


def main(view: View = View.TABLE, count: int = 1000, seed: int = 0) -> None:
    """Count the jokers that are found, missed and misnamed. Each style comes equally often."""
    rng, recogniser = Random(seed), Recogniser()
    tallies = {style: Counter[str]() for style in JokerStyle}
    for number, style in zip(range(0, count, PLAYS_PER_DECK), itertools.cycle(JokerStyle)):
        camera = FakeOverheadCamera(
            seed * 100_000 + number, index_height=rng.uniform(30, 40), jokers=style
        )
        if view is View.PHOTO:
            play = photographed(camera, recogniser, rng)
        else:
            play = watched(camera, recogniser, rng, view is View.HEAP)
        for cards in plays_with_jokers(rng):
            tallies[style].update(score(cards, play(cards)))
    for kind, tally in (*tallies.items(), ("all", sum(tallies.values(), Counter[str]()))):
        names = ("laid", "found", "false", "surely_wrong", "surely_missed")
        print(f"{kind}: " + ", ".join(f"{name} {tally[name]}" for name in names))


if __name__ == "__main__":
    cv2.setNumThreads(1)
    typer.run(main)
