"""Trend rules: which indicators rise and fall together."""
