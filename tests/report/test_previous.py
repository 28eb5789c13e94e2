from datetime import datetime

import pytest

from core.importing.workspace import Workspace, add_paths, remove_source
from core.progress import Progress
from tests.report.months import JUNE, MAY, by_area, report_on, type_into, write_month, write_voltages


@pytest.fixture
def may(tmp_path):
    report_on(write_month(tmp_path / "五月", 5, MAY), out=tmp_path / "五月.xlsx", per_station=True)
    return tmp_path / "五月.xlsx"


@pytest.fixture
def june(tmp_path):
    return write_month(tmp_path / "六月", 6, JUNE)


def cure_pct(result):
    return next(figure.value for figure in result.figures if figure.label == "治理率")


def test_each_problem_is_marked_and_no_data_is_not_a_recovery(may, june):
    result = report_on(june, may)
    assert by_area(result, "问题") == {
        "001": "高损（持续）",
        "002": "高损（已恢复）",
        "003": "高损（新增）",
        "004": "负损（已恢复）",
        "005": "高损（无法判断）",
    }
    assert cure_pct(result) == 50
    assert result.figures[0].value == 2 and set(result.table("问题台区")["台区编号"][:2]) == {"001", "003"}


def test_what_staff_typed_is_carried_over(may, june):
    typed = {
        ("001", "核查结果"): "表计故障；已报换表",
        ("001", "完成日期"): datetime(2026, 6, 20),
        ("002", "责任人"): "一班",
    }
    type_into(may, typed)
    result = report_on(june, may)
    carried = {(area, column): by_area(result, column)[area] for area, column in typed}
    assert list(carried.values()) == ["表计故障；已报换表", "2026-06-20", "一班"]


def test_a_recovered_problem_is_not_counted_again(may, june, tmp_path):
    report_on(june, may, out=tmp_path / "六月.xlsx")
    july = report_on(write_month(tmp_path / "七月", 7, JUNE | {"002": 70, "005": 95}), may, tmp_path / "六月.xlsx")
    assert by_area(july, "状态") == {"001": "持续", "002": "新增", "003": "持续", "005": "已恢复"}
    assert any("不是最近的一期" in problem.message and problem.file == may.name for problem in july.problems)


def test_the_stations_copies_add_up(may, june):
    east, west = (may.with_name(f"五月-{name}.xlsx") for name in ("东所", "西所"))
    type_into(east, {("001", "责任人"): "一班"})
    type_into(west, {("004", "责任人"): "二班"})
    both = report_on(june, east, west)
    assert by_area(both, "问题") == by_area(report_on(june, may), "问题")
    assert [by_area(both, "责任人")[area] for area in ("001", "004")] == ["一班", "二班"]
    # 西所's copy says nothing about what 东所 had.
    assert by_area(report_on(june, west), "问题")["001"] == "高损"


def test_running_the_job_again_keeps_what_was_typed_and_the_comparison(may, june):
    first = report_on(june, may, out=june / "六月.xlsx")
    type_into(june / "六月.xlsx", {("003", "责任人"): "三班"})
    again, alone = report_on(june, may), report_on(june)
    assert by_area(again, "问题") == by_area(first, "问题")
    assert by_area(again, "责任人")["003"] == by_area(alone, "责任人")["003"] == "三班"
    assert by_area(alone, "问题") == {"001": "高损", "003": "高损"}


def test_a_report_of_the_same_period_is_compared_when_it_is_named(may, tmp_path):
    result = report_on(tmp_path / "五月", may)
    assert set(by_area(result, "状态").values()) == {"持续"} and cure_pct(result) == 0
    assert any("统计期与本期相同" in problem.message for problem in result.problems)
    assert "统计期与本期相同" in result.summary[1]


