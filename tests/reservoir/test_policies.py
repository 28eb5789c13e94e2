from collections import Counter

import numpy as np
import pytest

from core.algorithms.reservoir import dispatch_chart, level_table, rules
from core.algorithms.reservoir.inflow_classes import class_means, transitions
from core.algorithms.reservoir.limits import margins_for
from core.algorithms.reservoir.optimum import optimise, optimise_span
from core.algorithms.reservoir.simulation import KeepFull, Month, simulate
from core.analyses.reservoir.inputs.site import Site
from core.analyses.reservoir.params import ReservoirParams
from core.analyses.reservoir.playbook import POLICIES, learn
from core.progress import Progress
from tests.reservoir.plants import SECONDS, flat_plant, no_tick, plain_output_kw, plain_worth_kwh, random_plant

MULTIPLES = (0.9, 1.1, 1.2, 1.6)
WET_THEN_DRY = np.tile([30.0] * 6 + [5.0] * 6, (8, 1))


def facing(plant, month, start_m, inflow):
    return Month.facing(plant, margins_for(plant, WET_THEN_DRY, 0), month, plant.storage_m3(start_m), inflow)


@pytest.mark.parametrize("seed", range(10))
def test_every_policy_keeps_the_limits_whenever_the_month_allows(seed):
    plant, inflow = random_plant(seed, 14)
    start, test = plant.highest_m3[-1], inflow[10:]
    playbook = learn(Site("", plant, 1, inflow, None), inflow[:10], start, ReservoirParams(), Progress())
    months, water, slack = np.arange(test.size) % 12, (test * SECONDS).ravel(), 1e-8 * plant.full_m3
    least, most = plant.least_m3s[months] * SECONDS[months], plant.most_m3s[months] * SECONDS[months]
    for scheme in POLICIES:
        path = simulate(plant, playbook.margins, playbook.policy(scheme), test, start, no_tick)
        end, released = path[1:], path[:-1] + water - path[1:]
        assert (released >= -slack).all()
        assert ((end >= plant.dead_m3) & (end <= plant.highest_m3[months])).all()
        assert ((released >= least - slack) | (end == plant.dead_m3)).all()
        assert ((released <= most + slack) | (end == plant.highest_m3[months])).all()
        assert ((end >= plant.lowest_m3[months] - slack) | (released <= least + slack)).all()
        best = optimise(plant, test, path, 0, no_tick)
        assert (best[0], best[-1]) == (path[0], path[-1])
        assert plain_worth_kwh(plant, test, best, 0) >= plain_worth_kwh(plant, test, path, 0) * (1 - 1e-12)


def test_water_is_kept_for_the_least_release_of_later_months():
    plant = flat_plant(firm_kw=12_000.0, least_m3s=np.full(12, 8.0))
    path = simulate(plant, margins_for(plant, WET_THEN_DRY, 0.2), KeepFull(), WET_THEN_DRY, 1e8, no_tick)
    assert np.isfinite(plain_worth_kwh(plant, WET_THEN_DRY, path, 0))


def test_room_is_kept_for_a_flood():
    plant, inflow = flat_plant(most_m3s=np.full(12, 60.0)), np.tile([20.0] * 6 + [80.0] + [20.0] * 5, (3, 1))
    path = simulate(plant, margins_for(plant, inflow, 0), KeepFull(), inflow, 1e8, no_tick)
    assert path[6] == pytest.approx(1e8 - 20 * SECONDS[6])
    assert np.isfinite(plain_worth_kwh(plant, inflow, path, 0))


def test_keep_full_gives_firm_output_and_more_only_when_full():
    plant = flat_plant()
    path = simulate(plant, margins_for(plant, WET_THEN_DRY, 0), KeepFull(), WET_THEN_DRY, 1e8, no_tick)
    output = plain_output_kw(plant, np.arange(96) % 12, path[:-1], path[1:], WET_THEN_DRY.ravel())
    full = path[1:] == 1e8
    assert output[~full] == pytest.approx(4400)
    assert full.any() and (output[full] > 4400).all()


@pytest.mark.parametrize(("support", "confidence"), [(3, 30), (10, 50), (1, 1)])
def test_rules_equal_plain_counting(support, confidence):
    plant, inflow = random_plant(3, 50)
    zones = rules.Zones.of(plant, inflow, 5, 3, rules.output_zones(plant, MULTIPLES))
    path = optimise_span(plant, inflow, plant.highest_m3[-1], 1, no_tick, 21, yearly=False)
    transactions = zones.transactions(plant, inflow, path)
    triples = Counter((month, *transactions[:, year, month]) for year in range(50) for month in range(12))
    pairs = Counter(triple[:3] for triple in triples.elements())
    expected = {
        (*triple, count, pairs[triple[:3]])
        for triple, count in triples.items()
        if 100 * count >= support * 50 and 100 * count >= confidence * pairs[triple[:3]]
    }
    book = rules.mine(zones, transactions, support, confidence)
    columns = (
        book.months,
        book.inflow_classes,
        book.level_zones,
        book.output_zones,
        book.counts,
        book.situation_counts,
    )
    assert expected and set(zip(*columns, strict=True)) == expected
    for rule in expected:
        assert book.counts[book.rule_for(*rule[:3])] >= rule[4]


