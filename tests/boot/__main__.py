"""Boots the installed table under qemu, and uses it: python -m tests.boot [RELEASE]..."""

import shutil
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from random import Random
from typing import Annotated

import typer

from tests.boot import image, playing, upkeep, wireless
from tests.boot.appliance import Appliance

RELEASES = ["bookworm", "trixie"]
RELEASED = "bce0f35"


def _check(table, *steps):
    for step, *arguments in (each if isinstance(each, tuple) else (each,) for each in steps):
        began = time.monotonic()
        try:
            step(table, *arguments)
        except BaseException:
            print(f"{table.folder.name}: FAILED {step.__name__}", flush=True)
            traceback.print_exc()
            table.look("failed")
            raise
        print(
            f"{table.folder.name}: ok {step.__name__}, {time.monotonic() - began:.0f} s", flush=True
        )


def fresh(folder, log, kills, seed):
    disk = image.disk(folder, folder.name, "fresh", None, log)
    with Appliance(folder, disk, screen=(3840, 2160)) as table:
        _check(table, upkeep.doctor_reports_on_a_4k_screen)
    with Appliance(folder, disk) as table:
        _check(
            table,
            playing.first_start,
            (playing.results_outlast_kills, kills // 2),
            upkeep.stick_carries_the_history,
            upkeep.watchdog_restarts_it,
            wireless.hotspot_comes_and_goes,
            upkeep.keyboard_reaches_a_login,
            upkeep.camera_gives_pictures,
            upkeep.models_run,
            (playing.tape_outlasts_kills, kills - kills // 2, Random(f"{seed} {folder.name}")),
        )


def upgraded(folder, log):
    disk = image.disk(folder, folder.name, "released", RELEASED, log)
    with Appliance(folder, disk, online=True) as table:
        _check(
            table,
            upkeep.released_table_is_played_on,
            upkeep.upgrade_keeps_everything,
            upkeep.hall_runs_beside_the_table,
            upkeep.menu_switches_off,
        )


def main(
    releases: Annotated[list[str] | None, typer.Argument()] = None,
    kills: Annotated[int, typer.Option(min=2, max=20, help="For each release.")] = 20,
    seed: int = 0,
) -> None:
    def check(release):
        folder = image.REPOSITORY / "build" / "boot" / release
        shutil.rmtree(folder / "screens", ignore_errors=True)
        (folder / "screens").mkdir(parents=True)
        print(f"{release}: its logs and screens are in {folder}", flush=True)
        with (folder / "build.log").open("w") as log:
            upgraded(folder, log)
            fresh(folder, log, kills, seed)
        print(f"{release}: passed, with {kills} kills", flush=True)

    image.install_tools()
    with ThreadPoolExecutor() as threads:
        list(threads.map(check, releases or RELEASES))


typer.run(main)
