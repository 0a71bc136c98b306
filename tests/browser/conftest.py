import shutil
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect, sync_playwright

from controller.words.translation import Language
from harness.hall_process import HallProcess
from harness.table_with_phones import TableWithPhones
from tests.browser.hall_page import Page
from tests.browser.phone import SIZES, Phone

FLAGS = ["--disable-background-networking", "--disable-component-update"]


@pytest.fixture(params=Language)
def opened(request, tmp_path):
    """Opens a room in each language, and gives it with a maker of phones."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    expect.set_options(timeout=30_000)
    with ExitStack() as stack:

        def open_room(mode, **more):
            room = TableWithPhones(tmp_path, mode, request.param, **more)
            stack.callback(lambda: room.rig.close())
            room.open_screen()
            playwright = room.meanwhile(lambda: sync_playwright().start())
            stack.callback(room.meanwhile, playwright.stop)
            launch = playwright.chromium.launch
            browser = room.meanwhile(lambda: launch(executable_path=chromium, args=FLAGS))
            return room, lambda name, *more: Phone(room, browser, f"{request.param}-{name}", *more)

        yield open_room


@pytest.fixture(params=Language)
def night(request, tmp_path):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    expect.set_options(timeout=30_000)
    with closing(HallProcess(tmp_path, request.param)) as hall, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        yield (
            hall,
            lambda url, name, size=SIZES["small"], script="": Page(
                browser, url, f"{request.param}-hall-{name}", size, script
            ),
        )
