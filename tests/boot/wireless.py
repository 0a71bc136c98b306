"""The hotspot, on three simulated radios: the table's, a phone's and a home router's."""

from tests.boot.appliance import DATA
from tests.boot.machine import until

HOTSPOT, AT_HOME = "10.42.0.1", "192.168.77.2"
# The places that lead to it in the menu, from each page's end.
PHONES = -1, -3, -1
RADIOS = """
printf '[keyfile]\nunmanaged-devices=interface-name:wlan1;interface-name:wlan2\n' \
    >/etc/NetworkManager/conf.d/radios.conf
nmcli general reload
modprobe mac80211_hwsim radios=3
udevadm settle
for each in 1:phone 2:home; do
    ip netns add "${each#*:}"
    iw phy "$(cat "/sys/class/net/wlan${each%:*}/phy80211/name")" set netns name "${each#*:}"
done
"""
PHONE_JOINS = f"""
wpa_passphrase cardtable "$(cat {DATA}/hotspot.txt)" >/tmp/phone.conf
ip netns exec phone wpa_supplicant -B -P /tmp/phone.pid -i wlan1 -c /tmp/phone.conf
printf '#!/bin/sh\n[ "$1" != bound ] || ip address add "$ip/24" dev wlan1\n' >/tmp/lease
chmod +x /tmp/lease
ip netns exec phone busybox udhcpc -i wlan1 -s /tmp/lease -q -n -t 60
"""
HOME_APPEARS = f"""
printf 'interface=wlan2\nssid=home\nchannel=6\n' >/tmp/home.conf
ip netns exec home hostapd -B -P /tmp/home.pid /tmp/home.conf
ip -n home address add 192.168.77.1/24 dev wlan2
nmcli connection add type wifi con-name home ssid home ipv4.method manual \
    ipv4.addresses {AT_HOME}/24 ipv6.method disabled
"""


def _has(table, address):
    return table.succeeds(f"ip address show wlan0 | grep -q 'inet {address}/'")


def _serves(table, asker, address):
    page = f"ip netns exec {asker} curl -sf -m 20 http://{address}:8780/ | grep -qi '<html'"
    return table.succeeds(f"sleep 2; {page}")


def hotspot_comes_and_goes(table):
    table.run(
        f"systemctl is-active cardtable-wifi.timer; systemctl stop cardtable-wifi.timer; {RADIOS}"
    )
    until(lambda: _has(table, HOTSPOT), "the hotspot")
    table.run(PHONE_JOINS)
    table.press("m")
    table.choose(*PHONES)
    until(lambda: _serves(table, "phone", HOTSPOT), "the page on the hotspot")
    table.settle(3)
    table.look("hotspot-page")
    table.choose(1)
    table.look("hotspot-wifi")
    table.run(f"{HOME_APPEARS}\nsystemctl start cardtable-wifi")
    assert _has(table, HOTSPOT), "a phone was cut off"
    table.run("kill $(cat /tmp/phone.pid); sleep 5; systemctl start cardtable-wifi")
    until(lambda: _serves(table, "home", AT_HOME), "the page on the home network")
    table.settle(3)
    table.look("home-network")
    table.run("kill $(cat /tmp/home.pid)")
    until(
        lambda: table.succeeds("systemctl start cardtable-wifi") and _has(table, HOTSPOT),
        "the hotspot",
    )
    table.press("esc", "esc")
    table.run("nmcli connection delete home")
