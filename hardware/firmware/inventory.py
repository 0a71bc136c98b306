"""ISO 15693 anti-collision: finds every tag in the field, one request at a time.

A request names the last bits of a UID, its mask, and the tags that match answer. When answers
collide, the mask is tried again with a 0 and with a 1 before it. Each tag that is found is told to
stay quiet, and the inventory is complete only when a request to all tags gets no answer. So a near
tag cannot drown a far one, as it could if one clean answer were taken to mean one tag.
"""

from pn5180 import PN5180

# Flags and command: a one-slot inventory, and an addressed Stay Quiet, both at the high data rate.
INVENTORY, STAY_QUIET = b"\x26\x01", b"\x22\x02"
# The first byte of every UID is E0, so a longer mask tells no tags apart.
LONGEST_MASK = 56
# A tag of the last sweep is asked for by so many bits first, which nearly always avoids collisions.
KNOWN_TAG_MASK = 16
# Enough for 27 tags in pairs whose UIDs differ only in their highest bits.
MOST_REQUESTS = 1600
# Answers that are garbled even under the longest mask come from noise, or from a very weak tag.
MOST_UNREADABLE = 3


class Inventory:
    """One sweep of one pad, whose field must be on. Call `step` until it is `over`."""

    def __init__(self, chip: PN5180, expected: set[int]) -> None:
        self._chip = chip
        # Masks yet to be tried, each as its length in bits and its value.
        self._masks = [(KNOWN_TAG_MASK, _ending(uid, KNOWN_TAG_MASK)) for uid in expected]
        self._requests = self._unreadable = 0
        self.found: set[int] = set()
        self.over = self.complete = False

    def step(self) -> None:
        """Try one mask, which takes up to 20 ms. Raises ChipError."""
        bits, mask = self._masks.pop() if self._masks else (0, 0)
        request = INVENTORY + bytes((bits,)) + mask.to_bytes(8, "little")[: (bits + 7) // 8]
        reply = self._chip.exchange(request)
        self._requests += 1
        if reply is None:
            self.complete = bits == 0
        elif (uid := _uid_in(reply)) and _ending(uid, bits) == mask:
            self.found.add(uid)
            self._chip.exchange(STAY_QUIET + reply[2:])
        elif bits < LONGEST_MASK:
            self._masks += [(bits + 1, mask | 1 << bits), (bits + 1, mask)]
        else:
            self._unreadable += 1
        self.over = (
            self.complete
            or self._requests >= MOST_REQUESTS
            or self._unreadable >= (MOST_UNREADABLE if self._masks else 1)
        )


def _uid_in(reply: bytes) -> int | None:
    """Return the UID of a sound reply: no error flag, a DSFID, and 8 bytes that end in E0."""
    is_sound = len(reply) == 10 and reply[0] == 0 and reply[9] == 0xE0
    return int.from_bytes(reply[2:], "little") if is_sound else None


def _ending(uid: int, bits: int) -> int:
    return uid & ((1 << bits) - 1)
