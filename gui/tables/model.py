"""A Qt model straight over a table's arrays; only cells on screen are ever formatted."""

import csv
import html
import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor

from core import palette
from core.arrays import Ints
from core.table import Table
from gui.widgets import as_tip

Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
# Plain integers, because `data` runs for seven roles of every cell on each repaint.
_DISPLAY, _ALIGNMENT, _COLOUR, _TIP = (
    Qt.ItemDataRole.DisplayRole.value,
    Qt.ItemDataRole.TextAlignmentRole.value,
    Qt.ItemDataRole.ForegroundRole.value,
    Qt.ItemDataRole.ToolTipRole.value,
)
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value
_SHORT_TEXT = 14


class TableModel(QAbstractTableModel):
    def __init__(self, table: Table) -> None:
        super().__init__()
        self.columns = table.visible
        self.rows: Ints = np.arange(0)

    def show_rows(self, rows: Ints) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _ALIGNMENT, _COLOUR, _TIP):
            return None
        column = self.columns[index.column()]
        if role == _ALIGNMENT:
            return _RIGHT if column.is_number else None
        if role == _COLOUR and not column.tones:
            return None
        text = column.text(self.rows[index.row()])
        if role == _COLOUR:
            return QColor(palette.TONES[column.tones[text]]) if text in column.tones else None
        if role == _TIP:
            return as_tip(text) if len(text) > _SHORT_TEXT else None
        return text.replace("\n", "  ")

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        return self.columns[section].name if role == _DISPLAY and orientation == Qt.Orientation.Horizontal else None

    def clipping(self, rows: Sequence[int], columns: Sequence[int], *, header: bool) -> tuple[str, str]:
        """Cells as tab-separated text and as HTML, which tells Excel to keep IDs and users' text as text."""
        chosen = [self.columns[index] for index in columns]
        lines = [[column.name for column in chosen]] * header
        lines += [[column.text(row) for column in chosen] for row in self.rows[rows].tolist()]
        text = io.StringIO()
        csv.writer(text, "excel-tab", lineterminator="\n").writerows(lines)
        tags = ["<td style='mso-number-format:\"\\@\"'>" if column.is_text else "<td>" for column in chosen]
        cells = (
            "".join(f"{tag}{html.escape(cell)}</td>" for tag, cell in zip(tags, line, strict=True)) for line in lines
        )
        markup = "".join(f"<tr>{line}</tr>" for line in cells)
        return text.getvalue().removesuffix("\n"), f'<meta charset="utf-8"><table>{markup}</table>'
