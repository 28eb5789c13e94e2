"""Indicator names: those that the user typed, those that we derive, and which are related by definition."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from core import columns as c
from core.analyses.trend.params import TrendParams
from core.arrays import Bools
from core.measures import daily
from core.measures.words import bare, first_few
from core.problems import refusal

INCREMENT_SUFFIX = "每段增量"

_PHASE = re.compile(r"[ABC]相")
_CUMULATIVE = re.compile("示值|累计|表码|止度")
_WEATHER = re.compile("气温|湿度|降雨|雨量|降水|风速|风力|光照|辐照|辐射|日照|气压|^(环境|室外|平均|最高|最低)?温度")
_LISTED_NAMES = 30

_LOAD = (
    *(c.CURRENT_A, c.POWER_KW, c.REACTIVE_KVAR, "视在功率", c.ENERGY_KWH, c.FORWARD_READING, c.LOADING_PCT),
    *(c.SUPPLY_KWH, c.SALES_KWH, c.CUSTOMER_USE_KWH, c.MASTER_FORWARD_KWH, c.LOSS_KWH),
    *(daily.PEAK_LOAD_KW, daily.PEAK_CURRENT_A, daily.ENERGY_KWH),
)
_EXPORT = (c.MASTER_REVERSE_KWH, c.REVERSE_ENERGY_KWH, c.REVERSE_READING)
_PV = (*_EXPORT, c.PV_GENERATED_KWH, c.PV_FED_IN_KWH, c.FED_IN_SHARE_PCT)
# An indicator may be in several. Phases, daily means and increments count as the indicator that they come from.
_FAMILIES = (
    (c.VOLTAGE_V, "AB线电压", "BC线电压", "CA线电压"),
    (c.VOLTAGE_V, c.HEAD_VOLTAGE_V, c.END_VOLTAGE_V, c.VOLTAGE_DROP_V, daily.LOWEST_VOLTAGE_V),
    (*_LOAD, *_EXPORT),
    (*_PV, c.MASTER_FORWARD_KWH, c.SUPPLY_KWH, c.SALES_KWH),
    (c.POWER_FACTOR, c.MASTER_POWER_FACTOR, c.POWER_KW, c.REACTIVE_KVAR),
    (c.CURRENT_A, c.NEUTRAL_CURRENT_A),
    (c.LOSS_PCT, c.LOSS_KWH),
    (c.IMBALANCE_PCT, daily.CURRENT_IMBALANCE_PCT, daily.VOLTAGE_IMBALANCE_PCT, c.NEUTRAL_CURRENT_A),
    (c.TEMPERATURE_C, daily.HIGHEST_TEMPERATURE_C, "最高温度", "最低温度", "平均温度", "最高气温", "最低气温"),
)


def increment_name(counter: str) -> str:
    return counter + INCREMENT_SUFFIX


def named_cumulative(name: str) -> bool:
    return bool(_CUMULATIVE.search(name))


def is_weather(name: str) -> bool:
    return bool(_WEATHER.search(name))


def related(indicators: Sequence[str], own_families: Iterable[str]) -> Bools:
    """Indicator x indicator: whether the two are tied by their definitions."""
    stems = np.array([_stem(name) for name in indicators])
    tied = stems[:, None] == stems
    for family in (*_FAMILIES, *(text.split("+") for text in own_families)):
        members = np.isin(stems, [_stem(name) for name in family])
        tied[np.ix_(members, members)] = True
    return tied


def theme(name: str) -> str:
    """One name for a whole family, so that a summary does not tell the same story for each phase."""
    stem = _stem(name)
    return next((_stem(family[0]) for family in _FAMILIES if stem in map(_stem, family)), stem)


def with_full_names(params: TrendParams, known: Sequence[str]) -> TrendParams:
    """Users may leave out units. A name that matches nothing is refused rather than ignored."""

    def full(typed: Iterable[str]) -> tuple[str, ...]:
        return tuple(name for text in typed for name in _matches(text, known))

    if both := set(full(params.counters)) & set(full(params.not_counters)):
        raise refusal(f"“{min(both)}”同时填在了“按累计量处理”和“不按累计量处理”中", "请只保留一处")
    changes = {
        "target": params.target and full([params.target])[0],
        "indicators": full(params.indicators),
        "counters": full(params.counters),
        "not_counters": full(params.not_counters),
        "dead_bands": {name: band for text, band in params.dead_bands.items() for name in full([text])},
        "families": tuple("+".join(full(re.split("[+＋]", text))) for text in params.families),
    }
    return params.model_copy(update=changes)


def _matches(typed: str, known: Sequence[str]) -> list[str]:
    if typed in known:
        return [typed]
    if found := [name for name in known if _plain(typed) in (_plain(name), _plain(bare(name)))]:
        return found
    raise refusal(f"数据中没有名为“{typed}”的指标", f"现有的指标：{first_few(known, _LISTED_NAMES)}")


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


def _stem(name: str) -> str:
    return _PHASE.sub("", bare(name.removesuffix(INCREMENT_SUFFIX))).removeprefix(daily.MEAN_PREFIX)
