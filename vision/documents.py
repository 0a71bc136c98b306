"""The versioned JSON files that this package keeps, and errors that say what is wrong with one."""

import base64
import os
from pathlib import Path
from typing import Annotated, TypeVar

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator, ValidationError

from vision.pixels import Picture


class DocumentError(ValueError):
    """A saved calibration or deck cannot be used."""


class Document(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def _decoded(given: object) -> Picture:
    if isinstance(given, np.ndarray):
        return given
    png = np.frombuffer(base64.b64decode(str(given)), np.uint8)
    picture = cv2.imdecode(png, cv2.IMREAD_COLOR) if png.size else None
    if picture is None:
        raise ValueError("not a picture")
    return picture


def _encoded(picture: Picture) -> str:
    return base64.b64encode(cv2.imencode(".png", picture)[1].tobytes()).decode()


StoredPicture = Annotated[Picture, PlainValidator(_decoded), PlainSerializer(_encoded)]
Kind = TypeVar("Kind", bound=Document)


def read_document(kind: type[Kind], path: Path) -> Kind:
    try:
        return kind.model_validate_json(path.read_bytes())
    except OSError as error:
        raise DocumentError(f"{path}: {error.strerror}") from error
    except ValidationError as error:
        # Another version explains every other fault.
        fault = min(error.errors(), key=lambda fault: fault["loc"] != ("version",))
        where = [".".join(map(str, fault["loc"]))] if fault["loc"] else []
        raise DocumentError(": ".join([str(path), *where, fault["msg"]])) from error


def write_document(document: Document, path: Path) -> None:
    """Write the file whole or not at all, even if the power goes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".new")
    with draft.open("w", encoding="utf-8") as file:
        file.write(document.model_dump_json())
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
