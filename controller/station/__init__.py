"""The running program: devices, the table, the log and the screen, joined together."""
