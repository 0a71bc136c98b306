"""One of the hall's pages in Chromium."""

import os
import time
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import expect

from tests.browser.phone import FAULTS, IN_AN_APP, PAUSE_SECONDS, SIZES, action, type_into

WIDER = "() => document.documentElement.scrollWidth > innerWidth"
DESK_FAULTS = Path(__file__).with_name("desk_faults.js").read_text()


def scanned(picture):
    image = cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_GRAYSCALE)
    return cv2.QRCodeDetectorAruco().detectAndDecode(cv2.resize(image, None, fx=4, fy=4))[0]


class Page:
    def __init__(self, browser, url, name, size, script=""):
        self.name, self.size, self.errors = name, size, []
        self.page = browser.new_page(viewport=dict(zip(("width", "height"), size, strict=True)))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.add_init_script(
            IN_AN_APP + script + "window.print = () => (window.printed = true);"
        )
        self.page.goto(url)

    def tap(self, selector, index=0):
        self.page.locator(selector).nth(index).click()
        time.sleep(PAUSE_SECONDS)

    def choose(self, *names):
        for name in names:
            self.tap(action(name))
            self.sees("[aria-busy]", count=0)

    def ask(self, what):
        self.tap(f"[data-ask='{what}']")

    def save(self, action="save", **values):
        for name, value in values.items():
            field = self.page.locator(f"#field-{name}")
            if value is True:
                field.check()
            elif isinstance(value, int):
                field.select_option(index=value)
            else:
                type_into(field, value)
        self.tap(f".do-{action}")
        expect(self.page.locator("dialog")).to_be_hidden()

    def sees(self, selector, text=None, count=None):
        found = expect(self.page.locator(selector))
        found.to_have_count(count) if text is None else found.to_contain_text(text)

    def _keep(self, screen, **options):
        folder = os.environ.get("SCREENSHOTS")
        return self.page.screenshot(
            path=folder and Path(folder, f"{self.name}-{screen}.png"), **options
        )

    def look(self, screen, sizes=SIZES, faults=FAULTS):
        for name, (width, height) in {**sizes, "own": self.size}.items():
            self.page.set_viewport_size({"width": width, "height": height})
            if os.environ.get("SCREENSHOTS"):
                self._keep(f"{screen}-{name}")
            assert (self.page.evaluate(faults) or [], self.errors) == ([], []), (screen, name)

    def look_at_desk(self, screen):
        self.look(screen, {"small": SIZES["small"]}, DESK_FAULTS)

    def printed(self, what):
        """As on A4: the whole of it, and then each slip."""
        self.page.evaluate("window.printed = false")
        self.ask(f"print {what}")
        self.page.wait_for_function("() => window.printed")
        self.page.emulate_media(media="print")
        self.page.set_viewport_size({"width": 703, "height": 1030})
        self._keep(f"print-{what.split()[0]}", full_page=True)
        assert not self.page.evaluate(WIDER)
        text, slips = (
            self.page.inner_text("body"),
            [each.screenshot() for each in self.page.locator(".slip img").all()],
        )
        self.page.emulate_media(media="screen")
        self.page.evaluate("dispatchEvent(new Event('afterprint'))")
        self.page.set_viewport_size(dict(zip(("width", "height"), self.size, strict=True)))
        return text, slips
