"""What differs between builds. `cardtable flash --pads` writes this file."""

PADS = 1
