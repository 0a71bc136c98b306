"""One picture in, cards out."""
