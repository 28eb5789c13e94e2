"""The window's three tabs."""
