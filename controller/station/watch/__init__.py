"""Refereeing a recording, for `cardtable watch`."""
