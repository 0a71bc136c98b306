"""Draws simulated cards, tables and players, for training and for the fake cameras.

The fake cameras (`fakes.py`) use typefaces that training never sees.
"""
