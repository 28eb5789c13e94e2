"""MIC, ICS-K-means and the wavelet network against their peers, on one thread.

The MIC peer is GPL and no dependency of the project: `pip install fast-mine` to run this.
"""

from functools import partial
from itertools import combinations

import numpy as np
import torch
from fast_mine import EST_MIC_APPROX, MineParameter, MineProblem, mine_compute_score, mine_mic
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

from core.algorithms import wavelet_network
from core.algorithms.cuckoo_kmeans import Search, cuckoo_kmeans
from core.algorithms.mic import mic_matrix
from core.arrays import Floats
from core.progress import Progress
from tools.benchmarks.timing import best_of, print_ratio

RESTARTS = 50
ITERATIONS = 500
RATES = (0.01, 0.0001)


def factors(rows: int, seed: int = 0) -> Floats:
    """14 related columns like a county's factors: some skewed, some whole numbers, some mostly zero."""
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(rows, 4)) @ rng.normal(0, 0.5, (4, 14)) + rng.normal(0, 0.5, (rows, 14))
    values[:, :8] = np.exp(values[:, :8] / 2)
    values[:, :2] = np.round(values[:, :2] * 40)
    values[:, 2:4] *= rng.random((rows, 1)) < 0.45
    return (values - values.mean(axis=0)) / values.std(axis=0)


def peer_matrix(values: Floats) -> Floats:
    matrix = np.eye(values.shape[1])
    settings = MineParameter(alpha=0.6, c=15, est=EST_MIC_APPROX)
    for one, other in combinations(range(len(matrix)), 2):
        problem = MineProblem(x=values[:, one].copy(), y=values[:, other].copy(), n=len(values))
        matrix[one, other] = matrix[other, one] = mine_mic(mine_compute_score(problem, settings))
    return matrix


def time_mic() -> None:
    values = factors(410)
    difference = np.abs(mic_matrix(values, Progress()) - peer_matrix(values)).max()
    print(f"MIC: largest difference from fast-mine {difference:.1e}")
    for rows, repeats in ((410, 3), (5000, 1)):
        values = factors(rows)
        ours_s = best_of(partial(mic_matrix, values, Progress()), repeats)
        print_ratio(f"MIC 14 x 14, {rows} rows", ours_s, "fast-mine", best_of(partial(peer_matrix, values), repeats))


def compare_clustering() -> None:
    ratios = []
    for seed in range(4):
        points = factors(410, seed)[:, :11]
        for k in range(2, 9):
            ours = cuckoo_kmeans(points, k, Search(), np.random.default_rng(seed), Progress()).sse
            ratios.append(ours / KMeans(k, n_init=100, random_state=seed).fit(points).inertia_)
    print(
        f"ICS-K-means SSE over scikit-learn's with 100 restarts, {len(ratios)} cases: "
        f"best {min(ratios):.5f}, mean {np.mean(ratios):.5f}, worst {max(ratios):.5f}"
    )


def torch_loop(networks: Floats, x: Floats, y: Floats) -> None:
    """The same networks, loss and optimiser, one restart at a time."""
    inputs, targets = torch.tensor(x, dtype=torch.float32), torch.tensor(y, dtype=torch.float32)
    for network in networks:
        parts = (network[:, :-4], *network[:, -4:].T)
        weights, shift, dilation, out, bias = (torch.tensor(part, requires_grad=True) for part in parts)
        groups = [{"params": [weights, out, bias], "lr": RATES[0]}, {"params": [shift, dilation], "lr": RATES[1]}]
        optimiser = torch.optim.Adam(groups)
        for _ in range(ITERATIONS):
            optimiser.zero_grad()
            z = (inputs @ weights.T - shift) / dilation
            output = torch.sigmoid((torch.cos(1.75 * z) * torch.exp(-z * z / 2)) @ out + bias.mean())
            (((output - targets) ** 2).mean() / 2).backward()
            optimiser.step()


def time_wavelet_network() -> None:
    values = factors(328)
    x, y = values[:, :11], 0.5 + 0.4 * np.tanh(values[:, 11])
    networks = wavelet_network.random_networks(RESTARTS, 12, 11, np.random.default_rng(0))
    torch_loop(networks[:1], x, y)
    ours_s = best_of(lambda: wavelet_network.train(networks, x, y, ITERATIONS, RATES, Progress()))
    print_ratio(
        f"WNN, {RESTARTS} restarts on 328 rows", ours_s, "torch", best_of(lambda: torch_loop(networks, x, y), 1)
    )


def main() -> None:
    torch.set_num_threads(1)
    with threadpool_limits(1):
        time_mic()
        compare_clustering()
        time_wavelet_network()


if __name__ == "__main__":
    main()
