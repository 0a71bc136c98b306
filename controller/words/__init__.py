"""What the table says, in Chinese and English."""
