"""Draws cards and tables. Training and the fake camera share the brushes, not the type."""
