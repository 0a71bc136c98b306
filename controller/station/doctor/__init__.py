"""The checks and the report of `cardtable doctor`."""
