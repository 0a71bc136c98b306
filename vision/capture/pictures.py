"""Reads and writes picture files."""

import warnings
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from vision.pixels import Picture

MOST_PIXELS = 50_000_000
FORMATS = ("JPEG", "PNG", "WEBP")


class PictureError(ValueError):
    """A file cannot be used as a picture."""


class NotAPictureError(PictureError):
    """The file is not a JPEG, PNG or WebP picture at all."""


def load_picture(path: Path | BinaryIO, longest_side: int | None = None) -> Picture:
    """Read a picture, upright and in colour, or raise `PictureError`.

    The file's name does not matter, and transparency becomes mid grey. With `longest_side` the
    picture is shrunk to that size, and a large JPEG is never decoded whole.
    """
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            if longest_side and (shrink := max(image.size) / longest_side) > 1:
                image.draft(None, (round(image.width / shrink), round(image.height / shrink)))
                image.thumbnail((longest_side, longest_side))
            return _pixels(ImageOps.exif_transpose(image))
    except Image.DecompressionBombError as error:
        raise PictureError(f"over {MOST_PIXELS // 1_000_000} megapixels") from error
    except UnidentifiedImageError as error:
        raise NotAPictureError("not a JPEG, PNG or WebP picture") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise PictureError(getattr(error, "strerror", None) or f"damaged: {error}") from error


def _pixels(image: Image.Image) -> Picture:
    if image.mode.startswith("I"):
        # Pillow would clip sixteen-bit greys instead of scaling them.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "grey"), image.convert("RGBA"))
    return cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR)


def save_picture(picture: Picture, path: Path) -> None:
    """Write a picture as a JPEG."""
    path.write_bytes(cv2.imencode(".jpg", picture)[1].tobytes())
