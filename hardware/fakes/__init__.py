"""Fake devices for simulations and tests. They send real bytes, so the real drivers run on them."""
