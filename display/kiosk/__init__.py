"""Draws scenes with pygame, and reads touch, mouse and keys."""
