"""Simulated counties with known answers. `python -m tools.simulator --help` writes one to disk."""
