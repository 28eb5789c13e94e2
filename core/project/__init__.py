"""A sitting's tables, mappings, parameters and results in one file."""
