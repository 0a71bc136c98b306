"""Forms as plain values, which any screen can draw."""
