"""`cardtable watch` and `cardtable evidence`."""

import json
import logging
import math
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from controller.cli.common import DEFAULT_DATA, AsJson, Data, Rules, reporting, rules_of, stored
from controller.rules.games import Game
from controller.words.translation import Language, say
from vision.edges import PictureEdge

if TYPE_CHECKING:
    from controller.station.watch.referee import RefereedDeal
    from controller.table.commands import StartMatch
    from controller.table.match import Match


class _VideoOptions(NamedTuple):
    """The options that matter only for a video."""

    south: PictureEdge
    draw: Path | None
    language: Language


def watch(
    file: Annotated[Path, typer.Argument(help="A video, a tape, or the output of `evidence`.")],
    game: Annotated[Game | None, typer.Option(help="Needed for a video or a tape.")] = None,
    rules: Rules = None,
    tags: Annotated[Path | None, typer.Option(help="A tape's tag map.")] = None,
    levels: Annotated[
        tuple[str, str] | None,
        typer.Option(help="From the middle of a match: south-north's and east-west's levels."),
    ] = None,
    first: Annotated[
        str | None,
        typer.Option(help="With --levels: who banks first, or whose level is played, as `east`."),
    ] = None,
    south: Annotated[
        PictureEdge, typer.Option(help="The edge of a video where south sits.")
    ] = PictureEdge.BOTTOM,
    draw: Annotated[
        Path | None,
        typer.Option(help="Write the video to this .mp4, with plays and score drawn on."),
    ] = None,
    as_json: AsJson = False,
    language: Language = Language.CHINESE,
) -> None:
    """Score a recorded game with the table of `run`. Nothing is stored."""
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    match: Match | None = None
    with reporting():
        try:
            for deal in _deals(
                file,
                lambda: _start(game, rules, levels, first),
                tags,
                _VideoOptions(south, draw, language),
            ):
                _warn((stretch.in_words() for stretch in deal.lost), language)
                if as_json:
                    print(json.dumps(deal.record), flush=True)
                    continue
                if match and deal.number == 1:
                    _print_sheet(match, language)
                match = deal.match
                _narrate(deal, language)
        finally:
            if match:
                _print_sheet(match, language)
    if not (as_json or match):
        typer.echo(f"No play was seen in {file}.", err=True)


def _warn(lines: Iterable[object], language: Language) -> None:
    for line in lines:
        typer.echo(say(line, language), err=True)


def _start(
    game: Game | None, rules: str | None, levels: tuple[str, str] | None, first: str | None
) -> "StartMatch":
    """Return the command that starts the match which the options describe."""
    from controller.exchange.fields import parse_level
    from controller.rules.seats import Seat
    from controller.table.commands import StartMatch
    from controller.table.log import NewMatch

    if game is None:
        raise ValueError("say which game it is: --game guandan or --game shengji")
    setup = NewMatch(game, rules_of(game, rules))
    if levels is None and first is None:
        return StartMatch(setup)
    if levels is None or first is None or first.upper() not in Seat.__members__:
        raise ValueError("--levels and --first go together, as in --levels 5 J --first east")
    return StartMatch(setup, tuple(map(parse_level, levels)), Seat[first.upper()])


