"""Loading against pandas, on simulated exports: python -m tools.benchmarks.importing [--scale 0.1]"""

import argparse
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import xlsxwriter

from core.importing.load import load_tables
from core.progress import Progress
from tools.benchmarks.timing import best_of, print_ratio

RNG = np.random.default_rng()
DAYS = [f"2026-06-{day:02d}" for day in range(1, 31)]
KINDS = [
    *(f"{name},{phase}" for name in ("电压(V)", "电流(A)") for phase in "ABC"),
    "有功功率(kW),总",
    "无功功率(kvar),总",
]
_PEAK = (
    "import sys; from core.importing.load import *; load_tables(sys.argv[1:], Progress());"
    "print(int(open('/proc/self/status').read().split('VmHWM:')[1].split()[0]) >> 10)"
)


def write_workbook(path: Path, rows: int) -> None:
    """20 columns of line loss. XlsxWriter makes the frame; writing four million cells with it would take a minute."""
    headers = ["台区编号", "数据日期", "供电量(kWh)", "售电量(kWh)", *(f"因素{number}" for number in range(16))]
    texts = [*headers, *DAYS, *(f"{area:010d}" for area in range(rows // 30 + 1))]
    frame = path.with_suffix(".frame")
    with xlsxwriter.Workbook(frame) as book:
        book.add_worksheet().write_column(0, 0, texts)  # fills the shared strings in this order

    def row(line: int, strings: list[int], numbers: list[float]) -> str:
        cells = [f' t="s"><v>{index}' for index in strings] + [f"><v>{number}" for number in numbers]
        joined = "".join(f'<c r="{chr(65 + column)}{line}"{cell}</v></c>' for column, cell in enumerate(cells))
        return f'<row r="{line}">{joined}</row>'

    with zipfile.ZipFile(frame) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new:
        for name in old.namelist():
            data = old.read(name)
            if name.endswith("sheet1.xml"):
                values = RNG.uniform(0, 2000, (rows, 18)).round(2).tolist()
                lines = (row(n + 2, [50 + n // 30, 20 + n % 30], numbers) for n, numbers in enumerate(values))
                start = data.decode().partition("<dimension")[0] + f'<dimension ref="A1:T{rows + 1}"/><sheetData>'
                data = f"{start}{row(1, list(range(20)), [])}{''.join(lines)}</sheetData></worksheet>".encode()
            new.writestr(name, data)


def write_wide(path: Path, megabytes: float) -> None:
    points = [f"{minutes // 60:02d}:{minutes % 60:02d}" for minutes in range(15, 1441, 15)]
    cells = np.where(RNG.random((5000, 96)) < 0.004, "--", RNG.uniform(0, 250, (5000, 96)).round(1).astype(str))
    days = [",".join(row) for row in cells.tolist()]
    with path.open("wb") as stream:
        stream.write(f"台区编号,数据日期,数据类型,相别,{','.join(points)}\n".encode("gbk"))
        area = 0
        while stream.tell() < megabytes * 1e6:
            area += 1
            picks = iter(RNG.integers(0, len(days), 240).tolist())
            lines = (f"{area:010d},{day},{kind},{days[next(picks)]}\n" for kind in KINDS for day in DAYS)
            stream.write("".join(lines).encode("gbk"))


def write_daily(path: Path, customers: int) -> None:
    months = [[f",{day},{kwh:.2f}\n" for day, kwh in zip(DAYS, RNG.gamma(2, 4, 30), strict=True)] for _ in range(999)]
    with path.open("w", encoding="gbk") as stream:
        stream.write("用户编号,台区编号,数据日期,电量(kWh)\n")
        for customer in range(customers):
            stream.write(f"{customer:013d},{customer // 75:010d}".join(["", *months[customer % 999]]))


def responsiveness(path: Path) -> str:
    """The longest wait for a progress report, and the longest that another thread was kept from running."""
    reports, wakes = [time.perf_counter()], [time.perf_counter()]
    job = threading.Thread(target=load_tables, args=([path], Progress(lambda *_: reports.append(time.perf_counter()))))
    job.start()
    while job.is_alive():
        time.sleep(0.005)
        wakes.append(time.perf_counter())
    silence_ms, stall_ms = (1000 * max(b - a for a, b in pairwise(times)) for times in (reports, wakes))
    return f"longest silence {silence_ms:.0f} ms, longest stall {stall_ms:.0f} ms"


def compare(case: str, path: Path, peer: str, read: Callable[[Path], object]) -> None:
    ours_s = best_of(lambda: load_tables([path], Progress()), 2)
    print_ratio(f"{case} ({path.stat().st_size / 1e6:.0f} MB)", ours_s, peer, best_of(lambda: read(path), 1))
    peak = subprocess.run([sys.executable, "-c", _PEAK, path], capture_output=True, text=True, check=True).stdout
    print(f"  peak memory {peak.strip()} MB (Linux), {responsiveness(path)}", flush=True)
    path.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0)
    scale = parser.parse_args().scale
    read_csv = partial(pd.read_csv, encoding="gbk", na_values=["--"])
    with tempfile.TemporaryDirectory() as folder:
        text, book = Path(folder, "export.csv"), Path(folder, "export.xlsx")
        write_wide(text, 1)
        load_tables([text], Progress())  # compiles the kernels
        write_workbook(book, rows := int(200_000 * scale))
        compare(f"{rows:,} x 20 workbook", book, "read_excel with openpyxl", partial(pd.read_excel, engine="openpyxl"))
        write_wide(text, 500 * scale)
        compare("wide GBK CSV", text, "read_csv", read_csv)
        write_daily(text, customers := int(300_000 * scale))
        compare(f"{customers:,} customers x 30 days, long", text, "read_csv", read_csv)


if __name__ == "__main__":
    main()
