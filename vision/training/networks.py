"""The finder proposes indices in a whole picture; the reader names each from an upright crop."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision import shapes
from vision.training.fast_convolution import Convolution


def layer(given: int, made: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = Convolution(given, made, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(made), nn.ReLU())


class Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.branch = nn.Sequential(layer(channels, channels), layer(channels, channels))

    def forward(self, given: Tensor) -> Tensor:
        return torch.add(given, self.branch(given))


class Finder(nn.Module):
    """Pixels from 0 to 255 in. Out, for each cell: heat, offset (2), up (2) and log height."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            layer(3, 16, 4, 2), layer(16, 32, 3, 2), layer(32, 48, 3, 2), Residual(48)
        )
        self.coarse = nn.Sequential(
            layer(48, 64, 3, 2), Residual(64), layer(64, 48, 1), nn.Upsample(scale_factor=2)
        )
        self.mix = layer(48, 48)
        # Working at stride 8 and answering for four cells at once is a quarter of the work.
        self.head = nn.Conv2d(48, 6 * 4, 1)
        self.head.state_dict()["bias"][:4] = -4

    def forward(self, pixels: Tensor) -> Tensor:
        fine = self.fine(pixels)
        return functional.pixel_shuffle(self.head(self.mix(fine + self.coarse(fine)).float()), 2)


class Reader(nn.Module):
    """Crops in. Out: the columns that `vision.shapes` names, and the features behind them."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(layer(3, 24, 4, 2), layer(24, 48, 3, 2), layer(48, 48)),
            *(layer(48, 80, 3, 2), Residual(80), layer(80, 128, 3, 2)),
            Convolution(
                128,
                shapes.FEATURES,
                (shapes.CROP_ROWS // 16, shapes.CROP_COLUMNS // 16),
                bias=False,
            ),
            *(nn.BatchNorm2d(shapes.FEATURES), nn.ReLU(), nn.Flatten()),
        )
        self.head = nn.Linear(shapes.FEATURES, shapes.CORRECTION.stop)

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        features = self.body(balanced(crops))
        return self.head(features.float()), features


def balanced(crops: Tensor) -> Tensor:
    """The paper made white and the ink dark, whatever the light."""
    middle = functional.avg_pool2d(crops[:, :, 12:52, 12:36], 2)
    paper = middle.amax((2, 3), keepdim=True) + 4
    ink = (middle / paper).amin((1, 2, 3), keepdim=True)
    return ((crops / paper - 1) / (1.15 - ink) + 0.4).clamp(-1, 1)
