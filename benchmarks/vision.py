"""Accuracy and speed of the camera table on rendered frames: python -m benchmarks.vision

Times are CPU time on one thread.
"""

import itertools
import math
import resource
import statistics
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from random import Random

import cv2
import typer

from benchmarks.yardstick import milliseconds, yardstick_milliseconds
from vision.detect.recogniser import Recogniser
from vision.detect.teaching import TeachingError
from vision.names import JOKERS, PACK
from vision.render.fakes import FakeOverheadCamera
from vision.track.reports import CardsLaid, Report, SeenCard
from vision.track.watcher import LOOK_SECONDS, OverheadWatcher

PLAYS_PER_DECK = 10
PATIENCE_SECONDS = 5

app = typer.Typer(help=__doc__, add_completion=False)


@app.callback(invoke_without_command=True)
def everything(context: typer.Context) -> None:
    """Run every measurement, unless one is named."""
    if context.invoked_subcommand is None:
        for measure in (speed, heap, plays, table, teaching):
            measure()


def draw_play(rng: Random, twins: bool, jokers: bool) -> list[str]:
    """Return a random play of one to twelve cards."""
    cards = rng.sample(PACK[:52], rng.randint(1, 12 - twins))
    if jokers:
        for joker in rng.sample(JOKERS, rng.randint(1, 2)):
            cards[rng.randrange(len(cards))] = joker
    if twins:
        doubled = rng.sample(cards, rng.randint(1, min(len(cards), 12 - len(cards))))
        cards = [card for card in cards for _ in range(1 + (card in doubled))]
    return cards


@app.command()
def plays(count: int = 1000, seed: int = 0) -> None:
    """Single frames of unseen decks: half with twins side by side, a fifth with jokers."""
    rng, recogniser, tally = Random(seed), Recogniser(), Counter[str]()
    for number in range(count):
        if number % PLAYS_PER_DECK == 0:
            camera = FakeOverheadCamera(seed * 100_000 + number, index_height=rng.uniform(30, 40))
        cards, zone = draw_play(rng, number % 2 == 0, number % 5 == 0), number % 4
        camera.lay(zone, dict(enumerate(cards)))
        reading = recogniser.read(
            camera.calibration.zones[zone].cut(camera.picture()), camera.deck.index
        )
        camera.lift(zone)
        right = Counter(reading.names) == Counter(cards)
        tally.update(exact=right, sure=reading.sure, sure_but_wrong=reading.sure and not right)
    print(f"{count} plays: " + ", ".join(f"{name} {int(n)}" for name, n in tally.items()))


