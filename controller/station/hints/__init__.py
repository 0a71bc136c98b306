"""One seat's own hand, and the hints for it."""
