"""Do two series move together more often than a shared cycle and chance explain?

Each series' states are centred within strata, such as the time of week. The sum of two series' products is then the
count in excess of the stratified expectation, as in the Mantel-Haenszel test. That test's variance holds only for
independent steps, so the larger of two robust ones is used:

- its own, inflated by the overlap of the two series' spectra (Bartlett's formula, in Haar octaves), which is what
  shifting one series against the other would give, and holds even where there are few days;
- the variance between blocks of whole days, which discounts a link that rests on a single episode.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit
from scipy.special import ndtr, stdtr

from core.algorithms.moves import DOWN, FLAT, GAP, UP, States
from core.algorithms.pair_counts import CASES, FIRST_STATES, SECOND_STATES
from core.arrays import Bools, Floats, Ints
from core.progress import Tick

# Two steps a stratum, less the odd gap. With fewer, most steps would be compared only with themselves.
_LEAST_PER_STRATUM = 1.85
_LEAST_POOLED_BLOCKS = 4
_CONTINUITY = 0.5
# Haar octaves smear a narrow spectrum over their neighbours, and so understate the overlap of very smooth series.
_LEAKAGE = 1.4
_CACHED_STEPS = 100_000
_PRESENT = GAP  # the row of a series' weights that counts its steps


@dataclass(frozen=True, eq=False)
class Design:
    """Which steps are comparable. Each series uses the finest row of `ladder` that its readings can fill."""

    phases: Ints  # each step's place in the longest cycle, numbered from 0
    ladder: Ints  # each phase's stratum, fine to coarse
    sound_rungs: int  # how many rows of the ladder remove the cycle
    edges: Ints  # where the blocks of steps begin, and the last one ends

    @cached_property
    def run_ends(self) -> Ints:
        """For each step, where the phases stop following one another. Loops within such a run vectorise."""
        ends = np.flatnonzero(np.diff(self.phases, append=-1) != 1) + 1
        return np.repeat(ends, np.diff(ends, prepend=0))


@dataclass(frozen=True, eq=False)
class Excess:
    """Objects x pairs x cases. Pairs that are not `testable` hold zeros."""

    count: Floats
    variance: Floats
    testable: Bools  # objects x pairs


@dataclass(frozen=True, eq=False)
class Blocks:
    """The excess in each block of time, summed over objects. Objects share weather, so only blocks are independent."""

    count: Floats  # blocks x pairs x cases
    steps: Floats  # blocks x pairs x 1

    @classmethod
    def empty(cls, design: Design, pairs: int) -> "Blocks":
        shape = (len(design.edges) - 1, pairs)
        return cls(np.zeros((*shape, CASES), np.float32), np.zeros((*shape, 1), np.float32))


def excess_of(
    states: States, design: Design, pairs: tuple[Ints, Ints], wanted: Bools, pool: Blocks | None, tick: Tick
) -> Excess:
    """`states` is object x series x step, and `wanted` object x pair. Blocks are added to `pool`."""
    first, second = pairs
    objects, series, _ = states.shape
    phases = design.ladder.shape[1]
    shares = np.empty((objects, series, 2, phases), np.float32)
    weights = np.empty((objects, series, 4, phases), np.float32)
    fits = np.empty((objects, series, 2))
    _stratify(states, design.phases, design.ladder, *np.empty((2, phases, 4), np.float32), shares, weights, fits)
    rungs, spent = fits[..., 0], fits[..., 1]
    testable = wanted & (np.minimum(rungs[:, first], rungs[:, second]) < design.sound_rungs)
    # A step helps to set its own stratum's mean, which shrinks the excess by this factor.
    unshrink = (testable / np.maximum(1 - np.minimum(spent[:, first], spent[:, second]), 0.1))[..., None]

    cells = _cells(first, second, series, 4), _cells(first, second, series, 3)
    weights /= np.sqrt(np.bincount(design.phases, minlength=phases), dtype=np.float32)
    tick(0.0)
    products = _gram(weights)
    tick(0.0)
    expected_steps = products[:, (4 * first + _PRESENT) * 4 * series + 4 * second + _PRESENT, None]
    per_step = products[:, cells[0]] / np.maximum(expected_steps, 1)
    del weights, products
    inflation = 1 + _LEAKAGE * np.maximum(_gram(_octaves(states, design, shares, tick))[:, cells[1]] - 1, 0)
    count, between_blocks, shared_steps = _sum_blocks(states, design, shares, pairs, unshrink, pool, tick)
    variance = np.maximum(per_step * shared_steps * inflation * unshrink**3, between_blocks)
    return Excess(count, variance, testable)


def p_values(both: Floats, excess: Floats, variance: Floats, least_lift: float) -> Floats:
    """One-sided, against the hypothesis that the count is at most `least_lift` times its expectation."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(variance > 0, ndtr(-_margin(both, excess, least_lift) / np.sqrt(variance)), 1.0)


