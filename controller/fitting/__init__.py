"""Fits the tracker's costs to simulated evenings and to recordings. A Pi never runs it."""