def _deals(
    file: Path, start: Callable[[], "StartMatch"], tags: Path | None, options: _VideoOptions
) -> Iterator["RefereedDeal"]:
    """Yield the deals of a file, which its first bytes show to be a video, evidence or a tape."""
    from controller.exchange.decks import all_tags
    from controller.exchange.tag_maps import read_packs
    from controller.station.watch.recordings import Tape
    from controller.station.watch.referee import RecordingReferee

    with file.open("rb") as opened:
        head = opened.peek(4096)[:4096]
        # Every video format has zero bytes in its header, and no tape has any.
        if b"\0" in head and tags is None:
            yield from _deals_of_video(file, start(), options)
        elif options.draw:
            raise ValueError(f"--draw needs a video, and {file} is not one")
        elif head.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{"):
            yield from _deals_of_evidence(file)
        elif tags:
            deck = all_tags(read_packs(tags))
            referee, tape = RecordingReferee(start(), False, deck), Tape(file, opened, deck)
            with _progress_bar(lambda: tape.progress):
                yield from referee.play(tape)
        else:
            raise ValueError(
                f"{file} is not a video. If it is a tape, give its tag map with --tags"
            )


def _deals_of_video(
    file: Path, start: "StartMatch", options: _VideoOptions
) -> Iterator["RefereedDeal"]:
    from controller.station.devices.joker_names import JokerNames
    from controller.station.watch.recordings import Video
    from controller.station.watch.referee import RecordingReferee

    if (out := options.draw) and out.suffix.lower() != ".mp4":
        raise ValueError(f"--draw: {out} must end in .mp4")
    if out and out.exists():
        raise ValueError(f"--draw: {out} is there already; choose another name")
    referee = RecordingReferee(start, True, {}, language=options.language)
    with closing(Video(file, options.south)) as video, ExitStack() as stack:
        stack.callback(referee.finish)
        referee.add_feature(lambda station: JokerNames(station, video.scanner))
        if out:
            from controller.station.watch.annotated_video import AnnotatedVideo

            referee.add_feature(lambda station: AnnotatedVideo(station, video.scanner, out))
        with _progress_bar(lambda: video.progress):
            yield from referee.play(video)
        rest = [stretch.in_words() for stretch in referee.stretches.take_until(math.inf)]
        _warn(rest if video.saw_cards else [video.why_unread()], options.language)


def _deals_of_evidence(file: Path) -> Iterator["RefereedDeal"]:
    from controller.exchange.evidence_files import read_deals
    from controller.rules.games import game_of
    from controller.station.watch.referee import RecordingReferee
    from controller.table.commands import StartMatch
    from controller.table.log import NewMatch
    from controller.tracker.evidence import Dealt, Laid

    for began, notes in read_deals(file):
        terms = began.terms
        setup = NewMatch(game_of(terms.rules), terms.rules, began.mode)
        camera = any(isinstance(note, Laid) and note.face_up for note in notes)
        by_turn = any(isinstance(note, Dealt) for note in notes)
        start = StartMatch(setup, began.levels, began.seat, terms)
        yield from RecordingReferee(start, camera, {}, by_turn).replay(notes)


@contextmanager
def _progress_bar(done: Callable[[], float]) -> Iterator[None]:
    from rich.console import Console
    from rich.live import Live
    from rich.progress import Progress

    bar = Progress()
    task = bar.add_task("Watching", total=1)

    def draw() -> Progress:
        bar.update(task, completed=done())
        return bar

    if not sys.stderr.isatty():
        yield
        return
    console, on_screen = Console(stderr=True), sys.stdout.isatty()
    with Live(get_renderable=draw, console=console, transient=True, redirect_stdout=on_screen):
        yield


def _narrate(deal: "RefereedDeal", language: Language) -> None:
    from controller.ui.views.narration import narrate

    for line in narrate(deal.match, deal.number, deal.deal_log):
        print(say(line, language), flush=True)


def _print_sheet(match: "Match", language: Language) -> None:
    from rich.console import Console
    from rich.table import Table

    from controller.ui.views.sheets import sheet_grid, standing_in_words

    heading, *rows = sheet_grid(match)
    table = Table(*(say(cell, language) for cell in heading))
    for row in rows:
        table.add_row(*(say(cell, language) for cell in row))
    if match.scored:
        Console(markup=False).print(table)
        print(say(standing_in_words(match), language))


def evidence(data: Data = DEFAULT_DATA) -> None:
    """Print what the sensors saw in the last twenty finished deals, for `watch` to follow again."""
    from controller.storage.evidence import of_finished_deals
    from controller.storage.matches import open_log
    from controller.table.match_log import replay

    with stored(data) as connection:
        log = replay(open_log(connection))
        for line in of_finished_deals(connection, in_play=not (log and log.match.over)):
            print(line)


def report(
    folder: Annotated[Path, typer.Argument(help="Where to write the deal's two files.")],
    deal: Annotated[int | None, typer.Option(min=1, help="Its number, if not the last.")] = None,
    data: Data = DEFAULT_DATA,
) -> None:
    """Save what the sensors saw of a deal of the latest match, with its result and no names.

    If the table has the wrong result, mend that first.
    """
    from controller.exchange.deal_reports import save_deal
    from controller.storage.matches import open_log
    from controller.table.match_log import replay

    with stored(data) as connection:
        if not ((log := replay(open_log(connection))) and log.match.scored):
            raise ValueError(f"{data}: the latest match has no finished deal")
        path = save_deal(connection, log.match, deal or len(log.match.scored), folder)
    typer.echo(f"The deal is saved as {path} and {path.with_suffix('.truth').name}.")
