"""The tables: a row per customer, per group and per load type."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from core import columns, keys
from core.algorithms.parallel_arrays import stacked
from core.analyses.customers.cohorts import ATYPICAL, TOO_FEW, TOO_LITTLE_DATA, ZERO, Cohort, means_by
from core.analyses.customers.descriptions import describe_group, oddities, prevailing_type
from core.analyses.customers.features import Feature
from core.analyses.customers.load_types import LoadType, short_advice
from core.analyses.customers.low_voltage import LOW, NOT_LOW, VoltageStates
from core.arrays import Array, Ints
from core.charts import Tone
from core.measures.loading import ratio
from core.table import Column, Fold, Table, columns_of

CUSTOMER_SHEET = "客户分群"
GROUP_SHEET = "群组特征"
TYPE_SHEET = "负荷类型"
ATYPICAL_SHEET = "非典型用户"
GROUP = "群组"
LOAD_TYPE = "负荷类型"
DATA = "数据类型"
ENERGY = "用电量(kWh)"
COUNT = "户数"
COUNT_SHARE = "户数占比(%)"
ENERGY_SHARE = "电量占比(%)"
DAYS = "有效天数"
DESCRIPTION = "特征描述"
ADVICE = "错峰建议"
LOW_VOLTAGE = "低电压"
WATCHED = "有电压曲线户数"
LOW_COUNT = "低电压户数"
LOW_SHARE = "低电压用户占比(%)"
ODDITY = "特别之处"
GROUP_KEY = "customer_group"
TYPE_KEY = "load_type"

_FOLDED = "folded"
_UNFOLDED = 8
_KW_DECIMALS = {feature.column: 3 for feature in Feature}
_GROUP_TONES = {ATYPICAL: Tone.WARNING, ZERO: Tone.MUTED, TOO_LITTLE_DATA: Tone.MUTED, TOO_FEW: Tone.MUTED}
_TONES = {GROUP: _GROUP_TONES, LOW_VOLTAGE: {"是": Tone.BAD}}


def customer_table(cohorts: Sequence[Cohort], voltages: VoltageStates) -> Table:
    data = stacked([_customers(cohort, voltages) for cohort in cohorts])
    decimals = {**_KW_DECIMALS, ENERGY: 1, DAYS: 1}
    # The values are plain already, and `columns_of` would look at each of 300,000 again.
    made = (Column(name, values, decimals.get(name, 0), _TONES.get(name, {})) for name, values in data.items())
    note = "每户一行。各项特征按平滑毛刺后的读数计算，用电量按原始读数计算。"
    return Table(CUSTOMER_SHEET, tuple(filter(_has_values, made)), keys.CUSTOMER, (columns.CUSTOMER_ID,), note)


def _customers(cohort: Cohort, voltages: VoltageStates) -> dict[str, Array]:
    usage = cohort.usage
    return {
        columns.CUSTOMER_ID: usage.ids,
        columns.CUSTOMER_NAME: usage.names,
        columns.AREA_ID: usage.areas,
        GROUP: _words(cohort.names, cohort.groups),
        LOAD_TYPE: _words([kind.title for kind in LoadType], cohort.types),
        ADVICE: short_advice(usage, cohort.types),
        LOW_VOLTAGE: _words(("", "否", "是"), voltages[cohort.detail]),
        ENERGY: usage.energy_kwh,
        **{feature.column: usage.features[:, feature] for feature in Feature},
        DAYS: usage.days,
        "平滑毛刺数": usage.spikes,
        DATA: _words([cohort.detail.value], np.zeros(len(usage.ids), int)),
    }


def atypical_table(customers: Table, cohorts: Sequence[Cohort]) -> Table:
    table = customers.where(GROUP, ATYPICAL)
    reasons = Column(ODDITY, np.concatenate([oddities(cohort) for cohort in cohorts]))
    listed = tuple(reasons if column.name == GROUP else column for column in table.columns)
    note = "与各群组都不相似的用户，按用电量从大到小排列。非典型不等于用电异常。" if len(table) else "没有非典型用户。"
    return replace(table, name=ATYPICAL_SHEET, columns=listed, note=note).take(
        np.argsort(-table[ENERGY], kind="stable")
    )


def zero_table(customers: Table) -> Table:
    table = customers.where(GROUP, ZERO)
    wanted = (columns.CUSTOMER_ID, columns.CUSTOMER_NAME, columns.AREA_ID, DAYS, DATA)
    note = f"{LoadType.ZERO.description}。{LoadType.ZERO.advice}" if len(table) else "没有零电量用户。"
    return replace(table, name="零电量用户", columns=tuple(c for c in table.columns if c.name in wanted), note=note)


def group_table(cohorts: Sequence[Cohort], voltages: VoltageStates) -> Table:
    data = stacked([_groups(cohort, voltages[cohort.detail]) for cohort in cohorts])
    note = "各项特征是群内用户的平均值，电量占比按日均电量计算。"
    fold = Fold(_FOLDED, "显示全部小群组") if data[_FOLDED].any() else None
    return Table(GROUP_SHEET, _totals_columns(data), GROUP_KEY, (DATA, GROUP), note, fold)


def _groups(cohort: Cohort, voltage: Ints) -> dict[str, Array]:
    usage, count, kinds = cohort.usage, len(cohort.names), len(LoadType)
    means_kw = means_by(cohort.groups, usage.features, count)
    type_counts = np.bincount(cohort.groups * kinds + cohort.types, minlength=count * kinds).reshape(count, kinds)
    usual_kw = float(np.median(usage.features[cohort.clustered, Feature.MEAN])) if cohort.grouping else np.nan
    words = [describe_group(*group, usual_kw) for group in zip(cohort.names, means_kw, type_counts, strict=True)]
    prevailing = [prevailing_type(counts) for counts in type_counts]
    return {
        GROUP: np.array(cohort.names, object),
        **_totals(cohort.groups, count, usage.daily_kwh),
        "主要负荷类型": np.array(["混合" if kind is None else kind.title for kind in prevailing], object),
        DESCRIPTION: np.array([description for description, _ in words], object),
        ADVICE: np.array([advice for _, advice in words], object),
        **_low_shares(cohort.groups, count, voltage),
        **{feature.column: means_kw[:, feature] for feature in Feature},
        DATA: np.full(count, cohort.detail.value, object),
        _FOLDED: np.isin(np.arange(count), np.arange(max(cohort.main_count, _UNFOLDED), cohort.cluster_count)),
    }


def type_table(cohorts: Sequence[Cohort], voltages: VoltageStates) -> Table:
    types = np.concatenate([cohort.types for cohort in cohorts])
    daily_kwh = np.concatenate([cohort.usage.daily_kwh for cohort in cohorts])
    voltage = np.concatenate([voltages[cohort.detail] for cohort in cohorts])
    data = {
        LOAD_TYPE: np.array([kind.title for kind in LoadType], object),
        **_totals(types, len(LoadType), daily_kwh),
        DESCRIPTION: np.array([kind.description for kind in LoadType], object),
        ADVICE: np.array([kind.advice for kind in LoadType], object),
        **_low_shares(types, len(LoadType), voltage),
    }
    note = "负荷类型按每户自己的峰、平、谷负荷和起伏判定，与分群结果无关。"
    return Table(TYPE_SHEET, _totals_columns(data), TYPE_KEY, (LOAD_TYPE,), note)


def _totals(classes: Ints, count: int, daily_kwh: Array) -> dict[str, Array]:
    """The two shares of the whole are amounts here; `_totals_columns` divides once all cohorts are in."""
    sizes = np.bincount(classes, minlength=count)
    return {COUNT: sizes, COUNT_SHARE: sizes, ENERGY_SHARE: np.bincount(classes, np.nan_to_num(daily_kwh), count)}


def _low_shares(classes: Ints, count: int, voltage: Ints) -> dict[str, Array]:
    low = np.bincount(classes[voltage == LOW], minlength=count)
    watched = low + np.bincount(classes[voltage == NOT_LOW], minlength=count)
    return {WATCHED: watched, LOW_COUNT: low, LOW_SHARE: 100 * ratio(low, watched)}


def _totals_columns(data: Mapping[str, Array]) -> tuple[Column, ...]:
    kept: dict[str, Any] = {name: values[data[COUNT] > 0] for name, values in data.items()}
    for name in (COUNT_SHARE, ENERGY_SHARE):
        kept[name] = 100 * ratio(kept[name], kept[name].sum())
    if not kept[WATCHED].any():
        del kept[WATCHED], kept[LOW_COUNT]
    decimals = {**_KW_DECIMALS, **{name: 1 for name in kept if name.endswith("(%)")}}
    return tuple(filter(_has_values, columns_of(kept, decimals=decimals, tones=_TONES, hidden=[_FOLDED])))


def _words(words: Sequence[str], codes: Ints) -> Array:
    return np.array(words, object)[codes]


def _has_values(column: Column) -> bool:
    return any(column.values) if column.is_text else bool(np.isfinite(column.values).any())
