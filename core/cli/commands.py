"""What each command does, and how it ends: 0 done, 2 bad input, 1 a fault of the program's."""

import io
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from core.analysis import Analysis
from core.catalog import ANALYSES
from core.cli.parser import build_parser
from core.exporting.target import check_target
from core.files import SAMPLES, check_writable
from core.importing.sources import SUFFIXES, data_files
from core.logs import log, report_unexpected
from core.model import SUFFIX, save_model
from core.problems import InputError, Problem, Severity, refusal
from core.profile import Profile, load_profile
from core.progress import Progress
from core.result import Result
from core.tables import Tables

SHOWN_PROBLEMS = 10


def run_command(arguments: Sequence[str], selftest: Callable[[Path | None], int]) -> int:
    """The self-test is handed in because it also checks Qt, which the core never imports."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        options = build_parser().parse_args(arguments)
        log.info("Command %s", options.command)
        if options.command == "selftest":
            return selftest(options.out)
        return {"inspect": _inspect, "demo": _demo}.get(options.command, _analyse)(options)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("已取消。", file=sys.stderr)
        return 130
    except BrokenPipeError:
        return 0
    except Exception as error:
        print(report_unexpected(error), file=sys.stderr)
        return 1


def _inspect(options: Namespace) -> int:
    from core.importing.inspection import describe, write_inspection
    from core.importing.load import load_workspace

    workspace = load_workspace(options.inputs, Progress(), join_zeros=options.join_zeros)
    print(*describe(workspace), sep="\n", file=sys.stderr)
    write_inspection(workspace.tables, sys.stdout)
    return 0


def _demo(options: Namespace) -> int:
    report = ANALYSES[0]
    samples = [str(SAMPLES / name) for name in report.samples]
    return _analyse(build_parser().parse_args([report.key, *samples, f"--out={options.out}"]))


def _analyse(options: Namespace) -> int:
    from core.exporting.workbook import write_workbook

    analysis: Analysis[Any] = options.analysis
    profile = load_profile(options.settings) if options.settings else Profile()
    params = profile.params(analysis, analysis.paper if options.preset else {}, _assignments(options.set))
    action = next((action for action in analysis.actions if action.key == options.action), None)
    action_params = action.params.checked(_assignments(options.action_values)) if action else None
    check_target(options.out, [*options.inputs, *filter(None, [options.previous])])
    if options.save_model:
        if options.save_model.suffix.casefold() in SUFFIXES:
            raise refusal(
                "模型不能存成表格文件，以免覆盖数据或结果", f"文件名请以 {SUFFIX} 结尾", file=str(options.save_model)
            )
        check_writable(options.save_model)
    if options.action_values and not action:
        raise refusal("--with 要和 --action 一起使用", "修改分析的参数请用 --set")

    tables = _load(options, analysis)
    result = analysis.execute(tables, params, Progress())
    if action:
        result = result.joined(action.run(tables, result, action_params, Progress()))
    write_workbook(result, options.out, Progress())
    _print_result(result)
    print(f"已保存：{options.out}")
    if options.save_model:
        if result.model is None:
            raise refusal("本次分析没有得到可保存的模型", "原因见工作簿的“概要”")
        save_model(result.model, options.save_model)
        print(f"已保存模型：{options.save_model}")
    return 0


def _load(options: Namespace, analysis: Analysis[Any]) -> Tables:
    from core.importing.load import load_workspace

    models = [analysis.open_model(path) for path in options.model]
    paths = [*options.inputs, *filter(None, [options.previous])]
    workspace = load_workspace(paths, Progress(), join_zeros=options.join_zeros)
    check_target(options.out, data_files(workspace.sources))
    tables = workspace.tables
    if options.previous and not any(book.file == options.previous.name for book in tables.previous):
        raise refusal("这不是本程序导出的报告", "--previous 应为上期导出的工作簿", file=options.previous.name)
    return replace(tables, models={**tables.models, **{model.kind: model for model in models}})


def _assignments(texts: Iterable[str]) -> dict[str, Any]:
    """`name=value` and `group.name=value` as nested values."""
    values: dict[str, Any] = {}
    for text in texts:
        name, equals, value = text.partition("=")
        group, _, name = name.strip().rpartition(".")
        target = values.setdefault(group, {}) if group else values
        if not equals or not isinstance(target, dict):
            raise refusal(f"参数“{text}”的写法不对", "应写成 名称=值")
        target[name] = value
    return values


def _print_result(result: Result) -> None:
    print(*result.summary, sep="\n")
    grave: list[Problem] = [problem for problem in result.problems if problem.severity is not Severity.NOTE]
    for problem in grave[:SHOWN_PROBLEMS]:
        print(f"{problem.severity}：{problem}", file=sys.stderr)
    if len(grave) > SHOWN_PROBLEMS:
        print(f"另有 {len(grave) - SHOWN_PROBLEMS} 项问题，见“数据质量”表。", file=sys.stderr)
