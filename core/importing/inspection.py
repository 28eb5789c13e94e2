"""The loaded tables as canonical CSV, and what was done to get them."""

import re
from collections.abc import Iterator, Sequence
from typing import TextIO

import numpy as np
import pandas as pd

from core import columns
from core.arrays import Texts
from core.curves import Curves, Level
from core.importing.layout import LEVELS
from core.importing.precision import as_typed
from core.importing.readings import SOLE_OBJECT
from core.importing.vocabulary import in_usual_order
from core.importing.workspace import Workspace
from core.tables import Tables

BLOCK_CELLS = 1_000_000
_LEADING = ("参数", "年", "月", "调度线", "水位", "水头", "下泄流量")  # what the rows of a plant's sheets run over


def write_inspection(tables: Tables, stream: TextIO) -> None:
    """Several tables are parted by a blank line."""
    frames = (frame for frame in (tables.ledger, tables.loss, tables.labels) if frame is not None)
    blocks = [iter([_plain(frame[_ordered(list(frame.columns))])]) for frame in frames]
    blocks += [_curve_frames(curves) for level in Level if (curves := tables.curves_of(level))]
    for _, frame in sorted(tables.reservoir.items()):
        names = sorted(_ordered(list(frame.columns)), key=lambda name: not name.startswith(_LEADING))
        figures = [name for name in names[1:] if not all(isinstance(cell, str) for cell in frame[name].dropna())]
        blocks.append(iter([_plain(frame[[names[0], *figures]])]))  # without columns of remarks
    blocks += [iter([_plain(frame)]) for book in tables.previous for frame in book.sheets.values()]
    for number, block in enumerate(blocks):
        stream.write("\n" * (number > 0))
        for part, frame in enumerate(block):
            frame.to_csv(stream, header=part == 0, index=False, float_format="{:z.10g}".format, lineterminator="\n")


def describe(workspace: Workspace) -> list[str]:
    """What was recognised, skipped or assumed."""
    lines = []
    for source in workspace.sources:
        if source.kind:
            facts = [f"{source.rows:,} 行", f"{source.objects:,} 个对象" * bool(source.objects), source.span]
            lines.append(f"{source.title}：{source.kind}，{'，'.join(filter(None, facts))}。{source.layout}。")
            renamed = [f"{one.header} → {one.name}" for one in source.columns if one.name not in ("", one.header)]
            ignored = [one.header for one in source.columns if not one.name]
            lines += [f"  列：{'；'.join(renamed)}"] * bool(renamed) + [f"  未使用的列：{'、'.join(ignored)}"] * bool(
                ignored
            )
        else:
            lines.append(f"{source.title}：{source.layout}。")
    return lines + [f"{problem.severity}：{problem}" for problem in workspace.tables.problems]


def _ordered(names: list[str]) -> list[str]:
    """The same whatever the order in the file; x2 comes before x10."""
    return in_usual_order(sorted(names, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(20), name)))


def _plain(frame: pd.DataFrame) -> pd.DataFrame:
    if columns.MONTH in frame and frame[columns.MONTH].dtype.kind == "M":
        frame = frame.assign(**{columns.MONTH: frame[columns.MONTH].dt.strftime("%Y-%m")})
    mixed = [name for name, dtype in frame.dtypes.items() if dtype == np.dtype(object)]
    shown = {
        str(name): frame[name].map(lambda cell: f"{cell:.10g}" if isinstance(cell, float) else cell, "ignore")
        for name in mixed
    }
    return frame.assign(**shown)


def _curve_frames(group: Sequence[Curves]) -> Iterator[pd.DataFrame]:
    """The curves of one level as a row per object and time, some objects at a time."""
    ids = np.array(sorted(set().union(*(curves.ids for curves in group))), object)
    key = next(name for name, level in LEVELS.items() if level is group[0].level)
    indicators = _ordered(list({name for curves in group for name in curves.indicators}))
    is_daily = all((curves.clock.times.astype("M8[D]") == curves.clock.times).all() for curves in group)
    size = max(1, BLOCK_CELLS // (len(indicators) * max(len(curves.clock) for curves in group)))
    for start in range(0, len(ids), size):
        frame = pd.concat([_long(curves, ids[start : start + size], key) for curves in group])
        if len(group) > 1:
            frame = frame.groupby([key, columns.TIME], as_index=False).first()
        labels = [key] * (ids.tolist()[:2] != [SOLE_OBJECT]) + [columns.AREA_ID] * (
            key != columns.AREA_ID and columns.AREA_ID in frame
        )
        times = np.datetime_as_string(frame[columns.TIME].to_numpy(), "D" if is_daily else "s")
        frame[columns.TIME] = [text.replace("T", " ") for text in times.tolist()]
        yield frame.reindex(columns=[*labels, columns.TIME, *indicators])


def _long(curves: Curves, ids: Texts, key: str) -> pd.DataFrame:
    """From each object's first reading to its last, leaving out whole days without any."""
    rows = np.arange(np.searchsorted(curves.ids, ids[0]), np.searchsorted(curves.ids, ids[-1], "right"))
    values = {name: curves.read(name, rows) for name in curves.indicators}
    present = np.any([~np.isnan(block) for block in values.values()], axis=0)
    _, starts, days = np.unique(curves.clock.days, return_index=True, return_inverse=True)
    shown = np.logical_or.reduceat(present, starts, axis=1)[:, days]
    shown &= np.logical_or.accumulate(present, axis=1) & np.logical_or.accumulate(present[:, ::-1], axis=1)[:, ::-1]
    owners, slots = np.nonzero(shown)
    data = {key: curves.ids[rows[owners]], columns.TIME: curves.clock.times[slots]}
    if curves.areas is not None:
        data[columns.AREA_ID] = curves.areas[rows[owners]]
    return pd.DataFrame(data | {name: as_typed(block[shown]) for name, block in values.items()})
