"""A small analysis with every kind of parameter, table and chart, for testing what is derived from records."""

import time
from enum import StrEnum
from typing import Annotated

import numpy as np
from pydantic import Field, model_validator

from core.analysis import Action, Analysis
from core.charts import BarChart, Bars, Edge, Limit, Matrix, Network, Series, Style, Tone, XYChart
from core.keys import AREA, Key
from core.model import Model
from core.params import Params, Setting
from core.problems import Problem, refusal
from core.progress import Point
from core.result import Figure, Result
from core.table import Fold, Table, columns_of

IDS = ["0012345", "12345", "0000007"]
NAMES = ["=1+1", "<r>王家村</r>", "第10供电所"]
TIMES = np.datetime64("2026-06-01", "s") + np.arange(6) * np.timedelta64(3600, "s")


class Ending(StrEnum):
    FINISH = "完成"
    SPIN = "不停"
    REFUSE = "拒绝"
    BREAK = "出错"


class DemoParams(Params):
    limit_pct: Annotated[float, Field(gt=0, le=100), Setting("阈值", "超过即列出", unit="%")] = 10.0
    ending: Annotated[Ending, Setting("结局")] = Ending.FINISH
    adopt: Annotated[bool, Setting("启用模型")] = False
    count: Annotated[int | None, Field(ge=1), Setting("个数", advanced=True)] = None
    target: Annotated[str, Setting("目标", advanced=True, suggest=lambda tables: tables.files)] = ""
    steps: Annotated[tuple[float, ...], Setting("档位", advanced=True)] = (0.9, 1.0)
    bands: Annotated[dict[str, float], Setting("死区", advanced=True)] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _count_fits(self):
        if self.count and self.count > self.limit_pct:
            raise ValueError("个数不能大于阈值")
        return self


class LookUpParams(Params):
    month: Annotated[int, Field(ge=1, le=12), Setting("月份")] = 1


def demo_table():
    data = {
        "台区编号": IDS,
        "台区名称": NAMES,
        "线损率(%)": np.array([5.2, np.nan, 12.0], np.float32),
        "天数": [3, 0, 30],
        "首次异常日": np.array(["2026-06-02", "NaT", "2026-06-01"], "datetime64[D]"),
        "高损": np.array([False, False, True]),
        "folded": np.array([False, True, False]),
    }
    columns = columns_of(data, tones={"高损": {"是": Tone.BAD}}, hidden=["folded"])
    return Table("清单", columns, AREA, ("台区编号",), fold=Fold("folded", "显示全部"))


def demo_charts():
    keys = tuple(Key(AREA, (each,)) for each in IDS)
    volts = np.array([220, 221, np.nan, 190, 195, 222.0])
    lines = (
        Series("电压", TIMES, volts),
        Series("区间", TIMES, volts - 5, Style.BAND, y_high=volts + 5),
        Series("电流", TIMES, np.arange(6.0), Style.STEP, right_axis=True),
    )
    dots = (Series("台区", np.arange(3.0), np.array([1.0, 3, 2]), Style.POINTS, labels=tuple(IDS), keys=keys),)
    cells = {"rows": tuple(IDS), "columns": ("甲", "乙"), "page": "矩阵", "sheet": "矩阵", "key_kind": AREA}
    return (
        XYChart(title="曲线", x_label="", y_label="电量(kWh)", series=lines, limits=(Limit("下限", 198),)),
        XYChart(title="散点", x_label="x", y_label="y", series=dots),
        BarChart(
            title="=条形",
            categories=tuple(NAMES),
            value_label="kWh",
            bars=(Bars("多损", np.array([3.0, np.nan, 1])),),
            keys=keys,
            headline=True,
        ),
        Matrix(title="矩阵", values=np.arange(6.0).reshape(3, 2), choice=("同升",), **cells),
        Matrix(title="矩阵", values=np.full((3, 2), np.nan), choice=("同降",), **cells),
        Network(title="网络", nodes=("甲", "乙", "丙"), edges=(Edge(0, 1, "同向", 0.8, key=keys[0]),)),
    )


def run(tables, params, progress):
    step = 0
    while params.ending is Ending.SPIN:
        step += 1
        progress(0.5, "反复计算")
        progress.plot(Point("损失", step, 1 / step))
        time.sleep(0.005)
    if params.ending is Ending.REFUSE:
        raise refusal("样本不足", "请补充数据")
    if params.ending is Ending.BREAK:
        raise ZeroDivisionError
    return Result(
        "演示",
        summary=("=共 3 个台区。",),
        figures=(Figure("阈值", params.limit_pct, "%", 1), Figure("缺", None)),
        tables=(demo_table(),),
        charts=demo_charts(),
        problems=(Problem("有一行重复", file="a.csv", place="第 3 行", count=1),),
        model=Model("demo", 1, {"weights": np.arange(3.0)}, {"note": "演示"}),
        adopt_model=params.adopt,
    )


def detail(tables, result, key):
    return Result(f"台区 {key.parts[0]}", tables=(demo_table(),))


def look_up(tables, result, params, progress):
    return Result("查询", summary=(f"{params.month} 月",))


DEMO = Analysis(
    "demo",
    "演示",
    "用于测试",
    needs=(),
    params=DemoParams,
    run=run,
    samples=("trend",),
    paper={"limit_pct": 5},
    detail=detail,
    actions=(Action("look-up", "查询", "按月查询", LookUpParams, look_up),),
    model_kinds=("demo",),
)
