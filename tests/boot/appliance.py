"""The table on an emulated machine, as its players and its keeper see it."""

import base64
import io
import tarfile
import tempfile
import time
from pathlib import Path

from controller.exchange.export import records
from controller.storage import history
from controller.storage.matches import stored_matches
from tests.boot.machine import Machine, until

DATA = "/var/lib/cardtable"
HEADER_SHARE = 0.44


class Appliance(Machine):
    def service(self, name):
        return self.run(f"systemctl show cardtable --value --property {name}")

    def await_table(self):
        self.run("until systemctl -q is-active cardtable; do sleep 4; done")
        until(lambda: len(self.look().getcolors(1 << 24)) > 100, "the first frame")
        self.settle()

    def power_cycle(self):
        self.pull_the_plug()
        self.switch_on()
        self.await_table()
        assert "file of scores" not in self.log(), "a power cut damaged the scores"

    def start_with(self, settings):
        self.write(f"{DATA}/settings.toml", f'language = "en"\n{settings}')
        self.run(f"chown -R cardtable: {DATA}; systemctl restart cardtable")
        self.await_table()

    def log(self):
        return self.run("journalctl -b -u cardtable -o cat --no-pager")

    def settle(self, seconds=1.5):
        """Until the screen has stood for so long, which is longer than a question's guard."""
        seen, deadline = None, time.monotonic() + 20 * seconds
        while seen != (seen := self.look()) and time.monotonic() < deadline:
            time.sleep(seconds)

    def press(self, *keys):
        """Each must change the screen."""
        for key in keys:
            before = self.look()
            self.keys(key)
            until(lambda before=before: self.look() != before, f"an answer to {key}", 90)
            self.settle(1.0 if key == "ret" else 0.2)

    def choose(self, *places):
        """Take a choice of each page in turn, counted from 0, or from -1 for the last."""
        for place in places:
            self.press(*(["down"] * place or ["up"] * -place), "ret")

    def header(self):
        """The part of a score-only screen that has the levels and the deal's number."""
        picture = self.look()
        return picture.crop((0, 0, picture.width, round(HEADER_SHARE * picture.height)))

    def deals(self):
        """The records of the finished deals."""
        # tar fails if the table writes meanwhile.
        pack = "until tar -czf /tmp/scores table.sqlite3* 2>/dev/null; do sleep 1; done"
        packed = base64.b64decode(self.run(f"cd {DATA}; {pack}; base64 -w0 /tmp/scores"))
        with tempfile.TemporaryDirectory() as copy, tarfile.open(fileobj=io.BytesIO(packed)) as tar:
            tar.extractall(copy, filter="data")
            with history.reading(Path(copy)) as (connection, damage):
                assert not damage, damage
                return [r for stored in stored_matches(connection) for r in records(stored.match)]
