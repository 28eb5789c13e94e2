"""How often the main cause of low voltage is right, with the shipped weights and no labels.

Scores the reference county, if its folder is beside the checkout, and simulated counties that training never saw.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from core import columns as col
from core.analyses.voltage.causes.diagnose import pool, probabilities, verdict
from core.analyses.voltage.causes.learning import network_probabilities, shipped_model
from core.analyses.voltage.diagnosis import Cause, Method
from core.arrays import Floats, Ints
from core.importing.load import load_tables
from core.progress import Progress
from tools.simulator.county import Plan, simulate_county
from tools.simulator.lessons import Lessons, join, lessons_of
from tools.simulator.thinning import thin

REFERENCE = Path(__file__).resolve().parents[3] / "shared" / "data"
PLAN = Plan(areas=100, days=7, defect_share=0.9, theft_share=0.0, energy_areas=0)
SCORING_SEED, CHOOSING_SEED = 100, 500
CAUSES = list(Cause)


def simulated(first_seed: int, counties: int) -> tuple[Lessons, Lessons]:
    """Complete, and thinned in two ways each."""
    complete, thinned = [], []
    for seed in range(first_seed, first_seed + counties):
        county, rng = simulate_county(seed, PLAN), np.random.default_rng(seed)
        complete.append(lessons_of(county.tables, county.key, seed))
        thinned += [lessons_of(thin(rng, county.tables), county.key, seed) for _ in range(2)]
    return join(complete), join(thinned)


def reference() -> Lessons:
    key = pd.read_csv(REFERENCE / "county-key.csv", dtype={col.AREA_ID: str})
    return lessons_of(load_tables([REFERENCE / "county"], Progress()), key, 0)


def scores(truth: Ints, named: Ints) -> str:
    macro_f1 = f1_score(truth, named, labels=np.unique(truth), average="macro")
    return f"{100 * np.mean(truth == named):.1f} % right, macro F1 {macro_f1:.3f}"


def named_causes(lessons: Lessons, chances: Floats) -> Ints:
    """As the user is told; -1 is 无法判断, which counts as wrong."""
    mains = [verdict(evidence, row).main for evidence, row in zip(lessons.examples.evidence, chances, strict=True)]
    return np.array([-1 if main is None else CAUSES.index(main) for main in mains])


def report(title: str, lessons: Lessons) -> None:
    print(f"\n{title}: {len(lessons.main)} low 台区")
    for method in (Method.EVIDENCE, Method.NETWORK, Method.BOTH):
        chances = probabilities(lessons.examples, None, method)
        named = named_causes(lessons, chances)
        told = named >= 0
        print(
            f"  {method.name.lower():8} {scores(lessons.main, named)}; undecided {100 * np.mean(~told):.1f} %;"
            f" of the rest {100 * np.mean((named == lessons.main)[told]):.1f} % right"
            f" at a mean confidence of {100 * chances.max(axis=1)[told].mean():.1f} %"
        )
    each = np.asarray(f1_score(lessons.main, named, labels=range(len(Cause)), average=None, zero_division=0))
    counts = np.bincount(lessons.main, minlength=len(Cause))
    print("  F1 (台区): " + ", ".join(f"{c} {f1:.2f} ({n})" for c, f1, n in zip(Cause, each, counts, strict=True)))
    sure = told & (chances.max(axis=1) >= 0.8)
    print(f"  confidence of 80 % or more: {100 * sure.mean():.1f} % of 台区, {scores(lessons.main[sure], named[sure])}")


def compare_combinations(title: str, lessons: Lessons) -> None:
    print(f"\nWays to combine, {title}: {len(lessons.main)} low 台区")
    physical = probabilities(lessons.examples, None, Method.EVIDENCE)
    for fed in (False, True):
        learnt = network_probabilities(lessons.examples, shipped_model(), fed, Progress())
        for weight in (0.0, 0.1, 0.25, 0.5, 1.0):
            chances = pool(learnt, physical, weight)
            surprise = -np.log(chances[np.arange(len(chances)), lessons.main]).mean()
            print(
                f"  network {'fed' if fed else 'not fed'} the evidence, evidence weight {weight}:"
                f" {scores(lessons.main, chances.argmax(axis=1))}, log loss {surprise:.3f}"
            )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.benchmarks.voltage_causes", description=__doc__)
    parser.add_argument("--counties", type=int, default=20)
    parser.add_argument("--combinations", action="store_true", help="compare ways to combine, on other counties")
    options = parser.parse_args()
    if not options.combinations and REFERENCE.is_dir():
        report("Reference county", reference())
    complete, thinned = simulated(CHOOSING_SEED if options.combinations else SCORING_SEED, options.counties)
    show = compare_combinations if options.combinations else report
    show(f"{options.counties} simulated counties", complete)
    show("the same, thinned", thinned)


if __name__ == "__main__":
    main()
