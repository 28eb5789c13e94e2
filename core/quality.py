"""Problems as the 数据质量 table."""

from collections.abc import Iterable

from core.charts import Tone
from core.problems import Problem, Severity
from core.table import Table, columns_of

QUALITY = "数据质量"


def quality_table(problems: Iterable[Problem]) -> Table:
    """The gravest first."""
    ordered = sorted(problems, key=lambda problem: list(Severity).index(problem.severity))
    data = {
        "级别": [problem.severity.value for problem in ordered],
        "问题": [problem.message for problem in ordered],
        "数量": [float("nan") if problem.count is None else problem.count for problem in ordered],
        "文件": [problem.file for problem in ordered],
        "工作表": [problem.sheet for problem in ordered],
        "位置": [problem.place for problem in ordered],
        "处理办法": [problem.remedy for problem in ordered],
    }
    tones = {"级别": {Severity.ERROR.value: Tone.BAD, Severity.WARNING.value: Tone.WARNING}}
    note = "读取和计算时跳过、合并或假定的内容。" if ordered else "没有发现数据问题。"
    return Table(QUALITY, columns_of(data, decimals={"数量": 0}, tones=tones), note=note)
