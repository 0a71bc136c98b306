"""The choices that the simulation's commands offer."""

from enum import StrEnum


class Sensor(StrEnum):
    RFID = "rfid"
    CAMERA = "camera"


class Hands(StrEnum):
    KNOWN = "known"
    UNKNOWN = "unknown"


class Bots(StrEnum):
    STRONG = "strong"
    PLAIN = "plain"
