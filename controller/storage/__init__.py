"""What the program keeps: SQLite, event logs, the stored formats and their upgrades, backups."""
