"""`cardtable export`: write the finished deals as records."""

import sqlite3
import sys
from pathlib import Path
from typing import Annotated, TextIO

import typer

from controller.cli.common import DEFAULT_DATA, Data, stored
from controller.exchange.history_export import export_matches


def write_records(connection: sqlite3.Connection, file: TextIO, number: int | None = None) -> int:
    """Write the finished deals to a file, and any loss to stderr. Return the count of deals."""
    written = 0
    for match in export_matches(connection, number):
        for warning in match.warnings:
            typer.echo(warning, err=True)
        file.writelines(f"{line}\n" for line in match.lines)
        written += len(match.lines)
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
