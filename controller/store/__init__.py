"""The log in SQLite, and deal records."""
