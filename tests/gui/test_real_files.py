import openpyxl
import pytest

from gui.charts.card import ChartCard
from gui.tables.view import TableView


@pytest.mark.xdist_group("trend")
def test_etth1_loads_runs_draws_and_exports(user, shared, tmp_path):
    window = user.open()
    user.drop(shared / "data/series/ETTh1.csv")
    window.analysis.params_wanted.emit("trend")
    user.click(window.params.paper)
    window.params.run_wanted.emit("trend")
    user.wait()
    for name in window.analysis.view.pages.names:
        assert not user.turn_to(name.split(" ")[0]).grab().toImage().isNull()
    rules = user.turn_to("关联规则").findChild(TableView)
    assert rules.model.rowCount() == 8
    user.click(rules.grid.viewport(), rules.grid.visualRect(rules.model.index(0, 0)).center())
    user.wait()
    curves, *_, counts = (card.chart for card in window.analysis.view.detail.body.content.findChildren(ChartCard))
    assert len(curves.series) == 2 and counts.values.shape == (3, 3) and counts.values.sum() == 17_419
    user.choose(tmp_path / "r.xlsx")
    user.click(window.analysis.export_button)
    user.wait()
    assert openpyxl.load_workbook(tmp_path / "r.xlsx", read_only=True)["关联规则"].max_row == 9
