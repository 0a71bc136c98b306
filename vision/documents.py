"""Reads and safely writes the versioned JSON files that this package keeps."""

import base64
import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, ClassVar, TypeVar

import cv2
import numpy as np
from pydantic import (
    BaseModel,
    ConfigDict,
    PlainSerializer,
    PlainValidator,
    ValidationError,
    model_validator,
)

from vision.pixels import Picture


class DocumentError(ValueError):
    """A stored file cannot be used. The message names the file and the cause."""


class Document(BaseModel):
    """The contents of a JSON file, or a part of them. An unknown key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
    retired_keys: ClassVar[tuple[str, ...]] = ()
    """Keys that earlier versions wrote. They are ignored on reading."""

    @model_validator(mode="before")
    @classmethod
    def _drop_retired_keys(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        return {key: value for key, value in given.items() if key not in cls.retired_keys}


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
"""A picture that is stored as a PNG in base 64."""
Kind = TypeVar("Kind", bound=Document)


def read_document(kind: type[Kind], path: Path) -> Kind:
    """Read a file as that kind of document, or raise `DocumentError`."""
    try:
        return kind.model_validate_json(path.read_bytes())
    except OSError as error:
        raise DocumentError(f"{path}: {error.strerror}") from error
    except ValidationError as error:
        # A wrong version is named first, since it explains every other fault.
        fault = min(error.errors(), key=lambda fault: fault["loc"] != ("version",))
        where = [".".join(map(str, fault["loc"]))] if fault["loc"] else []
        raise DocumentError(": ".join([str(path), *where, fault["msg"]])) from error


def write_document(document: Document, path: Path) -> None:
    """Replace a file so that a power cut or a full disk leaves the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".new")
    try:
        with draft.open("w", encoding="utf-8") as file:
            file.write(document.model_dump_json())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    """Wait until the folder's names are on the disk. Until then a power cut undoes a rename."""
    # Windows cannot open a folder, and has no need to.
    with suppress(PermissionError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
