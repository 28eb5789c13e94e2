import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from core.catalog import ANALYSES
from core.cli.commands import run_command
from core.profile import Profile, save_profile

ROOT = Path(__file__).parents[2]
SERIES = "时间,甲,乙\n" + "".join(
    f"2026-06-01 {n // 4:02d}:{n % 4 * 15:02d},{n * n % 17},{n * n % 17 * 2}\n" for n in range(96)
)


@pytest.fixture
def gridsight(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("曲线.csv").write_text(SERIES, "utf-8")

    def run(*arguments):
        code = run_command(arguments, lambda _: 0)
        return code, *capsys.readouterr()

    return run


def settings_of(path):
    return {name: value for _, value, name in openpyxl.load_workbook(path)["参数"].values}


def test_the_paper_preset_gives_the_known_rules_of_etth1(shared, tmp_path):
    command = ["main.py", "trend", shared / "data/series/ETTh1.csv", "--preset", "paper", "--out", tmp_path / "r.xlsx"]
    subprocess.run([sys.executable, *command], cwd=ROOT, check=True, capture_output=True)
    header, *rows = openpyxl.load_workbook(tmp_path / "r.xlsx", read_only=True)["关联规则"].values
    rules = [dict(zip(header, row, strict=True)) for row in rows]
    found = {(rule["前件"], rule["前件变化"], rule["后件"], rule["后件变化"], rule["次数"]) for rule in rules}
    known = [("HUFL", "MUFL", 7678, 7251), ("HULL", "MULL", 5914, 6698)]
    assert len(rules) == 8 and found == {
        (first, change, second, change, count)
        for a, b, *counts in known
        for first, second in ((a, b), (b, a))
        for change, count in zip(("上升", "下降"), counts, strict=True)
    }


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("空.csv", b"", "空"),
        ("照片.xlsx", b"\x89PNG\r\n\x1a\n" + bytes(64), "图片"),
        ("文字.csv", "时间,备注\n2026-06-01,晴\n2026-06-02,雨\n".encode(), "数"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(gridsight, name, content, cause):
    Path(name).write_bytes(content)
    code, _, told = gridsight("trend", name, "--out", "r.xlsx")
    assert code == 2 and name in told and cause in told.replace(name, "")
    assert not Path("r.xlsx").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["trend", "曲线.csv", "--out", "无/r.xlsx"], "文件夹不存在"),
        (["trend", "曲线.csv", "--out", "曲线.csv/r.xlsx"], "无法保存"),
        (["trend", "曲线.csv", "--out", "r.csv"], ".xlsx"),
        (["trend", "曲线.csv"], "缺少 --out"),
        (["trend", "没有.csv", "--out", "r.xlsx"], "找不到"),
        (["trend", "曲线.csv", "--out", "r.xlsx", "--set", "nothing=1"], "没有名为"),
        (["trend", "曲线.csv", "--out", "r.xlsx", "--set", "nothing"], "名称=值"),
        (["trend", "曲线.csv", "--out", "r.xlsx", "--previous", "曲线.csv"], "不是本程序导出的报告"),
        (["loss", "曲线.csv", "--out", "r.xlsx"], "缺少"),
        (["tend"], "可选"),
    ],
)
def test_a_mistake_exits_2_in_chinese(gridsight, arguments, cause):
    code, _, told = gridsight(*arguments)
    assert code == 2 and cause in told and "Traceback" not in told


def test_the_input_workbook_is_never_overwritten(gridsight):
    book = openpyxl.Workbook()
    for line in SERIES.split("\n"):
        book.active.append(line.split(","))
    book.save("数据.xlsx")
    before = Path("数据.xlsx").read_bytes()
    code, _, told = gridsight("trend", ".", "--out", "数据.xlsx")
    assert code == 2 and "不能被结果覆盖" in told and Path("数据.xlsx").read_bytes() == before


def test_set_wins_over_a_profile(gridsight):
    save_profile(Profile({"trend": {"support_pct": 7, "confidence_pct": 80}}), Path("方案.json"))
    code, said, _ = gridsight(
        "trend", "曲线.csv", "--out", "r.xlsx", "--settings", "方案.json", "--set", "support_pct=9"
    )
    assert code == 0 and "已保存" in said
    assert {"support_pct": "9", "confidence_pct": "80"}.items() <= settings_of("r.xlsx").items()


def test_inspect_prints_the_table_and_remarks_apart(gridsight):
    code, table, remarks = gridsight("inspect", "曲线.csv")
    assert code == 0 and len(table.splitlines()) == 97 and "曲线" in remarks


@pytest.mark.parametrize("analysis", ANALYSES, ids=lambda analysis: analysis.key)
def test_help_lists_every_parameter(gridsight, capsys, analysis):
    with pytest.raises(SystemExit):
        gridsight(analysis.key, "--help")
    shown = capsys.readouterr().out
    assert all(spec.name in shown for spec in analysis.params.specs())


def test_a_broken_file_in_a_folder_is_named_when_its_table_is_lacking(gridsight):
    Path("线损.xlsx").write_bytes(b"PK\x03\x04")
    code, _, errors = gridsight("loss", ".", "--out", "r.xlsx")
    assert code == 2 and "线损.xlsx" in errors


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("loss", "--save-model", "r.xlsx"), ".gsmodel"),
        (("loss", "--with", "runs=3"), "--action"),
        (("report", "--set", "high_pct=8"), "loss.high_pct"),
        (("voltage", "--set", "low_v=170"), "serious_low_v = 180"),
    ],
)
def test_slips_in_options_are_explained(gridsight, arguments, words):
    code, _, errors = gridsight(*arguments, "曲线.csv", "--out", "r.xlsx")
    assert code == 2 and words in errors


def test_pv_without_its_feed_in_asks_for_that_column(gridsight):
    Path("线损.csv").write_text("台区编号,总表正向有功电量,光伏发电量,售电量\n01,100,0,95\n02,100,30,110\n", "utf-8")
    code, _, errors = gridsight("loss", "线损.csv", "--out", "r.xlsx")
    assert code == 0 and "有 1 个台区不可算：有光伏，但缺光伏上网电量" in errors
