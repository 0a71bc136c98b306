"""Runs Mosquitto for the tables, each of which has one password and one topic."""

import getpass
import os
import shutil
import signal
import subprocess
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from controller.network.mqtt import HALL, LARGEST_MESSAGE, order_topic, report_topic
from controller.storage.safe_writes import write_text
from controller.tournament.changes import TableLogin

APPARMOR_PROFILE = Path("/etc/apparmor.d/mosquitto")
# It must not outlive a hall that is killed, or it would keep the port. Its input closes then.
_UNTIL_INPUT_ENDS = 'exec 3<&0; (read _ <&3; kill $$ 2>&-) & exec "$0" -c "$1"'
_RIGHTS = f"""user {HALL}
topic read {report_topic("+")}
topic write {order_topic("+")}
pattern write {report_topic("%u")}
pattern read {order_topic("%u")}
"""


def program() -> str | None:
    """Return the path of Mosquitto, or None if it is not installed."""
    return shutil.which("mosquitto") or shutil.which(
        "mosquitto", path="/usr/sbin:/usr/local/sbin:/opt/homebrew/sbin"
    )


def is_confined(folder: Path) -> bool:
    """Return whether AppArmor seems to have kept Mosquitto from its files in this folder."""
    with suppress(OSError):
        log = (folder / "mosquitto.log").read_bytes()
        return APPARMOR_PROFILE.exists() and b"Unable to open config file" in log
    return False


class Broker:
    """A Mosquitto process, with its configuration and log in one folder."""

    def __init__(self, folder: Path, address: str, port: int) -> None:
        self._folder, self._address, self._port = folder.resolve(), address, port
        self._process: subprocess.Popen[bytes] | None = None
        self._users: list[TableLogin] = []

    def ensure_running(self, users: Iterable[TableLogin]) -> bool:
        """Start Mosquitto if need be, and admit only these users. Return whether it was running."""
        wanted, is_running = list(users), self._process is not None and self._process.poll() is None
        if wanted != self._users:
            self._users = wanted
            self._write(
                "passwords", "".join(f"{each.user}:{each.password_hash}\n" for each in wanted)
            )
            if self._process and is_running:
                self._process.send_signal(signal.SIGHUP)
        if not is_running:
            self._start()
        return is_running

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.terminate()
            process.communicate()

    def _write(self, name: str, text: str) -> Path:
        write_text(self._folder / name, text, private=True)
        return self._folder / name

    def _start(self) -> None:
        self.close()
        settings = {
            "listener": f"{self._port} {self._address}",
            "allow_anonymous": "false",
            "password_file": "passwords",
            "acl_file": self._write("rights", _RIGHTS).name,
            # So that no table can throw another off by taking its name.
            "use_username_as_clientid": "true",
            "max_packet_size": LARGEST_MESSAGE,
            "retain_available": "false",
            "persistence": "false",
            "log_type": "error",
            "user": getpass.getuser(),
        }
        path = self._write(
            "mosquitto.conf", "".join(f"{key} {value}\n" for key, value in settings.items())
        )
        command = ["sh", "-c", _UNTIL_INPUT_ENDS, str(program()), str(path)]
        with (self._folder / "mosquitto.log").open("wb") as log:
            self._process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=log,
                stderr=log,
                cwd=self._folder,
                start_new_session=os.name == "posix",
            )
