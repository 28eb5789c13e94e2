"""Equally likely classes of each month's inflow, and how one month's class leads to the next's."""

import numpy as np
from scipy.special import ndtr, ndtri

from core.algorithms.reservoir.plant import MONTHS
from core.arrays import Floats

_POINTS = 40  # within a class, for averaging over it
_STRONGEST = 0.98  # a few years can rank alike by chance, and certainty would trap the chain in one class


def class_edges(inflow_m3s: Floats, classes: int) -> Floats:
    """Month x (classes - 1), ascending. An inflow on an edge belongs to the wetter class."""
    return np.quantile(inflow_m3s, np.arange(1, classes) / classes, axis=0).T


def class_means(inflow_m3s: Floats, classes: int) -> Floats:
    """Month x class, driest first."""
    return np.quantile(inflow_m3s, _shares(classes), axis=0).mean(axis=1).T


def transitions(inflow_m3s: Floats, classes: int) -> Floats:
    """Month x this month's class x next month's class.

    Sixty years cannot fill a 10 x 10 table of counts, so each month gets one number instead: the correlation of
    its normal scores with the next month's (a Gaussian copula).
    """
    below, above = (compare(inflow_m3s[:, None], inflow_m3s).sum(axis=1) for compare in (np.greater, np.less))
    scores = ndtri(0.5 + (below - above) / 2 / (len(inflow_m3s) + 1)).ravel()  # ties share their mean rank
    cuts, within = ndtri(np.linspace(0, 1, classes + 1)), ndtri(_shares(classes))
    tables = []
    for month in range(MONTHS):
        now, following = scores[month:-1:MONTHS], scores[month + 1 :: MONTHS]
        spread = np.sqrt((now @ now) * (following @ following))
        link = np.clip(now @ following / spread, -_STRONGEST, _STRONGEST) if spread else 0.0
        under = ndtr((cuts - link * within[..., None]) / np.sqrt(1 - link**2))
        tables.append(np.diff(under).mean(axis=1))
    return np.array(tables)


def _shares(classes: int) -> Floats:
    count = classes * _POINTS
    return ((np.arange(count) + 0.5) / count).reshape(classes, _POINTS)
