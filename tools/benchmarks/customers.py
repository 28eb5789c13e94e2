"""DBSCAN against scikit-learn, its peak memory, and the whole analysis at a county's size, on simulated data.

python -m tools.benchmarks.customers
"""

import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

from core.algorithms.dbscan import Clusters, dbscan
from core.algorithms.k_distance import k_distances, knee_eps
from core.algorithms.kdtree import build_tree
from core.analyses.customers.params import CustomerParams
from core.analyses.customers.record import CUSTOMERS
from core.arrays import Floats
from core.curves import DAY_S
from core.progress import Progress
from core.tables import Tables
from tools.benchmarks.timing import best_of, print_ratio
from tools.simulated_customers import energy_curves, hourly_load

MIN_POINTS = 10
MEMORY_CASES: dict[str, Callable[[], tuple[Floats, float]]] = {
    "500,000 x 8 dense": lambda: (normal(500_000), 2.0),
    "500,000 x 8, every point in reach of all": lambda: (normal(500_000), 100.0),
    "50,000 x 8 identical": lambda: (np.ones((50_000, 8)), 0.006),
}


def normal(count: int) -> Floats:
    return np.random.default_rng(1).normal(size=(count, 8))


def clouds(count: int) -> Floats:
    """Twenty separate clouds. On a single one of 100,000 points scikit-learn takes minutes."""
    rng = np.random.default_rng(2)
    return normal(count) + rng.normal(0, 6, (20, 8))[rng.integers(20, size=count)]


def correlated(count: int) -> Floats:
    """Eight features that mostly repeat two, as customers' do in kW. This suits scikit-learn's tree best."""
    points = normal(count)
    return points[:, :2] @ np.random.default_rng(3).normal(size=(2, 8)) + 0.02 * points


def cluster(points: Floats, eps: float) -> Clusters:
    return dbscan(build_tree(points), eps, MIN_POINTS, Progress())


def against_scikit_learn(case: str, points: Floats, eps: float) -> None:
    from sklearn.cluster import DBSCAN

    peer = DBSCAN(eps, min_samples=MIN_POINTS)
    peer_s, ours = best_of(lambda: peer.fit(points), repeats=1), cluster(points, eps)
    assert np.array_equal(ours.labels, peer.labels_)
    assert np.array_equal(np.flatnonzero(ours.core), peer.core_sample_indices_)
    case = f"{case}, Eps {eps:g}, {ours.core.mean():.1%} core"
    print_ratio(case, best_of(lambda: cluster(points, eps)), "scikit-learn", peer_s)


def measure_memory(case: str) -> None:
    """Linux only, and in a process of its own: the peak is the whole process's."""
    points, eps = MEMORY_CASES[case]()
    cluster(points[:20], eps)
    taken_s = best_of(lambda: cluster(points, eps), repeats=1)
    (peak_kb,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    print(f"{case}: {taken_s:.2f} s, peak {int(peak_kb) / 1024:.0f} MB")


def whole_analysis(count: int, step_s: int) -> None:
    rng = np.random.default_rng(count)
    parts = (hourly_load(min(count, 10_000), 30, rng, size_spread=0.8)[0] for _ in range(max(count // 10_000, 1)))
    energy_kwh = np.concatenate([part.reshape(len(part), -1, step_s // 3600).sum(axis=2) for part in parts])
    tables = Tables(curves=(energy_curves(energy_kwh, step_s),))
    taken_s = best_of(lambda: CUSTOMERS.execute(tables, CustomerParams(), Progress()), repeats=2)
    print(f"analysis, {count:,} customers x {energy_kwh.shape[1]} readings: {taken_s:.2f} s", flush=True)


def main() -> None:
    for case in MEMORY_CASES:
        subprocess.run([sys.executable, "-m", "tools.benchmarks.customers", case], check=True)
    against_scikit_learn("100,000 x 8 dense clouds", clouds(100_000), 2.5)
    against_scikit_learn("100,000 x 8 dense, correlated", correlated(100_000), 0.5)
    for make, count in ((normal, 500), (normal, 20_000), (correlated, 100_000)):
        points = make(count)
        eps = knee_eps(k_distances(points, MIN_POINTS, np.random.default_rng(0), Progress()))
        against_scikit_learn(f"{count:,} x 8 {make.__name__}, automatic", points, eps)
    for count, step_s in ((1_000, 3600), (100_000, 3600), (30_000, DAY_S), (300_000, DAY_S)):
        whole_analysis(count, step_s)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        measure_memory(sys.argv[1])
    else:
        main()
