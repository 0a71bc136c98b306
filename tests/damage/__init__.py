"""Trials that damage stored matches and events at random."""