def test_transactions_worked_by_hand():
    plant, inflow = flat_plant(), np.repeat([[9.2], [11.5], [15.0], [60.0]], 12, axis=1)
    zones = rules.Zones.of(plant, inflow, 2, 3, rules.output_zones(plant, MULTIPLES))
    assert zones.outputs_kw == pytest.approx([3960, 4400, 4840, 5280, 7040, 20_000])
    # Held full, the head is 60 m: 4,416, 5,520, 7,200 and, with the turbines full, 19,200 kW.
    classes, levels, outputs = zones.transactions(plant, inflow, np.full(49, 1e8))[..., 0]
    assert (classes.tolist(), levels.tolist(), outputs.tolist()) == ([0, 0, 1, 1], [2] * 4, [1, 3, 4, 5])


def test_a_month_with_no_rule_falls_back_to_firm_output():
    plant = flat_plant()
    zones = rules.Zones.of(plant, WET_THEN_DRY, 2, 3, rules.output_zones(plant, MULTIPLES))
    book = rules.mine(zones, zones.transactions(plant, WET_THEN_DRY, np.full(97, 1e8)), 3, 30)
    month = facing(plant, 0, 102.0, 30.0)
    assert book.rule(facing(plant, 0, 110.0, 30.0)) is not None and book.rule(month) is None
    assert plain_output_kw(plant, 0, month.start_m3, book.end_m3(month), 30.0) == pytest.approx(4400)


def test_a_chart_gives_the_output_of_the_highest_line_reached():
    levels = np.repeat([[101.0], [104.0], [108.0]], 12, axis=1)
    levels[2, 1] = np.nan
    plant, chart = flat_plant(), dispatch_chart.DispatchChart(np.array([3000.0, 4400, 9000]), levels)
    cases = [(0, 100.5), (0, 103.99), (0, 104), (0, 109), (1, 109)]
    assert [chart.line(facing(plant, month, level, 10.0)) for month, level in cases] == [0, 0, 1, 2, 1]
    month = facing(plant, 0, 109, 10.0)
    assert plain_output_kw(plant, 0, month.start_m3, chart.end_m3(month), 10.0) == pytest.approx(9000)


def test_the_derived_chart_spends_the_storage_just_by_the_end_of_the_dry_season():
    plant = flat_plant()
    chart = dispatch_chart.derive(plant, WET_THEN_DRY, rules.output_zones(plant, MULTIPLES), 0.9, no_tick)
    lower, upper = plant.storage_m3(chart.levels_m[1:3])
    dry = np.arange(6, 12)
    assert plain_output_kw(plant, dry, lower[6:], np.r_[lower[7:], 0], 5.0) == pytest.approx(4400)
    assert upper[6] == pytest.approx(1e8, rel=0.01) and upper[0] == 0
    assert not (np.diff(chart.levels_m, axis=0) < 0).any()


def test_classes_and_transitions_recover_a_known_process():
    scores = np.random.default_rng(0).standard_normal(12_000)
    independent = np.exp(scores).reshape(-1, 12)
    for step in range(1, len(scores)):
        scores[step] = 0.8 * scores[step - 1] + 0.6 * scores[step]
    persistent = np.exp(scores).reshape(-1, 12)
    assert transitions(independent, 4) == pytest.approx(0.25, abs=0.05)
    # Two normal scores with correlation r lie on the same side of the median with chance 1/2 + asin(r)/π.
    assert transitions(persistent, 2)[:, 0, 0] == pytest.approx(0.5 + np.arcsin(0.8) / np.pi, abs=0.03)
    assert class_means(persistent, 10).mean(axis=1) == pytest.approx(persistent.mean(axis=0), rel=0.03)
    assert transitions(np.ones((5, 12)), 3) == pytest.approx(1 / 3)


@pytest.mark.parametrize("penalty", [0, 2])
def test_with_nothing_uncertain_the_level_table_is_the_optimum(penalty):
    plant, inflow = flat_plant(), np.tile([8, 15, 30, 55, 60, 35, 15, 8, 5, 4, 3, 4.0], (6, 1))
    margins = margins_for(plant, inflow, 0)
    # Close rows, so that reading between them hides nothing of the solution.
    table = level_table.solve(plant, margins, inflow, penalty, 3, 61, no_tick)
    path = simulate(plant, margins, table, inflow, 1e8, no_tick)
    best = plain_worth_kwh(plant, inflow, optimise(plant, inflow, path, penalty, no_tick), penalty)
    assert plain_worth_kwh(plant, inflow, path, penalty) == pytest.approx(best, rel=1e-3)
