"""Writes a deal's replay as one web page, with the phones' own drawing code inside it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from html import escape
from importlib.resources import files

from display.scene import ReplayFrame

_SCRIPTS = "page/dom.js", "page/figures.js", "saved_page/main.js"


def _text(name: str) -> str:
    return files("display.web").joinpath(name).read_text("utf-8")


def as_page(
    title: str,
    language: str,
    frames: Sequence[ReplayFrame],
    steps: Sequence[Mapping[str, int]],
    labels: Mapping[str, str],
) -> bytes:
    """Return the page. For each frame, `steps` has the frame to which each labelled key leads."""
    lines = (line for name in _SCRIPTS for line in _text(name).splitlines())
    data = {"frames": list(map(asdict, frames)), "steps": steps, "labels": labels}
    return (
        _text("saved_page/index.html")
        .format(
            title=escape(title),
            language=language,
            style=_text("page/phone.css"),
            # No name can then end the element that holds it.
            data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
            script="\n".join(line for line in lines if not line.startswith("import ")),
        )
        .encode()
    )
