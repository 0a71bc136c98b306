"""`cardtable enroll`: teach the table a deck of RFID-tagged cards from a terminal."""

import time
from contextlib import ExitStack, closing
from typing import Annotated

import typer

from controller.cli.common import DEFAULT_DATA, Data, SettingsFile, reporting, settings_path
from controller.exchange.decks import FIRST_DECK, read_decks
from controller.rules.cards import PACK, parse_card
from controller.words.translation import say


def enroll(
    deck: Annotated[str, typer.Option(help="Which deck to teach, or go on teaching.")] = FIRST_DECK,
    replace: Annotated[str | None, typer.Option(help="A lost card to replace, such as SA.")] = None,
    data: Data = DEFAULT_DATA,
    settings: SettingsFile = None,
) -> None:
    """Teach the table a tagged deck, card by card. Stop at any time; it resumes."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    from controller.station.devices.drivers import open_readers
    from controller.station.devices.fault_notices import fault_notice
    from controller.station.settings import read_settings
    from controller.station.setup.enrolment import Enrolment
    from controller.storage import folder
    from hardware.events import DeviceFault, Sweep

    with reporting(), ExitStack() as stack:
        path = settings_path(data, settings)
        chosen = read_settings(path)
        if not chosen.reader:
            raise ValueError(f"{path}: there is no [[reader]] to read tags with")
        enrolment = Enrolment(data, read_decks(data), deck)
        if replace:
            enrolment.replace(parse_card(replace))
        stack.enter_context(folder.locked(data))
        readers = [stack.enter_context(closing(reader)) for reader in open_readers(chosen.reader)]
        progress = stack.enter_context(Progress(BarColumn(), MofNCompleteColumn()))
        bar = progress.add_task("", total=len(PACK), completed=len(enrolment.tags))

        def tell(*texts: object) -> None:
            progress.console.print(
                *(say(text, chosen.language) for text in texts if text), markup=False
            )

        tell(enrolment.request)
        while enrolment.wanted:
            time.sleep(0.005)
            for event in (event for reader in readers for event in reader.step(time.monotonic())):
                if isinstance(event, DeviceFault):
                    tell(fault_notice(event).text, event.detail)
                elif isinstance(event, Sweep) and enrolment.take(event):
                    progress.update(bar, completed=len(enrolment.tags))
                    tell(enrolment.remark, enrolment.request)
