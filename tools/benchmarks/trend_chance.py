"""How often trend mining reports a link between independent series, and how often it finds a planted one."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import lfilter

from core import columns as c
from core.analyses.trend.evidence import mine
from core.analyses.trend.params import TrendParams
from core.analyses.trend.plan import plan_of
from core.analyses.trend.verdicts import Findings, Tier, judge
from core.arrays import Floats
from core.curves import DAY_S, Channel, Clock, Curves, Level
from core.progress import Progress
from core.tables import Tables

Rng = np.random.Generator
# Series x time, given a generator, the shape, and each reading's time in days since a Monday.
Maker = Callable[[Rng, tuple[int, int], Floats], Floats]


def _load_shape(days: Floats) -> Floats:
    hours = days % 1 * 24
    return 30 * np.exp(-(((hours - 11) / 2) ** 2)) + 50 * np.exp(-(((hours - 19) / 2) ** 2))


def _with_gaps(rng: Rng, values: Floats) -> Floats:
    return np.where(
        rng.random(values.shape[1]) < 0.1, np.nan, np.where(rng.random(values.shape) < 0.05, np.nan, values)
    )


INDEPENDENT: dict[str, Maker] = {
    "white": lambda rng, shape, _: rng.normal(size=shape),
    "random walk": lambda rng, shape, _: rng.normal(size=shape).cumsum(axis=1),
    "smooth": lambda rng, shape, _: lfilter([1], [1, -0.95], rng.normal(size=shape)).cumsum(axis=1),
    "very smooth": lambda rng, shape, _: gaussian_filter1d(rng.normal(size=shape), shape[1] / 25),
    "mostly flat": lambda rng, shape, _: rng.choice([-1.0, 0, 1], shape, p=[0.05, 0.9, 0.05]).cumsum(axis=1),
    "daily sine": lambda rng, shape, days: 40 * np.sin(2 * np.pi * days) + rng.normal(size=shape),
    "daily load, gaps": lambda rng, shape, days: _with_gaps(rng, _load_shape(days) + rng.normal(size=shape)),
    "weekly sine": lambda rng, shape, days: 40 * np.sin(2 * np.pi * days / 7) + 0.2 * rng.normal(size=shape),
    "weekends": lambda rng, shape, days: (
        np.where(days % 7 < 5, 20 + _load_shape(days), _load_shape(days - 0.15)) + rng.normal(size=shape)
    ),
}
# Readings, and the seconds between them.
SPANS = {
    "1 d hourly": (24, 3600),
    "1 d": (96, 900),
    "2 d": (192, 900),
    "7 d": (672, 900),
    "30 d": (2880, 900),
    "30 daily": (30, DAY_S),
    "365 daily": (365, DAY_S),
}


def curves_of(values: dict[str, Floats], step_s: int, level: Level = Level.AREA) -> Curves:
    """Each array is object x time, from a Monday."""
    objects, length = next(iter(values.values())).shape
    times = np.datetime64("2026-06-01", "s") + np.arange(length) * np.timedelta64(step_s, "s")
    ids = np.array([f"{number:06d}" for number in range(objects)], dtype=object)
    channels = {name: Channel(np.arange(objects), array) for name, array in values.items()}
    return Curves(level, ids, Clock(times, step_s), channels)


def findings_of(*curves: Curves, **settings: Any) -> Findings:
    plan = plan_of(Tables(curves=curves), TrendParams(**settings), Progress())
    (job,) = plan.jobs
    return judge(mine(job.panel, job.pairs, plan.params, Progress()), plan.params, Progress())


def best_tiers(maker: Maker, span: tuple[int, int], series: int, trials: int, **settings: Any) -> Floats:
    """The strongest verdict on any pair, in each seeded trial."""
    length, step_s = span
    tiers = []
    for seed in range(trials):
        values = maker(np.random.default_rng(seed), (series, length), np.arange(length) * step_s / DAY_S)
        curves = curves_of({f"x{number}": row[None] for number, row in enumerate(values)}, step_s)
        tiers.append(findings_of(curves, **settings).each.verdicts.tiers.max(initial=0))
    return np.array(tiers)


def pooled_tier(seed: int, objects: int, days: int, effect: float) -> int:
    """台区 whose daily loss shares day-to-day swings and a weekly cycle, against weather with the given effect."""
    rng = np.random.default_rng(seed)
    swings, weather = lfilter([1], [1, -0.7], rng.normal(size=(2, 1, days)))
    loss = swings + 2 * (np.arange(days) % 7 >= 5) + effect * weather + 1.5 * rng.normal(size=(objects, days))
    shared = curves_of({c.TEMPERATURE_C: weather}, DAY_S, Level.OTHER)
    return int(findings_of(curves_of({c.LOSS_PCT: loss}, DAY_S), shared).pooled.verdicts.tiers.max())


def _grid(title: str, makers: dict[str, Maker], series: int, trials: int, **settings: Any) -> None:
    print(f"\n{title}: % of {trials} trials with any rule / with any rule or weak link")
    print(" " * 18 + "".join(f"{name:>12}" for name in SPANS))
    for name, maker in makers.items():
        results = (best_tiers(maker, span, series, trials, **settings) for span in SPANS.values())
        cells = (f"{100 * np.mean(t == Tier.RULE):.1f}/{100 * np.mean(t >= Tier.WEAK):.1f}" for t in results)
        print(f"{name:18}" + "".join(f"{cell:>12}" for cell in cells), flush=True)


def main(trials: int) -> None:
    _grid("Two independent series", INDEPENDENT, 2, trials)
    _grid("Six independent series", INDEPENDENT, 6, trials)
    _grid("Six independent series, thresholds alone", INDEPENDENT, 6, trials // 4, chance_test=False)

    def planted(maker: Maker, noise: float) -> Maker:
        def make(rng: Rng, shape: tuple[int, int], days: Floats) -> Floats:
            values = maker(rng, shape, days)
            values[1] = 2 * values[0] + 2 * noise * rng.normal(size=shape[1])
            return values

        return make

    for noise in (0.0, 0.3):
        makers = {name: planted(INDEPENDENT[name], noise) for name in ("white", "random walk", "daily sine")}
        _grid(f"b = 2(a + {noise} noise) among six series", makers, 6, trials // 4)
    print("\n100 台区 against shared weather, pooled: % of trials with a link")
    for days in (30, 90):
        for effect in (0.0, 0.5, 1.0):
            tiers = np.array([pooled_tier(seed, 100, days, effect) for seed in range(trials)])
            print(f"{days} days, effect {effect}: {100 * np.mean(tiers >= Tier.WEAK):.1f}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 200)
