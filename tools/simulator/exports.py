"""Write a simulated county as a bureau's systems export one."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import xlsxwriter

from core import columns as col
from core.arrays import Array, Floats
from core.curves import DAY_S, Curves, Level
from tools.simulator.county import County
from tools.simulator.weather import SLOTS

MARK = "（模拟数据）"
INTERVAL_ENDS = [f"{(slot + 1) // 4:02d}:{(slot + 1) % 4 * 15:02d}" for slot in range(SLOTS)]
# Indicator -> 数据类型, 相别, decimals
TRANSFORMER_ROWS = {
    **{name: ("电压(V)", name[0], 1) for name in col.PHASE_VOLTAGES_V},
    **{name: ("电流(A)", name[0], 1) for name in col.PHASE_CURRENTS_A},
    col.POWER_KW: (col.POWER_KW, "总", 2),
    col.REACTIVE_KVAR: (col.REACTIVE_KVAR, "总", 2),
}


def write_county(county: County, folder: Path) -> list[Path]:
    """The exports alone: the folder can be loaded as it is."""
    folder.mkdir(parents=True, exist_ok=True)
    tables = county.tables
    assert tables.ledger is not None and tables.loss is not None
    ledger = tables.ledger.rename(columns={col.CAPACITY_KVA: "额定容量（kVA）"})
    loss = tables.loss.assign(**{col.DATE: tables.loss[col.DATE].dt.strftime("%Y-%m-%d")})
    paths = [
        _write_sheet(folder / f"台区档案{MARK}.xlsx", "台区档案", ledger, f"公变台区档案明细{MARK}"),
        _write_sheet(folder / f"台区日线损{MARK}.xlsx", "日线损", loss),
    ]
    for curves in tables.curves:
        name, encoding, lines = _layout(curves)
        paths.append(folder / f"{name}{MARK}.csv")
        with paths[-1].open("w", encoding=encoding, newline="\r\n") as stream:
            stream.writelines(lines)
    return paths


def write_answers(county: County, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    county.key.to_csv(folder / "key.csv", index=False)
    county.thefts.to_csv(folder / "thefts.csv", index=False)
    pd.DataFrame({col.CUSTOMER_ID: county.low_customers}).to_csv(folder / "low_customers.csv", index=False)


def _write_sheet(path: Path, name: str, frame: pd.DataFrame, title: str = "") -> Path:
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as book:
        book.set_properties({"created": datetime(2026, 7, 1)})  # the same seed gives the same bytes
        sheet = book.add_worksheet(name)
        sheet.set_column(0, frame.shape[1] - 1, 18)
        rows = [[title], []] if title else []
        rows += [list(frame.columns), *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    return path


def _layout(curves: Curves) -> tuple[str, str, Iterator[str]]:
    if curves.level is Level.AREA:
        return "配变曲线", "gbk", _transformer_lines(curves)
    if curves.level is Level.OTHER:
        return "气象", "utf-8-sig", _weather_lines(curves)
    if col.ENERGY_KWH not in curves.channels:
        return "用户电压曲线", "gbk", _voltage_lines(curves)
    if curves.clock.step_s == DAY_S:
        return "用户日电量", "gbk", _daily_energy_lines(curves)
    return "用户电量曲线", "utf-8-sig", _interval_energy_lines(curves)


class _Speller:
    """Spells numbers by look-up: a large county has over 100 million, and few distinct ones."""

    def __init__(self, values: Floats, decimals: int) -> None:
        self.scale = 10**decimals
        self.least, most = round(np.nanmin(values) * self.scale), round(np.nanmax(values) * self.scale)
        texts = [f"{number / self.scale:.{decimals}f}" for number in range(self.least, most + 1)]
        self.texts = np.array([*texts, ""], object)

    def cells(self, values: Floats) -> Array:
        return self.texts[np.nan_to_num(np.rint(values * self.scale) - self.least, nan=-1).astype(np.intp)]

    def days(self, values: Floats) -> Iterator[str]:
        return map(",".join, self.cells(values).reshape(-1, SLOTS).tolist())


def _dates(curves: Curves) -> list[str]:
    return np.unique(curves.clock.days).astype(str).tolist()


def _transformer_lines(curves: Curves) -> Iterator[str]:
    yield ",".join([col.AREA_ID, col.DATE, "数据类型", "相别", *INTERVAL_ENDS]) + "\n"
    dates = _dates(curves)
    spellers = {name: _Speller(curves.channels[name].values, row[2]) for name, row in TRANSFORMER_ROWS.items()}
    for row, area_id in enumerate(curves.ids):
        for name, (kind, phase, _) in TRANSFORMER_ROWS.items():
            for date, cells in zip(dates, spellers[name].days(curves.channels[name].values[row]), strict=True):
                yield f"{area_id},{date},{kind},{phase},{cells}\n"


def _voltage_lines(curves: Curves) -> Iterator[str]:
    assert curves.areas is not None
    yield ",".join([col.CUSTOMER_ID, col.DATE, col.AREA_ID, "相别", *(f"U{slot + 1}" for slot in range(SLOTS))]) + "\n"
    dates = _dates(curves)
    for name, channel in curves.channels.items():
        speller = _Speller(channel.values, 1)
        for row, values in zip(channel.rows, channel.values, strict=True):
            for date, cells in zip(dates, speller.days(values), strict=True):
                yield f"{curves.ids[row]},{date},{curves.areas[row]},{name[0]},{cells}\n"


def _daily_energy_lines(curves: Curves) -> Iterator[str]:
    assert curves.areas is not None
    yield f"{col.CUSTOMER_ID},{col.AREA_ID},{col.DATE},{col.ENERGY_KWH}\n"
    dates, energy_kwh = _dates(curves), curves.channels[col.ENERGY_KWH].values
    speller = _Speller(energy_kwh, 2)
    for customer_id, area_id, values in zip(curves.ids, curves.areas, energy_kwh, strict=True):
        cells = zip(dates, speller.cells(values), strict=True)
        yield "".join([f"{customer_id},{area_id},{date},{cell}\n" for date, cell in cells])


def _interval_energy_lines(curves: Curves) -> Iterator[str]:
    assert curves.areas is not None
    yield ",".join([col.CUSTOMER_ID, col.AREA_ID, col.DATE, "数据类型", *INTERVAL_ENDS]) + "\n"
    dates, energy_kwh = _dates(curves), curves.channels[col.ENERGY_KWH].values
    speller = _Speller(energy_kwh, 2)
    for customer_id, area_id, values in zip(curves.ids, curves.areas, energy_kwh, strict=True):
        for date, cells in zip(dates, speller.days(values), strict=True):
            yield f"{customer_id},{area_id},{date},{col.ENERGY_KWH},{cells}\n"


def _weather_lines(curves: Curves) -> Iterator[str]:
    yield f"{col.TIME},{col.TEMPERATURE_C},{col.HUMIDITY_PCT}\n"
    temperatures, humidities = (curves.channels[name].values[0] for name in (col.TEMPERATURE_C, col.HUMIDITY_PCT))
    for start, temperature_c, humidity_pct in zip(curves.clock.starts.tolist(), temperatures, humidities, strict=True):
        yield f"{start:%Y-%m-%d %H:%M},{temperature_c:.1f},{humidity_pct:.0f}\n"
