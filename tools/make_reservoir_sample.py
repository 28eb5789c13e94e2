"""Write the bundled sample plant: an invented county station in a monsoon climate, with simulated inflow.

python -m tools.make_reservoir_sample
"""

from datetime import datetime

import numpy as np
import pandas as pd

from core import columns
from core.arrays import Floats
from core.files import SAMPLES

TARGET = SAMPLES / "reservoir" / "青溪水电站（模拟数据）.xlsx"
FIRST_YEAR = 1966
MEAN_M3S = np.array([5.2, 6.4, 10.5, 18.0, 29.0, 38.0, 27.0, 20.0, 13.5, 9.0, 6.8, 5.0])
_LOG_SPREAD = np.array([0.30, 0.34, 0.40, 0.42, 0.42, 0.46, 0.52, 0.52, 0.46, 0.40, 0.36, 0.30])
_PERSISTENCE = 0.55
_FLOOD_SEASON = (4, 5, 6, 7)


def simulate_inflow(seed: int, years: int) -> Floats:
    """Log-normal months, each remembering the one before (Thomas-Fiering)."""
    scores = np.random.default_rng(seed).standard_normal(years * 12)
    for step in range(1, len(scores)):
        scores[step] = _PERSISTENCE * scores[step - 1] + np.sqrt(1 - _PERSISTENCE**2) * scores[step]
    return MEAN_M3S * np.exp(_LOG_SPREAD * scores.reshape(years, 12) - _LOG_SPREAD**2 / 2)


def sample_sheets(seed: int = 1, years: int = 60) -> dict[str, pd.DataFrame]:
    nameplate = {
        "电站名称": "青溪水电站（模拟数据）",
        "死水位(m)": 262,
        "正常蓄水位(m)": 286,
        "装机容量(kW)": 16_000,
        "保证出力(kW)": 4_200,
        "出力系数": 8.2,
        "最大发电流量(m³/s)": 34,
        "水头损失(m)": 1.2,
        "最小下泄流量(m³/s)": 1.6,
    }
    inflow = pd.DataFrame(simulate_inflow(seed, years).round(2), columns=[f"{month}月" for month in range(1, 13)])
    inflow.insert(0, "年份", FIRST_YEAR + np.arange(years))
    levels, releases = np.arange(256, 291, 2), np.array([0, 5, 10, 20, 40, 80, 150, 300])
    heads = np.array([40, 45, 50, 55, 58, 70])
    return {
        columns.PLANT_SHEET: pd.DataFrame(nameplate.items(), columns=["参数", "值"]),
        columns.INFLOW_SHEET: inflow,
        columns.STORAGE_SHEET: pd.DataFrame({"水位(m)": levels, "库容(万m³)": (0.4 * (levels - 228) ** 2.66).round()}),
        columns.TAILWATER_SHEET: pd.DataFrame(
            {"下泄流量(m³/s)": releases, "尾水位(m)": (216 + 0.22 * releases**0.55).round(2)}
        ),
        columns.EXPECTED_OUTPUT_SHEET: pd.DataFrame(
            {"水头(m)": heads, "预想出力(kW)": (16_000 * np.minimum(heads / 58, 1) ** 1.5).round(-1)}
        ),
        columns.LEVEL_LIMITS_SHEET: pd.DataFrame(
            {
                "月": range(1, 13),
                "月末最高水位(m)": [283 if month in _FLOOD_SEASON else 286 for month in range(1, 13)],
                "月末最低水位(m)": 262,
            }
        ),
    }


def main() -> None:
    TARGET.parent.mkdir(parents=True, exist_ok=True)
    with pd.ExcelWriter(TARGET, engine="xlsxwriter") as writer:
        # A fixed date, so that the file changes only when its data does.
        writer.book.set_properties({"created": datetime(2026, 1, 1), "comments": "虚构的电站，来水为模拟数据"})
        for name, frame in sample_sheets().items():
            frame.to_excel(writer, sheet_name=name, index=False, freeze_panes=(1, 0))
            writer.sheets[name].autofit()
    print(TARGET)


if __name__ == "__main__":
    main()
