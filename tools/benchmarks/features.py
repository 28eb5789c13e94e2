"""Every feature through the command line and the window, at three sizes, on freshly simulated counties.

xvfb-run -a python -m tools.benchmarks.features [samples] [410] [4100] [--keep FOLDER]

Linux only. Each figure is from a new process, start-up included, once the compiled kernels are cached.
"""

import argparse
import os
import secrets
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from core.files import SAMPLES

ROOT = Path(__file__).resolve().parents[2]
SIZES = ("samples", "410", "4100")
COMMANDS = ("report", "loss", "voltage", "trend", "customers", "reservoir")
# With its defaults alone, pandas stops at the first GBK byte.
_PANDAS = """
import sys, pathlib, pandas
for path in pathlib.Path(sys.argv[1]).iterdir():
    pandas.read_excel(path) if path.suffix == ".xlsx" else pandas.read_csv(path, encoding_errors="replace")
"""
_BARE_WINDOW = """
import os, pyqtgraph
from PySide6.QtWidgets import QApplication
app = QApplication([])
window = pyqtgraph.PlotWidget()
window.show()
app.processEvents()
os._exit(0)
"""
_OUR_WINDOW = """
import os, main
from PySide6.QtWidgets import QApplication
QApplication.exec = lambda app: (app.processEvents(), os._exit(0))
main.main()
"""


def measure(*arguments: str | Path) -> tuple[float, float]:
    """Seconds and peak MB of one Python process."""
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen([sys.executable, *arguments], cwd=ROOT, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        sys.exit(f"Failed: {arguments}")
    return time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e6


def county_of(size: str, store: Path) -> Path:
    """30 days of curves, and every customer's daily energy."""
    folder = SAMPLES / "county" if size == "samples" else store / size
    if not folder.exists():
        seed = 10_000 + secrets.randbelow(1_000_000)
        print(f"\nSimulating {size} 台区 with seed {seed}", flush=True)
        measure("-m", "tools.simulator", "large", f"--areas={size}", f"--seed={seed}", "--out", folder)
    return folder


def time_commands(folder: Path, out: Path) -> float:
    """Returns the report's seconds."""
    print(f"{'Through the command line':34}{'seconds':>9}{'peak MB':>9}")
    runs = {
        name: ("main.py", name, SAMPLES / name if name == "reservoir" else folder, "--out", out) for name in COMMANDS
    }
    seconds = {}
    for name, arguments in {**runs, "pandas, reading only": ("-c", _PANDAS, folder)}.items():
        seconds[name], megabytes = measure(*arguments)
        print(f"{name:34}{seconds[name]:9.2f}{megabytes:9.0f}", flush=True)
    print(f"report takes {seconds['report'] / seconds['pandas, reading only']:.2f} times pandas' reading")
    return seconds["report"]


def time_start() -> None:
    ours_s, bare_s = (min(measure("-c", script)[0] for _ in range(5)) for script in (_OUR_WINDOW, _BARE_WINDOW))
    print(
        f"The window appears in {ours_s:.2f} s, a bare one in {bare_s:.2f} s: {ours_s / bare_s:.2f} times", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", default=SIZES)
    parser.add_argument("--keep", type=Path, help="keep the simulated counties here, and use those already there")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        os.environ["GRIDSIGHT_HOME"] = scratch
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as main.py does, for the window's process
        measure("main.py", "selftest")
        time_start()
        subprocess.run([sys.executable, "-m", "tools.benchmarks.export"], cwd=ROOT, check=True)
        report_s = {}
        for size in options.sizes:
            folder = county_of(size, options.keep or Path(scratch))
            print(f"\n== {size}: {sum(path.stat().st_size for path in folder.iterdir()) / 1e6:,.0f} MB")
            report_s[size] = time_commands(folder, Path(scratch, "r.xlsx"))
            subprocess.run([sys.executable, "-m", "tools.benchmarks.window", folder], cwd=ROOT, check=True)
        if {"410", "4100"} <= report_s.keys():
            print(f"\nTen times the 台区 cost {report_s['4100'] / report_s['410']:.1f} times the time")


if __name__ == "__main__":
    main()
