"""The segmenter's lessons."""

from itertools import cycle, islice

import torch
from torch import Tensor
from torch.nn import functional

from vision.detect.networks import WHITE
from vision.detect.shapes import STRIDE, Kind
from vision.training.networks import Segmenter
from vision.training.optics import degrade

TILE, SPARSE = 128, 8
CENTRED_ON = (Kind.HELD, Kind.LYING, Kind.HELD, Kind.LYING, Kind.BACK, Kind.HELD, Kind.OTHER)
"""Held cards are a fiftieth of the pixels, and would hardly be learned from random tiles."""


class SegmenterLessons:
    def __init__(self, pictures: Tensor, kinds: Tensor) -> None:
        self._pictures, self._kinds = pictures, kinds
        sparse = kinds[:, ::SPARSE, ::SPARSE].contiguous()
        self._places = {kind: (sparse == kind).nonzero().short() for kind in set(CENTRED_ON)}

    def batch(self, count: int) -> tuple[Tensor, Tensor]:
        """Return tiles, turned any way, and the share of each kind in each of their cells."""
        pictures: list[Tensor] = []
        kinds: list[Tensor] = []
        for kind in islice(cycle(CENTRED_ON), count):
            place = self._places[kind][torch.randint(len(self._places[kind]), ())].long().cpu()
            corner = place[1:] * SPARSE - torch.randint(TILE // 4, TILE * 3 // 4, (2,))
            top, left = corner.clamp(0, self._kinds.shape[1] - TILE).tolist()
            turns, mirrored = int(torch.randint(4, ())), [0] * int(torch.randint(2, ()))
            for tiles, whole in ((pictures, self._pictures), (kinds, self._kinds)):
                tile = whole[place[0], top : top + TILE, left : left + TILE]
                tiles.append(tile.rot90(turns).flip(mirrored))
        every = torch.arange(len(Kind), device=self._kinds.device)[:, None, None]
        shares = (torch.stack(kinds)[:, None, 1::2, 1::2] == every).float()
        pixels = degrade(torch.stack(pictures).permute(0, 3, 1, 2).float(), 0.5)
        # At the table, a dim picture is brightened before it is segmented.
        pixels = pixels * (WHITE / pixels.amax((1, 2, 3), keepdim=True)).clamp(1, 2)
        return pixels, functional.avg_pool2d(shares, STRIDE // 2)

    def loss(self, segmenter: Segmenter, count: int) -> Tensor:
        tiles, shares = self.batch(count)
        with torch.autocast("cuda", torch.bfloat16, enabled=tiles.is_cuda):
            logits = segmenter(tiles).float()
        # Telling held cards from lying ones matters most, so that choice counts again.
        cards = slice(Kind.LYING, Kind.HELD + 1)
        choice = functional.cross_entropy(logits[:, cards], shares[:, cards])
        return 3 * functional.cross_entropy(logits, shares) + 6 * choice
