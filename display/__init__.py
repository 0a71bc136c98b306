"""Draws scenes on the kiosk and serves them to browsers. It knows no rule of either game."""

import os

# pygame greets on standard output, where commands print JSON.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
