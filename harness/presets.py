"""The presets of both games as test parameters, for tests that are too long to run on all."""

import pytest

from controller.rules.games import default_preset
from harness.positions import EVERY_PRESET

# `make test` runs each game's default preset, and `make test-slow` the other presets.
DEFAULTS_QUICK_OTHERS_SLOW = [
    pytest.param(game, name, marks=() if name == default_preset(game) else pytest.mark.slow)
    for game, name in EVERY_PRESET
]
