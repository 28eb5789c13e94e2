"""Runs every analysis on its samples, and writes a report that staff can send to support."""

import os
import platform
import shutil
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

from core import PRODUCT, __version__
from core.analysis import Analysis
from core.catalog import ANALYSES
from core.charts import Chart
from core.files import RESOURCES, SAMPLES, check_writable, replacing, user_folder
from core.logs import log_path
from core.model import load_model, save_model
from core.problems import InputError, refusal
from core.progress import Cancelled, Progress

_LOG_LINES = 60


@dataclass(frozen=True)
class Verdict:
    name: str
    passed: bool
    seconds: float
    remark: str
    trace: str = ""

    def __str__(self) -> str:
        return f"[{'通过' if self.passed else '失败'}] {self.name}（{self.seconds:.1f} 秒）：{self.remark}"


@dataclass
class SelfTest:
    """The report is rewritten before each check, so that after a crash it says where the program died."""

    path: Path
    on_verdict: Callable[[Verdict], object] = lambda _: None
    verdicts: list[Verdict] = field(default_factory=list)
    charts: dict[type, Chart] = field(default_factory=dict)  # one of each kind, for the window to draw

    @property
    def passed(self) -> bool:
        return all(verdict.passed for verdict in self.verdicts)

    def check(self, name: str, work: Callable[[], str]) -> None:
        """`work` returns what it found, or raises."""
        self._write(f"自检没有做完，停在“{name}”。")
        started, passed, trace = time.perf_counter(), False, ""
        try:
            remark, passed = work(), True
        except Cancelled:
            self._write("自检已取消。")
            raise
        except InputError as error:
            remark = str(error)
        except Exception as error:
            remark, trace = f"{type(error).__name__}: {error}", traceback.format_exc()
        self.verdicts.append(Verdict(name, passed, time.perf_counter() - started, remark, trace))
        self.on_verdict(self.verdicts[-1])

    def check_core(self, progress: Progress) -> None:
        self.check("用户文件夹", _check_user_folder)
        for analysis, step in zip(ANALYSES, progress.parts([1] * len(ANALYSES)), strict=True):
            self.check(analysis.title, partial(self._check_analysis, analysis, step))

    def finish(self) -> str:
        """Write the final report, and return its conclusion."""
        if failed := [verdict.name for verdict in self.verdicts if not verdict.passed]:
            conclusion = f"自检有 {len(failed)} 项失败：{'、'.join(failed)}。请把自检报告发给技术支持。"
        else:
            conclusion = f"自检的 {len(self.verdicts)} 项全部通过。"
        self._write(conclusion)
        return conclusion

    def _check_analysis(self, analysis: Analysis[Any], progress: Progress) -> str:
        from python_calamine import CalamineWorkbook

        from core.exporting.workbook import write_workbook
        from core.importing.load import load_tables

        tables = load_tables([SAMPLES / name for name in analysis.samples], progress.part(0.0, 0.2))
        result = analysis.execute(tables, analysis.params(), progress.part(0.2, 0.8))
        rows = sum(len(table) for table in result.tables)
        if not rows:
            raise refusal("示例数据没有算出结果")
        self.charts.update({type(chart): chart for chart in result.charts})
        # Users' folders have Chinese names and spaces, which some libraries cannot open.
        with TemporaryDirectory(prefix="自检 ") as scratch:
            target = Path(scratch, "结果.xlsx")
            write_workbook(result, target, progress.part(0.8, 1.0))
            with CalamineWorkbook.from_path(target) as book:
                sheets = len(book.sheet_names)
            if result.model:
                save_model(result.model, Path(scratch, "模型"))
                load_model(Path(scratch, "模型"))
        return f"算出 {rows:,} 行结果，导出 {sheets} 张工作表。"

    def _write(self, conclusion: str) -> None:
        sections = {
            f"{PRODUCT}自检报告": [conclusion, "自检只用程序自带的模拟数据，不读取已导入的表格。"],
            "检查项目": [str(verdict) for verdict in self.verdicts],
            "错误详情": [f"{verdict.name}\n{verdict.trace}" for verdict in self.verdicts if verdict.trace],
            "运行环境": _environment(),
            "最近的日志": _log_tail(),
        }
        text = "\n\n".join("\n".join([f"【{title}】", *lines]) for title, lines in sections.items() if lines)
        with replacing(self.path) as stream:
            # The mark at the start keeps Notepad and WPS from guessing GBK.
            stream.write(f"{text}\n".replace("\n", os.linesep).encode("utf-8-sig", "replace"))


def usual_report() -> Path:
    """Beside the log; in the temporary folder if the user's folder is itself what is broken."""
    path = log_path().with_name("自检报告.txt")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        check_writable(path)
    except (OSError, InputError):
        return Path(gettempdir(), path.name)
    return path


def _check_user_folder() -> str:
    user_folder().mkdir(parents=True, exist_ok=True)
    check_writable(user_folder() / "自检")
    return f"可以保存设置和模型，所在磁盘剩余 {shutil.disk_usage(user_folder()).free / 2**30:,.1f} GB。"


def _environment() -> list[str]:
    libraries = sorted(f"{each.name} {each.version}".lower() for each in distributions())
    return [
        f"时间：{datetime.now().astimezone():%Y-%m-%d %H:%M:%S %z}",
        f"程序：{PRODUCT} {__version__}，位于 {RESOURCES.parent}",
        f"用户文件夹：{user_folder()}",
        f"系统：{platform.platform()}",
        f"处理器：{platform.processor() or platform.machine()}，{os.cpu_count()} 个逻辑核心",
        f"Python：{sys.version}",
        f"组件：{'，'.join(libraries)}",
    ]


def _log_tail() -> list[str]:
    try:
        return log_path().read_text(encoding="utf-8", errors="replace").splitlines()[-_LOG_LINES:]
    except OSError:
        return []
