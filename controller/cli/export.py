"""`cardtable export`."""

import json
import sqlite3
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, TextIO

import typer

from controller.cli.common import DEFAULT_DATA, Data, stored
from controller.exchange.export import records
from controller.storage.matches import stored_matches


def write_records(connection: sqlite3.Connection, file: TextIO, number: int | None = None) -> int:
    written = 0
    for found in stored_matches(connection, number):
        if found.match is None:
            typer.echo(f"match {found.number} is damaged and was left out", err=True)
            continue
        for number, scored in enumerate(found.match.scored, 1):
            if scored.deal_log.damaged:
                typer.echo(f"match {found.number}, deal {number}: its moves are lost", err=True)
        started = datetime.fromtimestamp(found.started, UTC).isoformat(timespec="seconds")
        for record in records(found.match):
            print(json.dumps({**record, "match": found.number, "started": started}), file=file)
            written += 1
    return written


def export(
    file: Annotated[
        Path | None, typer.Argument(help="Where to write; else standard output.")
    ] = None,
    match: Annotated[int | None, typer.Option(min=1, max=10**9, help="Only this match.")] = None,
    data: Data = DEFAULT_DATA,
) -> None:
    """Write the table's finished deals as records, one JSON line each."""
    with stored(data) as connection:
        if file is None:
            written = write_records(connection, sys.stdout, match)
        elif file.exists() and file.suffix != ".jsonl":
            raise ValueError(f"{file} exists and is no .jsonl file; choose another name")
        else:
            with file.open("w", encoding="utf-8") as output:
                written = write_records(connection, output, match)
    if not written:
        typer.echo(f"No finished deals in {data}.", err=True)
