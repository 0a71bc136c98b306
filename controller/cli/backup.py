"""`cardtable backup` and `cardtable restore`."""

from pathlib import Path
from typing import Annotated

import typer

from controller.cli.common import DEFAULT_DATA, Data, reporting, stored, warn
from controller.storage import archive, folder
from controller.storage.club_standings import ClubStandings


def backup(
    file: Annotated[Path, typer.Argument(help="Where to write, such as club.zip.")],
    data: Data = DEFAULT_DATA,
) -> None:
    """Write the matches, events, players and set-up to one file. A table may be running."""
    with stored(data) as connection:
        if not data.is_dir():
            raise ValueError(f"{data}: there is no such folder")
        contents = archive.write(connection, data, file)
        warn(ClubStandings(data=data).damage())
    typer.echo(f"{file} holds {_counted(contents)}.")


def restore(
    file: Annotated[Path, typer.Argument(help="A file that `backup` or the menu wrote.")],
    data: Data = DEFAULT_DATA,
) -> None:
    """Put a backup in place of the matches, events and set-up, which move to `replaced-N`."""
    with reporting(), folder.locked(data):
        contents = archive.stage(file, data)
        kept = archive.swap_in(data)
        warn(ClubStandings(data=data).damage())
    typer.echo(f"{_counted(contents)} are restored. What they replace is kept in {kept}.")


def _counted(contents: archive.ArchiveContents) -> str:
    matches, events = contents.matches, contents.events
    return f"{matches} match{'es' * (matches != 1)} and {events} event{'s' * (events != 1)}"
