"""Score `loss` against the true technical rates and the planted faults of simulated counties.

With no arguments: a county given beside the checkout, if it is there, and three from the project's simulator.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd

from core import columns as c
from core.analyses.loss import names as n
from core.analyses.loss.params import LossParams
from core.analyses.loss.record import LOSS
from core.importing.load import load_tables
from core.measures.loss import Verdict
from core.progress import Progress
from core.result import Result
from core.tables import Tables
from tools.simulator.billing import LossState
from tools.simulator.county import LOSS_STATE, TECHNICAL_LOSS_PCT, Plan, simulate_county

GIVEN = Path(__file__).resolve().parents[3] / "shared" / "data"
SETTINGS = {"defaults": {}, "no curves": {"use_curves": False}, "paper": LOSS.paper}


def score(result: Result, key: pd.DataFrame) -> dict[str, float]:
    areas = result.table(n.AREA_SHEET).to_frame().merge(key, on=c.AREA_ID, validate="one_to_one")
    flagged, planted = areas[n.OVER_BAND] == "是", areas[LOSS_STATE] == LossState.NON_TECHNICAL
    normal = areas[areas[LOSS_STATE] == LossState.NORMAL]
    squares = ((areas[n.EXPECTED_PCT] - areas[TECHNICAL_LOSS_PCT]) ** 2).to_numpy()
    classes = (Verdict.NEGATIVE, Verdict.UNKNOWN)
    return {
        "RMSE": np.sqrt(squares.mean()),
        "F1": 2 * (flagged & planted).sum() / (flagged.sum() + planted.sum()),
        "planted": planted.sum(),
        "missed": (planted & ~flagged).sum(),
        "false": (flagged & ~planted).sum(),
        "in band %": 100 * normal[c.LOSS_PCT].between(normal[n.LOWER_PCT], normal[n.UPPER_PCT]).mean(),
        "misclassed": sum(((areas[n.VERDICT] == name) != (areas[LOSS_STATE] == name)).sum() for name in classes),
    }


def report(county: str, tables: Tables, key: pd.DataFrame) -> None:
    for name, values in SETTINGS.items():
        start = time.process_time()
        scores = score(LOSS.execute(tables, LossParams.checked(values), Progress()), key)
        scores["CPU s"] = time.process_time() - start
        print(f"{county}, {name}: " + ", ".join(f"{what} {value:.3g}" for what, value in scores.items()), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--seeds", type=int, nargs="*", default=[201, 202, 203], help="simulated counties, about a minute each"
    )
    parser.add_argument("--county", type=Path, default=GIVEN / "county", help="a folder of exports")
    parser.add_argument("--key", type=Path, default=GIVEN / "county-key.csv", help="its answers")
    options = parser.parse_args()
    if options.county.is_dir():
        key = pd.read_csv(options.key, dtype={c.AREA_ID: str})
        report(options.county.name, load_tables([options.county], Progress()), key)
    for seed in options.seeds:
        county = simulate_county(seed, Plan(areas=410, energy_areas=0))
        report(f"seed {seed}", county.tables, county.key)


if __name__ == "__main__":
    main()
