from collections import Counter
from random import Random

import pytest

from hardware import bridge_lines, feig_frames, uhf_frames
from hardware.bridge import Bridge
from hardware.events import ButtonEdge, DeviceFault, FaultCause, Sweep
from hardware.fakes.bridge import FakeBridge
from hardware.fakes.feig import FakeFeig
from hardware.fakes.pins import FakePins
from hardware.fakes.ports import FakePort
from hardware.fakes.uhf import FakeUhf
from hardware.feig import Antenna, FeigReader
from hardware.gpio import PANEL_WIRING, SEAT_WIRING, PinError, Pins, Wiring
from hardware.uhf import RadioSettings, TransmitLock, UhfReader


def tags(count, zone=0):
    # Fence bytes and frame starts inside a tag must not confuse a parser.
    return [f"E00{zone}BB7EAADD02{number:02X}" for number in range(count)]


class Cable:
    """A driver on a fake device, with a chance to meddle with the bytes that come back."""

    def __init__(self, device, make_driver):
        self.now, self.device, self.meddle = 0.0, device, lambda data: data
        self.wire = FakePort("port", self, lambda: self.now)
        self.driver = make_driver(self.wire.link())

    def receive(self, data, now):
        self.device.receive(data, now)

    def transmit(self, now):
        return self.meddle(self.device.transmit(now))

    def run(self, seconds, kind=Sweep):
        events = []
        for _ in range(round(seconds * 100)):
            self.now += 0.01
            events += self.driver.step(self.now)
        return [event for event in events if isinstance(event, kind)]


def feig(field, antennas=None, advanced=False):
    antennas = antennas or [Antenna(0)]
    return Cable(FakeFeig(antennas, field), lambda link: FeigReader(link, antennas, advanced))


def uhf(field, model="m100", zone=0, lock=None, **radio):
    def driver(link):
        return UhfReader(link, zone, model, RadioSettings(**radio), lock or TransmitLock())

    return Cable(FakeUhf(zone, model, field), driver)


READERS = {
    "feig": feig,
    "feig advanced": lambda field: feig(field, advanced=True),
    "m100": lambda field: uhf(field, "m100"),
    "r200": lambda field: uhf(field, "r200"),
    "bridge": lambda field: Cable(FakeBridge(field, zones=1), lambda link: Bridge(link, {0: 0})),
}
every_reader = pytest.mark.parametrize("reader", READERS.values(), ids=READERS)


@every_reader
@pytest.mark.parametrize("count", [0, 3, 8])
def test_resting_tags_are_reported_in_every_sweep(reader, count):
    sweeps = reader(lambda zone: tags(count)).run(3)[-2:]
    assert [(sweep.tags, sweep.health) for sweep in sweeps] == [(set(tags(count)), "complete")] * 2


@pytest.mark.parametrize("name", ["feig", "feig advanced", "bridge"])
def test_a_whole_hand_is_read_in_pages(name):
    assert READERS[name](lambda zone: tags(27)).run(3)[-1].tags == set(tags(27))


@pytest.mark.parametrize("count", [8, 20, 27])
def test_a_slow_uhf_module_is_heard_out_and_a_sweep_that_is_cut_short_says_so(count):
    sweeps = uhf(lambda zone: tags(count)).run(30)
    short = [sweep.health for sweep in sweeps if len(sweep.tags) < count]
    assert len(short) < len(sweeps) / 2
    assert short.count("complete") <= len(sweeps) / 20


def test_uhf_modules_transmit_one_at_a_time_and_a_dead_one_holds_up_no_other():
    lock = TransmitLock()
    cables = [uhf(lambda zone: tags(2, zone), zone=zone, lock=lock) for zone in range(4)]
    cables[3].wire.unplug(60)
    swept = Counter()
    for _ in range(500):
        for cable in cables:
            swept.update(sweep.zone for sweep in cable.run(0.01) if sweep.health == "complete")
            assert sum(each.device.transmitting for each in cables) <= 1
    assert (swept.keys(), min(swept.values()) > 8) == ({0, 1, 2}, True)


@pytest.mark.parametrize(
    ("asked", "sent", "told"),
    [(None, 1800, []), (20, 2000, []), (12.5, 1800, ["it sends 18 dBm, not 12.5"])],
)
def test_a_uhf_module_is_given_its_band_and_the_least_power_that_it_takes(asked, sent, told):
    cable = uhf(lambda zone: [], power_dbm=asked, region="europe")
    assert [trouble.detail for trouble in cable.run(2, DeviceFault)] == told
    assert (cable.device.power, cable.device.region) == (sent, b"\x03")


@every_reader
def test_bytes_may_arrive_a_few_at_a_time(reader):
    cable, held = reader(lambda zone: tags(1)), bytearray()

    def trickle(data):
        held.extend(data)
        given, held[:] = bytes(held[:7]), held[7:]
        return given

    cable.meddle = trickle
    assert {(sweep.tags, sweep.health) for sweep in cable.run(2)[2:]} == {
        (frozenset(tags(1)), "complete")
    }


