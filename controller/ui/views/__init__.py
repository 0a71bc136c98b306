"""What each audience may see, as the display's scene values."""
