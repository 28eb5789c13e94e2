import numpy as np
import pytest

from core.algorithms.coincidence import Blocks, excess_of, pooled_p_values
from core.algorithms.moves import moves
from core.algorithms.pair_counts import FIRST_STATES, SECOND_STATES
from core.analyses.trend.strata import design_of
from core.analyses.trend.verdicts import Tier
from core.curves import DAY_S
from tools.benchmarks.trend_chance import INDEPENDENT, SPANS, best_tiers, curves_of, findings_of, pooled_tier


@pytest.mark.parametrize("kind", INDEPENDENT)
def test_independent_series_rarely_give_any_link(kind):
    tiers = np.array([best_tiers(INDEPENDENT[kind], span, 3, 15) for span in SPANS.values()])
    assert np.mean(tiers >= Tier.WEAK) <= 0.05


@pytest.mark.parametrize("kind", ["smooth", "mostly flat", "daily sine"])
def test_the_thresholds_alone_are_fooled(kind):
    assert np.mean(best_tiers(INDEPENDENT[kind], SPANS["1 d"], 4, 10, chance_test=False) == Tier.RULE) > 0.5


@pytest.mark.parametrize("kind", ["white", "random walk", "daily sine", "daily load, gaps"])
@pytest.mark.parametrize(("length", "step_s"), [(48, 1800), (96, 900), (192, 900), (50, DAY_S)])
def test_b_equals_2a_is_found_in_a_short_series(kind, length, step_s):
    for seed in range(5):
        a, other = INDEPENDENT[kind](np.random.default_rng(seed), (2, length), np.arange(length) * step_s / DAY_S)
        findings = findings_of(curves_of({"a": a[None], "b": 2 * a[None], "c": other[None]}, step_s))
        assert findings.each.verdicts.tiers[0] == Tier.RULE


def test_the_excess_is_the_count_less_its_mean_over_whole_week_shifts():
    rng = np.random.default_rng(0)
    week, weeks = 7 * 24, 4
    values = np.sin(np.arange(weeks * week + 1) / 24 * 2 * np.pi) + rng.normal(size=weeks * week + 1)
    values = (values + rng.normal(size=(2, len(values)))).round()
    a, b = states = moves(values)
    design = design_of(curves_of({"a": values[:1]}, 3600).clock)
    excess = excess_of(
        states[None], design, (np.array([0]), np.array([1])), np.ones((1, 1), bool), None, lambda _: None
    )
    for case, (first, second) in enumerate(zip(FIRST_STATES, SECOND_STATES, strict=True)):
        counts = [np.sum((a == first) & (np.roll(b, shift * week) == second)) for shift in range(weeks)]
        assert excess.count[0, 0, case] == pytest.approx(counts[0] - np.mean(counts[1:]), abs=1e-3)


@pytest.mark.filterwarnings("error")
def test_a_pair_that_no_object_could_test_is_no_discovery():
    design = design_of(curves_of({"a": np.zeros((1, 30))}, DAY_S).clock)
    assert (pooled_p_values(*np.zeros((3, 1, 5)), Blocks.empty(design, 1), 1.05) == 1).all()


def test_one_shared_outage_is_no_rule():
    values = np.random.default_rng(0).normal(size=(2, 1, 672))
    values[..., 200:300] = 0
    assert not findings_of(curves_of(dict(zip("ab", values, strict=True)), 900)).each.verdicts.rules.any()


def test_shared_weather_is_not_counted_once_for_every_area():
    assert np.mean([pooled_tier(seed, 100, 30, 0.0) >= Tier.WEAK for seed in range(40)]) <= 0.05
    assert np.mean([pooled_tier(seed, 100, 90, 1.5) >= Tier.WEAK for seed in range(10)]) >= 0.9
