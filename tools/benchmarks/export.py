"""A large sheet against DataFrame.to_excel with openpyxl: python -m tools.benchmarks.export [ROWS]"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from core.exporting.workbook import write_workbook
from core.progress import Progress
from core.result import Result
from core.table import Table, columns_of
from tools.benchmarks.timing import best_of, peak_mb, print_ratio


def customer_list(rows: int) -> Table:
    rng = np.random.default_rng()
    data = {
        "用户编号": [f"{number:013d}" for number in range(rows)],
        "台区编号": [f"{number // 75:010d}" for number in range(rows)],
        "负荷类型": rng.choice(["平稳型", "日间型", "低谷型", "波动型"], rows),
        "开始日期": np.datetime64("2026-06-01") + rng.integers(0, 30, rows),
        **{f"特征{number}": rng.gamma(2, 4, rows) for number in range(8)},
    }
    return Table("客户分群", columns_of(data))


def main() -> None:
    table = customer_list(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
    frame = table.to_frame()
    with TemporaryDirectory() as scratch:
        path = Path(scratch, "r.xlsx")
        peak_mb()
        before_mb = peak_mb()
        ours_s = best_of(lambda: write_workbook(Result("清单", tables=(table,)), path, Progress()), 2)
        ours_mb = peak_mb() - before_mb
        peer_s = best_of(lambda: frame.to_excel(path, index=False, engine="openpyxl"), 1)
        print_ratio(f"Export of {len(table):,} x {len(table.columns)}", ours_s, "to_excel", peer_s)
        print(f"  extra memory: ours {ours_mb:.0f} MB, to_excel {peak_mb() - before_mb:.0f} MB")


if __name__ == "__main__":
    main()
