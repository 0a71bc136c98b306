"""Reads playing cards in pictures and films. It knows no rule of either game.

`capture` gets frames, `detect` reads the cards in one picture, and `track` follows cards from frame
to frame. `render` draws simulated tables, from which `training` builds the models. docs/vision.md
describes each stage.
"""

import os

# Otherwise onnxruntime keeps a device identifier and reports its use, from the moment it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
