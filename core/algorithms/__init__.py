"""Arrays in, arrays out: no tables, files or Chinese text."""
