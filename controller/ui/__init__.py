"""Menus and forms as plain values, and the views that each audience may see or hear."""
