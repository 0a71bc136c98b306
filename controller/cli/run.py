"""`cardtable run`, `cardtable settings` and `cardtable voices`."""

import logging
from contextlib import nullcontext
from typing import Annotated

import typer

from controller.cli.common import DEFAULT_DATA, Data, SettingsFile, reporting, settings_path, warn
from controller.words.translation import Language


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
    """Run the real table. With no devices, it offers to keep score on phones."""
    from controller.station.assembly import Installation
    from controller.station.main_loop import serve
    from controller.station.station import StopReason
    from controller.station.system.systemd import LOG_IN_STATUS
    from hardware.power import kept_awake

    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    with reporting(), nullcontext() if appliance else kept_awake():
        # lgpio may change the working directory.
        reason = serve(
            Installation(data.resolve(), settings_path(data, settings).resolve(), appliance)
        )
    if appliance and reason is StopReason.LEAVE:
        raise typer.Exit(LOG_IN_STATUS)


def settings() -> None:
    """Print a commented example of the settings file."""
    from controller.station.settings import example

    typer.echo(example(), nl=False)


def voices(language: Language = Language.CHINESE, data: Data = DEFAULT_DATA) -> None:
    """List what the table says, for a family that wants to record its own."""
    from controller.station.voice.clip_files import FOLDER, faults, recordings_of
    from controller.words.clips import CLIPS

    own = data / FOLDER
    typer.echo(f"Save each as NAME.wav, .mp3, .ogg or .flac in {own / language}")
    for name, words in CLIPS.items():
        used = next(recordings_of(name, language, own))
        typer.echo(f"{name:16}{words.of(language)}" + f"  ({used.name})" * used.is_relative_to(own))
    warn(faults(own))
