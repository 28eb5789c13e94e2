"""Everything but the window."""

__version__ = "0.1.0"
PRODUCT = "配网智析"
