"""Picture files in, and pictures with their readings drawn on out."""

import warnings
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from vision.pixels import Picture
from vision.sightings import Reading

MOST_PIXELS = 50_000_000
FORMATS = ("JPEG", "PNG", "WEBP")
SURE_COLOUR, UNSURE_COLOUR = (60, 170, 0), (0, 130, 255)


class PictureError(ValueError):
    """A file cannot be used as a picture."""


class NotAPictureError(PictureError):
    """It is some other kind of file."""


def load_picture(path: Path | BinaryIO, longest_side: int | None = None) -> Picture:
    """Upright and in colour, whatever the file is called. Transparency becomes mid grey.

    With `longest_side` it is made no larger than that, and a JPEG is never decoded whole.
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
    path.write_bytes(cv2.imencode(".jpg", picture)[1].tobytes())


def annotated(picture: Picture, reading: Reading) -> Picture:
    """Green for sure and orange for unsure, with a line between the corners of one card."""
    page = picture.copy()
    for sighting in (*reading.sightings, *reading.doubts, *reading.unread):
        colour = SURE_COLOUR if sighting.sure else UNSURE_COLOUR
        first, pen = sighting.indices[0], max(1, round(sighting.height / 24))
        for index in sighting.indices:
            corners = (
                index.at + index.up * p for p in (0.6 + 0.3j, 0.6 - 0.3j, -0.6 - 0.3j, -0.6 + 0.3j)
            )
            for line in (list(corners), [first.at, index.at]):
                points = np.array([(point.real, point.imag) for point in line], np.int32)
                cv2.polylines(page, [points], True, colour, pen, cv2.LINE_AA)
        label, at = sighting.card + "?" * (not sighting.sure), first.at + first.up * 0.9
        size, origin = max(0.45, sighting.height / 70), (round(at.real), round(at.imag))
        for ink, weight in (((0, 0, 0), pen + 3), (colour, pen)):
            cv2.putText(
                page, label, origin, cv2.FONT_HERSHEY_SIMPLEX, size, ink, weight, cv2.LINE_AA
            )
    return page
