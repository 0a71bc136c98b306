"""The referee and the program."""
