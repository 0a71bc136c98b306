"""`cardtable event serve` as a process of its own."""

import http.client
import json
import select
import socket
import subprocess
import time
from contextlib import closing

from harness.command import CARDTABLE
from harness.events import newest_event_file

PATIENCE = 90


def until(happened, what="", wait=time.sleep):
    deadline = time.monotonic() + PATIENCE
    while not (found := happened()):
        assert time.monotonic() < deadline, what
        wait(0.1)
    return found


def _two_free_ports():
    while True:
        with socket.socket() as first, socket.socket() as second:
            first.bind(("127.0.0.1", 0))
            port = first.getsockname()[1]
            try:
                second.bind(("127.0.0.1", port + 1))
            except (OSError, OverflowError):
                continue
            return port


class HallProcess:
    def __init__(self, data, language="en", host=()):
        """With the words that run it on another `host`, it finds its own address there."""
        self.data, self.port = data, _two_free_ports()
        options = f"--port {self.port} --language {language}" + " --address 127.0.0.1" * (not host)
        self._host, self._words = host, ["event", "serve", "--data", data, *options.split()]
        self.start()

    def start(self, prelude=""):
        """`prelude` is Python code that the process runs first."""
        *python, script = CARDTABLE
        command = [*self._host, *python, f"{prelude}\n{script}", *self._words]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8")
        assert select.select([self.process.stdout], [], [], PATIENCE)[0], "the hall did not start"
        self.desk_url = self.process.stdout.readline().split()[-1]
        self.url, _, self.secret = self.desk_url.partition("/desk#")

    def kill(self):
        self.process.kill()
        self.process.communicate(timeout=PATIENCE)

    def close(self):
        self.process.terminate()
        self.process.communicate(timeout=PATIENCE)

    @property
    def file(self):
        return newest_event_file(self.data)

    def call(self, path, body=None, token=None, **headers):
        address = self.url.removeprefix("http://")
        with closing(http.client.HTTPConnection(address, timeout=PATIENCE)) as link:
            data = json.dumps(body).encode() if isinstance(body, dict) else body
            given = {
                "Authorization": f"Bearer {self.secret if token is None else token}",
                **headers,
            }
            link.request("GET" if body is None else "POST", path, data, given)
            response = link.getresponse()
            return json.load(response) if response.status == 200 else response.status

    def desk(self, name, *about, action="yes", **values):
        ask = {"do": "form", "name": name, "about": about, "action": action, "values": values}
        assert self.call("/act", ask) == {}
