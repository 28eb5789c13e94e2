"""Keeps numbers as they were typed through unit changes and float32 storage."""

import numpy as np

from core.arrays import Floats

FLOAT32_DIGITS = 7


def rounded(values: Floats, digits: int = 14) -> Floats:
    """To significant digits, so that 0.12505 万kWh is 1250.5 kWh and not 1250.5000000000002."""
    values = values.astype(np.float64)
    with np.errstate(divide="ignore", invalid="ignore"):
        decimals = np.nan_to_num(digits - 1 - np.floor(np.log10(np.abs(values))), posinf=0, neginf=0)
    scale = (10.0 ** np.arange(23))[decimals.clip(0, 22).astype(np.intp)]
    return np.where(decimals > 22, values, np.rint(values * scale) / scale)


def as_typed(values: Floats) -> Floats:
    """Stored readings as float64: 222.8 again, not 222.800003."""
    return rounded(values, FLOAT32_DIGITS) if values.dtype == np.float32 else values


def compact(values: Floats) -> Floats:
    """As float32 if `as_typed` gets every value back, so that no two can merge or swap; otherwise unchanged."""
    with np.errstate(over="ignore", invalid="ignore"):
        narrow = values.astype(np.float32)
        # Most values have no more decimals than the largest has room for, which is quicker to see.
        largest = max(np.fmax.reduce(values, axis=None, initial=1), -np.fmin.reduce(values, axis=None, initial=0))
        if largest >= 10**FLOAT32_DIGITS:
            return values
        scale = 10.0 ** max(FLOAT32_DIGITS - 2 - int(np.log10(largest)), 0)
        back = values * scale
        np.rint(back, out=back)
        back /= scale
        doubtful = (back < values) | (back > values)
    return narrow if np.array_equal(as_typed(narrow[doubtful]), values[doubtful]) else values
