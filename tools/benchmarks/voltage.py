"""Low-voltage monitoring: its speed and memory, and what learning from field labels gains.

python -m tools.benchmarks.voltage [speed] [learning]
"""

import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from core import columns, keys
from core.analyses.voltage.diagnosis import MODEL_KIND, Cause
from core.analyses.voltage.limits import Limits
from core.analyses.voltage.monitor import monitor
from core.analyses.voltage.params import TrainParams, VoltageParams
from core.analyses.voltage.record import VOLTAGE, VOLTAGE_TRAIN
from core.analyses.voltage.sheets import names
from core.arrays import Texts
from core.curves import Channel, Curves
from core.measures.voltages import INDICATORS
from core.progress import Progress
from core.tables import Tables
from tools.benchmarks.timing import best_of, print_ratio
from tools.simulator.county import Plan, simulate_county
from tools.simulator.exports import write_county
from tools.voltage_labels import labels_of

SIMULATED_AREAS, COPIES = 82, (5, 50)


def repeated(tables: Tables, copies: int) -> Tables:
    """A larger county made of copies of this one, since simulating it would take minutes."""

    def renamed(ids: Texts) -> Texts:
        return np.array([f"{copy:03d}{name}" for copy in range(copies) for name in ids], object)

    def frame(one: pd.DataFrame | None) -> pd.DataFrame:
        assert one is not None
        ids = renamed(one[columns.AREA_ID].to_numpy(object))
        return pd.concat([one] * copies, ignore_index=True).assign(**{columns.AREA_ID: ids})

    def curves(one: Curves) -> Curves:
        offsets = len(one.ids) * np.arange(copies)[:, None]
        channels = {
            name: Channel((offsets + channel.rows).ravel(), np.tile(channel.values, (copies, 1)))
            for name, channel in one.channels.items()
        }
        return Curves(
            one.level, renamed(one.ids), one.clock, channels, None if one.areas is None else renamed(one.areas)
        )

    metered = (one for one in tables.curves if set(INDICATORS) & set(one.channels))
    return Tables(frame(tables.ledger), frame(tables.loss), tuple(map(curves, metered)))


def low_series_by_pandas(tables: Tables) -> int:
    """The peer: a rolling maximum over each voltage series. It finds only which series have a low-voltage event."""
    found = 0
    for curves in tables.curves:
        for name in set(INDICATORS) & set(curves.channels):
            frame = pd.DataFrame(curves.channels[name].values.T)
            found += int((frame.where((frame >= 132) & (frame <= 308)).rolling(4).max() < 198).any().sum())
    return found


def speed() -> None:
    county = simulate_county(71, Plan(areas=SIMULATED_AREAS, curve_days=30, defect_share=0.5, energy_areas=0))
    with tempfile.TemporaryDirectory() as folder:
        files = [path for path in write_county(county, Path(folder)) if "曲线" in path.name]
        read_s = best_of(lambda: [pd.read_csv(path, encoding="gb18030") for path in files])
    VOLTAGE.execute(county.tables, VoltageParams(), Progress())
    for copies in COPIES:
        _time_county(repeated(county.tables, copies), f"{SIMULATED_AREAS * copies} 台区 x 30 days", read_s * copies)


def _time_county(tables: Tables, case: str, read_s: float) -> None:
    reports: list[float] = []
    progress = Progress(on_report=lambda *_: reports.append(time.perf_counter()))
    result = VOLTAGE.execute(tables, VoltageParams(), progress)
    whole_s = min(reports[-1] - reports[0], best_of(lambda: VOLTAGE.execute(tables, VoltageParams(), Progress()), 1))
    print_ratio(f"{case}, the whole analysis", whole_s, "pandas.read_csv of its curves (scaled)", read_s)
    monitor_s = best_of(lambda: monitor(tables, Limits(), Progress()), 2)
    print_ratio(f"{case}, monitoring", monitor_s, "pandas rolling", best_of(lambda: low_series_by_pandas(tables), 1))

    low, detail = result.table(names.LOW_AREAS), VOLTAGE.detail
    assert detail is not None
    detail_s = best_of(lambda: detail(tables, result, keys.Key(keys.AREA, (low[columns.AREA_ID][0],))))
    tracemalloc.start()
    VOLTAGE.execute(tables, VoltageParams(), Progress())
    peak_mb = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    print(
        f"{case}: {len(low)} low; {peak_mb:.0f} MB beyond the data; a 台区's page in {1000 * detail_s:.0f} ms; "
        f"longest silence of progress {np.diff(reports).max():.2f} s"
    )


def _as_simulated(labels: pd.DataFrame, _: np.random.Generator) -> pd.DataFrame:
    return labels


def _by_local_custom(labels: pd.DataFrame, _: np.random.Generator) -> pd.DataFrame:
    """A bureau that names the dearest defect present, whichever lifts the voltage most."""
    present = (labels[columns.MAIN_CAUSE] + "、" + labels[columns.OTHER_CAUSES]).str.split("、")
    dearest = [next(str(cause) for cause in reversed(Cause) if cause in found) for found in present]
    return labels[[columns.AREA_ID]].assign(**{columns.MAIN_CAUSE: dearest})


def _careless(labels: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """A fifth of the labels are picked at random."""
    guesses = rng.choice([str(cause) for cause in Cause], len(labels))
    main = np.where(rng.random(len(labels)) < 0.2, guesses, labels[columns.MAIN_CAUSE])
    return labels[[columns.AREA_ID]].assign(**{columns.MAIN_CAUSE: main})


Labeller = Callable[[pd.DataFrame, np.random.Generator], pd.DataFrame]


def learning(draws: int = 4) -> None:
    """Label some of a county's low 台区, train with the defaults, and score on those that were never labelled."""
    county = simulate_county(72, Plan(areas=450, days=2, curve_days=2, defect_share=0.9, energy_areas=0))
    shipped = _main_causes(county.tables)
    scenarios: dict[str, tuple[Labeller, Labeller]] = {
        "labels follow the simulator": (_as_simulated, _as_simulated),
        "labels follow a local custom": (_by_local_custom, _by_local_custom),
        "a fifth of the labels are random": (_careless, _as_simulated),
    }
    for (name, (given, true)), count in product(scenarios.items(), (40, 160)):
        outcomes = []
        for seed in range(draws):
            rng = np.random.default_rng(seed)
            labels = labels_of(county).sample(frac=1, random_state=rng)
            truth = true(labels[count:], rng).set_index(columns.AREA_ID)[columns.MAIN_CAUSE]
            taught = replace(county.tables, labels=given(labels[:count], rng))
            result = VOLTAGE_TRAIN.execute(taught, TrainParams(seed=seed), Progress())
            said = shipped
            if result.adopt_model and result.model:
                said = _main_causes(replace(county.tables, models={MODEL_KIND: result.model}))
            outcomes.append([result.adopt_model, *((one[truth.index] == truth).mean() for one in (shipped, said))])
        adopted, before, after = np.mean(outcomes, axis=0)
        print(
            f"{name}, {count} labels: adopted in {adopted * draws:.0f} of {draws} draws; "
            f"{len(truth)} unlabelled 台区 right {before:.1%} before, {after:.1%} after",
            flush=True,
        )


def _main_causes(tables: Tables) -> "pd.Series[str]":
    low = VOLTAGE.execute(tables, VoltageParams(), Progress()).table(names.LOW_AREAS)
    return low.to_frame().set_index(columns.AREA_ID)[columns.MAIN_CAUSE]


def main() -> None:
    parts: dict[str, Callable[[], None]] = {"speed": speed, "learning": learning}
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
