"""The commands and their options, with help and errors in Chinese."""

import argparse
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NoReturn

from core import PRODUCT, __version__
from core.analysis import Analysis
from core.catalog import ANALYSES
from core.params import Params, to_text
from core.problems import refusal

_ERRORS = {
    r"the following arguments are required: (.*)": r"缺少 \1",
    r"unrecognized arguments: (.*)": r"无法识别 \1",
    r"argument (\S+): expected one argument": r"\1 后面缺少取值",
    r"argument (\S+): invalid choice: (.*) \(choose from (.*)\)": r"\1 不能是 \2，可选：\3",
}


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def add_usage(self, usage: str | None, actions: Iterable[Any], groups: Iterable[Any], prefix: Any = None) -> None:
        super().add_usage(usage, actions, groups, "用法：" if prefix is None else prefix)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(add_help=False, allow_abbrev=False, formatter_class=_Formatter, **options)
        self._positionals.title, self._optionals.title = "输入", "选项"
        self.add_argument("-h", "--help", action="help", help="显示本说明")

    def error(self, message: str) -> NoReturn:
        for pattern, chinese in _ERRORS.items():
            message = re.sub(pattern, chinese, message)
        raise refusal(f"命令有误：{message}", f"用 {self.prog} --help 查看用法")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="gridsight", description=f"{PRODUCT}。不带任何参数时打开窗口。")
    parser.add_argument("--version", action="version", version=f"{PRODUCT} {__version__}", help="显示版本")
    commands = parser.add_subparsers(dest="command", metavar="命令", required=True)
    for analysis in ANALYSES:
        command = commands.add_parser(
            analysis.key, help=analysis.title, description=analysis.description, epilog=_reference(analysis)
        )
        command.set_defaults(analysis=analysis)
        _add_inputs(command)
        _add_analysis_options(command, analysis)
    _add_inputs(commands.add_parser("inspect", help="把读懂的表格按标准列名输出为 CSV"))
    demo = commands.add_parser("demo", help="用自带的模拟数据生成一份报告")
    demo.add_argument("--out", required=True, type=Path, metavar="X.xlsx", help="结果工作簿")
    selftest = commands.add_parser("selftest", help="自检：用示例数据运行每项分析，生成可发给技术支持的报告")
    selftest.add_argument("--out", type=Path, metavar="报告.txt", help="自检报告的位置")
    return parser


def _add_inputs(command: argparse.ArgumentParser) -> None:
    command.add_argument("inputs", nargs="+", type=Path, metavar="文件或文件夹", help="Excel 或 CSV 导出表")
    command.add_argument("--join-zeros", action="store_true", help="只差前导 0 且不会混淆的编号，按同一个编号对待")


def _add_analysis_options(command: argparse.ArgumentParser, analysis: Analysis[Any]) -> None:
    add = command.add_argument
    add("--out", required=True, type=Path, metavar="X.xlsx", help="结果工作簿")
    add("--set", action="append", default=[], metavar="名称=值", help="修改一个参数，可重复使用")
    add("--preset", choices=["paper"], help="按论文的方法和设置计算")
    add("--settings", type=Path, metavar="文件", help="在“参数”页保存的参数方案")
    add("--model", action="append", default=[], type=Path, metavar="文件", help="使用已保存的模型")
    add("--previous", type=Path, metavar="X.xlsx", help="上期报告")
    command.set_defaults(save_model=None, action=None, action_values=[])
    if analysis.model_kinds:
        add("--save-model", type=Path, metavar="文件", help="保存本次得到的模型")
    if analysis.actions:
        add("--action", choices=[action.key for action in analysis.actions], help="分析后再做一项查询或对比，一并导出")
        add("--with", dest="action_values", action="append", metavar="名称=值", help="该项查询或对比的参数")


def _reference(analysis: Analysis[Any]) -> str:
    sections = [("--set 可用的参数及默认值：", analysis.params)]
    sections += [(f"--action {action.key}：{action.title}", action.params) for action in analysis.actions]
    return "\n\n".join("\n".join([heading, *_parameter_lines(params)]) for heading, params in sections)


def _parameter_lines(params: type[Params], group: str = "") -> Iterator[str]:
    for spec in params.specs():
        if not spec.is_group:
            yield f"  {group}{spec.name}={to_text(spec.default)}  {spec.label}。{spec.setting.help}"
        elif any(analysis.key == spec.name for analysis in ANALYSES):
            yield f"  {spec.name}.名称  见 gridsight {spec.name} --help"
        else:
            yield from _parameter_lines(spec.type, f"{group}{spec.name}.")
