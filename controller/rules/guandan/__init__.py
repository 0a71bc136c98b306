"""掼蛋 Guandan."""
