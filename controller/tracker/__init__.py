"""Turns what the sensors saw into the likeliest record of a deal, with no clock or I/O.

Start at `tracker.py`. docs/tracker.md explains the method and its terms.
"""
