"""The station's dealings with the operating system: systemd, power, the clock and processes."""
