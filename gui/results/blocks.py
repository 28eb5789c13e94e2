"""The pieces that a result's pages are made of."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QWidget

from core import palette
from core.charts import Chart, Matrix
from core.keys import Key
from core.result import Figure, Result
from core.table import Table
from gui.charts.card import ChartCard, MatrixChooser
from gui.later import Later
from gui.tables.view import TableView
from gui.widgets import SPRING, button, column, label, panel, row

OnPick = Callable[[Key], object]
_CHART_WIDTH = 470
_FIGURE_WIDTH = 150
_BLOCK_ROWS = 10
_BLOCK_HEIGHT = 290


class Tiles(QWidget):
    """Equal columns, as many as fit up to `most`. A tile alone in the last row takes all of it."""

    def __init__(self, tiles: Sequence[QWidget], least_width: int, most: int) -> None:
        super().__init__()
        self._tiles, self._least_width, self._most = tiles, least_width, min(most, len(tiles))
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(8)
        self._across = 0
        self._arrange(1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        fitting = max(1, min(self._most, self.width() // self._least_width))
        rows = -(-len(self._tiles) // fitting)
        self._arrange(-(-len(self._tiles) // rows))

    def _arrange(self, across: int) -> None:
        if across == self._across:
            return
        self._across = across
        for index, tile in enumerate(self._tiles):
            self._grid.removeWidget(tile)
            line, place = divmod(index, across)
            self._grid.addWidget(tile, line, place, 1, across if tile is self._tiles[-1] and not place else 1)
        for place in range(self._most):
            self._grid.setColumnStretch(place, int(place < across))


def chart_tiles(charts: Sequence[Chart], on_pick: OnPick) -> QWidget:
    """Matrices that share a page are alternatives; other charts sit side by side."""
    groups: dict[object, list[Chart]] = {}
    for chart in charts:
        alternative = isinstance(chart, Matrix) and (chart.page or chart.choice)
        groups.setdefault(chart.page if alternative else chart, []).append(chart)
    tiles = [Later(partial(_chart_tile, group, on_pick), _BLOCK_HEIGHT) for group in groups.values()]
    return Tiles(tiles, _CHART_WIDTH, most=2)


def _chart_tile(group: Sequence[Chart], on_pick: OnPick) -> QWidget:
    matrices = [chart for chart in group if isinstance(chart, Matrix)]
    tile = MatrixChooser(matrices) if len(group) > 1 else ChartCard(group[0])
    tile.picked.connect(on_pick)
    return tile


def _table_block(table: Table, on_pick: OnPick) -> QWidget:
    return panel(column(table_view(table, on_pick, _BLOCK_ROWS), margin=10), "card")


def table_view(table: Table, on_pick: OnPick, most_rows: int = 0) -> TableView:
    view = TableView(table, most_rows)
    view.picked.connect(on_pick)
    return view


def overview(result: Result, charts: Sequence[Chart], tables: Sequence[Table], on_pick: OnPick) -> QBoxLayout:
    """Figures, sentences, and the given charts and tables, one under another."""
    box = column()
    if result.figures:
        box.addWidget(Tiles([_figure(figure) for figure in result.figures], _FIGURE_WIDTH, most=7))
    if result.summary:
        copy = button("复制文字", lambda: QGuiApplication.clipboard().setText("\n".join(result.summary)), "link")
        sentences = [label(sentence, "prose", wrap=True) for sentence in result.summary]
        box.addWidget(
            panel(column(row(label("结论", "heading"), SPRING, copy), *sentences, spacing=5, margin=10), "card")
        )
    if charts:
        box.addWidget(chart_tiles(charts, on_pick), 100)
    for table in tables:
        box.addWidget(Later(partial(_table_block, table, on_pick), _BLOCK_HEIGHT))
    box.addStretch(1)
    return box


def whole(result: Result, on_pick: OnPick) -> QBoxLayout:
    """All of a small result: a detail or a look-up."""
    box = overview(result, result.charts, [table for table in result.tables if table.shown], on_pick)
    for problem in result.problems[:_BLOCK_ROWS]:
        box.insertWidget(box.count() - 1, label(str(problem), "warning", wrap=True))
    return box


def _figure(figure: Figure) -> QWidget:
    value = label(figure.text, "figure")
    value.setStyleSheet(f"color: {palette.TONES[figure.tone] if figure.tone else palette.INK}")
    unit = label(figure.unit, "faint")
    unit.setContentsMargins(0, 8, 0, 0)
    lines = column(label(figure.label, "faint"), row(value, unit, SPRING, spacing=4), spacing=0)
    lines.setContentsMargins(12, 7, 6, 5)
    card = panel(lines, "card")
    card.setMinimumWidth(60)
    return card
