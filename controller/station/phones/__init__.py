"""Private views on the players' phones."""
