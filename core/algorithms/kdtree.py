"""A k-d tree as flat arrays, for compiled searches to walk."""

from typing import NamedTuple

import numpy as np
from numba import njit

from core.arrays import Floats, Ints

LEAF_SIZE = 128  # a leaf is scanned with vector instructions, so a large one is cheap


class Tree(NamedTuple):
    """Node 0 is the root. A node holds points start to stop; its children are `child` and `child + 1`."""

    points: Floats  # coordinate x point, in tree order
    order: Ints  # the original position of each point
    start: Ints
    stop: Ints
    child: Ints  # 0 in a leaf
    low: Floats  # the corners of each node's bounding box
    high: Floats


def build_tree(points: Floats) -> Tree:
    """The tree of at least one finite point."""
    count, width = points.shape
    # Room for the worst case, a leaf per point. Pages that are never written cost no memory.
    start, stop, child = (np.zeros(2 * count, np.int64) for _ in range(3))
    low, high = (np.empty((2 * count, width)) for _ in range(2))
    coordinates = np.array(points.T, np.float64, order="C")
    tree = Tree(coordinates, np.arange(count, dtype=np.int64), start, stop, child, low, high)
    nodes = _split(tree)
    return Tree(tree.points, tree.order, start[:nodes], stop[:nodes], child[:nodes], low[:nodes], high[:nodes])


@njit(cache=True, nogil=True)
def _split(tree: Tree) -> int:
    """Halve each box across its longest side, which keeps boxes compact on skewed data. Returns the node count."""
    points, order, start, stop, child, low, high = tree
    width = len(points)
    stop[0] = len(order)
    node, nodes = 0, 1
    while node < nodes:
        first, last = start[node], stop[node]
        axis = 0
        for d in range(width):
            least = most = points[d, first]
            for i in range(first + 1, last):
                least, most = min(least, points[d, i]), max(most, points[d, i])
            low[node, d], high[node, d] = least, most
            if most - least > high[node, axis] - low[node, axis]:
                axis = d
        if last - first > LEAF_SIZE:
            cut, middle = (low[node, axis] + high[node, axis]) / 2, first
            for i in range(first, last):
                if points[axis, i] < cut:
                    for d in range(width):
                        points[d, i], points[d, middle] = points[d, middle], points[d, i]
                    order[i], order[middle] = order[middle], order[i]
                    middle += 1
            if middle == first:  # identical points
                middle = (first + last) // 2
            child[node] = nodes
            start[nodes], stop[nodes], start[nodes + 1], stop[nodes + 1] = first, middle, middle, last
            nodes += 2
        node += 1
    return nodes
