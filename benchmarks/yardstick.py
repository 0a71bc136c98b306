"""A network the size of YOLOv8n, to time the camera path against. It needs the `onnx` package."""

import math
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np

import vision  # noqa: F401  It turns onnxruntime's telemetry off.


def milliseconds(work: Callable[[], object], repeats: int = 15) -> float:
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return 1000 * statistics.median(times)


def one_thread(model: bytes) -> Any:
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
