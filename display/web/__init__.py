"""The phones' page, and the server that carries it."""
