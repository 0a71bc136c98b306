"""Reads the cards in one picture. Start at `recogniser.py`."""
