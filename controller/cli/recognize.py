"""`cardtable recognize`: read the cards in photos."""

import json
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.progress import Progress

if TYPE_CHECKING:
    from vision.recogniser import Recogniser


def recognize(
    images: Annotated[list[str], typer.Argument(help="JPEG, PNG or WebP pictures.")],
    as_json: Annotated[bool, typer.Option("--json", help="One JSON line a picture.")] = False,
    draw: Annotated[
        Path | None,
        typer.Option(file_okay=False, help="Write each picture here with its readings drawn on."),
    ] = None,
    deck: Annotated[
        Path | None, typer.Option(dir_okay=False, help="A taught deck to read with.")
    ] = None,
    teach: Annotated[
        str | None,
        typer.Option(
            help="First add the pictures to --deck. Each shows just these cards: "
            "'pack', 'jokers', or names such as 'BJ' or 'SA,HT'."
        ),
    ] = None,
) -> None:
    """Read the face-up cards in photos. Exits 1 if any file could not be used."""
    if teach is not None and deck is None:
        raise typer.BadParameter("needs --deck, the file to keep it in", param_hint="--teach")
    lesson = None if teach is None else _cards_named(teach)
    recogniser = _open_recogniser(deck if deck and (deck.exists() or not lesson) else None)
    failed, console = False, Console(stderr=True)
    # Results pass through the bar's console only on a screen, where they would cross it.
    with Progress(
        console=console,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not console.is_terminal,
    ) as progress:
        for number, image in enumerate(progress.track(images, description="Reading"), 1):
            drawing = draw / f"{number:03}-{Path(image).stem[:100]}.jpg" if draw else None
            try:
                line = _read(recogniser, image, drawing, lesson)
                if lesson and deck:
                    recogniser.deck.save(deck)
            except (ValueError, OSError) as error:
                line, failed = {"file": image, "error": str(error)}, True
            print(json.dumps(line) if as_json else _in_words(line), flush=True)
    raise typer.Exit(failed)


def _cards_named(words: str) -> list[str]:
    from vision.names import JOKERS, PACK, require_card

    sets = {"pack": PACK, "jokers": JOKERS}
    try:
        return [require_card(card) for card in sets.get(words) or words.upper().split(",")]
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--teach") from error


def _open_recogniser(deck: Path | None) -> "Recogniser":
    # Imported late, so that the other commands start without OpenCV.
    from vision.documents import DocumentError
    from vision.recogniser import Recogniser
    from vision.teaching import TaughtDeck

    try:
        return Recogniser(TaughtDeck.load(deck) if deck else None)
    except DocumentError as error:
        raise typer.BadParameter(str(error), param_hint="--deck") from error


def _read(
    recogniser: "Recogniser", image: str, drawing: Path | None, lesson: list[str] | None
) -> dict[str, Any]:
    from vision.pictures import annotated, load_picture, save_picture

    picture = load_picture(Path(image))
    if lesson:
        recogniser.teach(picture, lesson)
    started = time.perf_counter()
    reading = recogniser.read(picture)
    ms = round(1000 * (time.perf_counter() - started), 1)
    if drawing:
        drawing.parent.mkdir(parents=True, exist_ok=True)
        save_picture(annotated(picture, reading), drawing)
    unsure = [
        {"card": s.card, "others": s.others, "counted": s in reading.sightings}
        for s in (*reading.sightings, *reading.doubts, *reading.unread)
        if not s.sure
    ]
    line = {"file": image, "cards": reading.cards, "sure": reading.sure, "ms": ms}
    return line | {"unsure": unsure, "causes": reading.causes}


def _in_words(line: dict[str, Any]) -> str:
    name = typer.format_filename(line["file"])
    if "error" in line:
        return f"{name}: {line['error']}"
    cards = (" or ".join([card["card"], *card["others"]]) for card in line["unsure"])
    unsure = ", ".join([*cards, *line["causes"]])
    read = f"{name}: {' '.join(line['cards']) or 'no cards'}"
    return f"{read} (unsure: {unsure})" if unsure else read
