"""Accuracy and speed of the camera table on rendered frames: python -m benchmarks.vision

Times are CPU time on one thread. The yardstick network needs the `onnx` package.
"""

import itertools
import math
import resource
import statistics
import time
from collections import Counter
from collections.abc import Callable, Iterator
from random import Random
from typing import Any

import cv2
import numpy as np
import typer

from vision.fakes import Felt
from vision.names import JOKERS, PACK
from vision.recogniser import Recogniser
from vision.reports import Fan, Seen
from vision.shapes import MODELS
from vision.teaching import TeachingError
from vision.watcher import Watcher

FRAME_SECONDS = 1 / 15
PLAYS_PER_DECK = 10
PATIENCE_SECONDS = 5

app = typer.Typer(help=__doc__, add_completion=False)


@app.callback(invoke_without_command=True)
def everything(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        for measure in (speed, runtimes, plays, table, teaching):
            measure()


def draw_play(rng: Random, twins: bool, jokers: bool) -> list[str]:
    """One to twelve cards."""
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
            felt = Felt(seed * 100_000 + number, index_height=rng.uniform(30, 40))
        cards, zone = draw_play(rng, number % 2 == 0, number % 5 == 0), number % 4
        felt.lay(zone, dict(enumerate(cards)))
        reading = recogniser.read(felt.calibration.zones[zone].cut(felt.picture()), felt.deck.index)
        felt.lift(zone)
        right = Counter(reading.cards) == Counter(cards)
        tally.update(exact=right, sure=reading.sure, sure_but_wrong=reading.sure and not right)
    print(f"{count} plays: " + ", ".join(f"{name} {int(n)}" for name, n in tally.items()))


@app.command()
def table(count: int = 400, seed: int = 0) -> None:
    """Plays through the watcher, a third among leftovers: are just the new cards new?"""
    rng, recogniser, tally = Random(seed), Recogniser(), Counter[str]()
    clock, keys, started = itertools.count(0, 0.1), itertools.count(), time.process_time()
    for number in range(count):
        if number % 40 == 0:
            felt, watcher = Felt(seed * 100_000 + number), Watcher(recogniser)
            settle(felt, watcher, clock)
        zone = number % 4
        if rng.random() > 1 / 3:
            felt.lift(zone)
            settle(felt, watcher, clock)
        cards = draw_play(rng, rng.random() < 0.5, rng.random() < 0.2)[: rng.randint(1, 8)]
        felt.lay(zone, {next(keys): card for card in cards})
        felt.reach(zone, 0.25)
        new = settle(felt, watcher, clock)
        tally.update(exact=Counter(seen.names[0][0] for seen in new) == Counter(cards))
    print(f"{count} plays: " + ", ".join(f"{name} {int(n)}" for name, n in tally.items()))
    print(f"{1000 * (time.process_time() - started) / count:.0f} ms a play, with the rendering")


@app.command()
def teaching(decks: int = 10, index_height: float = 24) -> None:
    """Small cards, read before and after the whole pack has been shown once."""
    rng, tally = Random(0), Counter[str]()
    for seed in range(decks):
        felt, readers = Felt(seed, index_height=index_height), (Recogniser(), Recogniser())
        for zone in range(4):
            felt.lay(zone, dict(enumerate([*PACK[zone:52:4], *JOKERS[zone : zone + 1]])))
        try:
            readers[1].teach(felt.picture(), PACK)
        except TeachingError:
            tally["lessons refused"] += 1
            continue
        for _ in range(20):
            cards = draw_play(rng, twins=True, jokers=rng.random() < 0.2)
            felt.lift(0)
            felt.lay(0, dict(enumerate(cards)))
            tally["plays"] += 1
            for name, reader in zip(("untaught", "taught"), readers, strict=True):
                reading = reader.read(felt.calibration.zones[0].cut(felt.picture()), index_height)
                tally[f"{name} exact"] += Counter(reading.cards) == Counter(cards)
                tally[f"{name} sure"] += reading.sure
    print(", ".join(f"{name} {count}" for name, count in tally.items()))


def settle(felt: Felt, watcher: Watcher, clock: Iterator[float], frames: int = 15) -> list[Seen]:
    """The cards that these frames report as more likely new than not."""
    reports = (r for now in itertools.islice(clock, frames) for r in watcher.step(felt.newest(now)))
    return [seen for fan in reports if isinstance(fan, Fan) for seen in fan.cards if seen.new > 0.5]


@app.command()
def speed() -> None:
    """A full frame, a photo, a still table, and the wait after the hand has left."""
    recogniser, felt = Recogniser(), Felt(0, flicker=True)
    felt.deck.four_corners = False
    for zone in range(4):
        felt.lay(zone, dict(enumerate(PACK[zone * 13 :][:2])))
    picture = felt.picture()
    shown = sum(len(card.corners) for card in recogniser.read(picture, 36).sightings)
    frame = milliseconds(lambda: recogniser.read(picture, 36))
    print(f"calibrated 1080p frame, {shown} indices: {frame:.1f} ms")
    print(f"the same at unknown scale: {milliseconds(lambda: recogniser.read(picture)):.1f} ms")
    watcher, clock = Watcher(recogniser, felt.calibration), itertools.count(0, FRAME_SECONDS)
    settle(felt, watcher, clock)
    still = statistics.fmean(timed_step(felt, watcher, next(clock))[0] for _ in range(150))
    print(f"still table, 15 noisy frames a second: {still / FRAME_SECONDS:.1%} of a core")
    waits = [wait_for_cards(felt, watcher, clock, seed) for seed in range(20)]
    print(
        f"hand gone to cards read: median {statistics.median(waits):.3f} s, most {max(waits):.3f}"
    )
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"peak memory, with the fake camera: {peak:.0f} MB")
    yardstick = yardstick_milliseconds()
    print(f"YOLOv8n-sized network at 640 px: {yardstick:.1f} ms; ratio {frame / yardstick:.2f}")


