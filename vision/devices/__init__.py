"""Real cameras: opening each kind, and keeping its exposure and focus right for cards."""
