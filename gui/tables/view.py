"""A table that sorts, filters, copies into Excel, and says which row was clicked."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QMimeData, QModelIndex, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QTableView, QWidget

from core.arrays import Ints
from core.keys import Key
from core.progress import Progress
from core.table import Table
from gui import dialogs
from gui.tables.arrange import Arrangement, arrange
from gui.tables.model import TableModel
from gui.widgets import SPRING, Choice, button, column, label, row
from gui.worker import Worker

ROW_HEIGHT = 26
MOST_COPIED_CELLS = 200_000
_INSTANT_ROWS = 5000
_WIDEST = 460
_MEASURED_ROWS = 40
_ALL_COLUMNS = "所有文字列"


class TableView(QWidget):
    """With `most_rows` it is a block on a scrolling page: titled, and no taller than it needs."""

    picked = Signal(Key)

    def __init__(self, table: Table, most_rows: int = 0) -> None:
        super().__init__()
        self.table = table
        self.model = TableModel(table)
        self._how = Arrangement()
        self._most_rows = most_rows
        self._worker = Worker(self)
        self.grid = self._make_grid()
        self.search = QLineEdit(placeholderText="筛选：关键字，或选一列后输入 >5", clearButtonEnabled=True)
        self.search.setMaximumWidth(260)
        self.search.textChanged.connect(lambda text: self._rearrange(replace(self._how, search=text)))
        self.searched = Choice([_ALL_COLUMNS, *(each.name for each in self.model.columns)])
        self.searched.setFixedWidth(130)
        self.searched.currentIndexChanged.connect(self._on_search_column)
        self.unfold = QCheckBox(table.fold.label if table.fold else "")
        self.unfold.toggled.connect(lambda on: self._rearrange(replace(self._how, unfolded=on)))
        self.count = label(role="faint")
        note = label(table.note, "faint", wrap=True)
        title = label(table.name, "heading")
        copy = button("复制", lambda: self.copy(everything=True), "link")
        tools = row(title, self.searched, self.search, self.unfold, SPRING, self.count, copy, grow=self.search)
        self.setLayout(column(tools, note, self.grid, spacing=6, grow=self.grid))
        searchable = not most_rows or len(table) > most_rows
        for widget, needed in (
            (title, most_rows),
            (self.search, searchable),
            (self.searched, not most_rows),
            (self.unfold, table.fold and table[table.fold.column].any()),
            (note, table.note),
            (self.grid, len(table) or not most_rows),
        ):
            widget.setHidden(not needed)
        self._rearrange(self._how)
        self._fit_columns()

    def copy(self, *, everything: bool = False) -> None:
        """The selected cells, or every row that is shown."""
        rows, columns = np.arange(len(self.model.rows)), np.arange(len(self.model.columns))
        selection = self.grid.selectionModel().selection()
        if not everything and (blocks := [selection.at(index) for index in range(selection.count())]):
            rows = np.unique(np.concatenate([np.arange(block.top(), block.bottom() + 1) for block in blocks]))
            columns = np.unique(np.concatenate([np.arange(block.left(), block.right() + 1) for block in blocks]))
        if len(rows) * len(columns) > MOST_COPIED_CELLS:
            dialogs.tell(self, "无法复制", f"一次最多复制 {MOST_COPIED_CELLS:,} 个单元格。请先筛选，或导出 Excel。")
            return
        header = everything or len(rows) == len(self.model.rows) > 1
        text, markup = self.model.clipping(rows.tolist(), columns.tolist(), header=header)
        clipping = QMimeData()
        clipping.setText(text)
        clipping.setHtml(markup)
        QGuiApplication.clipboard().setMimeData(clipping)
        self.count.setText(f"已复制 {len(rows):,} 行")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    def _make_grid(self) -> QTableView:
        grid = QTableView()
        grid.setModel(self.model)
        grid.setAlternatingRowColors(True)
        grid.setWordWrap(False)
        grid.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        grid.verticalHeader().hide()
        grid.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = grid.horizontalHeader()
        # Highlighting asks about every row of a selected column.
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._on_sort)
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        grid.clicked.connect(self._on_click)
        grid.activated.connect(self._on_click)
        grid.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        copying = grid.addAction("复制所选", QKeySequence(QKeySequence.StandardKey.Copy))
        copying.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copying.triggered.connect(lambda: self.copy())
        grid.addAction("复制整张表").triggered.connect(lambda: self.copy(everything=True))
        return grid

    def _fit_columns(self) -> None:
        metrics = self.fontMetrics()
        spread = np.linspace(0, len(self.table) - 1, min(len(self.table), _MEASURED_ROWS)).astype(int).tolist()
        rows = {*spread, *range(min(len(self.table), 20))}
        for index, each in enumerate(self.model.columns):
            texts = sorted({each.text(row) for row in rows}, key=len)[-4:]
            widths = [metrics.horizontalAdvance(each.name) + 10, *map(metrics.horizontalAdvance, texts)]
            self.grid.setColumnWidth(index, min(max(widths) + 22, _WIDEST))
        self.grid.horizontalHeader().setStretchLastSection(bool(self.model.columns and self.model.columns[-1].is_text))

    def _fit_height(self) -> None:
        if self._most_rows:
            header = self.grid.horizontalHeader()
            bar = 11 * (header.length() > self.width() - 2)
            rows = min(len(self.table), self._most_rows)
            self.grid.setFixedHeight(header.sizeHint().height() + rows * ROW_HEIGHT + bar + 3)

    def _on_search_column(self, index: int) -> None:
        self._rearrange(replace(self._how, search_column=self.searched.currentText() if index else ""))

    def _on_sort(self, section: int, order: Qt.SortOrder) -> None:
        name = self.model.columns[section].name if section >= 0 else ""
        self._rearrange(replace(self._how, sort_column=name, descending=order == Qt.SortOrder.DescendingOrder))

    def _rearrange(self, how: Arrangement) -> None:
        self._how, table = how, self.table
        if len(table) > _INSTANT_ROWS and (how.search or how.sort_column):
            self.count.setText("正在整理…")
            self._worker.start(lambda progress: arrange(table, how, progress), self._show)
        else:
            self._worker.cancel()
            self._show(arrange(table, how, Progress()))

    def _show(self, rows: Ints) -> None:
        self.model.show_rows(rows)
        of = f" / {len(self.table):,}" if len(rows) < len(self.table) else ""
        self.count.setText(f"{len(rows):,}{of} 行" + "，点击一行看详情" * bool(self.table.key_kind and len(rows)))

    def _on_click(self, index: QModelIndex) -> None:
        selecting = QGuiApplication.keyboardModifiers() != Qt.KeyboardModifier.NoModifier
        if not selecting and (key := self.table.key(int(self.model.rows[index.row()]))):
            self.picked.emit(key)