def pooled_p_values(both: Floats, excess: Floats, variance: Floats, pool: Blocks, least_lift: float) -> Floats:
    """For sums over objects. The excess must also hold from block to block, by Student's t."""
    blocks = np.count_nonzero(pool.steps, axis=0)
    rate = excess / np.maximum(pool.steps.sum(axis=0), 1)
    squares, lagged, before = np.zeros((3, *excess.shape))
    for count, steps in zip(pool.count, pool.steps, strict=True):
        deviation = count - rate * steps
        squares += deviation**2
        lagged += deviation * before
        before = deviation
    serial = np.clip(lagged / np.maximum(squares, 1e-12), 0, 0.9)
    inflation = (1 + serial) / (1 - serial)
    spread = np.sqrt(np.maximum(squares * inflation * blocks / np.maximum(blocks - 1, 1), 1e-12))
    between = stdtr(np.maximum(blocks / inflation - 1, 1), -_margin(both, excess, least_lift) / spread)
    return np.where(poolable(pool)[:, None], np.maximum(between, p_values(both, excess, variance, least_lift)), 1.0)


def poolable(pool: Blocks) -> Bools:
    """Pairs seen in enough blocks for the pooled test."""
    return np.count_nonzero(pool.steps[..., 0], axis=0) >= _LEAST_POOLED_BLOCKS


def _margin(both: Floats, excess: Floats, least_lift: float) -> Floats:
    return excess - (least_lift - 1) * np.maximum(both - excess, 0) - _CONTINUITY


def _gram(rows: Floats) -> Floats:
    """For each object, the dot products of all its series' rows, flattened."""
    matrix = rows.reshape(len(rows), -1, rows.shape[-1])
    return (matrix @ matrix.transpose(0, 2, 1)).reshape(len(rows), -1)


def _cells(first: Ints, second: Ints, series: int, rows: int, cases: int = CASES) -> Ints:
    """Where `_gram` holds each pair's cases, given the number of rows to a series."""
    row, column = rows * first[:, None] + FIRST_STATES[:cases], rows * second[:, None] + SECOND_STATES[:cases]
    return row * rows * series + column


