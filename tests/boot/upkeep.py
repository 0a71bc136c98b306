"""Looking after the booted table: its watchdog, login, stick, camera, doctor and upgrade."""

import base64
import json

import cv2

from controller.storage import archive
from tests.boot.appliance import DATA
from tests.boot.image import SOURCE, run
from tests.boot.machine import until
from tests.boot.playing import score_a_deal
from vision.render.fakes import FakeOverheadCamera

# Places in the menu and in Set-up, from their ends.
SET_UP, POWER = (-1, -2, -2), (-1, -2, -1)
BACK_UP, RESTORE = -2, -1


def watchdog_restarts_it(table):
    shown, frozen = table.header(), table.service("MainPID")
    table.run(f"kill -STOP {frozen}")
    until(lambda: table.service("MainPID") not in ("0", frozen), "a restart")
    table.await_table()
    assert "Watchdog timeout" in table.log()
    assert table.header() == shown


def stick_carries_the_history(table):
    stick, deals, shown = table.folder / "stick.img", table.deals(), table.header()
    stick.unlink(missing_ok=True)
    run("mkfs.vfat", "-C", stick, 65536, capture_output=True)
    _plug_in(table, stick)
    # In use, it is not unmounted, which would write out whatever the table had left unsynced.
    holder = table.run("cd /media/cardtable/*/; setsid sleep 600 >/dev/null 2>&1 & echo $!")
    table.press("m")
    table.choose(*SET_UP)
    table.look("set-up")
    table.choose(BACK_UP)
    until(lambda: table.succeeds("ls /media/cardtable/*/*.zip"), "the backup")
    table.settle(3)
    table.look("backed-up")
    table.pull_out()
    table.run(f"kill {holder}")
    run("mcopy", "-n", "-i", stick, "::*.zip", copy := table.folder / "backup.zip")
    assert archive.contents_of(copy).matches == 1
    table.run(f"systemctl stop cardtable; rm -rf {DATA}/table* {DATA}/backups")
    table.start_with("")
    _plug_in(table, stick)
    table.press("m")
    table.choose(*SET_UP)
    table.choose(RESTORE)
    table.settle(4)
    table.look("backups-on-stick")
    table.press("ret")
    table.look("restore-asks")
    table.choose(1)
    until(lambda: table.succeeds(f"ls -d {DATA}/replaced-*"), "the restored match")
    table.settle(5)
    assert table.service("NRestarts") == "0", "the restore crashed the table"
    table.look("restored")
    table.press("ret")
    assert (table.header(), table.deals()) == (shown, deals)
    table.pull_out()


def _plug_in(table, stick):
    table.plug_in(stick)
    until(lambda: table.succeeds("grep /media/cardtable/ /proc/mounts"), "the stick")


def keyboard_reaches_a_login(table):
    def console_says(words):
        return table.succeeds(f"grep -q '{words}' /dev/vcs1")

    table.keys("ctrl+q")
    until(lambda: console_says("login:"), "a login prompt")
    table.keys(*"keeper")
    until(lambda: console_says("login: keeper"), "the typed name", 60)
    table.look("login")
    assert table.service("ActiveState") == "inactive"


def camera_gives_pictures(table):
    # With a deal in play, the live picture would be blurred and grey.
    table.run(f"rm -rf {DATA}/table* {DATA}/backups; modprobe vivid; udevadm settle")
    table.start_with('[camera]\nsource = "/dev/video0"\nsize = [640, 360]')
    table.press("m")
    table.choose(*SET_UP)
    table.press("ret")
    bars = {(0, 1, 1), (1, 0, 1)}

    def colours():
        return {
            tuple(part > 150 for part in colour) for _, colour in table.look().getcolors(1 << 24)
        }

    until(lambda: bars <= colours(), "the camera's colour bars")
    table.look("camera")


def models_run(table):
    felt = FakeOverheadCamera(1)
    felt.lay(0, {1: "SA", 2: "H5"})
    x, y = int(felt.position(0, 1).real), int(felt.position(0, 1).imag)
    photo = cv2.imencode(".jpg", cv2.getRectSubPix(felt.picture(), (360, 360), (x, y)))[1]
    table.run(
        f"systemctl stop cardtable; base64 -d >/tmp/a.jpg <<<{base64.b64encode(photo).decode()}"
    )
    assert sorted(json.loads(table.run("cardtable recognize --json /tmp/a.jpg"))["cards"]) == [
        "H5",
        "SA",
    ]


def doctor_reports_on_a_4k_screen(table):
    table.await_table()
    assert table.look("4k").size == (3840, 2160)
    table.run("systemctl stop cardtable; modprobe vivid; udevadm settle")
    table.write(f"{DATA}/settings.toml", '[camera]\nsource = "/dev/video0"\nsize = [640, 360]')
    table.attempt("cardtable doctor --report /tmp/report.txt")
    report = table.run(f"rm {DATA}/settings.toml; sync; cat /tmp/report.txt")
    (table.folder / "report.txt").write_text(report)
    for wanted in (
        "ok    screen: KMSDRM, 1920x1080",
        "ok    camera: /dev/video0: 640x360",
        "ok    database",
    ):
        assert wanted in report, report


def released_table_is_played_on(table):
    table.await_table()
    table.start_with("")
    # Start the match, and then twice: three players out, and accept.
    table.press(*["ret"] * (1 + 2 * 4))
    table.look("released")


def upgrade_keeps_everything(table):
    before = table.run("cardtable export")
    assert len(before.splitlines()) == 2
    table.run("nm-online -q -t 120")
    # Compiling every module of every package would take the emulator minutes.
    said = table.run(f"PIP_COMPILE=0 /{SOURCE}/systemd/install.sh 2>&1")
    assert "The hotspot will NOT work" in said, "this machine has no radio"
    table.run("grep -x pmf=1 /etc/NetworkManager/system-connections/cardtable-hotspot.nmconnection")
    table.await_table()
    table.look("upgraded")
    assert table.run("cardtable export") == before
    score_a_deal(table)
    assert (len(table.deals()), "file of scores" in table.log()) == (3, False)


def hall_runs_beside_the_table(table):
    table.write("/root/entries.csv", "Team,Name,Name\nRed,A,B\nBlue,C,D")
    table.run("cardtable event new Night --from /root/entries.csv --rounds 1 --seeded")
    table.run("setsid cardtable event serve --address 127.0.0.1 >/tmp/hall 2>&1 &")
    until(lambda: table.succeeds("grep -q /screen /tmp/hall"), "the hall")
    table.run("cardtable event draw && cardtable event result 1 5 won")
    get = "import sys, urllib.request as r; print(r.urlopen(sys.argv[1]).read().decode())"
    ask = f"python3 -c '{get}' 'http://127.0.0.1:8781/view?page=screen'"
    until(lambda: '["1", "Blue", "2", "23"' in table.run(ask), "the result on the big screen")
    table.run("pkill -f 'event serv[e]'")
    assert not table.run(f"find {DATA} ! -user cardtable").strip()


def menu_switches_off(table):
    table.settle()
    table.press("m")
    table.choose(*POWER)
    table.press("down")
    table.keys("ret")
    table.await_power_off()
