"""`cardtable review`: the coach's notes on recorded deals, and their replays as web pages."""

import json
from pathlib import Path
from typing import Annotated

import typer

from controller.bots.view import Note
from controller.cli.common import AsJson, reporting
from controller.exchange.json_lines import read_lines
from controller.exchange.records import Json
from controller.exchange.reviewed import RecordedDeal, read_deal
from controller.rules.seats import SEATS
from controller.ui.views import notes as views
from controller.ui.views.hints import cards_of
from controller.ui.views.replay import saved_replay
from controller.words.names import GAMES
from controller.words.text import Joined, Text
from controller.words.translation import Language, Wording


def review(
    file: Annotated[
        typer.FileBinaryRead, typer.Argument(help="Deal records; - is standard input.")
    ],
    as_json: AsJson = False,
    pages: Annotated[
        Path | None, typer.Option(help="Instead, save each replay as a web page in this folder.")
    ] = None,
    language: Language = Language.ENGLISH,
) -> None:
    """Find each player's costliest decisions in recorded deals. Exits 1 if a record is refused."""
    all_right = True
    for line in read_lines(file):
        try:
            recorded = read_deal(line)
        except ValueError as error:
            all_right = False
            print(json.dumps({"notes": [], "error": str(error)}) if as_json else error, flush=True)
            continue
        words = Wording(language, recorded.players if recorded else ())
        if pages:
            with reporting():
                _save(recorded, pages / f"deal-{line.number}.html", words)
        elif as_json:
            found = (
                [_as_json(recorded, note, words) for note in _notes(recorded)] if recorded else []
            )
            print(json.dumps({"notes": found}, ensure_ascii=False), flush=True)
        else:
            print(f"line {line.number}:", *_in_words(recorded, words), sep="\n  ", flush=True)
    raise typer.Exit(0 if all_right else 1)


def _notes(recorded: RecordedDeal) -> list[Note]:
    from controller.bots.coach import notes

    found = (note for seat in SEATS for note in notes(recorded.deal, seat))
    return sorted(found, key=lambda note: note.moment)


def _as_json(recorded: RecordedDeal, note: Note, words: Wording) -> Json:
    return {
        "play": note.moment,
        "seat": recorded.deal.actions[note.moment].seat,
        "better": cards_of(note.better.move),
        "loss": note.loss,
        "reason": words(note.better.reason),
    }


def _in_words(recorded: RecordedDeal | None, words: Wording) -> list[str]:
    if not recorded:
        return [words(Text("Only the score of that deal was kept"))]
    deal, lines = recorded.deal, []
    for note in _notes(recorded):
        who = views.where(deal, note), deal.actions[note.moment].seat
        what = views.instead(deal, note), note.better.reason, views.worth(deal, note)
        lines.append(words(Joined((f"plays[{note.moment}]", *who, *what))))
    unjudged = (seat for seat in SEATS if not views.can_judge(deal, seat))
    lines += [words(Joined((seat, views.nothing_found(deal, seat)))) for seat in unjudged]
    return lines or [words(views.nothing_found(deal, SEATS[0]))]


def _save(recorded: RecordedDeal | None, path: Path, words: Wording) -> None:
    if not recorded:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    title = Joined((GAMES[recorded.game], Text("Review a deal")))
    # An earlier page is never overwritten.
    with path.open("xb") as file:
        file.write(saved_replay(recorded.deal, recorded.result, title, words))
    print(path)
