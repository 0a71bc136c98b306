"""A phone-sized Firefox, driven by WebDriver BiDi. Playwright needs a build of its own."""

import json
import time

from harness.hall_process import until
from tests.browser.phone import FAULTS, PAUSE_SECONDS

ENTER = "\ue007"


class Firefox:
    def __init__(self, link):
        # A table's tests replace `do`, to keep the table going meanwhile.
        self._link, self.do = link, lambda work: work()
        self._send("session.new", capabilities={})
        self._tab = self._send("browsingContext.create", type="tab")["context"]
        self._in_tab("browsingContext.setViewport", viewport={"width": 360, "height": 640})

    def _send(self, method, **params):
        def exchange():
            self._link.send(json.dumps({"id": 1, "method": method, "params": params}))
            return json.loads(self._link.recv())

        answer = self.do(exchange)
        assert answer["type"] == "success", answer
        return answer["result"]

    def _in_tab(self, method, **params):
        return self._send(method, context=self._tab, **params)

    def _evaluate(self, expression):
        where = {"target": {"context": self._tab}, "awaitPromise": False}
        return self._send("script.evaluate", expression=expression, **where)["result"]

    def _find(self, selector, text=""):
        found = f"document.querySelector({json.dumps(selector)})"
        script = f"{found}?.innerText.includes({json.dumps(text)}) && {found}"
        return {"sharedId": until(lambda: self._evaluate(script).get("sharedId"), selector)}

    def _perform(self, kind, actions, **more):
        source = {"type": kind, "id": kind, "actions": actions, **more}
        self._in_tab("input.performActions", actions=[source])

    def go(self, url):
        self._in_tab("browsingContext.navigate", url=url, wait="complete")

    def back(self):
        self._in_tab("browsingContext.traverseHistory", delta=-1)

    def sees(self, selector, text=""):
        self._find(selector, text)

    def tap(self, *selectors):
        for selector in selectors:
            element = self._find(f"body:not([aria-busy]) {selector}:not(:disabled)")
            move = {"x": 0, "y": 0, "origin": {"type": "element", "element": element}}
            presses = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
            self._perform("pointer", [{"type": "pointerMove", **move}, *presses])
            self.do(lambda: time.sleep(PAUSE_SECONDS))

    def type(self, selector, text):
        self.tap(selector)
        keys = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        self._perform("key", keys)

    def upload(self, selector, path):
        self._in_tab("input.setFiles", element=self._find(selector), files=[str(path)])

    def faults(self, script=FAULTS):
        return [each["value"] for each in self._evaluate(f"(\n{script})()")["value"]]
