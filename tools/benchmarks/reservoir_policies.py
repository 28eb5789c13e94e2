"""Each policy's energy and reliability in the test years, as Markdown tables.

python -m tools.benchmarks.reservoir_policies [FOLDER of plants' workbooks]
"""

from typing import Any

from core.analyses.reservoir.params import ReservoirParams, Scheme
from core.analyses.reservoir.playbook import SCHEMES
from core.analyses.reservoir.record import RESERVOIR
from core.progress import Progress
from core.table import Table
from core.tables import Tables
from tools.benchmarks.reservoir_speed import plants

_SHOWN = ("方案", "推荐", "年均发电量(万kWh)", "占最优(%)", "保证率(%)", "比调度图增发(%)", "无规则月数")
_SETTINGS: dict[str, dict[str, Any]] = {
    "Defaults": {},
    "Energy only, 29 test years": {"test_years": 29, "firm_penalty": 0},
    "The paper's preset": dict(RESERVOIR.paper),
}
_PENALTIES = (0, 0.5, 1, 2, 5, 10)


def compare(tables: Tables, **values: Any) -> Table:
    return RESERVOIR.execute(tables, ReservoirParams(**values), Progress()).table("方案对比")


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def main() -> None:
    loaded = dict(plants())
    for title, values in _SETTINGS.items():
        print(f"\n{title}\n")
        print_row("Plant", *_SHOWN)
        for name, tables in loaded.items():
            table = compare(tables, **values)
            for row in range(len(table)):
                print_row(name, *(table.column(column).text(row) for column in _SHOWN))
    print(f"\n{Scheme.TABLE}: 占最优(%) / 保证率(%) by firm_penalty\n")
    print_row("Plant", *_PENALTIES)
    row = SCHEMES.index(Scheme.TABLE)
    for name, tables in loaded.items():
        results = (compare(tables, firm_penalty=penalty) for penalty in _PENALTIES)
        print_row(name, *(f"{table['占最优(%)'][row]:.1f} / {table['保证率(%)'][row]:.1f}" for table in results))


if __name__ == "__main__":
    main()
