"""How much of the loaded period each object has data for."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from core import columns
from core.arrays import Array
from core.curves import Curves, Level
from core.importing.describing import step_text
from core.importing.storage import blocks_of
from core.progress import Progress
from core.table import Table, columns_of
from core.tables import Kind, Tables

_SHARE = "完整率(%)"
_HEADERS = ("数据", "编号", "间隔", "指标数", "最早", "最晚", "应有", "实有")


def coverage_table(tables: Tables, progress: Progress) -> Table:
    """A row for each object in each table, the least complete first."""
    parts = [] if tables.loss is None else list(_of_loss(tables.loss))
    for number, curves in enumerate(tables.curves):
        parts.append(_of_curves(curves, progress.part(number / len(tables.curves), (number + 1) / len(tables.curves))))
    data = {name: np.concatenate([part[at] for part in parts] or [np.empty(0)]) for at, name in enumerate(_HEADERS)}
    data[_SHARE] = 100 * data["实有"] / np.maximum(data["应有"], 1)
    table = Table(
        "数据覆盖", columns_of(data, decimals={_SHARE: 1}), note="应有：整段时间内每个指标都不缺时的读数个数。"
    )
    return table.take(np.argsort(data[_SHARE], kind="stable"))


def _of_loss(loss: pd.DataFrame) -> Iterator[tuple[Array, ...]]:
    period = next((name for name in (columns.DATE, columns.MONTH) if name in loss), None)
    if period is None:
        return
    energies = [name for name in (columns.SUPPLY_KWH, columns.SALES_KWH) if name in loss]
    numbers = loss[energies] if energies else loss.select_dtypes(float)
    areas = loss[columns.AREA_ID]
    counts = numbers.count(axis=1).groupby(areas).sum()
    times = loss[period].where(numbers.notna().any(axis=1)).groupby(areas)
    slots = loss[period].to_numpy().astype("M8[D]" if period == columns.DATE else "M8[M]").astype(np.int64)
    size = len(counts)
    yield (
        np.full(size, Kind.LOSS.value, object),
        counts.index.to_numpy(object),
        np.full(size, "1 天" if period == columns.DATE else "1 个月", object),
        np.full(size, numbers.shape[1]),
        times.min().to_numpy("M8[s]"),
        times.max().to_numpy("M8[s]"),
        np.full(size, (np.ptp(slots) + 1) * numbers.shape[1]),
        counts.to_numpy(),
    )


def _of_curves(curves: Curves, progress: Progress) -> tuple[Array, ...]:
    size, length = len(curves.ids), len(curves.clock)
    indicators, counts = np.zeros(size, np.int64), np.zeros(size, np.int64)
    firsts, lasts = np.full(size, length), np.full(size, -1)
    for number, channel in enumerate(curves.channels.values()):
        indicators[channel.rows] += 1
        for block in blocks_of(channel.values):
            progress(number / len(curves.channels))
            present = ~np.isnan(channel.values[block])
            rows, present = channel.rows[block][present.any(axis=1)], present[present.any(axis=1)]
            counts[rows] += np.count_nonzero(present, axis=1)
            firsts[rows] = np.minimum(firsts[rows], present.argmax(axis=1))
            lasts[rows] = np.maximum(lasts[rows], length - 1 - present[:, ::-1].argmax(axis=1))
    times = np.append(curves.clock.times, np.datetime64("NaT"))
    title = Kind.CURVES.value if curves.level is Level.OTHER else f"{curves.level}{Kind.CURVES}"
    return (
        np.full(size, title, object),
        curves.ids,
        np.full(size, step_text(curves.clock.step_s), object),
        indicators,
        times[firsts],
        times[lasts],
        np.maximum(indicators, 1) * length,
        counts,
    )
