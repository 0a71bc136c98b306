"""The `cardtable` command line. `main.py` lists the subcommands."""
