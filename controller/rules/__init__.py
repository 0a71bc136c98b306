"""Both games as pure, immutable values: no clock, randomness or devices."""
