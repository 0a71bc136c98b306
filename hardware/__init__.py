"""Buttons, lamps, the buzzer and RFID readers. Knows no rule of either game."""
