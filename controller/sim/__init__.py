"""Simulated players, their mishaps, and a virtual clock."""
