"""A table and a hall on two hosts with a cable between them. It makes the hall's host itself.

unshare --net python -m tests.network.two_hosts FOLDER
"""

import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from controller.storage.event_files import EventFile
from controller.table.commands import EnterScore
from controller.tournament.changes import Author
from controller.tournament.setup import Setup
from harness.assembled_station import AssembledStation
from harness.events import COMPETITION, pairs
from harness.hall_process import HallProcess, until
from harness.positions import finish

TABLE, HALL, HALL_LATER = (f"192.168.77.{n}/24" for n in (2, 3, 4))


def ip(words, on=()):
    subprocess.run([*on, "ip", *words.split()], check=True)


def second_host(stack):
    """Gives the words that run a command there."""
    assert [name for _, name in socket.if_nameindex() if name.startswith(("e", "wl"))] == []
    host = subprocess.Popen(
        ["unshare", "--net", "sh", "-c", "echo; read _"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
    stack.enter_context(host).stdout.readline()
    there = ("nsenter", f"--target={host.pid}", "--net")
    ip(f"link add eth0 type veth peer name eth0 netns {host.pid}")
    for on, address in (((), TABLE), (there, HALL)):
        for words in ("link set lo up", f"address add {address} dev eth0", "link set eth0 up"):
            ip(words, on)
    return there


def main(folder, stack):
    there = second_host(stack)
    EventFile.create(folder / "hall", Setup("周赛", COMPETITION, deals=3), pairs("AB"))
    hall = HallProcess(folder / "hall", host=there)
    stack.callback(hall.close)
    (folder / "table").mkdir()
    (folder / "table" / "settings.toml").write_text('language = "en"\n[play]\nway = "score_only"\n')
    box = AssembledStation(folder / "table")
    stack.callback(box.station.close)

    def see(happened, what):
        return until(lambda: box.wait(0.2) or happened(), what)

    def score():
        box.station.send(EnterScore(finish(0, 2, 1, 3)))

    def hall_has(level):
        return lambda: hall.file.event.round.tables[1].sheet.levels == (level, 2)

    box.menu("event")
    hall.desk("approve", int(see(lambda: box.panel.tiles, "a code")[0].value), table="1")
    hall.desk("draw", 1)
    see(lambda: box.station.table.deal, "its match")
    score()
    see(hall_has(5), "the first deal")

    ip("link set eth0 down")
    score()
    see(lambda: "Play on" in box.station.scene().warning, "the warning")
    assert hall_has(5)()
    ip("link set eth0 up")
    see(hall_has(8), "the deal that was played while cut off")
    see(lambda: not box.station.scene().warning, "the warning's end")

    hall.close()
    score()
    ip(f"address del {HALL} dev eth0", there)
    ip(f"address add {HALL_LATER} dev eth0", there)
    hall.start()
    see(hall_has(11), "the last deal, at the hall's new address")
    assert sum(each.by is Author.TABLE for each in hall.file.entries) == 3


if __name__ == "__main__":
    with ExitStack() as opened:
        main(Path(sys.argv[1]), opened)
