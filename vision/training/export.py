"""Writes a trained network as an eight-bit ONNX model that takes OpenCV's pixels as they are."""

import tempfile
from pathlib import Path

import onnx
import torch
from onnxruntime import quantization
from torch import Tensor, nn

from vision.pixels import Picture


class FromBytes(nn.Module):
    """Wraps a network so that it takes bytes with the channels last, as OpenCV has them."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, pixels: Tensor) -> object:
        return self.network(pixels.permute(0, 3, 1, 2).float())


class QuantiserInputs:
    """Inputs from which the quantiser learns each layer's range."""

    def __init__(self, pixels: Picture) -> None:
        self.batches = ({"pixels": pixels[at : at + 16]} for at in range(0, len(pixels), 16))

    def get_next(self) -> dict[str, Picture] | None:
        return next(self.batches, None)


def export(network: nn.Module, examples: Tensor, free_axes: list[int], path: Path) -> None:
    """Quantise a network on these example inputs, and write it to `path`.

    `free_axes` are the axes of the input that may have any size.
    """
    pixels = examples.permute(0, 2, 3, 1).round().byte().contiguous().cpu()
    with tempfile.TemporaryDirectory() as folder:
        exact = Path(folder, "exact.onnx")
        torch.onnx.export(
            FromBytes(network.cpu()).eval(),
            (pixels[:2],),
            exact,
            input_names=["pixels"],
            dynamic_axes={"pixels": {axis: f"axis{axis}" for axis in free_axes}},
            opset_version=17,
            dynamo=False,
        )
        # The heads stay exact, since their outputs differ too much in range to share one scale.
        parts = ("fine", "middle", "coarse", "rise", "mix", "Add", "body")
        inner = tuple(f"/network/{part}" for part in parts)
        names = [node.name for node in onnx.load(exact).graph.node if node.name.startswith(inner)]
        # Seven-bit weights, because eight overflow on x86 processors without VNNI.
        quantization.quantize_static(
            exact,
            path,
            QuantiserInputs(pixels.numpy()),
            nodes_to_quantize=names,
            per_channel=True,
            reduce_range=True,
        )
