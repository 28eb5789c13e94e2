"""Chart pieces that several views share."""

import numpy as np

from core import columns as c
from core import keys
from core.analyses.loss import names as n
from core.analyses.loss.sheets import YES
from core.arrays import Bools, Floats
from core.charts import Series, Style, Tone, XYChart
from core.keys import Key
from core.measures.loss import Verdict
from core.table import Table


def area_labels(areas: Table) -> tuple[str, ...]:
    """Names where there are any and they tell the 台区 apart; otherwise with the number."""
    ids, names = areas[c.AREA_ID], areas[c.AREA_NAME]
    if len(set(names) - {""}) == len(names):
        return tuple(names)
    return tuple(f"{name} {area_id}".strip() for area_id, name in zip(ids, names, strict=True))


def area_keys(areas: Table) -> tuple[Key, ...]:
    return tuple(Key(keys.AREA, (area_id,)) for area_id in areas[c.AREA_ID])


def area_points(name: str, areas: Table, x: Floats, y: Floats, rows: Bools, tone: Tone | None = None) -> Series:
    """Clickable dots for some rows of `areas`."""
    chosen = np.flatnonzero(rows & np.isfinite(x + y))
    some = areas.take(chosen)
    return Series(name, x[chosen], y[chosen], Style.POINTS, tone, labels=area_labels(some), keys=area_keys(some))


def actual_against_expected(areas: Table, title: str, page: str = "", headline: bool = False) -> XYChart:
    x, y = areas[n.EXPECTED_PCT], areas[c.LOSS_PCT]
    over, negative = areas[n.OVER_BAND] == YES, areas[n.VERDICT] == Verdict.NEGATIVE
    groups = (("未超出", ~over & ~negative, None), (n.OVER_BAND, over, Tone.BAD), ("负损", negative, Tone.WARNING))
    dots = [area_points(name, areas, x, y, rows, tone) for name, rows, tone in groups if rows.any()]
    ends = np.array([0, np.nanmax(x, initial=1)])
    return XYChart(
        title=title,
        page=page,
        headline=headline,
        note="每个点是一个台区。离虚线越高，解释不了的损耗越多；靠右而贴近虚线的是技术损耗高。",
        x_label=n.EXPECTED_PCT,
        y_label="实际线损率(%)",
        series=(*dots, Series("实际 = 合理", ends, ends, Style.DASHED, Tone.MUTED)),
    )
