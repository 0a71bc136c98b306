"""The three networks. Each takes pixels from 0 to 255.

The finder proposes indices and whole faces, the reader names each from an upright crop, and the
segmenter says what each place of a small picture shows.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.detect import network_spec


def layer(given: int, made: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    """Return a convolution from `given` to `made` channels, with batch norm and a ReLU."""
    convolution = nn.Conv2d(given, made, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(made), nn.ReLU())


class Residual(nn.Module):
    """Two layers whose output is added to their input."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.branch = nn.Sequential(layer(channels, channels), layer(channels, channels))

    def forward(self, given: Tensor) -> Tensor:
        return torch.add(given, self.branch(given))


class FinderNetwork(nn.Module):
    """Answers for each cell about an index and a whole face, as `network_spec` describes."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            layer(3, 16, 4, 2), layer(16, 32, 3, 2), layer(32, 48, 3, 2), Residual(48)
        )
        self.coarse = nn.Sequential(
            *(layer(48, 64, 3, 2), Residual(64), Residual(64)),
            *(layer(64, 48, 1), nn.Upsample(scale_factor=2)),
        )
        self.mix = layer(48, 48)
        # Working at stride 8 and answering for four cells at once is a quarter of the work.
        self.head = nn.Conv2d(48, 2 * network_spec.FINDER_CHANNELS * 4, 1)
        self.head.state_dict()["bias"].view(2, network_spec.FINDER_CHANNELS, 4)[:, 0] = -4

    def forward(self, pixels: Tensor) -> Tensor:
        fine = self.fine(pixels)
        return functional.pixel_shuffle(self.head(self.mix(fine + self.coarse(fine)).float()), 2)


class ReaderNetwork(nn.Module):
    """Answers for each crop with the columns that `network_spec` names, and with its features."""

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            *(layer(3, 24, 4, 2), layer(24, 48, 3, 2), layer(48, 48)),
            *(layer(48, 96, 3, 2), Residual(96), layer(96, 128, 3, 2), Residual(128)),
            nn.Conv2d(
                128,
                network_spec.FEATURES,
                (network_spec.CROP_ROWS // 16, network_spec.CROP_COLUMNS // 16),
                bias=False,
            ),
            *(nn.BatchNorm2d(network_spec.FEATURES), nn.ReLU(), nn.Flatten()),
        )
        self.head = nn.Linear(network_spec.FEATURES, network_spec.CORRECTION.stop)

    def forward(self, crops: Tensor) -> tuple[Tensor, Tensor]:
        features = self.body(balanced(crops))
        return self.head(features.float()), features


class SegmenterNetwork(nn.Module):
    """Answers for each cell with a logit for each `SegmentClass`."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(
            layer(3, 16, 4, 2), layer(16, 24, 3, 2), layer(24, 40, 3, 2), layer(40, 40)
        )
        self.middle = nn.Sequential(layer(40, 64, 3, 2), Residual(64))
        # A thumb or the curve of a fan may be a whole card away from the place in question.
        self.coarse = nn.Sequential(
            *(layer(64, 96, 3, 2), Residual(96), Residual(96)),
            *(layer(96, 64, 1), nn.Upsample(scale_factor=2)),
        )
        self.rise = nn.Sequential(layer(64, 40), nn.Upsample(scale_factor=2))
        self.mix = layer(40, 40)
        self.head = nn.Conv2d(40, len(network_spec.SegmentClass) * 4, 1)

    def forward(self, pixels: Tensor) -> Tensor:
        fine = self.fine(pixels)
        middle = self.middle(fine)
        mixed = self.mix(fine + self.rise(middle + self.coarse(middle)))
        return functional.pixel_shuffle(self.head(mixed.float()), 2)


def balanced(crops: Tensor) -> Tensor:
    """Return the crops with the paper made white and the ink dark, whatever the light."""
    middle = functional.avg_pool2d(crops[:, :, 12:52, 12:36], 2)
    paper = middle.amax((2, 3), keepdim=True) + 4
    ink = (middle / paper).amin((1, 2, 3), keepdim=True)
    return ((crops / paper - 1) / (1.15 - ink) + 0.4).clamp(-1, 1)
