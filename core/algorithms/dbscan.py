"""Exact DBSCAN (Ester et al. 1996) in memory proportional to the number of points.

No neighbour list is kept. A search that stops at MinPts finds the core points, and union-find joins them,
skipping every branch of the tree that is already in the searcher's cluster.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numba import njit

from core.algorithms.kdtree import LEAF_SIZE, Tree
from core.arrays import Bools, Floats, Ints
from core.progress import Tick

NOISE = -1
_BATCH_S = 0.05
# What is known of a node's core points, unless one of them already stands for all.
_MIXED = -1
_NO_CORE = -2


@dataclass(frozen=True, eq=False)
class Clusters:
    """Clusters are numbered in the order of their first core points; a border point joins the lowest in reach."""

    labels: Ints
    core: Bools


def dbscan(tree: Tree, eps: float, min_points: int, tick: Tick) -> Clusters:
    """A point is core when `min_points` points, itself included, lie within `eps` of it, boundary included."""
    count = len(tree.order)
    everyone = np.arange(count, dtype=np.int64)
    reach = float(eps) ** 2
    stack = np.empty(len(tree.start) + 1, np.int64)

    found = np.empty(count, np.int64)
    for batch in _batches(everyone, tick, 0.0, 0.5):
        _search(tree, batch, reach, min_points, everyone, stack, found, np.empty(count, np.int64))
    core = found >= min_points

    parent = everyone.copy()
    cores_before = np.concatenate([[0], np.cumsum(core)])
    joined = np.where(cores_before[tree.stop] > cores_before[tree.start], _MIXED, _NO_CORE)
    for batch in _batches(everyone[core], tick, 0.5, 0.8):
        _join(tree, batch, reach, core, stack, parent, joined)

    labels = _numbered(parent, core, tree.order)
    lowest = labels.copy()
    for batch in _batches(everyone[~core & (found > 1)], tick, 0.8, 1.0):
        _search(tree, batch, reach, min_points, labels, stack, found, lowest)
    lowest[lowest == count] = NOISE

    position = np.empty(count, np.int64)
    position[tree.order] = everyone
    return Clusters(lowest[position], core[position])


def _batches(queries: Ints, tick: Tick, start: float, end: float) -> Iterator[Ints]:
    """A query's cost varies a thousandfold with the data, so batches are sized by the clock."""
    done, size = 0, 256
    while done < len(queries):
        tick(start + (end - start) * done / len(queries))
        began = time.perf_counter()
        yield queries[done : done + size]
        done += size
        size = min(2 * size, 8192) if time.perf_counter() - began < _BATCH_S else max(size // 2, 16)


def _numbered(parent: Ints, core: Bools, order: Ints) -> Ints:
    """Each core point's cluster. Other points get len(parent), which is above every cluster's number."""
    count = len(parent)
    while not np.array_equal(grandparent := parent[parent], parent):
        parent = grandparent
    first = np.full(count, count, np.int64)
    np.minimum.at(first, parent[core], order[core])
    roots = np.flatnonzero(first < count)
    number = np.full(count, count, np.int64)
    number[roots[np.argsort(first[roots])]] = np.arange(len(roots))
    return number[parent]


@njit(cache=True, nogil=True)
def _search(
    tree: Tree, queries: Ints, reach: float, enough: int, labels: Ints, stack: Ints, found: Ints, lowest: Ints
) -> None:
    """Count each query's neighbours until there are `enough`, and if there are fewer note their lowest label."""
    points, _, start, stop, child, low, high = tree
    squares = np.empty(LEAF_SIZE)
    for i in queries:
        count, label = 0, len(labels)
        stack[0], depth = 0, 1
        while depth and count < enough:
            depth -= 1
            node = stack[depth]
            if not start[node] <= i < stop[node] and _to_box(points, i, low, high, node) > reach:
                continue
            left = child[node]
            if left:
                # The side that the query lies on comes off the stack first.
                right_first = i >= stop[left]
                stack[depth], stack[depth + 1] = left + 1 - right_first, left + right_first
                depth += 2
                continue
            near = _scan(points, i, start[node], stop[node], reach, squares)
            count += near
            if near and count < enough:
                for j in range(start[node], stop[node]):
                    if squares[j - start[node]] <= reach:
                        label = min(label, labels[j])
        found[i], lowest[i] = count, label


@njit(cache=True, nogil=True)
def _join(tree: Tree, queries: Ints, reach: float, core: Bools, stack: Ints, parent: Ints, joined: Ints) -> None:
    """Join each core point to the earlier ones in reach. `joined[node]` is a point in one cluster with all its cores.

    Looking back only meets points that have had their turn, and so mostly branches that are one cluster already.
    """
    points, _, start, stop, child, low, high = tree
    squares = np.empty(LEAF_SIZE)
    for i in queries:
        root = i
        stack[0], depth = 0, 1
        while depth:
            depth -= 1
            node = stack[depth]
            member = joined[node]
            if start[node] >= i or member == _NO_CORE or (member >= 0 and _root(parent, member) == root):
                continue
            if stop[node] <= i and _to_box(points, i, low, high, node) > reach:
                continue
            left = child[node]
            if left:
                one, other = joined[left], joined[left + 1]
                if one == _NO_CORE or other == _NO_CORE:
                    joined[node] = max(one, other)
                elif one >= 0 and other >= 0 and _root(parent, one) == _root(parent, other):
                    joined[node] = one
                stack[depth], stack[depth + 1] = left, left + 1
                depth += 2
                continue
            if not _scan(points, i, start[node], stop[node], reach, squares):
                continue
            whole, member = stop[node] <= i, _MIXED
            for j in range(start[node], min(stop[node], i)):
                if core[j]:
                    theirs = _root(parent, j)
                    if theirs != root and squares[j - start[node]] <= reach:
                        parent[max(root, theirs)] = min(root, theirs)
                        root = theirs = min(root, theirs)
                    whole = whole and (member == _MIXED or theirs == _root(parent, member))
                    member = j
            if whole:
                joined[node] = member


@njit(cache=True, nogil=True)
def _root(parent: Ints, point: int) -> int:
    while parent[point] != point:
        parent[point] = parent[parent[point]]
        point = parent[point]
    return point


@njit(cache=True, nogil=True)
def _scan(points: Floats, i: int, first: int, last: int, reach: float, squares: Floats) -> int:
    """Put the squared distances from point i to a leaf's points in `squares`, and count those in reach."""
    # Unsigned indices need no test for wrapping, which would keep these loops from being vectorised.
    offset, size = np.uint64(first), np.uint64(last - first)
    for j in range(size):
        squares[j] = 0.0
    for d in range(len(points)):
        own = points[d, i]
        for j in range(size):
            squares[j] += (own - points[d, offset + j]) ** 2
    near = 0
    for j in range(size):
        near += squares[j] <= reach
    return near


@njit(cache=True, nogil=True)
def _to_box(points: Floats, i: int, low: Floats, high: Floats, node: int) -> float:
    """Summed in the order of `_scan`, so that rounding never puts a box further off than a point inside it."""
    total = 0.0
    for d in range(len(points)):
        total += max(low[node, d] - points[d, i], points[d, i] - high[node, d], 0.0) ** 2
    return total
