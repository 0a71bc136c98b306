"""Stand-ins that sit below the drivers: they speak the bytes and move the pins."""
