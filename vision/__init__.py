"""Frames in, card sightings out. Knows no rule of either game."""
