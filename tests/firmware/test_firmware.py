"""The files that ship, under real MicroPython, against a fake PN5180."""

import subprocess
import sys
from itertools import pairwise
from random import Random

import pytest

from hardware import bridge_lines
from hardware.bridge_lines import PadFault
from hardware.events import ButtonEdge, Sweep
from hardware.flashing import FIRMWARE
from harness.pico import Pico


@pytest.fixture
def new_pico():
    made = []
    yield lambda *given, **more: made.append(Pico(*given, **more)) or made[-1]
    for each in made:
        each.close()


@pytest.fixture
def pico(new_pico):
    pico = new_pico()
    yield pico
    assert pico.get("chips[0].misuse") == []


def random_tags(count, shared_bits=0, seed=0):
    """Return so many UIDs, whose lowest `shared_bits` are the same."""
    rng = Random(f"{count} {shared_bits} {seed}")
    ending = rng.getrandbits(shared_bits)
    starts = rng.sample(range(1 << 56 - shared_bits), count)
    return {f"E0{start << shared_bits | ending:014X}" for start in starts}


def events(pico, seconds, kind=object):
    decoded = (bridge_lines.decode(line, at) for at, line in pico.run(seconds))
    return [event for event in decoded if isinstance(event, kind)]


def complete(pico, seconds, pad=0):
    """Run, and return the tags of each complete sweep of a pad."""
    sweeps = events(pico, seconds, Sweep)
    return [each.tags for each in sweeps if (each.zone, each.health) == (pad, "complete")]


def check_that_all_are_found(pico, tags, seconds):
    pico.lay(tags)
    # The sweep that is under way began with other tags.
    _, *sweeps = complete(pico, seconds)
    assert set(sweeps) == {frozenset(tags)}


@pytest.mark.parametrize("shared_bits", [0, 16, 32, 48])
def test_every_one_of_0_to_27_tags_is_found(pico, shared_bits):
    for count in range(28):
        seconds = 0.8 + count / 6 + shared_bits / 30
        check_that_all_are_found(pico, random_tags(count, shared_bits), seconds)
    assert pico.longest_step < 0.03


def test_tags_in_pairs_that_differ_only_in_their_highest_bit_are_found(pico):
    tags = {f"{int(tag, 16) ^ flip << 55:X}" for tag in random_tags(13) for flip in (0, 1)}
    pico.lay(tags)
    sweeps = events(pico, 15, Sweep)
    assert next(each.tags for each in sweeps if each.health == "complete") == tags
    assert max(b.at - a.at for a, b in pairwise(sweeps)) < 2


def test_a_near_tag_does_not_drown_a_far_one(pico):
    pico.lay(tags := random_tags(6))
    pico.do("for n, tag in enumerate(chips[0].tags): tag.strength = 10 ** n")
    assert set(complete(pico, 1)) == {frozenset(tags)}


@pytest.mark.parametrize("fault", ["chips[0].noise = True", "chips[0].tags[0].garbled = True"])
def test_a_sweep_with_garbled_answers_is_partial_and_invents_no_tag(pico, fault):
    pico.lay(tags := random_tags(3))
    pico.do(fault)
    sweeps = events(pico, 4, Sweep)
    assert {each.health for each in sweeps} == {"partial"}
    assert all(each.tags < tags for each in sweeps)


def test_a_neighbours_field_does_not_keep_this_one_off(pico):
    pico.do("chips[0].neighbour = True")
    check_that_all_are_found(pico, random_tags(2), 0.5)


def check_lock_ups(pico, how):
    """Lock the chip up at many moments of a sweep. No complete sweep may lack a tag."""
    pico.lay(tags := random_tags(3))
    for moment in range(0, 100_000, 2_300):
        act = f"lambda: chips[0].lock_up({how!r}, pico.now)"
        pico.do(f"pico.plans.append((pico.now + {moment}, {act}))")
        assert set(complete(pico, 0.45)) == {frozenset(tags)}


@pytest.mark.parametrize("how", ["busy", "deaf", "start of frame", "hot", "brown-out"])
def test_it_recovers_from_a_lock_up_which_never_looks_like_an_empty_pad(pico, how):
    check_lock_ups(pico, how)
    assert pico.longest_step < 0.1


@pytest.mark.parametrize(
    ("name", "sound", "broken", "check"),
    [
        (
            "inventory.py",
            "(bits + 1, mask | 1 << bits), ",
            "",
            lambda pico: check_that_all_are_found(pico, random_tags(9, 16), 3),
        ),
        (
            "pn5180.py",
            'raise ChipError("the PN5180 lost its field")',
            "pass",
            lambda pico: check_lock_ups(pico, "hot"),
        ),
        (
            "pads.py",
            "        pad.chip.reset()\n        pad.failures",
            "        pad.failures",
            lambda pico: check_lock_ups(pico, "busy"),
        ),
    ],
)
def test_those_checks_fail_a_broken_firmware(new_pico, name, sound, broken, check):
    text = next(file for file in FIRMWARE if file.name == name).read_text("utf-8")
    assert sound in text
    with pytest.raises((AssertionError, ValueError)):
        check(new_pico(files={name: text.replace(sound, broken)}))


