"""The segmenter's batches and loss."""

import torch
from torch import Tensor
from torch.nn import functional

from vision.detect.network_spec import MULTIPLE, STRIDE, SegmentClass
from vision.detect.networks import WHITE
from vision.training.augmentation import degrade
from vision.training.corpus import grid
from vision.training.networks import SegmenterNetwork

TILE, SPARSE = 160, 8
CENTRED_ON = (
    SegmentClass.HELD,
    SegmentClass.LYING,
    SegmentClass.HELD,
    SegmentClass.LYING,
    SegmentClass.BACK,
    SegmentClass.HELD,
    SegmentClass.OTHER,
)
"""What tiles are centred on, in turn. Held cards are too rare to be learned from random tiles."""


class SegmenterTrainer:
    """Cuts the segmenter's batches from wide scenes."""

    def __init__(self, pictures: Tensor, segments: Tensor) -> None:
        self._pictures, self._segments = pictures, segments
        sparse = segments[:, ::SPARSE, ::SPARSE].contiguous()
        self._places = {kind: (sparse == kind).nonzero() for kind in set(CENTRED_ON)}

    def batch(self, count: int) -> tuple[Tensor, Tensor]:
        """Return tiles, turned any way, and the share of each kind in each of their cells."""
        device, side = self._segments.device, self._segments.shape[1]

        def choose(among: int, *shape: int) -> Tensor:
            return torch.randint(among, shape, device=device)

        sorts = (self._places[kind] for kind in CENTRED_ON)
        places = torch.cat([each[choose(len(each), count // len(CENTRED_ON))] for each in sorts])
        corners = places[:, 1:] * SPARSE - TILE // 4 - choose(TILE // 2, len(places), 2)
        corners = corners.clamp(0, side - TILE)[..., None, None]
        flat = grid(TILE, TILE, device)
        # At the table, a picture is padded by repeating its last row and column.
        last = flat.real.max() - choose(2 * MULTIPLE, 2, len(places), 1, 1).sub(MULTIPLE).relu()
        across, down = flat.real.minimum(last[0]), flat.imag.minimum(last[1])
        swapped, *flipped = choose(2, 3, len(places), 1, 1)
        axes = torch.where(swapped > 0, across, down), torch.where(swapped > 0, down, across)
        rows, columns = (
            corners[:, n] + (axes[n] * (1 - 2 * flipped[n]) + TILE / 2).long() for n in range(2)
        )
        pictures, segments = (
            each[places[:, 0, None, None], rows, columns]
            for each in (self._pictures, self._segments)
        )
        every = torch.arange(len(SegmentClass), device=device)[:, None, None]
        shares = (segments[:, None, 1::2, 1::2] == every).float()
        pixels = degrade(pictures.permute(0, 3, 1, 2).float(), 0.5)
        # At the table, a dim picture is brightened before it is segmented.
        pixels = pixels * (WHITE / pixels.amax((1, 2, 3), keepdim=True)).clamp(1, 2)
        return pixels, functional.avg_pool2d(shares, STRIDE // 2)

    def loss(self, segmenter: SegmenterNetwork, count: int) -> Tensor:
        """Return the segmenter's loss on a new batch of `count` tiles."""
        tiles, shares = self.batch(count)
        with torch.autocast("cuda", torch.bfloat16, enabled=tiles.is_cuda):
            logits = segmenter(tiles).float()
        # Telling held cards from lying ones matters most, so that choice counts again.
        cards = slice(SegmentClass.LYING, SegmentClass.HELD + 1)
        choice = functional.cross_entropy(logits[:, cards], shares[:, cards])
        return 3 * functional.cross_entropy(logits, shares) + 6 * choice
