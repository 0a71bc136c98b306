"""Stored scores while the table runs: showing them, and keeping them safe."""
