"""Which members' series explain their group's loss: forward selection with a family-wise error rate per group."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.algorithms.partial_slopes import drift_of, partial_slopes, residuals_of
from core.arrays import Bools, Floats, Ints
from core.progress import Tick

LEAST_DAYS = 12
MOST_PER_GROUP = 3
# An honest customer also adds loss: its marginal technical loss is twice the line's mean rate, and more at the far end.
LEAST_SLOPE = 0.1
SLOPE_PER_RATE = 3.0
# Days this many robust deviations from the rest are left out of one view, and a step this large starts another.
OUTLIER = 5.0
STEP = 3.0
_CELLS = 150_000


@dataclass(frozen=True, eq=False)
class Match:
    member: int
    slope: float  # loss for each unit of the member's series
    correlation: float  # after allowing for load
    p_value: float  # multiplied by the number of tests in its group
    days: Bools  # those that the fit used


def load_terms(supply: Floats) -> list[Floats]:
    """Technical loss is a constant plus a square of the load."""
    return [supply, supply**2]


def find_matches(use: Floats, group: Ints, supply: Floats, lost: Floats, alpha: float, tick: Tick) -> list[Match]:
    """`use` is member x day, `supply` and `lost` group x day, and NaN is missing.

    In a group where no member explains the loss, the chance of any match is at most `alpha`. After a match, that
    member becomes a covariate, so that neighbours who merely keep the same hours are not matched too.
    """
    views = _views(supply, lost)
    tests = np.bincount(group, minlength=len(lost)) * sum(view.any(axis=1) for view in views)
    search = _Search(use, group, supply, lost, load_terms(supply), tests, alpha)
    matches: list[Match] = []
    members = np.arange(len(use))
    for turn in range(MOST_PER_GROUP):
        best: dict[int, Match] = {}
        for position, view in enumerate(views):
            drift = drift_of(lost, search.terms, view)
            for share, chunk in _chunks(members[view.sum(axis=1)[group[members]] > 0], use.shape[1]):
                tick(1.0 if turn else (position + share) / len(views))
                for match in search.test(chunk, view, drift):
                    own = int(group[match.member])
                    best[own] = min(best.get(own, match), match, key=lambda one: one.p_value)
        if not best:
            break
        matches += best.values()
        chosen = np.array([match.member for match in best.values()])
        members = members[np.isin(group[members], list(best)) & ~np.isin(members, chosen)]
        explained, days = np.zeros(lost.shape), np.zeros(lost.shape, bool)
        explained[list(best)], days[list(best)] = use[chosen], [match.days for match in best.values()]
        # Loss that a member explains only since some day would look unexplained in the other views.
        search, views = replace(search, terms=[*search.terms, explained]), [days]
    return matches


@dataclass(frozen=True, eq=False)
class _Search:
    use: Floats
    group: Ints
    supply: Floats
    lost: Floats
    terms: list[Floats]  # group x day: what is allowed for
    tests: Ints  # in each group
    alpha: float

    def test(self, members: Ints, view: Bools, drift: Floats) -> Iterator[Match]:
        own, use = self.group[members], self.use[members]
        lost, days = self.lost[own], view[own] & ~np.isnan(use)
        fit = partial_slopes(use, lost, [term[own] for term in self.terms], days, drift[own])
        used, supplied, lost = (np.where(days, series, 0).sum(axis=1) for series in (use, self.supply[own], lost))
        with np.errstate(divide="ignore", invalid="ignore"):
            # Of the loss rate, only what this member does not explain can be technical.
            rate = (lost - np.maximum(fit.slope, 0) * used) / supplied
        p_values = fit.p_above(np.maximum(LEAST_SLOPE, SLOPE_PER_RATE * rate)) * self.tests[own]
        # A member cannot explain more than was lost.
        possible = (fit.slope - 2 * fit.error) * used <= lost
        for row in np.flatnonzero((p_values <= self.alpha) & possible & (days.sum(axis=1) >= LEAST_DAYS)):
            slope, correlation = float(fit.slope[row]), float(fit.correlation[row])
            yield Match(int(members[row]), slope, correlation, float(p_values[row]), days[row])


def _views(supply: Floats, lost: Floats) -> list[Bools]:
    """Sets of days to test on, chosen from the group's own series alone. A row is empty where a view does not apply.

    All days; all but outliers, such as a day when meters went unread; and those since the loss stepped up.
    """
    every = ~np.isnan(supply + lost)
    residuals = residuals_of(lost, load_terms(supply), every)
    typical = every & ~_outliers(residuals, every)
    since = typical & _since_step(residuals_of(lost, load_terms(supply), typical), typical)
    views = (every, typical & (typical != every).any(axis=1, keepdims=True), since)
    return [view & (view.sum(axis=1, keepdims=True) >= LEAST_DAYS) for view in views]


def _outliers(residuals: Floats, days: Bools) -> Bools:
    values = np.ma.masked_array(residuals, ~days)
    away = np.abs(values - np.ma.median(values, axis=1, keepdims=True))
    return np.ma.filled(away > OUTLIER * 1.4826 * np.ma.median(away, axis=1, keepdims=True), False)


def _since_step(residuals: Floats, days: Bools) -> Bools:
    """The days from the likeliest upward step in the mean, where there is a clear one."""
    count = days.sum(axis=1, keepdims=True)
    after = np.cumsum(days[:, ::-1], axis=1)[:, ::-1]
    sums = np.cumsum(residuals[:, ::-1], axis=1)[:, ::-1]
    gains = np.where((sums > 0) & (after < count), sums**2 * count / np.maximum(after * (count - after), 1), 0)
    gain = gains.max(axis=1, keepdims=True)
    clear = gain * (count - 2) > STEP**2 * ((residuals**2).sum(axis=1, keepdims=True) - gain)
    return clear & (gain > 0) & (np.arange(days.shape[1]) >= gains.argmax(axis=1, keepdims=True))


def _chunks(rows: Ints, width: int) -> Iterator[tuple[float, Ints]]:
    size = max(1, _CELLS // width)
    for start in range(0, len(rows), size):
        yield start / len(rows), rows[start : start + size]
