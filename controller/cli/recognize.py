"""`cardtable recognize`: read the cards in photos, and those that are laid in videos."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.progress import Progress

if TYPE_CHECKING:
    from vision.detect.recogniser import Recogniser


def recognize(
    files: Annotated[list[str], typer.Argument(help="JPEG, PNG or WebP pictures, or videos.")],
    as_json: Annotated[
        bool, typer.Option("--json", help="One JSON line a picture, or a play in a video.")
    ] = False,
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
    """Read the face-up cards in photos and videos. Exits 1 if any file could not be used."""
    if teach is not None and deck is None:
        raise typer.BadParameter("needs --deck, the file to keep it in", param_hint="--teach")
    lesson = None if teach is None else _cards_named(teach)
    recogniser = _open_recogniser(deck if deck and (deck.exists() or not lesson) else None)
    failed, console = False, Console(stderr=True)

    def show(line: dict[str, Any]) -> None:
        print(json.dumps(line) if as_json else _in_words(line), flush=True)

    # Results pass through the bar's console only on a screen, where they would cross it.
    with Progress(
        console=console,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
        disable=not console.is_terminal,
    ) as progress:
        for number, file in enumerate(progress.track(files, description="Reading"), 1):
            drawing = draw / f"{number:03}-{Path(file).stem[:100]}.jpg" if draw else None
            try:
                for line in _lines(recogniser, file, drawing, lesson):
                    if lesson and deck:
                        recogniser.deck.save(deck)
                    show(line)
            except (ValueError, OSError) as error:
                failed = True
                show({"file": file, "error": str(error)})
    raise typer.Exit(failed)


def _cards_named(words: str) -> list[str]:
    """Return the cards that `--teach` names."""
    from vision.names import JOKERS, PACK, require_card

    sets = {"pack": PACK, "jokers": JOKERS}
    try:
        return [require_card(card) for card in sets.get(words) or words.upper().split(",")]
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--teach") from error


def _open_recogniser(deck: Path | None) -> "Recogniser":
    # Imported late, so that the other commands start without OpenCV.
    from vision.detect.recogniser import Recogniser
    from vision.detect.teaching import TaughtDeck
    from vision.documents import DocumentError

    try:
        return Recogniser(TaughtDeck.load(deck) if deck else None)
    except DocumentError as error:
        raise typer.BadParameter(str(error), param_hint="--deck") from error


def _lines(
    recogniser: "Recogniser", file: str, drawing: Path | None, lesson: list[str] | None
) -> Iterator[dict[str, Any]]:
    """Yield the output for one file: one line for a picture, or one for each play in a video."""
    from vision.capture.pictures import NotAPictureError

    try:
        yield _read(recogniser, file, drawing, lesson)
    except NotAPictureError:
        if drawing or lesson:
            raise
        yield from _laid_in_video(recogniser, file)


def _laid_in_video(recogniser: "Recogniser", file: str) -> Iterator[dict[str, Any]]:
    from controller.station.watch.recordings import Video
    from controller.tracker.evidence import LIKELY, Laid
    from controller.words.translation import Language, say

    try:
        video = Video(Path(file), recogniser=recogniser)
        times = video.times()
        # A still of another format opens as a video of one frame.
        next(times), next(times)
    except (ValueError, StopIteration):
        raise ValueError("not a JPEG, PNG or WebP picture, nor a video") from None
    with closing(video):
        for signal in (signal for now in times for signal in video.step(now)):
            if isinstance(signal, Laid) and (new := [c for c in signal.cards if c.new > LIKELY]):
                cards = [card.faces[0].card if card.faces else "??" for card in new]
                yield {"file": file, "at": round(signal.at, 2), "cards": cards, "seat": signal.seat}
        if video.hindrance or not video.saw_cards:
            name = typer.format_filename(file)
            typer.echo(f"{name}: {say(video.why_unread(), Language.ENGLISH)}", err=True)


def _read(
    recogniser: "Recogniser", image: str, drawing: Path | None, lesson: list[str] | None
) -> dict[str, Any]:
    """Read one picture, after learning the `lesson` from it if there is one. Return its line."""
    from vision.capture.pictures import load_picture, save_picture
    from vision.detect.annotation import annotated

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
        {"card": card.name, "others": card.others, "counted": card in reading.cards}
        for card in (*reading.cards, *reading.uncounted)
        if not (card.sure and card in reading.cards)
    ]
    line = {"file": image, "cards": reading.names, "sure": reading.sure, "ms": ms}
    return line | {"unsure": unsure, "causes": reading.causes}


def _in_words(line: dict[str, Any]) -> str:
    """Return a line of output as text in place of JSON."""
    name = typer.format_filename(line["file"])
    if "error" in line:
        return f"{name}: {line['error']}"
    if "at" in line:
        return f"{name}: {line['at']:.1f} s, {line['seat'].name.lower()}: {' '.join(line['cards'])}"
    cards = (" or ".join([card["card"], *card["others"]]) for card in line["unsure"])
    unsure = ", ".join([*cards, *line["causes"]])
    read = f"{name}: {' '.join(line['cards']) or 'no cards'}"
    return f"{read} (unsure: {unsure})" if unsure else read
