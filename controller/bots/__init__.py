"""One seat's view in, a move and its reason out."""
