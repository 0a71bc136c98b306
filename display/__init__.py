"""Scenes in, pixels out, taps back. Knows no rule of either game."""
