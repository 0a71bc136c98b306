#!/bin/bash
# Installs cardtable on Raspberry Pi OS Bookworm or Trixie. Run it again to upgrade.
set -euo pipefail

usage="usage: sudo systemd/install.sh [--hotspot | --no-hotspot | --uninstall]"
here=$(cd "$(dirname "$0")" && pwd)
home=/opt/cardtable
data=/var/lib/cardtable
hotspot=/etc/NetworkManager/system-connections/cardtable-hotspot.nmconnection
declare -A placed=(
  [cardtable.service]=/etc/systemd/system/cardtable.service
  [70-cardtable.rules]=/etc/udev/rules.d/70-cardtable.rules
  [70-cardtable-power.rules]=/etc/polkit-1/rules.d/70-cardtable-power.rules
  [cardtable]=/usr/local/bin/cardtable
  [cardtable.issue]=/etc/issue.d/cardtable.issue
  [cardtable-wifi]=/usr/local/libexec/cardtable-wifi
  [cardtable-wifi.service]=/etc/systemd/system/cardtable-wifi.service
  [cardtable-wifi.timer]=/etc/systemd/system/cardtable-wifi.timer
)

fail() {
  echo "install.sh: $*" >&2
  exit 1
}

# False while an image is being prepared in a chroot.
booted() { [ -d /run/systemd/system ]; }

install_packages() {
  local packages=(python3-venv python3-pygame libegl1 libegl-mesa0 libgles2 libgl1-mesa-dri libgl1
    fontconfig fonts-noto-cjk fonts-hanazono fonts-symbola polkitd)
  apt-get update
  # Only Raspberry Pi OS has these two.
  for package in python3-lgpio python3-picamera2; do
    if apt-cache show "$package" >/dev/null 2>&1; then
      packages+=("$package")
    else
      echo "Note: this system has no $package." >&2
    fi
  done
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${packages[@]}"
}

add_user() {
  for group in gpio dialout video render input audio; do
    groupadd --force --system "$group"
  done
  id cardtable >/dev/null 2>&1 ||
    useradd --system --user-group --home-dir "$data" --shell /usr/sbin/nologin cardtable
  usermod --append --groups gpio,dialout,video,render,input,audio cardtable
  install -d -o cardtable -g cardtable -m 0750 "$data"
  install -d /media/cardtable
}

