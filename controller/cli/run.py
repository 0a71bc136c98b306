"""`cardtable run` and `cardtable settings`."""

import logging
from typing import Annotated

import typer

from controller.cli.common import DEFAULT_DATA, Data, SettingsFile, reporting, settings_path


def run(
    data: Data = DEFAULT_DATA,
    settings: SettingsFile = None,
    appliance: Annotated[
        bool,
        typer.Option(
            "--appliance", help="Offer to switch off, and show bad settings on the screen."
        ),
    ] = False,
) -> None:
    """Run the real table. With no settings yet, it begins with a guided set-up."""
    from controller.station.assembly import Site
    from controller.station.main_loop import serve
    from controller.station.station import Ending
    from controller.station.systemd import LOG_IN_STATUS

    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    with reporting():
        # lgpio may change the working directory.
        ending = serve(Site(data.resolve(), settings_path(data, settings).resolve(), appliance))
    if appliance and ending is Ending.LEAVE:
        raise typer.Exit(LOG_IN_STATUS)


def settings() -> None:
    """Print a commented example of the settings file."""
    from controller.station.settings import example

    typer.echo(example(), nl=False)
