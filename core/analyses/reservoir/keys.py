"""Kinds of the keys that rows, bars and cells carry, with their parts."""

SCHEME = "scheme"  # its name
SCHEME_YEAR = "scheme_year"  # name, year
YEAR = "year"
RULE = "rule"  # month, level zone, a label that starts with the inflow class
CELL = "level_cell"  # month, start level, a label that starts with the inflow class
