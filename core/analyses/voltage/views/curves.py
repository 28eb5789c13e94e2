"""Charts of one 台区's or one customer's curves."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.analyses.voltage.areas import transformer_curves
from core.analyses.voltage.loads import read_transformers
from core.analyses.voltage.meters import band_of
from core.analyses.voltage.monitor import Survey
from core.arrays import Floats
from core.charts import Limit, Series, Style, Tone, XYChart
from core.curves import Clock
from core.measures.loading import RATED_A_PER_KVA
from core.measures.voltages import BASE_V, UNKNOWN_PHASE, read_voltages

VOLTAGE_PAGE, LOAD_PAGE = "电压", "电流和负载"
_PHASE_TONES = (Tone.PHASE_A, Tone.PHASE_B, Tone.PHASE_C)
_MOST_CUSTOMERS = 3


def voltage_charts(survey: Survey, meters: Sequence[int], day: np.datetime64 | None) -> Iterator[XYChart]:
    """The outlet, and the customers among `meters` with the longest low voltage, against the limits."""
    known = survey.meters
    customers = [meter for meter in meters if known.is_customer[meter] and known.valid_h[meter]]
    customers.sort(key=lambda meter: (-known.low.hours[meter], -known.high.hours[meter], known.low.extreme_v[meter]))
    outlets = [meter for meter in meters if not known.is_customer[meter] and known.valid_h[meter]]
    cut = f"（{len(customers)} 户中越限最久的 {_MOST_CUSTOMERS} 户）" * (len(customers) > _MOST_CUSTOMERS)
    for title, shown in ((f"用户电压{cut}", customers[:_MOST_CUSTOMERS]), ("配变出口电压", outlets)):
        if shown and (chart := _voltage_chart(survey, title, shown, day)).series:
            yield chart


def load_charts(survey: Survey, row: int, day: np.datetime64 | None) -> Iterator[XYChart]:
    clock, limits = survey.loads.clocks[row], survey.limits
    if clock is None:
        return
    flows = read_transformers(clock, transformer_curves(survey.tables), survey.areas.ids[row : row + 1], limits)
    doubt = survey.loads.doubts[row]
    capacity_kva = np.nan if doubt else survey.loads.capacity_kva[row]
    rated = capacity_kva > 0
    currents = [
        _series(f"{phase}相", clock, values, day, tone)
        for phase, values, tone in zip("ABC", flows.current_a[0], _PHASE_TONES, strict=True)
    ]
    powers = [
        _series(name, clock, values[0], day)
        for name, values in (("视在功率", flows.apparent_kva), ("有功", flows.power_kw), ("无功", flows.reactive_kvar))
    ]
    current_limits = (Limit("额定电流", capacity_kva * RATED_A_PER_KVA),)
    power_limits = (
        Limit("重载", capacity_kva * limits.heavy_pct / 100, Tone.WARNING),
        Limit("过载", capacity_kva * limits.overload_pct / 100),
    )
    charts = (("三相电流", "电流(A)", currents, current_limits), ("负荷", "kVA、kW、kvar", powers, power_limits))
    for title, y_label, series, lines in charts:
        if drawn := _with_readings(series):
            yield XYChart(
                title=title,
                page=LOAD_PAGE,
                note=doubt,
                x_label="时间",
                y_label=y_label,
                series=drawn,
                limits=lines if rated else (),
            )


def _voltage_chart(survey: Survey, title: str, meters: Sequence[int], day: np.datetime64 | None) -> XYChart:
    known, series = survey.meters, []
    bands: set[tuple[float, float]] = set()
    for meter in meters:
        for source in known.sources:
            if not len(rows := np.flatnonzero(source.meters == meter)):
                continue
            read = read_voltages(source.curves, rows, band_of(survey.limits))
            bands.update(zip(read.low_v, read.high_v, strict=True))
            for phase, volts in zip(read.phases, read.volts, strict=True):
                name = known.ids[meter] if known.is_customer[meter] else "出口"
                line = _series(name, source.curves.clock, volts, day)
                if phase != UNKNOWN_PHASE:
                    tone = _PHASE_TONES[phase] if len(meters) == 1 else None
                    line = replace(line, name=f"{name} {'ABC'[phase]}相", tone=tone)
                series.append(line)
    rescaled = (known.nominal_v[meters] != BASE_V).any()
    lows, highs = (sorted(set(side)) for side in zip(*bands, strict=True))
    return XYChart(
        title=title,
        page=VOLTAGE_PAGE,
        x_label="时间",
        y_label="折算到 220 V 的电压(V)" if rescaled else "电压(V)",
        series=_with_readings(series),
        limits=(*(Limit(f"下限 {v:g} V", v) for v in lows), *(Limit(f"上限 {v:g} V", v, Tone.WARNING) for v in highs)),
    )


def _with_readings(series: Sequence[Series]) -> tuple[Series, ...]:
    return tuple(one for one in series if not np.isnan(one.y).all())


def _series(name: str, clock: Clock, values: Floats, day: np.datetime64 | None, tone: Tone | None = None) -> Series:
    read = ~np.isnan(values)
    from_first_to_last = np.logical_or.accumulate(read) & np.logical_or.accumulate(read[::-1])[::-1]
    shown = from_first_to_last if day is None else clock.days == day
    # A line through readings with gaps between all of them would draw nothing.
    lonely = not (read[1:] & read[:-1]).any()
    return Series(name, clock.times[shown], values[shown], Style.POINTS if lonely else Style.LINE, tone)
