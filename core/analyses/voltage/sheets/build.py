"""What the sheets have in common."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from core import columns, keys
from core.analyses.voltage.areas import Areas
from core.analyses.voltage.sheets import names
from core.arrays import Array, Ints
from core.table import Table, columns_of

# Decimals by how a column's name ends. Counts are floats, so that an unknown one is blank.
_DECIMALS = {"合格率(%)": 2, "限率(%)": 2, "(h)": 2, "(分钟)": 0, "数": 0, "额定容量(kVA)": 0, "功率因数": 3, "值": 2}
_TONED = (names.GRADE, "类型", "低电压", "过电压", "重过载", "三相不平衡", "是否成立", columns.MAIN_CAUSE)


def sheet(
    name: str,
    data: Mapping[str, Any],
    note: str,
    *,
    key: tuple[str, str] | None = (keys.AREA, columns.AREA_ID),
    hidden: Iterable[str] = (),
    choices: Mapping[str, tuple[str, ...]] | None = None,
    shown: bool = True,
) -> Table:
    """`key` is the kind of a row's key and the column that holds it."""
    decimals = {column: places for end, places in _DECIMALS.items() for column in data if column.endswith(end)}
    built = columns_of(
        data,
        decimals=dict.fromkeys(data, 1) | decimals,
        tones=dict.fromkeys(_TONED, names.TONES),
        hidden=hidden,
        choices=choices,
    )
    return Table(name, built, key[0] if key else "", key[1:] if key else (), note=note, shown=shown)


def identity(areas: Areas, rows: Ints) -> dict[str, Array]:
    """The columns that say which 台区. A row of -1 is blank."""
    known = {
        columns.AREA_ID: areas.ids,
        columns.AREA_NAME: areas.names,
        columns.STATION: areas.stations,
        columns.FEEDER: areas.feeders,
    }
    if any(areas.managers):
        known[columns.MANAGER] = areas.managers
    return {name: np.append(values, "")[rows] for name, values in known.items()}


def picked(data: Mapping[str, Array], rows: Ints) -> dict[str, Array]:
    return {name: values[rows] for name, values in data.items()}


def texts(values: Iterable[str]) -> Array:
    """Stays a text column when it is empty."""
    return np.fromiter(values, object)


def ranked(rows: Ints, *scores: Array) -> Ints:
    """The rows by falling score; later scores break ties."""
    return rows[np.lexsort([-np.nan_to_num(score[rows]) for score in reversed(scores)])]
