"""Frames in, card sightings out. Knows no rule of either game."""

import os

# Otherwise onnxruntime keeps a device identifier and reports its use, from the moment it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