@app.command()
def heap(count: int = 60, seed: int = 0) -> None:
    """The whole step that reads five new cards on a heap of fifty to eighty, at 1080p."""
    rng, recogniser, clock = Random(seed), Recogniser(), itertools.count(0, LOOK_SECONDS)
    times, totals, exact = list[float](), list[float](), 0
    while len(times) < count:
        camera, watcher = (
            FakeOverheadCamera(seed * 100_000 + len(times), flicker=True),
            OverheadWatcher(recogniser),
        )
        settle(camera, watcher, clock, 2)
        pack = rng.sample(PACK * 2, 80)
        for start in range(0, len(pack), 5):
            camera.throw(start // 5 % 4, dict(enumerate(pack[start : start + 5], start)))
            steps = [timed_step(camera, watcher, next(clock)) for _ in range(6)]
            if start >= 50:
                new = [seen.names[0][0] for _, read in steps for seen in read if seen.names]
                exact += Counter(new) == Counter(pack[start : start + 5])
                times.append(
                    1000 * (sum(s for s, read in steps if read) or max(s for s, _ in steps))
                )
                totals.append(1000 * sum(s for s, _ in steps))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    median, yardstick = statistics.median(times), yardstick_milliseconds()
    print(f"{len(times)} plays, {exact} exact: median {median:.1f} ms, most {max(times):.1f}")
    print(f"all six steps of a play, hand included: median {statistics.median(totals):.1f} ms")
    print(f"YOLOv8n-sized network at 640 px: {yardstick:.1f} ms; ratio {median / yardstick:.3f}")
    print(f"peak memory before that network, with the fake camera: {peak:.0f} MB")


@app.command()
def table(count: int = 400, seed: int = 0) -> None:
    """Plays through the watcher, a third among leftovers: are just the new cards new?"""
    rng, recogniser, tally = Random(seed), Recogniser(), Counter[str]()
    clock, keys, started = itertools.count(0, LOOK_SECONDS), itertools.count(), time.process_time()
    for number in range(count):
        if number % 40 == 0:
            camera, watcher = (
                FakeOverheadCamera(seed * 100_000 + number),
                OverheadWatcher(recogniser),
            )
            settle(camera, watcher, clock)
        zone = number % 4
        if rng.random() > 1 / 3:
            camera.lift(zone)
            settle(camera, watcher, clock)
        cards = draw_play(rng, rng.random() < 0.5, rng.random() < 0.2)[: rng.randint(1, 8)]
        camera.lay(zone, {next(keys): card for card in cards})
        camera.reach(zone, 0.25)
        new = settle(camera, watcher, clock)
        tally.update(
            exact=Counter(seen.names[0][0] for seen in new if seen.names) == Counter(cards)
        )
    print(f"{count} plays: " + ", ".join(f"{name} {int(n)}" for name, n in tally.items()))
    print(f"{1000 * (time.process_time() - started) / count:.0f} ms a play, with the rendering")


@app.command()
def teaching(decks: int = 10, index_height: float = 24) -> None:
    """Small cards, read before and after the whole pack has been shown once."""
    rng, tally = Random(0), Counter[str]()
    for seed in range(decks):
        camera, readers = (
            FakeOverheadCamera(seed, index_height=index_height),
            (Recogniser(), Recogniser()),
        )
        for zone in range(4):
            camera.lay(zone, dict(enumerate([*PACK[zone:52:4], *JOKERS[zone : zone + 1]])))
        try:
            readers[1].teach(camera.picture(), PACK)
        except TeachingError:
            tally["lessons refused"] += 1
            continue
        for _ in range(20):
            cards = draw_play(rng, twins=True, jokers=rng.random() < 0.2)
            camera.lift(0)
            camera.lay(0, dict(enumerate(cards)))
            tally["plays"] += 1
            for name, reader in zip(("untaught", "taught"), readers, strict=True):
                reading = reader.read(
                    camera.calibration.zones[0].cut(camera.picture()), index_height
                )
                tally[f"{name} exact"] += Counter(reading.names) == Counter(cards)
                tally[f"{name} sure"] += reading.sure
    print(", ".join(f"{name} {count}" for name, count in tally.items()))


def settle(
    camera: FakeOverheadCamera, watcher: OverheadWatcher, clock: Iterator[float], frames: int = 7
) -> list[SeenCard]:
    """Show the watcher some frames, and return the cards that it reports as likely new."""
    times = itertools.islice(clock, frames)
    return new_cards(report for now in times for report in watcher.step(camera.newest(now)))


def new_cards(reports: Iterable[Report]) -> list[SeenCard]:
    return [
        seen
        for fan in reports
        if isinstance(fan, CardsLaid)
        for seen in fan.cards
        if seen.new > 0.5
    ]


@app.command()
def speed() -> None:
    """A full frame, a photo, a still table, and the wait after the hand has left."""
    recogniser, camera = Recogniser(), FakeOverheadCamera(0, flicker=True)
    camera.deck.four_corners = False
    for zone in range(4):
        camera.lay(zone, dict(enumerate(PACK[zone * 13 :][:2])))
    picture = camera.picture()
    shown = sum(len(card.indices) for card in recogniser.read(picture, 36).cards)
    frame = milliseconds(lambda: recogniser.read(picture, 36))
    print(f"calibrated 1080p frame, {shown} indices: {frame:.1f} ms")
    print(f"the same at unknown scale: {milliseconds(lambda: recogniser.read(picture)):.1f} ms")
    watcher, clock = (
        OverheadWatcher(recogniser, camera.calibration),
        itertools.count(0, LOOK_SECONDS),
    )
    settle(camera, watcher, clock)
    still = statistics.fmean(timed_step(camera, watcher, next(clock))[0] for _ in range(150))
    print(f"a still table with sensor noise: {still / LOOK_SECONDS:.1%} of a core")
    waits = [wait_for_cards(camera, watcher, clock, seed) for seed in range(20)]
    print(
        f"hand gone to cards read: median {statistics.median(waits):.3f} s, most {max(waits):.3f}"
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"peak memory, with the fake camera: {peak:.0f} MB")


def timed_step(
    camera: FakeOverheadCamera, watcher: OverheadWatcher, now: float
) -> tuple[float, list[SeenCard]]:
    """Return the CPU time of one step of the watcher, and the new cards that it read."""
    frame, started = camera.newest(now), time.process_time()
    reports = watcher.step(frame)
    return time.process_time() - started, new_cards(reports)


def wait_for_cards(
    camera: FakeOverheadCamera, watcher: OverheadWatcher, clock: Iterator[float], seed: int
) -> float:
    """Return the seconds from a hand leaving until its play is read.

    It assumes the worst: the hand leaves just after a frame, and frames during a step are lost.
    """
    camera.lift(0)
    settle(camera, watcher, clock, 50)
    camera.lay(0, dict(enumerate(draw_play(Random(seed), twins=True, jokers=False))))
    camera.reach(0)
    timed_step(camera, watcher, next(clock))
    camera.withdraw(0)
    waited = LOOK_SECONDS
    while waited < PATIENCE_SECONDS:
        spent, read = timed_step(camera, watcher, next(clock))
        if read:
            return waited + spent
        waited += max(spent, LOOK_SECONDS)
    return math.inf


if __name__ == "__main__":
    cv2.setNumThreads(1)
    app()
