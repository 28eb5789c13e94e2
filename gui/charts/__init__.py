"""Draws the charts that `core.charts` describes."""
