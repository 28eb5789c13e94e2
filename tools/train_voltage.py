"""Train the shipped low-voltage model on simulated counties, and on nothing else."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from core.algorithms.multitask.settings import Settings
from core.analyses.voltage.causes.learning import SHIPPED, fit
from core.model import Model, save_model
from core.progress import Progress
from tools.simulator.county import County, Plan, simulate_county
from tools.simulator.lessons import Lessons, join, lessons_of
from tools.simulator.thinning import thin

# Seeds below this one are left for scoring.
FIRST_SEED = 1000
COUNTIES = 400
PERIODS_DAYS = (1, 2, 3, 3, 7, 7)
# The loss on held-back counties rises after about a dozen epochs.
SETTINGS = Settings(epochs=12, patience=0, validation_share=0.1)


def training_county(seed: int) -> County:
    """Small and short, since variety between counties teaches more than size does."""
    days = PERIODS_DAYS[seed % len(PERIODS_DAYS)]
    plan = Plan(areas=60, days=days, curve_days=days, defect_share=0.9, theft_share=0.0, energy_areas=0)
    return simulate_county(seed, plan)


def county_lessons(seed: int) -> Lessons:
    """The county as exported in full, and again thinned."""
    county = training_county(seed)
    thinned = thin(np.random.default_rng(seed), county.tables)
    return join([lessons_of(tables, county.key, seed) for tables in (county.tables, thinned)])


def train_model(lessons: Lessons, settings: Settings) -> Model:
    def report(epoch: int, training_loss: float, validation_loss: float) -> None:
        print(f"epoch {epoch}: training loss {training_loss:.4f}, validation loss {validation_loss:.4f}", flush=True)

    model = fit(lessons.examples, lessons.main, lessons.holds, settings, None, report, Progress(), lessons.counties)
    return replace(model, info={**model.info, "simulated_counties": len(np.unique(lessons.counties))})


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.train_voltage", description=__doc__)
    parser.add_argument("--counties", type=int, default=COUNTIES)
    parser.add_argument("--out", type=Path, default=SHIPPED)
    options = parser.parse_args()
    parts = []
    for number in range(options.counties):
        print(f"simulating county {number + 1} of {options.counties}", end="\r", flush=True)
        parts.append(county_lessons(FIRST_SEED + number))
    print()
    save_model(train_model(join(parts), SETTINGS), options.out)


if __name__ == "__main__":
    main()
