import re

import pytest
from PySide6.QtCore import Qt
from python_calamine import CalamineWorkbook

from core.catalog import ANALYSES
from core.files import SAMPLES
from gui.manual import FOLDER
from tests.report.months import JUNE, MAY, write_month


def sheets(path):
    book = CalamineWorkbook.from_path(path)
    return {name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names}


def test_the_monthly_job_takes_four_clicks_and_its_project_exports_the_same(user, tmp_path):
    window = user.open()
    user.choose(SAMPLES / "county")
    user.click(window.data.choose)
    user.wait()
    user.choose(tmp_path / "六月.xlsx")
    user.click(window.data.go)
    user.wait()
    first = sheets(tmp_path / "六月.xlsx")
    assert user.clicks == 4
    assert len(first["问题台区"]) > 50 and len(first["疑似用户"]) > 1
    assert {"report", "loss", "voltage", "trend", "customers"} == window.session.outcomes.keys()

    page = user.turn_to("台区查询")
    area = first["问题台区"][1][0]
    page.form.show_values({"area": area})
    user.click(page.start)
    user.wait()
    assert area in page.answer.title and "台区档案" in [table.name for table in page.answer.tables]
    assert {"逐日线损率与合理区间", "配变出口电压", "负荷"} <= {chart.title for chart in page.answer.charts}

    user.choose(tmp_path / "六月.gsproj")
    window.projects.save()
    user.wait()
    later = user.open()
    user.drop(tmp_path / "六月.gsproj")
    user.choose(tmp_path / "再导.xlsx")
    user.click(later.analysis.export_button)
    user.wait()
    assert sheets(tmp_path / "再导.xlsx") == first


@pytest.mark.parametrize(
    ("answer", "folders", "has_results"),
    [("开始新的一期", ["六月"], False), ("合并分析", ["五月", "六月"], True), (None, ["五月"], True)],
)
def test_next_month_is_never_merged_unasked(user, tmp_path, answer, folders, has_results):
    window = user.open()
    user.drop(write_month(tmp_path / "五月", 5, MAY))
    window.run("loss")
    user.wait()
    user.choose(tmp_path / "五月.gsproj")
    window.projects.save()
    user.wait()
    user.answer_with(answer)
    user.drop(write_month(tmp_path / "六月", 6, JUNE))
    assert user.questions == ["新的月份"]
    assert [source.path.parent.name for source in window.session.sources] == folders
    assert bool(window.session.outcomes) == bool(window.projects.path) == has_results


def test_f1_opens_a_whole_manual_at_the_monthly_job(user):
    window = user.open()
    window.activateWindow()
    user.wait()
    user.qtbot.keyClick(window, Qt.Key.Key_F1)
    assert window.manual.isVisible() and window.manual.page.toPlainText().startswith("每月报告")
    assert {analysis.key for analysis in ANALYSES[1:]} <= set(window.manual.names)
    linked = {name for page in FOLDER.glob("*.md") for name in re.findall(r"]\((.+?)\)", page.read_text("utf-8"))}
    assert {path.name for path in FOLDER.glob("*.png")} <= linked <= {path.name for path in FOLDER.iterdir()}
    first, second = (window.manual.contents.visualItemRect(window.manual.contents.item(row)) for row in (0, 1))
    assert not first.intersects(second)
    window.manual.close()
