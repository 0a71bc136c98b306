"""The Shengji engine."""
