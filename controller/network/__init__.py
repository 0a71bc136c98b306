"""The room's network, as both the hall and its tables use it."""
