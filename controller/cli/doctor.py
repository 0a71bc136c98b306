"""`cardtable doctor`."""

from typing import Annotated

import typer

from controller.cli.common import DEFAULT_DATA, Data, SettingsFile, reporting, settings_path


def doctor(
    stack: Annotated[
        int | None,
        typer.Option(min=1, max=108, help="Measure how many of so many stacked cards are read."),
    ] = None,
    data: Data = DEFAULT_DATA,
    settings: SettingsFile = None,
) -> None:
    """Check the screen, pins, readers, camera, fonts, disk and database. Exits 1 on a fault."""
    from controller.station import checkup

    with reporting():
        path = settings_path(data, settings)
        findings = checkup.measure_stack(path, stack) if stack else checkup.check_all(data, path)
        healthy = True
        for finding in findings:
            healthy &= finding.remedy is None
            typer.echo(
                f"{'ok   ' if finding.remedy is None else 'FAULT'} {finding.part}: {finding.found}"
            )
            if finding.remedy:
                typer.echo(f"      Remedy: {finding.remedy}")
    raise typer.Exit(0 if healthy else 1)
