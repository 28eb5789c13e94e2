"""Write a simulated county. With no arguments, the bundled sample."""

import argparse
from dataclasses import replace
from pathlib import Path

from core.files import SAMPLES
from tools.simulator.county import Plan, simulate_county
from tools.simulator.exports import write_answers, write_county

SAMPLE_SEED = 1
PLANS = {
    "sample": Plan(areas=168, curve_days=3, defect_share=0.45, energy_areas=20, interval_customers=200),
    "county": Plan(areas=410, interval_customers=500),
    "large": Plan(areas=4100, curve_days=30, defect_share=0.35),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.simulator", description=__doc__)
    parser.add_argument("size", nargs="?", choices=PLANS, default="sample")
    parser.add_argument("--out", type=Path, help="folder for the exports")
    parser.add_argument("--answers", type=Path, help="folder for the true answers")
    parser.add_argument("--seed", type=int, default=SAMPLE_SEED)
    parser.add_argument("--areas", type=int, help="the number of 台区, if not that of the size")
    options = parser.parse_args()
    if not options.out and (options.size, options.seed, options.areas) != ("sample", SAMPLE_SEED, None):
        parser.error("--out is needed for any county but the bundled sample")
    plan = PLANS[options.size]
    county = simulate_county(options.seed, replace(plan, areas=options.areas or plan.areas))
    for path in write_county(county, options.out or SAMPLES / "county"):
        print(f"{path.stat().st_size / 1e6:8.2f} MB  {path}")
    if options.answers:
        write_answers(county, options.answers)


if __name__ == "__main__":
    main()
