"""The default network against the paper's 4 x 128, without its auxiliary tasks, and against five other encoders.

All are trained from scratch on the same simulated counties for the same epochs, and scored on other counties.
None is shown the physical evidence, which would hide their differences.
"""

import argparse
import time
from dataclasses import replace

import numpy as np
from sklearn.metrics import f1_score

from core.algorithms.multitask.settings import Architecture, Settings
from core.analyses.voltage.causes.diagnose import probabilities
from core.analyses.voltage.causes.learning import fit
from core.analyses.voltage.diagnosis import Cause, Method
from core.progress import Progress
from tools.benchmarks.timing import print_ratio
from tools.benchmarks.voltage_causes import SCORING_SEED
from tools.simulator.lessons import Lessons, join, lessons_of
from tools.train_voltage import FIRST_SEED, training_county


def lessons_from(first_seed: int, counties: int) -> Lessons:
    made = ((seed, training_county(seed)) for seed in range(first_seed, first_seed + counties))
    return join([lessons_of(county.tables, county.key, seed) for seed, county in made])


def trial(name: str, training: Lessons, test: Lessons, settings: Settings, seeds: int) -> float:
    """Prints the scores, and returns the mean processor time of one training."""
    results = []
    for seed in range(seeds):
        start = time.process_time()
        seeded = replace(settings, seed=seed)
        model = fit(training.examples, training.main, training.holds, seeded, None, lambda *_: None, Progress())
        seconds = time.process_time() - start
        named = probabilities(test.examples, model, Method.NETWORK).argmax(axis=1)
        results.append((100 * np.mean(named == test.main), f1_score(test.main, named, average="macro"), seconds))
    (right_pct, macro_f1, seconds), spread = np.mean(results, axis=0), np.std(results, axis=0)[0]
    print(
        f"{name:28} {right_pct:.1f} % right (sd {spread:.1f}, {seeds} seeds), macro F1 {macro_f1:.3f}, {seconds:.1f} s"
    )
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.benchmarks.voltage_causes_network", description=__doc__)
    parser.add_argument("--counties", type=int, default=12, help="to train on, and as many to score on")
    parser.add_argument("--epochs", type=int, default=12)
    parser.add_argument("--seeds", type=int, default=3, help="for all but the paper's network, which gets one")
    options = parser.parse_args()
    training, test = (lessons_from(seed, options.counties) for seed in (FIRST_SEED, SCORING_SEED))
    print(f"{len(training.main)} 台区 to train on, {len(test.main)} to score on, {options.epochs} epochs")
    default = Settings(epochs=options.epochs, patience=0, hint_share=0.0, validation_share=0.0, batch_size=32)
    # The first training also pays for torch's late imports.
    fit(training.examples, training.main, training.holds, replace(default, epochs=1), None, lambda *_: None, Progress())

    ours_s = trial("BiGRU with auxiliary tasks", training, test, default, options.seeds)
    single_task = replace(default, main_weight=1.0, auxiliary_weights=(0.0,) * len(Cause))
    for architecture in Architecture:
        trial(f"{architecture} without", training, test, replace(single_task, architecture=architecture), options.seeds)
    paper_s = trial("Paper's 4 x 128, unpatched", training, test, replace(default, layers=4, hidden=128, patch=1), 1)
    print_ratio("Training", ours_s, "4 x 128", paper_s)


if __name__ == "__main__":
    main()
