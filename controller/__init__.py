"""The card table's rules, scorekeeping, storage and commands."""

__version__ = "0.3.0"
