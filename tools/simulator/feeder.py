"""The shape of a low-voltage network: outgoing trunks, laterals, and where the customers hang."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from core.arrays import Bools, Floats, Ints
from tools.simulator.style import Style


@dataclass(frozen=True, eq=False)
class Feeder:
    """Node 0 is the outlet; span k feeds node k + 1. Lengths are shares of the supply radius.

    A node stands for a cluster of houses, since the power flow's cost grows with the nodes. The wire from
    it to each house is that customer's own spur.
    """

    parents: Ints
    lengths: Floats
    on_trunk: Bools
    nodes: Ints  # of each customer
    reach: Floats  # each customer's distance from the outlet
    spur_ohm: Floats  # out and back


def draw_feeder(rng: Generator, style: Style, peaks_kw: Floats) -> Feeder:
    customers = len(peaks_kw)
    outlets = int(np.clip(round(customers / style.customers_per_outlet * rng.uniform(0.6, 1.5)), 1, 3))
    parents: list[int] = []
    lengths: list[float] = []
    for outlet in range(outlets):
        spans = int(rng.integers(4, 8)) if outlets == 1 else int(rng.integers(3, 5))
        parents += [0, *range(len(parents) + 1, len(parents) + spans)]
        lengths += list(rng.dirichlet(np.full(spans, 3.0)) * (rng.uniform(0.4, 1.0) if outlet else 1.0))
    trunk_spans = len(parents)
    for _ in range(rng.integers(2, 6)):
        parents.append(int(rng.integers(1, len(parents) + 1)))
        lengths.append(rng.uniform(0.08, 0.35))
    reach = np.zeros(len(parents) + 1)
    for span, parent in enumerate(parents):
        reach[span + 1] = reach[parent] + lengths[span]
    # Some villages gather round the transformer, others lie at the far end of its line.
    pull = rng.dirichlet(np.full(len(parents), 2.0)) * np.exp(rng.normal(0.0, 1.0) * reach[1:])
    nodes = 1 + rng.choice(len(parents), customers, p=pull / pull.sum())
    nodes[0] = reach.argmax()
    return Feeder(
        parents=np.array(parents),
        lengths=np.array(lengths) / reach.max(),
        on_trunk=np.arange(len(parents)) < trunk_spans,
        nodes=nodes,
        reach=reach[nodes] / reach.max(),
        # A large customer has a thicker service wire.
        spur_ohm=rng.uniform(0.03, 0.2, customers) / np.maximum(peaks_kw / 6, 1),
    )
