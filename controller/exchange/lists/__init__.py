"""Reads lists of names as people save them: a file to rows, rows to columns, columns to entries."""
