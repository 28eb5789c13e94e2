from dataclasses import replace

import pytest
from python_calamine import CalamineWorkbook

from core.cli.commands import run_command
from core.files import SAMPLES
from core.importing.load import load_tables
from core.problems import InputError
from core.progress import Progress
from core.report import attempts
from core.report.pages import search
from core.report.record import REPORT
from tests.report.months import MAY, by_area, report_on, write_month


def sheets(path):
    book = CalamineWorkbook.from_path(path)
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}


def column(rows, name):
    return [row[rows[0].index(name)] for row in rows[1:]]


@pytest.fixture
def month(tmp_path):
    return write_month(tmp_path / "五月", 5, MAY)


def test_its_lists_equal_the_single_analyses(shared, tmp_path):
    books = {}
    for key in ("report", "loss", "voltage"):
        assert run_command([key, str(shared / "data/county"), f"--out={tmp_path / key}.xlsx"], None) == 0
        books[key] = sheets(tmp_path / f"{key}.xlsx")
    report, rates = books["report"], books["loss"]["台区线损"]
    lists = {"低电压": "低电压台区", "过电压": "过电压", "重过载": "重过载", "三相不平衡": "三相不平衡"}
    assert all(report[name] == books["loss"][name] for name in ("台区线损", "供电所汇总", "线路汇总"))
    assert all(report[name] == books["voltage"][name] for name in (*lists.values(), "低电压用户", "电压合格率"))

    expected = {(area, trouble) for trouble, name in lists.items() for area in column(report[name], "台区编号")}
    for area, verdict, is_over in zip(
        *(column(rates, name) for name in ("台区编号", "结论", "超出合理区间")), strict=True
    ):
        expected |= {(area, verdict)} - {(area, "正常")} | ({(area, "超出合理区间")} if is_over == "是" else set())
    areas, problems = (column(report["问题台区"], name) for name in ("台区编号", "问题"))
    assert {(area, each) for area, text in zip(areas, problems, strict=True) for each in text.split("\n")} == expected
    assert len(set(areas)) == len(areas)
    assert not any(any(column(report["问题台区"], name)) for name in ("核查结果", "责任人", "完成日期"))


def test_it_says_what_was_skipped_and_ranks_the_stations(month):
    result = report_on(month, bureau="某县供电公司")
    assert result.title == "某县供电公司2026年5月配网运行分析报告"
    assert by_area(result, "问题") == {"001": "高损", "002": "高损", "004": "负损", "005": "高损"}
    ranking = result.table("供电所排名")
    assert ranking["供电所"].tolist() == ["西所", "东所"]
    assert ranking["线损率(%)"].tolist() == pytest.approx([10, 40 / 3])
    assert "低电压监测，缺少" in result.summary[-1] and "水库调度规则，缺少" in result.summary[-1]


def test_one_failing_analysis_loses_none_of_the_others(month, monkeypatch):
    members = [replace(each, run=lambda *_: 1 / 0) if each.key == "trend" else each for each in attempts.MEMBERS]
    monkeypatch.setattr(attempts, "MEMBERS", members)
    result = report_on(month)
    assert len(result.table("问题台区")) == 4
    assert "“趋势关联规则”没有完成" in result.summary[-1]


def test_a_station_is_sent_only_its_own(month, tmp_path):
    report_on(month, out=tmp_path / "r.xlsx", per_station=True)
    west = sheets(tmp_path / "r-西所.xlsx")
    assert (
        sorted(column(west["问题台区"], "台区编号")) == sorted(column(west["台区线损"], "台区编号")) == ["004", "005"]
    )
    assert not any(word in str(west) for word in ("东所", "001号", "002号", "003号"))


def test_a_plant_alone_gives_a_report_with_no_work_list():
    result = report_on(SAMPLES / "reservoir")
    assert len(result.table("方案对比")) == 5
    assert "问题台区" not in [table.name for table in result.tables]


def test_search_by_number_or_name(month):
    tables = load_tables([month], Progress())
    result = REPORT.execute(tables, REPORT.params(), Progress())
    assert search(tables, result, "００４").title == search(tables, result, "4号").title == "004号公变 004"
    assert len(search(tables, result, "公变").tables[0]) == 5
    with pytest.raises(InputError, match="没有找到"):
        search(tables, result, "城关")
