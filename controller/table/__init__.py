"""One table's match, its log and what the room may know of it. It has no clock or I/O."""
