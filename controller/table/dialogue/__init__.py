"""Menus and questions that three buttons can answer."""