@every_reader
def test_damaged_bytes_are_reported_and_never_invent_or_hide_a_tag(reader):
    cable, chance = reader(lambda zone: tags(3)), Random(1)

    def damage(data):
        if not data or chance.random() < 0.7:
            return data
        at = chance.randrange(len(data))
        return data[:at] + bytes((data[at] ^ 1 << chance.randrange(5),)) + data[at + 1 :]

    cable.meddle = damage
    events = cable.run(30, object)
    assert any(
        isinstance(e, DeviceFault) and (e.place, e.cause) == ("port", FaultCause.DAMAGED_FRAME)
        for e in events
    )
    assert {e.tags for e in events if isinstance(e, Sweep) and e.health == "complete"} == {
        frozenset(tags(3))
    }


@every_reader
def test_a_pulled_cable_is_offline_said_once_and_reopened(reader):
    cable = reader(lambda zone: tags(1))
    cable.run(1)
    cable.wire.unplug(5)
    events = cable.run(4.9, object)
    assert [event.cause for event in events if isinstance(event, DeviceFault)] == [
        FaultCause.PORT_LOST
    ]
    assert [event.health for event in events if isinstance(event, Sweep)][-1] == "offline"
    assert cable.run(2)[-1].tags == set(tags(1))


@every_reader
def test_a_silent_device_is_offline_not_empty(reader):
    cable = reader(lambda zone: [])
    cable.meddle = lambda data: b""
    assert {sweep.health for sweep in cable.run(5)} == {"offline"}


@pytest.mark.parametrize(
    "antennas",
    [[Antenna(z, address=z + 1) for z in range(4)], [Antenna(z, channel=z + 1) for z in range(4)]],
    ids=["bus", "multiplexer"],
)
def test_one_feig_port_serves_four_zones(antennas):
    sweeps = feig(lambda zone: tags(1, zone), antennas).run(1)
    assert {(sweep.zone, *sweep.tags) for sweep in sweeps} == {
        (zone, *tags(1, zone)) for zone in range(4)
    }


def test_feig_crc_has_the_catalogued_check_value():
    assert feig_frames.crc(b"123456789") == (0x6F91).to_bytes(2, "little")


def test_a_long_feig_reply_takes_the_advanced_form():
    frame = feig_frames.FeigFrame(0, 0xB0, bytes(260))
    assert feig_frames.encode(frame)[:3] == b"\x02\x01\x0b"
    assert feig_frames.decode(feig_frames.encode(frame)) == frame


@pytest.mark.parametrize(
    ("status", "health"), [(0x83, "partial"), (0x02, "partial"), (0x82, "offline")]
)
def test_a_feig_warning_is_never_an_empty_pad(status, health):
    cable = feig(lambda zone: [])
    warning = feig_frames.encode(feig_frames.FeigFrame(0, 0xB0, bytes((status,))))
    cable.meddle = lambda data: warning if data[2:3] == b"\xb0" else data
    assert {sweep.health for sweep in cable.run(1)} == {health}


def test_a_uhf_notice_with_a_wrong_inner_checksum_is_no_tag():
    notice = uhf_frames.tag_notice("11" * 12, -60)
    assert uhf_frames.tag_in(notice) == ("11" * 12, -60)
    assert uhf_frames.tag_in(uhf_frames.UhfFrame(2, 0x22, notice.payload[:-1] + b"\0")) is None


def test_uhf_can_ignore_a_neighbours_weak_signal():
    cable = uhf(lambda zone: tags(1), weakest_dbm=-40)
    assert cable.run(1)[-1].tags == set()


def test_bridge_lines_as_documented():
    assert bridge_lines.encode("LAMP", 2, 1) == b"$LAMP,2,1*13\n"
    assert bridge_lines.decode(b"$BTN,4,hint,1*6a\r", 0) == ButtonEdge(4, "hint", True, 0)
    assert bridge_lines.decode(b"rst:0x1 (POWERON_RESET)", 0) is None
    with pytest.raises(ValueError, match="wrong field"):
        bridge_lines.decode(bridge_lines.encode("SCAN", 7, 1), 0)


def test_the_bridge_carries_buttons_and_lamps():
    cable = Cable(FakeBridge(lambda zone: []), lambda link: Bridge(link, {1: 1, 2: 2}))
    cable.device.push(1, "pass", True)
    cable.driver.light(frozenset({2}))
    assert [(edge.seat, edge.name) for edge in cable.run(0.1, ButtonEdge)] == [(1, "pass")]
    assert cable.device.lit == {2}


@pytest.mark.parametrize(("wiring", "seat"), [(SEAT_WIRING, 3), (PANEL_WIRING, 4)])
def test_pins_carry_buttons_lamps_and_a_beep_that_ends(wiring, seat):
    fake = FakePins(wiring)
    pins = Pins(wiring, fake.factory)
    fake.push(seat, "hint", True)
    pins.light(frozenset({1}))
    pins.beep(0.1, 0)
    assert pins.step(0.05) == [ButtonEdge(seat, "hint", True, 0.05)]
    assert (fake.lit, fake.factory.pin(18).state, pins.held_down()) == (
        {1},
        True,
        [wiring.buttons[seat][2]],
    )
    pins.step(0.2)
    assert not fake.factory.pin(18).state
    pins.close()


def test_a_pin_that_cannot_be_had_is_named():
    with pytest.raises(PinError, match="GPIO17"):
        Pins(Wiring({0: (17, 17, 22)}), FakePins(SEAT_WIRING).factory)