def test_data_that_still_holds_last_period_is_not_compared_with_it(may, june, tmp_path):
    write_month(tmp_path / "五月", 5, MAY, days=range(1, 32))
    report_on(tmp_path / "五月", out=may)
    type_into(may, {("001", "责任人"): "一班"})
    result = report_on(tmp_path / "五月", june, may)
    assert "状态" not in result.table("问题台区") and "还含有上期报告的日期" in result.summary[1]
    assert by_area(result, "责任人")["001"] == "一班"

    last_day = write_month(tmp_path / "五月末", 5, MAY, days=[31])
    assert "状态" in report_on(last_day, write_month(june, 6, JUNE, days=range(1, 31)), may).table("问题台区")


def test_tracking_sets_both_periods_side_by_side(may, june):
    result = report_on(june, may)
    assert by_area(result, "上期情况", "治理跟踪")["001"] == "线损率 20.00%"
    assert by_area(result, "本期情况", "治理跟踪")["001"] == "线损率 18.00%"
    # Of 400 kWh a day, 001 to 004 lost 20 + 15 + 5 - 10, and then 18 + 4 + 25 + 5.
    assert "4 个台区，综合线损率上期 7.50%，本期 13.00%，上升 5.50 个百分点" in result.summary[1]


def test_a_loss_that_changes_its_sign_is_no_recovery(may, tmp_path):
    tracking = report_on(write_month(tmp_path / "六月", 6, MAY | {"001": 110, "004": 80}), may).table("治理跟踪")
    doubts = tracking.where("状态", "无法判断")
    assert [text[:6] for text in doubts["本期情况"]] == ["本期为负损，", "本期转为高损"]


def test_low_voltage_recovers_only_where_it_was_seen(tmp_path):
    def month(number, volts, *earlier):
        out = tmp_path / f"{number}.xlsx"
        return by_area(report_on(write_voltages(tmp_path / f"{number}月", number, volts), *earlier, out=out), "状态")

    outlets = {("001", ""): 230, ("002", ""): 230, ("003", ""): 230}
    may = outlets | {("001", "11"): 185, ("001", "12"): 220, ("002", "21"): 185, ("003", ""): 190}
    report_on(write_voltages(tmp_path / "5月", 5, may), out=tmp_path / "5.xlsx")
    june = outlets | {("001", "12"): 220, ("002", "21"): 220}
    assert month(6, june, tmp_path / "5.xlsx") == {"001": "无法判断", "002": "已恢复", "003": "已恢复"}
    assert month(7, june, tmp_path / "6.xlsx") == {"001": "无法判断"}
    assert month(8, june | {("001", "11"): 220}, tmp_path / "7.xlsx") == {"001": "已恢复"}


def test_a_report_is_listed_and_removed_as_one(may, june):
    workspace = add_paths(Workspace(), [june, may], Progress())
    assert [source.title for source in workspace.sources] == ["线损.csv", "五月.xlsx"]
    assert remove_source(workspace, workspace.sources[1], Progress()).tables.previous == ()


def test_a_later_report_is_not_last_period(may, tmp_path):
    result = report_on(write_month(tmp_path / "四月", 4, JUNE), may)
    assert "状态" not in result.table("问题台区")
    assert any("晚于本期" in problem.message for problem in result.problems)


def test_a_looser_limit_recovers_nothing(may, tmp_path):
    result = report_on(write_month(tmp_path / "六月", 6, MAY), may, loss={"high_pct": 16})
    assert by_area(result, "问题")["002"] == "高损（无法判断）"
    assert "由 10 改为 16" in "".join(result.summary)


def test_stations_with_no_earlier_report_are_named(may, june):
    assert "没有西所的上期报告" in "".join(report_on(june, may.with_name("五月-东所.xlsx")).summary)


def test_every_copy_names_a_file_that_could_not_be_read(june):
    (june / "电压.xlsx").write_bytes(b"PK\x03\x04")
    result = report_on(june, per_station=True)
    assert all("未能读入 电压.xlsx" in "".join(each.summary) for each in (result, *result.parts.values()))
