"""How large an input may be. docs/input.md states these."""

MB = 1 << 20

FILES = 20_000
TEXT_BYTES = 8192 * MB
WORKBOOK_BYTES = 512 * MB  # any file that is not delimited text
UNPACKED_BYTES = 4096 * MB
SHEET_BYTES = 1024 * MB
STRINGS_BYTES = 256 * MB  # any other part of a workbook: these are read whole
PACKING_RATIO = 150  # real sheets pack 5 to 40 times
LINE_BYTES = 4 * MB
# calamine holds a whole sheet as a dense grid, at some 70 bytes a cell while reading. Past 2**24 cells its buffer
# doubles beyond 2 GB, and a failed allocation aborts the process.
SHEET_CELLS = 16_000_000
COLUMNS = 5_000
ROWS = 50_000_000
FRAME_CELLS = 100_000_000
INDICATORS = 2_000
SLOTS = 4_000_000  # on one clock: 114 years of quarter hours, or 7 years of minutes
READINGS = 4_000_000_000  # objects x indicators x slots on one clock
# A clock may be this many times as large as the readings on it, once it is too large not to matter.
SPARSENESS = 50
SPARSE_READINGS = 50_000_000
