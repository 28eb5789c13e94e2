"""Timing shared by the benchmarks."""

import time
from collections.abc import Callable
from pathlib import Path


def best_of(job: Callable[[], object], repeats: int = 3) -> float:
    """The shortest wall time in seconds. Run the job once beforehand if it has to compile."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def print_ratio(case: str, ours_s: float, peer: str, peer_s: float) -> None:
    print(f"{case}: ours {ours_s:.4g} s, {peer} {peer_s:.4g} s, {peer_s / ours_s:.1f} times as fast", flush=True)


def peak_mb() -> float:
    """This process's peak resident memory since the last call, mapped files included. Linux only."""
    peak_kb = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    Path("/proc/self/clear_refs").write_text("5")
    return peak_kb * 1024 / 1e6
