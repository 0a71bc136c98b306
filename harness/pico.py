"""The shipped firmware under real MicroPython, on a fake Pico. It needs `make micropython`."""

import json
import select
import subprocess
from pathlib import Path

from hardware import bridge_lines
from hardware.flashing import FIRMWARE

ROOT = Path(__file__).parent.parent
_MICROPYTHON = ROOT / "build/micropython/node_modules/@micropython/micropython-webassembly-pyscript"
_FAKES = "__init__", "fakes/__init__", "fakes/pico", "fakes/pn5180"
_ANSWER_SECONDS = 120

_START = """
import json, sys
from hardware.fakes.pico import FakePico
from hardware.fakes.pn5180 import FakeTag
sys.path.insert(0, "/flash")
pico = FakePico({pads})
pico.install()
chips = list(pico.chips)

def lay(pad, uids):
    kept = {{tag.uid: tag for tag in chips[pad].tags}}
    chips[pad].tags = [kept.get(uid) or FakeTag(uid) for uid in uids]

def run_until(end):
    lines, longest = [], 0
    while pico.now < end:
        before = pico.now
        bridge.step()
        longest = max(longest, pico.now - before)
        if pico.from_pico and pico.host_reads:
            lines.append((pico.now, pico.from_pico))
            pico.from_pico = ""
    return lines, longest, pico.now
"""


class Pico:
    """One Pico. In the code that it is given, `pico` is the fake board and `chips` its readers."""

    def __init__(self, pads=1, files=None):
        """`files` has other texts for some of the firmware's files, by name."""
        self._node = subprocess.Popen(
            ["node", ROOT / "harness/micropython.mjs", _MICROPYTHON],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        flashed = {path.name: path.read_text("utf-8") for path in FIRMWARE} | (files or {})
        texts = {f"/flash/{name}": text for name, text in flashed.items()}
        for name in _FAKES:
            texts[f"/lib/hardware/{name}.py"] = (ROOT / f"hardware/{name}.py").read_text("utf-8")
        self.do(_START.format(pads=pads), texts)
        self._pads, self._started = pads, False
        # In seconds: the board's clock, and the longest that the buttons have gone unread.
        self.now = self.longest_step = 0.0

    def do(self, code, files=None):
        """Run code in MicroPython, and return the lines that it printed."""
        self._node.stdin.write(json.dumps({"files": files or {}, "code": code}).encode() + b"\n")
        self._node.stdin.flush()
        assert select.select([self._node.stdout], [], [], _ANSWER_SECONDS)[0], "it hangs"
        answer = json.loads(self._node.stdout.readline())
        assert "error" not in answer, answer["error"]
        return answer["printed"]

    def get(self, expression):
        return json.loads("".join(self.do(f"print(json.dumps({expression}))")))

    def lay(self, tags, pad=0):
        self.do(f"lay({pad}, {[int(tag, 16) for tag in tags]})")

    def send(self, data):
        self.do(f"pico.to_pico += {data!r}")

    def run(self, seconds):
        """Run the firmware for so long, and return each line that it sent, after its time."""
        if not self._started:
            self.do(f"from bridge import Bridge; bridge = Bridge({self._pads})")
            self._started = True
        lines, end = [], self.now + seconds
        while self.now < end:
            # This build of MicroPython frees memory only between calls.
            sent, longest, now = self.get(f"run_until({int(min(self.now + 0.5, end) * 1e6) + 1})")
            self.now, self.longest_step = now / 1e6, max(self.longest_step, longest / 1e6)
            lines += [(at / 1e6, line.encode()) for at, text in sent for line in text.splitlines()]
        return lines

    def close(self):
        self._node.kill()
        self._node.communicate()


class PicoBridge:
    """A `FakeDevice` that is the firmware, with the tags that `tags_in` gives on each pad."""

    def __init__(self, tags_in, pads=1):
        self.pico, self._tags_in, self._pads, self._zero = Pico(pads), tags_in, pads, None

    @property
    def is_lit(self):
        """Whether the first lamp is lit."""
        return bool(self.pico.get("pico.outputs.get(0, 0)"))

    def receive(self, data, now):
        self.pico.send(data)

    def transmit(self, now):
        if self._zero is None:
            self._zero = now
        if now - self._zero - self.pico.now < 0.04:
            return b""
        for pad in range(self._pads):
            self.pico.lay(self._tags_in(pad), pad)
        return b"".join(
            line + b"\r\n" for _, line in self.pico.run(now - self._zero - self.pico.now)
        )


class PicoPrompt:
    """A `FakeDevice` that is MicroPython's raw prompt, which mpremote uses to copy files.

    Until it is sent STOP, it ignores everything, as the running firmware does.
    """

    _BANNER = b"raw REPL; CTRL-B to exit\r\n>"

    def __init__(self, pico):
        self._pico, self._received, self._unsent, self._stopped = pico, b"", b"", False
        pico.do("import os; os.mkdir('/new'); os.chdir('/new')")

    def receive(self, data, now):
        for byte in data:
            self._received += bytes([byte])
            if self._stopped:
                self._obey(byte)
            elif self._received.endswith(bridge_lines.encode("STOP")):
                self._received, self._stopped = b"", True

    def transmit(self, now):
        sent, self._unsent = self._unsent, b""
        return sent

    def _obey(self, byte):
        code = self._received[:-1].decode().strip()
        # A Pico takes an empty path for its current folder, and this build does not.
        code = code.replace("os.stat('')", "os.stat('.')")
        if self._received.endswith(b"\x05A\x01"):
            self._unsent += b"R\0"
        elif byte == 1:
            self._unsent += self._BANNER
        elif byte == 4 and not code:
            self._unsent += b"OK\r\nMPY: soft reboot\r\n" + self._BANNER
        elif byte == 4:
            try:
                printed, error = "".join(f"{line}\r\n" for line in self._pico.do(code)), ""
            except AssertionError as failure:
                # This build numbers its errors otherwise, and mpremote goes by the number.
                printed, error = (
                    "",
                    str(failure).replace("OSError: 44", "OSError: [Errno 2] ENOENT"),
                )
            self._unsent += f"OK{printed}\4{error}\4>".encode()
        elif byte not in (2, 3):
            return
        self._received = b""
