"""Kernels that read delimited text in place.

pandas turns a whole column into strings for one bad cell, and cannot say which rows were too long or cut short.
These work on UTF-8 and GB18030 alike, since no byte of a Chinese character is a quote, comma, tab or semicolon.
"""

import numpy as np
from numba import njit

from core.arrays import Array, Floats, Ints

TAB, LF, CR, SPACE, QUOTE, PLUS, MINUS, POINT, ZERO = b'\t\n\r "+-.0'
POWERS = 10.0 ** np.arange(23)  # those that float64 holds exactly


@njit(cache=True, nogil=True)
def split(data: Array, delimiter: int, starts: Ints, ends: Ints, firsts: Ints, widths: Ints) -> tuple[int, int]:
    """Find the fields of each whole row; returns the number of rows and the bytes that they take.

    Row r has fields firsts[r] to firsts[r + 1], of which those from widths[r] on are blank. A field's span leaves out
    its padding and enclosing quotes. The data must end with a line break.
    """
    size = len(data)
    at = field = row = used = width = 0
    firsts[0] = 0
    while at < size:
        while data[at] == SPACE:
            at += 1
        start = at
        quoted = data[at] == QUOTE
        while quoted and at < size and data[at] == QUOTE:  # a doubled quote reopens
            at += 1
            while at < size and data[at] != QUOTE:
                at += 1
            at += 1
        if at >= size:
            break
        byte = data[at]
        while byte != delimiter and byte != LF and byte != CR:
            at += 1
            byte = data[np.uint64(at)]  # unsigned, to spare numba its test for a negative index
        end = at
        while end > start and (data[end - 1] == SPACE or data[end - 1] == TAB):
            end -= 1
        if quoted and data[end - 1] == QUOTE:
            start, end = start + 1, end - 1
        starts[field], ends[field] = start, end
        field += 1
        if end > start:
            width = field - firsts[row]
        if data[at] != delimiter:
            if data[at] == CR and at + 1 < size and data[at + 1] == LF:
                at += 1
            widths[row] = width
            row += 1
            firsts[row], used, width = field, at + 1, 0
        at += 1
    return row, used


@njit(cache=True, nogil=True)
def parse_numbers(data: Array, starts: Ints, ends: Ints, firsts: Ints, columns: Ints, values: Floats) -> None:
    """Plain decimals, correctly rounded up to 15 digits. A blank gives NaN and anything else infinity."""
    for row in range(len(values)):
        for position in range(len(columns)):
            field = firsts[row] + columns[position]
            if field >= firsts[row + 1] or starts[field] == ends[field]:
                values[row, position] = np.nan
                continue
            at, end = starts[field] + 0, ends[field]
            negative = data[at] == MINUS
            if negative or data[at] == PLUS:
                at += 1
            first, point, mantissa = at, -1, np.int64(0)
            while at < end:
                digit = np.int64(data[np.uint64(at)]) - ZERO
                if 0 <= digit <= 9 and mantissa < 10**17:
                    mantissa = mantissa * 10 + digit
                elif data[at] == POINT and point < 0:
                    point = at
                else:
                    break
                at += 1
            decimals = 0 if point < 0 else end - point - 1
            if at < end or end - first == (point >= 0) or decimals >= len(POWERS):
                values[row, position] = np.inf
            else:
                values[row, position] = (-mantissa if negative else mantissa) / POWERS[decimals]


@njit(cache=True, nogil=True)
def intern(data: Array, starts: Ints, ends: Ints, table: Ints, codes: Ints, pool: Array) -> int:
    """Number the distinct spans, and copy each to `pool` with a NUL after it; returns the bytes copied.

    `table` is a hash table of -1, its size a power of two above the number of spans.
    """
    count = used = 0
    for span in range(len(starts)):
        start, length = starts[span], ends[span] - starts[span]
        slot = 0
        for at in range(start, start + length):
            slot = slot * 1_000_003 + data[np.uint64(at)]
        slot *= 1_099_511_628_211
        slot ^= slot >> 32
        while True:
            slot &= len(table) - 1
            other = table[slot]
            if other < 0:
                table[slot], codes[span] = span, count
                count += 1
                for at in range(start, start + length):
                    pool[used] = data[at]
                    used += data[at] != 0
                pool[used] = 0
                used += 1
                break
            earlier = starts[other]
            same = ends[other] - earlier == length
            for offset in range(length if same else 0):
                same &= data[np.uint64(start + offset)] == data[np.uint64(earlier + offset)]
            if same:
                codes[span] = codes[other]
                break
            slot += 1
    return used
