"""Drivers for buttons, lamps, sound and RFID readers. They know no rule of either game."""
