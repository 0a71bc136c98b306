"""A phone in Chromium, as an app's own browser is: with no secure context and no `blob:`."""

import os
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from controller.ui.actions import CloseAll
from controller.words.text import Text
from harness.positions import SOUTH

# "small" is what a screen of 360x640 leaves beside the browser's own bars.
SIZES = {"small": (360, 560), "tall": (390, 844), "wide": (640, 340), "laptop": (1280, 720)}
# Longer than the page waits for the second half of a double tap.
PAUSE_SECONDS = 0.75
IN_AN_APP = Path(__file__).with_name("in_an_app.js").read_text()
FAULTS = Path(__file__).with_name("faults.js").read_text()
NO_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
  Object.defineProperty(window, name, { get() { throw Error(); } });"""
# Scrolls to an element and gives its middle, or null if the page has just replaced or hidden it.
MIDDLE = """(each) => {
  each.scrollIntoView({ block: "nearest" });
  const { x, y, width, height } = each.getBoundingClientRect();
  return width ? [x + width / 2, y + height / 2] : null;
}"""
PLACES = """() => [...document.querySelectorAll("#reach > *, #actions > *, #message")]
  .map((each) => JSON.stringify(each.getBoundingClientRect()))"""


def type_into(field, text):
    """With real keys. Playwright's `fill` would hide a page that swallows them."""
    field.press("ControlOrMeta+a")
    field.press("Delete")
    field.press_sequentially(text)
    expect(field).to_have_value(text)


def compose(page, field, spelling, text):
    """Type as a Chinese keyboard does: letters first, and Enter to take the word for them."""
    link = page.context.new_cdp_session(page)
    field.focus()
    for end in range(1, len(spelling) + 1):
        link.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "windowsVirtualKeyCode": 229})
        place = {"selectionStart": end, "selectionEnd": end}
        link.send("Input.imeSetComposition", {"text": spelling[:end], **place})
        yield
    enter = {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    link.send("Input.dispatchKeyEvent", enter)
    link.send("Input.insertText", {"text": text})


def middle_of(found):
    """Return where to tap an element. Look for it again if the page is redrawn meanwhile."""
    for _ in range(10):
        expect(found).to_be_enabled()
        expect(found).to_be_visible()
        if middle := found.evaluate(MIDDLE):
            return complex(*middle)
    raise AssertionError(f"{found} never kept still")


def action(name):
    return f"[data-action='{name}']"


class Phone:
    """Each step runs on the room's other thread, while this one keeps the table going."""

    def __init__(self, room, browser, name, script=""):
        self.room, self.name, self.errors = room, name, []
        self._last = None
        self.page = self.do(lambda: self._open(browser, script))

    def _open(self, browser, script):
        width, height = SIZES["small"]
        page = browser.new_page(
            viewport={"width": width, "height": height}, is_mobile=True, has_touch=True
        )
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.add_init_script(IN_AN_APP + script)
        page.goto(f"http://127.0.0.1:{self.room.port}/")
        return page

    def do(self, work):
        return self.room.meanwhile(work)

    def seated(self):
        """In the south, at a table with sensors."""
        self.sees("#reach .seat", 4)
        self.tap("#reach .seat")
        self.sees(".code")
        self.look("code")
        self.room.confirm(SOUTH)
        self.room.rig.station.menus.follow(CloseAll())
        return self

    def enter(self, cards):
        """Give the table this phone's hand, without the taps."""
        self.room.act(self.ask("localStorage.token"), "enter", cards=cards)
        self.sees("#reach .card", len(cards))

    def type(self, selector, text):
        self.do(lambda: type_into(self.page.locator(selector), text))

    def tap(self, selector, index=0, times=1, apart=0.2):
        """With `times`, that is so many taps in quick succession."""

        def tap():
            spot = middle_of(self.page.locator(selector).nth(index))
            if self._last and abs(spot - self._last) < 32:
                time.sleep(PAUSE_SECONDS)
            self._last = spot
            # Events that carry their own times, so that a slow machine cannot pull them apart.
            link, now = self.page.context.new_cdp_session(self.page), time.time()
            for number in range(times):
                for kind in ("mousePressed", "mouseReleased"):
                    at = {"x": spot.real, "y": spot.imag, "timestamp": now + apart * number}
                    link.send(
                        "Input.dispatchMouseEvent",
                        {"type": kind, "button": "left", "clickCount": 1, **at},
                    )
                time.sleep(apart * (times > 1))

        self.do(tap)

    def choose(self, *names, times=1):
        """Tap a form's choices, each once the last has been answered."""
        for name in names:
            self.tap(action(name), times=times)
            self.sees("[aria-busy]", 0)

    def menu(self, *names):
        self.tap(".more")
        self.choose(*names)

    @contextmanager
    def locked(self):
        link = self.do(lambda: self.page.context.new_cdp_session(self.page))
        self.do(lambda: link.send("Page.setWebLifecycleState", {"state": "frozen"}))
        yield
        self.do(lambda: link.send("Page.setWebLifecycleState", {"state": "active"}))

    def says(self, english, selector="#message", **facts):
        """The text is on the page, in the table's language."""
        self.reads(selector, self.room.rig.station.words(Text(english, **facts)))

    def sees(self, selector, count=1):
        self.do(lambda: expect(self.page.locator(selector)).to_have_count(count))

    def reads(self, selector, text):
        self.do(lambda: expect(self.page.locator(selector)).to_contain_text(text))

    def ask(self, script):
        return self.do(lambda: self.page.evaluate(script))

    def cards(self, selector):
        return self.ask(
            f"[...document.querySelectorAll('{selector}')].map((each) => each.dataset.card)"
        )

    def look(self, screen):
        """At every size, all of it must fit."""

        def look():
            faults = {}
            for size, (width, height) in reversed(SIZES.items()):
                self.page.set_viewport_size({"width": width, "height": height})
                self.page.wait_for_function(
                    f"() => innerHeight <= {height} || innerWidth > {width}"
                )
                if folder := os.environ.get("SCREENSHOTS"):
                    self.page.screenshot(path=Path(folder, f"{self.name}-{screen}-{size}.png"))
                faults[size] = self.page.evaluate(FAULTS)
            return faults

        faults = {size: found for size, found in self.do(look).items() if found}
        assert (faults, self.errors) == ({}, []), (screen, faults, self.errors)
