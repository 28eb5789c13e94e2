import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication

from core.progress import Progress
from core.table import Table, columns_of
from gui.tables.arrange import Arrangement, arrange
from gui.tables.view import TableView
from tests.demo import IDS, demo_table


@pytest.fixture
def view(user, finished):
    return user.turn_to("清单").findChild(TableView)


def shown(view):
    return [view.model.index(row, 0).data() for row in range(view.model.rowCount())]


def test_folded_rows_appear_on_request(user, view):
    assert shown(view) == [IDS[0], IDS[2]]
    user.click(view.unfold, QPoint(8, view.unfold.height() // 2))
    assert shown(view) == IDS


def test_a_click_after_sorting_opens_that_row(user, finished, view):
    header = view.grid.horizontalHeader()
    user.click(header.viewport(), QPoint(20, 10))
    assert shown(view) == [IDS[2], IDS[0]]
    user.click(view.grid.viewport(), QPoint(20, 10))
    user.wait()
    detail = finished.analysis.view.detail
    assert detail.title.text() == f"台区 {IDS[2]}"
    user.click(detail.body.content.findChild(TableView).grid.viewport(), QPoint(20, 10))
    user.wait()
    assert detail.title.text() == f"台区 {IDS[0]}"
    user.click(detail.back)
    assert detail.title.text() == f"台区 {IDS[2]}"


def test_copying_keeps_ids_as_text_for_excel(user, view):
    view.search.setText("0012")
    view.copy(everything=True)
    clipping = QGuiApplication.clipboard().mimeData()
    assert clipping.text().split("\n")[1] == "0012345\t=1+1\t5.20\t3\t2026-06-02\t否"
    assert "\\@\"'>0012345</td>" in clipping.html()
    QGuiApplication.clipboard().clear()


@pytest.mark.parametrize(
    ("search", "column", "rows"),
    [
        ("王家", "", [1]),
        ("12345 否", "", [0, 1]),
        ("06-01", "", [2]),
        ("＞ 5.2", "线损率(%)", [2]),
        (">=5.2 <6", "线损率(%)", [0]),
    ],
)
def test_filters(search, column, rows):
    assert arrange(demo_table(), Arrangement(search, column, unfolded=True), Progress()).tolist() == rows


def test_names_sort_as_people_count():
    table = Table("所", columns_of({"所": ["第10供电所", "", "第2供电所", "安平"]}))
    assert arrange(table, Arrangement(sort_column="所"), Progress()).tolist() == [3, 2, 0, 1]


@given(st.lists(st.none() | st.integers(-3, 3)), st.booleans())
def test_sorting_is_stable_with_blanks_last(values, descending):
    table = Table("数", columns_of({"数": np.array(values, float)}))
    expected = sorted(
        range(len(values)), key=lambda row: (values[row] is None, (values[row] or 0) * (-1) ** descending)
    )
    assert arrange(table, Arrangement(sort_column="数", descending=descending), Progress()).tolist() == expected


def test_a_large_table_sorts_off_the_window_thread(user, qtbot):
    view = TableView(Table("大", columns_of({"号": [f"{number:06d}" for number in range(20_000)]})))
    qtbot.addWidget(view)
    view.grid.sortByColumn(0, Qt.SortOrder.DescendingOrder)
    assert view.model.index(0, 0).data() == "000000"
    user.wait()
    assert view.model.index(0, 0).data() == "019999"
