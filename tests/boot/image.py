"""Builds a Debian root for arm64, runs an installer in it, and makes it a disk."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
SOURCE = "opt/source"
TOOLS = {
    "debootstrap": "debootstrap",
    "qemu-system-aarch64": "qemu-system-arm",
    "qemu-img": "qemu-utils",
    "mkfs.ext4": "e2fsprogs",
    "mkfs.vfat": "dosfstools",
    "mcopy": "mtools",
} | ({} if platform.machine() == "aarch64" else {"qemu-aarch64-static": "qemu-user-static"})
# What Raspberry Pi OS Lite has before our installer runs, and hostapd to stand for a home's router.
PACKAGES = """systemd-sysv udev dbus kmod login libpam-systemd sudo ca-certificates python3 procps
iproute2 network-manager wpasupplicant wireless-regdb iw rfkill hostapd curl busybox
initramfs-tools zstd linux-image-arm64"""
FILES = {
    "etc/fstab": "/dev/vda / ext4 defaults,noatime 0 1\n",
    "etc/hostname": "table\n",
    "etc/hosts": "127.0.0.1 localhost table\n",
    "etc/initramfs-tools/conf.d/small": "MODULES=list\nRESUME=none\n",
    "etc/initramfs-tools/modules": "virtio_pci\nvirtio_blk\nvirtio_console\next4\ncrc32c\n",
    "etc/systemd/system/check-shell.service": """[Unit]
Description=A shell for the boot check
DefaultDependencies=no
StartLimitIntervalSec=0
[Service]
ExecStart=/bin/sh -c 'for port in /dev/vport*; do exec bash 0<>$$port 1>&0 2>&0; done'
Restart=always
RestartSec=1
[Install]
WantedBy=sysinit.target
""",
}


def run(*command, **options):
    subprocess.run(list(map(str, command)), check=True, **options)


def install_tools():
    missing = [package for tool, package in TOOLS.items() if not shutil.which(tool)]
    if os.geteuid() or (missing and not shutil.which("apt-get")):
        raise SystemExit(f"make boot needs root, and Debian's {' '.join(TOOLS.values())}")
    if missing:
        run("apt-get", "update", "-qq")
        run("apt-get", "install", "-y", "-qq", "--no-install-recommends", *missing)


def inside(root, script, log):
    """The mounts are in a namespace of their own, so that none outlives a failure."""
    enter = 'mount -t proc proc "$0/proc" && mount --rbind /dev "$0/dev" && exec chroot "$0" "$@"'
    clean = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "DEBIAN_FRONTEND": "noninteractive"}
    command = "unshare", "--mount", "sh", "-c", enter, root, "sh", "-ec", script
    run(*command, env=clean, stdin=subprocess.DEVNULL, stdout=log, stderr=log)


def base(folder, release, log):
    """A root with a kernel and without cardtable. It is kept for the next run."""
    root, draft = folder / "base", folder / "base.new"
    if root.exists():
        return root
    shutil.rmtree(draft, ignore_errors=True)
    run("debootstrap", "--arch=arm64", "--variant=minbase", release, draft, stdout=log, stderr=log)
    for name, text in FILES.items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).write_text(text)
    if certificates := os.environ.get("PIP_CERT"):
        shutil.copy(certificates, draft / "etc/pip.pem")
        (draft / "etc/pip.conf").write_text("[global]\ncert = /etc/pip.pem\n")
    script = f"""apt-get install -y --no-install-recommends {" ".join(PACKAGES.split())}
        systemctl enable check-shell
        systemctl mask hostapd apt-daily.timer apt-daily-upgrade.timer serial-getty@ttyAMA0"""
    inside(draft, script, log)
    return draft.rename(root)


def copy_source(to, commit=None):
    """Of a commit, or else the files that git tracks as they now are."""
    shutil.rmtree(to, ignore_errors=True)
    to.mkdir(parents=True)
    listed = f"git archive {commit}" if commit else "git ls-files -z | tar -c --null -T -"
    run("bash", "-o", "pipefail", "-c", f'{listed} | tar -x -C "$0"', to, cwd=REPOSITORY)


def disk(folder, release, name, commit, log):
    """A disk on which that commit's installer has run. It has today's source in `SOURCE`."""
    root, image = folder / name, folder / f"{name}.img"
    shutil.rmtree(root, ignore_errors=True)
    run("cp", "-a", "--reflink=auto", base(folder, release, log), root)
    copy_source(root / SOURCE, commit)
    inside(root, f"/{SOURCE}/systemd/install.sh --hotspot; apt-get clean", log)
    copy_source(root / SOURCE)
    image.unlink(missing_ok=True)
    run("mkfs.ext4", "-q", "-d", root, image, "5G", stdout=log)
    shutil.rmtree(root)
    return image
