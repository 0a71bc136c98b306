"""`cardtable doctor`."""

from typing import Annotated

import typer

from controller.cli.common import DEFAULT_DATA, Data, SettingsFile, reporting, settings_path


def doctor(
    stack: Annotated[
        int | None,
        typer.Option(min=1, max=108, help="Measure how many of so many cards on a pad are read."),
    ] = None,
    report: Annotated[
        typer.FileTextWrite | None,
        typer.Option(
            help="Write a report to send for help, with no names or cards.", encoding="utf-8"
        ),
    ] = None,
    data: Data = DEFAULT_DATA,
    settings: SettingsFile = None,
) -> None:
    """Check the screen, pins, readers, camera, fonts, disk and database. Exits 1 on a fault."""
    from controller.station.doctor import checks, readers
    from controller.station.doctor.report import report as worded
    from controller.station.settings import read_settings

    with reporting():
        path, found = settings_path(data, settings), []
        checked = (
            readers.measure_stack(read_settings(path).reader, stack)
            if stack
            else checks.check_all(data, path)
        )
        for finding in checked:
            found.append(finding)
            # The report may be going to the standard output.
            typer.echo(finding.summary, err=bool(report))
            if finding.remedy:
                typer.echo(f"      Remedy: {finding.remedy}", err=bool(report))
        if report:
            report.write(worded(found))
    raise typer.Exit(1 if any(finding.remedy for finding in found) else 0)
