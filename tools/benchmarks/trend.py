"""Pair and itemset mining against pyfim's apriori (`pip install pyfim`), on a year of 10-minute readings.

Both start from the same states, each in its own input layout, which is built outside the timing.
"""

import time
from functools import partial

import fim
import numpy as np

from core.algorithms.apriori import frequent_itemsets, one_hot
from core.algorithms.moves import GAP, States, moves
from core.algorithms.pair_counts import Scores, Thresholds, count_pairs
from tools.benchmarks.timing import best_of, print_ratio

STEPS = 52_560
THRESHOLDS = Thresholds(support_pct=5, confidence_pct=75, kulc_pct=35, imbalance=0.6)


def simulated_states(indicators: int, gap_share: float = 0.0) -> States:
    """Random walks, rounded so that some steps are flat, in groups of five that share a driver."""
    rng = np.random.default_rng(indicators)
    drivers = rng.normal(size=(-(-indicators // 5), STEPS + 1))
    rows = []
    for number in range(indicators):
        values = (drivers[number // 5] + rng.uniform(0.2, 1.5) * rng.normal(size=STEPS + 1)).cumsum().round(1)
        rows.append(moves(np.where(rng.random(STEPS + 1) < gap_share, np.nan, values)[None]))
    return np.concatenate(rows)


def transactions(states: States) -> list[list[int]]:
    # One Python integer per item, shared by all the rows, or 1,000 indicators would take 2 GB.
    items = np.array(range(4 * len(states)), dtype=object)
    return [items[(4 * np.arange(len(states)) + step)[step != GAP]].tolist() for step in states.T]


def mine_pairs(states: States) -> int:
    """All nine counts of every pair, then the four thresholds in five cases and both directions."""
    tables = count_pairs(states[None], *np.triu_indices(len(states), 1))[0]
    parts = np.array_split(tables, 1 + len(tables) // 2000)
    return sum(int(Scores.of(part).both_ways().passes(THRESHOLDS).sum()) for part in parts)


def mine_itemsets(states: States, support_pct: float, length: int) -> int:
    frequent = frequent_itemsets(one_hot(states, np.full(len(states), GAP)), support_pct, length, most=10**8)
    return sum(len(level.counts) for level in frequent.levels)


def timed_peer(rows: list[list[int]], **options: object) -> tuple[float, int]:
    """Once only, since it takes seconds; in CPU time, so that a busy machine does not count against it."""
    start = time.process_time()
    found = fim.apriori(rows, **options)
    return time.process_time() - start, len(found) if isinstance(found, list) else int(sum(found.values()))


def main() -> None:
    for indicators, gap_share in ((100, 0.0), (100, 0.01), (1000, 0.0)):
        states = simulated_states(indicators, gap_share)
        rules = mine_pairs(states)
        peer_s, _ = timed_peer(transactions(states), target="r", supp=5, conf=75, zmin=2, zmax=2, mode="o")
        case = f"pairs, {indicators} indicators, {gap_share:.0%} gaps ({rules} rules)"
        print_ratio(case, best_of(partial(mine_pairs, states)), "pyfim", peer_s)
    for indicators, support_pct, length in ((100, 5, 3), (100, 18, 4), (1000, 25, 4)):
        states = simulated_states(indicators)
        ours = mine_itemsets(states, support_pct, length)
        # "#" asks only for how many there are, which spares pyfim from building Python tuples.
        peer_s, theirs = timed_peer(transactions(states), target="s", supp=support_pct, zmax=length, report="#")
        case = f"itemsets to length {length}, {indicators} indicators, support {support_pct}% ({ours} and {theirs})"
        print_ratio(case, best_of(partial(mine_itemsets, states, support_pct, length)), "pyfim", peer_s)


if __name__ == "__main__":
    main()
