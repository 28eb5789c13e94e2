"""The names of this analysis's factors, sheets and columns. The county report reads them too."""

import re
from enum import StrEnum

from core import columns as c
from core.measures.words import bare

TITLE = "台区线损分析"
MODEL_KIND = "loss"

AREA_SHEET = "台区线损"
STATION_SHEET = "供电所汇总"
FEEDER_SHEET = "线路汇总"

VERDICT = "结论"
REMARK = "结论说明"
OVER_BAND = "超出合理区间"
EXPECTED_PCT = "合理线损率(%)"
LOWER_PCT = "区间下限(%)"
UPPER_PCT = "区间上限(%)"
EXCESS_KWH = "多损电量(kWh)"
NATURE = "损耗性质"
ABNORMAL_DAYS = "异常天数"
FIRST_ABNORMAL_DAY = "首次异常日期"
ADVICE = "核查建议"
CLUSTER = "类别"
CAVEAT = "估算说明"
NOT_GIVEN = "（未填）"  # stands for a blank 供电所 or line


class Nature(StrEnum):
    UNEXPLAINED = "不明损耗"  # needs an inspection
    TECHNICAL = "技术损耗偏高"  # needs works
    BOTH = "不明损耗+技术"


def gives_away_loss(name: str) -> bool:
    """With 供电量 known, any of these is the answer in disguise, and a model that saw it would excuse theft."""
    return bool(re.search("损|售电|售出|供出|用电量|用户电量|抄见|结算电量|异常电量|追补|窃电|loss|sale", name, re.I))


PAPER_COLUMNS = (
    c.LINE_LENGTH_KM, c.RADIUS_M, c.CUSTOMERS, c.PV_CUSTOMERS, c.MASTER_FORWARD_KWH, c.MASTER_REVERSE_KWH,
    c.PV_GENERATED_KWH, c.SUPPLY_KWH, c.SALES_KWH, c.HEAD_VOLTAGE_V, c.END_VOLTAGE_V, c.MASTER_POWER_FACTOR,
    c.IMBALANCE_PCT,
)  # fmt: skip
PAPER_FACTORS = tuple(map(bare, PAPER_COLUMNS))
LENGTH, RADIUS, CUSTOMERS, PV_CUSTOMERS, FORWARD, REVERSE, PV_GENERATED = PAPER_FACTORS[:7]
SUPPLY, SALES, HEAD_VOLTAGE, END_VOLTAGE, POWER_FACTOR, IMBALANCE = PAPER_FACTORS[7:]
CAPACITY, TRUNK, DROP, FED_IN = map(bare, (c.CAPACITY_KVA, c.TRUNK_MM2, c.VOLTAGE_DROP_V, c.PV_FED_IN_KWH))
