"""Groups and load types on the real households, and on simulated customers of known kinds.

python -m tools.benchmarks.customers_accuracy [HOUSEHOLDS_FOLDER]
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import chi2_contingency
from sklearn.metrics import adjusted_rand_score

from core import columns
from core.analyses.customers import sheets
from core.analyses.customers.params import CustomerParams
from core.analyses.customers.record import CUSTOMERS
from core.importing.load import load_tables
from core.progress import Progress
from core.tables import Tables
from tools.simulated_customers import energy_curves, hourly_load
from tools.simulator.county import Plan, simulate_county


def customers_of(tables: Tables, params: CustomerParams) -> pd.DataFrame:
    return CUSTOMERS.execute(tables, params, Progress()).table(sheets.CUSTOMER_SHEET).to_frame()


def households(folder: Path) -> None:
    tables = load_tables([folder / "用户电量曲线.csv"], Progress())
    for name, settings in (("defaults", {}), ("Z-scores of kW", {"relative": False}), ("paper", CUSTOMERS.paper)):
        result = CUSTOMERS.execute(tables, CustomerParams(**settings), Progress())
        groups = result.table(sheets.GROUP_SHEET)
        print(name, dict(zip(groups[sheets.GROUP], groups[sheets.COUNT].tolist(), strict=True)), result.summary[1])
    customers = customers_of(tables, CustomerParams())
    print(f"{len(customers)} rows, {customers[columns.CUSTOMER_ID].nunique()} customers")
    joined = customers.merge(pd.read_csv(folder / "heating.csv", dtype=str), how="left")
    counts = pd.crosstab(joined["heating_type"].fillna("not surveyed"), joined[sheets.LOAD_TYPE])
    print(counts.to_string())
    main_kinds = counts.loc[["electric heating", "heat pump"], ["平稳型", "日间型", "低谷型", "波动型"]]
    print(f"electric heating against heat pump: chi-squared p = {chi2_contingency(main_kinds).pvalue:.2g}")


def planted_kinds() -> None:
    for size_spread in (0.3, 0.8):
        samples = [hourly_load(2_000, 14, np.random.default_rng(seed), size_spread) for seed in range(900, 905)]
        for relative in (True, False):
            params = CustomerParams(relative=relative)
            scores = [
                adjusted_rand_score(
                    kinds, customers_of(Tables(curves=(energy_curves(kw, 3600),)), params)[sheets.GROUP]
                )
                for kw, kinds in samples
            ]
            print(f"size spread {size_spread}, relative={relative}: adjusted Rand index {np.mean(scores):.2f}")


def simulator_habits() -> None:
    county = simulate_county(900, Plan(areas=50, days=14, energy_areas=0, interval_customers=500, interval_days=14))
    customers = customers_of(county.tables, CustomerParams())
    print(
        pd.crosstab(
            customers[columns.CUSTOMER_ID].map(county.habits).rename("habit"), customers[sheets.LOAD_TYPE]
        ).to_string()
    )


if __name__ == "__main__":
    households(Path(sys.argv[1] if len(sys.argv) > 1 else "../shared/data/households"))
    planted_kinds()
    simulator_habits()
