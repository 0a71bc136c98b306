"""升级 Shengji."""
