"""How a table takes part in an event of many."""
