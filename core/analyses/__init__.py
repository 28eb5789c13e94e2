"""One package per analysis; each exposes its record in `record.py`."""
