"""The rules of Guandan (掼蛋)."""
