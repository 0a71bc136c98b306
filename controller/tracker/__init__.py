"""Evidence in, the likeliest account of the deal out. It has no clock, device or disk."""