# The new version is built beside the old one, which keeps working if anything here fails.
install_program() {
  local build source
  mkdir -p "$home"
  build=$(mktemp -d "$home/build.XXXXXX")
  source=$(mktemp -d)
  # shellcheck disable=SC2064 # The names are wanted now, while they are in scope.
  trap "rm -rf '$build' '$source'" EXIT
  chmod 755 "$build"
  cp -r "$here"/../{pyproject.toml,README.md,controller,display,hardware,vision} "$source"
  # apt's pygame, lgpio and picamera2 must stay visible, and picamera2 needs apt's numpy.
  /usr/bin/python3 -m venv --system-site-packages "$build"
  /usr/bin/python3 -c 'import numpy; print(f"numpy=={numpy.__version__}")' >"$source/constraints.txt"
  "$build/bin/pip" install --quiet --prefer-binary --constraint "$source/constraints.txt" "$source"
  (cd / && "$build/bin/python" -c '
import controller.station.main_loop, pygame, vision.detect.recogniser
assert pygame.__file__.startswith("/usr/lib/"), "a pygame from PyPI cannot draw on the console"
vision.detect.recogniser.Recogniser()')
  if dpkg -s python3-picamera2 >/dev/null 2>&1; then
    "$build/bin/python" -c 'import picamera2' || echo "Note: a ribbon camera will not work." >&2
  fi
  trap - EXIT
  # Or a power cut could leave a link to files that were never written.
  sync
  if booted; then systemctl stop cardtable 2>/dev/null || true; fi
  ln -sfn "$build" "$home/current"
  find "$home" -maxdepth 1 -name 'build.*' ! -path "$build" -exec rm -rf {} +
  rm -rf "$source"
}

install_service() {
  for name in "${!placed[@]}"; do
    install -D -m 0644 "$here/$name" "${placed[$name]}"
  done
  chmod 755 "${placed[cardtable]}" "${placed[cardtable-wifi]}"
  local cmdline=/boot/firmware/cmdline.txt
  if [ -f "$cmdline" ] && ! grep -q consoleblank= "$cmdline"; then
    sed -i '1s/$/ consoleblank=0/' "$cmdline"
  fi
  systemctl enable cardtable
  if [ -f "$hotspot" ]; then systemctl enable cardtable-wifi.timer; fi
  if booted; then
    udevadm control --reload
    udevadm trigger --subsystem-match=tty --subsystem-match=gpio
    systemctl daemon-reload
    systemctl restart cardtable
    if [ -f "$hotspot" ]; then systemctl start cardtable-wifi.timer; fi
  fi
  if [ "$(systemctl get-default)" = graphical.target ] && systemctl -q is-enabled display-manager 2>/dev/null; then
    echo "Note: a desktop holds the screen. Run: sudo systemctl set-default multi-user.target" >&2
  fi
}

add_hotspot() {
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
    network-manager dnsmasq-base wpasupplicant iw
  if [ ! -f "$hotspot" ]; then
    local password
    password=$(/usr/bin/python3 -c 'import secrets; print(f"{secrets.randbelow(10**12):012}")')
    install -D -m 0600 /dev/null "$hotspot"
    cat >"$hotspot" <<END
[connection]
id=cardtable-hotspot
type=wifi
# Any Wi-Fi that the Pi knows comes first.
autoconnect-priority=-999

[wifi]
mode=ap
band=bg
ssid=cardtable

[wifi-security]
key-mgmt=wpa-psk
proto=rsn
pairwise=ccmp
group=ccmp
psk=$password

[ipv4]
method=shared
address1=10.42.0.1/24

[ipv6]
method=disabled
END
  fi
  # A Pi's radio cannot protect management frames as a hotspot, and phones then fail to join.
  grep -q '^pmf=' "$hotspot" || sed -i '/^\[wifi-security\]/a pmf=1' "$hotspot"
  # The kiosk shows this beside the QR code.
  install -o cardtable -g cardtable -m 0600 /dev/null "$data/hotspot.txt"
  sed -n 's/^psk=//p' "$hotspot" >"$data/hotspot.txt"
  if booted; then nmcli connection reload; fi
}

# Raspberry Pi OS keeps the radio off until it is told its country.
radio_is_on() {
  if booted; then
    [ "$(LC_ALL=C nmcli radio wifi)" = enabled ] && nmcli -g TYPE device | grep -x wifi >/dev/null
  else
    [ "$(grep -cs '^WirelessEnabled=false' /var/lib/NetworkManager/NetworkManager.state)" != 1 ]
  fi
}

tell_of_hotspot() {
  if ! radio_is_on && [ -t 0 ] && command -v raspi-config >/dev/null; then
    read -rp "Wi-Fi is off until it has a country. Its two letters, such as CN: " country
    raspi-config nonint do_wifi_country "${country^^}" || true
  fi
  if radio_is_on; then
    echo "Where the Pi finds no Wi-Fi that it knows, it offers \"cardtable\", password $(cat "$data/hotspot.txt")."
  else
    echo "The hotspot will NOT work: Wi-Fi is off or absent. Set the country, as in:" >&2
    echo "  sudo raspi-config nonint do_wifi_country CN" >&2
  fi
}

remove_hotspot() {
  if booted; then systemctl stop cardtable-wifi.timer 2>/dev/null || true; fi
  systemctl disable cardtable-wifi.timer 2>/dev/null || true
  rm -f "$hotspot" "$data/hotspot.txt"
  if booted && command -v nmcli >/dev/null; then nmcli connection reload; fi
}

uninstall() {
  if booted; then systemctl stop cardtable 2>/dev/null || true; fi
  systemctl disable cardtable 2>/dev/null || true
  remove_hotspot
  rm -rf "$home" "${placed[@]}"
  if booted; then systemctl daemon-reload; fi
  echo "cardtable is removed. Its settings and scores are still in $data."
}

choice=${1:-}
case "$#:$choice" in
  0: | 1:--hotspot | 1:--no-hotspot | 1:--uninstall) ;;
  *) fail "$usage" ;;
esac
[ "$(id -u)" = 0 ] || fail "run it with sudo"
if [ "$choice" = --uninstall ]; then
  uninstall
  exit
fi
grep -qE '^VERSION_CODENAME=(bookworm|trixie)$' /etc/os-release || fail "it needs Bookworm or Trixie"
if [ -z "$choice" ] && [ -f "$hotspot" ]; then
  choice=--hotspot
elif [ -z "$choice" ] && [ -t 0 ]; then
  read -rp "Give the table its own Wi-Fi for phones, for rooms with no network? [y/N] " answer
  [[ $answer != [yY]* ]] || choice=--hotspot
fi

umask 022
install_packages
add_user
install_program
case "$choice" in
  --hotspot) add_hotspot ;;
  --no-hotspot) remove_hotspot ;;
esac
install_service
if [ -f "$hotspot" ]; then tell_of_hotspot; fi
echo "cardtable is installed. Its first start sets the table up on the screen."
echo "It holds the console: Ctrl+Q gives a login. For looking after it, SSH is better."