def _octaves(states: States, design: Design, shares: Floats, tick: Tick) -> Floats:
    """Each state's spectrum, scaled so that the dot product of two is their inflation: 1 if either is white."""
    objects, series, steps = states.shape
    widths = 2.0 ** np.arange(1, steps.bit_length() + 1)
    energy = np.empty((objects * series, 3, len(widths)), np.float32)
    states, shares = states.reshape(1, len(energy), steps), shares.reshape(1, len(energy), 2, -1)
    size = max(1, _CACHED_STEPS // steps)
    residuals, present = np.empty((1, size, 2, steps), np.float32), np.empty((1, size, 1), np.float32)
    halves = np.empty((2, steps // 2 + 1), np.float32)
    for start in range(0, len(energy), size):
        tick(0.0)
        rows = slice(start, start + size)
        _centre(states[:, rows], design.phases, design.run_ends, shares[:, rows], 0, residuals, present)
        _haar(residuals[0], halves, energy[rows])
    energy /= widths
    energy *= np.sqrt(np.minimum(widths, steps)) / (energy.sum(axis=-1, keepdims=True) + 1e-6)
    return energy.reshape(objects, series, 3, -1)


def _sum_blocks(
    states: States,
    design: Design,
    shares: Floats,
    pairs: tuple[Ints, Ints],
    unshrink: Floats,
    pool: Blocks | None,
    tick: Tick,
) -> tuple[Floats, Floats, Floats]:
    """The excess, its variance between blocks, and the steps that the two series can have shared."""
    first, second = pairs
    objects, series, _ = states.shape
    cells = _cells(first, second, series, 2, CASES - 1)
    scale = unshrink.astype(np.float32)
    # Flat is what is left of up and down, so its residual is minus their sum, and flat-flat the sum of four products.
    with_flat = np.column_stack([np.eye(CASES - 1), np.ones(CASES - 1)]).astype(np.float32)
    total, squares, weighted = np.zeros((3, objects, len(first), CASES), np.float32)
    all_steps, step_squares, blocks = np.zeros((3, objects, len(first), 1), np.float32)
    for block, (start, stop) in enumerate(zip(design.edges, design.edges[1:], strict=False)):
        tick(block / (len(design.edges) - 1))
        residuals = np.empty((objects, series, 2, stop - start), np.float32)
        present = np.empty((objects, series, 1), np.float32)
        _centre(states, design.phases, design.run_ends, shares, start, residuals, present)
        count = (_gram(residuals)[:, cells].reshape(-1, CASES - 1) @ with_flat).reshape(total.shape) * scale
        steps = np.minimum(present[:, first], present[:, second]) * (scale > 0)
        total += count
        squares += count * count
        weighted += count * steps
        all_steps += steps
        step_squares += steps * steps
        blocks += steps > 0
        if pool is not None:
            pool.count[block] += count.sum(axis=0)
            pool.steps[block] += steps.sum(axis=0)
    rate = total / np.maximum(all_steps, 1)
    deviations = squares - 2 * rate * weighted + rate * rate * step_squares
    return total, deviations * blocks / np.maximum(blocks - 1, 1), all_steps


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _stratify(
    states: States,
    phases: Ints,
    ladder: Ints,
    tallies: Floats,
    strata: Floats,
    shares: Floats,
    weights: Floats,
    fits: Floats,
) -> None:
    """For each series and phase: the shares of up and down in its stratum, and each state's variance summed over its
    steps. `fits` gets the rung used and the share of steps spent on its means. `tallies` and `strata` are scratch.
    """
    for index in range(states.shape[0] * states.shape[1]):
        at = divmod(index, states.shape[1])
        row, share, weight, fit = states[at], shares[at], weights[at], fits[at]
        tallies.fill(0)
        for step in range(len(row)):
            tallies[np.uint64(phases[step]), np.uint8(row[step])] += 1
        for rung in range(len(ladder)):
            strata.fill(0)
            steps = used = 0.0
            for phase in range(len(tallies)):
                stratum = np.uint64(ladder[rung, phase])
                known = tallies[phase, UP] + tallies[phase, DOWN] + tallies[phase, FLAT]
                used += known > 0 and strata[stratum, _PRESENT] == 0
                steps += known
                strata[stratum, UP] += tallies[phase, UP]
                strata[stratum, DOWN] += tallies[phase, DOWN]
                strata[stratum, _PRESENT] += known
                weight[_PRESENT, phase] = known
            fit[0], fit[1] = rung, used / max(steps, 1.0)
            if steps >= _LEAST_PER_STRATUM * used:
                break
        for phase in range(len(tallies)):
            stratum = np.uint64(ladder[int(fit[0]), phase])
            up, down, size = strata[stratum, UP], strata[stratum, DOWN], max(strata[stratum, _PRESENT], np.float32(1))
            scale = weight[_PRESENT, phase] / (size * size)
            share[UP, phase], share[DOWN, phase] = up / size, down / size
            weight[UP, phase], weight[DOWN, phase] = scale * up * (size - up), scale * down * (size - down)
            weight[FLAT, phase] = scale * (up + down) * (size - up - down)


@njit(cache=True, nogil=True, fastmath=True)
def _centre(
    states: States, phases: Ints, run_ends: Ints, shares: Floats, start: int, residuals: Floats, present: Floats
) -> None:
    """The residuals of up and down from `start` on, zero in gaps, and each series' number of steps there."""
    stop = start + residuals.shape[3]
    for item in range(states.shape[0]):
        for series in range(states.shape[1]):
            begin, steps = start, np.float32(0)
            while begin < stop:
                end, phase = min(run_ends[begin], stop), phases[begin]
                row = states[item, series, begin:end]
                up_shares, down_shares = shares[item, series, UP, phase:], shares[item, series, DOWN, phase:]
                ups, downs = (
                    residuals[item, series, UP, begin - start :],
                    residuals[item, series, DOWN, begin - start :],
                )
                for step in range(len(row)):
                    known = np.float32(row[step] != GAP)
                    ups[step] = np.float32(row[step] == UP) - known * up_shares[step]
                    downs[step] = np.float32(row[step] == DOWN) - known * down_shares[step]
                    steps += known
                begin = end
            present[item, series, 0] = steps


@njit(cache=True, nogil=True, fastmath=True)
def _haar(residuals: Floats, halves: Floats, energy: Floats) -> None:
    """The summed squares of the Haar differences in each octave. Overwrites `residuals`; `halves` is scratch."""
    for series in range(len(energy)):
        source, target, length = residuals[series], halves, residuals.shape[2]
        for octave in range(energy.shape[2]):
            ups, downs, up_sums, down_sums = source[UP], source[DOWN], target[UP], target[DOWN]
            up_energy = down_energy = flat_energy = np.float32(0)
            for step in range(length // 2):
                up, down = ups[2 * step] - ups[2 * step + 1], downs[2 * step] - downs[2 * step + 1]
                up_sums[step], down_sums[step] = (
                    ups[2 * step] + ups[2 * step + 1],
                    downs[2 * step] + downs[2 * step + 1],
                )
                up_energy += up * up
                down_energy += down * down
                flat_energy += (up + down) * (up + down)
            if length % 2:
                # The odd one out pairs with a zero.
                up, down = ups[length - 1], downs[length - 1]
                up_sums[length // 2], down_sums[length // 2] = up, down
                up_energy += up * up
                down_energy += down * down
                flat_energy += (up + down) * (up + down)
            energy[series, UP, octave], energy[series, DOWN, octave] = up_energy, down_energy
            energy[series, FLAT, octave] = flat_energy
            source, target, length = target, source, (length + 1) // 2