@app.command()
def runtimes() -> None:
    """The shipped finder on half a 1080p frame, under both runtimes."""
    pixels = Felt(0).picture()[None, :544, :960].copy()
    session = one_thread((MODELS / "finder.onnx").read_bytes())
    print(f"onnxruntime: {milliseconds(lambda: session.run(None, {'pixels': pixels})):.1f} ms")
    network = cv2.dnn.readNetFromONNX(str(MODELS / "finder.onnx"))
    print(f"cv2.dnn: {milliseconds(lambda: (network.setInput(pixels), network.forward())):.1f} ms")


def timed_step(felt: Felt, watcher: Watcher, now: float) -> tuple[float, bool]:
    """The CPU time of one step, and whether it read any cards."""
    frame, started = felt.newest(now), time.process_time()
    read = any(isinstance(report, Fan) for report in watcher.step(frame))
    return time.process_time() - started, read


def wait_for_cards(felt: Felt, watcher: Watcher, clock: Iterator[float], seed: int) -> float:
    """At worst the hand leaves just after a frame. Frames that come during a step are lost."""
    felt.lift(0)
    settle(felt, watcher, clock, 50)
    felt.lay(0, dict(enumerate(draw_play(Random(seed), twins=True, jokers=False))))
    felt.reach(0)
    timed_step(felt, watcher, next(clock))
    felt.withdraw(0)
    waited = FRAME_SECONDS
    while waited < PATIENCE_SECONDS:
        spent, read = timed_step(felt, watcher, next(clock))
        if read:
            return waited + spent
        waited += max(spent, FRAME_SECONDS)
    return math.inf


def milliseconds(work: Callable[[], object], repeats: int = 15) -> float:
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return 1000 * statistics.median(times)


def one_thread(model: bytes) -> Any:
    # Only after `vision`, which turns its telemetry off.
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options)


class Yardstick:
    """A graph with the layers and widths of YOLOv8n for 52 classes, and random weights."""

    def __init__(self) -> None:
        self.steps: list[tuple[str, list[str], str, dict[str, object]]] = []
        self.constants: dict[str, np.ndarray] = {"twice": np.array([1, 1, 2, 2], np.float32)}
        self.widths = {"image": 3}
        second = self.stage(self.conv(self.conv("image", 16, 3, 2), 32, 3, 2), 32, 1)
        third = self.stage(self.conv(second, 64, 3, 2), 64, 2)
        fourth = self.stage(self.conv(third, 128, 3, 2), 128, 2)
        fifth = self.pools(self.stage(self.conv(fourth, 256, 3, 2), 256, 1))
        middle = self.stage(self.join(self.doubled(fifth), fourth), 128, 1)
        small = self.stage(self.join(self.doubled(middle), third), 64, 1)
        medium = self.stage(self.join(self.conv(small, 64, 3, 2), middle), 128, 1)
        large = self.stage(self.join(self.conv(medium, 128, 3, 2), fifth), 256, 1)
        self.outputs = [
            self.conv(self.conv(self.conv(level, 64, 3), 64, 3), width, 1)
            for level in (small, medium, large)
            for width in (64, 52)
        ]

    def add(self, kind: str, inputs: list[str], width: int = 0, **settings: object) -> str:
        name = f"step{len(self.steps)}"
        self.steps.append((kind, inputs, name, settings))
        self.widths[name] = width or self.widths[inputs[0]]
        return name

    def conv(self, given: str, width: int, kernel: int, stride: int = 1) -> str:
        shape, name = (width, self.widths[given], kernel, kernel), f"weights{len(self.steps)}"
        weights = np.random.default_rng(len(self.steps)).standard_normal(shape, np.float32)
        self.constants[name] = weights / math.sqrt(math.prod(shape[1:]))
        made = self.add("Conv", [given, name], width, strides=[stride] * 2, pads=[kernel // 2] * 4)
        return self.add("Mul", [made, self.add("Sigmoid", [made])])

    def join(self, *parts: str) -> str:
        return self.add("Concat", list(parts), sum(self.widths[part] for part in parts), axis=1)

    def doubled(self, given: str) -> str:
        return self.add("Resize", [given, "", "twice"])

    def stage(self, given: str, width: int, depth: int) -> str:
        parts = [self.conv(given, width // 2, 1) for _ in range(2)]
        for _ in range(depth):
            branch = self.conv(self.conv(parts[-1], width // 2, 3), width // 2, 3)
            parts.append(self.add("Add", [parts[-1], branch]))
        return self.conv(self.join(*parts), width, 1)

    def pools(self, given: str) -> str:
        parts = [self.conv(given, 128, 1)]
        for _ in range(3):
            parts.append(self.add("MaxPool", parts[-1:], kernel_shape=[5, 5], pads=[2] * 4))
        return self.conv(self.join(*parts), 256, 1)


def yardstick_milliseconds() -> float:
    from onnx import TensorProto, helper, numpy_helper

    net, image = Yardstick(), np.random.default_rng(0).random((1, 3, 640, 640), np.float32)
    graph = helper.make_graph(
        [
            helper.make_node(kind, given, [name], None, None, None, None, **rest)
            for kind, given, name, rest in net.steps
        ],
        "yardstick",
        [helper.make_tensor_value_info("image", TensorProto.FLOAT, image.shape)],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in net.outputs],
        [numpy_helper.from_array(array, name) for name, array in net.constants.items()],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    session = one_thread(model.SerializeToString())
    return milliseconds(lambda: session.run(None, {"image": image}), repeats=7)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    app()