@pytest.mark.parametrize("floating", [b"\0", b"\xff"])
def test_a_chip_that_is_not_wired_is_named_and_the_other_pads_go_on(new_pico, floating):
    pico = new_pico(2)
    pico.lay(tags := random_tags(2), pad=1)
    pico.do(f"pico.chips[0], pico.floating = None, {floating!r}")
    heard = events(pico, 3)
    assert {each.pad for each in heard if isinstance(each, PadFault)} == {0}
    sweeps = [(each.zone, each.tags) for each in heard if isinstance(each, Sweep)]
    assert (set(sweeps), len(sweeps) > 20) == ({(1, frozenset(tags))}, True)
    pico.do("pico.chips[0] = chips[0]")
    assert set(complete(pico, 1)) == {frozenset()}


def test_four_pads_are_swept_in_turn_with_one_field_on(new_pico):
    pico, laid = new_pico(4), {pad: frozenset(random_tags(3 * pad)) for pad in range(4)}
    for pad, tags in laid.items():
        pico.lay(tags, pad)
    assert {(each.zone, each.tags) for each in events(pico, 2, Sweep)} == set(laid.items())
    assert pico.get("pico.most_fields") == 1
    pico.do("pico.grounded.add(6)")
    assert [(each.seat, each.name) for each in events(pico, 0.2, ButtonEdge)] == [(4, "hint")]


def test_a_bouncing_button_gives_one_press_even_during_a_long_sweep(pico):
    pico.lay(random_tags(27))
    pico.run(0.1)
    for delay, act in ((0, "add"), (2, "remove"), (3, "add"), (90, "remove")):
        pico.do(f"pico.plans.append((pico.now + {delay}000, lambda: pico.grounded.{act}(5)))")
    edges = [(each.seat, each.name, each.down) for each in events(pico, 0.3, ButtonEdge)]
    assert edges == [(0, "pass", True), (0, "pass", False)]


def test_the_lamp_obeys_sound_lines_and_goes_out_when_the_table_is_gone(pico):
    def lit_after(sent, seconds=0.2):
        pico.send(sent)
        pico.run(seconds)
        return pico.get("pico.outputs[0]")

    assert not lit_after(b"$LAMP,0,1*00\n" + bridge_lines.encode("LAMP", 1, 1))
    assert lit_after(bytes(range(4, 256)) + bridge_lines.encode("LAMP", 0, 1))
    assert not lit_after(bridge_lines.encode("LAMP", 0, 0))
    assert lit_after(bridge_lines.encode("LAMP", 0, 1), 4)
    assert not lit_after(b"", 3)


def test_a_computer_that_stops_reading_gets_the_present_state_when_it_returns(pico):
    pico.lay(tags := random_tags(2))
    pico.do("pico.host_reads = False")
    pico.run(3)
    pico.do("pico.grounded.add(4)")
    pico.run(1)
    pico.do("pico.from_pico, pico.host_reads = '', True")
    heard = events(pico, 0.5)
    assert [each.name for each in heard if isinstance(each, ButtonEdge)] == ["play"]
    assert {each.tags for each in heard if isinstance(each, Sweep)} == {frozenset(tags)}


def test_main_ignores_a_stray_ctrl_c_and_gives_the_prompt_for_stop(pico):
    for at, sent in ((200_000, b"\3"), (500_000, bridge_lines.encode("STOP"))):
        pico.do(f"pico.plans.append(({at}, lambda: setattr(pico, 'to_pico', {sent!r})))")
    pico.do("import main")
    assert pico.get("pico.from_pico").count("$SCAN,0,1*") >= 4
    assert pico.get("[pico.interrupt_byte, pico.restarts, chips[0].field]") == [3, 0, False]


def test_three_buttons_held_at_power_on_give_the_prompt(pico):
    pico.do("pico.grounded |= {4, 5, 6}; import main")
    assert pico.get("[pico.from_pico, pico.interrupt_byte]") == ["", 3]


@pytest.mark.parametrize("file", FIRMWARE, ids=lambda file: file.name)
def test_it_compiles_for_the_pico(file, tmp_path):
    words = "-m", "mpy_cross", "-march=armv6m", "-o", tmp_path / "out.mpy", file
    subprocess.run([sys.executable, *words], check=True, timeout=60)
    assert (tmp_path / "out.mpy").read_bytes()[:1] == b"M"
