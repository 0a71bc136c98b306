"""An emulated arm64 machine: its screen, keyboard, USB sockets, and a root shell in it."""

import base64
import json
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

from PIL import Image

# Emulation is ten to thirty times slower than the host.
PATIENCE = 180
# All after the first line only makes the emulation quicker.
KERNEL = """root=/dev/vda rw quiet console=ttyAMA0 consoleblank=0
mitigations=off nokaslr norandmaps init_on_alloc=0 cryptomgr.notests apparmor=0 audit=0
systemd.mask=e2scrub_reap.service""".replace("\n", " ")
NETWORK = "-netdev user,id=net -device virtio-net-pci,netdev=net,romfile="


def until(happened, what, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (outcome := happened()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.3)
    return outcome


def _drain(port):
    """The whole emulator would stall on a serial port that nobody reads."""
    port.settimeout(None)
    with suppress(OSError):
        while port.recv(4096):
            pass


class Machine:
    """A Pi 4's processor on qemu's own board. It has no network unless `online`."""

    def __init__(self, folder, disk, screen=(800, 480), online=False):
        self.folder, self.disk, self.screen, self.online = folder, disk, screen, online
        self._scratch = tempfile.TemporaryDirectory()
        self._sockets, self._process = Path(self._scratch.name), None

    def __enter__(self):
        self.switch_on()
        return self

    def __exit__(self, *_):
        self.pull_the_plug()
        self._scratch.cleanup()

    def switch_on(self):
        boot, (width, height) = self.folder / "base" / "boot", self.screen
        options = f"""
            -machine virt -cpu cortex-a72 -smp 1 -m 2048 -display none -no-reboot
            -kernel {max(boot.glob("vmlinuz-*"))} -initrd {max(boot.glob("initrd.img-*"))}
            -drive file={self.disk},format=raw,if=virtio -device virtio-rng-pci
            -device virtio-gpu-pci,xres={width},yres={height}
            -device virtio-keyboard-pci -device virtio-mouse-pci
            -device qemu-xhci -device usb-serial,chardev=reader
            -device virtio-serial-pci -device virtserialport,chardev=shell
            -chardev socket,id=reader,path={self._sockets}/reader,server=on,wait=off
            -chardev socket,id=shell,path={self._sockets}/shell,server=on,wait=off
            -qmp unix:{self._sockets}/monitor,server=on,wait=off
            -serial file:{self.folder}/console.log
            {NETWORK if self.online else "-nic none"}
        """
        self._process = subprocess.Popen(
            ["qemu-system-aarch64", *options.split(), "-append", KERNEL]
        )
        self._monitor, self._shell = (
            self._connect(n).makefile("rwb") for n in ("monitor", "shell")
        )
        self.reader = self._connect("reader")
        threading.Thread(target=_drain, args=(self.reader,), daemon=True).start()
        self._monitor.readline()
        self.command("qmp_capabilities")

    def pull_the_plug(self):
        self._process.kill()
        self._process.wait()

    def await_power_off(self):
        self._process.wait(PATIENCE)

    def _connect(self, name):
        def connected():
            assert self._process.poll() is None, "the emulator did not start"
            link = socket.socket(socket.AF_UNIX)
            link.settimeout(8 * PATIENCE)
            return None if link.connect_ex(str(self._sockets / name)) else link

        return until(connected, name, 30)

    def command(self, name, **arguments):
        self._monitor.write(json.dumps({"execute": name, "arguments": arguments}).encode())
        self._monitor.flush()
        while "event" in (answer := json.loads(self._monitor.readline())):
            pass
        assert "error" not in answer, answer

    def attempt(self, script):
        """Its exit status and its output, as root."""
        packed = base64.b64encode(script.encode()).decode()
        line = f"(eval \"$(base64 -d <<<{packed})\") </dev/null; printf '\\n@@ %s\\n' $?\n"
        self._shell.write(line.encode())
        self._shell.flush()
        output = []
        while not (said := self._shell.readline().decode(errors="replace")).startswith("@@ "):
            assert said, "the emulator has stopped"
            output.append(said)
        return int(said[3:]), "".join(output).strip()

    def run(self, script):
        status, output = self.attempt(f"set -e\n{script}")
        assert not status, f"{script}\n{output}"
        return output

    def succeeds(self, script):
        return not self.attempt(script)[0]

    def write(self, path, text):
        self.run(f"mkdir -p $(dirname {path}); cat >{path} <<'END-OF-FILE'\n{text}\nEND-OF-FILE")

    def keys(self, *names):
        for name in names:
            keys = [{"type": "qcode", "data": key} for key in name.split("+")]
            self.command("send-key", keys=keys, **{"hold-time": 30})
            time.sleep(0.15)

    def click(self, x, y):
        """At these shares of the screen's width and height."""
        for across, down in ((-4000, -4000), (x * self.screen[0], y * self.screen[1])):
            moves = [
                {"type": "rel", "data": {"axis": axis, "value": round(way)}}
                for axis, way in (("x", across), ("y", down))
            ]
            self.command("input-send-event", events=moves)
            time.sleep(2)
        for down in (True, False):
            time.sleep(0.3)
            click = {"type": "btn", "data": {"button": "left", "down": down}}
            self.command("input-send-event", events=[click])

    def look(self, name=None):
        """The screen. With a `name`, it is kept for people to look at."""
        self.command("screendump", filename=str(self._sockets / "screen.ppm"))
        with Image.open(self._sockets / "screen.ppm") as dump:
            picture = dump.copy()
        if name:
            picture.save(self.folder / "screens" / f"{name}.png")
        return picture

    def plug_in(self, stick):
        file = {"driver": "file", "filename": str(stick)}
        self.command("blockdev-add", driver="raw", file=file, **{"node-name": "stick"})
        self.command("device_add", driver="usb-storage", drive="stick", id="usb", removable=True)

    def pull_out(self):
        self.command("device_del", id="usb")
        time.sleep(1)
        self.command("blockdev-del", **{"node-name": "stick"})
