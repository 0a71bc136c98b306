"""The table's spoken calls."""
