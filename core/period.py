"""The days that the loaded data is about."""

import numpy as np

from core import columns as c
from core.curves import Level
from core.tables import Tables

Period = tuple[np.datetime64, np.datetime64]


def period_of(tables: Tables) -> Period:
    """The first and last day of the line-loss table, or else of the curves; NaT if nothing is dated."""
    days = np.array([], "datetime64[D]")
    if tables.loss is not None and c.DATE in tables.loss:
        days = tables.loss[c.DATE].dropna().to_numpy().astype(days.dtype)
    elif tables.loss is not None and c.MONTH in tables.loss:
        months = tables.loss[c.MONTH].dropna().to_numpy().astype("datetime64[M]")
        days = np.concatenate([months.astype(days.dtype), (months + 1).astype(days.dtype) - 1])
    for level in Level:
        if not len(days):
            days = np.concatenate([days, *(curves.clock.days[[0, -1]] for curves in tables.curves_of(level))])
    return (days.min(), days.max()) if len(days) else (np.datetime64("NaT", "D"),) * 2


def adds_a_month(before: Tables, after: Tables) -> bool:
    """Whether `after` still holds the earlier period, and now runs into a later month."""
    (first, last), (new_first, new_last) = period_of(before), period_of(after)
    return bool(new_first <= first and new_last.astype("M8[M]") > last.astype("M8[M]"))
